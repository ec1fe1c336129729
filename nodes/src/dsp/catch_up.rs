use crate::prelude::*;

/// Follows a value that steps from block to block, as its mean over a span of time would.
///
/// A delay's length in frames is its time multiplied by the mean frame rate over that time. So when
/// a voice's pitch changes, a length that catches up in this way plays what is already in the line
/// at the new pitch, as a tape would.
#[derive(Clone, Copy, Debug, Default)]
pub struct CatchUp {
    value: f64,
    target: Option<f64>,
    seconds_left: f64,
}

impl CatchUp {
    /// The values before and after a block of `seconds`. The first call starts at `target`.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn next(&mut self, target: f64, seconds: f32, span: f32) -> [f32; 2] {
        let last_target = self.target.replace(target).unwrap_or_else(|| {
            self.value = target;
            target
        });
        let before = self.value;
        let seconds = f64::from(seconds);
        if before != target {
            let (old, new) = ((last_target - before).abs(), (target - last_target).abs());
            let left = (old * self.seconds_left + new * f64::from(span)) / (old + new);
            self.value = if left > seconds { before + (target - before) * seconds / left } else { target };
            self.seconds_left = (left - seconds).max(0.0);
        }
        [before as f32, self.value as f32]
    }
}

/// Vector `index` of a block that moves in a line between two values.
#[inline(always)]
pub fn across_block<S: Simd>(simd: S, [before, after]: [f32; 2], index: usize) -> Vector<S> {
    (lane_numbers(simd) + (index * LANES + 1) as f32) * ((after - before) / BLOCK as f32) + before
}
