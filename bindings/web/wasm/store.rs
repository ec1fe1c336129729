//! The files and clips of the load that is under way.

use std::cell::RefCell;
use std::collections::{HashMap, VecDeque};
use std::io;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use patchcue::Bank;
use patchcue::graph::Files;
use patchcue::nodes::Clip;

/// A file that the page must fetch before compiling can go on.
pub struct Wanted {
    pub path: String,
    pub is_audio: bool,
}

#[derive(Default)]
pub struct Fetched {
    /// An error is why the page could not get it.
    pub files: HashMap<String, Result<Vec<u8>, String>>,
    pub wanted: Vec<Wanted>,
}

#[derive(Default)]
pub struct Store {
    fetched: Arc<Mutex<Fetched>>,
    /// Audio files, by path.
    pub clips: HashMap<String, Arc<Clip>>,
    /// The captures of the next patch, in order. Those that are not here are rendered.
    pub ready: RefCell<VecDeque<Arc<Clip>>>,
    /// The clips that were made here, each with any path, for the page to carry to the worklet.
    pub made: RefCell<VecDeque<(String, Arc<Clip>)>>,
    /// What has arrived of a clip.
    pub parts: Vec<Vec<f32>>,
    /// Memory that is held until the next patch needs it.
    pub ballast: Vec<Vec<u8>>,
}

fn lock(fetched: &Mutex<Fetched>) -> MutexGuard<'_, Fetched> {
    fetched.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Store {
    pub fn fetched(&self) -> MutexGuard<'_, Fetched> {
        lock(&self.fetched)
    }

    /// Call it before compiling: the captures of a file that failed must not pass for the next one's.
    pub fn forget_captures(&mut self) {
        self.made.get_mut().retain(|(path, _)| !path.is_empty());
    }

    /// Reading through a bank keeps patches inside their folder.
    fn bank(&self) -> Bank {
        let fetched = self.fetched.clone();
        Bank::reader("", [""; 0], move |path| {
            let mut fetched = lock(&fetched);
            let file = fetched.files.get(path).cloned().unwrap_or_else(|| {
                fetched.wanted.push(Wanted { path: path.into(), is_audio: false });
                Err("it has not been fetched".into())
            });
            file.map_err(io::Error::other)
        })
    }
}

impl Files for Store {
    fn read(&self, path: &str, max_bytes: usize) -> Result<Vec<u8>, String> {
        self.bank().read(path, max_bytes)
    }

    fn read_clip(&self, path: &str, max_bytes: usize) -> Result<Arc<Clip>, String> {
        match self.clips.get(path) {
            Some(clip) if clip.bytes() <= max_bytes => Ok(clip.clone()),
            Some(_) => Err("it takes the patch past its limit of memory".into()),
            None => {
                let cause = self.read(path, usize::MAX).err().unwrap_or("it is not an audio file".into());
                let wanted = &mut self.fetched().wanted;
                wanted.iter_mut().for_each(|wanted| wanted.is_audio |= wanted.path == path);
                Err(cause)
            }
        }
    }

    fn capture(&self, render: &dyn Fn() -> Clip) -> Arc<Clip> {
        self.ready.borrow_mut().pop_front().unwrap_or_else(|| {
            let clip = Arc::new(render());
            self.made.borrow_mut().push_back((String::new(), clip.clone()));
            clip
        })
    }
}
