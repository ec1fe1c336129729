//! The trapezoidal state-variable filter, a vector at a time.
//!
//! One frame is the affine map `s' = s + D s + B x` on the two integrator states. Affine maps
//! compose, so a log-step scan over the lanes gives the state on every frame at once. `D` is kept
//! apart from the identity because, at low cutoffs, it would round away beside 1.

use crate::prelude::*;

/// The tuning of a filter and the mix of its taps, for each frame of a vector.
#[derive(Clone, Copy)]
pub struct SvfShape<S: Simd> {
    /// `tan(π cutoff / rate)`, as from [`tan_half_turns`].
    pub tangent: (Vector<S>, Vector<S>),
    /// `1 / q`.
    pub damping: Vector<S>,
    /// How much of the input, the band tap and the low tap make the output.
    pub mix: [Vector<S>; 3],
}

/// A 2 by 2 matrix by rows, for each frame.
type Matrix<S> = [Vector<S>; 4];
type Pair<S> = [Vector<S>; 2];

impl<S: Simd> SvfShape<S> {
    /// `D` and `B`.
    #[inline(always)]
    fn step(&self) -> (Matrix<S>, Pair<S>) {
        let (above, below) = self.tangent;
        let damped = self.damping.mul_add(below, above);
        let scale = (above + above) / above.mul_add(damped, below * below);
        let (band, low) = (scale * below, scale * above);
        ([-(scale * damped), -band, band, -low], [band, low])
    }
}

/// `onto + D s`.
#[inline(always)]
fn add_product<S: Simd>(onto: Pair<S>, d: &Matrix<S>, s: Pair<S>) -> Pair<S> {
    [d[0].mul_add(s[0], d[1].mul_add(s[1], onto[0])), d[2].mul_add(s[0], d[3].mul_add(s[1], onto[1]))]
}

/// `onto + (1 + D) s`.
#[inline(always)]
fn add_mapped<S: Simd>(onto: Pair<S>, d: &Matrix<S>, s: Pair<S>) -> Pair<S> {
    add_product([onto[0] + s[0], onto[1] + s[1]], d, s)
}

#[inline(always)]
fn earlier<S: Simd, const BY: usize>(a: Vector<S>, b: Vector<S>) -> Pair<S> {
    [shifted::<S, _, BY>(a), shifted::<S, _, BY>(b)]
}

/// Composes each lane's map with the one `BY` lanes earlier.
#[inline(always)]
fn compose<S: Simd, const BY: usize>(d: &mut Matrix<S>, drive: &mut Pair<S>) {
    *drive = add_mapped(*drive, d, earlier::<S, BY>(drive[0], drive[1]));
    let left = add_mapped([d[0], d[2]], d, earlier::<S, BY>(d[0], d[2]));
    let right = add_mapped([d[1], d[3]], d, earlier::<S, BY>(d[1], d[3]));
    *d = [left[0], right[0], left[1], right[1]];
}

/// Turns each lane's own map into the map from the start of the vector.
#[inline(always)]
fn scan<S: Simd>(d: &mut Matrix<S>, drive: &mut Pair<S>) {
    compose::<S, 1>(d, drive);
    compose::<S, 2>(d, drive);
    compose::<S, 4>(d, drive);
    compose::<S, 8>(d, drive);
}

/// The part of the scan that a steady shape needs only once.
#[derive(Clone, Copy, Debug, Default)]
pub struct SteadySvf {
    /// `D` for 1 to 16 frames.
    spans: [[f32; LANES]; 4],
    drive: [f32; 2],
    mix: [f32; 3],
}

impl SteadySvf {
    /// Prepares a shape that is the same in every lane.
    #[inline(always)]
    pub fn new<S: Simd>(shape: &SvfShape<S>) -> Self {
        let (mut d, b) = shape.step();
        scan(&mut d, &mut { b });
        Self {
            spans: [*d[0], *d[1], *d[2], *d[3]],
            drive: [b[0][0], b[1][0]],
            mix: [shape.mix[0][0], shape.mix[1][0] * 0.5, shape.mix[2][0] * 0.5],
        }
    }

    /// Adds to each lane what the lane `BY` earlier has become.
    #[inline(always)]
    fn spread<S: Simd, const BY: usize>(&self, simd: S, drive: Pair<S>) -> Pair<S> {
        let [a, b, c, d] = &self.spans;
        let whole = [
            Vector::splat(simd, a[BY - 1] + 1.0),
            Vector::splat(simd, b[BY - 1]),
            Vector::splat(simd, c[BY - 1]),
            Vector::splat(simd, d[BY - 1] + 1.0),
        ];
        add_product(drive, &whole, earlier::<S, BY>(drive[0], drive[1]))
    }
}

/// The state of a filter. It stays bounded however its shape moves.
#[derive(Clone, Copy, Debug, Default)]
pub struct Svf([f32; 2]);

impl Svf {
    /// Filters a vector through a shape that may differ on every frame.
    #[inline(always)]
    pub fn moving<S: Simd>(&mut self, shape: &SvfShape<S>, x: Vector<S>) -> Vector<S> {
        let (mut d, b) = shape.step();
        let mut drive = [b[0] * x, b[1] * x];
        scan(&mut d, &mut drive);
        let (start, s) = self.advance(&d, drive);
        // A tap is the mean of its integrator's state before and after the frame.
        let (band, low) = (s[0] + delayed(start[0], s[0]), s[1] + delayed(start[1], s[1]));
        shape.mix[1].mul_add(band, shape.mix[2] * low).mul_add(0.5, shape.mix[0] * x)
    }

    /// Filters a vector through a steady shape.
    #[inline(always)]
    pub fn steady<S: Simd>(&mut self, shape: &SteadySvf, x: Vector<S>) -> Vector<S> {
        let simd = x.simd;
        let drive = shape.spread::<S, 1>(simd, [x * shape.drive[0], x * shape.drive[1]]);
        let drive = shape.spread::<S, 2>(simd, drive);
        let drive = shape.spread::<S, 4>(simd, drive);
        let drive = shape.spread::<S, 8>(simd, drive);
        let [a, b, c, d] = shape.spans;
        let spans = [a.simd_into(simd), b.simd_into(simd), c.simd_into(simd), d.simd_into(simd)];
        let (start, s) = self.advance(&spans, drive);
        let [dry, band, low] = shape.mix;
        let (before, after) = (start[0].mul_add(band, start[1] * low), s[0].mul_add(band, s[1] * low));
        x.mul_add(dry, after + delayed(before, after))
    }

    /// The state before the vector, and after each of its frames.
    #[inline(always)]
    fn advance<S: Simd>(&mut self, d: &Matrix<S>, drive: Pair<S>) -> (Pair<S>, Pair<S>) {
        let start = [Vector::splat(d[0].simd, self.0[0]), Vector::splat(d[0].simd, self.0[1])];
        let change = add_product(drive, d, start);
        let s = [start[0] + change[0], start[1] + change[1]];
        self.0 = [s[0][LANES - 1], s[1][LANES - 1]];
        (start, s)
    }

    /// Call after each block; see [`flush`].
    #[inline(always)]
    pub fn flush(&mut self) {
        self.0 = [flush(self.0[0]), flush(self.0[1])];
    }
}
