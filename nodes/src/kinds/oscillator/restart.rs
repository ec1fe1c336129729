//! Hard sync without aliasing.
//!
//! A restart leaves a jump and a corner in the wave, between two frames. Smoothing them takes the
//! frames before them too, so the restart comes [`REACH`] frames after the clock's tick. The
//! oscillator changes to the new cycle on the tick, and a patch adds what is left of the old one:
//! the difference of the two up to the restart, through the filter that smooths every edge.

use std::f32::consts::TAU;

use crate::dsp::wave::{REACH, rounding, step};
use crate::prelude::*;

/// A place in the cycle where a wave jumps or turns.
#[derive(Clone, Copy)]
pub struct Break {
    pub phase: f32,
    pub jump: f32,
    /// The change in its slope, which is in units a turn.
    pub kink: f32,
}

/// One restart of a wave. Phases are in turns.
pub struct Restart {
    /// The phase that it had reached.
    pub from: f32,
    /// The phase that it goes on from.
    pub to: f32,
    /// Turns a frame, up to a half either way.
    pub speed: f32,
    /// The part of a frame by which the tick was late.
    pub lateness: f32,
}

/// A smoothed step from 0 to 1, some frames past it.
#[inline(always)]
fn edge<S: Simd>(frames: Vector<S>) -> Vector<S> {
    step(frames * (1.0 / REACH)).mul_add(0.5, 0.5)
}

/// A smoothed `frames.max(0)`.
#[inline(always)]
fn ramp<S: Simd>(frames: Vector<S>) -> Vector<S> {
    rounding(frames * (1.0 / REACH)).mul_add(0.5 * REACH, frames.max(0.0))
}

impl Restart {
    /// The patch from the tick on, and how far the wave falls. With no `breaks` the wave is a sine.
    /// The patch leaves out the `eased` part of that fall, for a [`Declick`] to add.
    #[inline(always)]
    pub fn patch<S: Simd>(&self, simd: S, breaks: &[Break], eased: f32) -> (Vector<S>, f32) {
        let left = -lane_numbers(simd) + (REACH - self.lateness);
        let mut patch = Vector::splat(simd, 0.0);
        // Of the old cycle less the new, at the restart. The slope is for a turn.
        let mut fall = 0.0;
        let mut slope = 0.0;
        for (phase, sign) in [(self.from, 1.0), (self.to, -1.0)] {
            if breaks.is_empty() {
                let (sin, cos) = libm::sincosf(TAU * phase);
                fall += sign * sin;
                slope += sign * TAU * cos;
                // How the sine bends away from its tangent.
                let back = left.max(0.0) * self.speed;
                patch += (sin_turns(-back + phase) - sin + back * (TAU * cos)) * sign;
            }
            for at in breaks {
                let ahead = 1.0 - (phase - at.phase).rem_euclid(1.0);
                fall += sign * (at.jump * ahead - 0.5 * at.kink * ahead * (ahead - 1.0));
                slope += sign * at.kink * ahead;
                // Each time that it passed the break, as far back as can be heard.
                let mut turns_ago = if self.speed > 0.0 { 1.0 - ahead } else { ahead };
                while turns_ago < 2.0 * REACH * self.speed.abs() {
                    let before = left - turns_ago / self.speed.abs();
                    patch += ramp(before) * (sign * at.kink * self.speed.abs());
                    patch -= edge(before) * (sign * at.jump * self.speed.signum());
                    turns_ago += 1.0;
                }
            }
        }
        (patch + edge(left) * (fall * (1.0 - eased)) - ramp(left) * (slope * self.speed), fall)
    }
}
