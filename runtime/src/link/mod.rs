//! What game threads and the audio thread share. The audio thread's every use of it is wait-free.
//!
//! A value of which only the latest matters goes in a [`Mailbox`], and so can never fill a queue.
//! What must arrive in order is a [`Message`]. Whatever a message brings goes back as [`Garbage`],
//! or if it is slow to free, as [`Retired`].

mod bus_clock;
mod controls;
mod cue;
mod mailbox;
mod message;
mod play;
#[cfg(feature = "link")]
mod reading;
mod start;
mod state;
mod supply;
#[cfg(feature = "device")]
mod tap;
mod timeline;

pub(crate) use bus_clock::{BusClock, Pause};
pub(crate) use controls::{BusControl, MAX_BLENDS, MAX_GLOBALS, SharedControls};
pub(crate) use cue::{CueSlot, CueVersion, FAR_NEARER, Key, KeyedValue};
pub(crate) use mailbox::{Flag, Gauge, GlideBox, Mailbox};
pub(crate) use message::{Call, Garbage, Message, MixOp, Op, Retired, Tidings};
pub(crate) use play::{ParamCell, PlayLink};
pub(crate) use start::{MAX_SENDS, Start};
pub use state::{Cause, Ending, State, Unheard};
pub(crate) use supply::{Demand, Supply};
pub(crate) use timeline::{Deadline, Timeline, When};
