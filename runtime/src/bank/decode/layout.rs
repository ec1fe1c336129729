//! What a file holds and where, found without decoding any of it.

use std::ops::Range;
use std::sync::Arc;

use patchcue_graph::FileFormat;

use super::span::Span;
use super::tags::{self, Loop};
use super::track::Track;
use super::wav::WavFormat;
use super::{FORMATS, aiff, mp3, ogg, wav};
use crate::{Marker, RecordingInfo};

pub const UNEVEN: &str = "it has no one sample rate and set of channels";

/// How much of a file a survey reads.
#[derive(Clone, Copy, PartialEq)]
pub enum Care {
    /// Only its headers, if those agree with its size.
    Quick,
    /// All that can show damage.
    Whole,
}

pub enum Container {
    Wav(WavFormat),
    Aiff { knows_its_size: bool },
    Flac,
    Ogg,
    Mp3,
}

/// What one demuxer can read from end to end.
pub struct Part {
    pub container: Arc<Container>,
    pub bytes: Range<u64>,
    /// Its place among the frames of the whole file.
    pub frames: Range<u64>,
}

pub struct Layout {
    pub parts: Vec<Part>,
    pub info: RecordingInfo,
}

/// A layout that is being found.
pub struct Survey {
    pub care: Care,
    pub loop_frames: Loop,
    pub markers: Vec<Marker>,
    parts: Vec<Part>,
    /// The rate and the number of channels.
    format: Option<(u32, usize)>,
}

impl Layout {
    pub fn survey(file: &Span, care: Care) -> Result<Self, String> {
        let file = tags::skip_leading(file)?;
        let mut survey =
            Survey { care, loop_frames: None, markers: Vec::new(), parts: Vec::new(), format: None };
        match FileFormat::of(&file.head(32)?) {
            Some(FileFormat::Wav) => wav::survey(&file, &mut survey)?,
            Some(FileFormat::Aiff) => aiff::survey(&file, &mut survey)?,
            Some(FileFormat::Flac) => {
                let file = tags::drop_trailing(&file)?;
                let mut track = survey.open(Container::Flac, &file)?;
                track.read_comments(&mut survey);
                let frames = track.stated_frames();
                survey.add(track, &file, frames)?;
            }
            Some(FileFormat::Ogg) => ogg::survey(&file, &mut survey)?,
            Some(FileFormat::Mp3) | None => mp3::survey(&file, &mut survey)?,
            Some(FileFormat::Other(name)) => {
                return Err(format!("it is {name}, and only {FORMATS} can be read"));
            }
        }
        survey.finish()
    }
}

impl Survey {
    pub fn open(&self, container: Container, bytes: &Span) -> Result<Track, String> {
        Track::open(Arc::new(container), bytes)
    }

    /// Adds the next part. If its `frames` are not known, its packets are counted.
    pub fn add(&mut self, mut track: Track, bytes: &Span, frames: Option<u64>) -> Result<(), String> {
        if *self.format.get_or_insert(track.format()) != track.format() {
            return Err(UNEVEN.into());
        }
        let frames = frames.map_or_else(|| track.count_frames(), Ok)?;
        let start = self.frames();
        let frames = start..start.saturating_add(frames);
        self.parts.push(Part { container: track.container, bytes: bytes.bytes.clone(), frames });
        Ok(())
    }

    fn frames(&self) -> u64 {
        self.parts.last().map_or(0, |part| part.frames.end)
    }

    fn finish(mut self) -> Result<Layout, String> {
        let frames = self.frames();
        let (rate, channels) = self.format.filter(|_| frames > 0).ok_or("it holds no audio")?;
        let loop_frames = self.loop_frames.map(|repeated| repeated.start..repeated.end.min(frames));
        self.markers.retain(|marker| marker.frame <= frames);
        self.markers.sort_by_key(|marker| marker.frame);
        let info = RecordingInfo {
            rate,
            channels: channels.min(2),
            frames,
            loop_frames: loop_frames.filter(|repeated| !repeated.is_empty()),
            markers: self.markers,
        };
        Ok(Layout { parts: self.parts, info })
    }
}
