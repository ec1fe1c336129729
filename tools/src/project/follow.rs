//! What an operation does to each kind of document, whether that is in a file or open in an editor.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use patchcue::mixer_file::MixerFile;
use patchcue::{Command, Scene, folded_path};
use patchcue_graph::{Document, Patch, Value};
use patchcue_nodes::Registry;

use super::{Index, MIXER_FILE, Move, Operation, rest_below, split_reference, stem, within};
use crate::edit::mixer::{self, MixerDocument, rename_key};
use crate::edit::{NodeCatalog, Outcome, params};
use crate::files::paths;

/// Makes documents follow one [`Operation`]. Each is given with the absolute path that it had before.
pub struct Follower<'a> {
    index: &'a Index,
    operation: &'a Operation,
    catalog: NodeCatalog,
    /// By the folded path that they come from.
    moves: HashMap<String, &'a Move>,
}

impl<'a> Follower<'a> {
    /// The index may be from before the operation, or from after it.
    pub fn new(index: &'a Index, operation: &'a Operation, registry: &Registry) -> Self {
        let moves = operation.moves().iter().map(|step| (folded_path(&step.from), step)).collect();
        Self { index, operation, catalog: NodeCatalog::new(registry.clone()), moves }
    }

    /// Where the project's file or folder at `path` goes, if it moves.
    pub fn moved(&self, path: &str) -> Option<String> {
        let ends = path.match_indices('/').map(|(end, _)| end).chain([path.len()]);
        let step = ends.into_iter().find_map(|end| self.moves.get(&folded_path(&path[..end])))?;
        Some(format!("{}{}", step.to, rest_below(path, &step.from)?))
    }

    /// Where any file is afterwards.
    pub fn place_of(&self, file: &Path) -> PathBuf {
        let moved = within(self.index.root(), file).and_then(|path| self.moved(&path));
        moved.map_or_else(|| file.to_owned(), |path| self.index.locate(&path))
    }

    /// What `file` writes afterwards, to mean what it did by `written`.
    fn path(&self, file: &Path, written: &str) -> String {
        let target = self.place_of(&paths::beside(file, written));
        let file = self.place_of(file);
        let is_still_right = written.is_empty() || paths::beside(&file, written) == target;
        if is_still_right { written.into() } else { paths::relative(&file, &target) }
    }

    fn is_one_of(&self, family: &[String], file: &Path) -> bool {
        let Some(path) = within(self.index.root(), file) else { return false };
        family.iter().any(|member| rest_below(&path, member) == Some(""))
    }

    /// Changes a patch or a preset. After an error it may be half changed.
    pub fn document(&self, document: &mut Document, file: &Path) -> Outcome {
        let own = || within(self.index.root(), file).unwrap_or_default();
        match (self.operation, document) {
            (Operation::Move(_), document) => {
                paths::change_in(document, &self.catalog.registry, |written| self.path(file, written));
                if let Document::Patch(patch) = document {
                    let (recording, part) = split_reference(&patch.reference);
                    patch.reference = self.path(file, recording) + part;
                }
            }
            (Operation::RenameParam { family, old, new }, Document::Patch(patch)) => {
                let has_it = patch.params.contains_key(old) || patch.triggers.contains(old);
                if has_it && self.is_one_of(family, file) {
                    params::rename(patch, &self.catalog, old, new)?;
                }
                self.rename_bindings(patch, file, family, [old, new]);
            }
            (Operation::RenameParam { family, old, new }, Document::Preset(preset)) => {
                if self.is_one_of(family, &paths::beside(file, &preset.parent))
                    && let Some(place) = preset.params.get_index_of(old)
                {
                    let _ = preset.params.replace_index(place, new.clone());
                    preset.comments.rename("params", old, new);
                }
            }
            (Operation::RenameBus { old, new }, Document::Patch(patch)) => {
                if patch.bus == *old && file.starts_with(self.index.root()) {
                    patch.bus.clone_from(new);
                }
            }
            (Operation::SetBus(buses), Document::Patch(patch)) => {
                patch.bus = buses.get(&own()).unwrap_or(&patch.bus).clone();
            }
            (Operation::SetLimit(limits), Document::Patch(patch)) => {
                patch.voices.limit = limits.get(&own()).copied().unwrap_or(patch.voices.limit);
            }
            (Operation::RenameSnapshot { .. }, _) | (_, Document::Preset(_)) => {}
        }
        Ok(())
    }

