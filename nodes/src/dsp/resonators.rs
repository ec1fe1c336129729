//! Sixteen decaying sines, each a complex one-pole `z[n] = p z[n - 1] + w x[n]` heard as `Im z`.
//!
//! With a lane for each resonator, the state moves on by a whole vector of frames in one product
//! with `p¹⁶`. The frames between come from the powers of `p`, turned so that lanes run along time.

use std::f32::consts::{LOG2_E, PI, TAU};

use crate::prelude::*;

/// How many time constants it takes to fall by 60 dB.
pub const NEPERS_IN_60_DB: f32 = 3.0 * std::f32::consts::LN_10;
/// A resonator fades out between this many turns a frame and a half.
const FADE_FROM: f32 = 0.47;
/// A resonator below this level at the output has stopped, and costs nothing.
const STOPPED: f32 = SILENCE / 8.0;

/// Turns a frame. A pitch that moves by less in a block can move in steps: their sidebands are 75 dB down.
const UNHEARD_BEND: f32 = 1e-6;
/// One that moves by less than this need be followed only from vector to vector: its sidebands are 65 dB down.
const GENTLE_BEND: f32 = 3e-5;

type Complex<S> = [Vector<S>; 2];
type Stored = [[f32; LANES]; 2];

#[inline(always)]
fn load<S: Simd>(simd: S, [re, im]: &Stored) -> Complex<S> {
    [Vector::load_array_ref(simd, re), Vector::load_array_ref(simd, im)]
}

/// `exp(2πi turns - nepers)`, with the same bits on every processor.
#[cfg_attr(not(target_family = "wasm"), inline(always))]
#[cfg_attr(target_family = "wasm", inline(never))]
pub fn pole<S: Simd>(turns: Vector<S>, nepers: Vector<S>) -> Stored {
    // The Taylor series of a quarter of the angle, which is then doubled twice.
    let x = wrap_turns(turns) * (PI / 2.0);
    let square = x * x;
    let mut sin = square * (1.0 / 362_880.0) - 1.0 / 5040.0;
    for term in [1.0 / 120.0, -1.0 / 6.0, 1.0] {
        sin = sin * square + term;
    }
    sin *= x;
    let mut cos = (-(sin * sin) + 1.0).sqrt();
    for _ in 0..2 {
        (cos, sin) = (cos * cos - sin * sin, (cos + cos) * sin);
    }
    let radius = exp2(nepers * -LOG2_E) * ((cos * cos + sin * sin) * -0.5 + 1.5);
    [*(cos * radius), *(sin * radius)]
}

/// How much of a sine is heard: it fades out as it nears half the sample rate.
#[inline(always)]
pub fn presence<S: Simd>(turns: Vector<S>) -> Vector<S> {
    ((-turns + 0.5) * (1.0 / (0.5 - FADE_FROM))).max(0.0).min(1.0)
}

/// The frequencies and decays of a bank of [`Resonators`].
#[derive(Clone, Copy, Debug, Default)]
pub struct Tuning {
    /// The poles for one frame, and for one vector of them.
    poles: [Stored; 2],
    presence: [f32; LANES],
    turns: [f32; LANES],
    nepers: [f32; LANES],
}

impl Tuning {
    /// Resonators that turn by `turns` and decay by `nepers` in a frame. Put those that die first
    /// in the last lanes. One above half the sample rate rings unheard.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn new<S: Simd>(turns: Vector<S>, nepers: Vector<S>) -> Self {
        // The floor outweighs rounding, so nothing grows; the ceiling keeps clear of subnormals.
        let nepers = nepers.max(5e-8).min(0.3);
        let mut poles = [Stored::default(); 2];
        for (stored, frames) in poles.iter_mut().zip([1.0, LANES as f32]) {
            *stored = pole(turns * frames, nepers * frames);
        }
        Self { poles, presence: *presence(turns), turns: *turns, nepers: *nepers }
    }
}

