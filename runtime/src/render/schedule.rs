use std::cmp::{Ordering, Reverse};
use std::collections::BinaryHeap;
use std::sync::atomic::Ordering::Relaxed;

use super::BusInputs;
use crate::Grid;
use crate::link::{Call, MixOp, PlayLink, State};

/// Calls that wait for their frame. Each holds a credit, so there is always room.
///
/// A call whose bus has been paused comes up too early. It is then put back for its new frame, or
/// parked until the bus resumes and that frame is known. A call for a grid is parked until its line.
pub struct Schedule {
    heap: BinaryHeap<Entry>,
    parked: Vec<Entry>,
    /// Some parked call may be waiting for a grid.
    awaits_grid: bool,
    arrivals: u64,
    /// The frame on which the latest pause began, and that of its first play. The buses below a
    /// paused one share these, so that their plays keep their spacing from each other too.
    latest_pause: Option<(u64, u64)>,
}

struct Entry {
    frame: u64,
    arrival: u64,
    /// For a call with a grid: that has not been looked at.
    needs_lining_up: bool,
    grid: Option<Grid>,
    call: Call,
}

/// What the schedule hands out.
pub enum Due {
    /// A call, for this frame.
    Call(u64, Call),
    /// A play on a paused bus, for which there is no room to wait.
    Excess(Call),
}

impl Schedule {
    pub fn new(capacity: usize) -> Self {
        Self {
            heap: BinaryHeap::with_capacity(capacity),
            parked: Vec::with_capacity(capacity),
            awaits_grid: false,
            arrivals: 0,
            latest_pause: None,
        }
    }

    pub fn add(&mut self, frame: u64, grid: Option<Grid>, call: Call) {
        self.arrivals += 1;
        let needs_lining_up =
            grid.is_some() || matches!(&call, Call::Play(link) if link.start.needs_lining_up);
        self.heap.push(Entry { frame, arrival: self.arrivals, needs_lining_up, grid, call });
    }

    /// The next call that is due before `horizon`.
    pub fn take(&mut self, horizon: u64) -> Option<Due> {
        while self.heap.peek()?.frame < horizon {
            let mut entry = self.heap.pop()?;
            if entry.grid.is_some() {
                self.awaits_grid = true;
                self.parked.push(entry);
                continue;
            }
            let is_new = std::mem::take(&mut entry.needs_lining_up);
            let frame = match &entry.call {
                Call::Play(link) => {
                    if is_new {
                        self.line_up(link, entry.frame);
                    }
                    let frame = link.timeline.frame_at(link.timeline.start);
                    link.set_state(if frame.is_some() { State::Waiting } else { State::Paused });
                    frame
                }
                Call::Voice(link, _, Some(time)) => link.timeline.frame_at(*time),
                Call::Voice(..) | Call::Mix(_) => Some(entry.frame),
            };
            match frame {
                Some(frame) if frame <= entry.frame => return Some(Due::Call(entry.frame, entry.call)),
                Some(frame) => self.heap.push(Entry { frame, ..entry }),
                // A world that plays on behind a menu must leave room in the queue for the menu.
                None if is_new && 2 * self.parked.len() >= self.parked.capacity() => {
                    return Some(Due::Excess(entry.call));
                }
                None => self.parked.push(entry),
            }
        }
        None
    }

    /// Makes due the calls for which `line` gives a frame, and says whether there were any. `line` is given the
    /// call's own frame on its first look.
    pub fn release(&mut self, line: impl Fn(Grid, Option<u64>) -> Option<u64>, buses: &BusInputs) -> bool {
        if !self.awaits_grid {
            return false;
        }
        let mut latest = None;
        let is_due = |entry: &mut Entry| {
            let Some(grid) = entry.grid else { return false };
            let mut from = entry.frame;
            // A change takes a line after its play's start, since that play may set a new tempo.
            if let Call::Voice(link, ..) = &entry.call {
                let start = link.timeline.frame_at(link.timeline.start);
                if !link.is_admitted() {
                    return false;
                }
                from = from.max(start.map_or(0, |start| start + 1));
            }
            let from = std::mem::take(&mut entry.needs_lining_up).then_some(from);
            let Some(frame) = line(grid, from) else { return false };
            if let Call::Play(link) = &entry.call {
                let bus = link.timeline.bus();
                // It would start with the resume, off the beat.
                if buses.is_paused(bus.index, frame) {
                    return false;
                }
                link.timeline.start_at(bus.clock.time_at(frame));
            }
            entry.frame = frame;
            entry.grid = None;
            latest = latest.max(Some(frame));
            true
        };
        self.heap.extend(self.parked.extract_if(.., is_due));
        self.awaits_grid = self.parked.iter().any(|entry| entry.grid.is_some());
        latest.inspect(|&frame| self.unpark(frame)).is_some()
    }

