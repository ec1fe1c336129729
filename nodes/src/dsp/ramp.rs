use std::f64::consts::LOG2_E;

use crate::prelude::*;

/// A level on its way to a target, in closed form: `base + slope t + scale 2^(octaves t)`.
///
/// It is anchored in `f64` for each run of frames, so error does not build up. Time that a ramp
/// runs past its end is carried into the next, so timing does not depend on the sample rate.
#[derive(Clone, Copy, Debug, Default)]
pub struct Ramp {
    base: f64,
    slope: f64,
    scale: f64,
    octaves: f64,
    target: f32,
    seconds_left: f64,
    ratios: Cached<f64, Ratios>,
}

/// What the exponential term is multiplied by over the lanes of a vector, one and two vectors, and a block.
#[derive(Clone, Copy, Debug, Default)]
struct Ratios {
    lanes: [f32; LANES],
    vectors: [f32; 2],
    block: f64,
}

impl Ratios {
    const NONE: Self = Self { lanes: [0.0; LANES], vectors: [0.0; 2], block: 0.0 };
}

/// How a [`Ramp`] moves.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Slope {
    /// Linearly, for the given time.
    Line,
    /// By a constant ratio, for the given time; see [`exponential_ends`].
    Ratio,
    /// With the given time constant, until it is within [`SILENCE`].
    Decay,
    /// For the given time, at a speed that falls by this many nepers on the way. Below 0 it speeds up.
    Bend(f32),
}

/// The levels of a [`Ramp`].
pub struct Levels<S: Simd> {
    line: Vector<S>,
    rise: f32,
    /// The next two vectors, so that neither waits for the other.
    curves: [Vector<S>; 2],
    ratio: f32,
}

impl<S: Simd> Levels<S> {
    /// The next vector.
    #[inline(always)]
    pub fn take(&mut self) -> Vector<S> {
        let line = self.line;
        self.line += self.rise;
        line + self.take_curve()
    }

    /// Writes at least `count` of the `frames`, and up to the end of a vector.
    #[inline(always)]
    pub(crate) fn write(mut self, frames: &mut [f32], count: usize) {
        let (vectors, rest) = frames.as_chunks_mut();
        let fills_rest = count > vectors.len() * LANES;
        for vector in vectors.iter_mut().take(count.div_ceil(LANES)) {
            self.take().store_array(vector);
        }
        if fills_rest {
            rest.copy_from_slice(&self.take().as_slice()[..rest.len()]);
        }
    }

    /// The next vector of a ramp that [has no line](Ramp::has_line).
    #[inline(always)]
    pub fn take_curve(&mut self) -> Vector<S> {
        let [now, next] = self.curves;
        self.curves = [next, now * self.ratio];
        now
    }
}

/// A time written in `f32` is this much off what was meant, in frames; it must not add a frame.
const TIME_SLACK: f64 = 0.01;

impl Ramp {
    /// The level on the next frame.
    #[inline(always)]
    pub fn level(&self) -> f32 {
        if self.seconds_left > 0.0 { (self.base + self.scale) as f32 } else { self.target }
    }

    /// The level on the next frame, if a curve ran on past its end, and the curve's octaves a second.
    #[inline(always)]
    pub(crate) fn curve(&self) -> (f32, f32) {
        let level = if self.scale == 0.0 { self.level() } else { (self.base + self.scale) as f32 };
        (level, self.octaves as f32)
    }

    /// The time until it ends or, unless it is faint, has about halved or doubled.
    pub(crate) fn calm_seconds(&self) -> f32 {
        const FAINT: f32 = 0.03;
        let speed = (self.slope + self.scale * self.octaves / LOG2_E).abs() as f32;
        let level = self.level().abs();
        (self.seconds_left as f32).min(if level > FAINT { 0.7 * level / speed } else { f32::INFINITY })
    }

    /// Where it ends.
    #[inline(always)]
    pub fn target(&self) -> f32 {
        self.target
    }

    /// Whether it stays where it is.
    #[inline(always)]
    pub fn is_flat(&self) -> bool {
        self.slope == 0.0 && self.scale == 0.0
    }

    /// Whether it is more than an exponential.
    #[inline(always)]
    pub fn has_line(&self) -> bool {
        self.base != 0.0 || self.slope != 0.0
    }

    /// Whether it is as good as a line over one vector of frames.
    #[inline(always)]
    pub(crate) fn is_slow(&self, dt: f64) -> bool {
        let nepers = self.octaves * dt * (LANES as f64 / LOG2_E);
        nepers * nepers < 8.0 * f64::from(STRAIGHTNESS)
    }

