//! A feedback delay network of eight channels, a block at a time.
//!
//! Three banks of eight taps, with a Hadamard matrix after each, spread an impulse into 512 echoes.
//! A fourth bank feeds back. Every tap loses what its own length of time should, so the response
//! is that of a lossless room under an exact exponential. The feedback matrix turns slowly, which
//! keeps modes from ringing and, unlike a swept delay, loses no treble.

mod fade;
mod taps;

use taps::{Bank, MILLISECONDS, Reader, Taps};

use crate::host::Upcoming;
use crate::prelude::*;

const CHANNELS: usize = 8;
const PAIRS: usize = CHANNELS / 2;
const TAPS: usize = 4 * CHANNELS;
/// The first tap of the bank that feeds back.
const LOOP: usize = 3 * CHANNELS;
/// The first bank shares one line for each side. Every other tap has its own.
const LINES: usize = TAPS - CHANNELS + 2;

/// How fast each pair of channels in the loop turns, in hertz.
const TURNS: [f32; PAIRS] = [0.31, -0.47, 0.61, -0.83];

/// Where a room's delay lines lie in a voice's memory.
pub struct Room {
    starts: [usize; LINES + 1],
}

/// The settings of a [`Room`] at the end of one block.
#[derive(Clone, Copy, PartialEq)]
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
    heads: [Head; LINES],
    shape: Option<RoomShape>,
    taps: Taps,
    input_lowpasses: [f32; 2],
    lowpasses: [f32; CHANNELS],
    /// The angle of each pair, in turns, over and over.
    angles: [f32; LANES],
}

type Frames = [f32; BLOCK];

/// Mixes every channel into every other. It gains √8, which the taps make up for.
#[inline(always)]
fn hadamard<S: Simd>(mut x: [S::f32s; CHANNELS]) -> [S::f32s; CHANNELS] {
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

    /// Renders the reverb of a block of left and right. Its silence is not quite zero.
    #[inline(always)]
    pub fn render<'m, S: Simd>(
        &self,
        simd: S,
        state: &mut RoomState,
        memory: &'m mut [f32],
        shape: &RoomShape,
        sides: &[Signal; 2],
    ) -> [&'m Frames; 2] {
        let old = state.retune(simd, shape);
        let RoomState { heads, taps, input_lowpasses, lowpasses, angles, .. } = state;
        let mut layout = Layout { starts: &self.starts, heads, memory, next: 0 };
        let mut inputs = layout.take::<2>();
        let mut first = layout.take::<CHANNELS>();
        let mut second = layout.take::<CHANNELS>();
        let mut laps = layout.take::<CHANNELS>();
        let mut reader = Reader { taps, old: old.as_ref(), spare: None };

        // The first echoes have not been round the loop, so they are dulled on the way in.
        let first_laps = [upcoming(&laps, taps, LOOP, 0), upcoming(&laps, taps, LOOP, PAIRS)];
        for (((side, last), line), lap) in sides.iter().zip(input_lowpasses).zip(&mut inputs).zip(first_laps)
        {
            let mut spare = None;
            let lowpass = OnePole { pole: taps.input_pole, gain: 1.0 };
            lowpass.run_fetching(simd, last, side.frames_in(&mut spare).array(), line.open(), &[lap]);
            line.close();
        }

        let [from, to] = turn(simd, angles, shape.dt);
        let moved = reader.moved(simd, &laps, LOOP);
        for pair in 0..PAIRS {
            // The lines have left the cache by now, so each lap fetches its share of what comes later.
            let [for_left, for_right] = [pair, pair + PAIRS].map(
                #[inline(always)]
                |channel| {
                    [
                        upcoming(&laps, taps, LOOP, (channel + 1) % CHANNELS),
                        upcoming(&inputs, taps, 0, channel),
                        upcoming(&first, taps, CHANNELS, channel),
                        upcoming(&second, taps, 2 * CHANNELS, channel),
                    ]
                },
            );
            let Ok([a, b]) = laps.get_disjoint_mut([pair, pair + PAIRS]) else { continue };
            let left = lap(simd, a, pair, taps, moved, &mut lowpasses[pair], &for_left).as_chunks_mut().0;
            let right = lap(simd, b, pair + PAIRS, taps, moved, &mut lowpasses[pair + PAIRS], &for_right)
                .as_chunks_mut()
                .0;
            let sines = [from[pair], to[pair]];
            let cosines = [from[pair + PAIRS], to[pair + PAIRS]];
            let mut sin = across_block(simd, sines, 0);
            let mut cos = across_block(simd, cosines, 0);
            for (left, right) in left.iter_mut().zip(right) {
                let x = limited(Vector::load_array_ref(simd, left));
                let y = limited(Vector::load_array_ref(simd, right));
                x.mul_sub(cos, y * sin).store_array(left);
                x.mul_add(sin, y * cos).store_array(right);
                sin += (sines[1] - sines[0]) / VECTORS as f32;
                cos += (cosines[1] - cosines[0]) / VECTORS as f32;
            }
        }

        for bank in 0..3 {
            let (from, to) = match bank {
                0 => (&inputs[..], &mut first),
                1 => (&first[..], &mut second),
                _ => (&second[..], &mut laps),
            };
            spread(simd, reader.bank(simd, from, bank * CHANNELS), to, bank == 2);
        }
        let [_, left, right, ..] = laps;
        [left.into_block(), right.into_block()]
    }
}

