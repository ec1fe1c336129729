use patchcue_nodes::prelude::*;

/// Louder than any sound, yet far enough below infinity that gains and sums cannot reach that.
const WILD: f32 = 1e18;

/// The largest magnitude, or nothing if any frame is wild or not finite.
///
/// As integers, magnitudes keep their order and NaN comes last, so one pass answers both.
#[inline(always)]
pub fn sane_peak<S: Simd>(simd: S, block: &Block) -> Option<f32> {
    let mut peak = Bits::splat(simd, 0);
    for i in 0..VECTORS {
        peak = peak.max(block.vector(simd, i).abs().to_bits());
    }
    let peak = peak.reduce_max();
    (peak < WILD.to_bits()).then_some(f32::from_bits(peak))
}

/// A meter's next reading: it rises at once, falls by `decay` a block, and comes to rest at zero.
#[inline(always)]
pub fn follow(reading: f32, peak: f32, decay: f32) -> f32 {
    let held = if reading > SILENCE { reading * decay } else { 0.0 };
    if peak > held { peak } else { held }
}
