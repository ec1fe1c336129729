use std::collections::HashMap;
use std::sync::Arc;

use bevy_asset::{Asset, AssetEvent, AssetId, AssetPath, Assets};
use bevy_ecs::prelude::*;
use bevy_reflect::TypePath;
use patchcue::graph::{Plan, path_beside};
use patchcue::{Audio, Cue, Error, Mixer, Recording, Report, ToCue};

use crate::Patchcue;

/// A compiled `.ron` patch or preset, or an audio file. While it is loaded it is also a cue of
/// [`Patchcue`], named by its asset path without its extension.
///
/// Bevy picks a loader by a file's extension, so a `mixer.ron` loads as one too, and is then the mixer.
/// So does any other RON file in a folder, which then does nothing.
#[derive(Asset, TypePath, Clone, Debug)]
pub struct Patch {
    pub(crate) name: String,
    pub(crate) content: Content,
}

#[derive(Clone, Debug)]
pub(crate) enum Content {
    Cue(Arc<Plan>),
    Mixer(Mixer),
    Recording(Arc<Recording>),
    /// A scene, the game's own data or a damaged recording, with the reason that it is no cue.
    Other(Report),
}

/// An asset's path without its extension.
pub(crate) fn cue_name(asset: &AssetPath) -> String {
    let path = path_beside("", &asset.path().with_extension("").to_string_lossy());
    AssetPath::from_path(path.as_ref()).with_source(asset.source()).to_string()
}

impl Patch {
    /// Its parameters, triggers and limits, unless the file is no patch or preset.
    pub fn plan(&self) -> Option<&Plan> {
        match &self.content {
            Content::Cue(plan) => Some(plan),
            _ => None,
        }
    }

    /// Its length, loop and markers, if it is an audio file.
    pub fn recording(&self) -> Option<&Recording> {
        match &self.content {
            Content::Recording(recording) => Some(recording),
            _ => None,
        }
    }

    fn mixer(&self) -> Option<&Mixer> {
        match &self.content {
            Content::Mixer(mixer) => Some(mixer),
            _ => None,
        }
    }
}

impl ToCue for Patch {
    /// A game's system can see a new asset before the plugin's does, and so may be the one to install it.
    fn to_cue(&self, audio: &Audio) -> Result<Cue, Error> {
        let installed = audio.cue(&self.name);
        match &self.content {
            Content::Cue(plan) => match installed {
                Ok(cue) if cue.plan().is_some_and(|known| Arc::ptr_eq(&known, plan)) => Ok(cue),
                _ => audio.install(&self.name, plan.clone()),
            },
            Content::Recording(recording) => match installed {
                Ok(cue) if cue.recording().is_some_and(|known| Arc::ptr_eq(&known, recording)) => Ok(cue),
                _ => audio.install_recording(&self.name, recording.clone()),
            },
            Content::Mixer(_) => Err(Error::Invalid("this is the mixer, and a patch is needed".into())),
            // After a save that is broken from its first word, the last good sound goes on.
            Content::Other(report) => installed.map_err(|_| report.clone().into()),
        }
    }
}

/// What the runtime has been given.
#[derive(Default)]
pub(crate) struct Installed {
    cues: HashMap<AssetId<Patch>, String>,
    mixer: Option<AssetId<Patch>>,
}

/// Keeps the runtime's cues and mixer the same as the assets. The voices of a cue that has changed cross over.
pub(crate) fn install(
    audio: Res<Patchcue>,
    patches: Res<Assets<Patch>>,
    mut events: MessageReader<AssetEvent<Patch>>,
    mut installed: Local<Installed>,
) {
    for event in events.read() {
        match *event {
            AssetEvent::Added { id } | AssetEvent::Modified { id } => {
                if let Some(patch) = patches.get(id)
                    && let Err(error) = installed.add(id, patch, &audio)
                {
                    tracing::error!("{}: {error}", patch.name);
                }
            }
            AssetEvent::Removed { id } => installed.remove(id, &patches, &audio),
            _ => {}
        }
    }
}

impl Installed {
    fn add(&mut self, id: AssetId<Patch>, patch: &Patch, audio: &Audio) -> Result<(), Error> {
        match &patch.content {
            Content::Cue(_) | Content::Recording(_) => {
                self.cues.insert(id, patch.name.clone());
                patch.to_cue(audio).map(drop)
            }
            Content::Mixer(mixer) => {
                self.mixer = Some(id);
                audio.install_mixer(Some(mixer))
            }
            Content::Other(report) if self.cues.contains_key(&id) || self.mixer == Some(id) => {
                Err(report.clone().into())
            }
            Content::Other(_) => Ok(()),
        }
    }

    fn remove(&mut self, id: AssetId<Patch>, patches: &Assets<Patch>, audio: &Audio) {
        // The same file may have been loaded again meanwhile.
        if let Some(name) = self.cues.remove(&id)
            && !patches.iter().any(|(_, patch)| patch.name == name)
        {
            audio.uninstall(&name);
        }
        if self.mixer == Some(id) {
            let other = patches.iter().find_map(|(id, patch)| Some((id, patch.mixer()?)));
            self.mixer = other.map(|(id, _)| id);
            // Every asset is compiled for this audio's rate.
            _ = audio.install_mixer(other.map(|(_, mixer)| mixer));
        }
    }
}