/// Hands out the lines of a room in turn, each moved on by a block.
struct Layout<'a, 'm> {
    starts: &'a [usize; LINES + 1],
    heads: &'a mut [Head; LINES],
    memory: &'m mut [f32],
    next: usize,
}

impl<'m> Layout<'_, 'm> {
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn take<const N: usize>(&mut self) -> [DelayLine<'m>; N] {
        std::array::from_fn(
            #[inline(always)]
            |_| {
                let line = self.next;
                self.next += 1;
                let samples = self.memory.split_off_mut(..self.starts[line + 1] - self.starts[line]);
                DelayLine::advance(samples.unwrap_or_default(), &mut self.heads[line])
            },
        )
    }
}

/// What a channel reads and writes in the bank of taps from `first` on.
#[inline(always)]
fn upcoming(lines: &[DelayLine], taps: &Taps, first: usize, channel: usize) -> [Upcoming; 2] {
    let line = &lines[channel % lines.len()];
    [line.upcoming(taps.whole(first + channel)), line.upcoming(0)]
}

/// Writes what comes round one channel of the loop to its line, through its lowpass.
#[inline(always)]
fn lap<'a, S: Simd>(
    simd: S,
    line: &'a mut DelayLine,
    channel: usize,
    taps: &Taps,
    moved: Option<&[Block; CHANNELS]>,
    last: &mut f32,
    upcoming: &[[Upcoming; 2]],
) -> &'a mut Frames {
    let (frames, out) = line.block_and_open(taps.whole(LOOP + channel));
    let (frames, gain) = taps.frames(LOOP + channel, frames, moved);
    OnePole { pole: taps.poles[CHANNELS + channel], gain }.run_fetching(simd, last, frames, out, upcoming);
    out
}

/// Takes a bank through its matrix and into the lines of the next, without leaving registers.
#[inline(always)]
fn spread<S: Simd>(simd: S, bank: Bank, to: &mut [DelayLine; CHANNELS], adds: bool) {
    let [a, b, c, d, e, f, g, h] = to;
    let blocks = [a.open(), b.open(), c.open(), d.open(), e.open(), f.open(), g.open(), h.open()];
    let width = S::f32s::LEN;
    for start in (0..BLOCK / width).map(|part| part * width) {
        let mut x = [S::f32s::splat(simd, 0.0); CHANNELS];
        for (x, (frames, gain)) in x.iter_mut().zip(&bank) {
            *x = S::f32s::from_slice(simd, &frames[start..][..width]) * *gain;
        }
        if adds {
            for (x, block) in x.iter_mut().zip(&blocks) {
                *x += S::f32s::from_slice(simd, &block[start..][..width]);
            }
        }
        for (channel, x) in hadamard::<S>(x).iter().enumerate() {
            x.store_slice(&mut blocks[channel][start..][..width]);
        }
    }
    to.iter_mut().for_each(DelayLine::close);
}

/// Moves the angles on. Gives the sines and then the cosines of the pairs, before and after the block.
#[inline(always)]
fn turn<S: Simd>(simd: S, angles: &mut [f32; LANES], dt: f32) -> [[f32; LANES]; 2] {
    let hertz = Vector::from_fn(simd, |lane| TURNS[lane % PAIRS]);
    let quarters = Vector::from_fn(simd, |lane| (lane / PAIRS) as f32 * 0.25);
    let from = Vector::load_array_ref(simd, angles);
    // A turn is drawn as its chord, so a long block must not turn far.
    let to = wrap_turns(from + hertz * (dt * BLOCK as f32).min(0.02));
    *angles = *to;
    [*sin_turns(from + quarters), *sin_turns(to + quarters)]
}

impl RoomState {
    /// Gives the taps of the block before, if they move in this one.
    #[inline(always)]
    fn retune<S: Simd>(&mut self, simd: S, shape: &RoomShape) -> Option<Taps> {
        let before = self.shape.replace(*shape);
        if before == Some(*shape) && !shape.is_moving {
            return None;
        }
        let old = std::mem::replace(&mut self.taps, Taps::new(simd, shape));
        before
            .map(|_| old)
            .filter(|old| shape.is_moving || (old.delays, old.gains) != (self.taps.delays, self.taps.gains))
    }
}
