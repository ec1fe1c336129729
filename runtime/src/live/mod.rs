//! The live link: the editor connects to a running game, which then plays its unsaved edits.
//!
//! ```no_run
//! # let (audio, _renderer) = patchcue::Audio::new(Default::default())?;
//! let link = patchcue::live::Link::open(&audio)?;
//! # Ok::<(), patchcue::Error>(())
//! ```
//!
//! A [`Link`] is all that a game needs. A [`Client`] is the other end, for the editor or a tool of your own.
//!
//! The client asks and the game answers, one message at a time and on a thread of the link's own. So
//! a slow client only gets fewer answers, and nothing piles up in the game. The client compiles; the
//! game gets modules and the bytes of audio files, and opens no file for it.

mod channel;
mod client;
mod key;
mod listener;
mod message;
mod session;
mod status;
mod workshop;

pub use client::{Capture, Client, ClientError, EditFiles};
pub use key::Key;
pub use listener::Link;
pub(crate) use message::CapturedPart;
pub use status::{BusStatus, CueStatus, Listing, LoadedFile, Loss, Status, VoiceStatus};

/// The port that a game listens on, and that the editor tries, unless they are told another.
pub const DEFAULT_PORT: u16 = 7283;
/// How often the editor asks for a [`Status`].
pub const STATUS_INTERVAL: std::time::Duration = std::time::Duration::from_millis(64);
