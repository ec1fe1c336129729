//! Constant-power panning.

use crate::prelude::*;

fields! {
    /// The signal to place. Of a stereo signal, each channel is scaled on its own side.
    INPUT = Field::audio("input");
    /// From -1 for left to 1 for right.
    PAN = Field::signal("pan", 0.0).range(-1.0, 1.0);
}

/// The `Pan` kind.
pub static KIND: Kind = Kind::new::<Pan>("Pan", Category::Routing, FIELDS).unvarying().doc(
    "Places a signal between left and right at constant power. In the middle both channels have the \
     input's level; hard to one side is 3 dB more.",
);

struct Pan;

impl Kernel for Pan {
    type State = ();

    fn new(_: &Setup) -> Result<Self, Problem> {
        Ok(Self)
    }

    fn is_stereo(&self) -> bool {
        true
    }

    #[inline(always)]
    fn render<S: Simd>(&self, simd: S, (): &mut (), io: &mut Io) -> Life {
        let input = io.input(INPUT);
        let pan = io.input(PAN);
        if input.is_zero() {
            io.silence();
            return input.life;
        }
        let [left, right] = io.stereo_output();
        let mut gains = [Vector::splat(simd, 0.0); 2];
        for i in 0..VECTORS {
            if i == 0 || pan.steady().is_none() {
                gains = pan_gains(pan.vector(simd, i));
            }
            let x = input.vector(simd, i);
            left.set(i, x * gains[0]);
            right.set(i, x * gains[1]);
        }
        input.life
    }
}
