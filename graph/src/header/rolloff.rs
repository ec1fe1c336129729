//! How a patch sounds from a place in the world.

use serde::{Deserialize, Serialize};

/// How a patch fades with distance, in metres, and how large and directional it is.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rolloff {
    /// Within this it has its full level.
    pub near: f32,
    /// From here on it is silent.
    pub far: f32,
    /// How it falls between them.
    pub curve: Falloff,
    /// How much the air dulls it: 0 for none, 1 for real air.
    pub air: f32,
    /// How much motion shifts its pitch: 0 for none, 1 for the real shift.
    pub doppler: f32,
    /// From 0 for a point to 1 for a sound that comes from all round.
    pub spread: f32,
    /// For a play that faces some way.
    pub cone: Cone,
}

impl Default for Rolloff {
    fn default() -> Self {
        Self {
            near: 1.0,
            far: 100.0,
            curve: Falloff::Inverse,
            air: 1.0,
            doppler: 1.0,
            spread: 0.0,
            cone: Cone { inner: 90.0, outer: 270.0, gain: 0.3 },
        }
    }
}

/// The curve along which level falls with distance.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Falloff {
    /// 6 dB for each doubling, as from a point in the open.
    Inverse,
    /// 3 dB for each doubling, as from a road or a river.
    Gentle,
    /// 12 dB for each doubling.
    Steep,
    /// A straight line from `near` to `far`.
    Linear,
}

impl Falloff {
    /// Every curve, with its name in a file.
    pub const NAMED: [(&'static str, Self); 4] = [
        ("Inverse", Self::Inverse),
        ("Gentle", Self::Gentle),
        ("Steep", Self::Steep),
        ("Linear", Self::Linear),
    ];

    /// Its name in a file.
    pub fn name(self) -> &'static str {
        Self::NAMED[self as usize].0
    }
}

/// The beam of a sound that faces some way. Angles are in degrees, from edge to edge.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Cone {
    /// Within this it has its full level.
    pub inner: f32,
    /// Outside this it has `gain`, and is duller.
    pub outer: f32,
    /// From 0 to 1.
    pub gain: f32,
}
