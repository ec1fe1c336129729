//! Distortion with little aliasing.
//!
//! A curve makes harmonics, and those past half the sample rate would fold back. How far up they reach
//! depends on how fast the signal moves along the curve, so each block runs at the lowest of three rates
//! that is enough. At the highest, each sample is the mean of the curve between the last input and this
//! one, in a form that stays exact as the two meet.

use std::f32::consts::{LOG2_10, TAU};

use crate::prelude::*;

choices! {
    /// The shape that bends the signal.
    pub enum Curve { Soft, Hard, Tube, Fold }
}

fields! {
    /// The signal to distort.
    INPUT = Field::audio("input");
    /// `Soft` rounds off towards ±1 and `Hard` clips there. `Tube` is lopsided, which adds even
    /// harmonics. `Fold` turns back at ±1, for a bright, metallic sound.
    CURVE = Field::choice::<Curve>("curve");
    /// The gain into the curve: more is dirtier.
    DRIVE = Field::decibels("drive", 12.0).slider(-12.0, 36.0);
    /// From 0 for the input alone to 1 for the distorted sound alone. Both come out 15 frames late,
    /// so blend them here and not with a sum.
    MIX = Field::fraction("mix", 1.0);
}

/// The `Waveshaper` kind.
pub static KIND: Kind = Kind::new::<Waveshaper>("Waveshaper", Category::Effect, FIELDS)
    .doc("Distortion, from warmth to fuzz, with little aliasing.");

/// How far along the soft curve `Tube` rests, and the curve's height there.
const TUBE_BIAS: (f32, f32) = (5.0 / 12.0, 5.0 / 13.0);

/// The most that the driven signal may move by in a frame, at the rate itself and at twice that. The
/// aliases of a smooth curve are then 60 dB down.
const CALM_STEP: f32 = 0.1;
const BRISK_STEP: f32 = 0.7;
/// Under this peak, `Hard` clips nothing, even between frames.
const UNCLIPPED: f32 = 0.6;
/// Blocks for which a higher rate is kept, since going back to it takes a block's work.
const HELD_BLOCKS: u8 = 4;

struct Waveshaper {
    curve: Curve,
    oversampler: &'static Oversampler,
}

#[derive(Clone, Copy, Default)]
struct State {
    past: [f32; PAST_FRAMES],
    /// Samples for each frame in the last block, and the blocks for which it keeps to that.
    oversampling: usize,
    held_blocks: u8,
    fast_past: OversamplerState,
    /// The latest sample at the higher rate.
    last: f32,
    dc: DcFilter,
    tail: Tail,
}

/// A driven sample, and what the soft curve's integral is there.
#[derive(Clone, Copy)]
struct Point<S: Simd> {
    x: Vector<S>,
    integral: Vector<S>,
}

impl Curve {
    #[inline(always)]
    fn point<S: Simd>(self, x: Vector<S>) -> Point<S> {
        let is_soft = matches!(self, Self::Soft | Self::Tube);
        Point { x, integral: if is_soft { x.mul_add(x, 1.0).sqrt() } else { x } }
    }

    /// The curve at a point.
    #[inline(always)]
    fn height<S: Simd>(self, Point { x, integral }: Point<S>) -> Vector<S> {
        match self {
            Self::Soft | Self::Tube => x / integral,
            Self::Hard => lesser(greater(x, -1.0), 1.0),
            Self::Fold => sin_turns(x * (1.0 / TAU)),
        }
    }

    /// The mean of the curve between two points, which may be the same.
    #[inline(always)]
    fn mean<S: Simd>(self, from: Point<S>, to: Point<S>) -> Vector<S> {
        let (a, b) = (from.x, to.x);
        match self {
            // x / √(1 + x²), whose integral is √(1 + x²).
            Self::Soft | Self::Tube => (a + b) / (from.integral + to.integral),
            Self::Hard => {
                let (from, to) = (lesser(greater(a, -1.0), 1.0), lesser(greater(b, -1.0), 1.0));
                let area = (to - from) * (to + from) * 0.5 + ((b - to).abs() - (a - from).abs());
                (b - a).abs().simd_lt(1e-12).select(to, area / (b - a))
            }
            // sin x.
            Self::Fold => {
                let half = greater((b - a).abs() * 0.5, 1e-4);
                sin_turns((a + b) * (0.5 / TAU)) * sin_turns(half * (1.0 / TAU)) / half
            }
        }
    }

