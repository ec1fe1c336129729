//! From a note to its frequency.

use crate::prelude::*;

fields! {
    /// The MIDI note number: 60 is middle C, 69 the A above, and each 1 a semitone. It need not be whole.
    NOTE = Field::signal("note", 69.0).range(-128.0, 256.0).slider(24.0, 108.0).unit(Unit::Semitones);
    /// The frequency of note 69.
    TUNING = Field::hertz("tuning", 440.0);
}

/// The `Note` kind.
pub static KIND: Kind = Kind::new::<Note>("Note", Category::Control, FIELDS)
    .pure()
    .doc("Converts a note to hertz, in equal temperament.");

struct Note;

impl Kernel for Note {
    type State = ();

    fn new(_: &Setup) -> Result<Self, Problem> {
        Ok(Self)
    }

    fn bounds(&self, setup: &Setup) -> Bounds {
        let notes = setup.bounds(NOTE);
        let ratio = |note: f32| libm::exp2f((note - 69.0) / 12.0);
        Bounds::new(ratio(notes.min), ratio(notes.max)).times(setup.bounds(TUNING))
    }

    #[inline(always)]
    fn render<S: Simd>(&self, simd: S, (): &mut (), io: &mut Io) -> Life {
        io.pointwise(
            simd,
            [io.input(NOTE), io.input(TUNING)],
            #[inline(always)]
            |[note, tuning]| exp2((note - 69.0) * (1.0 / 12.0)) * tuning,
        )
    }
}
