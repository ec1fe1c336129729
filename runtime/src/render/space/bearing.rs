//! What distance, direction, a cone and a wall do to a sound.

use std::f32::consts::TAU;

use patchcue_graph::{Cone, Falloff, Param, Rolloff};
use patchcue_nodes::dsp::libm;

use super::motion::{Vec3, difference, dot, length};
use crate::render::timing::Timing;
use crate::{Pose, Speakers};

/// The share of the way from `near` to `far` over which a sound is brought to nothing.
const TAPER: f32 = 0.2;
/// Air takes about `1.6e-9 f²` dB a metre, which is 3 dB at this frequency over one metre.
const AIR_CORNER_HZ: f32 = 43_000.0;
/// Where a sound is 3 dB down if it is straight behind on two speakers, or faces away.
const BEHIND_CORNER_HZ: f32 = 5000.0;
const OFF_AXIS_CORNER_HZ: f32 = 4000.0;
/// How dull a sound is overhead or underfoot, as a share of one that is behind.
const OVERHEAD_SHADE: f32 = 0.4;
/// The pan of a sound at the side. It leaves the far ear 12 dB down, about as a head does.
const WIDEST_PAN: f32 = 0.7;

/// How a place sounds to the listener.
#[derive(Clone, Copy)]
pub struct Bearing {
    pub distance: f32,
    pub gain: f32,
    /// To the right, ahead and up. It is of unit length, or of none at the listener.
    pub direction: Vec3,
    /// From 1 for a sound that comes from there alone to 0 for one that comes from all round.
    pub directness: f32,
    /// How far a stereo sound has narrowed to a point, from 0 to 1.
    pub focus: f32,
    /// From 0 within its cone to 1 outside it, by how much that takes away.
    off_axis: f32,
}

impl Bearing {
    /// For a sound with no position.
    pub const HERE: Self =
        Self { distance: 0.0, gain: 1.0, direction: [0.0; 3], directness: 0.0, focus: 0.0, off_axis: 0.0 };

    /// `facing` has no length for a sound with no cone.
    pub fn of(position: Vec3, facing: Vec3, listener: &Pose, rolloff: &Rolloff) -> Self {
        let offset = difference(position, listener.position);
        let distance = length(offset);
        let outward = offset.map(|part| part / distance.max(1e-20));
        let right = dot(outward, listener.right);
        let up = dot(outward, listener.up);
        let ahead = match listener.forward == [0.0; 3] {
            true => (1.0 - right * right - up * up).max(0.0).sqrt(),
            false => dot(outward, listener.forward),
        };
        // Within `near` a sound moves to the middle, so that it passes through the head smoothly.
        let apartness = (distance / rolloff.near).min(1.0);
        let outside =
            if facing == [0.0; 3] { 0.0 } else { outside_cone(-dot(outward, facing), rolloff.cone) };
        let off_axis = outside * apartness * (1.0 - rolloff.cone.gain);
        Self {
            distance,
            gain: falloff(distance, rolloff) * (1.0 - off_axis),
            direction: [right, ahead, up],
            directness: apartness * (1.0 - rolloff.spread),
            focus: (2.0 * apartness).min(1.0) * (1.0 - rolloff.spread),
            off_axis,
        }
    }

    /// Between two speakers.
    pub fn pan(&self) -> f32 {
        self.direction[0] * self.directness * WIDEST_PAN
    }
}

/// From 0 within the inner angle to 1 outside the outer, by the cosine of the angle to the listener.
fn outside_cone(cosine: f32, cone: Cone) -> f32 {
    let degrees = 2.0 * libm::acosf(cosine.clamp(-1.0, 1.0)).to_degrees();
    ((degrees - cone.inner) / (cone.outer - cone.inner).max(1e-3)).clamp(0.0, 1.0)
}