    /// The samples for each frame that a driven signal needs, given its peak and its largest step.
    fn oversampling(self, peak: f32, step: f32) -> usize {
        // A lopsided curve bends even where the signal is faint.
        let calm = if self == Self::Tube { CALM_STEP * peak.min(1.0).sqrt() } else { CALM_STEP };
        match self {
            Self::Hard if peak <= UNCLIPPED => 1,
            Self::Hard => OVERSAMPLING,
            _ if step <= calm => 1,
            _ if step <= BRISK_STEP => 2,
            _ => OVERSAMPLING,
        }
    }
}

#[inline(always)]
fn gain_of<S: Simd>(drive: Vector<S>) -> Vector<S> {
    exp2(drive * (LOG2_10 / 20.0))
}

/// The peak of some frames, and their largest step. The last vector is left to the next block, since the
/// filters delay it until then.
#[inline(always)]
fn peak_and_step<S: Simd>(simd: S, frames: &[f32; PAST_FRAMES + BLOCK]) -> [f32; 2] {
    let mut peak = Vector::splat(simd, 0.0);
    let mut step = peak;
    for (now, next) in frames.as_chunks().0.iter().zip(frames[1..].as_chunks().0) {
        let now = Vector::load_array_ref(simd, now);
        peak = greater(peak, now.abs());
        step = greater(step, (Vector::load_array_ref(simd, next) - now).abs());
    }
    [peak.reduce_max(), step.reduce_max()]
}

impl Waveshaper {
    /// Bends each sample of `blocks`, which hold the first sample of every frame, then the second, and so on.
    #[inline(always)]
    fn bend<S: Simd>(&self, simd: S, last: &mut f32, controls: [Signal; 2], blocks: &mut [&mut Block]) {
        let [drive, mix] = controls;
        let is_plain = drive.steady().is_some() && mix.steady() == Some(1.0);
        if is_plain && matches!(self.curve, Curve::Soft | Curve::Tube) && cfg!(not(target_family = "wasm")) {
            // The same again, but compiled for what nearly all patches ask.
            let controls = [drive.replaced(drive.value), mix.replaced(1.0)];
            self.bend_along(simd, Curve::Soft, last, controls, blocks);
        } else {
            self.bend_along(simd, self.curve, last, controls, blocks);
        }
    }

    #[inline(always)]
    fn bend_along<S: Simd>(
        &self,
        simd: S,
        curve: Curve,
        last: &mut f32,
        [drive, mix]: [Signal; 2],
        blocks: &mut [&mut Block],
    ) {
        let (bias, rest) = if self.curve == Curve::Tube { TUBE_BIAS } else { (0.0, 0.0) };
        let takes_means = blocks.len() == OVERSAMPLING;
        let ends = blocks[blocks.len() - 1].vector(simd, VECTORS - 1);
        let mut dry_before = delayed(Vector::splat(simd, std::mem::replace(last, ends[LANES - 1])), ends);
        let mut gain = gain_of(drive.vector(simd, 0));
        let mut before = curve.point(dry_before.mul_add(gain, bias));
        for i in 0..VECTORS {
            if drive.steady().is_none() {
                gain = gain_of(drive.vector(simd, i));
            }
            for block in &mut *blocks {
                let dry = block.vector(simd, i);
                let here = curve.point(dry.mul_add(gain, bias));
                let mut bent = if takes_means { curve.mean(before, here) } else { curve.height(here) } - rest;
                if mix.steady() != Some(1.0) {
                    let dry = if takes_means { (dry_before + dry) * 0.5 } else { dry };
                    bent = (bent - dry).mul_add(mix.vector(simd, i), dry);
                }
                block.set(i, bent);
                before = here;
                dry_before = dry;
            }
        }
    }
}

