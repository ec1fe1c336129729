//! A bank as it was last loaded. Loading it again compiles only what has changed.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};
use std::hash::{DefaultHasher, Hasher};
use std::sync::Arc;

use patchcue_graph::{
    Compiler, Diagnostic, Files, MAX_FILE_BYTES, Place, Plan, Report, decode_long_text, decode_text,
};
use patchcue_nodes::Clip;

use super::{Bank, MixerDesign};
use crate::Settings;
use crate::named::kind_of;
use crate::scene::MAX_SCENE_BYTES;

pub const MIXER_FILE: &str = "mixer.ron";

/// A file that was read: its path, the limit it was read with, and the hash of what came back.
type Reading = (String, usize, u64);

/// What one file compiled to.
pub struct Item<T> {
    /// The last version that had no fault.
    pub good: Option<Arc<T>>,
    faults: Report,
    readings: Vec<Reading>,
}

#[derive(Default)]
pub struct Shelf {
    pub cues: BTreeMap<String, Item<Plan>>,
    pub mixer: Item<MixerDesign>,
}

/// Reads a bank for one load, and notes what it read.
struct Ledger<'a> {
    bank: &'a Bank,
    readings: RefCell<Vec<Reading>>,
    /// What each file holds now, so that one that many patches use is checked and decoded once.
    hashes: RefCell<HashMap<String, u64>>,
    clips: RefCell<HashMap<String, (Arc<Clip>, Reading)>>,
}

impl Shelf {
    /// Brings it up to date with `bank`. Gives the faults that are new. A file that is gone is
    /// dropped, unless `keeps_missing`: to an editor or a checkout, that is a step in saving it.
    pub fn refresh(
        &mut self,
        bank: &Bank,
        settings: &Settings,
        keeps_missing: bool,
    ) -> Result<Report, Report> {
        let paths = bank.list().map_err(|cause| Diagnostic::new(bank.name(), Place::File, cause))?;
        let (readings, hashes, clips) = Default::default();
        let ledger = Ledger { bank, readings, hashes, clips };
        let mut news = Report::default();
        if paths.iter().any(|path| path == MIXER_FILE) {
            self.mixer.refresh(&ledger, &mut news, || {
                let design = MixerDesign::load(&settings.registry, &ledger, settings.rate, MIXER_FILE)?;
                Ok(MixerDesign { path: bank.locate(MIXER_FILE), ..design })
            });
        } else if !keeps_missing {
            self.mixer = Item::default();
        }
        let compiler = Compiler::new(&settings.registry, &ledger, settings.rate);
        let mut earlier = std::mem::take(&mut self.cues);
        let mut room = settings.max_bank_bytes;
        for (name, path) in cues_among(bank, paths) {
            let mut item = earlier.remove(&name).unwrap_or_default();
            item.refresh(&ledger, &mut news, || {
                let plan = (room > 0).then(|| compiler.load(&path)).transpose()?;
                plan.filter(|plan| plan.bytes() <= room).ok_or_else(|| {
                    // The rest are not even compiled, and all are tried again on the next load.
                    room = 0;
                    ledger.readings.take();
                    let limit = settings.max_bank_bytes >> 20;
                    Diagnostic::new(
                        &path,
                        Place::File,
                        format!("it takes the bank past its limit of {limit} MiB"),
                    )
                    .help("lower `voices: (limit: ..)`, or raise `Settings::max_bank_bytes`")
                    .into()
                })
            });
            room = room.saturating_sub(item.good.as_ref().map_or(0, |plan| plan.bytes()));
            self.cues.insert(name, item);
        }
        if keeps_missing {
            for (name, mut item) in earlier.into_iter().filter(|(_, item)| item.good.is_some()) {
                item.refresh(&ledger, &mut news, || compiler.load(&format!("{name}.ron")));
                self.cues.insert(name, item);
            }
        }
        Ok(news)
    }

    /// All that is wrong with its files now.
    pub fn faults(&self, bank: &Bank) -> Report {
        let reports = self.cues.values().map(|item| &item.faults).chain([&self.mixer.faults]);
        let mut diagnostics: Vec<_> = reports.flat_map(|report| report.diagnostics.iter().cloned()).collect();
        diagnostics.extend(self.stray_buses(bank));
        Report { diagnostics }
    }

