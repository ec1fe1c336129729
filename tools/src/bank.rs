//! Loading files as a game would.

use std::io;
use std::path::{Path, PathBuf};

use patchcue::{Bank, Disk, Registry, Settings};
use patchcue_graph::{Files, Overlay, Report, path_beside};

use crate::Error;
use crate::files::paths::absolute;
use crate::project::MIXER_FILE;

/// The nearest folder at or above `path` that has a mixer. A game reads a mixer only at the root of
/// a bank, so that is the folder that it loads. It is spelt as `path` is.
pub fn bank_around(path: &Path) -> Option<PathBuf> {
    let height = absolute(path).ancestors().position(|folder| folder.join(MIXER_FILE).is_file())?;
    let root = path_beside("", &format!("{}{}", path.to_string_lossy(), "/..".repeat(height)));
    Some(if root.is_empty() { ".".into() } else { root.into() })
}

/// What a game would refuse in the file or folder at `path`, and in its mixer. A file's `text` may be
/// given in place of what is saved.
///
/// The game loads `bank`, or else the [bank around](bank_around) the path, or else the folder itself.
/// Nothing is known of a file that is in neither, so that has no refusals.
pub fn refusals(
    path: &Path,
    text: Option<String>,
    bank: Option<&Path>,
    registry: &Registry,
) -> Result<Report, Error> {
    let itself = || path.is_dir().then(|| path.to_owned());
    let Some(root) = bank.map(Path::to_owned).or_else(|| bank_around(path)).or_else(itself) else {
        return Ok(Report::default());
    };
    let outside = |_| Error::Call(format!("{} is not in the bank {}", path.display(), root.display()));
    let part = absolute(path).strip_prefix(absolute(&root)).map_err(outside)?.to_string_lossy().into_owned();
    let settings = Settings { registry: registry.clone(), ..Settings::default() };
    if part.is_empty() {
        return Ok(Bank::folder(root).faults(&settings));
    }

    let part = path_beside("", &part);
    let mut paths = match Bank::folder(path).cues() {
        Ok(cues) => cues.iter().map(|(_, file)| format!("{part}/{file}")).collect(),
        Err(_) => vec![part.clone()],
    };
    if Disk::find(root.join(MIXER_FILE)).is_file() {
        paths.push(MIXER_FILE.into());
    }
    let files =
        Overlay { files: Bank::folder(&root), texts: text.map(|text| (part, text)).into_iter().collect() };
    let max_bytes = settings.max_bank_bytes;
    let read = move |path: &str| files.read(path, max_bytes).map_err(io::Error::other);
    Ok(Bank::reader(&root.to_string_lossy(), paths, read).faults(&settings))
}
