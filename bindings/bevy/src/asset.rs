use std::collections::HashMap;
use std::sync::Arc;

use bevy_asset::{Asset, AssetEvent, AssetId, Assets};
use bevy_ecs::prelude::*;
use bevy_reflect::TypePath;
use patchcue::graph::Plan;
use patchcue::{Audio, Cue, Error, ToCue};

use crate::Patchcue;

/// A compiled `.ron` patch or preset. While it is loaded it is also a cue of [`Patchcue`], named by
/// its asset path without `.ron`.
#[derive(Asset, TypePath, Clone, Debug)]
pub struct Patch {
    pub(crate) name: String,
    pub(crate) plan: Arc<Plan>,
}

impl Patch {
    /// Its parameters, triggers and limits.
    pub fn plan(&self) -> &Plan {
        &self.plan
    }
}

impl ToCue for Patch {
    /// A game's system can see a new asset before the plugin's does, and so may be the one to install it.
    fn to_cue(&self, audio: &Audio) -> Result<Cue, Error> {
        match audio.cue(&self.name) {
            Ok(cue) if cue.plan().is_some_and(|plan| Arc::ptr_eq(&plan, &self.plan)) => Ok(cue),
            _ => audio.install(&self.name, self.plan.clone()),
        }
    }
}

/// Keeps the runtime's cues the same as the assets. The voices of one that has changed cross over.
pub(crate) fn install(
    audio: Res<Patchcue>,
    patches: Res<Assets<Patch>>,
    mut events: MessageReader<AssetEvent<Patch>>,
    mut names: Local<HashMap<AssetId<Patch>, String>>,
) {
    for event in events.read() {
        match *event {
            AssetEvent::Added { id } | AssetEvent::Modified { id } => {
                let Some(patch) = patches.get(id) else { continue };
                names.insert(id, patch.name.clone());
                if let Err(error) = patch.to_cue(&audio) {
                    tracing::error!("{}: {error}", patch.name);
                }
            }
            AssetEvent::Removed { id } => {
                // The same file may have been loaded again meanwhile.
                let is_gone = |name: &String| !names_any(&patches, name);
                names.remove(&id).into_iter().filter(is_gone).for_each(|name| audio.uninstall(&name));
            }
            _ => {}
        }
    }
}

fn names_any(patches: &Assets<Patch>, name: &str) -> bool {
    patches.iter().any(|(_, patch)| patch.name == name)
}
