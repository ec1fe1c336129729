//! From `mixer.ron` to a module: its buses in order, and each name as a place.

use std::collections::HashMap;
use std::sync::Arc;

use indexmap::IndexMap;
use patchcue_graph::{
    Compiler, Diagnostic, Files, MAX_FILE_BYTES, Param, Place, Report, Resolved, RonFile, decode_text,
    path_beside,
};
use petgraph::algo::toposort;
use petgraph::graph::{DiGraph, NodeIndex};

use super::design::MixerPart;
use super::{
    BusDesign, Control, DistanceSend, DuckDesign, MASTER, MAX_BUSES, MixerDesign, MixerModule, Setting,
    SnapshotDesign,
};
use crate::Named;
use crate::bank::mixer_file::{BusFile, MixerFile, OverrideFile, SnapshotFile};
use crate::file_part::Part;
use crate::link::Key;
use crate::project::spelling::{composed, without_audio_extension, without_ron};
use crate::{Error, Registry};

type Params = IndexMap<String, Param>;

impl MixerDesign {
    pub fn load(registry: &Registry, files: &dyn Files, rate: u32, path: &str) -> Result<Self, Report> {
        let bytes =
            files.read(path, MAX_FILE_BYTES).map_err(|cause| Diagnostic::new(path, Place::File, cause))?;
        let source = RonFile { file: path, text: &decode_text(&bytes, path)? };
        let module = compile(registry, files, source)?;
        let compiler = Compiler::new(registry, files, rate).with_input();
        Self::new(module, path, &|effect| compiler.load(effect).map(Arc::new), &|part, message| match part {
            MixerPart::Bus(name) => Part::Bus(name).fault(source, message),
            MixerPart::Snapshot(name) => Part::Snapshot(name).fault(source, message),
        })
    }
}

fn compile(registry: &Registry, files: &dyn Files, source: RonFile) -> Result<MixerModule, Report> {
    let MixerFile { buses: Named(mut written), snapshots, .. } = source.read()?;
    written.entry(MASTER.into()).or_default();
    let written = in_order(written, source)?;

    let mut module = MixerModule::default();
    let mut effects = HashMap::<String, Params>::new();
    for (name, bus) in &written {
        let fault = |error| Part::Bus(name).fault(source, error);
        let mut effect = None;
        if let Some(relative) = &bus.effect {
            let path = path_beside(source.file, relative);
            if !effects.contains_key(&path) {
                let unreadable = |cause| fault(Error::Invalid(format!("cannot read {relative:?}: {cause}")));
                files.read(&path, MAX_FILE_BYTES).map_err(unreadable)?;
                effects.insert(path.clone(), params_of(Resolved::load(registry, files, &path))?);
            }
            effect = effects.get_key_value(&path);
        }
        module.buses.insert(name.clone(), bus_design(name, bus, effect, &written).map_err(fault)?);
    }
    for (name, written) in &snapshots.0 {
        let snapshot = snapshot_design(written, &module.buses, &effects);
        module
            .snapshots
            .insert(name.clone(), snapshot.map_err(|error| Part::Snapshot(name).fault(source, error))?);
    }
    for (place, (name, bus)) in written.iter().enumerate() {
        for folder in bus.folders.iter().flatten() {
            let path = composed(&path_beside(source.file, folder));
            let cue = without_ron(&path).or(without_audio_extension(&path)).unwrap_or(&path);
            if module.folders.insert(cue.to_owned(), place).is_some() {
                return Err(Part::Bus(name).fault(source, format!("`{folder}` is routed twice")));
            }
        }
    }
    Ok(module)
}

fn params_of(effect: Resolved) -> Result<Params, Report> {
    let faults = effect.faults();
    if faults.diagnostics.is_empty() { Ok(effect.root().params().clone()) } else { Err(faults) }
}

fn parent_of<'a>(name: &str, bus: &'a BusFile) -> Option<&'a str> {
    bus.parent.as_deref().or((name != MASTER).then_some(MASTER))
}

