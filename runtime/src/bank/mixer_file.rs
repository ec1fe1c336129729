//! `mixer.ron`, as it is written. What is left out stays so, and is not written back.

#![expect(missing_docs, reason = "the manual's page on the mixer is their one description")]

use std::collections::BTreeSet;

use patchcue_graph::{Files, MAX_FILE_BYTES, RonFile, decode_text, path_beside};
use serde::{Deserialize, Serialize};

use crate::{Named, OwnedValue};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename = "Mixer", deny_unknown_fields)]
pub struct MixerFile {
    pub version: u32,
    #[serde(default)]
    pub buses: Named<BusFile>,
    #[serde(default)]
    pub snapshots: Named<SnapshotFile>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename = "Bus", default, deny_unknown_fields)]
pub struct BusFile {
    pub parent: Option<String>,
    pub gain: Option<f32>,
    pub effect: Option<String>,
    pub params: Named<OwnedValue>,
    pub sends: Named<f32>,
    pub ducked_by: Named<DuckFile>,
    pub folders: Option<Vec<String>>,
    pub distance_send: Option<DistanceSendFile>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename = "Send", deny_unknown_fields)]
pub struct DistanceSendFile {
    pub to: String,
    pub near: Option<f32>,
    pub far: Option<f32>,
}

impl DistanceSendFile {
    pub fn near(&self) -> f32 {
        self.near.unwrap_or(0.1)
    }

    pub fn far(&self) -> f32 {
        self.far.unwrap_or(2.0)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename = "Duck", default, deny_unknown_fields)]
pub struct DuckFile {
    pub gain: Option<f32>,
    pub threshold: Option<f32>,
    pub attack: Option<f32>,
    pub release: Option<f32>,
}

impl DuckFile {
    pub fn gain(&self) -> f32 {
        self.gain.unwrap_or(0.3)
    }

    pub fn threshold(&self) -> f32 {
        self.threshold.unwrap_or(0.01)
    }

    pub fn attack(&self) -> f32 {
        self.attack.unwrap_or(0.05)
    }

    pub fn release(&self) -> f32 {
        self.release.unwrap_or(0.4)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename = "Snapshot", default, deny_unknown_fields)]
pub struct SnapshotFile {
    pub time: Option<f32>,
    pub buses: Named<OverrideFile>,
}

impl SnapshotFile {
    pub fn time(&self) -> f32 {
        self.time.unwrap_or(0.3)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename = "Bus", default, deny_unknown_fields)]
pub struct OverrideFile {
    pub gain: Option<f32>,
    pub params: Named<OwnedValue>,
    pub sends: Named<f32>,
}

/// The paths of the effects of the mixer at `path`. One that cannot be read has none.
pub(crate) fn effect_paths(files: &dyn Files, path: &str) -> BTreeSet<String> {
    let read = || {
        let bytes = files.read(path, MAX_FILE_BYTES).ok()?;
        RonFile { file: path, text: &decode_text(&bytes, path).ok()? }.read::<MixerFile>().ok()
    };
    let buses = read().into_iter().flat_map(|mixer| mixer.buses.0.into_values());
    buses.filter_map(|bus| Some(path_beside(path, &bus.effect?))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    const MIXER: &str = r#"// The whole game.
Mixer(
    version: 1,

    buses: {
        // Under speech.
        "music": (ducked_by: {"voice": (attack: 0.1)}, gain: 0.5), // Not too loud.
        "voice": Bus(),

        "cave": (
            effect: "fx/cave.ron",
            params: {"size": 0.8, "walls": "rock"},
            sends: {}, // None yet.
        ),
        // "old": (),
    },
    snapshots: {
        "paused": (buses: {"music": (gain: 0.1)}),
    },
)
"#;

    #[test]
    fn a_mixer_is_written_back_as_it_was_and_an_edit_changes_only_its_line() {
        let source = RonFile { file: "mixer.ron", text: MIXER };
        let mut mixer: MixerFile = source.read().unwrap();
        assert_eq!(source.write("Mixer", &mixer).unwrap(), MIXER);

        mixer.buses.0["music"].gain = Some(0.25);
        mixer.buses.0.insert("ui".into(), BusFile { parent: Some("voice".into()), ..BusFile::default() });
        let edited = MIXER
            .replace("0.5", "0.25")
            .replace("// \"old", "\"ui\": (parent: \"voice\"),\n        // \"old");
        assert_eq!(source.write("Mixer", &mixer).unwrap(), edited);
    }
}
