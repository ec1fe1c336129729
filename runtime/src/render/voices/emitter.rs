use std::f32::consts::TAU;

use patchcue_graph::Rolloff;

use crate::Listener;
use crate::render::timing::Timing;

const SPEED_OF_SOUND: f32 = 343.0;
/// The share of the way from `near` to `far` over which a sound is brought to nothing.
const TAPER: f32 = 0.2;
/// Air takes about `1.6e-9 f²` dB a metre, which is 3 dB at this frequency over one metre.
const AIR_CORNER_HZ: f32 = 43_000.0;
/// A move faster than this, in metres a second, or one after such a rest, is a jump and shifts no pitch.
const FASTEST: f32 = 170.0;
const LONGEST_REST_SECONDS: f32 = 0.25;

/// How a place sounds to the listener.
#[derive(Clone, Copy)]
pub struct Bearing {
    pub distance: f32,
    pub gain: f32,
    pub pan: f32,
}

impl Bearing {
    /// For a sound with no position.
    pub const HERE: Self = Self { distance: 0.0, gain: 1.0, pan: 0.0 };

    pub fn of(position: [f32; 3], listener: &Listener, rolloff: &Rolloff) -> Self {
        let offset = [0, 1, 2].map(|axis| position[axis] - listener.position[axis]);
        let dot = |other: [f32; 3]| offset[0] * other[0] + offset[1] * other[1] + offset[2] * other[2];
        let distance = dot(offset).sqrt();
        // Within `near` a sound moves to the middle, so that it passes through the head smoothly.
        let beyond = distance.max(rolloff.near).max(f32::MIN_POSITIVE);
        let taper = (rolloff.far - distance) / ((rolloff.far - rolloff.near) * TAPER).max(f32::MIN_POSITIVE);
        Self {
            distance,
            gain: rolloff.near / beyond * taper.clamp(0.0, 1.0),
            pan: dot(listener.right) / beyond,
        }
    }
}

/// A voice's place in the world, and how fast that is nearing or leaving the listener.
#[derive(Clone, Copy)]
pub struct Emitter {
    pub position: [f32; 3],
    pub bearing: Bearing,
    moved_at: u64,
    /// How far two lowpass stages trail the distance. The second is in proportion to the speed.
    lags: [f32; 2],
}

impl Emitter {
    pub fn new(position: [f32; 3], bearing: Bearing, frame: u64) -> Self {
        Self { position, bearing, moved_at: frame, lags: [0.0; 2] }
    }

    pub fn move_to(&mut self, position: [f32; 3], bearing: Bearing, frame: u64, timing: &Timing) {
        let step = bearing.distance - self.bearing.distance;
        (self.position, self.bearing) = (position, bearing);
        if step != 0.0 {
            let seconds =
                frame.saturating_sub(std::mem::replace(&mut self.moved_at, frame)) as f32 / timing.rate;
            // Several steps can arrive in one buffer, so none counts as quicker than a slow game's frame.
            if seconds < LONGEST_REST_SECONDS && step.abs() < FASTEST * seconds.clamp(1.0 / 30.0, 0.1) {
                self.lags[0] += step;
            }
        }
    }

    pub fn is_at_rest(&self) -> bool {
        self.lags == [0.0; 2]
    }

    /// Moves on by a block. Returns the Doppler ratio.
    pub fn advance(&mut self, rolloff: &Rolloff, timing: &Timing) -> f32 {
        let passed = self.lags[0] * timing.tracking;
        let travelled = (self.lags[1] + passed) * timing.tracking;
        self.lags = [self.lags[0] - passed, self.lags[1] + passed - travelled];
        if self.lags[0].abs() + self.lags[1].abs() < 1e-4 {
            self.lags = [0.0; 2];
            return 1.0;
        }
        let mach = travelled * rolloff.doppler / (timing.block_seconds() * SPEED_OF_SOUND);
        1.0 / (1.0 + mach).clamp(0.5, 2.0)
    }
}

/// The pole of the air's lowpass. Its response falls as an analogue one's does, even with the corner past Nyquist.
pub fn air_pole(distance: f32, rolloff: &Rolloff, timing: &Timing) -> f32 {
    let metres = (distance.min(rolloff.far) - rolloff.near).max(0.0) * rolloff.air;
    let frames_per_radian = timing.rate / (TAU * AIR_CORNER_HZ);
    let k = metres * frames_per_radian * frames_per_radian;
    2.0 * k / (2.0 * k + 1.0 + (4.0 * k + 1.0).sqrt())
}
