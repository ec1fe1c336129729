//! What is loaded, and how a change to that reaches the renderer and then the game's threads.

use std::sync::Arc;

use indexmap::IndexMap;
use patchcue_graph::Plan;

use super::audio::Shared;
use super::globals::ParamNames;
use super::spares::top_up;
use crate::Bank;
use crate::bank::{LoadedBank, MASTER, MAX_BUSES, MIXER_FILE, MixerDesign};
use crate::link::{BusControl, CueSlot, CueVersion, Message, Supply};
use crate::render::{BusInputs, CueTable, MixerGraph, Pool, Update};

/// What game threads look names up in. A load replaces it whole. No name is ever taken away.
#[derive(Clone)]
pub struct Names {
    pub cues: IndexMap<String, Arc<CueSlot>>,
    pub buses: IndexMap<String, Arc<BusControl>>,
    pub mixer: Arc<MixerDesign>,
    pub params: ParamNames,
}

impl Default for Names {
    fn default() -> Self {
        let mut names = Self {
            cues: IndexMap::new(),
            buses: IndexMap::new(),
            mixer: Arc::default(),
            params: ParamNames::default(),
        };
        names.add_bus(MASTER);
        names
    }
}

impl Names {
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
    /// The plan that a name stands for, and the file that a scene finds it in.
    fn cue(&self, name: &str) -> Option<(&Arc<Plan>, String)>;
}

impl AnyBank for BankEntry {
    fn entry(&self) -> &BankEntry {
        self
    }

    fn entry_mut(&mut self) -> &mut BankEntry {
        self
    }

    fn cue(&self, name: &str) -> Option<(&Arc<Plan>, String)> {
        Some((self.compiled.cues.get(name)?.good.as_ref()?, self.bank.locate(&format!("{name}.ron"))))
    }
}

#[derive(Default)]
pub struct Catalog {
    /// By identity. Where two have a cue of one name, or a mixer, the later wins.
    pub banks: IndexMap<String, Box<dyn AnyBank>>,
    /// These win over all banks.
    pub installed: IndexMap<String, Arc<Plan>>,
    pub installed_mixer: Option<Arc<MixerDesign>>,
    /// Buses to be made that nothing loaded names.
    pub extra_buses: Vec<String>,
    table_size: usize,
}

impl Catalog {
    /// The plan that a name stands for, and the file that a scene finds it in.
    fn cue(&self, name: &str) -> Option<(&Arc<Plan>, String)> {
        let in_bank = || self.banks.values().rev().find_map(|loaded| loaded.cue(name));
        self.installed
            .get(name)
            .map(|plan| (plan, plan.files().first().cloned().unwrap_or_default()))
            .or_else(in_bank)
    }

    fn mixer(&self) -> Option<&Arc<MixerDesign>> {
        self.installed_mixer.as_ref().or_else(|| {
            self.banks.values().rev().find_map(|loaded| loaded.entry().compiled.mixer.good.as_ref())
        })
    }

    /// Makes the mixer and the `cues` what the catalog now says. Gives the names of those that changed.
    pub fn publish(&mut self, cues: impl IntoIterator<Item = String>, shared: &Shared) -> Vec<String> {
        let old = shared.names.load_full();
        let settings = &shared.settings;
        // Copied only if a name is new, so that replacing one cue does not cost more in a large game.
        let mut names = old.clone();
        let mut update = Update::default();
        let mut versions = Vec::new();
        let mut changed = Vec::new();
        if self.publish_mixer(&mut names) {
            changed.push(MIXER_FILE.into());
        }
        for name in cues {
            let plan = self.cue(&name);
            let current = names.cues.get(&name).and_then(|slot| slot.version.load_full());
            if plan.as_ref().map(|(plan, _)| Arc::as_ptr(plan))
                == current.map(|version| Arc::as_ptr(&version.plan))
            {
                continue;
            }
            if !names.cues.contains_key(&name) {
                let slot = Arc::new(CueSlot::new(name.as_str().into(), names.cues.len()));
                Arc::make_mut(&mut names).cues.insert(name.clone(), slot);
            }
            let slot = names.cues[&name].clone();
            let version = plan.map(|(plan, path)| {
                if !names.params.covers(plan) {
                    Arc::make_mut(&mut names).params.add(plan);
                }
                let bus = Names::named_bus(&mut names, plan.bus());
                let cooldown = f64::from(plan.voices().cooldown) * f64::from(settings.rate);
                Arc::new(CueVersion {
                    path,
                    bus: names.buses[bus].clone(),
                    cooldown_frames: cooldown.round() as u64,
                    supply: Supply::new(plan, slot.demand.clone(), shared.voice_budget.clone(), settings),
                    ..CueVersion::new(plan.clone())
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
        if names.buses.len() > old.buses.len() {
            update.bus_inputs = Some(BusInputs::new(names.buses.values()));
        }
        if update.bus_inputs.is_some() || !Arc::ptr_eq(&names.mixer, &old.mixer) {
            update.mixer = Some(Box::new(MixerGraph::new(&names.mixer, names.buses.keys(), settings.level)));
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
