use crate::prelude::*;

/// Turns an effect's wet block into its output: all `dry` at a `mix` of 0, and none at 1.
#[cfg_attr(not(target_family = "wasm"), inline(always))]
pub fn mix_in_dry<S: Simd>(simd: S, wet: &mut Block, dry: Signal, mix: Signal) {
    if mix.steady() == Some(1.0) {
        return;
    }
    for i in 0..VECTORS {
        let mix = mix.vector(simd, i);
        wet.set(i, wet.vector(simd, i).mul_add(mix, dry.vector(simd, i) * (-mix + 1.0)));
    }
}

/// The most of what an effect holds now that can be heard later.
#[inline(always)]
pub fn most_mix(mix: Signal) -> f32 {
    if mix.is_settled { mix.frame(0) } else { 1.0 }
}