    /// A slip in a bus's name would let a sound escape the player's volume control.
    pub fn stray_buses(&self, bank: &Bank) -> impl Iterator<Item = Diagnostic> {
        self.cues.iter().filter_map(|(name, item)| {
            let (bus, buses) = (item.good.as_ref()?.bus(), &self.mixer.good.as_ref()?.buses);
            if bus.is_empty() || buses.contains_key(bus) {
                return None;
            }
            let path = format!("{name}.ron");
            let bytes = bank.read(&path, MAX_FILE_BYTES).unwrap_or_default();
            let fault =
                Diagnostic::new(&path, Place::Top("bus".into()), format!("{MIXER_FILE} has no bus `{bus}`"))
                    .suggest(bus, buses.keys().map(String::as_str));
            Some(in_bank(fault.locate(&decode_text(&bytes, &path).unwrap_or_default()), bank))
        })
    }
}

/// The name and path of each of `paths` that is neither a mixer nor a scene.
pub(super) fn cues_among(bank: &Bank, paths: Vec<String>) -> Vec<(String, String)> {
    let is_other = |path: &str| {
        let bytes = bank.read(path, MAX_SCENE_BYTES).unwrap_or_default();
        matches!(kind_of(&decode_long_text(&bytes, path).unwrap_or_default()).0, "Scene" | "Mixer")
    };
    let cues = paths.into_iter().filter(|path| path != MIXER_FILE && !is_other(path));
    cues.filter_map(|path| Some((path.strip_suffix(".ron")?.to_owned(), path))).collect()
}

/// Names the file as the user would find it.
fn in_bank(mut diagnostic: Diagnostic, bank: &Bank) -> Diagnostic {
    if !bank.name().is_empty() {
        diagnostic.file = format!("{}/{}", bank.name().trim_end_matches(['/', '\\']), diagnostic.file);
    }
    diagnostic
}

impl<T> Item<T> {
    fn refresh(&mut self, ledger: &Ledger, news: &mut Report, compile: impl FnOnce() -> Result<T, Report>) {
        if !self.readings.is_empty() && self.readings.iter().all(|reading| ledger.still_holds(reading)) {
            return;
        }
        let compiled = compile();
        self.readings = ledger.readings.take();
        self.faults = Report::default();
        match compiled {
            Ok(good) => self.good = Some(Arc::new(good)),
            Err(report) => self
                .faults
                .diagnostics
                .extend(report.diagnostics.into_iter().map(|one| in_bank(one, ledger.bank))),
        }
        news.diagnostics.extend_from_slice(&self.faults.diagnostics);
    }
}

impl<T> Default for Item<T> {
    fn default() -> Self {
        Self { good: None, faults: Report::default(), readings: Vec::new() }
    }
}

impl Ledger<'_> {
    fn still_holds(&self, (path, max_bytes, then): &Reading) -> bool {
        let mut hashes = self.hashes.borrow_mut();
        *hashes.entry(path.clone()).or_insert_with(|| hash(&self.bank.read(path, *max_bytes))) == *then
    }
}

fn hash(read: &Result<Vec<u8>, String>) -> u64 {
    let mut hasher = DefaultHasher::new();
    hasher.write(read.as_ref().map_or_else(|cause| cause.as_bytes(), Vec::as_slice));
    hasher.finish()
}

impl Files for Ledger<'_> {
    fn read(&self, path: &str, max_bytes: usize) -> Result<Vec<u8>, String> {
        let read = self.bank.read(path, max_bytes);
        self.readings.borrow_mut().push((path.to_owned(), max_bytes, hash(&read)));
        read
    }

    fn read_clip(&self, path: &str, max_bytes: usize) -> Result<Arc<Clip>, String> {
        if let Some((clip, reading)) =
            self.clips.borrow().get(path).filter(|(clip, _)| clip.bytes() <= max_bytes)
        {
            self.readings.borrow_mut().push(reading.clone());
            return Ok(clip.clone());
        }
        let clip = super::read_clip(self, path, max_bytes)?;
        let reading = self.readings.borrow().last().cloned();
        self.clips.borrow_mut().extend(reading.map(|reading| (path.to_owned(), (clip.clone(), reading))));
        Ok(clip)
    }
}
