//! Who listens, and on what.

use patchcue_graph::Rolloff;

use crate::render::{Bearing, Occlusion};

/// Where sounds are heard from, with no front or back. Distances are in metres.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Listener {
    /// The middle of the head.
    pub position: [f32; 3],
    /// The direction of the right ear, of any length. It serves every convention of axes.
    pub right: [f32; 3],
}

impl Default for Listener {
    fn default() -> Self {
        let Pose { position, right, .. } = Pose::default();
        Self { position, right }
    }
}

/// A listener's place and all three of its directions, which serve every convention of axes. Those may
/// have any length.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pose {
    /// The middle of the head, in metres.
    pub position: [f32; 3],
    /// Towards the right ear.
    pub right: [f32; 3],
    /// Where it looks. With no length, nothing is behind it.
    pub forward: [f32; 3],
    /// Towards the top of the head.
    pub up: [f32; 3],
}

impl Default for Pose {
    fn default() -> Self {
        Self { position: [0.0; 3], right: [1.0, 0.0, 0.0], forward: [0.0, 0.0, -1.0], up: [0.0, 1.0, 0.0] }
    }
}

impl Pose {
    /// The gain that distance, a cone and a wall leave of a sound that is heard from here, before they dull it.
    /// `facing` is of unit length, or of none for a play that faces no way.
    pub fn gain_of(&self, position: [f32; 3], facing: [f32; 3], occlusion: f32, rolloff: &Rolloff) -> f32 {
        Bearing::of(position, facing, self, rolloff).gain * Occlusion::new(occlusion).gain
    }
}

impl From<Listener> for Pose {
    fn from(Listener { position, right }: Listener) -> Self {
        Self { position, right, forward: [0.0; 3], up: [0.0; 3] }
    }
}

/// What the sound is heard on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Speakers {
    /// Left and right.
    #[default]
    Stereo,
    /// Left and right, through a model of the head.
    Headphones,
    /// Left, right, centre, low frequencies, and the left and right surround.
    Surround51,
    /// Left, right, centre, low frequencies, left and right behind, and left and right at the side.
    Surround71,
}

impl Speakers {
    /// Each with its name.
    pub const NAMED: [(&'static str, Self); 4] = [
        ("stereo", Self::Stereo),
        ("headphones", Self::Headphones),
        ("5.1", Self::Surround51),
        ("7.1", Self::Surround71),
    ];

    /// How many channels it has.
    pub fn channels(self) -> usize {
        2 * self.pairs()
    }

    pub(crate) fn pairs(self) -> usize {
        match self {
            Self::Stereo | Self::Headphones => 1,
            Self::Surround51 => 3,
            Self::Surround71 => 4,
        }
    }
}

impl std::str::FromStr for Speakers {
    type Err = crate::Error;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        let found = Self::NAMED.into_iter().find(|(known, _)| *known == name);
        let unknown = || format!("unknown speakers `{name}`; they are stereo, headphones, 5.1 or 7.1");
        found.map(|(_, speakers)| speakers).ok_or_else(|| crate::Error::Invalid(unknown()))
    }
}
