//! What a connected editor plays in place of the game's own cues and mixer.

use std::collections::HashSet;
use std::sync::Arc;

use indexmap::IndexMap;
use patchcue_graph::Plan;
use patchcue_nodes::Clip;

use super::catalog::{Catalog, CueSource};
use crate::bank::{MAX_BUSES, MIXER_FILE, MixerDesign};
use crate::live::{Listing, LoadedFile};
use crate::project::spelling::without_ron;
use crate::{Audio, Bank, Notice};

/// Of buses, parameters and choices. The game keeps each name for good, so this is for all editors together.
const MAX_NAME_BYTES: usize = 64 << 10;

/// Each counts only while the game has the file that it stands for, and not another bank's of the same name.
#[derive(Default)]
pub struct Edits {
    cues: IndexMap<String, Edit<Plan>>,
    mixer: Option<Edit<MixerDesign>>,
    name_bytes: usize,
}

struct Edit<T> {
    /// The path of the game's own, unless it has none.
    replaces: Option<String>,
    with: Arc<T>,
}

impl Catalog {
    pub(super) fn cue_edit(&self, name: &str) -> Option<&Arc<Plan>> {
        let edit = self.edits.cues.get(name)?;
        let (CueSource::Patch(_), path) = self.own_cue(name)? else { return None };
        (edit.replaces == Some(path)).then_some(&edit.with)
    }

    pub(super) fn mixer_edit(&self) -> Option<&Arc<MixerDesign>> {
        let edit = self.edits.mixer.as_ref()?;
        (edit.replaces.as_ref() == self.own_mixer().map(|own| &own.path)).then_some(&edit.with)
    }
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

    /// The audio that the game's own patches hold.
    pub(crate) fn own_clips(&self) -> HashSet<*const Clip> {
        let catalog = self.catalog();
        let items = catalog.banks.values().flat_map(|loaded| loaded.entry().compiled.cues.values());
        let installed = catalog.installed.values().filter_map(|source| match source {
            CueSource::Patch(plan) => Some(plan),
            CueSource::Recording(_) => None,
        });
        let effects = catalog.own_mixer().into_iter().flat_map(|mixer| mixer.effects.values());
        let plans = items.filter_map(|item| item.good.as_ref()).chain(installed).chain(effects);
        plans.flat_map(|plan| plan.clips()).map(Arc::as_ptr).collect()
    }

    pub(crate) fn cue_edit(&self, name: &str) -> Option<Arc<Plan>> {
        self.catalog().cue_edit(name).cloned()
    }

    /// All that are held, whether or not they count.
    pub(crate) fn cue_edits(&self) -> Vec<Arc<Plan>> {
        self.catalog().edits.cues.values().map(|edit| edit.with.clone()).collect()
    }

    pub(crate) fn mixer_edit(&self) -> Option<Arc<MixerDesign>> {
        self.catalog().mixer_edit().cloned()
    }

    /// The names of the edits that count.
    pub(crate) fn edited(&self) -> Vec<String> {
        let catalog = self.catalog();
        let cues = catalog.edits.cues.keys().filter(|name| catalog.cue_edit(name).is_some());
        cues.cloned().chain(catalog.mixer_edit().map(|_| MIXER_FILE.into())).collect()
    }

    pub(crate) fn edit_cue(&self, name: &str, plan: Arc<Plan>) -> Result<(), String> {
        let mut catalog = self.catalog();
        self.admit_names(&mut catalog.edits, [plan.bus()], [&plan])?;
        let replaces = catalog.own_cue(name).map(|(_, path)| path);
        catalog.edits.cues.insert(name.to_owned(), Edit { replaces, with: plan });
        self.publish_edits(&mut catalog, [name.to_owned()]);
        Ok(())
    }

    pub(crate) fn edit_mixer(&self, mixer: Arc<MixerDesign>) -> Result<(), String> {
        let mut catalog = self.catalog();
        self.admit_names(&mut catalog.edits, mixer.buses.keys().map(String::as_str), mixer.effects.values())?;
        let replaces = catalog.own_mixer().map(|own| own.path.clone());
        catalog.edits.mixer = Some(Edit { replaces, with: mixer });
        self.publish_edits(&mut catalog, []);
        Ok(())
    }

    /// The game's own cue or mixer is heard again.
    pub(crate) fn revert(&self, name: &str) {
        let mut catalog = self.catalog();
        if name == MIXER_FILE {
            catalog.edits.mixer = None;
        }
        let edit = catalog.edits.cues.swap_remove_entry(name);
        self.publish_edits(&mut catalog, edit.map(|(name, _)| name));
    }

    pub(crate) fn drop_edits(&self) {
        let mut catalog = self.catalog();
        catalog.edits.mixer = None;
        let cues = std::mem::take(&mut catalog.edits.cues);
        self.publish_edits(&mut catalog, cues.into_keys());
    }

    /// Counts the names that an edit would add, or refuses it.
    fn admit_names<'a>(
        &self,
        edits: &mut Edits,
        buses: impl IntoIterator<Item = &'a str>,
        plans: impl IntoIterator<Item = &'a Arc<Plan>>,
    ) -> Result<(), String> {
        let names = self.0.names.load();
        let is_new = |bus: &&str| !bus.is_empty() && !names.buses.contains_key(*bus);
        let buses = Vec::from_iter(buses.into_iter().filter(is_new));
        if !buses.is_empty() && names.buses.len() + buses.len() > MAX_BUSES {
            return Err(format!("the game would have had more than {MAX_BUSES} buses since it started"));
        }
        let params: usize = plans.into_iter().map(|plan| names.params.bytes_to_add(plan)).sum();
        let bytes = edits.name_bytes + params + buses.iter().map(|bus| bus.len()).sum::<usize>();
        if bytes > MAX_NAME_BYTES {
            let limit = MAX_NAME_BYTES >> 10;
            return Err(format!("edits may add {limit} KiB of names to the game, until it starts again"));
        }
        edits.name_bytes = bytes;
        Ok(())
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
