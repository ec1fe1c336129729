//! White, pink and brown noise.

use std::f32::consts::{LOG2_E, TAU};

use fearless_simd::i32x16;

use crate::prelude::*;

choices! {
    /// How power falls with frequency.
    pub enum Color { White, Pink, Brown }
}

fields! {
    /// `White` is flat, `Pink` falls 3 dB an octave and `Brown` 6 dB, both from 20 Hz.
    COLOR = Field::choice::<Color>("color");
    /// The level.
    GAIN = Field::level();
}

/// The `Noise` kind.
pub static KIND: Kind = Kind::new::<Noise>("Noise", Category::Source, FIELDS)
    .doc("Noise, different on every play. It has the same power per audible hertz at every sample rate, and little above 24 kHz.");

/// Pink is a sum of lowpasses, as (corner, gain): each gain is 1/√5 of the last, for a corner five
/// times higher. The first also stands in for those below it.
const PINK: [(f32, f32); 5] =
    [(20.0, 3.1), (100.0, 0.96), (500.0, 0.428), (2500.0, 0.191), (12_500.0, 0.0856)];
/// The lowpasses above those, which pass all that is audible.
const PINK_REST: f32 = 0.08;
const BROWN: [(f32, f32); 1] = [(20.0, 9.6)];
/// What sampling loses near half the sample rate, for each second of a frame.
const TOP_UP: f32 = 440.0;
/// The lowpass's taps for each frame at the reference rate, and the most that it has.
const TAPS: f32 = 10.0;
const MAX_TAPS: usize = 160;

struct Noise {
    color: Color,
    rate: f32,
    /// Above the reference rate, a lowpass at half of that. What lies higher cannot be heard, but
    /// would drive a shaper, a follower or a modulated input harder.
    taps: Vec<f32>,
}

#[derive(Clone, Copy, Default)]
struct State {
    random: Random,
    /// The index of the next random value.
    drawn: u64,
    /// Frames for which that value has been held.
    held: u32,
    lowpasses: [f32; PINK.len()],
    pace: Cached<f32, Pace>,
}

/// What follows from the time step.
#[derive(Clone, Copy, Default)]
struct Pace {
    /// The frames for which each value is held.
    hold: u32,
    is_filtered: bool,
    /// The variance, against the uniform's, that keeps the power per hertz, and its root.
    variance: f32,
    deviation: f32,
}

impl State {
    /// Fills a block with uniform values, each held for `hold` frames.
    #[inline(always)]
    fn uniform<S: Simd>(&mut self, simd: S, hold: u32, out: &mut Block) {
        if hold == 1 {
            return self.random.noise_from(simd, self.held.wrapping_add(self.drawn as u32), out);
        }
        let mut frames = Bits::from_fn(simd, |lane| lane as u32) + self.held;
        for i in 0..VECTORS {
            let middles = frames.bitcast::<i32x16<S>>().to_float::<Vector<S>>() + 0.5;
            let draws: Bits<S> = (middles * (1.0 / hold as f32)).to_int::<i32x16<S>>().bitcast();
            out.set(i, self.random.noise(draws + self.drawn as u32));
            frames += LANES as u32;
        }
    }

    #[inline(always)]
    fn advance(&mut self, hold: u32) {
        let frames = self.held + BLOCK as u32;
        let (draws, held) = if hold > 1 { (frames / hold, frames % hold) } else { (frames, 0) };
        self.drawn += u64::from(draws);
        self.held = held;
        // The hash takes 32 bits of the index. A new key keeps it from repeating after a day.
        if self.drawn > u64::from(u32::MAX) {
            self.random = self.random.fork(0);
            self.drawn = 0;
        }
    }

    /// Filters a block through lowpasses side by side, adds `rest` of the input, and scales it by `gain`.
    /// White values have no order, so the block is taken as [`Columns`].
    #[inline(always)]
    fn tilt<S: Simd, const N: usize>(
        &mut self,
        simd: S,
        bank: &[(f32, f32); N],
        [rest, gain]: [f32; 2],
        dt: f32,
        out: &mut Block,
    ) {
        // The lower half of the lanes is for one frame, and the upper for a run of sixteen.
        const RUNS: usize = LANES / 2;
        let corners = Vector::from_fn(simd, |lane| bank.get(lane % RUNS).map_or(1.0, |lowpass| lowpass.0));
        let frames = Vector::from_fn(simd, |lane| if lane < RUNS { 1.0 } else { LANES as f32 });
        let radians = corners * frames * (TAU * dt);
        let poles = exp2((radians * -LOG2_E).max(-30.0));
        let zero = Vector::splat(simd, 0.0);
        let mut levels = [zero; N];
        for k in 0..VECTORS {
            for (lane, level) in levels.iter_mut().enumerate() {
                *level = level.mul_add(poles[lane], out.vector(simd, k));
            }
        }
        // Samples the analogue impulse response; `direct` makes up its gain at 0 Hz.
        let lost = -(radians / (-poles + 1.0)) + 1.0;
        let mut direct = rest + TOP_UP * dt;
        for (lane, (level, last)) in levels.iter_mut().zip(&mut self.lowpasses).enumerate() {
            let before = Vector::splat(simd, *last);
            let ends = PoleRun::with_pole(simd, poles[RUNS + lane], *last).next(*level);
            *level = delayed(before, ends);
            *last = ends[LANES - 1];
            direct += bank[lane].1 * lost[lane];
        }
        // As many lanes at once as the processor takes, so that all stays in registers.
        let width = S::f32s::LEN;
        for left in (0..LANES).step_by(width) {
            let mut parts = [S::f32s::splat(simd, 0.0); N];
            for (part, level) in parts.iter_mut().zip(&levels) {
                *part = S::f32s::from_slice(simd, &level.as_slice()[left..][..width]);
            }
            for column in out.frames_mut().chunks_exact_mut(LANES) {
                let white = S::f32s::from_slice(simd, &column[left..][..width]);
                let mut sum = white * (direct * gain);
                for (lane, level) in parts.iter_mut().enumerate() {
                    *level = level.mul_add(poles[lane], white);
                    sum = level.mul_add(bank[lane].1 * radians[lane] * gain, sum);
                }
                sum.store_slice(&mut column[left..][..width]);
            }
        }
        Columns(out).into_rows(simd);
    }
}

