//! A gain given in decibels.

use crate::prelude::*;

fields! {
    /// The signal to scale. Left at 1, the output is the linear gain itself.
    INPUT = Field::signal("input", 1.0).flow(Flow::Audio);
    /// The change in level: -6 about halves it.
    LEVEL = Field::decibels("level", 0.0).range(-120.0, 48.0).slider(-60.0, 12.0);
}

/// The `Decibels` kind.
pub static KIND: Kind = Kind::new::<Decibels>("Decibels", Category::Control, FIELDS)
    .pure()
    .doc("Converts decibels to a linear gain, or applies them to a signal.");

const OCTAVES_PER_DECIBEL: f32 = std::f32::consts::LOG2_10 / 20.0;

struct Decibels;

impl Kernel for Decibels {
    type State = ();

    fn new(_: &Setup) -> Result<Self, Problem> {
        Ok(Self)
    }

    fn bounds(&self, setup: &Setup) -> Bounds {
        let levels = setup.bounds(LEVEL);
        let gain = |level: f32| libm::exp2f(level * OCTAVES_PER_DECIBEL);
        Bounds::new(gain(levels.min), gain(levels.max)).times(setup.bounds(INPUT))
    }

    fn gain(&self, setup: &Setup, field: Field) -> f32 {
        if field == INPUT { setup.most_gain(LEVEL) } else { 0.0 }
    }

    #[inline(always)]
    fn render<S: Simd>(&self, simd: S, (): &mut (), io: &mut Io) -> Life {
        let input = io.input(INPUT);
        if input.is_zero() {
            io.silence();
        } else {
            io.pointwise(
                simd,
                [input, io.input(LEVEL)],
                #[inline(always)]
                |[input, level]| exp2(level * OCTAVES_PER_DECIBEL) * input,
            );
        }
        input.life
    }
}
