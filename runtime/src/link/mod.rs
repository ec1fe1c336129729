//! What game threads and the audio thread share. The audio thread's every use of it is wait-free.
//!
//! A value of which only the latest matters goes in a [`Mailbox`], and so can never fill a queue.
//! What must arrive in order is a [`Message`]. Whatever a message brings goes back as [`Garbage`].

mod board;
mod cue;
mod mailbox;
mod message;
mod state;
mod ticket;

pub(crate) use board::{Board, BusControl, MAX_GLOBALS};
pub(crate) use cue::{Amount, CueSlot, Key, Version};
pub(crate) use mailbox::{Flag, Gauge, Mailbox};
pub use message::Listener;
pub(crate) use message::{Call, Garbage, Message, MixOp, Op};
pub use state::{Cause, Ending, State};
pub(crate) use ticket::{ParamCell, Start, Ticket};
