use std::f32::consts::{FRAC_PI_4, SQRT_2};

use patchcue_nodes::host::Wire;
use patchcue_nodes::prelude::*;

use super::add::{add, add_scaled};
use super::bend::{UNHEARD_BEND, bend_block};
use super::downmix::Downmix;
use crate::render::Stereo;
use crate::render::meter::sane_peak;
use crate::render::ramp::{Line, Trace};

/// A step this small in the air's pole, from block to block, is about 75 dB under a tone of 1 kHz.
const UNHEARD_POLE_STEP: f32 = 1e-3;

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
    /// Not a level, but the pole of the lowpass for air, walls and direction.
    Air,
    /// How far a stereo sound has narrowed to a point.
    Focus,
    /// How far it has faded in at equal power: its level is the sine of this share of a right angle.
    Swell,
}

pub type Traces = [Trace; 7];

/// Room that all strips work in, one after another.
#[derive(Default)]
pub struct StripScratch {
    pub traces: Traces,
    steady: Stereo,
    bent: Stereo,
    narrowed: Stereo,
    swollen: Stereo,
    dulled: Stereo,
}

/// The way from a voice to its bus.
#[derive(Clone, Copy)]
pub struct Strip {
    /// The frame from which the knobs give `gains`.
    steady_from: u64,
    /// The frame from which they give nothing.
    pub silent_from: u64,
    /// The frame from which its swell is 1.
    swells_until: u64,
    gains: [f32; 2],
    /// The last frame that was mixed.
    pub last: [f32; 2],
    /// That frame before the gains.
    air: [f32; 2],
    knobs: [Line; 7],
    downmix: Downmix,
    /// The change of pitch across the next block, as a share of its mean.
    pub bend: f32,
}

/// The law of the `Pan` node, but exactly 1 in the middle.
pub fn pan_law(pan: f32) -> [f32; 2] {
    if pan == 0.0 {
        return [1.0; 2];
    }
    let (sine, cosine) = libm::sincosf((1.0 - pan.abs().min(1.0)) * FRAC_PI_4);
    let near = cosine * SQRT_2;
    let far = sine * SQRT_2;
    if pan < 0.0 { [near, far] } else { [far, near] }
}

impl Strip {
    pub fn new() -> Self {
        Self {
            steady_from: 0,
            silent_from: u64::MAX,
            swells_until: 0,
            gains: [1.0; 2],
            last: [0.0; 2],
            knobs: [1.0, 1.0, 1.0, 1.0, 0.0, 0.0, 1.0].map(Line::flat),
            downmix: Downmix::default(),
            bend: 0.0,
            air: [0.0; 2],
        }
    }

    pub fn target(&self, knob: Knob) -> f32 {
        self.knobs[knob as usize].to
    }

    /// The most that the game's gain will be from `frame` on.
    #[inline(always)]
    pub fn most_gain(&self, frame: u64) -> f32 {
        self.knobs[Knob::Gain as usize].most(frame)
    }

    /// The frame on which it has faded out, if it will.
    pub fn faded_out_at(&self) -> u64 {
        self.knobs[Knob::Swell as usize].silent_from()
    }

    /// The frame on which a knob arrives.
    pub fn end(&self, knob: Knob) -> u64 {
        self.knobs[knob as usize].end
    }

    /// Has a knob arrive on another frame, at the same rate.
    pub fn set_end(&mut self, knob: Knob, end: u64) {
        self.knobs[knob as usize].end = end;
        self.follow_knobs();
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
        self.follow_knobs();
    }

    fn follow_knobs(&mut self) {
        let [left, right, gain, presence, .., swell] = &self.knobs;
        self.swells_until = if swell.to == 1.0 { swell.end } else { u64::MAX };
        self.steady_from = left.end.max(right.end).max(gain.end).max(presence.end);
        let out_of_earshot = left.silent_from().max(right.silent_from());
        self.silent_from = out_of_earshot.min(gain.silent_from()).min(presence.silent_from());
        self.gains = [left.to, right.to].map(|side| side * (gain.to * presence.to));
    }

    /// Whether gain or distance has brought it to nothing by `frame`.
    pub fn is_out_of_earshot(&self, frame: u64) -> bool {
        let [left, right, gain, ..] = &self.knobs;
        left.silent_from().max(right.silent_from()).min(gain.silent_from()) <= frame
    }

    #[inline(always)]
    pub fn fall_silent(&mut self) {
        self.last = [0.0; 2];
        self.air = [0.0; 2];
    }

    /// The product of gain and presence, if that is steady and each side is one straight line across
    /// the block, as it is for a voice that only moves.
    #[inline(always)]
    fn level_if_sides_are_straight(&self, origin: u64, traces: &Traces) -> Option<f32> {
        let [left, right, gain, presence, ..] = &self.knobs;
        let is_straight = |side: &Line| side.end <= origin || side.end >= origin + BLOCK as u64;
        let is_steady = gain.end.max(presence.end) <= origin && traces.iter().all(Trace::is_empty);
        (is_steady && is_straight(left) && is_straight(right)).then_some(gain.to * presence.to)
    }

