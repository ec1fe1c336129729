//! The product of two signals.

use crate::prelude::*;

fields! {
    /// The signal to scale.
    INPUT = Field::audio("input");
    /// What to multiply it by.
    GAIN = Field::gain("gain", 1.0);
}

/// The `Gain` kind.
pub static KIND: Kind = Kind::new::<Gain>("Gain", Category::Routing, FIELDS)
    .pure()
    .doc("Multiplies two signals: a volume control, an amplifier or a ring modulator.");

struct Gain;

impl Kernel for Gain {
    type State = ();

    fn new(_: &Setup) -> Result<Self, Problem> {
        Ok(Self)
    }

    fn bounds(&self, setup: &Setup) -> Bounds {
        setup.bounds(INPUT).times(setup.bounds(GAIN))
    }

    fn gain(&self, setup: &Setup, field: Field) -> f32 {
        setup.bounds(if field == INPUT { GAIN } else { INPUT }).usual_peak()
    }

    #[inline(always)]
    fn render<S: Simd>(&self, simd: S, (): &mut (), io: &mut Io) -> Life {
        let input = io.input(INPUT);
        let gain = io.input(GAIN);
        if (input.is_zero() || gain.is_zero()) && !(input.is_settled && gain.is_settled) {
            io.silence();
        } else if !io.multiply(simd, input, gain) {
            io.apart(
                simd,
                #[inline(always)]
                |io| {
                    io.pointwise(
                        simd,
                        [io.input(INPUT), io.input(GAIN)],
                        #[inline(always)]
                        |[input, gain]| input * gain,
                    )
                },
            );
        }
        input.life.and(gain.life)
    }
}
