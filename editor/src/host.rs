//! All that the editor needs from the system that it runs on: files, and somewhere to run jobs.
//!
//! No other module opens a file or starts a thread. `desktop` is the host that uses the disk.

use std::collections::HashSet;
use std::io;
use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::task::Poll;

use patchcue::{Bank, Registry, Scene};
use patchcue_graph::{Files, Opener, Report};
use patchcue_nodes::Clip;
use patchcue_tools::Progress;
use patchcue_tools::export::{self, Written};
use patchcue_tools::project::Storage;

/// The system that the editor runs on. It reads files as [`Files`] does. Paths are absolute.
pub trait Host: Files + Send + Sync {
    /// Replaces the file whole, or not at all. It makes the folder if there is none.
    fn write(&self, path: &Path, bytes: &[u8]) -> io::Result<()>;

    /// Moves a file or a folder in one step. It makes the folder to move it into, if there is none.
    fn rename(&self, from: &Path, to: &Path) -> io::Result<()>;

    /// Removes a file, or a folder that is empty.
    fn remove(&self, path: &Path) -> io::Result<()>;

    /// What has exactly this path, if anything does.
    fn kind(&self, path: &Path) -> Option<PathKind>;

    /// The paths of what is directly in a folder.
    fn list(&self, folder: &Path) -> Box<dyn Iterator<Item = PathBuf>>;

    /// The file that `path` means, whose name may differ in case. If there is none, it is `path`.
    fn find(&self, path: &Path) -> PathBuf {
        path.to_owned()
    }

    /// Where `path` leads once its links are followed, if anything is there.
    fn real_path(&self, path: &Path) -> Option<PathBuf> {
        self.kind(path).map(|_| path.to_owned())
    }

    /// Whether two paths lead to one file, here or on a system that ignores case.
    fn is_same_file(&self, a: &Path, b: &Path) -> bool {
        a.as_os_str().eq_ignore_ascii_case(b)
    }

    /// The editor's own folder, which is `chosen` if that can be used. It has the files of
    /// `patchcue_library` below `library/`.
    fn home(&self, chosen: Option<&Path>) -> io::Result<HomeFolder>;

    /// Makes a folder below `root` for this editor's unsaved work, and finds those that crashes left.
    fn claim_folders(&self, root: &Path) -> io::Result<Claims>;

    /// A new watcher. It asks `ctx` for a frame when it has news.
    fn watcher(&self, ctx: &egui::Context) -> Box<dyn FileWatcher>;

    /// Watches all below a folder, until the result is dropped. It asks `ctx` for a frame when it has news.
    fn watch_folder(&self, _ctx: &egui::Context, _folder: &Path) -> FolderNews {
        Box::new(|| false)
    }

    /// Starts to ask the user for a file.
    fn choose_file(&self, question: FileQuestion) -> Box<dyn FileChooser>;

    /// A new queue. It runs the tasks that it is given one by one, in order. The editor waits for
    /// a queue only as it closes.
    fn task_queue(&self) -> Box<dyn Fn(Task) + Send>;

    /// A folder as a game would load it.
    fn bank(&self, folder: &Path) -> Bank;

    /// As [`patchcue_tools::bank_around`].
    fn bank_around(&self, path: &Path) -> Option<PathBuf>;

    /// What a game would refuse if the file at `path` held `text`, as [`patchcue_tools::refusals`] finds.
    fn refusals(&self, path: &Path, text: String, registry: &Registry) -> Report;

    /// As [`export::export`].
    fn export(
        &self,
        job: export::Job,
        options: &export::Options,
        progress: &Progress,
    ) -> Result<Vec<Written>, patchcue_tools::Error>;

    /// As [`Scene::open`].
    fn open_scene(&self, path: &Path) -> Result<Scene, Report>;

    /// As [`Scene::save`].
    fn save_scene(&self, scene: &Scene, path: &Path) -> io::Result<()>;
}

/// Work that is kept off the interface's thread.
pub type Task = Box<dyn FnOnce() + Send>;

/// Gives whether a sound, a mixer, a scene or a folder has changed since it was last called.
pub type FolderNews = Box<dyn Fn() -> bool + Send>;

/// What a path names.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PathKind {
    /// A file of this many bytes.
    File(u64),
    /// A folder.
    Folder,
    /// A link, a pipe or a device.
    Other,
}

