//! Edits to a mixer. Each leaves the routes whole: no name dangles, and no bus feeds itself.

use indexmap::{IndexMap, IndexSet};
use patchcue::mixer_file::{BusFile, MixerFile, OverrideFile};
use patchcue::{Named, OwnedValue};
use patchcue_graph::{Report, RonFile, decode_text};

use super::{Outcome, Undoable, unique};

/// The bus that all others end in. A file need not list it.
pub const MASTER: &str = "master";

/// A mixer, and the text that saving it would write.
#[derive(Clone, Debug, PartialEq)]
pub struct MixerDocument {
    file: MixerFile,
    text: String,
}

/// A value of a bus that a snapshot can replace.
#[derive(Clone, Debug, PartialEq)]
pub enum Control {
    /// Its fader.
    Gain,
    /// Its send to this bus.
    Send(String),
    /// This parameter of its effect.
    Param(String),
}

impl Default for MixerDocument {
    fn default() -> Self {
        let file = MixerFile { version: 1, buses: Named::default(), snapshots: Named::default() };
        Self { file, text: "Mixer(\n    version: 1,\n)\n".into() }
    }
}

impl Undoable for MixerDocument {
    fn size(&self) -> usize {
        self.file.buses.0.len() + self.file.snapshots.0.len() + 8
    }
}

impl MixerDocument {
    /// Reads the bytes of the file at `path`.
    pub fn parse(bytes: &[u8], path: &str) -> Result<Self, Report> {
        let text = decode_text(bytes, path)?.into_owned();
        Ok(Self { file: RonFile { file: path, text: &text }.read()?, text })
    }

    /// What it says.
    pub fn file(&self) -> &MixerFile {
        &self.file
    }

    /// With the comments and the layout that it was read with.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// A copy with `change` made to it.
    pub fn edited(&self, change: impl FnOnce(&mut MixerFile) -> Outcome) -> Outcome<Self> {
        self.edited_like(&self.text, change)
    }

    /// A copy in which a bus has another name, wherever it is named.
    pub fn with_bus_renamed(&self, old: &str, new: &str) -> Outcome<Self> {
        if old == MASTER {
            return Err("The master keeps its name.".into());
        }
        check_free(new, "bus", bus_names(&self.file).contains(new))?;
        self.edited_like(&self.text_with_key(old, new), |mixer| {
            rename_key(&mut mixer.buses, old, new);
            for bus in mixer.buses.0.values_mut() {
                rename_key(&mut bus.sends, old, new);
                rename_key(&mut bus.ducked_by, old, new);
                let named =
                    bus.parent.iter_mut().chain(bus.distance_send.iter_mut().map(|send| &mut send.to));
                named.filter(|name| *name == old).for_each(|name| new.clone_into(name));
            }
            for snapshot in mixer.snapshots.0.values_mut() {
                rename_key(&mut snapshot.buses, old, new);
                snapshot.buses.0.values_mut().for_each(|bus| rename_key(&mut bus.sends, old, new));
            }
            Ok(())
        })
    }

    /// A copy in which a snapshot has another name.
    pub fn with_snapshot_renamed(&self, old: &str, new: &str) -> Outcome<Self> {
        check_free(new, "snapshot", self.file.snapshots.0.contains_key(new))?;
        self.edited_like(&self.text_with_key(old, new), |mixer| {
            rename_key(&mut mixer.snapshots, old, new);
            Ok(())
        })
    }

    /// Comments are tied to keys, so they stay by an entry that is renamed only if the text has its new key.
    fn text_with_key(&self, old: &str, new: &str) -> String {
        self.text.replace(&format!("{old:?}:"), &format!("{new:?}:"))
    }

    /// `model` is the text that gives the comments and the layout.
    fn edited_like(&self, model: &str, change: impl FnOnce(&mut MixerFile) -> Outcome) -> Outcome<Self> {
        let mut file = self.file.clone();
        change(&mut file)?;
        if file == self.file {
            return Ok(self.clone());
        }
        let text = RonFile { file: "the mixer", text: model }.write("Mixer", &file);
        // What could not be opened again must never be saved.
        text.and_then(|text| Self::parse(text.as_bytes(), "the mixer")).map_err(|report| report.to_string())
    }
}

fn check_free(name: &str, sort: &str, is_taken: bool) -> Outcome {
    match name {
        "" => Err("A name cannot be empty.".into()),
        _ if is_taken => Err(format!("Another {sort} is called “{name}”.")),
        _ => Ok(()),
    }
}

