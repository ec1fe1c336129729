//! Where patches come from, and what a set of them compiles to.

mod archive;
mod built;
mod contents;
#[cfg(feature = "decode")]
mod decode;
mod disk;
#[cfg(feature = "compiler")]
mod listing;
mod loaded;
mod loader;
mod mixer;
#[cfg(feature = "compiler")]
pub mod mixer_file;
#[cfg(feature = "watch")]
mod watch;

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fmt, io};

pub use archive::Archive;
#[cfg(feature = "decode")]
pub(crate) use archive::seek_target;
pub use built::Plans;
pub(crate) use contents::MIXER_FILE;
#[cfg(feature = "decode")]
pub(crate) use decode::decode_clip;
pub use disk::Disk;
pub(crate) use loaded::LoadedBank;
pub use mixer::MixerModule;
pub(crate) use mixer::{
    BusDesign, Control, DistanceSend, DuckDesign, MASTER, MAX_BUSES, MixerDesign, SnapshotDesign,
};
#[cfg(feature = "compiler")]
pub(crate) use mixer_file::effect_paths;
use patchcue_graph::{Files, Opener, ReadSeek, Report, opener_of_bytes, path_beside};
use patchcue_nodes::Clip;
#[cfg(feature = "watch")]
pub(crate) use watch::{Watcher, watch};

use crate::project::read_clip;
use crate::project::spelling::folded;
use crate::{Recording, Settings};

type OpenFile = dyn Fn(&str) -> io::Result<Box<dyn ReadSeek>> + Send + Sync;

/// A set of files that is loaded and unloaded as one. Each `.ron` patch or preset and each audio file
/// in it is a cue, named by its path without its extension; a `mixer.ron` at its root is the mixer.
///
/// Nothing in a bank can read outside it, so it is safe for a mod.
#[derive(Clone)]
pub struct Bank {
    name: String,
    origin: Origin,
}

#[derive(Clone)]
enum Origin {
    /// Or the file of a built bank.
    Folder(PathBuf),
    Built(Opener),
    Reader {
        /// By their folded spelling.
        paths: Arc<HashMap<String, Vec<String>>>,
        open: Arc<OpenFile>,
    },
}

impl Bank {
    /// A folder and all below it, apart from what is hidden. A file that ends in `.cues` is a
    /// [built](Self::built) bank.
    pub fn folder(path: impl AsRef<Path>) -> Self {
        let path = path.as_ref();
        let root: PathBuf =
            std::path::absolute(path).unwrap_or_else(|_| path.to_owned()).components().collect();
        Self { name: path.to_string_lossy().into_owned(), origin: Origin::Folder(root) }
    }

    /// Files by path, such as those of `include_bytes!` or `include_str!`.
    pub fn embedded<P, B>(name: &str, files: impl IntoIterator<Item = (P, B)>) -> Self
    where
        P: AsRef<str>,
        B: AsRef<[u8]> + Send + Sync + 'static,
    {
        let opener =
            |(path, bytes): (P, B)| (path_beside("", path.as_ref()), opener_of_bytes(Arc::new(bytes)));
        let files: BTreeMap<_, _> = files.into_iter().map(opener).collect();
        let paths: Vec<String> = files.keys().cloned().collect();
        Self::streaming(name, paths, move |path| files.get(path).ok_or(io::ErrorKind::NotFound)?())
    }

    /// The files at `paths`, from the game's own assets. `read` is also asked for the files that
    /// those name, always by a path that is separated by `/` and has no `..`. A recording is read whole
    /// for each play; see [`streaming`](Self::streaming).
    pub fn reader(
        name: &str,
        paths: impl IntoIterator<Item = impl AsRef<str>>,
        read: impl Fn(&str) -> io::Result<Vec<u8>> + Send + Sync + 'static,
    ) -> Self {
        Self::streaming(name, paths, move |path| read(path).map(io::Cursor::new))
    }

