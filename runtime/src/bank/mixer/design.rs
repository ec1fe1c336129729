//! A mixer that has been checked, with a plan for each of its effects.

use std::sync::Arc;

use indexmap::IndexMap;
use patchcue_graph::limits::{MAX_MEMORY_BYTES, nominal_bytes};
use patchcue_graph::{Decimal, Plan, Report, packed};

use super::{BusDesign, Control, MASTER, MAX_BUSES, MixerModule, SnapshotDesign};
use crate::link::Key;
use crate::project::spelling::{without_audio_extension, without_ron};

/// Sends and duckings, each of which costs time in every block.
const MAX_ROUTES: usize = 4096;
/// 48 dB.
const MAX_GAIN: f32 = 251.0;
const MAX_SECONDS: f32 = 3600.0;

#[derive(Clone)]
pub struct MixerDesign {
    /// The file that a recorded scene names for it.
    pub path: String,
    /// Each before all that it feeds. They name each other by their place here.
    pub buses: IndexMap<String, BusDesign>,
    pub snapshots: IndexMap<String, SnapshotDesign>,
    /// The name of the bus that each folder or cue plays on.
    pub folders: IndexMap<String, String>,
    /// What the host has put before the names of its bank's cues, and so before those of the folders.
    #[cfg(feature = "link")]
    pub prefix: String,
    /// What it was made from.
    pub module: MixerModule,
    /// By path.
    pub effects: IndexMap<String, Arc<Plan>>,
}

