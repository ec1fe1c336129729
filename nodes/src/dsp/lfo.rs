use crate::prelude::*;

/// The sine that sweeps an effect. It starts at zero and rises.
#[derive(Clone, Copy, Debug, Default)]
pub struct Lfo(Phase);

impl Lfo {
    /// The phases of the next vector, for [`sine`](Self::sine).
    #[inline(always)]
    pub fn next<S: Simd>(&mut self, hertz: Vector<S>, dt: f32) -> Bits<S> {
        self.0.moving(hertz * dt)
    }

    /// The sine, some `quarters` of a turn after `phases`.
    #[inline(always)]
    pub fn sine<S: Simd>(phases: Bits<S>, quarters: u32) -> Vector<S> {
        sin_half_turns(phase_half_turns(phases + (quarters << 30)))
    }

    /// Moves on without rendering, as while the effect sleeps.
    #[inline(always)]
    pub fn skip(&mut self, turns: f64) {
        self.0.rewind((Phase::step(-turns) >> 32) as u32);
    }
}
