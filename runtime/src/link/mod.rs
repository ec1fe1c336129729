//! What game threads and the audio thread share. The audio thread's every use of it is wait-free.
//!
//! A value of which only the latest matters goes in a [`Mailbox`], and so can never fill a queue.
//! What must arrive in order is a [`Message`]. Whatever a message brings goes back as [`Garbage`],
//! or if it is slow to free, as [`Retired`].

mod board;
mod bus_clock;
mod cue;
mod mailbox;
mod message;
mod state;
mod supply;
mod ticket;
mod timeline;

pub(crate) use board::{Board, BusControl, MAX_GLOBALS};
pub(crate) use bus_clock::{BusClock, Pause};
pub(crate) use cue::{Amount, CueSlot, Key, Version};
pub(crate) use mailbox::{Flag, Gauge, GlideBox, Mailbox};
pub use message::Listener;
pub(crate) use message::{Call, Garbage, Message, MixOp, Op, Retired};
pub use state::{Cause, Ending, State};
pub(crate) use supply::{Demand, Supply};
pub(crate) use ticket::{ParamCell, Start, Ticket};
pub(crate) use timeline::{Deadline, Timeline, When};
