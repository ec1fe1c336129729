//! The files of the load that is under way. An error in place of a file is why the page could not get it.

use std::sync::Arc;

use indexmap::IndexMap;
use patchcue::graph::Files;
use patchcue::nodes::Clip;

#[derive(Default)]
pub struct Store {
    pub texts: IndexMap<String, Result<Vec<u8>, String>>,
    pub clips: IndexMap<String, Result<Arc<Clip>, String>>,
}

fn find<'a, T>(files: &'a IndexMap<String, Result<T, String>>, path: &str) -> Result<&'a T, String> {
    files.get(path).ok_or("no such file")?.as_ref().map_err(String::clone)
}

impl Files for Store {
    fn read(&self, path: &str, max_bytes: usize) -> Result<Vec<u8>, String> {
        match find(&self.texts, path)? {
            bytes if bytes.len() <= max_bytes => Ok(bytes.clone()),
            _ => Err(format!("it is larger than the limit of {} MiB", max_bytes >> 20)),
        }
    }

    fn read_clip(&self, path: &str, max_bytes: usize) -> Result<Arc<Clip>, String> {
        match find(&self.clips, path)? {
            clip if clip.bytes() <= max_bytes => Ok(clip.clone()),
            _ => Err("it takes the patch past its limit of memory".into()),
        }
    }
}