/// Where a mixer is wrong.
#[derive(Clone, Copy)]
pub(super) enum MixerPart<'a> {
    Bus(&'a str),
    Snapshot(&'a str),
}

/// An error is what is wrong.
type Checked<T = ()> = Result<T, String>;

/// Gives the plan of the effect at a path.
type LoadEffect<'a> = &'a dyn Fn(&str) -> Result<Arc<Plan>, Report>;

impl Default for MixerDesign {
    fn default() -> Self {
        Self {
            path: String::new(),
            buses: IndexMap::from_iter([(MASTER.into(), BusDesign::default())]),
            snapshots: IndexMap::new(),
            folders: IndexMap::new(),
            #[cfg(feature = "link")]
            prefix: String::new(),
            module: MixerModule::default(),
            effects: IndexMap::new(),
        }
    }
}

impl MixerDesign {
    /// The mixer of a module that nothing vouches for.
    pub fn of_module(module: MixerModule, path: &str, load: LoadEffect) -> Result<Self, Report> {
        let damaged = |cause: &str| packed::unusable(path, format!("the mixer is damaged: {cause}")).into();
        let ends_in_master = module.buses.last().is_some_and(|(name, _)| name == MASTER);
        if !ends_in_master || module.buses.len() > MAX_BUSES || module.buses.contains_key("") {
            return Err(damaged("its list of buses is wrong"));
        }
        Self::new(module, path, load, &|(MixerPart::Bus(name) | MixerPart::Snapshot(name)), message| {
            damaged(&format!("\"{name}\": {message}"))
        })
    }

    pub(super) fn new(
        module: MixerModule,
        path: &str,
        load: LoadEffect,
        fault: &dyn Fn(MixerPart, String) -> Report,
    ) -> Result<Self, Report> {
        let mut design = Self { path: path.to_owned(), buses: IndexMap::new(), ..Self::default() };
        let mut routes = 0;
        let mut bytes = 0;
        for (place, (name, bus)) in module.buses.iter().enumerate() {
            let mut effect = None;
            if let Some((path, values)) = &bus.effect {
                if !design.effects.contains_key(path) {
                    let plan = load(path)?;
                    bytes += plan.clip_bytes();
                    design.effects.insert(path.clone(), plan);
                }
                let plan = &design.effects[path];
                bytes += nominal_bytes(plan.voice_bytes(), plan.rate());
                effect = Some((plan.clone(), values.clone()));
            }
            routes += bus.sends.len() + bus.ducks.len();
            if bytes > MAX_MEMORY_BYTES || routes > MAX_ROUTES {
                let limit = MAX_MEMORY_BYTES >> 20;
                let message =
                    format!("a mixer has up to {MAX_ROUTES} sends and duckings, and {limit} MiB of effects");
                return Err(fault(MixerPart::Bus(name), message));
            }
            let BusDesign { parent, gain, sends, ducks, distance_send, .. } = bus.clone();
            let bus = BusDesign { parent, gain, sends, effect, ducks, distance_send };
            check_bus(&bus, place, module.buses.len())
                .map_err(|message| fault(MixerPart::Bus(name), message))?;
            design.buses.insert(name.clone(), bus);
        }
        for (name, snapshot) in &module.snapshots {
            let snapshot = design
                .snapshot(name, snapshot)
                .map_err(|message| fault(MixerPart::Snapshot(name), message))?;
            design.snapshots.insert(name.clone(), snapshot);
        }
        for (folder, &bus) in &module.folders {
            let no_bus = || fault(MixerPart::Bus(folder), "it is routed to no bus".into());
            design.folders.insert(folder.clone(), module.buses.get_index(bus).ok_or_else(no_bus)?.0.clone());
        }
        Ok(Self { module, ..design })
    }

    /// The bus of the innermost folder that holds a cue, or no name.
    pub fn bus_of(&self, cue: &str) -> &str {
        let cue = without_ron(cue).or(without_audio_extension(cue)).unwrap_or(cue);
        let ends = [cue.len()].into_iter().chain(cue.rmatch_indices('/').map(|(end, _)| end)).chain([0]);
        ends.into_iter().find_map(|end| self.folders.get(&cue[..end])).map_or("", String::as_str)
    }

    fn snapshot(&self, name: &str, snapshot: &SnapshotDesign) -> Checked<SnapshotDesign> {
        within("time", snapshot.time, MAX_SECONDS)?;
        let mut settings = snapshot.settings.clone();
        settings.sort_unstable_by_key(|setting| (setting.bus, setting.control));
        let mut last = None;
        for setting in &mut settings {
            if last.replace((setting.bus, setting.control)) == Some((setting.bus, setting.control)) {
                return Err("it sets one value twice".into());
            }
            let (_, bus) = self.buses.get_index(setting.bus).ok_or("it sets no bus")?;
            setting.otherwise = match setting.control {
                Control::Gain => {
                    within("gain", setting.value, MAX_GAIN)?;
                    bus.gain
                }
                Control::Send(send) => {
                    within("sends", setting.value, MAX_GAIN)?;
                    bus.sends.get(send).ok_or("it sets no send")?.1
                }
                Control::Param(param) => {
                    let (plan, values) = bus.effect.as_ref().ok_or("it sets no effect")?;
                    check_value(plan, param, setting.value)?;
                    values[param]
                }
            };
        }
        Ok(SnapshotDesign { key: Key::of(name), time: snapshot.time, settings })
    }
}

fn check_bus(bus: &BusDesign, place: usize, bus_count: usize) -> Checked {
    let later = place + 1..bus_count;
    let mut fed = bus.parent.iter().chain(bus.sends.iter().map(|(to, _)| to));
    if bus.parent.is_none() != later.is_empty() || !fed.all(|to| later.contains(to)) {
        return Err("it does not lead to the master".into());
    }
    if let Some((plan, values)) = &bus.effect {
        if values.len() != plan.params().len() {
            return Err("its effect has other parameters".into());
        }
        values.iter().enumerate().try_for_each(|(param, &value)| check_value(plan, param, value))?;
    }
    within("gain", bus.gain, MAX_GAIN)?;
    bus.sends.iter().try_for_each(|&(_, gain)| within("sends", gain, MAX_GAIN))?;
    if let Some(send) = bus.distance_send {
        if send.to >= bus_count {
            return Err("it sends to no bus".into());
        }
        within("near", send.near, MAX_GAIN)?;
        within("far", send.far, MAX_GAIN)?;
    }
    for duck in &bus.ducks {
        if duck.by == place {
            return Err("it cannot be ducked by itself".into());
        }
        if duck.by >= bus_count {
            return Err("it is ducked by no bus".into());
        }
        within("gain", duck.gain, 1.0)?;
        within("threshold", duck.threshold, 1.0)?;
        within("attack", duck.attack, MAX_SECONDS)?;
        within("release", duck.release, MAX_SECONDS)?;
    }
    Ok(())
}

fn check_value(plan: &Plan, index: usize, value: f32) -> Checked {
    let (name, param) = plan.params().get_index(index).ok_or("it sets no parameter")?;
    match param.accept(value) == Some(value) {
        true => Ok(()),
        false => {
            let [value, min, max] = [value, param.min, param.max].map(Decimal);
            Err(format!("`{name}` is {value}, and must be from {min} to {max}"))
        }
    }
}

fn within(field: &str, value: f32, max: f32) -> Checked {
    match (0.0..=max).contains(&value) {
        true => Ok(()),
        false => Err(format!("`{field}` is {}, and must be from 0 to {}", Decimal(value), Decimal(max))),
    }
}
