//! A feedback delay network of eight channels, a block at a time.
//!
//! Three banks of eight taps, with a Hadamard matrix after each, spread an impulse into 512 echoes.
//! A fourth bank feeds back. Every tap loses what its own length of time should, so the response
//! is that of a lossless room under an exact exponential. The feedback matrix turns slowly, which
//! keeps modes from ringing and, unlike a swept delay, loses no treble.

use std::f32::consts::{LN_2, LOG2_10};

use crate::prelude::*;

const CHANNELS: usize = 8;
const TAPS: usize = 4 * CHANNELS;
/// The first tap of the bank that feeds back.
const LOOP: usize = 3 * CHANNELS;
/// The first bank shares one line for each side. Every other tap has its own.
const LINES: usize = TAPS - CHANNELS + 2;

/// The delay of each tap in a room of scale 1, in milliseconds. The sign is the tap's polarity.
#[rustfmt::skip]
const MILLISECONDS: [f32; TAPS] = [
    0.31, -2.93, -11.27, 15.91, 23.53, 29.17, -41.39, 36.71,
    -7.79, 0.23, 10.61, 3.47, -1.69, -12.43, 5.21, 9.07,
    1.87, 3.71, -0.13, 2.39, 0.97, -3.13, -1.33, -0.59,
    53.69, -37.13, 88.21, 43.91, -71.47, 101.33, 61.07, -79.79,
];
/// How fast each pair of channels in the loop turns, in hertz.
const TURNS: [f32; CHANNELS / 2] = [0.31, -0.47, 0.61, -0.83];

/// Where a room's delay lines lie in a voice's memory.
pub struct Room {
    starts: [usize; LINES + 1],
}

/// The settings of a [`Room`] at the end of one block.
pub struct RoomShape {
    /// Frames for each second of a room of scale 1.
    pub stretch: f32,
    /// Frames before the first bank.
    pub predelay: f32,
    /// Whether those are changing. At rest each tap is a whole number of frames.
    pub is_moving: bool,
    /// Seconds to fall by 60 dB.
    pub decay: f32,
    /// The frequency that falls twice as fast.
    pub cutoff: f32,
    /// Seconds from one frame to the next.
    pub dt: f32,
}

/// What a [`Room`] keeps between blocks.
#[derive(Clone, Copy, Default)]
pub struct RoomState {
    heads: [usize; LINES],
    taps: Option<Taps>,
    input_lowpasses: [f32; 2],
    lowpasses: [f32; CHANNELS],
    /// The angle of each pair, in turns, over and over.
    angles: [f32; LANES],
}

#[derive(Clone, Copy, Default)]
struct Taps {
    delays: [f32; TAPS],
    gains: [f32; TAPS],
    /// Of the loop's lowpasses, in the upper half.
    poles: [f32; LANES],
}

/// One vector of each channel.
type Channels<S> = [Vector<S>; CHANNELS];
/// For each channel, a block's worth of frames and a gain that is yet to be applied.
type Bank<'a> = [(&'a [f32; BLOCK], f32); CHANNELS];

#[inline(always)]
fn lowpass_pole<S: Simd>(dullness: Vector<S>) -> Vector<S> {
    let lag = lowpass_lag(dullness);
    lag / (lag + 1.0)
}

impl Taps {
    #[inline(always)]
    fn new<S: Simd>(simd: S, shape: &RoomShape) -> Self {
        let mut taps = Self::default();
        let halvings_a_frame = 3.0 * LOG2_10 * shape.dt / shape.decay;
        // The input is scaled so that noise comes out as loud as it went in.
        let mean_lap = (Room::MEAN_LAP * shape.stretch).max(BLOCK as f32);
        let level = (2.0 * LN_2 * halvings_a_frame * mean_lap).min(16.0).sqrt();
        for first in [0, LANES] {
            let tap = lane_numbers(simd) + first as f32;
            let (is_first_bank, zero) = (tap.simd_lt(CHANNELS as f32), Vector::splat(simd, 0.0));
            let signed = Vector::from_slice(simd, &MILLISECONDS[first..][..LANES]);
            // The loop is read before it is written, so no lap may be shorter than a block.
            let shortest = tap.simd_lt(LOOP as f32).select(zero + 1.0, signed.abs() + (BLOCK - 34) as f32);
            let frames = (signed.abs() * (shape.stretch * 0.001)).max(shortest);
            let delays = frames + is_first_bank.select(zero + shape.predelay, zero);
            let delays = if shape.is_moving { delays } else { delays.round_ties_even() };
            let halvings = frames * halvings_a_frame;
            let gains = exp2(-halvings.min(16.0)) * is_first_bank.select(zero + level, zero + 1.0);
            delays.store_slice(&mut taps.delays[first..][..LANES]);
            (gains.copysign(signed) * (1.0 / CHANNELS as f32).sqrt())
                .store_slice(&mut taps.gains[first..][..LANES]);
            taps.poles = *lowpass_pole(dullness(zero + shape.cutoff, shape.dt) * halvings * (2.0 * LN_2));
        }
        taps
    }
}