impl Kernel for Waveshaper {
    type State = State;
    const SPARE_BLOCKS: usize = OVERSAMPLING + 3;

    fn new(setup: &Setup) -> Result<Self, Problem> {
        Ok(Self { curve: setup.choice(CURVE), oversampler: Oversampler::shared() })
    }

    fn recall(&self, _: &Setup) -> Recall {
        Recall::Brief
    }

    #[inline(always)]
    fn render<S: Simd>(&self, simd: S, state: &mut State, io: &mut Io) -> Life {
        let input = io.input(INPUT);
        if state.tail.is_asleep(input.is_zero()) {
            io.silence();
            return input.life;
        }
        let later_gain = io.later_gain();
        let drive = io.input(DRIVE);
        let mix = io.input(MIX);
        let dt = io.dt() as f32;
        let seconds = io.block_seconds();
        let mut fast = io.spares::<OVERSAMPLING>();
        let [earlier, drives, mixes] = io.spares();
        let out = io.output(0);

        let mut frames = [0.0; PAST_FRAMES + BLOCK];
        frames[..PAST_FRAMES].copy_from_slice(&state.past);
        for (i, frames) in frames[PAST_FRAMES..].as_chunks_mut().0.iter_mut().enumerate() {
            input.vector(simd, i).store_array(frames);
        }
        let mut needed = OVERSAMPLING;
        // A drive or a mix that curves all over may be a sound, and so make sidebands of its own.
        if drive.curves != VectorSet::ALL && mix.curves != VectorSet::ALL {
            let Lines { first, last } = Lines::of(simd, &drive);
            let most_gain = gain_of(greater(first, last)).reduce_max();
            let [peak, step] = peak_and_step(simd, &frames);
            needed = self.curve.oversampling(peak * most_gain, step * most_gain);
        }
        state.held_blocks =
            if needed >= state.oversampling { HELD_BLOCKS } else { state.held_blocks.saturating_sub(1) };
        let oversampling = if state.held_blocks > 0 { needed.max(state.oversampling) } else { needed };
        let has_changed = std::mem::replace(&mut state.oversampling, oversampling) != oversampling;

        // A new rate first runs on the past frames, which leaves its filters as if it had been running.
        let mut is_catching_up = has_changed && oversampling > 1 && state.past != [0.0; PAST_FRAMES];
        if has_changed {
            state.fast_past = OversamplerState::default();
            state.last = 0.0;
        }
        let fast = &mut fast[..oversampling];
        loop {
            let mut controls = [drive, mix];
            let mut rows = input;
            if is_catching_up {
                controls = controls.map(|control| control.replaced(control.frame(0)));
                *earlier = Block::SILENT;
                earlier.frames_mut()[BLOCK - PAST_FRAMES..].copy_from_slice(&state.past);
                rows.block = Some(earlier);
            }
            if oversampling == 1 {
                self.oversampler.filter(simd, &frames, fast[0]);
            } else {
                for (control, spare) in controls.iter_mut().zip([&mut *drives, &mut *mixes]) {
                    *control = control.by_columns(simd, spare);
                }
                let past = if is_catching_up { &[0.0; LANES] } else { &state.past.as_chunks().0[1] };
                self.oversampler.up(simd, past, Columns::within(simd, &rows, out).0, fast);
            }
            self.bend(simd, &mut state.last, controls, fast);
            if oversampling == 1 {
                *out = *fast[0];
            } else {
                self.oversampler.down(simd, &mut state.fast_past, fast, out);
            }
            if !std::mem::take(&mut is_catching_up) {
                break;
            }
        }
        state.past.copy_from_slice(&frames[BLOCK..]);

        if self.curve == Curve::Tube {
            state.dc.run(simd, DcFilter::HERTZ * dt, out);
        }
        if input.is_zero() && state.tail.died_away(out.peak(simd) * later_gain, seconds, 0.0) {
            *state = State::default();
        }
        Tail::life(input.life)
    }
}
