//! From one range to another.

use crate::prelude::*;

choices! {
    /// How the output moves between its ends.
    pub enum Curve { Linear, Exponential }
}

fields! {
    /// The value to convert. It is clamped to the `from` range.
    INPUT = Field::signal("input", 0.0);
    /// The input that gives `to_min`.
    FROM_MIN = Field::signal("from_min", 0.0);
    /// The input that gives `to_max`. If it equals `from_min`, the output steps there.
    FROM_MAX = Field::signal("from_max", 1.0);
    /// The output at one end.
    TO_MIN = Field::signal("to_min", 0.0);
    /// The output at the other end.
    TO_MAX = Field::signal("to_max", 1.0);
    /// `Exponential` moves by a constant ratio, which suits pitch and level.
    CURVE = Field::choice::<Curve>("curve");
}

/// The `Map` kind.
pub static KIND: Kind = Kind::new::<Map>("Map", Category::Control, FIELDS)
    .pure()
    .doc("Converts a value from one range to another.");

struct Map {
    curve: Curve,
}

impl Kernel for Map {
    type State = ();

    fn new(setup: &Setup) -> Result<Self, Problem> {
        Ok(Self { curve: setup.choice(CURVE) })
    }

    fn bounds(&self, setup: &Setup) -> Bounds {
        setup.bounds(TO_MIN).union(setup.bounds(TO_MAX))
    }

    fn gain(&self, setup: &Setup, field: Field) -> f32 {
        let from = setup.bounds(FROM_MIN).distance(setup.bounds(FROM_MAX));
        if field == INPUT && from > 0.0 {
            return self.bounds(setup).usual_span() / from;
        }
        f32::from(field == TO_MIN || field == TO_MAX)
    }

    #[inline(always)]
    fn render<S: Simd>(&self, simd: S, (): &mut (), io: &mut Io) -> Life {
        let inputs =
            [io.input(INPUT), io.input(FROM_MIN), io.input(FROM_MAX), io.input(TO_MIN), io.input(TO_MAX)];
        let zero = Vector::splat(simd, 0.0);
        let one = Vector::splat(simd, 1.0);
        let is_amplified = io.later_gain() > LEAST_AMPLIFIED;
        io.pointwise(
            simd,
            inputs,
            #[inline(always)]
            |[input, from_min, from_max, to_min, to_max]| {
                let ramp = lesser(greater((input - from_min) / (from_max - from_min), zero), one);
                let part = from_min.simd_eq(from_max).select(input.simd_lt(from_min).select(zero, one), ramp);
                let mut value = to_min + (to_max - to_min) * part;
                if self.curve == Curve::Exponential {
                    let (start, end, has_ratio) = exponential_ends(to_min, to_max);
                    let mut curved = start * exp2(log2(end / start) * part);
                    if is_amplified {
                        curved -= exponential_excess([start, end], [to_min, to_max], part);
                    }
                    value = (has_ratio & part.simd_gt(zero)).select(curved, value);
                }
                part.simd_eq(one).select(to_max, value)
            },
        )
    }
}
