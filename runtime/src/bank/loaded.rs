//! A bank as it was last loaded. Loading it again compiles only what has changed.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::sync::Arc;
use std::time::SystemTime;

use patchcue_graph::{Diagnostic, Files, Place, Plan, Report, nearest};

use super::loader::Loader;
use super::{Bank, MIXER_FILE, MixerDesign, open_recording};
use crate::project::{Digest, Project, Uses};
use crate::{Recording, Settings};

/// A capture counts as much as it takes at this rate, so that what loads at one rate loads at all.
const COUNTED_RATE: u64 = 48_000;

/// What one file compiled to.
pub struct Item<T> {
    /// The last version that had no fault.
    pub good: Option<Arc<T>>,
    /// The memory of each audio file in that version.
    clips: Vec<(Digest, usize)>,
    pub path: String,
    faults: Report,
    /// What the last try read, whether or not it went well.
    uses: Uses,
    /// For a recording on disk, which is too long to compare: its size and when it was saved.
    stamp: Option<(u64, SystemTime)>,
}

#[derive(Default)]
pub struct LoadedBank {
    pub cues: BTreeMap<String, Item<Plan>>,
    pub recordings: BTreeMap<String, Item<Recording>>,
    pub mixer: Item<MixerDesign>,
    /// What is wrong with the bank's list of files.
    listing_faults: Vec<Diagnostic>,
}

/// The memory that a bank may still take.
struct Room {
    bytes: usize,
    counted_clips: HashSet<Digest>,
}

impl LoadedBank {
    /// Brings it up to date with `bank`. Gives the faults that are new. A file that is gone is
    /// dropped, unless `keeps_missing`: to an editor or a checkout, that is a step in saving it.
    pub fn refresh(
        &mut self,
        bank: &Bank,
        settings: &Settings,
        keeps_missing: bool,
    ) -> Result<Report, Report> {
        let contents = bank.contents(settings)?;
        let project = Project::new(contents.archive.as_ref().map_or(bank, |(archive, _)| archive));
        let loader = contents.loader;
        let is_new = |fault: &&Diagnostic| !self.listing_faults.contains(fault);
        let mut news = Report { diagnostics: contents.faults.iter().filter(is_new).cloned().collect() };
        self.listing_faults = contents.faults;

        if let Some(path) = &contents.mixer {
            let compile = |files: &dyn Files| {
                let design = loader.mixer(settings, files, path)?;
                Ok(MixerDesign { path: bank.locate(path), ..design })
            };
            if !project.is_current(&self.mixer.uses) {
                self.mixer.replace(bank, project.track(compile), &mut news);
            }
        } else if !keeps_missing {
            self.mixer = Item::default();
        }

        let mut cues = contents.cues;
        // These hold their clips to the end, so that a renamed patch need not decode its own again.
        let mut earlier = std::mem::take(&mut self.cues);
        for (name, item) in earlier.iter().filter(|(_, item)| keeps_missing && item.good.is_some()) {
            cues.entry(name.clone()).or_insert_with(|| item.path.clone());
        }
        let mut room = Room { bytes: settings.max_bank_bytes, counted_clips: HashSet::new() };
        for (name, path) in cues {
            let mut item = earlier.remove(&name).unwrap_or_default();
            if item.path != path || !project.is_current(&item.uses) {
                item.replace(bank, room.compile(&project, loader, settings, &path), &mut news);
                item.path = path;
            }
            if let Some(plan) = &item.good {
                room.take(plan, &item.clips);
            }
            self.cues.insert(name, item);
        }
        let mut recordings = contents.recordings;
        for (name, item) in self.recordings.iter().filter(|(_, item)| keeps_missing && item.good.is_some()) {
            recordings.entry(name.clone()).or_insert_with(|| item.path.clone());
        }
        self.refresh_recordings(bank, &project, recordings, &mut news);
        Ok(news)
    }

    fn refresh_recordings(
        &mut self,
        bank: &Bank,
        files: &dyn Files,
        paths: BTreeMap<String, String>,
        news: &mut Report,
    ) {
        let mut earlier = std::mem::take(&mut self.recordings);
        let folder = bank.root().filter(|root| root.is_dir());
        for (name, path) in paths.into_iter().filter(|_| cfg!(feature = "decode")) {
            let mut item = earlier.remove(&name).unwrap_or_default();
            let metadata = folder.and_then(|folder| folder.join(&path).metadata().ok());
            let stamp = metadata.and_then(|metadata| Some((metadata.len(), metadata.modified().ok()?)));
            if item.path != path || folder.is_none() || stamp != item.stamp {
                let fault = |cause| Diagnostic::new(&path, Place::File, cause).into();
                item.replace(bank, (open_recording(files, &path).map_err(fault), Uses::default()), news);
                item.path = path;
                item.stamp = stamp;
            }
            self.recordings.insert(name, item);
        }
    }

    /// Those of all its cues.
    pub fn names(&self) -> impl Iterator<Item = String> {
        self.cues.keys().chain(self.recordings.keys()).cloned()
    }

