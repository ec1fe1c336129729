//! Turns an editor's modules into what the game plays.
//!
//! A module is checked as one from a mod is. Its audio files are looked up among those that the editor
//! has sent, and nowhere else, so no path that it names can reach the disk.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use indexmap::IndexMap;
use patchcue_graph::limits::MAX_MEMORY_BYTES;
use patchcue_graph::{Files, Module, Plan, Report};
use patchcue_nodes::Clip;

use crate::bank::{MIXER_FILE, MixerDesign};
use crate::project::{lock, read_clip};
use crate::{Audio, Mixer, MixerModule};

/// Audio files and effects together.
const MAX_PARTS: usize = 4096;
const MAX_PATH_BYTES: usize = 1024;
const MAX_WAITING_EDITS: usize = 64;

/// An error is a reason for the editor to show.
type Outcome<T = ()> = Result<T, String>;

/// What has been sent since the audio clock last moved. An edit waits in memory until the renderer takes it,
/// even if it has been replaced or its editor has left.
#[derive(Default)]
pub struct Backlog {
    time: f64,
    edits: usize,
    bytes: usize,
}

impl Backlog {
    pub fn has_room(&mut self, audio: &Audio) -> bool {
        let time = audio.now();
        if time != self.time {
            *self = Self { time, ..Self::default() };
        }
        self.edits < MAX_WAITING_EDITS && self.bytes <= audio.settings().max_bank_bytes
    }
}

pub struct Workshop<'a> {
    audio: &'a Audio,
    backlog: &'a Mutex<Backlog>,
    clips: SentClips,
    effects: IndexMap<String, Arc<Plan>>,
}

impl<'a> Workshop<'a> {
    pub fn new(audio: &'a Audio, backlog: &'a Mutex<Backlog>) -> Self {
        Self { audio, backlog, clips: SentClips::default(), effects: IndexMap::new() }
    }

    pub fn add_clip(&mut self, path: &str, bytes: &[u8]) -> Outcome {
        self.clips.0.remove(path);
        self.check_part(path)?;
        // If the game has loaded a file with these bytes, this is its clip, and nothing is decoded.
        let clip =
            read_clip(&SentFile(bytes), path, self.audio.settings().max_bank_bytes.min(MAX_MEMORY_BYTES))?;
        if !self.audio.own_clips().contains(&Arc::as_ptr(&clip)) {
            self.admit(clip.bytes())?;
        }
        self.clips.0.insert(path.to_owned(), clip);
        Ok(())
    }

    pub fn forget_clip(&mut self, path: &str) {
        self.clips.0.remove(path);
    }

    pub fn add_effect(&mut self, path: &str, module: &[u8]) -> Outcome {
        let last = self.effects.swap_remove(path);
        self.check_part(path)?;
        let own = self.audio.own_mixer().and_then(|mixer| mixer.effects.get(path).cloned());
        let plan = self.plan(path, module, [own.as_ref(), last.as_ref()])?;
        self.effects.insert(path.to_owned(), plan);
        Ok(())
    }

    pub fn edit_cue(&mut self, name: &str, module: &[u8]) -> Outcome {
        let own = self.audio.own_plan(name).ok_or("the game has no patch of that name")?;
        let last = self.audio.cue_edit(name);
        let plan = self.plan(name, module, [Some(&own), last.as_ref()])?;
        if Arc::ptr_eq(&plan, &own) {
            self.audio.revert(name);
        } else if last.is_none_or(|last| !Arc::ptr_eq(&plan, &last)) {
            self.audio.edit_cue(name, plan)?;
            lock(self.backlog).edits += 1;
        }
        Ok(())
    }

    pub fn edit_mixer(&mut self, bytes: &[u8]) -> Outcome {
        let module = MixerModule::from_bytes(bytes, MIXER_FILE).map_err(reason)?;
        let own = self.audio.own_mixer();
        let is_same = |known: &Arc<MixerDesign>| {
            let is_sent =
                |(path, plan)| self.effects.get::<String>(path).is_some_and(|sent| Arc::ptr_eq(sent, plan));
            known.module.to_bytes() == bytes && known.effects.iter().all(is_sent)
        };
        if own.as_ref().is_some_and(is_same) {
            self.audio.revert(MIXER_FILE);
        } else if !self.audio.mixer_edit().as_ref().is_some_and(is_same) {
            let mut mixer = Mixer::new(self.audio.settings(), module, &self.effects).map_err(reason)?;
            if let Some(own) = own {
                Arc::make_mut(&mut mixer.design).path.clone_from(&own.path);
                if !own.prefix.is_empty() {
                    mixer = mixer.for_cues_under(&own.prefix);
                }
            }
            self.audio.edit_mixer(mixer.design.clone())?;
            let effects = mixer.design.buses.values().filter_map(|bus| bus.effect.as_ref());
            let mut backlog = lock(self.backlog);
            backlog.edits += 1;
            backlog.bytes += bytes.len() + effects.map(|(plan, _)| plan.voice_bytes()).sum::<usize>();
        }
        let mixer = self.audio.mixer_edit();
        self.effects.retain(|path, _| mixer.as_ref().is_some_and(|mixer| mixer.effects.contains_key(path)));
        Ok(())
    }