impl Noise {
    #[inline(always)]
    fn pace(&self, dt: f32) -> Pace {
        let density = 1.0 / (dt * REFERENCE_RATE);
        let excess = (self.rate / REFERENCE_RATE).max(1.0);
        // White cannot reach more than three times the uniform's variance within ±1, so values are held. They
        // are also held an octave or two down, where a slowed tape would have lost its top.
        let slowing = match self.color {
            Color::White => ((density / excess * 0.499 + 1.0) as u32).max((1.001 / (dt * self.rate)) as u32),
            Color::Pink | Color::Brown => 1,
        };
        let hold = if slowing > 1 { (slowing as f32 * excess + 0.5) as u32 } else { 1 };
        let is_filtered = hold == 1 && !self.taps.is_empty();
        let variance = density / if is_filtered { excess } else { hold as f32 };
        Pace { hold, is_filtered, variance, deviation: variance.sqrt() }
    }

    /// Filters a block of uniform values. `history` holds the frames before it.
    #[inline(always)]
    fn lowpass<S: Simd>(&self, simd: S, history: &mut [f32], is_first_block: bool, out: &mut Block) {
        if is_first_block {
            // Other noise, so that the first frame is as loud as the rest.
            history.copy_from_slice(&out.frames()[BLOCK - self.taps.len()..]);
        }
        let mut frames = [0.0; MAX_TAPS + BLOCK];
        frames[..history.len()].copy_from_slice(history);
        frames[history.len()..][..BLOCK].copy_from_slice(out.frames());
        history.copy_from_slice(&frames[BLOCK..][..self.taps.len()]);
        *out = Block::SILENT;
        add_filtered(simd, &frames, &self.taps, out);
        // Filtering has made the values normal. Their distribution function makes them uniform again.
        for i in 0..VECTORS {
            let normal = out.vector(simd, i);
            let stretched = normal * polynomial(normal * normal, &[0.8, 0.115, 0.021]);
            out.set(i, (stretched / stretched.mul_add(stretched, 1.0).sqrt()).max(-1.0).min(1.0));
        }
        if self.color != Color::White {
            // These values have an order, which the tilt must keep.
            *out = Columns::from_rows(simd, out).0;
        }
    }
}

/// Scales a block by `factor`, clips it at ±1, and scales it by `gain`.
#[inline(always)]
fn stretch<S: Simd>(simd: S, factor: f32, gain: f32, out: &mut Block) {
    let limit = gain.abs();
    for i in 0..VECTORS {
        out.set(i, lesser(greater(out.vector(simd, i) * (factor * gain), -limit), limit));
    }
}

impl Kernel for Noise {
    type State = State;

    fn new(setup: &Setup) -> Result<Self, Problem> {
        let color = setup.choice(COLOR);
        let excess = setup.rate / REFERENCE_RATE;
        let mut taps = Vec::new();
        if excess > 1.0 && color != Color::Brown {
            let count = (2 * (0.5 * TAPS * excess) as usize).min(MAX_TAPS);
            // A little higher, to make up for the power that the slope loses.
            taps = windowed_taps(count, 3.0, |x| ideal_lowpass((0.555 / f64::from(excess)).min(0.5), x));
            // For a deviation of 1, from uniform values.
            let deviation = (taps.iter().map(|tap| tap * tap).sum::<f32>() / 3.0).sqrt();
            taps.iter_mut().for_each(|tap| *tap /= deviation);
        }
        Ok(Self { color, rate: setup.rate, taps })
    }

    fn adopt(&self, state: &mut State) {
        state.pace = Cached::default();
    }

    fn memory(&self) -> usize {
        self.taps.len()
    }

    #[inline(always)]
    fn render<S: Simd>(&self, simd: S, state: &mut State, io: &mut Io) -> Life {
        if io.is_first_block() {
            state.random = io.random();
        }
        let gain = io.input(GAIN);
        let dt = io.dt() as f32;
        let Pace { hold, is_filtered, variance, deviation } = *state.pace.get(dt, || self.pace(dt));
        if gain.is_zero() {
            io.silence();
        } else {
            let history = io.memory();
            let is_first_block = io.is_first_block();
            let out = io.output(0);
            state.uniform(simd, hold, out);
            if is_filtered {
                apart(
                    simd,
                    #[inline(always)]
                    || self.lowpass(simd, history, is_first_block, out),
                );
            }
            let level = gain.steady().unwrap_or(1.0);
            let scale = deviation * level;
            match self.color {
                // Uniform noise scaled by k and clipped has a variance of 1 - 2 / 3k.
                Color::White if variance > 1.0 => stretch(simd, 2.0 / (3.0 - variance), level, out),
                Color::White if (scale - 1.0).abs() > 1e-6 => stretch(simd, 1.0, scale, out),
                Color::White => {}
                Color::Pink => state.tilt(simd, &PINK, [PINK_REST, scale], dt, out),
                Color::Brown => state.tilt(simd, &BROWN, [0.0, scale], dt, out),
            }
            if gain.steady().is_none() {
                gain.scale(simd, out);
            }
        }
        state.advance(hold);
        gain.life
    }
}