/// Gives an entry another name, in its place. If that name is taken, nothing changes.
pub(crate) fn rename_key<T>(map: &mut Named<T>, old: &str, new: &str) {
    if let Some(index) = map.0.get_index_of(old) {
        let _ = map.0.replace_index(index, new.into());
    }
}

/// Every bus in the file's order, the master first.
pub fn bus_names(mixer: &MixerFile) -> IndexSet<&str> {
    [MASTER].into_iter().chain(mixer.buses.0.keys().map(String::as_str)).collect()
}

/// The bus that `name` feeds. The master has none.
pub fn parent_of<'m>(mixer: &'m MixerFile, name: &str) -> Option<&'m str> {
    let written = mixer.buses.0.get(name).and_then(|bus| bus.parent.as_deref());
    written.or((name != MASTER).then_some(MASTER))
}

/// Every bus with how far below the master it is: the master first, and each before its children.
/// Those that a fault cuts off from the master come last.
pub fn tree(mixer: &MixerFile) -> IndexMap<&str, usize> {
    let names = bus_names(mixer);
    let mut children = IndexMap::<_, Vec<_>>::new();
    for &name in &names {
        children.entry(parent_of(mixer, name)).or_default().push(name);
    }
    let mut tree = IndexMap::new();
    let mut open = vec![(MASTER, 0)];
    while let Some((name, depth)) = open.pop() {
        tree.insert(name, depth);
        let below = children.swap_remove(&Some(name)).unwrap_or_default();
        open.extend(below.into_iter().rev().filter(|&child| child != MASTER).map(|child| (child, depth + 1)));
    }
    for name in names {
        tree.entry(name).or_insert(1);
    }
    tree
}

/// `name`, and every bus that its sound reaches through parents and sends.
pub fn downstream<'m>(mixer: &'m MixerFile, name: &'m str) -> IndexSet<&'m str> {
    let mut reached = IndexSet::from([name]);
    let mut done = 0;
    while let Some(&bus) = reached.get_index(done) {
        reached.extend(parent_of(mixer, bus));
        reached.extend(mixer.buses.0.get(bus).iter().flat_map(|bus| bus.sends.0.keys()).map(String::as_str));
        done += 1;
    }
    reached
}

/// Whether `from` can feed `to` with no cycle.
pub fn can_feed(mixer: &MixerFile, from: &str, to: &str) -> bool {
    !downstream(mixer, to).contains(from)
}

fn check_feed(mixer: &MixerFile, from: &str, to: &str) -> Outcome {
    match can_feed(mixer, from, to) {
        true => Ok(()),
        false => Err(format!("“{from}” cannot feed “{to}”: its sound would come back to it.")),
    }
}

/// The bus, which is listed from now on if it is the master.
pub fn bus_mut<'m>(mixer: &'m mut MixerFile, name: &str) -> &'m mut BusFile {
    mixer.buses.0.entry(name.into()).or_default()
}

/// A name like `wanted` that no bus has.
pub fn free_bus_name(mixer: &MixerFile, wanted: &str) -> String {
    let names = bus_names(mixer);
    unique(wanted, |name| names.contains(name))
}

/// Makes `name` feed `parent`. If there is no such bus, it is added.
pub fn set_parent(mixer: &mut MixerFile, name: &str, parent: &str) -> Outcome {
    check_feed(mixer, name, parent)?;
    bus_mut(mixer, name).parent = (parent != MASTER).then(|| parent.into());
    Ok(())
}

/// Removes a bus. Its children and its folders go to its parent.
pub fn remove_bus(mixer: &mut MixerFile, name: &str) -> Outcome {
    let parent = parent_of(mixer, name).ok_or("The master cannot be removed.")?.to_owned();
    let Some(removed) = mixer.buses.0.shift_remove(name) else { return Ok(()) };
    if let Some(folders) = removed.folders.filter(|_| parent != MASTER) {
        bus_mut(mixer, &parent).folders.get_or_insert_default().extend(folders);
    }
    for bus in mixer.buses.0.values_mut() {
        if bus.parent.as_deref() == Some(name) {
            bus.parent.clone_from(&removed.parent);
        }
        bus.sends.0.shift_remove(name);
        bus.ducked_by.0.shift_remove(name);
        bus.distance_send.take_if(|send| send.to == name);
    }
    change_overrides(mixer, |bus, values| {
        values.sends.0.shift_remove(name);
        if bus == name {
            *values = OverrideFile::default();
        }
    });
    Ok(())
}

