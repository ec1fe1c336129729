use std::fs::File;
use std::io::{self, Read, SeekFrom};
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use patchcue_graph::{Diagnostic, Files, Opener, Place, ReadSeek};
use patchcue_nodes::Clip;
use walkdir::WalkDir;

use crate::project::read_clip;
use crate::project::spelling::{composed, folded};

/// Why a file that is read as it plays can no longer be.
pub const CHANGED: &str = "it has changed since it was loaded";

pub(super) const OUTSIDE: &str = "it is outside the bank";

/// Any regular file, by its own path. It is for tools, whose user chose the patch; a game loads a
/// [`Bank`](crate::Bank), which is confined.
#[derive(Clone, Copy, Debug, Default)]
pub struct Disk;

impl Disk {
    /// The file that `path` means. On every system, a name may differ from the file's in case, or in
    /// how its accents are stored. If there is no such file, it is `path`.
    pub fn find(path: impl AsRef<Path>) -> PathBuf {
        let path = path.as_ref();
        let mut found = PathBuf::new();
        if path.exists() {
            return path.to_owned();
        }
        for part in path.components() {
            let written = found.join(part);
            found = if written.exists() { written } else { listed(&found, part) };
        }
        if found.exists() { found } else { path.to_owned() }
    }

    /// The file at `path` below `folder` as the disk spells it, if `path` has some letter in the other case.
    pub fn respell(folder: &Path, path: &Path) -> Option<PathBuf> {
        let real = path.components().fold(folder.to_owned(), |found, part| listed(&found, part));
        let real = real.strip_prefix(folder).ok()?;
        let names = |path: &Path| Vec::from_iter(path.iter().map(|name| composed(&name.to_string_lossy())));
        (names(real) != names(path)).then(|| real.to_owned())
    }

    /// Whether two paths lead to one file, here or on a system that ignores case.
    pub fn is_same_file(a: impl AsRef<Path>, b: impl AsRef<Path>) -> bool {
        let key = |path: &Path| {
            let in_real_folder = || Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?));
            let real = Self::find(path).canonicalize().ok().or_else(in_real_folder);
            folded(&real.as_deref().unwrap_or(path).to_string_lossy())
        };
        key(a.as_ref()) == key(b.as_ref())
    }
}

/// The entry of `folder` that has this name, or else one that is spelt like it.
fn listed(folder: &Path, name: Component) -> PathBuf {
    let name = name.as_os_str();
    let wanted = folded(&name.to_string_lossy());
    let entries = Path::new(".").join(folder).read_dir().into_iter().flatten().flatten();
    let alike = entries.map(|entry| entry.file_name()).filter(|own| folded(&own.to_string_lossy()) == wanted);
    folder.join(alike.min_by_key(|own| (own != name, own.clone())).as_deref().unwrap_or(name))
}

impl Files for Disk {
    fn read(&self, path: &str, max_bytes: usize) -> Result<Vec<u8>, String> {
        read_all(&mut open(&Self::find(path)).map_err(cause)?, max_bytes)
    }

    fn opener(&self, path: &str) -> Result<Opener, String> {
        Ok(opener(Self::find(path)))
    }

    fn read_clip(&self, path: &str, max_bytes: usize) -> Result<Arc<Clip>, String> {
        read_clip(self, path, max_bytes)
    }
}

fn open(path: &Path) -> io::Result<File> {
    // Asked before opening, which would wait for ever on a pipe.
    match path.metadata()?.is_file() {
        true => File::open(path),
        false => Err(io::Error::other("it is not a regular file")),
    }
}

pub(super) fn opener(path: PathBuf) -> Opener {
    // The game may change its working folder while this is held.
    let path = std::path::absolute(&path).unwrap_or(path);
    Arc::new(move || Ok(Box::new(open(&path)?)))
}

pub(super) fn open_within(root: &Path, path: &str) -> io::Result<File> {
    let real = Disk::find(root.join(path)).canonicalize()?;
    if real.starts_with(root.canonicalize()?) { open(&real) } else { Err(io::Error::other(OUTSIDE)) }
}

pub(super) fn read_all(file: &mut dyn ReadSeek, max_bytes: usize) -> Result<Vec<u8>, String> {
    let limit = max_bytes as u64;
    let length = file.seek(SeekFrom::End(0)).map_err(cause)?;
    let mut bytes = Vec::new();
    if length <= limit {
        bytes.reserve_exact(length as usize + 1);
        file.rewind()
            .and_then(|()| file.take(limit.saturating_add(1)).read_to_end(&mut bytes))
            .map_err(cause)?;
    }
    if length > limit || bytes.len() > max_bytes { Err(too_large(max_bytes)) } else { Ok(bytes) }
}

/// The paths below `root`, and a fault for each folder that cannot be read. Hidden ones are left out,
/// since editors and systems leave copies there.
pub(super) fn list(root: &Path) -> Result<(Vec<String>, Vec<Diagnostic>), String> {
    if !root.is_dir() {
        return Err(if root.exists() { "it is not a folder" } else { "no such folder" }.into());
    }
    let is_shown = |entry: &walkdir::DirEntry| !entry.file_name().as_encoded_bytes().starts_with(b".");
    let within = |path: &Path| {
        let names = path.strip_prefix(root).unwrap_or(path).iter().map(|name| name.to_string_lossy());
        Vec::from_iter(names).join("/")
    };
    let mut paths = Vec::new();
    let mut faults = Vec::new();
    for entry in WalkDir::new(root).min_depth(1).into_iter().filter_entry(is_shown) {
        match entry {
            Ok(entry) if entry.file_type().is_dir() => {}
            Ok(entry) if entry.path_is_symlink() && hides_patches(root, entry.path()) => {
                let message =
                    "it is a link to a folder outside the bank, so the patches there are not loaded";
                faults.push(Diagnostic::new(within(entry.path()), Place::File, message));
            }
            Ok(entry) => paths.push(within(entry.path())),
            Err(error) => match (error.path().map(within).unwrap_or_default(), error.into_io_error()) {
                (folder, Some(error)) if folder.is_empty() => return Err(cause(error)),
                (folder, Some(error)) if error.kind() != io::ErrorKind::NotFound => {
                    faults.push(Diagnostic::new(
                        folder,
                        Place::File,
                        format!("cannot read this folder: {error}"),
                    ));
                }
                // It was removed while it was being listed.
                _ => {}
            },
        }
    }
    Ok((paths, faults))
}

/// Whether `link` leads to a folder outside `root` that has patches near its top.
fn hides_patches(root: &Path, link: &Path) -> bool {
    let (Ok(root), Ok(folder)) = (root.canonicalize(), link.canonicalize()) else { return false };
    let is_patch = |entry: walkdir::DirEntry| {
        entry.path().extension().is_some_and(|end| end.eq_ignore_ascii_case("ron"))
    };
    !folder.starts_with(root)
        && WalkDir::new(folder).min_depth(1).max_depth(2).into_iter().flatten().any(is_patch)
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
