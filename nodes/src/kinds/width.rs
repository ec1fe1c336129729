//! Scales the difference between left and right.

use crate::prelude::*;

fields! {
    /// The stereo signal. A mono one has no width to change: give it some with `Chorus` or `Reverb`.
    INPUT = Field::audio("input").stereo();
    /// 0 is mono, 1 leaves it as it is, and more is wider.
    WIDTH = Field::gain("width", 1.5).range(0.0, 4.0).slider(0.0, 2.0);
}

/// The `Width` kind.
pub static KIND: Kind = Kind::new::<Width>("Width", Category::Routing, FIELDS)
    .doc("Narrows or widens a stereo signal. The sum of its channels stays the same.");

struct Width {
    sides: [Port; 2],
}

impl Kernel for Width {
    type State = ();

    fn new(setup: &Setup) -> Result<Self, Problem> {
        Ok(Self { sides: setup.sides(INPUT) })
    }

    fn is_stereo(&self) -> bool {
        self.sides[0] != self.sides[1]
    }

    #[inline(always)]
    fn render<S: Simd>(&self, simd: S, (): &mut (), io: &mut Io) -> Life {
        let left = io.input(self.sides[0]);
        let right = io.input(self.sides[1]);
        let width = io.input(WIDTH);
        if left.is_zero() && right.is_zero() {
            io.silence();
        } else {
            for (channel, sign) in [0.5, -0.5].into_iter().enumerate().take(1 + usize::from(self.is_stereo()))
            {
                let out = io.output(channel);
                for i in 0..VECTORS {
                    let (left, right) = (left.vector(simd, i), right.vector(simd, i));
                    out.set(i, (left - right).mul_add(width.vector(simd, i) * sign, (left + right) * 0.5));
                }
            }
        }
        left.life.or(right.life)
    }
}