fn falloff(distance: f32, rolloff: &Rolloff) -> f32 {
    let inverse = rolloff.near / distance.max(rolloff.near);
    let left = |share: f32| {
        ((rolloff.far - distance) / ((rolloff.far - rolloff.near) * share).max(f32::MIN_POSITIVE))
            .clamp(0.0, 1.0)
    };
    match rolloff.curve {
        Falloff::Inverse => inverse * left(TAPER),
        Falloff::Gentle => inverse.sqrt() * left(TAPER),
        Falloff::Steep => inverse * inverse * left(TAPER),
        Falloff::Linear => left(1.0),
    }
}

/// What distance leaves of a sound that may have a position.
pub fn distance_gain(position: Option<Vec3>, listener: Vec3, rolloff: &Rolloff) -> f32 {
    position.map_or(1.0, |position| falloff(length(difference(position, listener)), rolloff))
}

/// How much a play matters beside others of its cue, from 0 to 1. It is what distance leaves of it,
/// and less for a gain so low that it can hardly be heard: under -40 dB.
pub fn nearness(gain: f32, distance_gain: f32) -> f32 {
    (100.0 * gain).min(1.0) * distance_gain
}

/// From 0 at `near` to 1 at `far`, by as much for each doubling of distance.
pub fn farness(metres: f32, rolloff: &Rolloff) -> f32 {
    let doublings = |metres: f32| libm::log2f(metres.max(rolloff.near) / rolloff.near);
    doublings(metres.min(rolloff.far)) / doublings(rolloff.far).max(f32::MIN_POSITIVE)
}

/// What a `distance` parameter is fed: metres, unless its range is too small to be meant for those.
pub fn distance_value(metres: f32, param: &Param, rolloff: &Rolloff) -> f32 {
    if param.max > 1.0 && param.choices.is_empty() {
        return metres;
    }
    param.min + farness(metres, rolloff) * (param.max - param.min)
}

/// What stands between a sound and the listener.
#[derive(Clone, Copy)]
pub struct Occlusion {
    pub gain: f32,
    /// One over the square of its lowpass's corner.
    dullness: f32,
}

impl Occlusion {
    pub const CLEAR: Self = Self { gain: 1.0, dullness: 0.0 };
    /// A thick wall takes 12 dB, and 6 dB more for each octave above 310 Hz.
    const WALL_HALVINGS: f32 = 2.0;
    const WALL_OCTAVES: f32 = 6.0;
    const CLEAR_HZ: f32 = 20_000.0;

    pub fn new(amount: f32) -> Self {
        let dullness =
            (libm::exp2f(2.0 * Self::WALL_OCTAVES * amount) - 1.0) / (Self::CLEAR_HZ * Self::CLEAR_HZ);
        Self { gain: libm::exp2f(-Self::WALL_HALVINGS * amount), dullness }
    }

    /// What it was made of.
    #[cfg(feature = "link")]
    pub fn amount(self) -> f32 {
        (libm::log2f(self.gain) / Self::WALL_HALVINGS).abs()
    }
}

/// The pole of the one lowpass for all that dulls a sound. Its response falls as an analogue one's does,
/// even with the corner past Nyquist.
pub fn lowpass_pole(
    bearing: &Bearing,
    occlusion: Occlusion,
    rolloff: &Rolloff,
    speakers: Speakers,
    timing: &Timing,
) -> f32 {
    let [_, ahead, up] = bearing.direction;
    // Other speakers have their own way to tell front from back.
    let shade = match speakers {
        Speakers::Stereo => ((-ahead).max(0.0) + OVERHEAD_SHADE * up.abs()).min(1.0) * bearing.directness,
        _ => 0.0,
    };
    let squared = |x: f32| x * x;
    let metres = (bearing.distance.min(rolloff.far) - rolloff.near).max(0.0) * rolloff.air;
    let dullness = metres / squared(AIR_CORNER_HZ)
        + squared(shade / BEHIND_CORNER_HZ)
        + squared(bearing.off_axis / OFF_AXIS_CORNER_HZ)
        + occlusion.dullness;
    let k = dullness * squared(timing.rate / TAU);
    2.0 * k / (2.0 * k + 1.0 + (4.0 * k + 1.0).sqrt())
}