/// Mixes every channel into every other. It gains √8, which the taps make up for.
#[inline(always)]
fn hadamard<S: Simd>(mut x: Channels<S>) -> Channels<S> {
    for _ in 0..CHANNELS.ilog2() {
        let [a, b, c, d, e, f, g, h] = x;
        x = [a + b, c + d, e + f, g + h, a - b, c - d, e - f, g - h];
    }
    x
}

impl Room {
    /// The mean time round the loop of a room of scale 1, in seconds.
    pub const MEAN_LAP: f32 = 0.067;
    /// The time by which all of an impulse has reached the output of that room.
    pub const ONSET: f32 = 0.058;

    /// Lays out a room for the largest `stretch` and `predelay` of its [`RoomShape`].
    pub fn new(stretch: usize, predelay: usize) -> Self {
        let frames = |milliseconds: f32| (milliseconds.abs() * 0.001 * stretch as f32) as usize + 2;
        let mut starts = [0; LINES + 1];
        for line in 0..LINES {
            let longest = match line {
                0 | 1 => frames(Self::ONSET * 1000.0) + predelay,
                _ => frames(MILLISECONDS[line - 2 + CHANNELS]).max(2 * BLOCK),
            };
            starts[line + 1] = starts[line] + DelayLine::memory(longest);
        }
        Self { starts }
    }

    /// The floats that it needs.
    pub fn memory(&self) -> usize {
        self.starts[LINES]
    }

    /// Replaces a block of left and right with its reverb.
    #[inline(always)]
    pub fn render<S: Simd>(
        &self,
        simd: S,
        state: &mut RoomState,
        memory: &mut [f32],
        shape: &RoomShape,
        sides: &mut [Block; 2],
    ) {
        let taps = Taps::new(simd, shape);
        let old = state.taps.replace(taps).unwrap_or(taps);
        let (mut rest, mut heads) = (memory, state.heads);
        let mut lines: [_; LINES] = std::array::from_fn(|line| {
            let length = self.starts[line + 1] - self.starts[line];
            DelayLine::advance(rest.split_off_mut(..length).unwrap_or_default(), &mut heads[line])
        });
        state.heads = heads;

        // The first echoes have not been round the loop, so they are dulled on the way in.
        let pole = lowpass_pole(dullness(Vector::splat(simd, shape.cutoff), shape.dt))[0];
        for ((side, last), line) in sides.iter().zip(&mut state.input_lowpasses).zip(&mut lines) {
            dull(simd, (side.frames(), 1.0), pole, last, line.open());
            line.close();
        }

        let (mut spare, mut laps) = (None, [Block::SILENT; CHANNELS]);
        let bank = read(simd, &lines[LINES - CHANNELS..], LOOP, [&old, &taps], &mut spare);
        for (channel, lap) in laps.iter_mut().enumerate() {
            let (pole, last) = (taps.poles[CHANNELS + channel], &mut state.lowpasses[channel]);
            let (frames, gain) = bank[channel];
            dull(simd, (frames, gain), pole, last, lap.frames_mut());
        }
        state.turn(simd, shape.dt, &mut laps);

        // Each bank goes through its matrix and into the lines of the next without leaving registers.
        let (mut from, mut later) = lines.split_at_mut(2);
        for first in (0..LOOP).step_by(CHANNELS) {
            let Some((to, rest)) = later.split_first_chunk_mut::<CHANNELS>() else { break };
            let bank = read(simd, from, first, [&old, &taps], &mut spare);
            let [a, b, c, d, e, f, g, h] = to;
            let blocks = [a.open(), b.open(), c.open(), d.open(), e.open(), f.open(), g.open(), h.open()];
            for i in 0..VECTORS {
                let mut x = [Vector::splat(simd, 0.0); CHANNELS];
                for (channel, x) in x.iter_mut().enumerate() {
                    *x = Vector::load_array_ref(simd, &bank[channel].0.as_chunks().0[i]) * bank[channel].1;
                }
                if rest.is_empty() {
                    for (x, lap) in x.iter_mut().zip(&laps) {
                        *x += lap.vector(simd, i);
                    }
                }
                for (channel, x) in hadamard(x).iter().enumerate() {
                    x.store_array(&mut blocks[channel].as_chunks_mut().0[i]);
                }
            }
            to.iter_mut().for_each(DelayLine::close);
            (from, later) = (to, rest);
        }
        for (side, line) in sides.iter_mut().zip(&from[1..]) {
            for (i, frames) in line.block(0).chunks_exact(LANES).enumerate() {
                side.set(i, flushed(Vector::from_slice(simd, frames)));
            }
        }
    }
}

