use std::f32::consts::TAU;

use crate::prelude::*;

/// A one-pole highpass. It filters differences, so no rounding lets an offset through.
#[derive(Clone, Copy, Debug, Default)]
pub struct DcFilter {
    input: f32,
    output: f32,
}

impl DcFilter {
    /// The corner that removes an offset quickly and leaves the bass alone, in hertz.
    pub const HERTZ: f32 = 10.0;

    /// Filters a block in place, with a corner of `turns` a frame.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn run<S: Simd>(&mut self, simd: S, turns: f32, block: &mut Block) {
        let mut leak = PoleRun::new(simd, TAU * turns, self.output);
        let mut before = Vector::splat(simd, self.input);
        for i in 0..VECTORS {
            let x = block.vector(simd, i);
            block.set(i, leak.next(x - delayed(before, x)) * (0.5 + 0.5 * leak.pole()));
            before = x;
        }
        self.input = before[LANES - 1];
        self.output = flush(leak.last());
    }
}
