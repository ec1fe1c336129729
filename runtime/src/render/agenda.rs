use std::cmp::{Ordering, Reverse};
use std::collections::BinaryHeap;

use crate::link::{Call, MixOp};

/// Calls that wait for their frame. Each holds a credit, so there is always room.
pub struct Agenda {
    heap: BinaryHeap<Entry>,
    arrivals: u64,
}

struct Entry {
    turn: Reverse<(u64, u8, u64)>,
    call: Call,
}

impl Agenda {
    pub fn new(capacity: usize) -> Self {
        Self { heap: BinaryHeap::with_capacity(capacity), arrivals: 0 }
    }

    pub fn add(&mut self, frame: u64, call: Call) {
        // On one frame the mix is set, then plays start in it, then they can be changed.
        let phase = match call {
            Call::Mix(MixOp::StopAll) | Call::Voice(..) => 2,
            Call::Play(_) => 1,
            Call::Mix(_) => 0,
        };
        self.arrivals += 1;
        self.heap.push(Entry { turn: Reverse((frame, phase, self.arrivals)), call });
    }

    /// The next call and its frame, if that is before `horizon`.
    pub fn take(&mut self, horizon: u64) -> Option<(u64, Call)> {
        let Reverse((frame, ..)) = self.heap.peek()?.turn;
        if frame < horizon { self.heap.pop().map(|entry| (frame, entry.call)) } else { None }
    }

    /// Takes the calls that can no longer do anything, so that they hold no credits until their time.
    pub fn sweep(&mut self, mut discard: impl FnMut(Call)) {
        let is_void = |entry: &Entry| match &entry.call {
            Call::Play(ticket) => ticket.stopped_from() <= entry.turn.0.0,
            Call::Voice(ticket, _) => ticket.has_ended(),
            Call::Mix(_) => false,
        };
        if self.heap.iter().any(is_void) {
            let mut entries = std::mem::take(&mut self.heap).into_vec();
            entries.extract_if(.., |entry| is_void(entry)).for_each(|entry| discard(entry.call));
            self.heap = entries.into();
        }
    }
}

impl Ord for Entry {
    fn cmp(&self, other: &Self) -> Ordering {
        self.turn.cmp(&other.turn)
    }
}

impl PartialOrd for Entry {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Entry {
    fn eq(&self, other: &Self) -> bool {
        self.turn == other.turn
    }
}

impl Eq for Entry {}
