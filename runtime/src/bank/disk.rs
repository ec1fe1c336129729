use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::sync::Arc;

use patchcue_graph::Files;
use patchcue_nodes::Clip;
use walkdir::WalkDir;

pub(super) const OUTSIDE: &str = "it is outside the bank";

/// Any regular file, by its own path. It is for tools, whose user chose the patch; a game loads a
/// [`Bank`](crate::Bank), which is confined.
#[derive(Clone, Copy, Debug, Default)]
pub struct Disk;

impl Files for Disk {
    fn read(&self, path: &str, max_bytes: usize) -> Result<Vec<u8>, String> {
        read(Path::new(path), max_bytes)
    }

    fn read_clip(&self, path: &str, max_bytes: usize) -> Result<Arc<Clip>, String> {
        super::read_clip(self, path, max_bytes)
    }
}

fn read(path: &Path, max_bytes: usize) -> Result<Vec<u8>, String> {
    // Asked before opening, which would wait for ever on a pipe.
    let metadata = path.metadata().map_err(cause)?;
    if !metadata.is_file() {
        return Err("it is not a regular file".into());
    }
    let limit = max_bytes as u64;
    let mut bytes = Vec::new();
    if metadata.len() <= limit {
        bytes.reserve_exact(metadata.len() as usize + 1);
        File::open(path)
            .and_then(|file| file.take(limit.saturating_add(1)).read_to_end(&mut bytes))
            .map_err(cause)?;
    }
    if metadata.len() > limit || bytes.len() > max_bytes { Err(too_large(max_bytes)) } else { Ok(bytes) }
}

pub(super) fn read_within(root: &Path, path: &str, max_bytes: usize) -> Result<Vec<u8>, String> {
    let real = root.join(path).canonicalize().map_err(cause)?;
    if real.starts_with(root.canonicalize().map_err(cause)?) {
        read(&real, max_bytes)
    } else {
        Err(OUTSIDE.into())
    }
}

/// The paths below `root`. Hidden ones are left out, since editors and systems leave copies there.
pub(super) fn list(root: &Path) -> Result<Vec<String>, String> {
    if !root.is_dir() {
        return Err(if root.exists() { "it is not a folder" } else { "no such folder" }.into());
    }
    let is_shown = |entry: &walkdir::DirEntry| !entry.file_name().as_encoded_bytes().starts_with(b".");
    let mut paths = Vec::new();
    for entry in WalkDir::new(root).min_depth(1).into_iter().filter_entry(is_shown) {
        let entry = match entry {
            // Removed while it was being listed.
            Err(error) if error.io_error().is_some_and(|error| error.kind() == io::ErrorKind::NotFound) => {
                continue;
            }
            entry => entry.map_err(|error| error.to_string())?,
        };
        if let (false, Ok(path)) = (entry.file_type().is_dir(), entry.path().strip_prefix(root)) {
            paths.push(path.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/"));
        }
    }
    Ok(paths)
}

pub(super) fn cause(error: io::Error) -> String {
    if error.kind() == io::ErrorKind::NotFound { "no such file".into() } else { error.to_string() }
}

pub(super) fn too_large(max_bytes: usize) -> String {
    match max_bytes.div_ceil(1 << 10) {
        kib @ ..1024 => format!("it is larger than the limit of {kib} KiB"),
        kib => format!("it is larger than the limit of {} MiB", kib.div_ceil(1 << 10)),
    }
}
