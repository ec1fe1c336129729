//! Compiles patches from Godot's file system, which also reaches into packs.

use std::io;

use godot::classes::FileAccess;
use patchcue::graph::{Compiler, Plan};
use patchcue::{Bank, Registry, Report};

/// An export holds the files that a patch names under this further extension. Under their own
/// names it may hold none, since Godot exports only what it has imported from an audio file.
pub const EXPORTED_SUFFIX: &str = ".patchcue";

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

pub fn compile(path: &str, rate: u32) -> Result<Plan, Report> {
    let (bank, relative) = bank_with(path);
    Compiler::new(&Registry::default(), &bank, rate).load(relative).map_err(|mut report| {
        report.diagnostics.iter_mut().for_each(|fault| fault.file.insert_str(0, split_root(path).0));
        report
    })
}

/// The paths of the patch at `path`, and of all that it names.
pub fn named_by<'a>(plan: &'a Plan, path: &'a str) -> impl Iterator<Item = String> + 'a {
    plan.files().iter().map(move |file| format!("{}{file}", split_root(path).0))
}
