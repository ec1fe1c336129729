//! A transfer curve through points.

use super::map::Curve as Bend;
use crate::prelude::*;

const X: Field = Field::signal("x", 0.0).slider(0.0, 1.0).doc("An input.");
const Y: Field = Field::signal("y", 0.0).slider(0.0, 1.0).doc("The output for that input.");
const POINT: ItemKind = ItemKind { name: "Point", doc: kept("A corner of the curve."), fields: &[X, Y] };

fields! {
    /// The value to convert.
    INPUT = Field::signal("input", 0.0).slider(0.0, 1.0);
    /// The corners, in any order. Two at one `x` make a step. With none, the input passes.
    POINTS = Field::new("points", Form::Items(&[POINT]));
    /// How it moves between points. `Exponential` moves by a constant ratio, which suits pitch and level.
    CURVE = Field::choice::<Bend>("curve");
}

/// The `Curve` kind.
pub static KIND: Kind = Kind::new::<Curve>("Curve", Category::Control, FIELDS).pure().doc(
    "Converts a value along a curve through points, such as an engine's rpm to the level of one layer. It \
     stays level before the first point and after the last.",
);

struct Curve {
    /// The ports of `x` and `y`, by rising `x`.
    points: Vec<[Port; 2]>,
    bend: Bend,
}

impl Curve {
    #[inline(always)]
    fn between<S: Simd>(
        &self,
        input: Vector<S>,
        [x0, y0, x1, y1]: [Vector<S>; 4],
        is_amplified: bool,
    ) -> Vector<S> {
        let part = (input - x0) / (x1 - x0);
        let mut value = y0 + (y1 - y0) * part;
        if self.bend == Bend::Exponential {
            let (start, end, has_ratio) = exponential_ends(y0, y1);
            let (from, to) = (log2(start.abs()), log2(end.abs()));
            let mut curved = exp2(from + (to - from) * part).copysign(start);
            if is_amplified {
                curved -= exponential_excess([start, end], [y0, y1], part);
            }
            value = (has_ratio & part.simd_gt(0.0)).select(curved, value);
        }
        input.simd_lt(x1).select(value, y1)
    }
}

impl Kernel for Curve {
    type State = ();

    fn new(setup: &Setup) -> Result<Self, Problem> {
        let mut points: Vec<_> =
            setup.items(POINTS).iter().map(|item| [item.ports[0], item.ports[1]]).collect();
        let middle = |x: Port| setup.bounds(x).min + setup.bounds(x).max;
        points.sort_by(|a, b| middle(a[0]).total_cmp(&middle(b[0])));
        Ok(Self { points, bend: setup.choice(CURVE) })
    }

    fn bounds(&self, setup: &Setup) -> Bounds {
        self.points.iter().map(|&[_, y]| setup.bounds(y)).reduce(Bounds::union).unwrap_or(setup.bounds(INPUT))
    }

    fn gain(&self, setup: &Setup, field: Field) -> f32 {
        if field != INPUT || self.points.is_empty() {
            return 1.0;
        }
        // A tail ends at zero, so only the slope there counts.
        let pairs = self
            .points
            .windows(2)
            .map(|pair| [pair[0], pair[1]].map(|point| point.map(|port| setup.bounds(port))));
        let at_zero = pairs.filter(|[[x0, _], [x1, _]]| x0.min <= 0.0 && x1.max >= 0.0 && x0 != x1);
        at_zero.map(|[[x0, y0], [x1, y1]]| y0.union(y1).usual_span() / x0.distance(x1)).fold(0.0, f32::max)
    }

    #[inline(always)]
    fn render<S: Simd>(&self, simd: S, (): &mut (), io: &mut Io) -> Life {
        let input = io.input(INPUT);
        let first = self.points.first().map_or(input, |&[_, y]| io.input(y));
        let ports = self.points.as_flattened();
        let is_steady =
            input.steady().is_some() && ports.iter().all(|&port| io.input(port).steady().is_some());
        let vectors = if is_steady { 1 } else { VECTORS };

        // One more vector tells where the output comes to rest when the input does.
        let count = vectors + usize::from(input.rest().is_some());
        let mut inputs = [Vector::splat(simd, input.rest().unwrap_or(0.0)); VECTORS + 1];
        let mut values = inputs;
        for i in 0..vectors {
            (inputs[i], values[i]) = (input.vector(simd, i), first.vector(simd, i));
        }
        if !self.points.is_empty() {
            values[vectors] = values[0];
        }
        let mut lowest = inputs[0];
        let mut highest = inputs[0];
        for &input in &inputs[1..count] {
            lowest = lowest.min(input);
            highest = highest.max(input);
        }
        let lowest = lowest.reduce_min();
        let highest = highest.reduce_max();

        let is_amplified = io.later_gain() > LEAST_AMPLIFIED;
        let mut is_settled = input.is_settled && first.is_settled;
        for (index, pair) in self.points.windows(2).enumerate() {
            let x0 = io.input(pair[0][0]);
            let x1 = io.input(pair[1][0]);
            is_settled &= x0.is_settled && x1.is_settled;
            if let (Some(from), Some(to)) = (x0.steady(), x1.steady()) {
                let is_ahead = highest < from || (highest == from && from < to);
                if is_ahead || (to < lowest && index + 2 < self.points.len()) {
                    continue;
                }
            }
            let y0 = io.input(pair[0][1]);
            let y1 = io.input(pair[1][1]);
            is_settled &= y0.is_settled && y1.is_settled;
            for (i, (value, &input)) in values.iter_mut().zip(&inputs[..count]).enumerate() {
                let i = i % VECTORS;
                let corners =
                    [x0.vector(simd, i), y0.vector(simd, i), x1.vector(simd, i), y1.vector(simd, i)];
                *value = input.simd_lt(corners[0]).select(*value, self.between(input, corners, is_amplified));
            }
        }

        if is_settled {
            io.set_settled(0, values[0][0]);
        } else if is_steady {
            io.set_steady(0, values[0][0]);
        } else {
            let out = io.output(0);
            for (i, &value) in values[..VECTORS].iter().enumerate() {
                out.set(i, value);
            }
        }
        match (count > vectors).then(|| values[vectors][0]) {
            Some(0.0) => return Signal::life_at_rest(&[io.input(INPUT)]),
            Some(rest) if ports.iter().all(|&port| io.input(port).is_settled) => io.set_rest(0, rest),
            _ => {}
        }
        Life::Endless
    }
}
