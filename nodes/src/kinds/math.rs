//! Arithmetic on two signals.

use crate::prelude::*;

choices! {
    /// What to work out.
    pub enum Op { Add, Subtract, Multiply, Divide, Min, Max, Power, Modulo, Round, Abs, Greater }
}

fields! {
    /// `Power` raises the size of `a` to `b` and keeps its sign. `Modulo` wraps `a` between 0 and `b`, and
    /// `Round` takes it to the nearest multiple of `b`. `Abs` ignores `b`. `Greater` is 1 where `a` is above
    /// `b`, and 0 elsewhere.
    OP = Field::choice::<Op>("op");
    /// The first value.
    A = Field::signal("a", 0.0);
    /// The second value. At 0, `Divide` and `Modulo` give 0, and `Round` gives `a`.
    B = Field::signal("b", 1.0);
}

/// The `Math` kind.
pub static KIND: Kind = Kind::new::<Math>("Math", Category::Control, FIELDS)
    .pure()
    .doc("Does arithmetic on two values. The result is held within ±1,000,000.");

/// A smaller divisor counts as zero.
const TINY: f32 = 1e-20;

struct Math {
    op: Op,
    /// Whether a zero at `a`, or at `b`, gives zero whatever the other is.
    is_closed_by: [bool; 2],
}

impl Kernel for Math {
    type State = ();

    fn new(setup: &Setup) -> Result<Self, Problem> {
        let op = setup.choice(OP);
        let a = setup.bounds(A);
        let b = setup.bounds(B);
        let is_closed_by = match op {
            Op::Add | Op::Subtract => [false; 2],
            Op::Multiply | Op::Divide | Op::Modulo => [true; 2],
            Op::Power | Op::Round | Op::Abs => [true, false],
            Op::Min => [b.min >= 0.0, a.min >= 0.0],
            Op::Max => [b.max <= 0.0, a.max <= 0.0],
            Op::Greater => [b.min >= 0.0, a.max <= 0.0],
        };
        Ok(Self { op, is_closed_by })
    }

    fn bounds(&self, setup: &Setup) -> Bounds {
        let (a, b) = (setup.bounds(A), setup.bounds(B));
        let around_zero = |peak: f32| Bounds::new(if a.min < 0.0 { -peak } else { 0.0 }, peak);
        let bounds = match self.op {
            Op::Add => a.plus(b),
            Op::Subtract => a.plus(Bounds::new(-b.min, -b.max)),
            Op::Multiply => a.times(b),
            Op::Divide if b.min > TINY || b.max < -TINY => a.times(Bounds::new(b.min.recip(), b.max.recip())),
            Op::Min => Bounds::new(a.min.min(b.min), a.max.min(b.max)),
            Op::Max => Bounds::new(a.min.max(b.min), a.max.max(b.max)),
            Op::Power if b.min >= 0.0 => {
                around_zero(libm::powf(a.peak(), b.min).max(libm::powf(a.peak(), b.max)))
            }
            Op::Divide | Op::Power => Bounds::ANY,
            Op::Modulo => b.union(Bounds::ZERO),
            Op::Round => a.plus(Bounds::new(-0.5 * b.peak(), 0.5 * b.peak())),
            Op::Abs => Bounds::new(0.0, a.peak()),
            Op::Greater => Bounds::new(0.0, 1.0),
        };
        let usual = match self.op {
            Op::Subtract | Op::Round => a.usual_peak() + b.usual_peak(),
            Op::Min | Op::Max => a.usual_peak().max(b.usual_peak()),
            Op::Abs => a.usual_peak(),
            Op::Power if b.min >= 0.0 => libm::powf(a.usual_peak().max(1.0), b.usual_peak()),
            _ => bounds.usual_peak(),
        };
        bounds.clamp(-MAX_VALUE, MAX_VALUE).usually(usual)
    }

    fn gain(&self, setup: &Setup, field: Field) -> f32 {
        let (a, b) = (setup.bounds(A), setup.bounds(B));
        match self.op {
            Op::Multiply => if field == A { b } else { a }.usual_peak(),
            Op::Divide if field == A => b.least_magnitude().recip().min(MAX_VALUE),
            // A root is steepest at zero: this takes what comes out as silence back to what goes in.
            Op::Power if field == A && b.usual_min() < 1.0 => {
                libm::powf(SILENCE, 1.0 - b.usual_min().max(0.25).recip())
            }
            Op::Divide | Op::Power if field == B => 0.0,
            Op::Greater => 0.0,
            _ => 1.0,
        }
    }

    #[inline(always)]
    fn render<S: Simd>(&self, simd: S, (): &mut (), io: &mut Io) -> Life {
        let inputs = [io.input(A), io.input(B)];
        let zero = Vector::splat(simd, 0.0);
        let closer = |side: usize| if self.is_closed_by[side] { inputs[side].life } else { Life::Endless };
        let life = closer(0).and(closer(1));
        let own_life = io.pointwise(
            simd,
            inputs,
            #[inline(always)]
            |[a, b]| {
                let has_divisor = b.abs().simd_gt(TINY);
                let result = match self.op {
                    Op::Add => a + b,
                    Op::Subtract => a - b,
                    Op::Multiply => a * b,
                    Op::Divide => has_divisor.select(a / b, zero),
                    Op::Min => a.min(b),
                    Op::Max => a.max(b),
                    Op::Power => a.simd_eq(zero).select(zero, exp2(log2(a.abs()) * b).copysign(a)),
                    Op::Modulo => has_divisor.select(a - (a / b).floor() * b, zero),
                    Op::Round => has_divisor.select((a / b + 0.5).floor() * b, a),
                    Op::Abs => a.abs(),
                    Op::Greater => a.simd_gt(b).select(zero + 1.0, zero),
                };
                result.max(-MAX_VALUE).min(MAX_VALUE)
            },
        );
        life.and(own_life)
    }
}
