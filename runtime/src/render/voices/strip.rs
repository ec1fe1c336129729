use std::f32::consts::{FRAC_PI_4, SQRT_2};

use patchcue_nodes::host::Wire;
use patchcue_nodes::prelude::*;

use super::emitter::Emitter;
use crate::render::Stereo;
use crate::render::meter::sane_peak;
use crate::render::ramp::{Line, Trace};

/// The levels that a voice is multiplied by.
#[derive(Clone, Copy)]
pub enum Knob {
    /// Pan and distance.
    Left,
    Right,
    /// The game's gain.
    Gain,
    /// 1, or 0 for a voice that is stopped, paused or crowded out.
    Presence,
}

pub type Traces = [Trace; 4];

/// The way from a voice to its bus.
#[derive(Clone, Copy)]
pub struct Strip {
    /// The frame from which the knobs give `gains`.
    steady_from: u64,
    /// The frame from which they give nothing.
    pub silent_from: u64,
    gains: [f32; 2],
    /// The last frame that was mixed.
    pub last: [f32; 2],
    knobs: [Line; 4],
}

/// The law of the `Pan` node, but exactly 1 in the middle.
pub fn pan_law(pan: f32) -> [f32; 2] {
    if pan == 0.0 {
        return [1.0; 2];
    }
    let (sine, cosine) = libm::sincosf((1.0 - pan.abs().min(1.0)) * FRAC_PI_4);
    let (near, far) = (cosine * SQRT_2, sine * SQRT_2);
    if pan < 0.0 { [near, far] } else { [far, near] }
}

impl Strip {
    pub fn new() -> Self {
        Self {
            steady_from: 0,
            silent_from: u64::MAX,
            gains: [1.0; 2],
            last: [0.0; 2],
            knobs: [Line::flat(1.0); 4],
        }
    }

    pub fn target(&self, knob: Knob) -> f32 {
        self.knobs[knob as usize].to
    }

    /// Turns a knob on a frame of the block that starts on `origin`.
    pub fn turn(
        &mut self,
        knob: Knob,
        to: f32,
        (origin, frame): (u64, u64),
        frames: u32,
        traces: &mut Traces,
    ) {
        traces[knob as usize].turn(&mut self.knobs[knob as usize], origin, frame, to, frames);
        let [left, right, gain, presence] = &self.knobs;
        self.steady_from = left.end.max(right.end).max(gain.end).max(presence.end);
        let out_of_earshot = left.silent_from().max(right.silent_from());
        self.silent_from = out_of_earshot.min(gain.silent_from()).min(presence.silent_from());
        self.gains = [left.to, right.to].map(|side| side * (gain.to * presence.to));
    }

    /// Adds a voice's block to `feed`. Returns the peak of what it added, or nothing, with nothing
    /// added, if the block is not finite.
    #[inline(always)]
    pub fn mix<S: Simd>(
        &mut self,
        simd: S,
        input: Input,
        origin: u64,
        traces: &Traces,
        feed: [&mut [f32; BLOCK]; 2],
    ) -> Option<f32> {
        let Input { wires, emitter, spare } = input;
        let is_mono = std::ptr::eq(wires[0], wires[1]);
        let mut air = match emitter {
            Some(emitter) => emitter.air(simd),
            None => None,
        };
        let [spare_left, spare_right] = spare;
        let (left, left_peak) = prepare(simd, wires[0], spare_left, &mut air, 0)?;
        let (right, right_peak) =
            if is_mono { (left, left_peak) } else { prepare(simd, wires[1], spare_right, &mut air, 1)? };

        let [to_left, to_right] = feed;
        let (to_left, to_right) = (to_left.as_chunks_mut().0, to_right.as_chunks_mut().0);
        let mut gains = self.gains;
        if self.steady_from <= origin {
            for i in 0..VECTORS {
                add(&mut to_left[i], left.vector(simd, i), Vector::splat(simd, gains[0]));
                add(&mut to_right[i], right.vector(simd, i), Vector::splat(simd, gains[1]));
            }
        } else {
            let knobs = &self.knobs;
            for i in 0..VECTORS {
                let level = traces[2].vector(simd, &knobs[2], origin, i)
                    * traces[3].vector(simd, &knobs[3], origin, i);
                let left_gain = traces[0].vector(simd, &knobs[0], origin, i) * level;
                let right_gain = traces[1].vector(simd, &knobs[1], origin, i) * level;
                add(&mut to_left[i], left.vector(simd, i), left_gain);
                add(&mut to_right[i], right.vector(simd, i), right_gain);
                gains = [left_gain[LANES - 1], right_gain[LANES - 1]];
            }
        }
        self.last = [left.frames()[BLOCK - 1] * gains[0], right.frames()[BLOCK - 1] * gains[1]];
        let peaks = [left_peak * gains[0], right_peak * gains[1]];
        Some(if peaks[0] > peaks[1] { peaks[0] } else { peaks[1] })
    }
}

/// A voice's block, and what it passes through.
pub struct Input<'a> {
    pub wires: [&'a Wire; 2],
    pub emitter: &'a mut Option<Emitter>,
    pub spare: &'a mut Stereo,
}

/// One channel as it reaches the listener, and its peak.
#[inline(always)]
fn prepare<'a, S: Simd>(
    simd: S,
    wire: &'a Wire,
    spare: &'a mut Block,
    air: &mut Option<(OnePole<S>, &mut [f32; 2])>,
    side: usize,
) -> Option<(&'a Block, f32)> {
    let block = match (wire.block(), air) {
        (Some(block), None) => block,
        (_, None) => {
            *spare = wire.to_block();
            spare
        }
        (block, Some((filter, last))) => {
            let (steady, mut state) = (Vector::splat(simd, wire.steady().unwrap_or(0.0)), last[side]);
            for i in 0..VECTORS {
                let x = if let Some(block) = block { block.vector(simd, i) } else { steady };
                spare.set(i, filter.run(&mut state, x * (1.0 - filter.pole())));
            }
            last[side] = flush(state);
            spare
        }
    };
    Some((block, sane_peak(simd, block)?))
}

#[inline(always)]
fn add<S: Simd>(sum: &mut [f32; LANES], x: Vector<S>, gain: Vector<S>) {
    x.mul_add(gain, Vector::load_array_ref(x.simd, sum)).store_array(sum);
}
