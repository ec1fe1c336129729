//! A mixer that has been checked, with its buses in the order in which they are rendered.

use std::collections::HashMap;
use std::sync::Arc;

use indexmap::IndexMap;
use patchcue_graph::limits::{MAX_MEMORY_BYTES, nominal_bytes};
use patchcue_graph::{
    Compiler, Diagnostic, Files, MAX_FILE_BYTES, Place, Plan, Report, decode_text, path_beside,
};
use petgraph::algo::toposort;
use petgraph::graph::{DiGraph, NodeIndex};

use super::mixer_file::{BusFile, MixerFile, OverrideFile, SnapshotFile};
use crate::control::resolve_param;
use crate::link::Key;
use crate::named::{Named, Part, Source};
use crate::{Error, ParamValue, Registry};

/// The bus that all others end in.
pub const MASTER: &str = "master";
pub const MAX_BUSES: usize = 1024;
/// Sends and duckings, each of which costs time in every block.
const MAX_ROUTES: usize = 4096;
/// 48 dB.
const MAX_GAIN: f32 = 251.0;
const MAX_SECONDS: f32 = 3600.0;

pub struct MixerDesign {
    /// The file that a recorded scene names for it.
    pub path: String,
    /// Each before all that it feeds. They name each other by their place here.
    pub buses: IndexMap<String, BusDesign>,
    pub snapshots: IndexMap<String, SnapshotDesign>,
}

pub struct BusDesign {
    pub parent: Option<usize>,
    pub gain: f32,
    pub sends: Vec<(usize, f32)>,
    /// A patch, and the value of each of its parameters.
    pub effect: Option<(Arc<Plan>, Vec<f32>)>,
    pub ducks: Vec<DuckDesign>,
}

#[derive(Clone, Copy)]
pub struct DuckDesign {
    pub by: usize,
    pub gain: f32,
    pub threshold: f32,
    pub attack: f32,
    pub release: f32,
}

#[derive(Clone)]
pub struct SnapshotDesign {
    pub key: Key,
    pub time: f32,
    pub settings: Vec<Setting>,
}

/// One value that a snapshot changes.
#[derive(Clone, Copy)]
pub struct Setting {
    pub bus: usize,
    pub control: Control,
    pub value: f32,
    pub otherwise: f32,
}

#[derive(Clone, Copy)]
pub enum Control {
    Gain,
    Send(usize),
    Param(usize),
}

impl Default for BusDesign {
    fn default() -> Self {
        Self { parent: None, gain: 1.0, sends: Vec::new(), effect: None, ducks: Vec::new() }
    }
}

impl Default for MixerDesign {
    fn default() -> Self {
        let buses = IndexMap::from_iter([(MASTER.into(), BusDesign::default())]);
        Self { path: String::new(), buses, snapshots: IndexMap::new() }
    }
}

impl MixerDesign {
    pub fn load(registry: &Registry, files: &dyn Files, rate: u32, path: &str) -> Result<Self, Report> {
        let bytes =
            files.read(path, MAX_FILE_BYTES).map_err(|cause| Diagnostic::new(path, Place::File, cause))?;
        let source = Source { file: path, text: &decode_text(&bytes, path)? };
        let MixerFile { buses: Named(mut written), snapshots, .. } =
            source.parse(|file: &MixerFile| file.version)?;
        written.entry(MASTER.into()).or_default();
        let written = in_order(written, source)?;

        let compiler = Compiler::new(registry, files, rate).with_input();
        let mut design = Self { path: path.to_owned(), buses: IndexMap::new(), snapshots: IndexMap::new() };
        let (mut plans, mut routes, mut bytes) = (HashMap::<String, Arc<Plan>>::new(), 0, 0);
        for (name, bus) in &written {
            let load = |effect: &String| {
                let path = path_beside(path, effect);
                if let Some(plan) = plans.get(&path) {
                    return Ok(plan.clone());
                }
                let fault = |cause| source.fault(Part::Bus(name), format!("cannot read {effect:?}: {cause}"));
                files.read(&path, MAX_FILE_BYTES).map_err(fault)?;
                let plan = Arc::new(compiler.load(&path)?);
                bytes += plan.clip_bytes();
                Ok::<_, Report>(plans.entry(path).or_insert(plan).clone())
            };
            let effect = bus.effect.as_ref().map(load).transpose()?;
            bytes += effect.as_ref().map_or(0, |plan| nominal_bytes(plan.voice_bytes(), rate));
            routes += bus.sends.0.len() + bus.ducked_by.0.len();
            if bytes > MAX_MEMORY_BYTES || routes > MAX_ROUTES {
                let limit = MAX_MEMORY_BYTES >> 20;
                let message =
                    format!("a mixer has up to {MAX_ROUTES} sends and duckings, and {limit} MiB of effects");
                return Err(source.fault(Part::Bus(name), message));
            }
            let bus = bus_design(name, bus, effect, &written);
            design.buses.insert(name.clone(), bus.map_err(|error| source.fault(Part::Bus(name), error))?);
        }
        for (name, snapshot) in &snapshots.0 {
            let snapshot =
                design.snapshot(name, snapshot).map_err(|error| source.fault(Part::Snapshot(name), error))?;
            design.snapshots.insert(name.clone(), snapshot);
        }
        Ok(design)
    }

