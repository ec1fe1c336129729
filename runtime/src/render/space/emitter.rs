use patchcue_graph::Rolloff;

use super::Bearing;
use super::motion::{Motion, Vec3, difference, dot, length};
use crate::Pose;
use crate::render::timing::Timing;

const SPEED_OF_SOUND: f32 = 343.0;
/// A chase camera is no further than this from what it follows.
const CARRIED_METRES: f32 = 15.0;

/// A voice's place in the world, and its Doppler shift.
#[derive(Clone, Copy)]
pub struct Emitter {
    pub motion: Motion,
    pub bearing: Bearing,
    /// The listener as this voice last heard of it. Calls are carried out ahead of the voices.
    pub listener: Pose,
    pub listener_velocity: Option<Vec3>,
    /// The share of its own speed that takes it away from the listener, from -1 to 1.
    own_recession: f32,
    /// The same of the listener's speed.
    listener_recession: f32,
    /// The shift, as a ratio less 1, after each stage of smoothing.
    shifts: [f32; 3],
}

impl Emitter {
    pub fn new(position: Vec3, listener: Pose, listener_motion: &Motion, frame: u64) -> Self {
        // What starts far off is most likely still, and has its shift from the first. What starts close
        // by may be carried along, which its first move will tell.
        let away = difference(position, listener.position);
        let heading = listener_motion.heading(frame).filter(|_| length(away) > CARRIED_METRES);
        Self {
            motion: Motion::new(position, frame),
            bearing: Bearing::HERE,
            listener,
            listener_velocity: listener_motion.velocity,
            own_recession: 0.0,
            listener_recession: heading.map_or(0.0, |heading| -dot(heading, away) / length(away)),
            shifts: [0.0; 3],
        }
    }

    /// Takes its bearing again, now that it or the listener has travelled so many metres.
    ///
    /// Recession comes from the change in distance, which has no error of timing in it. So a camera
    /// that circles a sound shifts nothing.
    pub fn bear(&mut self, own_metres: f32, listener_metres: f32, facing: Vec3, rolloff: &Rolloff) {
        let bearing = Bearing::of(self.motion.position, facing, &self.listener, rolloff);
        let before = std::mem::replace(&mut self.bearing, bearing).distance;
        // Nearer than a step, as for what the listener carries, the direction is only noise.
        let recession = |metres: f32| {
            let certainty = (before.min(bearing.distance) / metres).min(1.0);
            ((bearing.distance - before) / metres).clamp(-1.0, 1.0) * certainty
        };
        if own_metres > 0.0 {
            self.own_recession = recession(own_metres);
        }
        if listener_metres > 0.0 {
            self.listener_recession = recession(listener_metres);
        }
    }

    /// Moves on by a block, or `at_once` all the way. Returns the Doppler ratio at the block's end,
    /// or nothing while all is at rest.
    pub fn advance(
        &mut self,
        listener: &Motion,
        doppler: f32,
        frame: u64,
        at_once: bool,
        timing: &Timing,
    ) -> Option<f32> {
        let away = difference(self.motion.position, self.listener.position);
        let along = |velocity| dot(velocity, away) / length(away).max(1e-3);
        let own = self.motion.velocity.map_or_else(|| self.motion.speed(frame) * self.own_recession, along);
        let listeners = self
            .listener_velocity
            .map_or_else(|| listener.speed(frame) * self.listener_recession, |velocity| -along(velocity));
        // Near the speed of sound the ratio would run away, and past it turn negative.
        let passing = |speed: f32| (SPEED_OF_SOUND + speed * doppler).max(0.1 * SPEED_OF_SOUND);
        let mut shift = (passing(-listeners) / passing(own)).clamp(0.5, 2.0) - 1.0;
        if shift == 0.0 && self.shifts.iter().all(|shift| shift.abs() < 1e-6) {
            self.shifts = [0.0; 3];
            return None;
        }
        for stage in &mut self.shifts {
            *stage += (shift - *stage) * if at_once { 1.0 } else { timing.tracking };
            shift = *stage;
        }
        Some(1.0 + shift)
    }
}
