//! What a game sees of a patch: all but its nodes.

mod check;
mod given;
mod param;
mod rolloff;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

#[cfg(feature = "compiler")]
pub(crate) use check::range_problem;
pub use given::{Misfit, NumberOrChoice};
pub use param::Param;
pub use rolloff::{Cone, Falloff, Rolloff};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Header {
    pub params: IndexMap<String, Param>,
    pub triggers: Vec<String>,
    pub voices: VoiceRules,
    pub bus: String,
    pub rolloff: Rolloff,
}

impl Header {
    /// The first wires carry the parameters, then the triggers, then this pair: the audio input.
    pub fn input_wire(&self) -> usize {
        self.params.len() + self.triggers.len()
    }
}

/// How many plays of a patch sound at once, and what happens to more.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct VoiceRules {
    /// From 1 to [`VoiceRules::MAX_LIMIT`].
    pub limit: u32,
    /// What a play past the limit does.
    pub policy: Policy,
    /// At the overall cap, a play takes the place only of a voice whose priority is no higher.
    pub priority: i32,
    /// Seconds after a play in which further plays are refused.
    pub cooldown: f32,
}

impl VoiceRules {
    /// The highest limit.
    pub const MAX_LIMIT: u32 = 1024;
}

impl Default for VoiceRules {
    fn default() -> Self {
        Self { limit: 32, policy: Policy::Oldest, priority: 0, cooldown: 0.0 }
    }
}

/// What a play past a patch's limit does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Policy {
    /// The oldest voice fades out.
    #[default]
    Oldest,
    /// The quietest voice fades out.
    Quietest,
    /// The new play is refused.
    Refuse,
    /// The quietest voices run on unheard, and come back when they are among the loudest.
    Virtual,
}

impl Policy {
    /// Every policy, with its name in a file.
    pub const NAMED: [(&'static str, Self); 4] = [
        ("Oldest", Self::Oldest),
        ("Quietest", Self::Quietest),
        ("Refuse", Self::Refuse),
        ("Virtual", Self::Virtual),
    ];

    /// Its name in a file.
    pub fn name(self) -> &'static str {
        Self::NAMED[self as usize].0
    }
}
