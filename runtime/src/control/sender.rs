//! Many game threads to one ring, with none of them waiting for another.
//!
//! A sender adds to a lock-free backlog. Whoever then gets the lock moves the backlog to the ring and
//! drops what has come back. The audio thread sees only the rings: a shared queue can make its reader
//! spin while a writer is preempted.

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release, SeqCst};
use std::sync::atomic::{AtomicBool, fence};
use std::sync::{Arc, Mutex, PoisonError, TryLockError};

use crossbeam_queue::{ArrayQueue, SegQueue};
use rtrb::{Consumer, Producer, RingBuffer};

use super::reclaimer::Reclaimer;
use crate::link::{Call, Garbage, Message, Pause, PlayLink, SharedControls, Tidings};
use crate::render::Outbox;
use crate::{Cause, Ending, Error, Event, Grid, Notice, Settings, State};

const MAX_NOTICES: usize = 256;
const MAX_EVENTS: usize = 4096;
/// Room for loads, which take no credit.
const MARGIN: usize = 64;

pub struct CommandSender {
    controls: Arc<SharedControls>,
    rate: f64,
    backlog: SegQueue<Message>,
    rings: Mutex<Rings>,
    pub notices: Arc<ArrayQueue<Notice>>,
    pub events: ArrayQueue<Event>,
    pub reclaimer: Reclaimer,
    /// The pauses that have ended, while a recording asks for them.
    pub pauses: SegQueue<Pause>,
    pub keeps_pauses: AtomicBool,
    #[cfg(feature = "link")]
    pub journal: super::journal::Journal,
}

struct Rings {
    outgoing: Producer<Message>,
    returning: Consumer<Garbage>,
    /// The plays that the renderer has.
    links: Vec<Arc<PlayLink>>,
}

/// Places in the queue. They are given back unless they are spent.
pub struct Credits<'a> {
    sender: &'a CommandSender,
    count: usize,
}

impl CommandSender {
    pub fn new(settings: &Settings, controls: Arc<SharedControls>) -> (Self, (Consumer<Message>, Outbox)) {
        // A play can bring a spare voice with it.
        let messages = 2 * settings.queue + MARGIN;
        let (outgoing, inbox) = RingBuffer::new(messages);
        let (outbox, returning) = RingBuffer::new(messages + 2 * settings.all_voices());
        let (retiring, retired) = RingBuffer::new(messages);
        let sender = Self {
            controls,
            rate: settings.rate.into(),
            backlog: SegQueue::new(),
            rings: Mutex::new(Rings { outgoing, returning, links: Vec::new() }),
            notices: Arc::new(ArrayQueue::new(MAX_NOTICES)),
            events: ArrayQueue::new((4 * settings.all_voices()).clamp(MARGIN, MAX_EVENTS)),
            reclaimer: Reclaimer::new(retired),
            pauses: SegQueue::new(),
            keeps_pauses: false.into(),
            #[cfg(feature = "link")]
            journal: Default::default(),
        };
        (sender, (inbox, Outbox::new(outbox, retiring)))
    }

    pub fn reserve(&self, count: usize) -> Result<Credits<'_>, Error> {
        match self.controls.credits.fetch_update(Acquire, Relaxed, |credits| credits.checked_sub(count)) {
            Ok(_) => Ok(Credits { sender: self, count }),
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
            // Either this thread gets the lock, or the one that has it sees the backlog on leaving.
            fence(SeqCst);
            let is_full = match self.rings.try_lock() {
                Ok(mut rings) => self.work(&mut rings),
                Err(TryLockError::Poisoned(rings)) => self.work(&mut rings.into_inner()),
                Err(TryLockError::WouldBlock) => return,
            };
            fence(SeqCst);
            if is_full {
                // The renderer may be waiting for room to retire something.
                self.reclaimer.try_sweep();
            }
            if is_full || self.backlog.is_empty() {
                return;
            }
        }
    }

    /// Gives whether the ring is full.
    fn work(&self, rings: &mut Rings) -> bool {
        while let Ok(garbage) = rings.returning.pop() {
            match garbage {
                Garbage::Ended(link) => self.close(&link, &mut rings.links),
                Garbage::Resumed(pause) if self.keeps_pauses.load(Relaxed) => self.pauses.push(pause),
                Garbage::Tidings(link, tidings, frame) => self.pass_on(&link, tidings, frame),
                Garbage::Beat(number, beats, frame) => {
                    let beat = number.rem_euclid(beats.into()) as u32;
                    let time = self.seconds(frame);
                    self.events.force_push(Event::Beat { bar: number.div_euclid(beats.into()), beat, time });
                }
                _ => {}
            }
        }
        while !rings.outgoing.is_full() {
            let Some(message) = self.backlog.pop() else { return false };
            if let Message::Call(_, _, Call::Play(link)) = &message {
                link.listed_at.store(rings.links.len(), Relaxed);
                rings.links.push(link.clone());
            }
            _ = rings.outgoing.push(message);
        }
        true
    }

    fn close(&self, link: &PlayLink, links: &mut Vec<Arc<PlayLink>>) {
        let at = link.listed_at.load(Relaxed);
        links.swap_remove(at);
        if let Some(moved) = links.get(at) {
            moved.listed_at.store(at, Relaxed);
        }
        let State::Ended(ending) = link.state() else { return };
        let frame = link.ended_at.load(Relaxed);
        if matches!(ending, Ending::Stolen(_) | Ending::Refused(_) | Ending::NotFinite) {
            self.note_loss(&link.cue.name, ending, frame);
        }
        #[cfg(feature = "link")]
        if self.controls.is_watched.load(Relaxed) && matches!(ending, Ending::Finished | Ending::Stopped) {
            self.journal.note_ended(link, self.seconds(frame));
        }
        let cue = link.cue.name.clone();
        self.events.force_push(Event::Ended { voice: link.serial, cue, ending, time: self.seconds(frame) });
    }

    fn pass_on(&self, link: &PlayLink, tidings: Tidings, frame: u64) {
        let time = self.seconds(frame);
        if let Some(event) = Event::of_play(link, tidings, time) {
            self.events.force_push(event);
        } else if let (Tidings::Starved, Some(stream)) = (tidings, &link.stream) {
            self.notices.force_push(Notice::Starved { cue: stream.name.clone(), time });
        }
    }

    fn seconds(&self, frame: u64) -> f64 {
        frame as f64 / self.rate
    }

    pub fn note_loss(&self, cue: &Arc<str>, ending: Ending, frame: u64) {
        self.notices.force_push(Notice::Lost { cue: cue.clone(), ending, time: self.seconds(frame) });
        #[cfg(feature = "link")]
        if self.controls.is_watched.load(Relaxed) {
            self.journal.note_loss(cue, crate::Unheard::Ended(ending), self.seconds(frame));
        }
    }

    /// The plays that have not come back.
    pub fn links(&self) -> Vec<Arc<PlayLink>> {
        let mut rings = self.rings.lock().unwrap_or_else(PoisonError::into_inner);
        self.work(&mut rings);
        let links = rings.links.clone();
        drop(rings);
        self.pump();
        links
    }
}

impl Credits<'_> {
    pub fn spend(&mut self, frame: Option<u64>, grid: Option<Grid>, call: Call) {
        self.count -= 1;
        self.sender.send(Message::Call(frame.unwrap_or(0), grid, call));
    }
}

impl Drop for Credits<'_> {
    fn drop(&mut self) {
        if self.count > 0 {
            self.sender.controls.credits.fetch_add(self.count, Release);
        }
    }
}