/// The state of sixteen resonators. A change of tuning leaves the wave unbroken.
#[derive(Clone, Copy, Debug, Default)]
pub struct Resonators(Stored);

impl Resonators {
    /// Moves on by a block, and adds the sound to `out` if there is one. An impulse of 1 in `drive`
    /// starts each sine at the amplitude in its lane of the weights. Returns the sum of the
    /// amplitudes that are left, which no later frame exceeds, times `later_gain`.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn run<S: Simd>(
        &mut self,
        simd: S,
        tuning: &Tuning,
        bend: Option<&Bend>,
        drive: Option<(&Block, Vector<S>)>,
        mut out: Option<&mut Block>,
        later_gain: f32,
    ) -> f32 {
        let zero = Vector::splat(simd, 0.0);
        let mut z = load(simd, &self.0);
        let weights = drive.map_or(zero, |drive| drive.1);
        let is_live = (z[0].abs() + z[1].abs() + weights.abs()).simd_gt(0.0);
        if !is_live.any_true() {
            return 0.0;
        }
        let turns = Vector::load_array_ref(simd, &tuning.turns);
        let mut gentle_bend = None;
        if let (Some(bend), Some(out)) = (bend, &mut out) {
            let levels = z[0].abs() + z[1].abs() + weights.abs();
            let depth = (levels * turns).reduce_sum() * bend.depth() / levels.reduce_sum();
            if depth > GENTLE_BEND {
                return self.keep(add_bending(z, tuning, bend, drive, out), drive.is_some(), later_gain);
            }
            gentle_bend = (depth > UNHEARD_BEND).then_some(bend);
        }
        let leap = load(simd, &tuning.poles[1]);
        // Vector `k` of each is the real or the imaginary part of `pᵏ`.
        let mut powers = [Block::SILENT; 2];
        let [cosines, sines] = &mut powers;
        let step = load(simd, &tuning.poles[0]);
        let square = times(step, step);
        // The even and the odd powers do not wait for each other.
        let mut pair = [[zero + 1.0, zero], step];
        for k in (0..LANES).step_by(2) {
            for (odd, power) in pair.iter_mut().enumerate() {
                cosines.set(k + odd, power[0]);
                sines.set(k + odd, power[1]);
                *power = times(*power, square);
            }
        }

        let live = count_to_last(is_live.to_bitmask());
        let presence = Vector::load_array_ref(simd, &tuning.presence);
        let mut driven = VectorSet::NONE;
        let mut starts = [Stored::default(); VECTORS];
        // Two loops, so that the usual one is unrolled and `starts` need not be cleared.
        if drive.is_some() || gentle_bend.is_some() {
            for (i, start) in starts.iter_mut().enumerate() {
                *start = [*(z[0] * presence), *(z[1] * presence)];
                z = times(z, leap);
                if let Some(bend) = gentle_bend {
                    z = times(z, small_turn(turns * ((bend.0[i] - 1.0) * LANES as f32)));
                }
                if let Some((block, _)) = drive
                    && block.vector(simd, i).abs().simd_gt(0.0).any_true()
                {
                    let frames = &block.frames().as_chunks().0[i];
                    let [re, im] = state_after(simd, frames, &powers, &tuning.poles[1], live);
                    z = [re.mul_add(weights, z[0]), im.mul_add(weights, z[1])];
                    driven.add_frame(i * LANES);
                }
            }
        } else {
            for start in &mut starts {
                *start = [*(z[0] * presence), *(z[1] * presence)];
                z = times(z, leap);
            }
        }

        let heard = count_to_last((is_live & presence.simd_gt(0.0)).to_bitmask());
        if let Some(out) = out.filter(|_| heard > 0) {
            // Now each vector is one resonator, over sixteen frames.
            for part in &mut powers {
                Columns(part).into_first_rows(simd, heard);
            }
            add_ringing(simd, &powers, heard, &starts, out);
            if let Some((block, _)) = drive {
                let weights = *(weights * presence);
                add_early_response(simd, block, driven, &powers[1], &weights[..heard], out);
            }
        }

        self.keep(z, drive.is_some(), later_gain)
    }

    /// Starts one resonator's sine at `frame`, which need not be whole, in the block that has just
    /// been [`run`](Self::run). It adds the sine to `out` and to what already rings.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn start<S: Simd>(
        &mut self,
        simd: S,
        tuning: &Tuning,
        lane: usize,
        frame: f32,
        amplitude: f32,
        out: &mut Block,
    ) {
        let first = frame as usize / LANES;
        let ages = lane_numbers(simd) + ((first * LANES) as f32 - frame);
        let mut z = load(simd, &pole(ages * tuning.turns[lane], ages * tuning.nepers[lane]));
        let [re, im] = &tuning.poles[1];
        let leap = [Vector::splat(simd, re[lane]), Vector::splat(simd, im[lane])];
        let level = Vector::splat(simd, amplitude * tuning.presence[lane]);
        let mut levels = ages.simd_gt(0.0).select(level, Vector::splat(simd, 0.0));
        for i in first..VECTORS {
            out.set(i, z[1].mul_add(levels, out.vector(simd, i)));
            levels = level;
            z = times(z, leap);
        }
        self.0[0][lane] += flush(z[0][0] * amplitude);
        self.0[1][lane] += flush(z[1][0] * amplitude);
    }

    /// Stores the state, less the resonators that have stopped, and returns what [`run`](Self::run) does.
    #[inline(always)]
    fn keep<S: Simd>(&mut self, z: Complex<S>, is_driven: bool, later_gain: f32) -> f32 {
        let zero = Vector::splat(z[0].simd, 0.0);
        let amplitudes = (z[0] * z[0] + z[1] * z[1]).sqrt();
        let has_stopped =
            amplitudes.simd_lt(if is_driven { 1e-12 } else { STOPPED / later_gain.clamp(1.0, 2e5) });
        self.0 = [*has_stopped.select(zero, z[0]), *has_stopped.select(zero, z[1])];
        amplitudes.reduce_sum() * later_gain
    }
}