/// Adds a send.
pub fn add_send(mixer: &mut MixerFile, from: &str, to: &str, gain: f32) -> Outcome {
    check_feed(mixer, from, to)?;
    bus_mut(mixer, from).sends.0.insert(to.into(), gain);
    Ok(())
}

/// Removes a send, from the snapshots too.
pub fn remove_send(mixer: &mut MixerFile, from: &str, to: &str) {
    bus_mut(mixer, from).sends.0.shift_remove(to);
    change_overrides(mixer, |bus, values| {
        if bus == from {
            values.sends.0.shift_remove(to);
        }
    });
}

/// Gives a bus another effect, or none. The values that were for the old one go.
pub fn set_effect(mixer: &mut MixerFile, name: &str, effect: Option<String>) {
    let bus = bus_mut(mixer, name);
    if bus.effect == effect {
        return;
    }
    bus.effect = effect;
    bus.params.0.clear();
    change_overrides(mixer, |bus, values| {
        if bus == name {
            values.params.0.clear();
        }
    });
}

/// Plays a folder or a cue on this bus, and so on no other. With no bus, it is no longer listed.
pub fn route(mixer: &mut MixerFile, folder: &str, to: Option<&str>) {
    for bus in mixer.buses.0.values_mut() {
        if let Some(folders) = &mut bus.folders {
            folders.retain(|listed| listed != folder);
        }
        bus.folders.take_if(|folders| folders.is_empty());
    }
    if let Some(to) = to {
        bus_mut(mixer, to).folders.get_or_insert_default().push(folder.into());
    }
}

/// Changes what each snapshot says of each bus, and drops what that leaves empty.
pub(crate) fn change_overrides(mixer: &mut MixerFile, change: impl Fn(&str, &mut OverrideFile)) {
    for snapshot in mixer.snapshots.0.values_mut() {
        snapshot.buses.0.retain(|bus, values| {
            let was_empty = *values == OverrideFile::default();
            change(bus, values);
            was_empty || *values != OverrideFile::default()
        });
    }
}

impl Control {
    /// What is written for it: in a snapshot, or with none in the bus itself.
    pub fn get(&self, mixer: &MixerFile, snapshot: Option<&str>, bus: &str) -> Option<OwnedValue> {
        let (gain, sends, params) = match snapshot {
            Some(snapshot) => {
                let bus = mixer.snapshots.0.get(snapshot)?.buses.0.get(bus)?;
                (bus.gain, &bus.sends, &bus.params)
            }
            None => {
                let bus = mixer.buses.0.get(bus)?;
                (bus.gain, &bus.sends, &bus.params)
            }
        };
        match self {
            Self::Gain => gain.map(OwnedValue::Number),
            Self::Send(to) => sends.0.get(to).copied().map(OwnedValue::Number),
            Self::Param(name) => params.0.get(name).cloned(),
        }
    }

    /// Writes it there, or with no value leaves it out.
    pub fn set(&self, mixer: &mut MixerFile, snapshot: Option<&str>, bus: &str, value: Option<OwnedValue>) {
        let Some(snapshot) = snapshot else {
            let own = bus_mut(mixer, bus);
            self.write(&mut own.gain, &mut own.sends, &mut own.params, value);
            own.gain.take_if(|gain| *gain == 1.0);
            if bus == MASTER && *own == BusFile::default() {
                mixer.buses.0.shift_remove(MASTER);
            }
            return;
        };
        let buses = &mut mixer.snapshots.0.entry(snapshot.into()).or_default().buses.0;
        let values = buses.entry(bus.into()).or_default();
        self.write(&mut values.gain, &mut values.sends, &mut values.params, value);
        if *values == OverrideFile::default() {
            buses.shift_remove(bus);
        }
    }

    fn write(
        &self,
        gain: &mut Option<f32>,
        sends: &mut Named<f32>,
        params: &mut Named<OwnedValue>,
        value: Option<OwnedValue>,
    ) {
        match (self, value) {
            (Self::Gain, Some(OwnedValue::Number(number))) => *gain = Some(number),
            (Self::Gain, _) => *gain = None,
            (Self::Send(to), Some(OwnedValue::Number(number))) => _ = sends.0.insert(to.clone(), number),
            (Self::Send(to), _) => _ = sends.0.shift_remove(to),
            (Self::Param(name), Some(value)) => _ = params.0.insert(name.clone(), value),
            (Self::Param(name), None) => _ = params.0.shift_remove(name),
        }
    }
}
