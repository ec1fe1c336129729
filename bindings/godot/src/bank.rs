//! A `.cues` file that `patchcue build` wrote. The path of one of its cues is `res://game.cues#pickup/heal`.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, Weak};

use godot::classes::FileAccess;
use godot::prelude::*;
use patchcue::graph::{Diagnostic, Place, Plan};
use patchcue::{Bank, Error, Report, Settings};

use crate::patch::Patch;
use crate::saves::Stamp;
use crate::stream::AudioStreamPatchcue;
use crate::{files, lock};

pub const CLASS: &str = "PatchcueBank";

static OPEN: Mutex<BTreeMap<String, Weak<Cues>>> = Mutex::new(BTreeMap::new());

/// The plans of a built bank. All that use one file share them, so it is read once.
pub struct Cues {
    path: String,
    rate: u32,
    stamp: Stamp,
    plans: BTreeMap<String, Arc<Plan>>,
}

pub fn is_bank(path: &str) -> bool {
    path.rsplit_once('.').is_some_and(|(_, extension)| extension.eq_ignore_ascii_case(Bank::BUILT_EXTENSION))
}

/// The bank's path and the cue's name, if `path` is that of a cue in a bank.
pub fn split(path: &str) -> Option<(&str, &str)> {
    let mut splits = path.match_indices('#').map(|(at, _)| (&path[..at], &path[at + 1..]));
    splits.find(|(bank, _)| is_bank(bank))
}

impl Cues {
    /// Reads the file, unless it is open at this rate and has not been built again.
    pub fn open(path: &str, rate: u32) -> Result<Arc<Self>, Report> {
        let stamp = Stamp::of(&files::system_path(path));
        let open = lock(&OPEN).get(path).and_then(Weak::upgrade);
        if let Some(cues) = open.filter(|cues| cues.rate == rate && cues.stamp == stamp) {
            return Ok(cues);
        }
        if !FileAccess::file_exists(path) {
            return Err(Diagnostic::new(path, Place::File, "no such file").into());
        }
        let bank = Bank::built(path, FileAccess::get_file_as_bytes(path).to_vec());
        let plans = bank.plans(&Settings { rate, ..Settings::default() })?.cues;
        let cues = Arc::new(Self { path: path.to_owned(), rate, stamp, plans });
        lock(&OPEN).insert(path.to_owned(), Arc::downgrade(&cues));
        Ok(cues)
    }

    pub fn plan(&self, name: &str) -> Result<Arc<Plan>, Report> {
        self.plans.get(name).cloned().ok_or_else(|| {
            let near = patchcue::graph::nearest(name, self.plans.keys().map(String::as_str));
            let error = Error::Unknown { what: "cue", name: name.into(), near: near.map(Into::into) };
            Diagnostic::new(&self.path, Place::File, error.to_string()).into()
        })
    }
}

/// A bank of cues that `patchcue build` wrote, as `load` gives it for a `.cues` file.
#[derive(GodotClass)]
#[class(base = Resource, init, tool)]
pub struct PatchcueBank {
    cues: Option<Arc<Cues>>,
    streams: BTreeMap<String, Gd<AudioStreamPatchcue>>,
}

impl PatchcueBank {
    pub fn load(path: &str) -> Result<Gd<Self>, Report> {
        let cues = Cues::open(path, files::mix_rate())?;
        Ok(Gd::from_object(Self { cues: Some(cues), streams: BTreeMap::new() }))
    }

    /// Its cues, as the file has them now.
    fn cues(&mut self) -> Option<&Cues> {
        let cues = self.cues.as_mut()?;
        match Cues::open(&cues.path, files::mix_rate()) {
            Ok(newest) => *cues = newest,
            Err(report) => godot_error!("{report}"),
        }
        Some(cues)
    }
}

#[godot_api]
impl PatchcueBank {
    /// The stream of a cue, which is named by its path in the built folder without `.ron`.
    /// Each call for one cue gives the same stream.
    #[func]
    fn get_stream(&mut self, cue: String) -> Option<Gd<AudioStreamPatchcue>> {
        if !self.streams.contains_key(&cue) {
            let patch = Patch::open(&format!("{}#{cue}", self.cues()?.path));
            let patch = patch.inspect_err(|report| godot_error!("{report}")).ok()?;
            self.streams.insert(cue.clone(), AudioStreamPatchcue::of(patch));
        }
        self.streams.get(&cue).cloned()
    }

    /// The names that [method get_stream] takes.
    #[func]
    fn get_cues(&mut self) -> PackedStringArray {
        self.cues().iter().flat_map(|cues| cues.plans.keys()).map(GString::from).collect()
    }
}
