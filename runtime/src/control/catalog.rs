//! What is loaded, and how a change to that reaches the renderer and then the game's threads.

use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};
use patchcue_graph::{Module, Plan, Planner};

use super::audio::Shared;
use super::globals::ParamNames;
use super::spares::top_up;
use crate::bank::{LoadedBank, MASTER, MAX_BUSES, MIXER_FILE, MixerDesign};
use crate::link::{BusControl, CueSlot, CueVersion, Message, Supply};
use crate::render::{BusInputs, CueTable, MixerGraph, Pool, Update};
use crate::{Bank, Recording, Settings, Speakers};

/// What game threads look names up in. A load replaces it whole. No name is ever taken away.
#[derive(Clone)]
pub struct Names {
    pub cues: IndexMap<String, Arc<CueSlot>>,
    pub buses: IndexMap<String, Arc<BusControl>>,
    pub mixer: Arc<MixerDesign>,
    pub params: ParamNames,
    pub speakers: Speakers,
}

impl Names {
    pub fn new(speakers: Speakers) -> Self {
        let mut names = Self {
            cues: IndexMap::new(),
            buses: IndexMap::new(),
            mixer: Arc::default(),
            params: ParamNames::default(),
            speakers,
        };
        names.add_bus(MASTER);
        names
    }

    fn add_bus(&mut self, name: &str) -> usize {
        let index = self.buses.len();
        let control = || Arc::new(BusControl { name: name.to_owned(), index, ..BusControl::default() });
        self.buses.entry(name.to_owned()).or_insert_with(control).index
    }

    /// The bus that a patch or a scene names, made if need be. Past the limit, that is the master.
    fn named_bus(names: &mut Arc<Self>, name: &str) -> usize {
        match names.buses.get_index_of(name) {
            Some(index) => index,
            None if name.is_empty() || names.buses.len() >= MAX_BUSES => 0,
            None => Arc::make_mut(names).add_bus(name),
        }
    }
}

/// What a cue's voices play.
#[derive(Clone)]
pub enum CueSource {
    Patch(Arc<Plan>),
    Recording(Arc<Recording>),
}

impl CueSource {
    fn is_that_of(&self, version: &CueVersion) -> bool {
        match self {
            Self::Patch(plan) => Arc::ptr_eq(plan, &version.plan),
            Self::Recording(own) => version.recording.as_ref().is_some_and(|other| Arc::ptr_eq(own, other)),
        }
    }
}

/// One bank that is loaded.
pub struct BankEntry {
    pub bank: Bank,
    pub compiled: LoadedBank,
    #[cfg(feature = "watch")]
    pub _watcher: Option<crate::bank::Watcher>,
}

/// A [`BankEntry`]. Held as a trait object, its code is left out of a program that loads none, as the web player.
pub trait AnyBank: Send {
    fn entry(&self) -> &BankEntry;
    fn entry_mut(&mut self) -> &mut BankEntry;
    /// What a name stands for, and the file that a scene finds it in.
    fn cue(&self, name: &str) -> Option<(CueSource, String)>;
}

impl AnyBank for BankEntry {
    fn entry(&self) -> &BankEntry {
        self
    }

    fn entry_mut(&mut self) -> &mut BankEntry {
        self
    }

    fn cue(&self, name: &str) -> Option<(CueSource, String)> {
        if let Some(item) = self.compiled.cues.get(name) {
            return Some((CueSource::Patch(item.good.clone()?), self.bank.locate(&format!("{name}.ron"))));
        }
        let item = self.compiled.recordings.get(name)?;
        Some((CueSource::Recording(item.good.clone()?), self.bank.locate(&item.path)))
    }
}