    /// Renames what subpatch nodes give to the parameter.
    fn rename_bindings(&self, patch: &mut Patch, file: &Path, family: &[String], [old, new]: [&String; 2]) {
        for node in patch.nodes.values_mut() {
            let subpatch = self.catalog.subpatch_of(node).map(|written| paths::beside(file, written));
            if !subpatch.is_some_and(|subpatch| self.is_one_of(family, &subpatch)) {
                continue;
            }
            if let Some(Value::Map(given)) = node.fields.get_mut("params")
                && let Some(place) = given.get_index_of(old)
            {
                let _ = given.replace_index(place, new.clone());
            }
            node.comments.rename("params", old, new);
            let old_lock = format!("params.{old}");
            for lock in node.locked.iter_mut().filter(|lock| **lock == old_lock) {
                *lock = format!("params.{new}");
            }
        }
    }

    /// A mixer as it is afterwards.
    pub fn mixer(&self, document: &MixerDocument, file: &Path) -> Outcome<MixerDocument> {
        match self.operation {
            Operation::Move(_) => document.edited(|mixer| {
                for bus in mixer.buses.0.values_mut() {
                    bus.effect = bus.effect.as_ref().map(|effect| self.path(file, effect));
                    for folder in bus.folders.iter_mut().flatten() {
                        *folder = self.routed(file, folder);
                    }
                }
                Ok(())
            }),
            Operation::RenameParam { family, old, new } => document.edited(|mixer| {
                self.rename_effect_param(mixer, file, family, [old, new]);
                Ok(())
            }),
            Operation::RenameBus { old, new }
                if document.file().buses.0.contains_key(old) && file == self.index.locate(MIXER_FILE) =>
            {
                document.with_bus_renamed(old, new)
            }
            Operation::RenameSnapshot { old, new }
                if document.file().snapshots.0.contains_key(old) && file == self.index.locate(MIXER_FILE) =>
            {
                document.with_snapshot_renamed(old, new)
            }
            _ => Ok(document.clone()),
        }
    }

    /// As [`Self::path`] for an entry of `folders`, where a cue may have no extension.
    fn routed(&self, file: &Path, written: &str) -> String {
        let cue = within(self.index.root(), &paths::beside(file, written)).unwrap_or_default();
        let patch = format!("{cue}.ron");
        // A recording that shares its name with a patch does not take the patch's entry along.
        let is_recording_meant = self.index.get(&patch).is_none();
        let names_it = |step: &&&Move| stem(&step.from) == cue && paths::is_audio(step.from.as_ref());
        let recording = || self.moves.values().find(names_it).filter(|_| is_recording_meant);
        match self.moved(&patch).or_else(|| Some(recording()?.to.clone())) {
            Some(moved) => paths::relative(&self.place_of(file), &self.index.locate(stem(&moved))),
            None => self.path(file, written),
        }
    }

    /// The buses whose effect is one of `family`.
    fn buses_with(&self, mixer: &MixerFile, file: &Path, family: &[String]) -> HashSet<String> {
        let is_it = |effect: &String| self.is_one_of(family, &paths::beside(file, effect));
        let buses = mixer.buses.0.iter().filter(|(_, bus)| bus.effect.as_ref().is_some_and(is_it));
        buses.map(|(name, _)| name.clone()).collect()
    }

