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

    /// Moves on by a block at a steady `step`, and returns where it was.
    #[inline(always)]
    pub fn skip(&mut self, step: u64) -> Self {
        std::mem::replace(self, Self(self.0.wrapping_add(step.wrapping_mul(BLOCK as u64))))
    }

    /// This phase, some turns further on.
    #[inline(always)]
    pub fn shifted(self, turns: f32) -> Self {
        if turns == 0.0 { self } else { Self(self.0.wrapping_add(Self::step(f64::from(turns)))) }
    }

    /// This phase and the fifteen that follow at `step`.
    #[inline(always)]
    fn lanes<S: Simd>(self, simd: S, step: u64) -> Bits<S> {
        Bits::from_fn(simd, |lane| lane as u32) * rounded(step) + rounded(self.0)
    }

    /// The phases of vector `index` of the block that starts here, at a steady `step`.
    #[inline(always)]
    pub fn steady<S: Simd>(self, simd: S, step: u64, index: usize) -> Bits<S> {
        self.lanes(simd, step) + rounded(step.wrapping_mul(LANES as u64)).wrapping_mul(index as u32)
    }

    /// Writes a block of sine from this phase on. With `a` the angle at the start of each vector and
    /// `b` that within it, `sin(a + b) = sin a cos b + cos a sin b` takes four vectors of sines in all.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn steady_sine<S: Simd>(self, simd: S, step: u64, gain: f32, out: &mut Block) {
        const QUARTER_TURN: u32 = 1 << 30;
        let (a, b) = (self.lanes(simd, step.wrapping_mul(LANES as u64)), Self(0).lanes(simd, step));
        let mut sines = [Vector::splat(simd, 0.0); 4];
        for (sine, angle) in sines.iter_mut().zip([a, a + QUARTER_TURN, b, b + QUARTER_TURN]) {
            *sine = sin_half_turns(phase_half_turns(angle));
        }
        let sin_b = sines[2] * gain;
        let cos_b = sines[3] * gain;
        let table = [*sines[0], *sines[1]];
        let [sin_a, cos_a] = in_memory(&table);
        for i in 0..VECTORS {
            out.set(i, cos_b.mul_add(sin_a[i], sin_b * cos_a[i]));
        }
    }

    /// The phases of the next vector, given the step of each frame, as from [`phase_bits`].
    #[inline(always)]
    pub fn travel<S: Simd>(&mut self, steps: Bits<S>) -> Bits<S> {
        let start = (self.0 >> 32) as u32;
        let travelled = running_sum(steps);
        self.0 = self.0.wrapping_add(u64::from(travelled[LANES - 1]) << 32);
        travelled - steps + start
    }

    /// Writes the phases of a block, whose turns in a frame are under a half and run straight in each vector.
    #[inline(always)]
    pub(crate) fn glide<S: Simd>(&mut self, turns: &Lines<S>, phases: &mut Block) {
        let steps = small_phase_bits(turns.first);
        let rises = small_phase_bits(turns.slopes());
        let frames = Bits::from_fn(steps.simd, |lane| lane as u32);
        // How many rises have been added up before each frame.
        let triangle = |frame: usize| (frame * frame.saturating_sub(1) / 2) as u32;
        let triangles = Bits::from_fn(steps.simd, triangle);
        let starts = self.travel(steps * LANES as u32 + rises * triangle(LANES));
        let table = [*starts, *steps, *rises];
        let [starts, steps, rises] = in_memory(&table);
        for i in 0..VECTORS {
            phases.set(i, (frames * steps[i] + triangles * rises[i] + starts[i]).bitcast());
        }
    }

    /// The phases of the next vector, given the turns that each frame moves on by.
    #[inline(always)]
    pub fn moving<S: Simd>(&mut self, turns: Vector<S>) -> Bits<S> {
        self.travel(phase_bits(turns))
    }

    /// Writes the bits of a block's phases at a frequency in hertz. Gives the most turns that a frame moves by.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub(crate) fn follow<S: Simd>(&mut self, simd: S, frequency: Signal, dt: f32, phases: &mut Block) -> f32 {
        for i in 0..VECTORS {
            phases.set(i, self.moving(frequency.vector(simd, i) * dt).bitcast());
        }
        frequency.peak(simd) * dt
    }

    /// Moves back by `bits`, of which a turn has 2³².
    #[inline(always)]
    pub fn rewind(&mut self, bits: u32) {
        self.0 = self.0.wrapping_sub(u64::from(bits) << 32);
    }
}

#[inline(always)]
fn rounded(phase: u64) -> u32 {
    (phase.wrapping_add(1 << 31) >> 32) as u32
}

/// Turns as fixed-point phase.
#[inline(always)]
pub fn phase_bits<S: Simd>(turns: Vector<S>) -> Bits<S> {
    // Half a turn is just out of range, where processors convert differently.
    small_phase_bits(lesser(wrap_turns(turns), 0.5 - 128.0 / TURN))
}

/// As [`phase_bits`], for less than half a turn either way.
#[inline(always)]
pub fn small_phase_bits<S: Simd>(turns: Vector<S>) -> Bits<S> {
    (turns * TURN).to_int::<i32x16<S>>().bitcast()
}

/// Fixed-point phase as half turns, from -1 to 1.
#[inline(always)]
pub fn phase_half_turns<S: Simd>(phase: Bits<S>) -> Vector<S> {
    phase.bitcast::<i32x16<S>>().to_float::<Vector<S>>() * (2.0 / TURN)
}
