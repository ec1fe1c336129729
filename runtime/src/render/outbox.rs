use std::sync::Arc;
use std::sync::atomic::Ordering::{Relaxed, SeqCst};

use rtrb::{Producer, PushError, RingBuffer};

use crate::link::{Ending, Garbage, PlayLink, Retired, State};

/// The way back for what the audio thread may not drop. Room is reserved before a thing is taken on.
pub struct Outbox {
    ring: Producer<Garbage>,
    reserved: usize,
    retired: Producer<Retired>,
}

impl Outbox {
    pub fn new(ring: Producer<Garbage>, retired: Producer<Retired>) -> Self {
        Self { ring, reserved: 0, retired }
    }

    /// One with no room, for a player that sends nothing back.
    pub fn closed() -> Self {
        Self::new(RingBuffer::new(0).0, RingBuffer::new(0).0)
    }

    /// Reserves room for one thing, if there is any.
    pub fn reserve(&mut self) -> bool {
        let has_room = self.ring.cached_slots() > self.reserved || self.ring.slots() > self.reserved;
        self.reserved += usize::from(has_room);
        has_room
    }

    /// Gives up one reservation.
    pub fn cancel(&mut self) {
        self.reserved -= 1;
    }

    /// Uses one reservation.
    pub fn send(&mut self, garbage: Garbage) {
        self.cancel();
        push(&mut self.ring, garbage);
    }

    /// Sends what needs no reservation, if there is room.
    pub fn tell(&mut self, garbage: impl FnOnce() -> Garbage) {
        if self.reserve() {
            self.send(garbage());
        }
    }

    /// Ends a play, with the reservation that it came with.
    pub fn end(&mut self, link: Arc<PlayLink>, ending: Ending, frame: u64) {
        link.count_in_earshot(false);
        link.count_unheard(false);
        link.cue.demand.plays.fetch_sub(1, SeqCst);
        link.level.set(0.0);
        if let Some(stream) = &link.stream {
            stream.end();
        }
        link.ended_at.store(frame, Relaxed);
        link.set_state(State::Ended(ending));
        self.send(Garbage::Ended(link));
    }

    pub fn can_retire(&self) -> bool {
        !self.retired.is_full()
    }

    /// Whether all that was retired has been taken to be freed.
    pub fn is_tidy(&self) -> bool {
        self.retired.slots() == self.retired.buffer().capacity()
    }

    /// Sends something back, once [`can_retire`](Self::can_retire) has said that there is room.
    pub fn retire(&mut self, retired: Retired) {
        push(&mut self.retired, retired);
    }

    /// Sends `thing` back if there is room. Otherwise it waits where it is.
    pub fn try_retire<T>(&mut self, thing: &mut Option<T>, wrap: fn(T) -> Retired) {
        if let Some(thing) = thing.take_if(|_| self.can_retire()) {
            self.retire(wrap(thing));
        }
    }
}

fn push<T>(ring: &mut Producer<T>, thing: T) {
    if let Err(PushError::Full(thing)) = ring.push(thing) {
        debug_assert!(false, "there was room");
        std::mem::forget(thing);
    }
}
