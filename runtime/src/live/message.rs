//! All that the two ends say. The binary format goes by the order of variants and fields, so a change
//! here needs a new number in the channel's `VERSION`.

use serde::{Deserialize, Serialize};

use super::{Listing, Status};
use crate::Command;

pub const MAX_REQUEST_BYTES: usize = 64 << 20;
pub const MAX_ANSWER_BYTES: usize = 16 << 20;

/// It holds no list, and borrows all that it holds. So reading one allocates nothing.
#[derive(Serialize, Deserialize)]
pub enum Request<'a> {
    /// The first, and only the first.
    Hello,
    Status,
    Listing,
    /// An audio file, which later modules name by `path`. The path is only a name.
    Clip {
        path: &'a str,
        bytes: &'a [u8],
    },
    Cue {
        name: &'a str,
        module: &'a [u8],
    },
    /// A patch, which a later mixer names by `path`.
    Effect {
        path: &'a str,
        module: &'a [u8],
    },
    Mixer {
        module: &'a [u8],
    },
    StartCapture,
    /// The next part of the capture.
    Captured {
        finishes: bool,
    },
    /// Takes back the edit of a cue, or of `mixer.ron`.
    Revert {
        name: &'a str,
    },
    /// Frees an audio file that no later module will name.
    Forget {
        path: &'a str,
    },
}

impl Request<'_> {
    /// Whether the game has to decode or plan it, which takes time and memory.
    pub fn is_edit(&self) -> bool {
        matches!(self, Self::Clip { .. } | Self::Cue { .. } | Self::Effect { .. } | Self::Mixer { .. })
    }
}

#[derive(Serialize, Deserialize)]
pub enum Answer {
    Done,
    /// Nothing was done, for this reason.
    Refused(String),
    /// The game is not rendering, and takes no more edits until it does.
    Later,
    Hello {
        name: String,
        max_voices: usize,
    },
    Status(Status),
    Listing(Listing),
    Captured(CapturedPart),
    /// Another editor is connected, or the game is still at work on this one's last stay.
    Taken,
}

#[derive(Serialize, Deserialize)]
pub struct CapturedPart {
    pub events: Vec<Command>,
    /// The seconds so far.
    pub length: f64,
    pub is_last: bool,
}
