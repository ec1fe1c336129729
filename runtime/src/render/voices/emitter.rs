use std::f32::consts::TAU;

use patchcue_graph::{Param, Rolloff};
use patchcue_nodes::dsp::libm;

use super::motion::{Motion, Vec3, difference, dot, length};
use crate::Listener;
use crate::render::timing::Timing;

const SPEED_OF_SOUND: f32 = 343.0;
/// The share of the way from `near` to `far` over which a sound is brought to nothing.
const TAPER: f32 = 0.2;
/// Air takes about `1.6e-9 f²` dB a metre, which is 3 dB at this frequency over one metre.
const AIR_CORNER_HZ: f32 = 43_000.0;
/// A chase camera is no further than this from what it follows.
const CARRIED_METRES: f32 = 15.0;

/// How a place sounds to the listener.
#[derive(Clone, Copy)]
pub struct Bearing {
    pub distance: f32,
    pub gain: f32,
    pub pan: f32,
    /// How far a stereo sound has narrowed to a point, from 0 to 1.
    pub focus: f32,
}

impl Bearing {
    /// For a sound with no position.
    pub const HERE: Self = Self { distance: 0.0, gain: 1.0, pan: 0.0, focus: 0.0 };

    /// What distance leaves of a sound that may have a position.
    pub fn gain_at(position: Option<Vec3>, listener: &Listener, rolloff: &Rolloff) -> f32 {
        position.map_or(Self::HERE, |position| Self::of(position, listener, rolloff)).gain
    }

    pub fn of(position: [f32; 3], listener: &Listener, rolloff: &Rolloff) -> Self {
        let offset = difference(position, listener.position);
        let distance = length(offset);
        // Within `near` a sound moves to the middle, so that it passes through the head smoothly.
        let beyond = distance.max(rolloff.near).max(f32::MIN_POSITIVE);
        let taper = (rolloff.far - distance) / ((rolloff.far - rolloff.near) * TAPER).max(f32::MIN_POSITIVE);
        Self {
            distance,
            gain: rolloff.near / beyond * taper.clamp(0.0, 1.0),
            pan: dot(offset, listener.right) / beyond,
            focus: (2.0 * distance / beyond).min(1.0),
        }
    }
}

/// How much a play matters beside others of its cue, from 0 to 1. It is what distance leaves of it,
/// and less for a gain so low that it can hardly be heard: under -40 dB.
pub fn nearness(gain: f32, distance_gain: f32) -> f32 {
    (100.0 * gain).min(1.0) * distance_gain
}

/// What a `distance` parameter is fed: metres, unless its range is too small to be meant for those.
/// Such a one runs over its range from `near` to `far`, by as much for each doubling of distance.
pub fn distance_value(metres: f32, param: &Param, rolloff: &Rolloff) -> f32 {
    if param.max > 1.0 && param.choices.is_empty() {
        return metres;
    }
    let doublings = |metres: f32| libm::log2f(metres.max(rolloff.near) / rolloff.near);
    let share = doublings(metres.min(rolloff.far)) / doublings(rolloff.far).max(f32::MIN_POSITIVE);
    param.min + share * (param.max - param.min)
}

/// A voice's place in the world, and its Doppler shift.
#[derive(Clone, Copy)]
pub struct Emitter {
    pub motion: Motion,
    pub bearing: Bearing,
    /// The listener as this voice last heard of it. Calls are carried out ahead of the voices.
    pub listener: Listener,
    pub listener_velocity: Option<Vec3>,
    /// The share of its own speed that takes it away from the listener, from -1 to 1.
    own_recession: f32,
    /// The same of the listener's speed.
    listener_recession: f32,
    /// The shift, as a ratio less 1, after each stage of smoothing.
    shifts: [f32; 3],
}

impl Emitter {
    pub fn new(position: Vec3, listener: Listener, listener_motion: &Motion, frame: u64) -> Self {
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
    pub fn bear(&mut self, own_metres: f32, listener_metres: f32, rolloff: &Rolloff) {
        let bearing = Bearing::of(self.motion.position, &self.listener, rolloff);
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

/// The pole of the air's lowpass. Its response falls as an analogue one's does, even with the corner past Nyquist.
pub fn air_pole(distance: f32, rolloff: &Rolloff, timing: &Timing) -> f32 {
    let metres = (distance.min(rolloff.far) - rolloff.near).max(0.0) * rolloff.air;
    let frames_per_radian = timing.rate / (TAU * AIR_CORNER_HZ);
    let k = metres * frames_per_radian * frames_per_radian;
    2.0 * k / (2.0 * k + 1.0 + (4.0 * k + 1.0).sqrt())
}
