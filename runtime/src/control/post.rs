//! Many game threads to one ring, with none of them waiting for another.
//!
//! A sender adds to a lock-free backlog. Whoever then wins the desk moves the backlog to the ring and
//! drops what has come back. The audio thread sees only the rings: a shared queue can make its reader
//! spin while a writer is preempted.

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release, SeqCst};
use std::sync::atomic::{AtomicBool, fence};
use std::sync::{Arc, Mutex, PoisonError, TryLockError};

use crossbeam_queue::{ArrayQueue, SegQueue};
use rtrb::{Consumer, Producer, RingBuffer};

use super::janitor::Janitor;
use crate::link::{Board, Call, Garbage, Message, Pause, Ticket};
use crate::render::Outbox;
use crate::{Cause, Ending, Error, Notice, Settings, State};

const MAX_NOTICES: usize = 256;
/// Room for loads, which take no credit.
const MARGIN: usize = 64;

pub struct Post {
    board: Arc<Board>,
    rate: f64,
    backlog: SegQueue<Message>,
    desk: Mutex<Desk>,
    pub notices: ArrayQueue<Notice>,
    pub janitor: Janitor,
    /// The pauses that have ended, while a recording asks for them.
    pub pauses: SegQueue<Pause>,
    pub keeps_pauses: AtomicBool,
}

struct Desk {
    outgoing: Producer<Message>,
    returning: Consumer<Garbage>,
    /// The plays that the renderer has.
    tickets: Vec<Arc<Ticket>>,
}

/// Places in the queue. They are given back unless they are spent.
pub struct Credits<'a> {
    post: &'a Post,
    count: usize,
}

impl Post {
    pub fn new(settings: &Settings, board: Arc<Board>) -> (Self, (Consumer<Message>, Outbox)) {
        // A play can bring a spare voice with it.
        let messages = 2 * settings.queue + MARGIN;
        let (outgoing, inbox) = RingBuffer::new(messages);
        let (outbox, returning) = RingBuffer::new(messages + 2 * settings.all_voices());
        let (retiring, retired) = RingBuffer::new(messages);
        let post = Self {
            board,
            rate: settings.rate.into(),
            backlog: SegQueue::new(),
            desk: Mutex::new(Desk { outgoing, returning, tickets: Vec::new() }),
            notices: ArrayQueue::new(MAX_NOTICES),
            janitor: Janitor::new(retired),
            pauses: SegQueue::new(),
            keeps_pauses: false.into(),
        };
        (post, (inbox, Outbox::new(outbox, retiring)))
    }

    pub fn reserve(&self, count: usize) -> Result<Credits<'_>, Error> {
        match self.board.credits.fetch_update(Acquire, Relaxed, |credits| credits.checked_sub(count)) {
            Ok(_) => Ok(Credits { post: self, count }),
            Err(_) => {
                self.pump();
                Err(Error::Refused(Cause::Queue))
            }
        }
    }

    pub fn send(&self, message: Message) {
        self.backlog.push(message);
        self.pump();
    }

    /// Moves messages on and drops what has come back, unless another thread is doing so.
    pub fn pump(&self) {
        loop {
            // Either this thread wins the desk, or the one that has it sees the backlog on leaving.
            fence(SeqCst);
            let is_full = match self.desk.try_lock() {
                Ok(mut desk) => self.work(&mut desk),
                Err(TryLockError::Poisoned(desk)) => self.work(&mut desk.into_inner()),
                Err(TryLockError::WouldBlock) => return,
            };
            fence(SeqCst);
            if is_full {
                // The renderer may be waiting for room to retire something.
                self.janitor.try_sweep();
            }
            if is_full || self.backlog.is_empty() {
                return;
            }
        }
    }

    /// Gives whether the ring is full.
    fn work(&self, desk: &mut Desk) -> bool {
        while let Ok(garbage) = desk.returning.pop() {
            match garbage {
                Garbage::Ended(ticket) => self.close(&ticket, &mut desk.tickets),
                Garbage::Resumed(pause) if self.keeps_pauses.load(Relaxed) => self.pauses.push(pause),
                _ => {}
            }
        }
        while !desk.outgoing.is_full() {
            let Some(message) = self.backlog.pop() else { return false };
            if let Message::Call(_, Call::Play(ticket)) = &message {
                ticket.listed_at.store(desk.tickets.len(), Relaxed);
                desk.tickets.push(ticket.clone());
            }
            _ = desk.outgoing.push(message);
        }
        true
    }

    fn close(&self, ticket: &Ticket, tickets: &mut Vec<Arc<Ticket>>) {
        let at = ticket.listed_at.load(Relaxed);
        tickets.swap_remove(at);
        if let Some(moved) = tickets.get(at) {
            moved.listed_at.store(at, Relaxed);
        }
        if let State::Ended(ending @ (Ending::Stolen(_) | Ending::Refused(_) | Ending::NotFinite)) =
            ticket.state()
        {
            self.note_loss(&ticket.cue.name, ending, ticket.ended_at.load(Relaxed));
        }
    }

    pub fn note_loss(&self, cue: &Arc<str>, ending: Ending, frame: u64) {
        self.notices.force_push(Notice::Lost { cue: cue.clone(), ending, time: frame as f64 / self.rate });
    }

    /// The plays that have not come back.
    pub fn tickets(&self) -> Vec<Arc<Ticket>> {
        let mut desk = self.desk.lock().unwrap_or_else(PoisonError::into_inner);
        self.work(&mut desk);
        let tickets = desk.tickets.clone();
        drop(desk);
        self.pump();
        tickets
    }
}

impl Credits<'_> {
    pub fn spend(&mut self, frame: Option<u64>, call: Call) {
        self.count -= 1;
        self.post.send(Message::Call(frame.unwrap_or(0), call));
    }
}

impl Drop for Credits<'_> {
    fn drop(&mut self) {
        if self.count > 0 {
            self.post.board.credits.fetch_add(self.count, Release);
        }
    }
}
