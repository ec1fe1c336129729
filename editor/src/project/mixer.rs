//! The project's mixer as it is being edited.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use indexmap::IndexMap;
use patchcue::mixer_file::MixerFile;
use patchcue::{Mixer, OwnedValue};
use patchcue_graph::Param;
use patchcue_tools::edit::mixer::{self, Control, MASTER, MixerDocument};
use patchcue_tools::edit::{History, Outcome};
use patchcue_tools::files::with_line_endings_of;

use crate::files::{self, paths};
use crate::host::SharedHost;
use crate::notice;

/// Ways to try a mix that undo covers, but that are never saved.
#[derive(Clone, Default, PartialEq)]
pub struct MixTrial {
    pub muted: Vec<String>,
    pub soloed: Vec<String>,
    /// Of the snapshots that are blended in, from the bottom up.
    pub weights: IndexMap<String, f32>,
}

pub struct OpenMixer {
    pub path: PathBuf,
    /// The bytes last read or written, if there is a file.
    pub on_disk: Option<Vec<u8>>,
    pub saved: Arc<MixerDocument>,
    pub history: History<MixTrial, MixerDocument>,
    /// Why its file cannot be read. Until that is mended, it takes no edits.
    pub damage: Option<String>,
    /// The last version that compiled, and what is wrong with the present one.
    pub compiled: Option<Mixer>,
    pub fault: Option<String>,
    pub is_in_front: bool,
    pub selected: String,
    snapshot: Option<String>,
    host: SharedHost,
    ctx: egui::Context,
}

impl OpenMixer {
    pub fn open(ctx: &egui::Context, host: &SharedHost, path: PathBuf) -> Self {
        let mut mixer = Self {
            path,
            on_disk: None,
            saved: Arc::default(),
            history: History::with_aside(Arc::default(), MixTrial::default()),
            damage: None,
            compiled: None,
            fault: None,
            is_in_front: false,
            selected: MASTER.into(),
            snapshot: None,
            host: host.clone(),
            ctx: ctx.clone(),
        };
        mixer.reload();
        mixer.history = History::with_aside(mixer.saved.clone(), MixTrial::default());
        mixer
    }

    pub fn file(&self) -> &MixerFile {
        self.history.now().file()
    }

    /// What saving would write.
    pub fn text(&self) -> &str {
        self.history.now().text()
    }

    pub fn is_edited(&self) -> bool {
        self.saved.file() != self.file()
    }

    /// Whether a game would have a mixer, once this is saved.
    pub fn exists(&self) -> bool {
        self.on_disk.is_some() || self.is_edited()
    }

    fn read(&self) -> Option<Outcome<Vec<u8>>> {
        self.host.is_file(&self.path).then(|| files::read_bytes(&self.host, &self.path))
    }

    /// Whether another program has written or removed its file.
    pub fn has_changed_on_disk(&self) -> bool {
        self.read().and_then(Result::ok) != self.on_disk
    }

    /// Takes what is on disk. It is a step like any other, so that undo brings back what was here.
    pub fn reload(&mut self) {
        let read = self.read();
        self.on_disk = read.clone().and_then(Result::ok);
        let parse = |bytes: Vec<u8>| {
            MixerDocument::parse(&bytes, &paths::text(&self.path)).map_err(|report| report.to_string())
        };
        match read.map(|bytes| bytes.and_then(parse)).unwrap_or(Ok(MixerDocument::default())) {
            Ok(document) => {
                self.damage = None;
                self.history.end_gesture();
                self.history.record("Reload", document);
                self.history.end_gesture();
                self.saved = self.history.now().clone();
            }
            Err(cause) => self.damage = Some(cause),
        }
    }

    pub fn save(&mut self) -> Outcome {
        let text = with_line_endings_of(self.on_disk.as_deref().unwrap_or_default(), self.text());
        files::write(&self.host, &self.path, text.as_bytes())?;
        self.on_disk = Some(text.into_bytes());
        self.saved = self.history.now().clone();
        self.damage = None;
        self.history.end_gesture();
        notice::tell(&self.ctx, format!("Saved {}", self.path.display()));
        Ok(())
    }

    /// Makes the change as one step of the history, or if it is refused none of it, and says why.
    pub fn edit(&mut self, label: &str, change: impl FnOnce(&mut MixerFile) -> Outcome) -> bool {
        self.replace(label, self.history.now().edited(change))
    }

    pub fn replace(&mut self, label: &str, document: Outcome<MixerDocument>) -> bool {
        let document = document.and_then(|document| match self.damage {
            Some(_) => Err("The mixer's file cannot be read. Mend that first.".into()),
            None => Ok(document),
        });
        self.ctx.request_repaint();
        let recorded = document.map(|document| self.history.record(label, document));
        recorded.map_err(|reason| notice::refuse(&self.ctx, reason)).is_ok()
    }

    pub fn trial(&self) -> &MixTrial {
        self.history.aside()
    }

    pub fn change_trial(&mut self, label: &str, change: impl FnOnce(&mut MixTrial)) {
        let mut trial = self.trial().clone();
        change(&mut trial);
        self.history.record_aside(label, trial);
        self.ctx.request_repaint();
    }