    fn snapshot(&self, name: &str, snapshot: &SnapshotFile) -> Result<SnapshotDesign, Error> {
        let mut settings = Vec::new();
        for (name, OverrideFile { gain, params, sends }) in &snapshot.buses.0 {
            let bus = place(&self.buses, name)?;
            let design = &self.buses[bus];
            let mut set =
                |control, value, otherwise| settings.push(Setting { bus, control, value, otherwise });
            if let Some(gain) = *gain {
                set(Control::Gain, within("gain", gain, MAX_GAIN)?, design.gain);
            }
            for (to, &gain) in &sends.0 {
                let target = place(&self.buses, to)?;
                let missing =
                    || Error::Invalid(format!("bus \"{name}\" has no send to \"{to}\": give it one of 0"));
                let send = design.sends.iter().position(|&(to, _)| to == target).ok_or_else(missing)?;
                set(Control::Send(send), within("sends", gain, MAX_GAIN)?, design.sends[send].1);
            }
            for (param, value) in &params.0 {
                let (plan, values) = design.effect.as_ref().ok_or_else(no_effect)?;
                let (param, value) = effect_value(plan, param, value.into())?;
                set(Control::Param(param), value, values[param]);
            }
        }
        Ok(SnapshotDesign { key: Key::of(name), time: within("time", snapshot.time, MAX_SECONDS)?, settings })
    }
}

fn parent_of<'a>(name: &str, bus: &'a BusFile) -> Option<&'a str> {
    bus.parent.as_deref().or((name != MASTER).then_some(MASTER))
}

fn in_order(
    mut buses: IndexMap<String, BusFile>,
    source: Source,
) -> Result<IndexMap<String, BusFile>, Report> {
    let mut routes = DiGraph::<(), ()>::new();
    buses.keys().for_each(|_| _ = routes.add_node(()));
    for (from, (name, bus)) in buses.iter().enumerate() {
        if from == MAX_BUSES || name.is_empty() {
            return Err(source
                .fault(Part::Bus(name), format!("a mixer has up to {MAX_BUSES} buses, each with a name")));
        }
        for to in parent_of(name, bus).into_iter().chain(bus.sends.0.keys().map(String::as_str)) {
            let to = place(&buses, to).map_err(|error| source.fault(Part::Bus(name), error))?;
            routes.add_edge(NodeIndex::new(from), NodeIndex::new(to), ());
        }
    }
    let names: Vec<String> = buses.keys().cloned().collect();
    let order = toposort(&routes, None).map_err(|cycle| {
        source
            .fault(Part::Bus(&names[cycle.node_id().index()]), "its `parent` or `sends` are part of a cycle")
    })?;
    Ok(order.into_iter().filter_map(|bus| buses.swap_remove_entry(&names[bus.index()])).collect())
}

fn bus_design(
    name: &str,
    bus: &BusFile,
    plan: Option<Arc<Plan>>,
    all: &IndexMap<String, BusFile>,
) -> Result<BusDesign, Error> {
    let mut effect = plan.map(|plan| {
        let defaults: Vec<f32> = plan.params().values().map(|param| param.default).collect();
        (plan, defaults)
    });
    for (param, value) in &bus.params.0 {
        let (plan, values) = effect.as_mut().ok_or_else(no_effect)?;
        let (param, value) = effect_value(plan, param, value.into())?;
        values[param] = value;
    }
    let sends = bus.sends.0.iter().map(|(to, &gain)| Ok((place(all, to)?, within("sends", gain, MAX_GAIN)?)));
    let ducks = bus.ducked_by.0.iter().map(|(by, duck)| {
        if by == name {
            return Err(Error::Invalid("it cannot be ducked by itself".into()));
        }
        Ok(DuckDesign {
            by: place(all, by)?,
            gain: within("gain", duck.gain, 1.0)?,
            threshold: within("threshold", duck.threshold, 1.0)?,
            attack: within("attack", duck.attack, MAX_SECONDS)?,
            release: within("release", duck.release, MAX_SECONDS)?,
        })
    });
    Ok(BusDesign {
        parent: parent_of(name, bus).map(|parent| place(all, parent)).transpose()?,
        gain: within("gain", bus.gain.unwrap_or(1.0), MAX_GAIN)?,
        sends: sends.collect::<Result<_, Error>>()?,
        effect,
        ducks: ducks.collect::<Result<_, _>>()?,
    })
}

fn effect_value(plan: &Plan, name: &str, value: ParamValue) -> Result<(usize, f32), Error> {
    let (index, value) = resolve_param(plan, name, value)?;
    let param = &plan.params()[index];
    match param.accept(value) == Some(value) {
        true => Ok((index, value)),
        false => Err(Error::Invalid(format!(
            "`{name}` is {value}, and must be from {} to {}",
            param.min, param.max
        ))),
    }
}

fn place<T>(buses: &IndexMap<String, T>, name: &str) -> Result<usize, Error> {
    buses.get_index_of(name).ok_or_else(|| Error::unknown("bus", name, buses.keys()))
}

fn within(field: &str, value: f32, max: f32) -> Result<f32, Error> {
    match (0.0..=max).contains(&value) {
        true => Ok(value),
        false => Err(Error::Invalid(format!("`{field}` is {value}, and must be from 0 to {max}"))),
    }
}

fn no_effect() -> Error {
    Error::Invalid("`params` are those of an `effect`, and the bus has none".into())
}
