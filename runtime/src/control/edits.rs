//! What a connected editor plays in place of the game's own cues and mixer.

use std::sync::Arc;

use indexmap::IndexMap;
use patchcue_graph::Plan;

use super::catalog::{Catalog, CueSource};
use crate::bank::{MIXER_FILE, MixerDesign};
use crate::live::{Listing, LoadedFile};
use crate::project::spelling::without_ron;
use crate::{Audio, Bank, Notice};

#[derive(Default)]
pub struct Edits {
    /// One counts only while the game has a cue of its name.
    pub cues: IndexMap<String, Arc<Plan>>,
    pub mixer: Option<Arc<MixerDesign>>,
}

impl Audio {
    /// The game's own patch of this name.
    pub(crate) fn own_plan(&self, name: &str) -> Option<Arc<Plan>> {
        match self.catalog().own_cue(name)?.0 {
            CueSource::Patch(plan) => Some(plan),
            CueSource::Recording(_) => None,
        }
    }

    pub(crate) fn own_mixer(&self) -> Option<Arc<MixerDesign>> {
        self.catalog().own_mixer().cloned()
    }

    /// With no plan, the game's own is heard again.
    pub(crate) fn edit_cue(&self, name: &str, plan: Option<Arc<Plan>>) {
        let mut catalog = self.catalog();
        match plan {
            Some(plan) => catalog.edits.cues.insert(name.to_owned(), plan),
            None => catalog.edits.cues.swap_remove(name),
        };
        self.publish_edits(&mut catalog, [name.to_owned()]);
    }

    pub(crate) fn edit_mixer(&self, mixer: Option<Arc<MixerDesign>>) {
        let mut catalog = self.catalog();
        catalog.edits.mixer = mixer;
        self.publish_edits(&mut catalog, []);
    }

    pub(crate) fn drop_edits(&self) {
        let mut catalog = self.catalog();
        let edits = std::mem::take(&mut catalog.edits);
        self.publish_edits(&mut catalog, edits.cues.into_keys());
    }

    fn publish_edits(&self, catalog: &mut Catalog, names: impl IntoIterator<Item = String>) {
        for name in catalog.publish_uncounted(names, &self.0) {
            self.0.sender.notices.force_push(Notice::Reloaded(name));
        }
    }

    /// The names of the files that the game's own cues and mixer were made from.
    pub(crate) fn listing(&self) -> Listing {
        let catalog = self.catalog();
        let banks = || catalog.banks.values().rev();
        let cue = |name: &String| {
            let (source, path) = catalog.own_cue(name)?;
            let is_in_bank = !catalog.installed.contains_key(name);
            let bank = banks().find(|loaded| is_in_bank && loaded.cue(name).is_some());
            let uses = match source {
                CueSource::Patch(plan) => plan.files().to_vec(),
                CueSource::Recording(_) => Vec::new(),
            };
            // A host that installs a built bank's cues puts the bank's name before theirs.
            let prefix = without_ron(&path).and_then(|stem| name.strip_suffix(stem)).unwrap_or_default();
            Some(loaded_file(name, bank.map(|loaded| &loaded.entry().bank).ok_or(prefix), path, uses))
        };
        let mixer = catalog.own_mixer().map(|mixer| {
            let mut entries = banks().map(|loaded| loaded.entry());
            let bank = entries
                .find(|entry| entry.compiled.mixer.good.as_ref().is_some_and(|own| Arc::ptr_eq(own, mixer)));
            let uses = mixer.effects.values().flat_map(|plan| plan.files()).cloned().collect();
            loaded_file(
                MIXER_FILE,
                bank.map(|entry| &entry.bank).ok_or(&mixer.prefix),
                mixer.path.clone(),
                uses,
            )
        });
        Listing { cues: self.0.names.load().cues.keys().filter_map(cue).collect(), mixer }
    }
}

/// One that was installed has no bank, but perhaps a prefix.
fn loaded_file(name: &str, bank: Result<&Bank, &str>, path: String, uses: Vec<String>) -> LoadedFile {
    let (bank, file) = match bank {
        Ok(bank) => {
            let root = bank.locate("");
            let file = path.strip_prefix(&root).unwrap_or(&path).trim_start_matches('/');
            (root, file)
        }
        Err(prefix) => {
            let file =
                path.rsplit_once(&format!(".{}/", Bank::BUILT_EXTENSION)).map_or(&*path, |(_, file)| file);
            (prefix.strip_suffix('/').unwrap_or_default().to_owned(), file)
        }
    };
    LoadedFile { name: name.to_owned(), file: file.to_owned(), bank, path, uses }
}
