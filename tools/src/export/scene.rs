use std::cell::RefCell;
use std::path::Path;
use std::sync::Arc;

use patchcue::{Disk, Notice, Registry, Replay, Scene, Settings, Speakers, Stats};
use patchcue_graph::Files;
use patchcue_nodes::Clip;

use super::names::{NewFolders, refuse_other_formats};
use super::wav::{Encoding, Writer};
use crate::play::CHUNK;
use crate::{Error, Progress, refuse_input_as_output};

/// Renders the scene file at `path` for these speakers, asking for `buffer` frames at a time as a device would.
/// Gives the counts at its end.
pub fn replay(
    path: &Path,
    output: &Path,
    registry: &Registry,
    encoding: Encoding,
    speakers: Speakers,
    buffer: usize,
    progress: &Progress,
) -> Result<Stats, Error> {
    let scene = Scene::open(path)?;
    let files = Noting::default();
    let settings =
        Settings { rate: encoding.rate, registry: registry.clone(), speakers, ..Settings::default() };
    let mut replay = Replay::new(&scene, &files, settings)?;
    refuse_input_as_output(files.0.borrow().iter().map(Path::new).chain([path]), [output])?;
    refuse_other_formats(output)?;
    let _folders = NewFolders::make(output.parent().into_iter())?;
    let channels = speakers.channels();
    let mut writer = Writer::begin(output, encoding, channels, scene.length())?;

    let buffer = buffer.min(replay.frames() as usize).max(1);
    let mut part = vec![0.0; channels * CHUNK.next_multiple_of(buffer)];
    while let frames @ 1.. =
        part.chunks_mut(channels * buffer).map(|asked| replay.read(asked, channels)).sum()
    {
        writer.write(&part[..channels * frames], 1.0)?;
        progress.advance(frames as f64 / replay.frames() as f64)?;
    }
    let unreadable = replay.audio().notices().into_iter().find_map(|notice| match notice {
        Notice::Unreadable { cue, cause } => Some(Error::in_file(cue.to_string(), cause)),
        _ => None,
    });
    unreadable.map_or(Ok(()), Err)?;
    writer.finish(None)?.commit().map_err(Error::writing(output))?;
    Ok(replay.stats())
}

/// The disk, and the paths that were read from it.
#[derive(Default)]
struct Noting(RefCell<Vec<String>>);

impl Files for Noting {
    fn read(&self, path: &str, max_bytes: usize) -> Result<Vec<u8>, String> {
        self.0.borrow_mut().push(path.into());
        Disk.read(path, max_bytes)
    }

    fn opener(&self, path: &str) -> Result<patchcue_graph::Opener, String> {
        self.0.borrow_mut().push(path.into());
        Disk.opener(path)
    }

    fn read_clip(&self, path: &str, max_bytes: usize) -> Result<Arc<Clip>, String> {
        self.0.borrow_mut().push(path.into());
        Disk.read_clip(path, max_bytes)
    }
}
