use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use rtrb::{Producer, PushError};

use crate::link::{Ending, Garbage, State, Ticket};

/// The way back for what the audio thread may not drop. Room is reserved before a thing is taken on.
pub struct Outbox {
    ring: Producer<Garbage>,
    reserved: usize,
}

impl Outbox {
    pub fn new(ring: Producer<Garbage>) -> Self {
        Self { ring, reserved: 0 }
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
        if let Err(PushError::Full(garbage)) = self.ring.push(garbage) {
            debug_assert!(false, "the room was reserved");
            std::mem::forget(garbage);
        }
    }

    /// Ends a play, with the reservation that it came with.
    pub fn end(&mut self, ticket: Arc<Ticket>, ending: Ending, frame: u64) {
        ticket.uncount();
        ticket.level.set(0.0);
        ticket.ended_at.store(frame, Relaxed);
        ticket.set_state(State::Ended(ending));
        self.send(Garbage::Ended(ticket));
    }

    /// Sends `retired` back if there is room. Otherwise it waits where it is.
    pub fn retire<T>(&mut self, retired: &mut Option<T>, wrap: fn(T) -> Garbage) {
        if let Some(thing) = retired.take_if(|_| self.reserve()) {
            self.send(wrap(thing));
        }
    }
}