    /// As [`reader`](Self::reader), for assets that can be opened and read a little at a time. For as long
    /// as the bank is loaded, `open` is called off the audio thread for each play of a recording.
    pub fn streaming<File: ReadSeek + 'static>(
        name: &str,
        paths: impl IntoIterator<Item = impl AsRef<str>>,
        open: impl Fn(&str) -> io::Result<File> + Send + Sync + 'static,
    ) -> Self {
        let open = move |path: &str| Ok(Box::new(open(path)?) as Box<dyn ReadSeek>);
        let mut by_spelling = HashMap::<_, Vec<_>>::new();
        for path in paths.into_iter().map(|path| path_beside("", path.as_ref())) {
            by_spelling.entry(folded(&path)).or_default().push(path);
        }
        let origin = Origin::Reader { paths: Arc::new(by_spelling), open: Arc::new(open) };
        Self { name: name.to_owned(), origin }
    }

    /// The name and path of each patch and preset, in order. An error is the cause alone.
    pub fn cues(&self) -> Result<Vec<(String, String)>, String> {
        let cause =
            |report: Report| String::from_iter(report.diagnostics.into_iter().map(|fault| fault.message));
        Ok(self.contents(&Settings::default()).map_err(cause)?.cues.into_iter().collect())
    }

    /// All that [`Audio::load`](crate::Audio::load) would find wrong with it.
    pub fn faults(&self, settings: &Settings) -> Report {
        let mut compiled = LoadedBank::default();
        compiled.refresh(self, settings, false).map_or_else(|unlisted| unlisted, |_| compiled.faults(self))
    }

    /// Whether a path that a patch names leads out of its bank, so that no bank would read it.
    pub fn is_outside(path: &str) -> bool {
        path.starts_with('/') || path.split('/').any(|part| part == "..") || path.get(1..2) == Some(":")
    }

    pub(crate) fn name(&self) -> &str {
        &self.name
    }

    pub(crate) fn root(&self) -> Option<&Path> {
        match &self.origin {
            Origin::Folder(root) => Some(root),
            Origin::Built(_) | Origin::Reader { .. } => None,
        }
    }

    /// Two banks with the same identity are one bank, at two times.
    pub(crate) fn identity(&self) -> String {
        self.root().map_or_else(|| self.name.clone(), |root| root.to_string_lossy().into_owned())
    }

    /// The path by which a scene can find one of its files.
    pub(crate) fn locate(&self, path: &str) -> String {
        path_beside(&format!("{}/", self.identity()), path)
    }
}

impl Bank {
    fn open(&self, path: &str) -> io::Result<Box<dyn ReadSeek>> {
        let path = path_beside("", path);
        if Self::is_outside(&path) {
            return Err(io::Error::other(disk::OUTSIDE));
        }
        match &self.origin {
            Origin::Folder(root) => Ok(Box::new(disk::open_within(root, &path)?)),
            Origin::Built(_) => Err(io::Error::other("a built bank holds no text")),
            Origin::Reader { paths, open } => {
                let listed = paths.get(&folded(&path)).filter(|alike| !alike.contains(&path));
                // As it is written first, since the list need not be whole.
                open(&path).or_else(|error| listed.map_or(Err(error), |alike| open(&alike[0])))
            }
        }
    }
}

impl Files for Bank {
    fn read(&self, path: &str, max_bytes: usize) -> Result<Vec<u8>, String> {
        disk::read_all(&mut self.open(path).map_err(disk::cause)?, max_bytes)
    }

    fn opener(&self, path: &str) -> Result<Opener, String> {
        let bank = self.clone();
        let path = path.to_owned();
        Ok(Arc::new(move || bank.open(&path)))
    }

    fn read_clip(&self, path: &str, max_bytes: usize) -> Result<Arc<Clip>, String> {
        read_clip(self, path, max_bytes)
    }
}

#[cfg(not(feature = "decode"))]
const NO_DECODER: &str = "this build reads no audio files: it lacks the `decode` feature of `patchcue`";

/// The recording at `path`. An error is the cause alone.
pub(crate) fn open_recording(files: &dyn Files, path: &str) -> Result<Recording, String> {
    #[cfg(feature = "decode")]
    return Recording::open(files.opener(path)?);
    #[cfg(not(feature = "decode"))]
    files.opener(path).and(Err(NO_DECODER.into()))
}

#[cfg(not(feature = "decode"))]
pub(crate) fn decode_clip(_: Vec<u8>, _: usize) -> Result<Arc<Clip>, String> {
    Err(NO_DECODER.into())
}

impl<P: AsRef<Path>> From<P> for Bank {
    fn from(folder: P) -> Self {
        Self::folder(folder)
    }
}

impl From<&Bank> for Bank {
    fn from(bank: &Bank) -> Self {
        bank.clone()
    }
}

impl fmt::Debug for Bank {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_tuple("Bank").field(&self.name).finish()
    }
}