    /// How many frames it still lasts, up to a block.
    #[inline(always)]
    pub fn frames_left(&self, dt: f64) -> usize {
        if self.seconds_left > dt * BLOCK as f64 {
            return BLOCK;
        }
        (self.seconds_left / dt + (1.0 - TIME_SLACK)) as usize
    }

    /// Whether it lasts for less than a block.
    #[inline(always)]
    pub(crate) fn ends_in_block(&self, dt: f64) -> bool {
        self.seconds_left < dt * ((BLOCK - 1) as f64 + TIME_SLACK)
    }

    /// Jumps to a level and stays.
    pub fn rest(&mut self, level: f32) {
        *self = Self { base: f64::from(level), target: level, ratios: self.ratios, ..Self::default() };
    }

    /// Drops the rest of the way, and stays at the present level.
    pub fn interrupt(&mut self) {
        self.rest(self.level());
    }

    /// Sets out for `to`, once the last target is reached or interrupted.
    #[inline(always)]
    pub fn head_for<S: Simd>(&mut self, simd: S, to: f32, slope: Slope, time: f32) {
        let from = self.target;
        let late = -self.seconds_left;
        let mut ratio_ends = None;
        if slope == Slope::Ratio {
            let (start, end, has_ratio) =
                exponential_ends(Vector::splat(simd, from), Vector::splat(simd, to));
            ratio_ends = has_ratio.test(0).then_some((start[0], end[0]));
        }
        self.rest(to);
        self.begin(from, slope, f64::from(time), ratio_ends);
        self.seconds_left -= late;
        if self.seconds_left > 0.0 {
            self.base += self.slope * late;
            if self.scale != 0.0 && late > 0.0 {
                self.scale *= exp2_f64(self.octaves * late);
            }
        }
    }

    fn begin(&mut self, from: f32, slope: Slope, time: f64, ratio_ends: Option<(f32, f32)>) {
        let distance = f64::from(from) - f64::from(self.target);
        self.seconds_left = time;
        match (slope, ratio_ends) {
            _ if time <= 0.0 => {}
            (Slope::Decay, _) => {
                self.seconds_left = time * libm::log(distance.abs() / f64::from(SILENCE)).max(0.0);
                self.scale = distance;
                self.octaves = -LOG2_E / time;
            }
            (Slope::Ratio, Some((start, end))) => {
                self.base = 0.0;
                self.scale = f64::from(start);
                self.octaves = libm::log2(f64::from(end) / f64::from(start)) / time;
            }
            // A slighter bend is as good as a line, and its two terms would cancel to noise.
            (Slope::Bend(nepers), _) if nepers.abs() > 0.02 => {
                let octaves = -LOG2_E * f64::from(nepers);
                self.scale = distance / (1.0 - exp2_f64(octaves));
                self.base = f64::from(from) - self.scale;
                self.octaves = octaves / time;
            }
            _ => (self.base, self.slope) = (f64::from(from), -distance / time),
        }
    }

    /// Its levels from the next frame on, a vector at a time, for up to a block.
    #[inline(always)]
    pub fn levels<S: Simd>(&mut self, simd: S, dt: f64) -> Levels<S> {
        let base = self.base as f32;
        let slope = (self.slope * dt) as f32;
        let scale = self.scale as f32;
        // A line leaves the ratios to the next curve, which is likely to be the same as the last.
        let ratios = if scale == 0.0 { &Ratios::NONE } else { self.ratios(simd, dt) };
        let curve = Vector::load_array_ref(simd, &ratios.lanes) * scale;
        Levels {
            line: lane_numbers(simd) * slope + base,
            rise: slope * LANES as f32,
            curves: [curve, curve * ratios.vectors[0]],
            ratio: ratios.vectors[1],
        }
    }

    /// Moves on by some frames.
    #[inline(always)]
    pub fn advance<S: Simd>(&mut self, simd: S, dt: f64, frames: usize) {
        let seconds = dt * frames as f64;
        self.seconds_left -= seconds;
        self.base += self.slope * seconds;
        if self.scale != 0.0 {
            self.scale *=
                if frames == BLOCK { self.ratios(simd, dt).block } else { exp2_f64(self.octaves * seconds) };
        }
    }

    #[inline(always)]
    fn ratios<S: Simd>(&mut self, simd: S, dt: f64) -> &Ratios {
        let octaves = self.octaves * dt;
        self.ratios.get(
            octaves,
            #[inline(always)]
            || {
                let vector = exp2_f64(octaves * LANES as f64);
                Ratios {
                    lanes: *exp2(lane_numbers(simd) * octaves.clamp(-200.0, 200.0) as f32),
                    vectors: [vector, vector * vector].map(|ratio| ratio.min(f32::MAX.into()) as f32),
                    block: (0..VECTORS.ilog2()).fold(vector, |ratio, _| ratio * ratio),
                }
            },
        )
    }
}