#[derive(Default)]
pub struct Catalog {
    /// By identity. Where two have a cue of one name, or a mixer, the later wins.
    pub banks: IndexMap<String, Box<dyn AnyBank>>,
    /// These win over all banks.
    pub installed: IndexMap<String, CueSource>,
    pub installed_mixer: Option<Arc<MixerDesign>>,
    /// What a connected editor plays in place of any of those.
    #[cfg(feature = "link")]
    pub edits: super::edits::Edits,
    /// Buses to be made that nothing loaded names.
    pub extra_buses: Vec<String>,
    /// What the game has changed those of its settings to.
    pub speakers: Option<Speakers>,
    /// The one plan of all recordings.
    silent_plan: Option<Arc<Plan>>,
    table_size: usize,
}

impl Catalog {
    /// What a name stands for, and the file that a scene finds it in.
    fn cue(&self, name: &str) -> Option<(CueSource, String)> {
        #[cfg(feature = "link")]
        if let Some(plan) = self.cue_edit(name) {
            return self.own_cue(name).map(|(_, path)| (CueSource::Patch(plan.clone()), path));
        }
        self.own_cue(name)
    }

    /// The same, with no editor's edits.
    pub fn own_cue(&self, name: &str) -> Option<(CueSource, String)> {
        let path = |source: &CueSource| match source {
            CueSource::Patch(plan) => plan.files().first().cloned().unwrap_or_default(),
            CueSource::Recording(_) => name.to_owned(),
        };
        let in_bank = || self.banks.values().rev().find_map(|loaded| loaded.cue(name));
        self.installed.get(name).map(|source| (source.clone(), path(source))).or_else(in_bank)
    }

    fn plan_of(&mut self, source: &CueSource, settings: &Settings) -> Arc<Plan> {
        let silent =
            || Planner::new(&settings.registry, settings.rate).plan_with_clips(Module::silent(), &[]);
        match source {
            CueSource::Patch(plan) => plan.clone(),
            CueSource::Recording(_) => {
                self.silent_plan.get_or_insert_with(|| Arc::new(silent().expect("it has no node"))).clone()
            }
        }
    }

    fn mixer(&self) -> Option<&Arc<MixerDesign>> {
        #[cfg(feature = "link")]
        if let Some(mixer) = self.mixer_edit() {
            return Some(mixer);
        }
        self.own_mixer()
    }

    pub fn own_mixer(&self) -> Option<&Arc<MixerDesign>> {
        self.installed_mixer.as_ref().or_else(|| {
            self.banks.values().rev().find_map(|loaded| loaded.entry().compiled.mixer.good.as_ref())
        })
    }

    /// Makes the mixer and the `cues` what the catalog now says. Gives the names of those that changed.
    pub fn publish(&mut self, cues: impl IntoIterator<Item = String>, shared: &Shared) -> Vec<String> {
        #[cfg(feature = "link")]
        shared.sender.journal.count_load();
        self.publish_uncounted(cues, shared)
    }

