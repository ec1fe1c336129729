//! Compiles patches from Godot's file system, which also reaches into packs.

use std::io;
use std::path::PathBuf;
use std::sync::Arc;

use godot::classes::{AudioServer, FileAccess, ProjectSettings};
use godot::obj::Singleton;
use patchcue::graph::{Compiler, Plan};
use patchcue::{Bank, Registry, Report};

use crate::bank::{self, Cues};

/// An export holds the files that a patch names under this further extension. Under their own
/// names it may hold none, since Godot exports only what it has imported from an audio file.
pub const EXPORTED_SUFFIX: &str = ".patchcue";

/// A patch, ready to play at the present mix rate.
#[derive(Clone)]
pub struct Loaded {
    pub plan: Arc<Plan>,
    /// The paths of the files that it was made from.
    pub files: Vec<String>,
    /// Keeps its bank open for the other cues.
    _bank: Option<Arc<Cues>>,
}

pub fn mix_rate() -> u32 {
    AudioServer::singleton().get_mix_rate() as u32
}

pub fn system_path(path: &str) -> PathBuf {
    ProjectSettings::singleton().globalize_path(path).to_string().into()
}

/// Splits `res://a/b.ron` into `res://` and `a/b.ron`. A patch reads nothing outside its root.
fn split_root(path: &str) -> (&str, &str) {
    let end = path.find("://").map(|at| at + 3).or_else(|| path.find('/').map(|at| at + 1));
    path.split_at(end.unwrap_or(0))
}

fn bank_with(path: &str) -> (Bank, &str) {
    let (root, relative) = split_root(path);
    let owned_root = root.to_owned();
    let read = move |relative: &str| {
        let names = ["", EXPORTED_SUFFIX].map(|suffix| format!("{owned_root}{relative}{suffix}"));
        let found =
            names.iter().find(|name| FileAccess::file_exists(*name)).ok_or(io::ErrorKind::NotFound)?;
        Ok(FileAccess::get_file_as_bytes(found).to_vec())
    };
    (Bank::reader(root, [relative], read), relative)
}

/// Whether the file is neither a mixer nor a scene.
pub fn is_cue(path: &str) -> bool {
    bank_with(path).0.cues().is_ok_and(|cues| !cues.is_empty())
}

/// Compiles a `.ron` file, or takes a cue from a built bank.
pub fn load(path: &str) -> Result<Loaded, Report> {
    let Some((file, name)) = bank::split(path) else { return compile(path) };
    let cues = Cues::open(file, mix_rate())?;
    Ok(Loaded { plan: cues.plan(name)?, files: vec![file.to_owned()], _bank: Some(cues) })
}

fn compile(path: &str) -> Result<Loaded, Report> {
    let (root, _) = split_root(path);
    let (bank, relative) = bank_with(path);
    let plan =
        Compiler::new(&Registry::default(), &bank, mix_rate()).load(relative).map_err(|mut report| {
            report.diagnostics.iter_mut().for_each(|fault| fault.file.insert_str(0, root));
            report
        })?;
    let files = plan.files().iter().map(|file| format!("{root}{file}")).collect();
    Ok(Loaded { plan: Arc::new(plan), files, _bank: None })
}
