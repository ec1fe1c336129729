//! Cues and a mixer from `.ron` files.

use std::sync::Arc;

use patchcue::graph::{Compiler, Files, Plan, Resolved};
use patchcue::nodes::Clip;
use patchcue::{Bank, Error, Mixer, Settings};

use crate::prepare::MIXER;
use crate::store::{Needs, Store};

#[derive(Default)]
pub struct Text;

impl Text {
    pub fn needs(&self, name: &str, settings: &Settings, store: &Store) -> Result<Needs, Error> {
        let files = Confined(store);
        let path = file_of(name);
        let patches = if name == MIXER { Mixer::effect_paths(&files, &path) } else { vec![path.clone()] };
        let mut needs = Needs { texts: vec![path], ..Needs::default() };
        for patch in patches {
            let graph = Resolved::load(&settings.registry, &files, &patch);
            needs.texts.extend(graph.files().map(str::to_owned));
            if let Some(module) = graph.module() {
                needs.audio_files.extend(module.audio_files().map(str::to_owned));
            }
        }
        needs.texts.retain(|path| confine(path).is_ok());
        needs.audio_files.retain(|path| confine(path).is_ok());
        Ok(needs)
    }

    pub fn cue(&self, name: &str, settings: &Settings, store: &Store) -> Result<Plan, Error> {
        Ok(Compiler::new(&settings.registry, &Confined(store), settings.rate).load(&file_of(name))?)
    }

    pub fn mixer(&self, settings: &Settings, store: &Store) -> Result<Mixer, Error> {
        Ok(Mixer::load(settings, &Confined(store), &file_of(MIXER))?)
    }
}

fn file_of(name: &str) -> String {
    format!("{name}.ron")
}

/// An error if a bank would not read `path`, which keeps a patch from fetching outside its folder.
fn confine(path: &str) -> Result<(), String> {
    Bank::reader("", [""; 0], |_| Ok(Vec::new())).read(path, 0).map(drop)
}

/// The files that a bank would read.
struct Confined<'a>(&'a Store);

impl Files for Confined<'_> {
    fn read(&self, path: &str, max_bytes: usize) -> Result<Vec<u8>, String> {
        confine(path)?;
        self.0.read(path, max_bytes)
    }

    fn read_clip(&self, path: &str, max_bytes: usize) -> Result<Arc<Clip>, String> {
        confine(path)?;
        self.0.read_clip(path, max_bytes)
    }
}