    /// The same, for a change that an editor need not hear of.
    pub fn publish_uncounted(
        &mut self,
        cues: impl IntoIterator<Item = String>,
        shared: &Shared,
    ) -> Vec<String> {
        let old = shared.names.load_full();
        let settings = &shared.settings;
        // Copied only if a name is new, so that replacing one cue does not cost more in a large game.
        let mut names = old.clone();
        let mut update = Update::default();
        let mut versions = Vec::new();
        let mut changed = Vec::new();
        let mut rerouted = Vec::new();
        if self.publish_mixer(&mut names) {
            changed.push(MIXER_FILE.into());
            rerouted.extend(names.cues.keys().cloned());
        }
        let mut seen = IndexSet::new();
        for name in cues.into_iter().chain(rerouted).filter(|name| seen.insert(name.clone())) {
            let cue = self.cue(&name).map(|(source, path)| {
                let plan = self.plan_of(&source, settings);
                let mixer = names.mixer.clone();
                let bus = if plan.bus().is_empty() { mixer.bus_of(&name) } else { plan.bus() };
                let bus = Names::named_bus(&mut names, bus);
                (source, path, plan, bus)
            });
            let current = names.cues.get(&name).and_then(|slot| slot.version.load_full());
            let is_same = match (&cue, current) {
                (Some((source, _, _, bus)), Some(version)) => {
                    source.is_that_of(&version) && *bus == version.bus.index
                }
                (cue, version) => cue.is_none() && version.is_none(),
            };
            if is_same {
                continue;
            }
            if !names.cues.contains_key(&name) {
                let slot = Arc::new(CueSlot::new(name.as_str().into(), names.cues.len()));
                Arc::make_mut(&mut names).cues.insert(name.clone(), slot);
            }
            let slot = names.cues[&name].clone();
            let version = cue.map(|(source, path, plan, bus)| {
                if !names.params.covers(&plan) {
                    Arc::make_mut(&mut names).params.add(&plan);
                }
                let cooldown = f64::from(plan.voices().cooldown) * f64::from(settings.rate);
                let supply = Supply::new(&plan, slot.demand.clone(), shared.voice_budget.clone(), settings);
                let (recording, supply) = match source {
                    CueSource::Patch(_) => (None, supply),
                    CueSource::Recording(recording) => (Some(recording), supply.on_demand()),
                };
                Arc::new(CueVersion {
                    recording,
                    path,
                    bus: names.buses[bus].clone(),
                    cooldown_frames: cooldown.round() as u64,
                    supply,
                    ..CueVersion::new(plan)
                })
            });
            update.pools.push((
                slot.index,
                version.clone().map(|version| Box::new(Pool::new(version, settings.level))),
            ));
            versions.push((slot, version));
            changed.push(name);
        }
        if names.cues.len() > self.table_size {
            self.table_size = names.cues.len().next_power_of_two();
            update.table = Some(CueTable::new(self.table_size));
        }
        if let Some(speakers) = self.speakers.filter(|&speakers| speakers != old.speakers) {
            Arc::make_mut(&mut names).speakers = speakers;
        }
        if names.buses.len() > old.buses.len() || names.speakers != old.speakers {
            update.bus_inputs =
                Some(BusInputs::new(names.buses.values(), names.speakers, (settings.rate, settings.level)));
        }
        if update.bus_inputs.is_some() || !Arc::ptr_eq(&names.mixer, &old.mixer) {
            update.mixer = Some(Box::new(MixerGraph::new(
                &names.mixer,
                names.buses.keys(),
                names.speakers,
                settings.level,
            )));
        }
        // A renderer for one play of one plan is not worth a thread.
        let replaces = versions.iter().any(|(slot, _)| slot.version.load().is_some());
        if replaces || !self.banks.is_empty() {
            shared.sender.reclaimer.keep_sweeping();
        } else {
            shared.sender.reclaimer.sweep();
        }
        // In this order, no call can name what the renderer has not yet been sent.
        if !changed.is_empty() || update.mixer.is_some() {
            shared.sender.send(Message::Update(Box::new(update)));
        }
        for (slot, version) in versions {
            slot.version.store(version);
            top_up(&slot, &shared.sender);
        }
        shared.names.store(names);
        changed
    }

    /// Gives whether the mixer has changed.
    fn publish_mixer(&mut self, names: &mut Arc<Names>) -> bool {
        for bus in std::mem::take(&mut self.extra_buses) {
            Names::named_bus(names, &bus);
        }
        let design = match self.mixer() {
            Some(design) if !Arc::ptr_eq(design, &names.mixer) => design.clone(),
            None if !names.mixer.path.is_empty() => Arc::default(),
            _ => return false,
        };
        let names = Arc::make_mut(names);
        design.buses.keys().rev().for_each(|name| _ = names.add_bus(name));
        for (plan, _) in design.buses.values().filter_map(|bus| bus.effect.as_ref()) {
            names.params.add(plan);
        }
        names.mixer = design;
        true
    }
}
