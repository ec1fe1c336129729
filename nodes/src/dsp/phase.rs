use fearless_simd::i32x16;

use crate::prelude::*;

const TURN: f32 = 4_294_967_296.0;

/// A place in a cycle, in wrapping fixed point, so that pitch never drifts.
#[derive(Clone, Copy, Debug, Default)]
pub struct Phase(u64);

impl Phase {
    /// The fixed-point step of a steady frequency, in turns a frame.
    #[inline(always)]
    pub fn step(turns: f64) -> u64 {
        let wrapped = turns - (turns as i64) as f64;
        ((wrapped * (1u64 << 63) as f64) as i64 as u64) << 1
    }

    /// The phases of the next block at a steady `step`.
    #[inline(always)]
    pub fn steady<S: Simd>(&mut self, simd: S, step: u64) -> [Bits<S>; VECTORS] {
        let rounded = |step: u64| (step.wrapping_add(1 << 31) >> 32) as u32;
        let first = Bits::from_fn(simd, |lane| lane as u32) * rounded(step) + rounded(self.0);
        let mut phases = [first; VECTORS];
        for i in 1..VECTORS {
            phases[i] = phases[i - 1] + rounded(step.wrapping_mul(LANES as u64));
        }
        self.0 = self.0.wrapping_add(step.wrapping_mul(BLOCK as u64));
        phases
    }

    /// The phases of the next vector, given the turns that each frame moves on by.
    #[inline(always)]
    pub fn moving<S: Simd>(&mut self, turns: Vector<S>) -> Bits<S> {
        let steps = phase_bits(turns);
        let travelled = running_sum(steps);
        let phases = travelled - steps + (self.0 >> 32) as u32;
        self.0 = self.0.wrapping_add(u64::from(travelled[LANES - 1]) << 32);
        phases
    }

    /// Moves back by `bits`, of which a turn has 2³².
    #[inline(always)]
    pub fn rewind(&mut self, bits: u32) {
        self.0 = self.0.wrapping_sub(u64::from(bits) << 32);
    }
}

/// Turns as fixed-point phase.
#[inline(always)]
pub fn phase_bits<S: Simd>(turns: Vector<S>) -> Bits<S> {
    // Half a turn is just out of range, where processors convert differently.
    (wrap_turns(turns) * TURN).min(TURN / 2.0 - 128.0).to_int::<i32x16<S>>().bitcast()
}

/// Fixed-point phase as half turns, from -1 to 1.
#[inline(always)]
pub fn phase_half_turns<S: Simd>(phase: Bits<S>) -> Vector<S> {
    phase.bitcast::<i32x16<S>>().to_float::<Vector<S>>() * (2.0 / TURN)
}
