//! Working out all that an operation does to a project's files, before any is touched.

use std::collections::{BTreeMap, HashMap};

use patchcue::{Registry, Scene};
use patchcue_graph::{Document, Report, decode_long_text};
use serde::{Deserialize, Serialize};

use super::refusals::check_moves;
use super::{Entry, EntryKind, Follower, Index, MIXER_FILE, Storage, read_text_file, split};
use crate::edit::Outcome;
use crate::edit::mixer::MixerDocument;
use crate::files::with_line_endings_of;

/// A file or a folder, and its new path.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Move {
    /// Where it is.
    pub from: String,
    /// Where it goes.
    pub to: String,
}

/// Something to do to a project as one step.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Operation {
    /// Moves or renames files and folders. All that name them follow.
    Move(Vec<Move>),
    /// Renames a patch's parameter or trigger, and all that give it a value follow.
    RenameParam {
        /// The patch, and then its presets, as [`Index::with_presets`] gives them.
        family: Vec<String>,
        /// The name that it has.
        old: String,
        /// The name that it gets.
        new: String,
    },
    /// Renames a bus, in the mixer and in the patches and scenes that name it.
    RenameBus {
        /// The name that it has.
        old: String,
        /// The name that it gets.
        new: String,
    },
    /// Gives each of these patches its bus, or with an empty name none.
    SetBus(BTreeMap<String, String>),
    /// Gives each of these patches its limit of voices.
    SetLimit(BTreeMap<String, u32>),
    /// Renames a snapshot, in the mixer and in the scenes that name it.
    RenameSnapshot {
        /// The name that it has.
        old: String,
        /// The name that it gets.
        new: String,
    },
}

/// One text file, before and after. The two may be alike, where it might have had to follow.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Rewrite {
    pub place: Move,
    pub before: Vec<u8>,
    pub after: Vec<u8>,
}

/// An operation, with all that it does to the files.
#[derive(Clone, Serialize, Deserialize)]
pub struct Change {
    pub(super) operation: Operation,
    pub(super) inverse: Operation,
    pub(super) rewrites: Vec<Rewrite>,
    /// The folders that its moves make, the innermost first.
    pub(super) new_folders: Vec<String>,
    /// Those that the change which it takes back had made. They go if they are left empty.
    pub(super) spare_folders: Vec<String>,
}

impl Operation {
    /// What it moves.
    pub fn moves(&self) -> &[Move] {
        if let Self::Move(moves) = self { moves } else { &[] }
    }

    /// What it does, in a few words.
    pub fn label(&self) -> String {
        let cues = |count: usize| if count == 1 { "a cue".into() } else { format!("{count} cues") };
        match self {
            Self::Move(moves) => match &moves[..] {
                [one] if split(&one.from).0 == split(&one.to).0 => format!("Rename {}", split(&one.from).1),
                [one] => format!("Move {}", split(&one.from).1),
                many => format!("Move {} files", many.len()),
            },
            Self::RenameParam { old, .. } => format!("Rename the parameter {old}"),
            Self::RenameBus { old, .. } => format!("Rename the bus {old}"),
            Self::RenameSnapshot { old, .. } => format!("Rename the snapshot {old}"),
            Self::SetBus(buses) => format!("Set the bus of {}", cues(buses.len())),
            Self::SetLimit(limits) => format!("Set the limit of {}", cues(limits.len())),
        }
    }

    fn inverse(&self, index: &Index) -> Self {
        match self.clone() {
            Self::Move(moves) => Self::Move(moves.iter().map(Move::reversed).collect()),
            Self::RenameParam { family, old, new } => Self::RenameParam { family, old: new, new: old },
            Self::RenameBus { old, new } => Self::RenameBus { old: new, new: old },
            Self::RenameSnapshot { old, new } => Self::RenameSnapshot { old: new, new: old },
            Self::SetBus(buses) => {
                let bus = |path: String| Some((path.clone(), index.get(&path)?.buses.concat()));
                Self::SetBus(buses.into_keys().filter_map(bus).collect())
            }
            Self::SetLimit(limits) => {
                let limit = |path: String| Some((path.clone(), index.get(&path)?.limit?));
                Self::SetLimit(limits.into_keys().filter_map(limit).collect())
            }
        }
    }

