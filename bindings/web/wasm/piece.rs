//! The form in which a worker hands a cue or a mixer to a player.
//!
//! A parcel is a run of pieces, each so small that the audio thread can take it in between two blocks.
//! A piece is its length in four bytes, a [`Piece`] in postcard, and the bytes that go with that.

use patchcue::RecordingInfo;
use patchcue::nodes::Clip;
use serde::{Deserialize, Serialize};

/// The most memory that one piece fills.
pub const PIECE_BYTES: usize = 64 << 10;

#[derive(Serialize, Deserialize)]
pub enum Piece {
    /// Comes with the next samples of one of the [parts](Clip::parts) of a clip or a table, which has `length` in all.
    Samples { part: usize, length: usize },
    /// Makes a clip of those parts. The clips of a load are numbered from 0.
    Clip(ClipShape),
    /// Makes so many of those parts a [table](Clip::table) of a clip, with the name that it comes with.
    Table { clip: usize, parts: usize },
    /// Comes with the next of a module's [pieces](patchcue::graph::Module::to_pieces).
    Module,
    /// Plans that module, with the clips of these numbers, in the memory of the last so many `Reserve`s.
    Plan { clips: Vec<usize>, reserves: usize },
    /// Touches memory for a plan or a voice, since the system is slow to hand over fresh pages.
    Reserve,
    /// Makes that plan the cue whose name it comes with.
    Cue,
    /// Keeps that plan as the effect whose path it comes with.
    Effect,
    /// Comes with a mixer's module, and installs it with those effects.
    Mixer,
    /// Makes the decoder's file of this number the cue whose name it comes with.
    Recording { file: u32, info: RecordingInfo },
}

/// All of a clip but its samples.
#[derive(Serialize, Deserialize)]
pub struct ClipShape {
    rate: f32,
    channels: usize,
    loop_frames: Option<(usize, usize)>,
    pub parts: usize,
}

impl ClipShape {
    pub fn of(clip: &Clip) -> Self {
        Self {
            rate: clip.rate(),
            channels: clip.channels().len(),
            loop_frames: clip.loop_frames().map(|frames| (frames.start, frames.end)),
            parts: clip.parts().count(),
        }
    }

    pub fn filled_with(&self, parts: Vec<Vec<f32>>) -> Option<Clip> {
        Clip::from_parts(self.rate, self.channels, self.loop_frames.map(|(start, end)| start..end), parts)
    }
}

pub fn to_bytes(data: &impl Serialize) -> Vec<u8> {
    postcard::to_extend(data, Vec::new()).expect("plain data has a known length")
}

#[derive(Default)]
pub struct Parcel(Vec<u8>);

impl Parcel {
    pub fn push(&mut self, piece: Piece, bytes: &[u8]) {
        let piece = to_bytes(&piece);
        let length = (piece.len() + bytes.len()) as u32;
        for part in [&length.to_le_bytes()[..], &piece, bytes] {
            self.0.extend_from_slice(part);
        }
    }

    pub fn into_bytes(self) -> Vec<u8> {
        self.0
    }
}