    /// All that is wrong with its files now.
    pub fn faults(&self, bank: &Bank) -> Report {
        let reports = self.cues.values().map(|item| &item.faults).chain([&self.mixer.faults]);
        let reports = reports.chain(self.recordings.values().map(|item| &item.faults));
        let mut diagnostics = self.listing_faults.clone();
        diagnostics.extend(reports.flat_map(|report| report.diagnostics.iter().cloned()));
        diagnostics.extend(self.stray_buses(bank));
        Report { diagnostics }
    }

    /// A slip in a bus's name would let a sound escape the player's volume control.
    pub fn stray_buses(&self, bank: &Bank) -> impl Iterator<Item = Diagnostic> {
        let in_patches = self.cues.values().filter_map(|item| {
            let bus = item.good.as_ref()?.bus();
            let buses = &self.mixer.good.as_ref()?.buses;
            if bus.is_empty() || buses.contains_key(bus) {
                return None;
            }
            let message = format!("{MIXER_FILE} has no bus `{bus}`");
            let fault = Diagnostic::new(&item.path, Place::Top("bus".into()), message)
                .suggest(bus, buses.keys().map(String::as_str));
            #[cfg(feature = "compiler")]
            let fault = located(fault, bank);
            Some(bank.name_file(fault))
        });
        in_patches.chain(self.misspelt_folders().into_iter().map(|fault| bank.name_file(fault)))
    }

    /// A folder that the mixer routes may be in another bank, so only a near miss in this one is a fault.
    fn misspelt_folders(&self) -> Vec<Diagnostic> {
        let Some(mixer) = self.mixer.good.as_ref().filter(|mixer| !mixer.folders.is_empty()) else {
            return Vec::new();
        };
        let names: Vec<String> = self.names().collect();
        let folders = names.iter().flat_map(|name| name.match_indices('/').map(|(end, _)| &name[..end]));
        let known: BTreeSet<&str> = folders.chain(names.iter().map(String::as_str)).collect();
        let unrouted = || known.iter().copied().filter(|&path| !mixer.folders.contains_key(path));
        let fault = |folder: &String| {
            let near = nearest(folder, unrouted()).filter(|_| !known.contains(folder.as_str()))?;
            let message = format!("there is no folder or cue `{folder}`; did you mean `{near}`?");
            Some(Diagnostic::new(MIXER_FILE, Place::File, message))
        };
        mixer.folders.keys().filter_map(fault).collect()
    }
}

#[cfg(feature = "compiler")]
fn located(fault: Diagnostic, bank: &Bank) -> Diagnostic {
    let Ok(bytes) = bank.read(&fault.file, patchcue_graph::MAX_FILE_BYTES) else { return fault };
    let text = patchcue_graph::decode_text(&bytes, &fault.file).unwrap_or_default();
    fault.locate(&text)
}

impl Room {
    /// Once one cue does not fit, the rest are not even compiled. All are tried again on the next load.
    fn compile(
        &mut self,
        project: &Project<&Bank>,
        loader: Loader,
        settings: &Settings,
        path: &str,
    ) -> (Result<Plan, Report>, Uses) {
        if self.bytes > 0 {
            let (compiled, uses) = project.track(|files| loader.cue(settings, files, path));
            let clips = Vec::from_iter(uses.clips());
            if !compiled.as_ref().is_ok_and(|plan| self.cost(plan, &clips) > self.bytes) {
                return (compiled, uses);
            }
        }
        self.bytes = 0;
        let message = format!("it takes the bank past its limit of {} MiB", settings.max_bank_bytes >> 20);
        let fault = Diagnostic::new(path, Place::File, message)
            .help("use shorter audio files, split the bank, or raise `Settings::max_bank_bytes`");
        (Err(fault.into()), Uses::default())
    }

    /// What a plan adds to the bank: its own memory, and those of its `clips` that no other has.
    fn cost(&self, plan: &Plan, clips: &[(Digest, usize)]) -> usize {
        let captured = plan.clip_bytes().saturating_sub(clips.iter().map(|&(_, bytes)| bytes).sum());
        let captured = (captured as u64 * COUNTED_RATE / u64::from(plan.rate())) as usize;
        let new: HashSet<_> =
            clips.iter().filter(|(digest, _)| !self.counted_clips.contains(digest)).collect();
        plan.bytes() - plan.clip_bytes() + captured + new.iter().map(|&(_, bytes)| bytes).sum::<usize>()
    }

    fn take(&mut self, plan: &Plan, clips: &[(Digest, usize)]) {
        self.bytes = self.bytes.saturating_sub(self.cost(plan, clips));
        self.counted_clips.extend(clips.iter().map(|&(digest, _)| digest));
    }
}

impl<T> Item<T> {
    fn replace(&mut self, bank: &Bank, (compiled, uses): (Result<T, Report>, Uses), news: &mut Report) {
        self.faults = Report::default();
        match compiled {
            Ok(good) => {
                self.good = Some(Arc::new(good));
                self.clips = uses.clips().collect();
            }
            Err(report) => {
                self.faults.diagnostics.extend(report.diagnostics.into_iter().map(|one| bank.name_file(one)));
            }
        }
        self.uses = uses;
        news.diagnostics.extend_from_slice(&self.faults.diagnostics);
    }
}

impl<T> Default for Item<T> {
    fn default() -> Self {
        Self {
            good: None,
            clips: Vec::new(),
            path: String::new(),
            faults: Report::default(),
            uses: Uses::default(),
            stamp: None,
        }
    }
}
