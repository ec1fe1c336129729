//! A mixer: as plain data, and with its effects ready to play.
//!
//! `compile` turns the names in `mixer.ron` into places, and `design` checks the numbers of the
//! result. A module that was read from bytes goes through the same checks.

#[cfg(feature = "compiler")]
mod compile;
mod design;

use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};
use patchcue_graph::{Plan, Report, packed};
use patchcue_nodes::dsp::libm;
use serde::{Deserialize, Serialize};

pub use design::MixerDesign;

use crate::link::Key;

/// The bus that all others end in.
pub const MASTER: &str = "master";
pub const MAX_BUSES: usize = 1024;

/// A compiled mixer, for any sample rate. It names its effects by their paths.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct MixerModule {
    /// Each before all that it feeds. They name each other by their place here.
    buses: IndexMap<String, BusDesign<String>>,
    snapshots: IndexMap<String, SnapshotDesign>,
    /// The place of the bus that each folder or cue plays on.
    folders: IndexMap<String, usize>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct BusDesign<Effect = Arc<Plan>> {
    pub parent: Option<usize>,
    pub gain: f32,
    pub sends: Vec<(usize, f32)>,
    /// A patch, and the value of each of its parameters.
    pub effect: Option<(Effect, Vec<f32>)>,
    pub ducks: Vec<DuckDesign>,
    pub distance_send: Option<DistanceSend>,
}

/// A send from each placed voice, with its gain at the patch's `near` and at its `far`.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct DistanceSend {
    pub to: usize,
    pub near: f32,
    pub far: f32,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct DuckDesign {
    pub by: usize,
    pub gain: f32,
    pub threshold: f32,
    pub attack: f32,
    pub release: f32,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct SnapshotDesign {
    /// The design works it out from the name.
    #[serde(skip, default = "no_key")]
    pub key: Key,
    pub time: f32,
    /// The design puts them in the order of their buses and controls.
    pub settings: Vec<Setting>,
}

fn no_key() -> Key {
    Key::NONE
}

/// One value that a snapshot changes.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Setting {
    pub bus: usize,
    pub control: Control,
    pub value: f32,
    /// The bus's own value, which the design looks up.
    #[serde(skip)]
    pub otherwise: f32,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Control {
    Gain,
    Send(usize),
    Param(usize),
}

impl DistanceSend {
    /// Its gain at a share of the way from `near` to `far`. It rises by a constant ratio where it can.
    pub fn gain(&self, share: f32) -> f32 {
        match self.near > 0.0 && self.far > 0.0 {
            true => self.near * libm::exp2f(share * libm::log2f(self.far / self.near)),
            false => self.near + (self.far - self.near) * share,
        }
    }
}

impl Default for BusDesign {
    fn default() -> Self {
        Self {
            parent: None,
            gain: 1.0,
            sends: Vec::new(),
            effect: None,
            ducks: Vec::new(),
            distance_send: None,
        }
    }
}

impl MixerModule {
    /// Its bytes, which this release can read back.
    pub fn to_bytes(&self) -> Vec<u8> {
        packed::pack("mixer", self)
    }

    /// Reads what [`to_bytes`](Self::to_bytes) gave. An error calls it `name`.
    pub fn from_bytes(bytes: &[u8], name: &str) -> Result<Self, Report> {
        packed::unpack_small("mixer", bytes).map_err(|cause| packed::unusable(name, cause).into())
    }

    /// The paths of its effects, each once.
    pub fn effects(&self) -> impl Iterator<Item = &str> {
        let paths = self.buses.values().filter_map(|bus| Some(bus.effect.as_ref()?.0.as_str()));
        paths.collect::<IndexSet<_>>().into_iter()
    }
}
