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
    radians: [f32; LANES],
}

type Channels = [Block; CHANNELS];

#[inline(always)]
fn lowpass_radians<S: Simd>(dullness: Vector<S>) -> Vector<S> {
    log2(lowpass_lag(dullness).max(1e-6).recip() + 1.0) * LN_2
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
            let gains = exp2(-halvings.min(20.0)) * is_first_bank.select(zero + level, zero + 1.0);
            delays.store_slice(&mut taps.delays[first..][..LANES]);
            (gains.copysign(signed) * (1.0 / CHANNELS as f32).sqrt())
                .store_slice(&mut taps.gains[first..][..LANES]);
            taps.radians =
                *lowpass_radians(dullness(zero + shape.cutoff, shape.dt) * halvings * (2.0 * LN_2));
        }
        taps
    }
}

/// Mixes every channel into every other. It gains √8, which the taps make up for.
#[inline(always)]
fn hadamard<S: Simd>(simd: S, channels: &mut Channels) {
    for i in 0..VECTORS {
        let mut x = [Vector::splat(simd, 0.0); CHANNELS];
        for (x, channel) in x.iter_mut().zip(&*channels) {
            *x = channel.vector(simd, i);
        }
        for _ in 0..CHANNELS.ilog2() {
            let [a, b, c, d, e, f, g, h] = x;
            x = [a + b, c + d, e + f, g + h, a - b, c - d, e - f, g - h];
        }
        for (x, channel) in x.iter().zip(&mut *channels) {
            channel.set(i, *x);
        }
    }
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
        // The first echoes have not been round the loop, so they are dulled on the way in.
        let radians = lowpass_radians(dullness(Vector::splat(simd, shape.cutoff), shape.dt))[0];
        for (side, last) in sides.iter_mut().zip(&mut state.input_lowpasses) {
            dull(simd, radians, last, side);
        }
        let (mut channels, mut laps) = ([Block::SILENT; CHANNELS], [Block::SILENT; CHANNELS]);
        let old_heads = state.heads;
        for tap in 0..TAPS {
            let channel = tap % CHANNELS;
            let index = if tap < CHANNELS { tap % 2 } else { tap - CHANNELS + 2 };
            state.heads[index] = old_heads[index];
            let mut line = self.line(memory, index, &mut state.heads[index]);
            if tap == CHANNELS || tap == 2 * CHANNELS {
                hadamard(simd, &mut channels);
            }
            if tap < 2 || (CHANNELS..LOOP).contains(&tap) {
                line.write_block(if tap < 2 { &sides[index] } else { &channels[channel] });
            }
            let out = if tap < LOOP { &mut channels[channel] } else { &mut laps[channel] };
            read(simd, &line, [old.delays[tap], taps.delays[tap]], [old.gains[tap], taps.gains[tap]], out);
        }
        state.dull_and_turn(simd, &taps, shape.dt, &mut laps, &mut channels);
        hadamard(simd, &mut channels);
        for (index, channel) in (LINES - CHANNELS..).zip(&channels) {
            self.line(memory, index, &mut { old_heads[index] }).write_block(channel);
        }
        *sides = [channels[1], channels[2]];
    }

    #[inline(always)]
    fn line<'a>(&self, memory: &'a mut [f32], index: usize, head: &mut usize) -> DelayLine<'a> {
        DelayLine::advance(&mut memory[self.starts[index]..self.starts[index + 1]], head)
    }
}

/// One tap, whose delay and gain move across the block.
#[inline(always)]
fn read<S: Simd>(simd: S, line: &DelayLine, delay: [f32; 2], gain: [f32; 2], out: &mut Block) {
    let mut gains = across_block(simd, gain, 0);
    let step = (gain[1] - gain[0]) / VECTORS as f32;
    let whole = delay[0] as u32;
    if delay == [whole as f32; 2] {
        for (i, frames) in line.block(whole as usize).chunks_exact(LANES).enumerate() {
            out.set(i, Vector::from_slice(simd, frames) * gains);
            gains += step;
        }
    } else {
        for i in 0..VECTORS {
            out.set(i, line.read(i, across_block(simd, delay, i)) * gains);
            gains += step;
        }
    }
}

#[inline(always)]
fn dull<S: Simd>(simd: S, radians: f32, last: &mut f32, block: &mut Block) {
    let mut lowpass = PoleRun::new(simd, radians, *last);
    for i in 0..VECTORS {
        // The offset keeps the filter out of the subnormal range, and is flushed after it.
        let x = block.vector(simd, i).mul_add(1.0 - lowpass.pole(), 1e-18);
        block.set(i, flushed(lowpass.next(x)));
    }
    *last = lowpass.last();
}

impl RoomState {
    /// Lowpasses what has been round the loop, turns each pair of channels, and adds them to `onto`.
    #[inline(always)]
    fn dull_and_turn<S: Simd>(
        &mut self,
        simd: S,
        taps: &Taps,
        dt: f32,
        laps: &mut Channels,
        onto: &mut Channels,
    ) {
        for ((lap, last), &radians) in laps.iter_mut().zip(&mut self.lowpasses).zip(&taps.radians[CHANNELS..])
        {
            dull(simd, radians, last, lap);
        }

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
                onto[a].set(i, x.mul_add(cos, y.mul_add(-sin, onto[a].vector(simd, i))));
                onto[b].set(i, x.mul_add(sin, y.mul_add(cos, onto[b].vector(simd, i))));
                sin += (to[a] - from[a]) / VECTORS as f32;
                cos += (to[b] - from[b]) / VECTORS as f32;
            }
        }
    }
}
