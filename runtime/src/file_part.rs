//! How a fault in a scene or a mixer finds its line.

use std::fmt;

use patchcue_graph::{Report, RonFile};

/// A part of a scene or a mixer.
#[derive(Clone, Copy)]
pub enum Part<'a> {
    Length,
    MaxVoices,
    Event(usize),
    Bus(&'a str),
    Snapshot(&'a str),
}

/// The field of a scene that may be too long to hold as a tree.
pub const EVENTS: &str = "events";

impl Part<'_> {
    /// A fault at its line. The file is read again to find that, so a good file pays nothing for it.
    pub fn fault(self, source: RonFile, message: impl fmt::Display) -> Report {
        let at = |keys: &[&str], prefix: &str| source.fault(EVENTS, keys, format!("{prefix}{message}"));
        match self {
            Self::Length => at(&["length"], ""),
            Self::MaxVoices => at(&["max_voices"], ""),
            Self::Event(index) => at(&[EVENTS, &index.to_string()], ""),
            Self::Bus(name) => at(&["buses", name], &format!("bus \"{name}\": ")),
            Self::Snapshot(name) => at(&["snapshots", name], &format!("snapshot \"{name}\": ")),
        }
    }
}
