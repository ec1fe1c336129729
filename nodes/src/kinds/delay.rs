//! Echoes and comb filters.

use crate::prelude::*;

fields! {
    /// The signal to delay.
    INPUT = Field::audio("input");
    /// From one echo to the next; under 0.02 they merge into a pitch of 1 / `time`. Moving it bends
    /// the pitch, as on a tape. Its memory follows the longest time that a wire can give, which a
    /// `Map` can narrow.
    TIME = Field::seconds("time", 0.25).range(0.0, 10.0).log_slider(0.0002, 2.0);
    /// The level of each echo against the one before. Below 0 a comb is hollow, and an octave lower.
    FEEDBACK = Field::gain("feedback", 0.4).range(-0.999, 0.999).slider(-0.95, 0.95);
    /// Each echo after the first is duller above this. At 24,000 they stay bright.
    CUTOFF = Field::hertz("cutoff", 5000.0).range(20.0, 24_000.0).log_slider(200.0, 24_000.0);
    /// From 0 for the input alone to 1 for the echoes alone.
    MIX = Field::fraction("mix", 0.35);
}

/// The `Delay` kind.
pub static KIND: Kind = Kind::new::<Delay>("Delay", Category::Effect, FIELDS)
    .unvarying()
    .doc("Echoes that fade and dull. With a short time it is a comb filter, for pipes, tanks and robots.");

struct Delay {
    frames: usize,
}

impl Kernel for Delay {
    type State = Comb;
    const SPARE_BLOCKS: usize = Comb::SPARE_BLOCKS;
    const NEEDS_ZEROED_MEMORY: bool = false;

    fn new(setup: &Setup) -> Result<Self, Problem> {
        let seconds = setup.bounds(TIME).max.max(0.01);
        Ok(Self { frames: DelayLine::stable(setup.most_frames(seconds)) })
    }

    fn memory(&self) -> usize {
        DelayLine::memory(self.frames)
    }

    fn gain(&self, setup: &Setup, field: Field) -> f32 {
        if field == INPUT { Comb::gain(setup.bounds(FEEDBACK), setup.bounds(MIX)) } else { 0.0 }
    }

    fn hand_over(&self, comb: &mut Comb, taken: &mut [f32], spare: &mut [f32]) {
        comb.hand_over(taken, spare);
    }

    fn recall(&self, _: &Setup) -> Recall {
        Recall::Long
    }

    fn calm_seconds(&self, comb: &Comb) -> f32 {
        comb.calm_seconds()
    }

    #[inline(always)]
    fn render<S: Simd>(&self, simd: S, comb: &mut Comb, io: &mut Io) -> Life {
        if let Some(life) = comb.rest(simd, io, [INPUT, TIME, FEEDBACK, CUTOFF, MIX]) {
            return life;
        }
        let input = io.input(INPUT);
        let time = &io.input(TIME).to_block(simd);
        let feedback = io.input(FEEDBACK);
        let cutoff = io.input(CUTOFF);
        let mix = io.input(MIX);
        comb.render(simd, io, CombInputs { input, time, feedback, cutoff, mix })
    }
}
