//! Where an oscillator is on each frame of a block.

use super::{FADE_FROM, MAX_OCTAVES};
use crate::dsp::small_phase_bits;
use crate::prelude::*;

/// A parabola's mean distance from its chord over a vector, for a distance of 1 in the middle.
const MEAN_SAG: f32 = 0.625;
/// A pitch that keeps within this share of itself from a line in each vector is taken for those lines.
const PITCH_TOLERANCE: f32 = 1e-4;
const CENTS_TOLERANCE: f32 = PITCH_TOLERANCE * 1200.0 * std::f32::consts::LOG2_E;

pub struct Motion<'a> {
    /// The bits of each frame's phase.
    phases: &'a mut Block,
    /// How many turns each frame moves on by, unless those are `straight_turns`.
    turns: &'a mut Block,
    straight_turns: Option<LineTable>,
    pub top_speed: f32,
    /// It has been restarted, so a frame's phase does not follow from those around it.
    pub has_jumps: bool,
}

/// Turns a frame for each hertz.
#[inline(always)]
fn turns_a_hertz<S: Simd>(cents: Vector<S>, dt: f32) -> Vector<S> {
    exp2(lesser(cents * (1.0 / 1200.0), MAX_OCTAVES)) * dt
}

impl<'a> Motion<'a> {
    #[inline(always)]
    pub fn new([phases, turns]: [&'a mut Block; 2]) -> Self {
        Self { phases, turns, straight_turns: None, top_speed: 0.0, has_jumps: false }
    }

    #[inline(always)]
    pub fn phases<S: Simd>(&self, simd: S, index: usize) -> Bits<S> {
        self.phases.vector(simd, index).bitcast()
    }

    /// How many turns each frame of a vector moves on by.
    #[inline(always)]
    pub fn turns<S: Simd>(&self, simd: S, index: usize) -> Vector<S> {
        match &self.straight_turns {
            Some(lines) => lines.vector(simd, index),
            None => self.turns.vector(simd, index),
        }
    }

    /// The phase in the middle of each vector.
    #[inline(always)]
    pub fn middles<S: Simd>(&self, simd: S) -> Bits<S> {
        self.phases.column(simd, LANES / 2).bitcast()
    }

    #[inline(always)]
    pub fn phase(&self, frame: usize) -> u32 {
        self.phases.frames()[frame].to_bits()
    }

    /// Moves the phases of one vector back.
    #[inline(always)]
    pub fn rewind<S: Simd>(&mut self, index: usize, by: Bits<S>) {
        self.phases.set(index, (self.phases(by.simd, index) - by).bitcast());
    }

    /// Runs at one speed, given in fixed point and in turns.
    #[inline(always)]
    pub fn run_steady<S: Simd>(&mut self, simd: S, phase: &mut Phase, (step, speed): (u64, f32)) {
        let start = phase.skip(step);
        for i in 0..VECTORS {
            self.phases.set(i, start.steady(simd, step, i).bitcast());
        }
        self.straight_turns = Some(LineTable::level(speed));
        self.top_speed = speed.abs();
    }

    /// Runs at a pitch that moves.
    #[inline(always)]
    pub fn run<S: Simd>(&mut self, simd: S, phase: &mut Phase, [frequency, detune]: [Signal; 2], dt: f32) {
        if frequency.is_nearly_slow(simd, PITCH_TOLERANCE * frequency.frame(0).abs())
            && detune.is_nearly_slow(simd, CENTS_TOLERANCE)
        {
            let mut columns = [Vector::splat(simd, dt); 3];
            let mut scale = columns[0];
            for (column, lane) in columns.iter_mut().zip([0, LANES / 2, LANES - 1]) {
                if detune.steady().is_none_or(|cents| lane == 0 && cents != 0.0) {
                    scale = turns_a_hertz(detune.column(simd, lane), dt);
                }
                *column = frequency.column(simd, lane) * scale;
            }
            let [first, middles, last] = columns;
            let ends = Lines { first, last };
            self.top_speed = greater(first.abs(), last.abs()).reduce_max();
            let sag = ends.sag(middles);
            if self.top_speed <= FADE_FROM
                && sag.abs().simd_le(2.0 * PITCH_TOLERANCE * self.top_speed).all_true()
            {
                // Phase adds up the least error, so each line is moved to the mean of the curve that it stands for.
                let shift = sag * MEAN_SAG;
                let turns = Lines { first: first + shift, last: last + shift };
                self.straight_turns = Some(turns.table());
                return phase.glide(&turns, self.phases);
            }
        }
        let mut scale = Vector::splat(simd, dt);
        let mut top = Vector::splat(simd, 0.0);
        for i in 0..VECTORS {
            if detune.steady().is_none_or(|cents| i == 0 && cents != 0.0) {
                scale = turns_a_hertz(detune.vector(simd, i), dt);
            }
            let turns = frequency.vector(simd, i) * scale;
            self.turns.set(i, turns);
            top = greater(top, turns.abs());
        }
        self.top_speed = top.reduce_max();
        for i in 0..VECTORS {
            let turns = self.turns.vector(simd, i);
            let steps = if self.top_speed > FADE_FROM { phase_bits(turns) } else { small_phase_bits(turns) };
            self.phases.set(i, phase.travel(steps).bitcast());
        }
    }

    /// Adds the `phase` input. As it moves it changes the speed, and so the width of the edges.
    #[inline(always)]
    pub fn offset<S: Simd>(&mut self, simd: S, offset: Signal, last_offset: f32) {
        let mut before = Vector::splat(simd, last_offset);
        let mut top = Vector::splat(simd, self.top_speed);
        for i in 0..VECTORS {
            let offset = offset.vector(simd, i);
            let turns = self.turns(simd, i) + wrap_turns(offset - delayed(before, offset));
            self.phases.set(i, (self.phases(simd, i) + phase_bits(offset)).bitcast());
            self.turns.set(i, turns);
            before = offset;
            top = greater(top, turns.abs());
        }
        self.straight_turns = None;
        self.top_speed = top.reduce_max();
    }
}