/// `exp(2πi turns)` for a small angle, and never more than 1 in magnitude.
#[inline(always)]
fn small_turn<S: Simd>(turns: Vector<S>) -> Complex<S> {
    let angle = lesser(greater(turns * TAU, -1.0), 1.0);
    let square = angle * angle;
    [square.mul_add(-0.5, 1.0), square.mul_add(-1.0 / 6.0, 1.0) * angle]
}

/// How many lanes there are up to the last whose bit is set.
#[inline(always)]
fn count_to_last(bits: u64) -> usize {
    LANES - (bits as u16).leading_zeros() as usize
}

/// The state in which one vector of drive leaves the first `count` resonators, from rest.
#[inline(always)]
fn state_after<S: Simd>(
    simd: S,
    frames: &[f32; LANES],
    powers: &[Block; 2],
    leap: &Stored,
    count: usize,
) -> Complex<S> {
    let width = S::f32s::LEN;
    let later = frames[2..].as_chunks::<2>().0;
    let mut state = Stored::default();
    for left in (0..LANES / width).map(|part| part * width).filter(|&left| left < count) {
        for ((state, powers), leap) in state.iter_mut().zip(powers).zip(leap) {
            let powers = powers.frames().as_chunks::<LANES>().0;
            // The even and the odd frames do not wait for each other.
            let mut even = S::f32s::from_slice(simd, &leap[left..][..width]) * frames[0];
            let mut odd = S::f32s::from_slice(simd, &powers[LANES - 1][left..][..width]) * frames[1];
            for (frames, [lower, higher]) in later.iter().zip(powers[1..].as_chunks().0.iter().rev()) {
                even = S::f32s::from_slice(simd, &higher[left..][..width]).mul_add(frames[0], even);
                odd = S::f32s::from_slice(simd, &lower[left..][..width]).mul_add(frames[1], odd);
            }
            (even + odd).store_slice(&mut state[left..][..width]);
        }
    }
    load(simd, &state)
}