    pub fn revert(&mut self, name: &str) {
        if name == MIXER_FILE {
            self.effects.clear();
        }
        self.audio.revert(name);
    }

    /// The first of the `known` plans that is made of the same module and audio files, or else a new one.
    fn plan(&self, name: &str, bytes: &[u8], known: [Option<&Arc<Plan>>; 2]) -> Outcome<Arc<Plan>> {
        let module = Module::from_bytes(bytes, name).map_err(reason)?;
        let is_same =
            |plan: &&Arc<Plan>| **plan.module() == module && self.clips.others_in(plan).count() == 0;
        if let Some(plan) = known.into_iter().flatten().find(is_same) {
            return Ok(plan.clone());
        }
        let plan = self.audio.planner().plan(module, &self.clips).map_err(reason)?;
        self.admit(own_bytes(&plan))?;
        Ok(Arc::new(plan))
    }

    /// Counts memory that is about to be kept, or refuses it.
    fn admit(&self, bytes: usize) -> Outcome {
        if bytes > self.room() {
            let limit = self.audio.settings().max_bank_bytes >> 20;
            return Err(format!("the edits would pass the game's limit of {limit} MiB for a bank"));
        }
        lock(self.backlog).bytes += bytes;
        Ok(())
    }

    /// All that an editor sends may take as much memory as one bank. Audio that the game has anyway is free.
    fn room(&self) -> usize {
        let cues = self.audio.cue_edits();
        let plans = || cues.iter().chain(self.effects.values());
        let clips = self.clips.0.values().chain(plans().flat_map(|plan| self.clips.others_in(plan)));
        let mut counted = self.audio.own_clips();
        let clips = clips.filter(|clip| counted.insert(Arc::as_ptr(clip))).map(|clip| clip.bytes());
        let taken = clips.chain(plans().map(|plan| own_bytes(plan)));
        taken.fold(self.audio.settings().max_bank_bytes, usize::saturating_sub)
    }

    fn check_part(&self, path: &str) -> Outcome {
        if path.len() > MAX_PATH_BYTES {
            return Err(format!("its path is longer than the link's limit of {MAX_PATH_BYTES} bytes"));
        }
        if self.clips.0.len() + self.effects.len() >= MAX_PARTS {
            return Err(format!("the link takes up to {MAX_PARTS} audio files and effects"));
        }
        Ok(())
    }
}

/// The memory of a plan, apart from its audio files.
fn own_bytes(plan: &Plan) -> usize {
    let files = plan.clips().iter().take(plan.module().audio_files().count());
    plan.bytes().saturating_sub(files.map(|clip| clip.bytes()).sum())
}

fn reason(report: Report) -> String {
    report.to_string()
}

#[derive(Default)]
struct SentClips(HashMap<String, Arc<Clip>>);

impl SentClips {
    /// The audio files of a plan that are not those which have been sent under their paths.
    fn others_in<'p>(&self, plan: &'p Plan) -> impl Iterator<Item = &'p Arc<Clip>> {
        let clips = plan.module().audio_files().zip(plan.clips());
        let others =
            clips.filter(|(path, clip)| self.0.get(*path).is_none_or(|sent| !Arc::ptr_eq(sent, clip)));
        others.map(|(_, clip)| clip)
    }
}

const NOT_SENT: &str = "the editor has not sent it";

impl Files for SentClips {
    fn read(&self, _: &str, _: usize) -> Outcome<Vec<u8>> {
        Err(NOT_SENT.into())
    }

    fn read_clip(&self, path: &str, _: usize) -> Outcome<Arc<Clip>> {
        self.0.get(path).cloned().ok_or_else(|| NOT_SENT.into())
    }
}

/// One file's bytes, under any path.
struct SentFile<'a>(&'a [u8]);

impl Files for SentFile<'_> {
    fn read(&self, _: &str, _: usize) -> Outcome<Vec<u8>> {
        Ok(self.0.to_vec())
    }

    fn read_clip(&self, path: &str, max_bytes: usize) -> Outcome<Arc<Clip>> {
        read_clip(self, path, max_bytes)
    }
}
