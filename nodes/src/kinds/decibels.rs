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
    /// The gain for a steady level.
    type State = Cached<f32, f32>;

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
    fn render<S: Simd>(&self, simd: S, state: &mut Self::State, io: &mut Io) -> Life {
        let input = io.input(INPUT);
        let level = io.input(LEVEL);
        if input.is_zero() {
            io.silence();
            return input.life;
        }
        let mut is_done = false;
        if let Some(decibels) = level.steady() {
            let gain = state.get(
                decibels,
                #[inline(always)]
                || exp2(Vector::splat(simd, decibels * OCTAVES_PER_DECIBEL))[0],
            );
            is_done = io.multiply(simd, input, level.replaced(*gain));
        }
        if !is_done {
            io.apart(
                simd,
                #[inline(always)]
                |io| {
                    io.pointwise(
                        simd,
                        [io.input(INPUT), io.input(LEVEL)],
                        #[inline(always)]
                        |[input, level]| exp2(level * OCTAVES_PER_DECIBEL) * input,
                    )
                },
            );
        }
        input.life
    }
}