    /// Gives a play that is made on `frame` its bus's time. A pause is taken to end as its first play is
    /// made, so that one starts as the bus resumes, and the others as long after as they were made.
    fn line_up(&mut self, link: &PlayLink, frame: u64) {
        let timeline = &link.timeline;
        let clock = &timeline.bus().clock;
        let Some(paused_from) = clock.paused_from() else {
            return timeline.start_at(clock.time_at(timeline.start));
        };
        if clock.first_play.load(Relaxed) == u64::MAX {
            let shared = self.latest_pause.filter(|&(began, _)| began == paused_from);
            let (_, first) = *self.latest_pause.insert(shared.unwrap_or((paused_from, frame)));
            clock.first_play.store(first, Relaxed);
        }
        let wait = timeline.start.saturating_sub(clock.first_play.load(Relaxed));
        timeline.start_at(clock.time_at(paused_from) + wait);
    }

    /// Looks at the parked calls again on `frame`, on which a bus may have resumed.
    pub fn unpark(&mut self, frame: u64) {
        let paused = self.parked.extract_if(.., |entry| entry.grid.is_none());
        self.heap.extend(paused.map(|entry| Entry { frame, ..entry }));
    }

    /// Stops the plays that a pause has kept from starting by `frame`.
    pub fn stop_overdue(&self, frame: u64) {
        // A play of this very frame that is still to come was made after the stop.
        let waiting = self.heap.iter().map(|entry| (entry, frame));
        for (entry, before) in waiting.chain(self.parked.iter().map(|entry| (entry, frame + 1))) {
            if let Call::Play(link) = &entry.call
                && link.timeline.start < before
            {
                link.stop_now();
            }
        }
    }

    /// Stops the play with this serial, if it has yet to start.
    pub fn stop_waiting(&self, serial: u64) {
        for entry in self.heap.iter().chain(&self.parked) {
            if let Call::Play(link) = &entry.call
                && link.serial == serial
            {
                link.stop_now();
            }
        }
    }

    /// Takes the calls that can no longer do anything, so that they hold no credits until their time.
    pub fn sweep(&mut self, now: u64, mut discard: impl FnMut(Call)) {
        let is_void = |entry: &Entry| match &entry.call {
            Call::Play(link) => link.stopped_from() <= entry.frame.max(now),
            Call::Voice(link, ..) => link.has_ended(),
            Call::Mix(_) => false,
        };
        self.parked.extract_if(.., |entry| is_void(entry)).for_each(|entry| discard(entry.call));
        if self.heap.iter().any(is_void) {
            let mut entries = std::mem::take(&mut self.heap).into_vec();
            entries.extract_if(.., |entry| is_void(entry)).for_each(|entry| discard(entry.call));
            self.heap = entries.into();
        }
    }
}

impl Entry {
    fn turn(&self) -> Reverse<(u64, u8, u64)> {
        // On one frame the mix is set, then plays start and stop in the order of the calls, then they can be changed.
        let phase = match self.call {
            Call::Voice(..) => 2,
            Call::Play(_) | Call::Mix(MixOp::StopAll) => 1,
            Call::Mix(_) => 0,
        };
        Reverse((self.frame, phase, self.arrival))
    }
}

impl Ord for Entry {
    fn cmp(&self, other: &Self) -> Ordering {
        self.turn().cmp(&other.turn())
    }
}

impl PartialOrd for Entry {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Entry {
    fn eq(&self, other: &Self) -> bool {
        self.turn() == other.turn()
    }
}

impl Eq for Entry {}
