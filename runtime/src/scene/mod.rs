//! A game's calls, with their times.

mod playback;
mod player;
mod replay;

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;
use std::{fmt, fs, io};

use patchcue_graph::{
    Diagnostic, FORMAT_VERSION, Files, Place, Report, RonFile, decode_long_text, path_beside,
};
pub use playback::Playback;
pub use replay::Replay;
use serde::{Deserialize, Serialize};

use crate::file_part::{EVENTS, Part};
use crate::{Command, Disk, Settings};

/// The longest scene file. A recording has an event for each move of each emitter, so it may be far longer than a patch.
pub const MAX_SCENE_BYTES: usize = 256 << 20;
pub(crate) const MAX_SECONDS: f64 = 3600.0;

/// A game's calls, with their times: written by hand, or [recorded](crate::Audio::start_recording).
/// A [`Replay`] renders it, and it displays as the text of its file.
#[derive(Clone, Debug)]
pub struct Scene {
    written: Arc<SceneFile>,
    /// Its patches are relative to this.
    file: String,
    text: Arc<str>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename = "Scene", deny_unknown_fields)]
struct SceneFile {
    version: u32,
    length: f64,
    mixer: Option<String>,
    max_voices: Option<usize>,
    /// They are read and written one at a time, apart from the other fields.
    #[serde(default, skip_serializing)]
    events: Vec<Command>,
}

impl Scene {
    /// Reads a scene file.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Report> {
        let file = path.as_ref().to_string_lossy();
        let bytes =
            Disk.read(&file, MAX_SCENE_BYTES).map_err(|cause| Diagnostic::new(&*file, Place::File, cause))?;
        let text = decode_long_text(&bytes, &file)?.into();
        // The file may be long, so it is held only once while its events are read.
        drop(bytes);
        Self::from_text(text, &file)
    }

    /// Reads a scene's text, as if it were in the file at `path`.
    pub fn parse(text: &str, path: &str) -> Result<Self, Report> {
        Self::from_text(decode_long_text(text.as_bytes(), path)?.into(), path)
    }

    fn from_text(text: Arc<str>, path: &str) -> Result<Self, Report> {
        let source = RonFile { file: path, text: &text };
        let (head, events) = source.read_long(EVENTS)?;
        let written = SceneFile { events, ..head };
        if !(0.0..=MAX_SECONDS).contains(&written.length) {
            let message =
                format!("`length` is {}, and must be from 0 to the limit of an hour", written.length);
            return Err(Part::Length.fault(source, message));
        }
        for (index, event) in written.events.iter().enumerate() {
            let message = match event.at() {
                Some(at) if at >= 0.0 && at.is_finite() => continue,
                Some(at) => format!("`at` is {at}, and a time must be finite and not negative"),
                None => "`at` is missing".into(),
            };
            return Err(Part::Event(index).fault(source, message));
        }
        Ok(Self { written: Arc::new(written), file: path.to_owned(), text })
    }

    /// Leaves out the calls on plays that never start in it.
    pub(crate) fn recorded(length: f64, mixer: &str, max_voices: usize, mut events: Vec<Command>) -> Self {
        keep_whole_plays(&mut events);
        let max_voices = Some(max_voices).filter(|&cap| cap != Settings::default().max_voices);
        let written =
            SceneFile { version: FORMAT_VERSION, length, mixer: Some(mixer.into()), max_voices, events };
        Self { written: Arc::new(written), file: String::new(), text: "".into() }
    }

    /// How long it is, in seconds.
    pub fn length(&self) -> f64 {
        self.written.length
    }

    /// Makes it play the file `to` wherever it plays `from`.
    pub fn replace_patch(&mut self, from: &str, to: &str) {
        let patches = Arc::make_mut(&mut self.written).events.iter_mut().flat_map(Command::cues_mut);
        patches.filter(|patch| path_beside(&self.file, patch) == from).for_each(|patch| to.clone_into(patch));
    }

    /// Its calls, as they are written.
    pub fn events(&self) -> &[Command] {
        &self.written.events
    }

    /// Its calls, to be changed.
    pub fn events_mut(&mut self) -> &mut [Command] {
        &mut Arc::make_mut(&mut self.written).events
    }

    /// Each patch and recording that an event names, as it is written.
    pub fn patches_mut(&mut self) -> impl Iterator<Item = &mut String> {
        self.events_mut().iter_mut().flat_map(Command::cues_mut)
    }

    /// Its `mixer`, as it is written.
    pub fn mixer_mut(&mut self) -> &mut Option<String> {
        &mut Arc::make_mut(&mut self.written).mixer
    }

    /// The path of each patch and recording that an event names.
    pub fn patches(&self) -> impl Iterator<Item = String> {
        self.written.events.iter().flat_map(Command::cues).map(|patch| self.locate(patch))
    }

    /// Writes it to `path`, with its patches named relative to that. It makes the folder if
    /// there is none, and writes as [`save`](crate::save) does.
    pub fn save(&self, path: impl AsRef<Path>) -> io::Result<()> {
        let path = std::path::absolute(path)?;
        // `..` in a scene is resolved in the text, so it is here too.
        let plain = |path: &Path| path_beside("", &path.to_string_lossy());
        let folder = plain(path.parent().unwrap_or(&path));
        let mut written = SceneFile::clone(&self.written);
        let files = written.events.iter_mut().flat_map(Command::cues_mut).chain(&mut written.mixer);
        for file in files.filter(|file| !file.is_empty()) {
            let whole = plain(&std::path::absolute(self.locate(file))?);
            *file = pathdiff::diff_paths(&whole, &folder).map_or(whole, |relative| plain(&relative));
        }
        fs::create_dir_all(&folder)?;
        crate::save(path, self.text_of(&written).map_err(io::Error::other)?)
    }

    /// Whether it is as a recording writes it: with its mixer named, and an id and a seed for each play.
    fn is_recorded(&self) -> bool {
        let is_typed = |event: &Command| {
            matches!(event, Command::Play { id: None, .. } | Command::Play { seed: None, .. })
        };
        self.written.mixer.is_some() && !self.written.events.iter().any(is_typed)
    }

    /// The path of a file that one of its events names.
    pub fn locate(&self, relative: &str) -> String {
        path_beside(&self.file, relative)
    }

    fn fault(&self, part: Part, message: impl fmt::Display) -> Report {
        part.fault(self.source(), message)
    }

    fn source(&self) -> RonFile<'_> {
        RonFile { file: &self.file, text: &self.text }
    }

    /// With the comments of the file that it was read from.
    fn text_of(&self, written: &SceneFile) -> Result<String, Report> {
        self.source().write_long("Scene", written, EVENTS, &written.events)
    }
}

fn keep_whole_plays(events: &mut Vec<Command>) {
    let mut starts = HashMap::new();
    // A play that is made just as a capture begins can be noted twice.
    events.retain(|event| match event {
        Command::Play { at, id: Some(id), .. } => starts.insert(id.clone(), *at).is_none(),
        _ => true,
    });
    for event in events.iter() {
        // In a scene, a stop before its play would do nothing.
        if let Command::Stop { at, id, .. } = event
            && starts.get(id).is_some_and(|start| at < start)
        {
            starts.remove(id);
        }
    }
    events.retain(|event| event.id().is_none_or(|id| starts.contains_key(id)));
    for event in events {
        if let Command::Play { replaces, .. } = event {
            replaces.take_if(|id| !starts.contains_key(id));
        }
    }
}

impl fmt::Display for Scene {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.text_of(&self.written).map_err(|_| fmt::Error)?)
    }
}
