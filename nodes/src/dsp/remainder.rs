use crate::prelude::*;

/// What is left of an envelope's level once it has arrived within [`SILENCE`] of zero. Where later
/// gain would make that jump heard, the level goes on falling at the pace that it had.
#[derive(Clone, Copy, Debug, Default)]
pub struct Remainder {
    /// The frame of this block at which it has `level`.
    frame: usize,
    level: f32,
    octaves_a_second: f32,
}

impl Remainder {
    /// A slower fall would keep a voice for minutes.
    const SLOWEST: f32 = -1.0;
    /// The pace of what was not falling along a curve.
    const QUICK: f32 = -200.0;

    /// What is lost if the level goes from `before` to `after` on a frame, if both are faint.
    pub fn of_jump(frame: usize, [before, after]: [f32; 2], octaves_a_second: f32) -> Option<Self> {
        let is_faint = before.abs().max(after.abs()) <= 1.01 * SILENCE;
        let octaves_a_second =
            if octaves_a_second < 0.0 { octaves_a_second.min(Self::SLOWEST) } else { Self::QUICK };
        (is_faint && before != 0.0).then_some(Self { frame, level: before - after, octaves_a_second })
    }

    /// Whether it can be heard after this gain.
    #[inline(always)]
    pub fn is_heard(&self, gain: f32) -> bool {
        self.level.abs() * gain > SILENCE
    }

    /// Adds it, times `input`, to a block, and moves on to the start of the next.
    #[inline(always)]
    pub fn render<S: Simd>(&mut self, simd: S, input: Signal, dt: f32, out: &mut Block) {
        let octaves = self.octaves_a_second * dt;
        for i in 0..VECTORS {
            let age = lane_numbers(simd) + ((i * LANES) as f32 - self.frame as f32);
            let levels = exp2((age.max(0.0) * octaves).max(-40.0)) * self.level;
            let levels = age.simd_lt(0.0).select(Vector::splat(simd, 0.0), levels);
            out.set(i, out.vector(simd, i) + levels * input.vector(simd, i));
        }
        self.level = flush(self.level * libm::exp2f(octaves * (BLOCK - self.frame) as f32));
        self.frame = 0;
    }

    /// Takes in an earlier one, once both have been rendered.
    pub fn join(&mut self, earlier: Self) {
        self.level += earlier.level;
    }
}
