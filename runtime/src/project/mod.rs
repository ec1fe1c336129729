//! The files that sounds are made from, and who uses whom.
//!
//! The host supplies the files: a [`Bank`](crate::Bank), the [`Disk`](crate::Disk), or any other
//! [`Files`]. A [`Project`] is one look at them, as for one load of a bank or of a scene. However
//! many patches name an audio file, it is read once, and they share its clip.

mod clips;
mod needs;
pub(crate) mod spelling;

use std::cell::RefCell;
use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

pub(crate) use clips::{Digest, read_clip};
pub use needs::Needs;
use patchcue_graph::{Files, Opener};
use patchcue_nodes::Clip;

/// Files, of which each audio file is read once. Make a new one to see those that have changed:
/// a clip that is still in use is not decoded again.
#[derive(Default)]
pub struct Project<F> {
    files: F,
    clips: Mutex<HashMap<String, Arc<Clip>>>,
    /// What each file held when it was last read.
    contents: Mutex<HashMap<String, Reading>>,
}

/// The limit that a file was read with, and what came back.
#[derive(Clone, Copy, PartialEq)]
struct Reading {
    max_bytes: usize,
    digest: Digest,
}

/// The files that one sound was made from.
#[derive(Default)]
pub(crate) struct Uses {
    readings: HashMap<String, Reading>,
    /// The memory of each audio file's clip.
    clip_bytes: HashMap<String, usize>,
}

impl<F: Files> Project<F> {
    /// A first look at `files`.
    pub fn new(files: F) -> Self {
        Self { files, clips: Mutex::default(), contents: Mutex::default() }
    }

    /// Does `work`, and notes the files that it reads.
    pub(crate) fn track<T>(&self, work: impl FnOnce(&dyn Files) -> T) -> (T, Uses) {
        let tracker = Tracker { project: self, uses: RefCell::default() };
        let result = work(&tracker);
        (result, tracker.uses.into_inner())
    }

    /// Whether every one of the files still holds what it did.
    pub(crate) fn is_current(&self, uses: &Uses) -> bool {
        let is_same = |(path, then): (&String, &Reading)| {
            let known = lock(&self.contents).get(path).copied();
            known.unwrap_or_else(|| self.read_noting(path, then.max_bytes).1).digest == then.digest
        };
        !uses.readings.is_empty() && uses.readings.iter().all(is_same)
    }

    fn read_noting(&self, path: &str, max_bytes: usize) -> (Result<Vec<u8>, String>, Reading) {
        let read = self.files.read(path, max_bytes);
        let digest = Digest::of(read.as_ref().map_or_else(|cause| cause.as_bytes(), Vec::as_slice));
        let reading = Reading { max_bytes, digest };
        lock(&self.contents).insert(path.to_owned(), reading);
        (read, reading)
    }

    fn clip_or(
        &self,
        path: &str,
        max_bytes: usize,
        read: impl FnOnce() -> Result<Arc<Clip>, String>,
    ) -> Result<Arc<Clip>, String> {
        if let Some(clip) = lock(&self.clips).get(path).filter(|clip| clip.bytes() <= max_bytes) {
            return Ok(clip.clone());
        }
        read().inspect(|clip| _ = lock(&self.clips).insert(path.to_owned(), clip.clone()))
    }
}

impl<F: Files> Files for Project<F> {
    fn read(&self, path: &str, max_bytes: usize) -> Result<Vec<u8>, String> {
        self.files.read(path, max_bytes)
    }

    fn read_clip(&self, path: &str, max_bytes: usize) -> Result<Arc<Clip>, String> {
        self.clip_or(path, max_bytes, || self.files.read_clip(path, max_bytes))
    }

    fn opener(&self, path: &str) -> Result<Opener, String> {
        self.files.opener(path)
    }

    fn capture(&self, render: &dyn Fn() -> Clip) -> Arc<Clip> {
        self.files.capture(render)
    }
}

impl Uses {
    /// The memory of each audio file's clip. Files with the same digest share one.
    pub fn clips(&self) -> impl Iterator<Item = (Digest, usize)> {
        self.clip_bytes.iter().filter_map(|(path, &bytes)| Some((self.readings.get(path)?.digest, bytes)))
    }
}

struct Tracker<'a, F> {
    project: &'a Project<F>,
    uses: RefCell<Uses>,
}

impl<F: Files> Files for Tracker<'_, F> {
    fn read(&self, path: &str, max_bytes: usize) -> Result<Vec<u8>, String> {
        let (read, reading) = self.project.read_noting(path, max_bytes);
        self.uses.borrow_mut().readings.insert(path.to_owned(), reading);
        read
    }

    fn read_clip(&self, path: &str, max_bytes: usize) -> Result<Arc<Clip>, String> {
        let clip = self.project.clip_or(path, max_bytes, || read_clip(self, path, max_bytes))?;
        let reading = lock(&self.project.contents).get(path).copied();
        let mut uses = self.uses.borrow_mut();
        uses.readings.extend(reading.map(|reading| (path.to_owned(), reading)));
        uses.clip_bytes.insert(path.to_owned(), clip.bytes());
        Ok(clip)
    }
}

/// No panic can leave what these locks guard half changed.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
