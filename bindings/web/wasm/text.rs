//! Cues and a mixer from `.ron` files.

use std::sync::Arc;

use patchcue::graph::{Compiler, Files, Plan};
use patchcue::nodes::Clip;
use patchcue::{Bank, Error, Mixer, Needs, Project, Settings};

use crate::prepare::MIXER;
use crate::store::Store;

#[derive(Default)]
pub struct Text;

impl Text {
    pub fn needs(&self, name: &str, settings: &Settings, store: &Store) -> Result<Needs, Error> {
        let project = Project::new(Confined(store));
        let mut needs = match name {
            MIXER => project.files_of_mixer(&settings.registry, &file_of(name)),
            _ => project.files_of_patch(&settings.registry, &file_of(name)),
        };
        needs.texts.retain(|path| confine(path).is_ok());
        needs.audio_files.retain(|path| confine(path).is_ok());
        Ok(needs)
    }

    pub fn cue(&self, name: &str, settings: &Settings, store: &Store) -> Result<Plan, Error> {
        Ok(Compiler::new(&settings.registry, &Confined(store), settings.rate)
            .with_input()
            .load(&file_of(name))?)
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
