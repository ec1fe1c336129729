//! The patches that a path stands for.

use std::path::Path;
use std::sync::Arc;

use patchcue::{Bank, Disk, Project, Registry};
use patchcue_graph::{
    AUDIO_EXTENSIONS, Compiler, Files, MAX_FILE_BYTES, Plan, Resolved, RonFile, decode_text,
};
use patchcue_nodes::Role;
use rayon::prelude::*;

use crate::Error;
use crate::error::gather;

/// A patch or preset on disk.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Source {
    /// Its path without `.ron`, from the folder that it was found in.
    pub name: String,
    /// Its file.
    pub path: String,
}

/// The file at `path`, or the cues of the folder there as a game would find them, in order.
pub fn find_patches(path: &Path) -> Result<Vec<Source>, Error> {
    let text = |path: &Path| path.to_string_lossy().into_owned();
    if !path.is_dir() {
        // By its name, since a long recording would otherwise be refused for its size.
        let extension = path.extension().unwrap_or_default();
        if AUDIO_EXTENSIONS.iter().any(|audio| extension.eq_ignore_ascii_case(audio)) {
            return Err(Error::in_file(
                text(path),
                "this is an audio file; a patch plays one through a `File` node",
            ));
        }
        if extension.eq_ignore_ascii_case("cues") {
            return Err(Error::in_file(
                text(path),
                "this is a built bank; give the folder that it was built from",
            ));
        }
        let bytes = Disk.read(&text(path), MAX_FILE_BYTES).unwrap_or_default();
        let contents = decode_text(&bytes, "").unwrap_or_default();
        match (RonFile { file: "", text: &contents }).kind() {
            "Mixer" => {
                return Err(Error::in_file(text(path), "this is a mixer; `check` its folder to check it"));
            }
            "Scene" => {
                return Err(Error::in_file(text(path), "this is a scene; `replay` checks and renders one"));
            }
            _ => {}
        }
        return Ok(vec![Source {
            name: text(path.file_stem().unwrap_or_default().as_ref()),
            path: text(path),
        }]);
    }
    let cues = Bank::folder(path).cues().map_err(|cause| Error::in_file(text(path), cause))?;
    if cues.is_empty() {
        return Err(Error::in_file(text(path), "there is no patch (`.ron`) in this folder"));
    }
    Ok(cues.into_iter().map(|(name, file)| Source { name, path: text(&path.join(file)) }).collect())
}

/// Reads and compiles the patch or preset at `path`.
pub fn load(path: impl AsRef<Path>, registry: &Registry, rate: u32) -> Result<Arc<Plan>, Error> {
    Ok(Arc::new(Compiler::new(registry, &Disk, rate).load(&path.as_ref().to_string_lossy())?))
}

/// Loads on all cores. The error has the faults of every bad file.
pub fn load_all(sources: &[Source], registry: &Registry, rate: u32) -> Result<Vec<Arc<Plan>>, Error> {
    let project = Project::new(Disk);
    let load = |source: &Source| Ok(Arc::new(Compiler::new(registry, &project, rate).load(&source.path)?));
    gather(sources.par_iter().map(load).collect())
}

/// Whether a patch, or the one that a preset follows, has an `Input` node, and so works on a sound that it is fed.
pub fn is_effect(plan: &Plan, registry: &Registry) -> bool {
    let Some(path) = plan.files().first() else { return false };
    let is_input = |kind: &str| registry.get(kind).is_some_and(|kind| matches!(kind.role, Role::Input));
    Resolved::load(registry, &Disk, path).root().patch().nodes.values().any(|node| is_input(&node.kind))
}