    /// The bus that the inspector shows.
    pub fn selected(&self) -> &str {
        if self.file().buses.0.contains_key(&self.selected) { &self.selected } else { MASTER }
    }

    pub fn select(&mut self, bus: &str) {
        bus.clone_into(&mut self.selected);
    }

    /// The snapshot that the controls change, if they do not change the buses themselves.
    pub fn snapshot(&self) -> Option<&str> {
        self.snapshot.as_deref().filter(|name| self.file().snapshots.0.contains_key(*name))
    }

    pub fn work_on(&mut self, snapshot: Option<String>) {
        self.snapshot = snapshot;
    }

    /// A snapshot that is being edited goes on being so under its new name.
    pub fn follow_snapshot(&mut self, old: &str, new: &str) {
        if self.snapshot.as_deref() == Some(old) {
            self.snapshot = Some(new.into());
        }
    }

    /// A snapshot's weight as it is heard. The one that is being edited is heard whole and alone.
    pub fn weight(&self, snapshot: &str) -> f32 {
        match self.snapshot() {
            Some(edited) => f32::from(edited == snapshot),
            None => self.trial().weights.get(snapshot).copied().unwrap_or(0.0),
        }
    }

    /// Where the snapshots that are blended in have put a bus's level, if any sets that.
    pub fn blended_gain(&self, bus: &str, own: f32) -> Option<f32> {
        let layers = self.trial().weights.iter().filter(|_| self.snapshot().is_none());
        layers.fold(None, |below, (name, &weight)| match Control::Gain.get(self.file(), Some(name), bus) {
            Some(OwnedValue::Number(gain)) => Some(egui::lerp(below.unwrap_or(own)..=gain, weight)),
            _ => below,
        })
    }

    /// What a control shows, and whether the snapshot that is being edited sets that.
    pub fn shown(&self, bus: &str, control: &Control) -> (Option<OwnedValue>, bool) {
        let replaced = self.snapshot().and_then(|snapshot| control.get(self.file(), Some(snapshot), bus));
        let is_replaced = replaced.is_some();
        (replaced.or_else(|| control.get(self.file(), None, bus)), is_replaced)
    }

    /// Sets a control in the bus, or in the snapshot that is being edited. With no value it is left out there.
    pub fn set(&mut self, bus: &str, control: &Control, value: Option<OwnedValue>) {
        let snapshot = self.snapshot().map(str::to_owned);
        let label = match control {
            Control::Gain => "Change a level",
            Control::Send(_) => "Change a send",
            Control::Param(_) => "Change an effect",
        };
        self.edit(label, |file| {
            control.set(file, snapshot.as_deref(), bus, value);
            Ok(())
        });
    }

    /// The buses that are muted, or that a solo leaves out. A solo keeps what feeds it, and all that it feeds.
    pub fn silenced(&self) -> Vec<&str> {
        let file = self.file();
        let MixTrial { muted, soloed, .. } = self.trial();
        let names = mixer::bus_names(file);
        let soloed = Vec::from_iter(soloed.iter().filter(|name| names.contains(name.as_str())));
        let is_within_a_solo = |name: &&str| {
            let above = std::iter::successors(Some(*name), |name| mixer::parent_of(file, name));
            above.take(names.len()).any(|name| soloed.iter().any(|solo| *solo == name))
        };
        let sources = names.iter().copied().filter(is_within_a_solo);
        let mut heard = indexmap::IndexSet::new();
        for source in sources {
            heard.extend(mixer::downstream(file, source));
            let far = file.buses.0.get(source).and_then(|bus| bus.distance_send.as_ref());
            heard.extend(far.into_iter().flat_map(|send| mixer::downstream(file, &send.to)));
        }
        // A return, such as a reverb, would be silent without what is sent to it.
        let is_sent_to_a_solo = |name: &str| {
            let reached = mixer::downstream(file, name);
            soloed.iter().any(|solo| reached.contains(solo.as_str()))
        };
        let is_left_out =
            |name: &str| !soloed.is_empty() && !heard.contains(name) && !is_sent_to_a_solo(name);
        names
            .iter()
            .copied()
            .filter(|name| muted.iter().any(|own| own == name) || is_left_out(name))
            .collect()
    }

    /// The bus of the cue in this file, unless its patch names one.
    pub fn bus_by_folder(&self, file: &Path) -> &str {
        let cue = file.to_string_lossy().replace('\\', "/");
        self.compiled.as_ref().and_then(|mixer| mixer.bus_of(&cue)).unwrap_or(MASTER)
    }

    /// The file of a bus's effect.
    pub fn effect_of(&self, bus: &str) -> Option<PathBuf> {
        Some(paths::beside(&self.path, self.file().buses.0.get(bus)?.effect.as_ref()?))
    }

    /// The parameters of a bus's effect, once that has compiled.
    pub fn params_of(&self, bus: &str) -> Option<&IndexMap<String, Param>> {
        Some(self.compiled.as_ref()?.effects().get(&paths::text(&self.effect_of(bus)?))?.params())
    }
}
