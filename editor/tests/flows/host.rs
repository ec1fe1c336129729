//! The editor on a host that has no disk and no threads.

use std::collections::{BTreeMap, HashSet};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::task::Poll;

use egui::Key;
use patchcue::graph::Files;
use patchcue::nodes::Clip;
use patchcue::{Registry, Report, Scene};
use patchcue_editor::Editor;
use patchcue_editor::host::*;
use patchcue_tools::export::{Job, Options, Written};
use patchcue_tools::{Error, Progress};

use crate::rig::{Rig, TONE};

struct Memory {
    files: Mutex<BTreeMap<PathBuf, Vec<u8>>>,
    /// The folder that its files seem to be in.
    root: PathBuf,
}

/// It watches nothing, keeps unsaved work at this path, and chooses this file.
struct Fixed(PathBuf);

impl Memory {
    fn text(&self, name: &str) -> String {
        String::from_utf8(self.files.lock().unwrap()[&self.root.join(name)].clone()).unwrap()
    }
}

impl Files for Memory {
    fn read(&self, path: &str, _: usize) -> Result<Vec<u8>, String> {
        self.files.lock().unwrap().get(Path::new(path)).cloned().ok_or("no such file".into())
    }

    fn read_clip(&self, _: &str, _: usize) -> Result<Arc<Clip>, String> {
        Err("no such file".into())
    }
}

impl Host for Memory {
    fn write(&self, path: &Path, bytes: &[u8]) -> io::Result<()> {
        self.files.lock().unwrap().insert(path.into(), bytes.into());
        Ok(())
    }

    fn rename(&self, _: &Path, _: &Path) -> io::Result<()> {
        unreachable!("nothing is moved")
    }

    fn remove(&self, _: &Path) -> io::Result<()> {
        unreachable!("nothing is removed")
    }

    fn bank(&self, _: &Path) -> patchcue::Bank {
        unreachable!("nothing is built")
    }

    fn kind(&self, path: &Path) -> Option<PathKind> {
        let file = self.files.lock().unwrap().get(path).map(|bytes| PathKind::File(bytes.len() as u64));
        file.or_else(|| self.list(path).next().map(|_| PathKind::Folder))
    }

    fn list(&self, folder: &Path) -> Box<dyn Iterator<Item = PathBuf>> {
        let child = |file: &PathBuf| Some(folder.join(file.strip_prefix(folder).ok()?.iter().next()?));
        let children: HashSet<_> = self.files.lock().unwrap().keys().filter_map(child).collect();
        Box::new(children.into_iter())
    }

    fn home(&self, _: Option<&Path>) -> io::Result<HomeFolder> {
        let root = self.root.join("home");
        for (file, text) in patchcue_library::files() {
            self.write(&root.join("library").join(file), text.as_bytes())?;
        }
        Ok(HomeFolder { root, is_lasting: true })
    }

    fn claim_folders(&self, root: &Path) -> io::Result<Claims> {
        Ok(Claims { own: Box::new(Fixed(root.into())), abandoned: Vec::new() })
    }

    fn watcher(&self, _: &egui::Context) -> Box<dyn FileWatcher> {
        Box::new(Fixed(PathBuf::new()))
    }

    fn choose_file(&self, _: FileQuestion) -> Box<dyn FileChooser> {
        Box::new(Fixed(self.root.join("chosen.ron")))
    }

    fn task_queue(&self) -> Box<dyn Fn(Task) + Send> {
        Box::new(|task| task())
    }

    fn bank_around(&self, _: &Path) -> Option<PathBuf> {
        None
    }

    fn refusals(&self, _: &Path, _: String, _: &Registry) -> Report {
        Report::default()
    }

    fn export(&self, _: Job, _: &Options, _: &Progress) -> Result<Vec<Written>, Error> {
        unreachable!("nothing is exported")
    }

    fn open_scene(&self, _: &Path) -> Result<Scene, Report> {
        unreachable!("no scene is opened")
    }

    fn save_scene(&self, _: &Scene, _: &Path) -> io::Result<()> {
        unreachable!("no scene is saved")
    }
}

impl ClaimedFolder for Fixed {
    fn path(&self) -> &Path {
        &self.0
    }

    fn delete(self: Box<Self>) {}
}

impl FileWatcher for Fixed {
    fn add(&mut self, _: &Path) {}

    fn changed(&mut self) -> HashSet<PathBuf> {
        HashSet::new()
    }
}

impl FileChooser for Fixed {
    fn show(&mut self, _: &egui::Context) -> Poll<Option<PathBuf>> {
        Poll::Ready(Some(self.0.clone()))
    }
}

#[test]
fn cues_are_edited_heard_checked_and_saved_with_no_disk() {
    let folder = tempfile::tempdir().unwrap();
    let memory = Arc::new(Memory { files: Mutex::default(), root: folder.path().into() });
    memory.write(&memory.root.join("cue.ron"), TONE.as_bytes()).unwrap();
    let host = memory.clone();
    let mut rig =
        Rig::start(folder, move |ctx, options, audio| Editor::with_host(ctx, options, audio, host.clone()));

    rig.set("tone frequency", "2k");
    rig.click("Hold");
    assert_eq!(rig.hear().0, 2000);
    assert!(memory.text("home/recovery/drafts.json").contains("2000"));
    rig.ctrl(Key::S);
    assert_eq!(memory.text("cue.ron"), TONE.replace("1000", "2000"));

    rig.ctrl(Key::F);
    rig.enter("pistol");
    rig.ctrl(Key::S);
    assert!(memory.text("chosen.ron").contains("parent: \"gun.ron\""));
    assert!(memory.text("gun.ron").contains("path: \"outdoors.ron\""));
    rig.key(Key::F7);
    assert!(rig.shows("no faults"));
    assert_eq!(std::fs::read_dir(rig.folder.path()).unwrap().count(), 0);
}