    fn rename_effect_param(
        &self,
        mixer: &mut MixerFile,
        file: &Path,
        family: &[String],
        [old, new]: [&String; 2],
    ) {
        let buses = self.buses_with(mixer, file, family);
        for name in &buses {
            rename_key(&mut mixer::bus_mut(mixer, name).params, old, new);
        }
        mixer::change_overrides(mixer, |bus, values| {
            if buses.contains(bus) {
                rename_key(&mut values.params, old, new);
            }
        });
    }

    /// Changes a scene. `mixer` is the project's, which says whose parameter a `BusSet` sets.
    pub fn scene(&self, scene: &mut Scene, file: &Path, mixer: &MixerFile) {
        let own_mixer = self.index.locate(MIXER_FILE);
        let played_through = paths::beside(file, scene.mixer_mut().as_deref().unwrap_or(MIXER_FILE));
        match self.operation {
            Operation::Move(_) => {
                for written in scene.patches_mut() {
                    *written = self.path(file, written);
                }
                // With none named it uses the one beside it, which it must name once it is elsewhere.
                let beside =
                    within(self.index.root(), &played_through).and_then(|path| self.index.get(&path));
                let named = scene.mixer_mut();
                let moved = self.path(file, named.as_deref().unwrap_or(MIXER_FILE));
                if named.is_some() || beside.is_some() && moved != MIXER_FILE {
                    *named = Some(moved);
                }
            }
            Operation::RenameParam { family, old, new } => {
                let mut buses = self.buses_with(mixer, &own_mixer, family);
                buses.retain(|_| played_through == own_mixer);
                self.rename_in_events(scene.events_mut(), file, family, &buses, [old, new]);
            }
            Operation::RenameBus { old, new } if played_through == own_mixer => {
                scene.events_mut().iter_mut().for_each(|event| rename_bus_in(event, old, new));
            }
            Operation::RenameSnapshot { old, new } if played_through == own_mixer => {
                snapshots_in(scene).filter(|name| *name == old).for_each(|name| name.clone_from(new));
            }
            _ => {}
        }
    }

    fn rename_in_events(
        &self,
        events: &mut [Command],
        file: &Path,
        family: &[String],
        buses: &HashSet<String>,
        [old, new]: [&String; 2],
    ) {
        let mut plays = HashSet::new();
        for event in &mut *events {
            if let Command::Play { patch, id, params, .. } = event
                && self.is_one_of(family, &paths::beside(file, patch))
            {
                plays.extend(id.clone());
                params.iter_mut().for_each(|params| rename_key(params, old, new));
            }
        }
        for event in events {
            let name = match event {
                Command::Set { id, param, .. } if plays.contains(id) => param,
                Command::Trigger { id, trigger, .. } if plays.contains(id) => trigger,
                Command::BusSet { bus, param, .. } if buses.contains(bus) => param,
                _ => continue,
            };
            if name == old {
                name.clone_from(new);
            }
        }
    }
}

/// Each name of a snapshot in a scene's events.
pub(super) fn snapshots_in(scene: &mut Scene) -> impl Iterator<Item = &mut String> {
    scene.events_mut().iter_mut().filter_map(|event| match event {
        Command::Snapshot { name, .. } => name.as_mut(),
        Command::Blend { name, .. } => Some(name),
        _ => None,
    })
}

fn rename_bus_in(event: &mut Command, old: &str, new: &str) {
    use Command::*;
    let bus = match event {
        Play { bus, sends, .. } => {
            if let Some(sends) = sends.as_deref_mut() {
                rename_key(sends, old, new);
            }
            bus.as_mut()
        }
        EndTails { bus, .. } | Tempo { bus, .. } => bus.as_mut(),
        BusGain { bus, .. }
        | BusSet { bus, .. }
        | MuteBus { bus, .. }
        | UnmuteBus { bus, .. }
        | PauseBus { bus, .. }
        | ResumeBus { bus, .. }
        | Route { bus, .. }
        | Send { bus, .. } => Some(bus),
        _ => None,
    };
    if let Some(bus) = bus.filter(|bus| *bus == old) {
        new.clone_into(bus);
    }
}