fn in_order(
    mut buses: IndexMap<String, BusFile>,
    source: RonFile,
) -> Result<IndexMap<String, BusFile>, Report> {
    let mut routes = DiGraph::<(), ()>::new();
    buses.keys().for_each(|_| _ = routes.add_node(()));
    for (from, (name, bus)) in buses.iter().enumerate() {
        if from == MAX_BUSES || name.is_empty() {
            return Err(Part::Bus(name)
                .fault(source, format!("a mixer has up to {MAX_BUSES} buses, each with a name")));
        }
        for to in parent_of(name, bus).into_iter().chain(bus.sends.0.keys().map(String::as_str)) {
            let to = place(&buses, to).map_err(|error| Part::Bus(name).fault(source, error))?;
            routes.add_edge(NodeIndex::new(from), NodeIndex::new(to), ());
        }
    }
    let names: Vec<String> = buses.keys().cloned().collect();
    let order = toposort(&routes, None).map_err(|cycle| {
        Part::Bus(&names[cycle.node_id().index()])
            .fault(source, "its `parent` or `sends` are part of a cycle")
    })?;
    Ok(order.into_iter().filter_map(|bus| buses.swap_remove_entry(&names[bus.index()])).collect())
}

/// `effect` is the path and parameters of the bus's effect.
fn bus_design(
    name: &str,
    bus: &BusFile,
    effect: Option<(&String, &Params)>,
    all: &IndexMap<String, BusFile>,
) -> Result<BusDesign<String>, Error> {
    let params = effect.map(|(_, params)| params);
    let mut values: Vec<f32> =
        params.into_iter().flat_map(Params::values).map(|param| param.default).collect();
    for (param, value) in &bus.params.0 {
        let (param, value) = value.resolve(param, params.ok_or_else(no_effect)?)?;
        values[param] = value;
    }
    let sends = bus.sends.0.iter().map(|(to, &gain)| Ok((place(all, to)?, gain)));
    let ducks = bus.ducked_by.0.iter().map(|(by, duck)| {
        Ok(DuckDesign {
            by: place(all, by)?,
            gain: duck.gain(),
            threshold: duck.threshold(),
            attack: duck.attack(),
            release: duck.release(),
        })
    });
    let distance_send = bus.distance_send.as_ref().map(|send| {
        Ok::<_, Error>(DistanceSend { to: place(all, &send.to)?, near: send.near(), far: send.far() })
    });
    Ok(BusDesign {
        distance_send: distance_send.transpose()?,
        parent: parent_of(name, bus).map(|parent| place(all, parent)).transpose()?,
        gain: bus.gain.unwrap_or(1.0),
        sends: sends.collect::<Result<_, Error>>()?,
        effect: effect.map(|(path, _)| (path.clone(), values)),
        ducks: ducks.collect::<Result<_, Error>>()?,
    })
}

fn snapshot_design(
    snapshot: &SnapshotFile,
    buses: &IndexMap<String, BusDesign<String>>,
    effects: &HashMap<String, Params>,
) -> Result<SnapshotDesign, Error> {
    let mut settings = Vec::new();
    for (name, OverrideFile { gain, params, sends }) in &snapshot.buses.0 {
        let bus = place(buses, name)?;
        let mut set = |control, value| settings.push(Setting { bus, control, value, otherwise: 0.0 });
        if let Some(gain) = *gain {
            set(Control::Gain, gain);
        }
        for (to, &gain) in &sends.0 {
            let target = place(buses, to)?;
            let missing =
                || Error::Invalid(format!("bus \"{name}\" has no send to \"{to}\": give it one of 0"));
            let send = buses[bus].sends.iter().position(|&(to, _)| to == target).ok_or_else(missing)?;
            set(Control::Send(send), gain);
        }
        for (param, value) in &params.0 {
            let (path, _) = buses[bus].effect.as_ref().ok_or_else(no_effect)?;
            let (param, value) = value.resolve(param, &effects[path])?;
            set(Control::Param(param), value);
        }
    }
    Ok(SnapshotDesign { key: Key::NONE, time: snapshot.time(), settings })
}

fn place<T>(buses: &IndexMap<String, T>, name: &str) -> Result<usize, Error> {
    buses.get_index_of(name).ok_or_else(|| Error::unknown("bus", name, buses.keys()))
}

fn no_effect() -> Error {
    Error::Invalid("`params` are those of an `effect`, and the bus has none".into())
}