    /// The names that a file must hold somewhere if it is to follow.
    fn clues(&self) -> Vec<String> {
        match self {
            Self::Move(moves) => moves.iter().map(|step| split(&step.from).1.to_lowercase()).collect(),
            Self::RenameParam { family, .. } => {
                family.iter().map(|path| split(path).1.to_lowercase()).collect()
            }
            Self::RenameBus { old, .. } | Self::RenameSnapshot { old, .. } => {
                vec![format!("{old:?}").to_lowercase()]
            }
            Self::SetBus(_) | Self::SetLimit(_) => Vec::new(),
        }
    }
}

impl Move {
    fn reversed(&self) -> Self {
        Self { from: self.to.clone(), to: self.from.clone() }
    }
}

impl Change {
    /// Works out what `operation` does to the files that `index` has just seen. It writes nothing.
    pub fn plan(
        storage: &dyn Storage,
        index: &Index,
        registry: &Registry,
        operation: Operation,
    ) -> Outcome<Self> {
        check_moves(storage, index, operation.moves())?;
        let inverse = operation.inverse(index);
        let follower = Follower::new(index, &operation, registry);
        let back = Follower::new(index, &inverse, registry);
        let is_concerned = |entry: &Entry| match &operation {
            _ if entry.kind == EntryKind::Recording => false,
            Operation::SetBus(buses) => buses.contains_key(&entry.path),
            Operation::SetLimit(limits) => limits.contains_key(&entry.path),
            _ if matches!(entry.kind, EntryKind::Mixer | EntryKind::Scene | EntryKind::Damaged) => true,
            // One that names the new path already is noted too, so that undoing leaves it as it is.
            Operation::Move(_) => {
                let is_moved = |path: &String| follower.moved(path).or_else(|| back.moved(path)).is_some();
                is_moved(&entry.path) || entry.uses.iter().any(is_moved)
            }
            Operation::RenameParam { family, .. } => {
                let is_member = |path| index.get(path).is_some_and(|used| family.contains(&used.path));
                is_member(&entry.path) || entry.uses.iter().any(|path| is_member(path))
            }
            Operation::RenameBus { old, new } => entry.buses.contains(old) || entry.buses.contains(new),
            Operation::RenameSnapshot { .. } => false,
        };
        let mixer = read_text_file(storage, index.root(), MIXER_FILE).ok();
        let mixer = mixer.and_then(|bytes| MixerDocument::parse(&bytes, MIXER_FILE).ok()).unwrap_or_default();
        let planner =
            Planner { storage, index, registry, follower: &follower, mixer, clues: operation.clues() };
        let concerned = index.entries().iter().filter(|entry| is_concerned(entry));
        let rewrites = concerned.map(|entry| planner.rewrite(entry)).collect::<Outcome<Vec<_>>>()?;
        let new_folders = new_folders(index, operation.moves());
        Ok(Self { operation, inverse, rewrites, new_folders, spare_folders: Vec::new() })
    }

    /// Plans to take this change back, once it has been carried out. A file that has not been touched since gets
    /// its old bytes again. One that has been saved or added since keeps that work, and follows.
    pub fn plan_undo(&self, storage: &dyn Storage, index: &Index, registry: &Registry) -> Outcome<Self> {
        let mut inverse = self.inverse.clone();
        // A value that has been set again since is later work.
        match (&mut inverse, &self.operation, self.operation.inverse(index)) {
            (Operation::SetBus(old), Operation::SetBus(set), Operation::SetBus(now)) => {
                old.retain(|path, _| now.get(path) == set.get(path));
            }
            (Operation::SetLimit(old), Operation::SetLimit(set), Operation::SetLimit(now)) => {
                old.retain(|path, _| now.get(path) == set.get(path));
            }
            _ => {}
        }
        let mut undo = Self::plan(storage, index, registry, inverse)?;
        let done: HashMap<_, _> = self.rewrites.iter().map(|done| (&done.place.to, done)).collect();
        for rewrite in &mut undo.rewrites {
            if let Some(done) = done.get(&rewrite.place.from).filter(|done| done.after == rewrite.before) {
                rewrite.after.clone_from(&done.before);
            }
        }
        undo.spare_folders.clone_from(&self.new_folders);
        Ok(undo)
    }

