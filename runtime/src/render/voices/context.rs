use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use patchcue_graph::Event;
use patchcue_nodes::host::Wire;

use super::motion::Motion;
use super::strip::Bench;
use crate::Settings;
use crate::link::{Amount, Board, Call, Ending, Garbage, Key, Listener, MAX_GLOBALS, Op};
use crate::render::notes::Notes;
use crate::render::outbox::Outbox;
use crate::render::timing::Timing;
use crate::render::{Feeds, push_within};

/// Room for the parameters that a game sets on one voice within a block. Any more jump.
const MAILED_EVENTS: usize = 128;
const SHARED_WIRES: usize = 64;
/// With fewer, every patch's own wires stay in the cache anyway.
const MANY_VOICES: usize = 16;

/// What all voices share.
pub struct Context {
    /// The first frame of the block that is being made.
    pub now: u64,
    pub timing: Timing,
    pub board: Arc<Board>,
    pub outbox: Outbox,
    pub feeds: Feeds,
    pub notes: Notes,
    pub listener: Listener,
    pub listener_motion: Motion,
    /// Some voice has [been faded in](super::sound::Play::claims_place) in this block.
    pub has_claims: bool,
    /// In the order of their keys.
    globals: Vec<(Key, Amount)>,
    pub distance_key: Key,

    // Room for the voice that is being rendered.
    /// The frame, order and kind of each change.
    pub ops: Vec<(u64, u64, Op)>,
    pub events: Vec<Event>,
    pub bench: Bench,
    /// Lent to each patch in turn. The few that need more use their own.
    pub wires: Vec<Wire>,
}

impl Context {
    pub fn new(settings: &Settings, board: Arc<Board>, outbox: Outbox, feeds: Feeds, changes: usize) -> Self {
        Self {
            now: 0,
            timing: Timing::new(settings.rate),
            board,
            outbox,
            feeds,
            notes: Notes::new(changes),
            listener: Listener::default(),
            listener_motion: Motion::default(),
            has_claims: false,
            globals: Vec::with_capacity(MAX_GLOBALS),
            distance_key: Key::of("distance"),
            ops: Vec::with_capacity(changes + 3),
            events: Vec::with_capacity(changes + MAILED_EVENTS),
            bench: Bench::default(),
            wires: vec![Wire::default(); if settings.max_voices < MANY_VOICES { 0 } else { SHARED_WIRES }],
        }
    }

    /// Sends back a call that will not be carried out. If it is a play, this is how that ends.
    pub fn discard(&mut self, call: Call, ending: Ending) {
        match call {
            Call::Play(ticket) => {
                self.board.refused.fetch_add(matches!(ending, Ending::Refused(_)).into(), Relaxed);
                self.outbox.end(ticket, ending, self.now);
            }
            Call::Voice(ticket, ..) => self.outbox.send(Garbage::Ticket(ticket)),
            Call::Mix(_) => self.outbox.cancel(),
        }
    }

    pub fn global(&self, key: Key) -> Option<Amount> {
        self.globals.binary_search_by_key(&key, |&(key, _)| key).ok().map(|at| self.globals[at].1)
    }

    pub fn set_global(&mut self, key: Key, amount: Amount) {
        match self.globals.binary_search_by_key(&key, |&(key, _)| key) {
            Ok(at) => self.globals[at].1 = amount,
            Err(at) if push_within(&mut self.globals, (key, amount)) => self.globals[at..].rotate_right(1),
            Err(_) => {}
        }
    }
}
