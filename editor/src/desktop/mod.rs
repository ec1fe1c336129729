//! The host of a desktop: the disk, and threads.

mod chooser;
mod claims;
mod folder_watch;
mod system_chooser;
mod watch;
mod window;

use std::path::{Path, PathBuf};
use std::sync::mpsc::channel;
use std::sync::{Arc, OnceLock};
use std::{fs, io};

use patchcue::{Bank, Disk, Registry, Scene};
use patchcue_graph::{Files, Opener, Report};
use patchcue_nodes::Clip;
use patchcue_tools::Progress;
use patchcue_tools::export::{self, Written};

pub use window::run;

use crate::files::paths;
use crate::host::{
    Claims, FileChooser, FileQuestion, FileWatcher, FolderNews, HomeFolder, Host, PathKind, Task,
};

#[derive(Default)]
pub struct Desktop {
    /// It asks for files in the system's dialogs, and not within the editor's window.
    has_system_dialogs: bool,
    /// Stands in where the user's folder cannot be written.
    temporary_home: OnceLock<tempfile::TempDir>,
}

impl Files for Desktop {
    fn read(&self, path: &str, max_bytes: usize) -> Result<Vec<u8>, String> {
        Disk.read(path, max_bytes)
    }

    fn read_clip(&self, path: &str, max_bytes: usize) -> Result<Arc<Clip>, String> {
        Disk.read_clip(path, max_bytes)
    }

    fn opener(&self, path: &str) -> Result<Opener, String> {
        Disk.opener(path)
    }
}

impl Host for Desktop {
    fn write(&self, path: &Path, bytes: &[u8]) -> io::Result<()> {
        make_folder_of(path)?;
        patchcue::save(path, bytes)
    }

    fn rename(&self, from: &Path, to: &Path) -> io::Result<()> {
        make_folder_of(to)?;
        fs::rename(from, to)
    }

    fn remove(&self, path: &Path) -> io::Result<()> {
        if path.is_dir() { fs::remove_dir(path) } else { fs::remove_file(path) }
    }

    fn kind(&self, path: &Path) -> Option<PathKind> {
        Some(match path.symlink_metadata().ok()? {
            metadata if metadata.is_file() => PathKind::File(metadata.len()),
            metadata if metadata.is_dir() => PathKind::Folder,
            _ => PathKind::Other,
        })
    }

    fn list(&self, folder: &Path) -> Box<dyn Iterator<Item = PathBuf>> {
        Box::new(folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path()))
    }

    fn find(&self, path: &Path) -> PathBuf {
        Disk::find(path)
    }

    fn real_path(&self, path: &Path) -> Option<PathBuf> {
        path.canonicalize().ok()
    }

    fn is_same_file(&self, a: &Path, b: &Path) -> bool {
        Disk::is_same_file(a, b)
    }

    fn home(&self, chosen: Option<&Path>) -> io::Result<HomeFolder> {
        let usual = || Some(directories::ProjectDirs::from("", "", "Patchcue")?.data_local_dir().to_owned());
        if let Some(Ok(root)) = chosen.map(Path::to_owned).or_else(usual).map(|root| prepare_home(&root)) {
            return Ok(HomeFolder { root, is_lasting: true });
        }
        let temporary = tempfile::tempdir()?;
        let root = prepare_home(self.temporary_home.get_or_init(|| temporary).path())?;
        Ok(HomeFolder { root, is_lasting: false })
    }

    fn claim_folders(&self, root: &Path) -> io::Result<Claims> {
        claims::claim(root)
    }

    fn watcher(&self, ctx: &egui::Context) -> Box<dyn FileWatcher> {
        Box::new(watch::FolderWatcher::new(ctx))
    }

    fn watch_folder(&self, ctx: &egui::Context, folder: &Path) -> FolderNews {
        folder_watch::watch(ctx, folder)
    }

    fn choose_file(&self, question: FileQuestion) -> Box<dyn FileChooser> {
        match self.has_system_dialogs {
            true => Box::new(system_chooser::SystemChooser::open(question)),
            false => Box::new(chooser::open(&question)),
        }
    }

    fn task_queue(&self) -> Box<dyn Fn(Task) + Send> {
        let (sender, tasks) = channel::<Task>();
        // The thread ends when the queue is dropped, and not before.
        std::thread::spawn(move || tasks.into_iter().for_each(|task| task()));
        Box::new(move |task| _ = sender.send(task))
    }

    fn bank(&self, folder: &Path) -> Bank {
        Bank::folder(folder)
    }

    fn bank_around(&self, path: &Path) -> Option<PathBuf> {
        patchcue_tools::bank_around(path)
    }

    fn refusals(&self, path: &Path, text: String, registry: &Registry) -> Report {
        patchcue_tools::refusals(path, Some(text), None, registry).unwrap_or_default()
    }

    fn export(
        &self,
        job: export::Job,
        options: &export::Options,
        progress: &Progress,
    ) -> Result<Vec<Written>, patchcue_tools::Error> {
        export::export(&[job], options, progress)
    }

    fn open_scene(&self, path: &Path) -> Result<Scene, Report> {
        Scene::open(path)
    }

    fn save_scene(&self, scene: &Scene, path: &Path) -> io::Result<()> {
        scene.save(path)
    }
}

/// Unpacks the library, so that its patches find each other as any files do.
fn prepare_home(root: &Path) -> io::Result<PathBuf> {
    let root = paths::absolute(root);
    for (file, text) in patchcue_library::files() {
        let path = root.join("library").join(file);
        if !fs::read(&path).is_ok_and(|bytes| bytes == text.as_bytes()) {
            make_folder_of(&path)?;
            // The next start mends a torn file, so this need not wait for the disk as a save does.
            fs::write(&path, text)?;
        }
    }
    fs::create_dir_all(root.join("unsaved"))?;
    Ok(root)
}

fn make_folder_of(file: &Path) -> io::Result<()> {
    file.parent().map_or(Ok(()), fs::create_dir_all)
}