/// Where the editor keeps its own files.
pub struct HomeFolder {
    /// The folder.
    pub root: PathBuf,
    /// What is written there outlasts the editor.
    pub is_lasting: bool,
}

/// The folders of unsaved work that an editor has taken charge of.
pub struct Claims {
    /// A new one, for its own work.
    pub own: Box<dyn ClaimedFolder>,
    /// Those of editors that are not running any more.
    pub abandoned: Vec<Box<dyn ClaimedFolder>>,
}

/// A folder that no other editor can claim until this is dropped. Dropping it deletes nothing.
pub trait ClaimedFolder: Send {
    /// Where it is.
    fn path(&self) -> &Path;

    /// Deletes it, with all that it holds.
    fn delete(self: Box<Self>);
}

/// News of files that other programs change.
pub trait FileWatcher: Send {
    /// Watches a file, if it is not watched yet. This is called on every frame.
    fn add(&mut self, file: &Path);

    /// Those of the files that have changed. They have to be added again.
    fn changed(&mut self) -> HashSet<PathBuf>;
}

/// What the user is asked for a file with.
pub struct FileQuestion {
    /// The dialog's title.
    pub title: &'static str,
    /// The folder to start in.
    pub folder: Option<PathBuf>,
    /// Whether the file is to be read or written.
    pub access: FileAccess,
    /// More than one file may be chosen.
    pub takes_several: bool,
}

/// What a chosen file is for.
pub enum FileAccess {
    /// It is a folder.
    Folder,
    /// It exists, and will be read.
    Open {
        /// What such files are called, as in "Sounds".
        sort: &'static str,
        /// Their extensions.
        extensions: Vec<&'static str>,
    },
    /// It will be written. The chooser asks before it gives one that exists.
    Save {
        /// The name to suggest, without its extension.
        stem: String,
        /// Its extension.
        extension: &'static str,
    },
}

/// A dialog that is asking for a file.
pub trait FileChooser: Send {
    /// Runs one frame of it. Once it has closed, gives the file, or nothing if it was cancelled.
    fn show(&mut self, ctx: &egui::Context) -> Poll<Option<PathBuf>>;

    /// The files that were chosen after the first, where several may be.
    fn others(&self) -> Vec<PathBuf> {
        Vec::new()
    }
}

/// The host, as each part of the editor holds it.
#[derive(Clone)]
pub(crate) struct SharedHost(pub Arc<dyn Host>);

impl SharedHost {
    /// What `path` leads to, in any case of its name and through any links.
    pub fn kind_behind(&self, path: &Path) -> Option<PathKind> {
        self.kind(&self.0.real_path(&self.find(path))?)
    }

    pub fn is_file(&self, path: &Path) -> bool {
        matches!(self.kind_behind(path), Some(PathKind::File(_)))
    }
}

impl Deref for SharedHost {
    type Target = dyn Host;

    fn deref(&self) -> &Self::Target {
        &*self.0
    }
}

impl Files for SharedHost {
    fn read(&self, path: &str, max_bytes: usize) -> Result<Vec<u8>, String> {
        self.0.read(path, max_bytes)
    }

    fn read_clip(&self, path: &str, max_bytes: usize) -> Result<Arc<Clip>, String> {
        self.0.read_clip(path, max_bytes)
    }

    fn opener(&self, path: &str) -> Result<Opener, String> {
        self.0.opener(path)
    }
}

impl Storage for SharedHost {
    fn entries(&self, folder: &Path) -> Vec<(PathBuf, bool)> {
        // A link to a folder counts as a file, so that no walk goes round in a ring.
        let entry = |path: PathBuf| {
            let is_folder = self.kind(&path) == Some(PathKind::Folder);
            (path, is_folder)
        };
        self.list(folder).map(entry).collect()
    }

    fn write(&self, path: &Path, bytes: &[u8]) -> io::Result<()> {
        self.0.write(path, bytes)
    }

    fn rename(&self, from: &Path, to: &Path) -> io::Result<()> {
        self.0.rename(from, to)
    }

    fn remove(&self, path: &Path) -> io::Result<()> {
        self.0.remove(path)
    }

    fn real_path(&self, path: &Path) -> PathBuf {
        self.0.real_path(path).unwrap_or_else(|| path.to_owned())
    }
}
