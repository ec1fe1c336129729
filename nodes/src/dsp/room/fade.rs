//! Lets a room die away for a while without running it.

use std::f32::consts::{LN_2, LOG2_10};

use super::{CHANNELS, LINES, Room, RoomState};
use crate::prelude::*;

/// A room dulls a little on each of many laps. A few lowpasses in a row come close enough to that.
const MOST_PASSES: f32 = 6.0;

impl Room {
    /// How often the level of a room halves in `seconds`.
    #[inline(always)]
    pub fn halvings(seconds: f32, decay: f32) -> f32 {
        3.0 * LOG2_10 * seconds / decay
    }

    /// Makes all that is in the room as much quieter and duller as so many `halvings` would.
    #[inline(always)]
    pub fn fade<S: Simd>(&self, simd: S, state: &mut RoomState, memory: &mut [f32], halvings: f32) {
        let Some(shape) = state.shape else { return };
        let halvings = halvings.min(40.0);
        let passes = libm::ceilf(2.0 * halvings).clamp(1.0, MOST_PASSES);
        let dullness =
            dullness(Vector::splat(simd, shape.cutoff), shape.dt) * (2.0 * LN_2 * halvings / passes);
        let pole = lowpass_pole(dullness)[0];
        let gain = libm::exp2f(-halvings / passes);
        let first_bank = (0..CHANNELS).map(|tap| state.taps.whole(tap)).max().unwrap_or(0);
        for line in 0..LINES {
            let samples = &mut memory[self.starts[line]..self.starts[line + 1]];
            let frames = if line < 2 { first_bank } else { state.taps.whole(line - 2 + CHANNELS) };
            for _ in 0..passes as usize {
                let mut last = 0.0;
                DelayLine::rework(
                    samples,
                    state.heads[line],
                    frames,
                    #[inline(always)]
                    |block| OnePole { pole, gain }.run(simd, &mut last, &{ *block }, block),
                );
            }
        }
        for last in state.lowpasses.iter_mut().chain(&mut state.input_lowpasses) {
            *last *= libm::exp2f(-halvings);
        }
    }
}
