//! Each recording is decoded once, and held once, for as long as anything uses it.
//!
//! Clips are found by the bytes of their files. So banks, reloads and hosts that compile one patch
//! at a time all share them, and a file that has changed can never give its old sound.

use std::collections::HashMap;
use std::hash::{BuildHasher, RandomState};
use std::sync::{Arc, LazyLock, Mutex, Weak};

use patchcue_graph::Files;
use patchcue_nodes::Clip;

use super::lock;

/// Stands for the bytes of a file.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Digest(u64);

impl Digest {
    pub fn of(bytes: &[u8]) -> Self {
        // With a secret key, no file can be made to pass for another.
        static KEY: LazyLock<RandomState> = LazyLock::new(RandomState::new);
        Self(KEY.hash_one(bytes))
    }
}

/// It is locked while its clip is decoded, so that a second thread waits for that one.
type Entry = Arc<Mutex<Weak<Clip>>>;

pub fn read_clip(files: &dyn Files, path: &str, max_bytes: usize) -> Result<Arc<Clip>, String> {
    // Room for tags, and for channels that are mixed down.
    let bytes = files.read(path, max_bytes.saturating_mul(2).saturating_add(16 << 20))?;
    let entry = entry(Digest::of(&bytes));
    let mut held = lock(&entry);
    if let Some(clip) = held.upgrade().filter(|clip| clip.bytes() <= max_bytes) {
        return Ok(clip);
    }
    let clip = crate::bank::decode_clip(bytes, max_bytes)?;
    *held = Arc::downgrade(&clip);
    Ok(clip)
}

fn entry(digest: Digest) -> Entry {
    static ENTRIES: LazyLock<Mutex<HashMap<Digest, Entry>>> = LazyLock::new(Mutex::default);
    let mut entries = lock(&ENTRIES);
    if entries.len() == entries.capacity() {
        entries.retain(|_, entry| Arc::strong_count(entry) > 1 || lock(entry).strong_count() > 0);
    }
    entries.entry(digest).or_default().clone()
}