/// Adds a block in which the pitch moves, and returns the state after it. It goes frame by frame,
/// since the powers of a pole that changes would serve only once.
#[inline(always)]
fn add_bending<S: Simd>(
    mut z: Complex<S>,
    tuning: &Tuning,
    bend: &Bend,
    drive: Option<(&Block, Vector<S>)>,
    out: &mut Block,
) -> Complex<S> {
    let simd = z[0].simd;
    let nepers = Vector::load_array_ref(simd, &tuning.nepers);
    for (i, &ratio) in bend.0.iter().enumerate() {
        let turns = Vector::load_array_ref(simd, &tuning.turns) * ratio;
        let step = load(simd, &pole(turns, nepers));
        let presence = presence(turns);
        let mut frames = [presence; LANES];
        for (k, frame) in frames.iter_mut().enumerate() {
            *frame *= z[1];
            if let Some((block, weights)) = drive {
                z[0] = weights.mul_add(block.frames()[i * LANES + k], z[0]);
            }
            z = times(z, step);
        }
        out.set(i, out.vector(simd, i) + sum_of_each(frames));
        // A mode that dies within the block would reach the subnormals.
        z = [flushed(z[0]), flushed(z[1])];
    }
    z
}

/// Adds the first `count` resonators, given the state in which each starts each vector.
#[inline(always)]
fn add_ringing<S: Simd>(
    simd: S,
    [cosines, sines]: &[Block; 2],
    count: usize,
    starts: &[Stored; VECTORS],
    out: &mut Block,
) {
    // As many vectors as fill eight registers share the loads of the waves, and do not wait for each other.
    let at_once = S::f32s::LEN / 2;
    for first in (0..VECTORS).step_by(at_once) {
        let mut sums = [Vector::splat(simd, 0.0); LANES / 2];
        for lane in 0..count {
            for (sum, [re, _]) in sums.iter_mut().zip(&starts[first..][..at_once]) {
                *sum = sines.vector(simd, lane).mul_add(re[lane], *sum);
            }
            for (sum, [_, im]) in sums.iter_mut().zip(&starts[first..][..at_once]) {
                *sum = cosines.vector(simd, lane).mul_add(im[lane], *sum);
            }
        }
        for (i, &sum) in (first..).zip(&sums[..at_once]) {
            out.set(i, out.vector(simd, i) + sum);
        }
    }
}

/// Adds what each frame of `drive` does within its own vector, before it reaches the state.
#[inline(always)]
fn add_early_response<S: Simd>(
    simd: S,
    drive: &Block,
    driven: VectorSet,
    sines: &Block,
    weights: &[f32],
    out: &mut Block,
) {
    let mut response = Vector::splat(simd, 0.0);
    for (lane, &weight) in weights.iter().enumerate() {
        response = sines.vector(simd, lane).mul_add(weight, response);
    }
    let mut padded = [0.0; 2 * LANES];
    response.store_slice(&mut padded[LANES..]);
    for i in driven {
        // Four sums, so that none waits long for itself.
        let mut sums = [Vector::splat(simd, 0.0); 4];
        let frames = &drive.frames()[i * LANES..][..LANES];
        for first in (0..LANES).step_by(sums.len()) {
            for (k, sum) in (first..).zip(&mut sums) {
                *sum = Vector::from_slice(simd, &padded[LANES - k..][..LANES]).mul_add(frames[k], *sum);
            }
        }
        out.set(i, out.vector(simd, i) + ((sums[0] + sums[1]) + (sums[2] + sums[3])));
    }
}

/// What a source's ring is multiplied by on its way to the output. `most` is the highest `gain` to expect.
#[inline(always)]
pub fn ring_gain(io: &Io, gain: &Signal, most: f32) -> f32 {
    let now = gain.frame(0).abs();
    // A gain that moves may come back.
    io.later_gain() * if gain.is_settled { now } else { now.max(most).max(1.0) }
}