/// The bank of taps from `first` on, whose two or eight `lines` take turns. If a delay or a gain moves across the block, it is rendered to `spare`.
#[inline(always)]
fn read<'a, S: Simd>(
    simd: S,
    lines: &'a [DelayLine],
    first: usize,
    [old, new]: [&Taps; 2],
    spare: &'a mut Option<[Block; CHANNELS]>,
) -> Bank<'a> {
    let (mut bank, mut is_still): (Bank, _) = ([(&[0.0; BLOCK], 1.0); CHANNELS], true);
    for (tap, out) in (first..).zip(&mut bank) {
        let (delay, gain) = (new.delays[tap], new.gains[tap]);
        let whole = delay as i32;
        is_still &= (whole as f32 == delay) & (old.delays[tap] == delay) & (old.gains[tap] == gain);
        *out = (lines[tap & (lines.len() - 1)].block(whole as usize), gain);
    }
    if is_still {
        return bank;
    }
    for ((tap, out), block) in (first..).zip(&mut bank).zip(spare.insert([Block::SILENT; CHANNELS])) {
        let (delay, gain) = ([old.delays[tap], new.delays[tap]], [old.gains[tap], new.gains[tap]]);
        for i in 0..VECTORS {
            block.set(i, across_block(simd, delay, i));
        }
        lines[tap & (lines.len() - 1)].read_block(simd, block);
        for i in 0..VECTORS {
            block.set(i, block.vector(simd, i) * across_block(simd, gain, i));
        }
        *out = (&block.frames().as_chunks().0[0], 1.0);
    }
    bank
}

#[inline(always)]
fn dull<S: Simd>(simd: S, (frames, gain): (&[f32], f32), pole: f32, last: &mut f32, out: &mut [f32]) {
    let mut lowpass = PoleRun::with_pole(simd, pole, *last);
    for (x, out) in frames[..BLOCK].chunks_exact(LANES).zip(out[..BLOCK].chunks_exact_mut(LANES)) {
        // The offset keeps the whole room out of the subnormal range, and is flushed at its output.
        lowpass.next(Vector::from_slice(simd, x).mul_add(gain * (1.0 - pole), 1e-15)).store_slice(out);
    }
    *last = out[BLOCK - 1];
}

impl RoomState {
    /// Turns each pair of channels.
    #[inline(always)]
    fn turn<S: Simd>(&mut self, simd: S, dt: f32, laps: &mut [Block; CHANNELS]) {
        let hertz = Vector::from_fn(simd, |lane| TURNS[lane % TURNS.len()]);
        let quarters = Vector::from_fn(simd, |lane| (lane / TURNS.len()) as f32 * 0.25);
        let from = Vector::load_array_ref(simd, &self.angles);
        // A turn is drawn as its chord, so a long block must not turn far.
        let to = wrap_turns(from + hertz * (dt * BLOCK as f32).min(0.02));
        self.angles = *to;
        let (from, to) = (*sin_turns(from + quarters), *sin_turns(to + quarters));
        for a in 0..TURNS.len() {
            let b = a + TURNS.len();
            let (mut sin, mut cos) =
                (across_block(simd, [from[a], to[a]], 0), across_block(simd, [from[b], to[b]], 0));
            for i in 0..VECTORS {
                let (x, y) = (limited(laps[a].vector(simd, i)), limited(laps[b].vector(simd, i)));
                laps[a].set(i, x.mul_sub(cos, y * sin));
                laps[b].set(i, x.mul_add(sin, y * cos));
                sin += (to[a] - from[a]) / VECTORS as f32;
                cos += (to[b] - from[b]) / VECTORS as f32;
            }
        }
    }
}