    /// Adds a voice's block to `input`. Returns the peak of what it added, or nothing, with nothing
    /// added, if the block is not finite.
    #[inline(always)]
    pub fn mix<S: Simd>(
        &mut self,
        simd: S,
        wires: [&Wire; 2],
        origin: u64,
        meter_decay: f32,
        StripScratch { traces, steady, bent, narrowed, swollen, dulled }: &mut StripScratch,
        input: [&mut [f32; BLOCK]; 2],
    ) -> Option<f32> {
        let [steady_left, steady_right] = steady;
        let mut sides = [frames_of(wires[0], steady_left); 2];
        if !std::ptr::eq(wires[0], wires[1]) {
            sides[1] = frames_of(wires[1], steady_right);
            sides = self.narrow(simd, sides, (origin, traces), meter_decay, narrowed);
        }
        let channels = if std::ptr::eq(sides[0], sides[1]) { 1 } else { 2 };
        let mut peaks = [0.0; 2];
        for (side, ((bent, swollen), dulled)) in
            bent.iter_mut().zip(swollen).zip(dulled).enumerate().take(channels)
        {
            if self.bend.abs() > UNHEARD_BEND {
                bend_block(simd, sides[side], self.bend, bent);
                sides[side] = bent;
            }
            if self.swells_until > origin {
                let swell = Knob::Swell as usize;
                for i in 0..VECTORS {
                    let level =
                        sin_half_turns(traces[swell].vector(simd, &self.knobs[swell], origin, i) * 0.5);
                    swollen.set(i, sides[side].vector(simd, i) * level);
                }
                sides[side] = swollen;
            }
            sides[side] = self.through_air(simd, sides[side], side, (origin, traces), dulled);
            peaks[side] = sane_peak(simd, sides[side])?;
        }
        let [left, right] = [sides[0], sides[channels - 1]];
        let [left_peak, right_peak] = [peaks[0], peaks[channels - 1]];
        self.air = [left.frames()[BLOCK - 1], right.frames()[BLOCK - 1]];

        let [to_left, to_right] = input;
        let mut gains = self.gains;
        if self.steady_from <= origin && std::ptr::eq(left, right) {
            // Apart, so that each vector is loaded once.
            add_scaled(simd, [to_left, to_right], [left, left], gains);
        } else if self.steady_from <= origin {
            add_scaled(simd, [to_left, to_right], [left, right], gains);
        } else if let Some(level) = self.level_if_sides_are_straight(origin, traces) {
            for (side, (block, input)) in [(left, to_left), (right, to_right)].into_iter().enumerate() {
                let ends =
                    [origin, origin + BLOCK as u64 - 1].map(|frame| self.knobs[side].at(frame) * level);
                let slope = (ends[1] - ends[0]) * (1.0 / (BLOCK - 1) as f32);
                let first = lane_numbers(simd) * slope + ends[0];
                for (i, sum) in input.as_chunks_mut().0.iter_mut().enumerate() {
                    add(sum, block.vector(simd, i), first + (i * LANES) as f32 * slope);
                }
                gains[side] = ends[1];
            }
        } else {
            let knobs = &self.knobs;
            let to_left = to_left.as_chunks_mut().0;
            let to_right = to_right.as_chunks_mut().0;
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
        self.last = [self.air[0] * gains[0], self.air[1] * gains[1]];
        let peaks = [left_peak * gains[0], right_peak * gains[1]];
        Some(if peaks[0] > peaks[1] { peaks[0] } else { peaks[1] })
    }

    /// A stereo block, as wide as its distance leaves it. A point is the same block twice.
    #[inline(always)]
    fn narrow<'a, S: Simd>(
        &mut self,
        simd: S,
        sides: [&'a Block; 2],
        (origin, traces): (u64, &Traces),
        decay: f32,
        [left, right]: &'a mut Stereo,
    ) -> [&'a Block; 2] {
        let line = &self.knobs[Knob::Focus as usize];
        let trace = &traces[Knob::Focus as usize];
        let is_steady = line.end <= origin && trace.is_empty();
        if is_steady && line.to == 0.0 {
            return sides;
        }
        self.downmix.run(simd, sides, decay, left);
        if is_steady && line.to == 1.0 {
            return [&*left; 2];
        }
        for i in 0..VECTORS {
            let point = left.vector(simd, i);
            let focus = trace.vector(simd, line, origin, i);
            for (out, side) in [&mut *left, &mut *right].into_iter().zip(sides) {
                out.set(i, (point - side.vector(simd, i)).mul_add(focus, side.vector(simd, i)));
            }
        }
        [left, right]
    }

    /// One channel as it reaches the listener.
    #[inline(always)]
    fn through_air<'a, S: Simd>(
        &self,
        simd: S,
        block: &'a Block,
        side: usize,
        (origin, traces): (u64, &Traces),
        spare: &'a mut Block,
    ) -> &'a Block {
        let line = &self.knobs[Knob::Air as usize];
        let trace = &traces[Knob::Air as usize];
        let is_moving = line.end > origin;
        if !is_moving && line.to == 0.0 {
            return block;
        }
        let mut last = flush(self.air[side]);
        let [from, to] = [origin, origin + BLOCK as u64].map(|frame| line.at(frame));
        if trace.is_empty() && (to - from).abs() < UNHEARD_POLE_STEP {
            OnePole { pole: to, gain: 1.0 }.run(simd, &mut last, block.array(), spare.array_mut());
        } else {
            for i in 0..VECTORS {
                let poles = usable(trace.vector(simd, line, origin, i));
                let y = MovingPole::new(poles).run(last, block.vector(simd, i) * (-poles + 1.0));
                spare.set(i, y);
                last = y[LANES - 1];
            }
        }
        spare
    }
}

#[inline(always)]
fn frames_of<'a>(wire: &'a Wire, spare: &'a mut Block) -> &'a Block {
    match wire.block() {
        Some(block) => block,
        None => {
            *spare = wire.to_block();
            spare
        }
    }
}

/// The powers of a smaller pole are subnormal, and it does next to nothing.
#[inline(always)]
fn usable<S: Simd>(poles: Vector<S>) -> Vector<S> {
    poles.simd_lt(0.01).select(Vector::splat(poles.simd, 0.0), poles)
}