    /// What it does.
    pub fn operation(&self) -> &Operation {
        &self.operation
    }

    /// The files whose text it changes, each by the path that it has afterwards, with its bytes before and after.
    pub fn rewritten(&self) -> impl Iterator<Item = (&str, [&[u8]; 2])> {
        let changed = self.rewrites.iter().filter(|rewrite| rewrite.before != rewrite.after);
        changed.map(|rewrite| (&*rewrite.place.to, [&*rewrite.before, &*rewrite.after]))
    }

    /// The same change, from its end to its start.
    pub(super) fn reversed(&self) -> Self {
        let reverse = |rewrite: &Rewrite| Rewrite {
            place: rewrite.place.reversed(),
            before: rewrite.after.clone(),
            after: rewrite.before.clone(),
        };
        Self {
            operation: self.inverse.clone(),
            inverse: self.operation.clone(),
            rewrites: self.rewrites.iter().map(reverse).collect(),
            new_folders: self.spare_folders.clone(),
            spare_folders: self.new_folders.clone(),
        }
    }
}

struct Planner<'a> {
    storage: &'a dyn Storage,
    index: &'a Index,
    registry: &'a Registry,
    follower: &'a Follower<'a>,
    mixer: MixerDocument,
    clues: Vec<String>,
}

impl Planner<'_> {
    fn rewrite(&self, entry: &Entry) -> Outcome<Rewrite> {
        let path = &entry.path;
        let before = read_text_file(self.storage, self.index.root(), path)
            .map_err(|cause| format!("Cannot read {path}: {cause}"))?;
        let text = self.new_text(entry, &before).map_err(|cause| format!("{path}: {cause}"))?;
        let after =
            text.map_or_else(|| before.clone(), |text| with_line_endings_of(&before, &text).into_bytes());
        let to = self.follower.moved(path).unwrap_or_else(|| path.clone());
        Ok(Rewrite { place: Move { from: path.clone(), to }, before, after })
    }

    /// Nothing, if the file stays as it is.
    fn new_text(&self, entry: &Entry, bytes: &[u8]) -> Outcome<Option<String>> {
        let file = self.index.locate(&entry.path);
        let cause = |report: Report| report.to_string();
        if entry.kind == EntryKind::Damaged {
            let text = String::from_utf8_lossy(bytes).to_lowercase();
            let is_moved = self.follower.moved(&entry.path).is_some();
            return match !is_moved && self.clues.iter().any(|clue| text.contains(clue)) {
                true => {
                    Err(format!("it may have to follow, but cannot be read: {}. Mend it first.", entry.about))
                }
                false => Ok(None),
            };
        }
        let text = decode_long_text(bytes, &entry.path).map_err(cause)?;
        match entry.kind {
            EntryKind::Mixer => {
                let before = MixerDocument::parse(bytes, &entry.path).map_err(cause)?;
                let after = self.follower.mixer(&before, &file)?;
                Ok((after != before).then(|| after.text().into()))
            }
            EntryKind::Scene => {
                let mut before = Scene::parse(&text, &entry.path).map_err(cause)?;
                let mut after = before.clone();
                self.follower.scene(&mut after, &file, self.mixer.file());
                let is_same = after.mixer_mut() == before.mixer_mut() && after.events() == before.events();
                Ok((!is_same).then(|| after.to_string()))
            }
            _ => {
                let before = Document::parse(&text, &entry.path).map_err(cause)?;
                let mut after = before.clone();
                self.follower.document(&mut after, &file)?;
                if after == before {
                    return Ok(None);
                }
                let text = after.to_text(self.registry);
                // What could not be opened again must not replace what can.
                Document::parse(&text, &entry.path).map_err(cause)?;
                Ok(Some(text))
            }
        }
    }
}

fn new_folders(index: &Index, moves: &[Move]) -> Vec<String> {
    let above = moves.iter().flat_map(|step| step.to.match_indices('/').map(|(end, _)| &step.to[..end]));
    let distinct = std::collections::BTreeSet::from_iter(above);
    let new = distinct.into_iter().rev().map(str::to_owned);
    new.filter(|folder| !index.folders().contains(folder)).collect()
}
