//! `mixer.ron`, as it is written.

use serde::Deserialize;

use crate::named::{Named, Written};

#[derive(Deserialize)]
#[serde(rename = "Mixer", deny_unknown_fields)]
pub struct MixerFile {
    pub version: u32,
    #[serde(default)]
    pub buses: Named<BusFile>,
    #[serde(default)]
    pub snapshots: Named<SnapshotFile>,
}

#[derive(Default, Deserialize)]
#[serde(rename = "Bus", default, deny_unknown_fields)]
pub struct BusFile {
    pub parent: Option<String>,
    pub gain: Option<f32>,
    pub effect: Option<String>,
    pub params: Named<Written>,
    pub sends: Named<f32>,
    pub ducked_by: Named<DuckFile>,
}

#[derive(Deserialize)]
#[serde(rename = "Duck", default, deny_unknown_fields)]
pub struct DuckFile {
    pub gain: f32,
    pub threshold: f32,
    pub attack: f32,
    pub release: f32,
}

impl Default for DuckFile {
    fn default() -> Self {
        Self { gain: 0.3, threshold: 0.01, attack: 0.05, release: 0.4 }
    }
}

#[derive(Deserialize)]
#[serde(rename = "Snapshot", default, deny_unknown_fields)]
pub struct SnapshotFile {
    pub time: f32,
    pub buses: Named<OverrideFile>,
}

impl Default for SnapshotFile {
    fn default() -> Self {
        Self { time: 0.3, buses: Named::default() }
    }
}

#[derive(Default, Deserialize)]
#[serde(rename = "Bus", default, deny_unknown_fields)]
pub struct OverrideFile {
    pub gain: Option<f32>,
    pub params: Named<Written>,
    pub sends: Named<f32>,
}
