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

/// What follows from the two ranges.
struct Mapping<S: Simd> {
    from_min: Vector<S>,
    from_span: Vector<S>,
    to: [Vector<S>; 2],
    ratio: Option<Ratio<S>>,
}

/// A move by constant ratio; see [`exponential_ends`].
struct Ratio<S: Simd> {
    ends: [Vector<S>; 2],
    octaves: Vector<S>,
    exists: <Vector<S> as SimdBase<S>>::Mask,
}

impl<S: Simd> Mapping<S> {
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    #[cfg_attr(target_family = "wasm", inline(never))]
    fn new(curve: Curve, [from_min, from_max, to_min, to_max]: [Vector<S>; 4]) -> Self {
        let mut ratio = None;
        if curve == Curve::Exponential {
            let (start, end, exists) = exponential_ends(to_min, to_max);
            ratio = Some(Ratio { ends: [start, end], octaves: log2(end / start), exists });
        }
        Self { from_min, from_span: from_max - from_min, to: [to_min, to_max], ratio }
    }

    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    #[cfg_attr(target_family = "wasm", inline(never))]
    fn at(&self, input: Vector<S>, is_amplified: bool) -> Vector<S> {
        let [to_min, to_max] = self.to;
        // With no span this is infinite or NaN, which makes a step.
        let place = (input - self.from_min) / self.from_span;
        let part = lesser(greater(place, 0.0), 1.0);
        let mut value = to_min + (to_max - to_min) * part;
        if let Some(Ratio { ends, octaves, exists }) = self.ratio {
            let mut curved = ends[0] * exp2(octaves * part);
            if is_amplified {
                curved -= exponential_excess(ends, self.to, part);
            }
            value = (exists & part.simd_gt(0.0)).select(curved, value);
        }
        place.simd_lt(1.0).select(value, to_max)
    }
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
        if let Some(to_min) = settled_low_end(io) {
            io.set_settled(0, to_min);
            return Life::Endless;
        }
        let is_amplified = io.later_gain() > LEAST_AMPLIFIED;
        let ranges = [io.input(FROM_MIN), io.input(FROM_MAX), io.input(TO_MIN), io.input(TO_MAX)];
        if !ranges.iter().all(|end| end.steady().is_some() && end.rest().is_none()) {
            return io.apart(
                simd,
                #[inline(always)]
                |io| self.render_moving_ranges(simd, io, is_amplified),
            );
        }
        let mut ends = [Vector::splat(simd, 0.0); 4];
        for (end, range) in ends.iter_mut().zip(&ranges) {
            *end = Vector::splat(simd, range.value);
        }
        let mapping = Mapping::new(self.curve, ends);
        // One input stands for the ranges, so that the output settles only if they have.
        let ranges = Signal::of_value(0.0, ranges.iter().all(|end| end.is_settled));
        io.pointwise(
            simd,
            [io.input(INPUT), ranges],
            #[inline(always)]
            |[input, _]| mapping.at(input, is_amplified),
        )
    }
}

/// An input that stays at the low end leaves `to_max` no say, so the output settles however that moves.
#[inline(always)]
fn settled_low_end(io: &Io) -> Option<f32> {
    let settled = |field: Field| Some(io.input(field)).filter(|end| end.is_settled).map(|end| end.value);
    let input = settled(INPUT)?;
    let from_min = settled(FROM_MIN)?;
    let place = (input - from_min) / (settled(FROM_MAX)? - from_min);
    settled(TO_MIN).filter(|_| place <= 0.0)
}

impl Map {
    #[inline(always)]
    fn render_moving_ranges<S: Simd>(&self, simd: S, io: &mut Io, is_amplified: bool) -> Life {
        io.pointwise(
            simd,
            [io.input(INPUT), io.input(FROM_MIN), io.input(FROM_MAX), io.input(TO_MIN), io.input(TO_MAX)],
            #[inline(always)]
            |[input, ranges @ ..]| Mapping::new(self.curve, ranges).at(input, is_amplified),
        )
    }
}
