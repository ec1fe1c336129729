//! Recordings, which are decoded a little at a time as they play.
//!
//! A [`Recording`] is cut into pages of about a sixth of a second. Each play of it has a [`Stream`], on
//! which the audio thread's `Reader` says where it is. Off that thread, a `Feed` decodes the pages
//! around there and sends them over. The reader never waits: it fades out if a page is late.

mod feed;
mod feeder;
mod pages;
mod playhead;
mod reader;
mod recording;
mod shared;

pub(crate) use feeder::Feeder;
pub(crate) use reader::{News, Reader};
pub use recording::{Decode, Marker, Recording, RecordingInfo, Sides};
pub(crate) use shared::{Stream, StreamStart};
