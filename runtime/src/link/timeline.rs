//! When the calls for one play are due.
//!
//! A call that is scheduled ahead is kept in the play's own time. That is the audio clock until the
//! play's bus is paused, and falls behind it by the length of each pause.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicI64, AtomicU64, AtomicUsize};
use std::sync::{Arc, OnceLock};

use super::BusControl;
use crate::Grid;

/// When a call takes effect.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum When {
    Now,
    /// On this frame, or as much later as its bus is paused meanwhile.
    Scheduled(u64),
    /// As if it were made on this frame, for now. A scene's calls are made like this.
    AsOf(u64),
    /// On the tempo clock's first line from this frame on.
    OnGrid(u64, Grid),
}

impl When {
    pub fn frame(self) -> Option<u64> {
        match self {
            Self::Now => None,
            Self::Scheduled(frame) | Self::AsOf(frame) | Self::OnGrid(frame, _) => Some(frame),
        }
    }

    pub fn grid(self) -> Option<Grid> {
        if let Self::OnGrid(_, grid) = self { Some(grid) } else { None }
    }
}

/// A list of the buses that a play has been sent to. It only grows, so the audio thread can read it.
struct Route {
    bus: Arc<BusControl>,
    next: OnceLock<Box<Route>>,
}

/// Turns a play's own time into frames of the audio clock, and back.
pub struct Timeline {
    first: Route,
    /// The index of the bus whose clock it goes by.
    bus: AtomicUsize,
    /// The play's own time at its start: the frame that it was played for.
    pub start: u64,
    /// The bus's time, less the play's.
    offset: AtomicI64,
    /// Its start is on a line of the tempo clock that has not come.
    awaits_grid: AtomicBool,
}

impl Timeline {
    pub fn new(bus: Arc<BusControl>, start: u64, awaits_grid: bool) -> Self {
        Self {
            offset: (-bus.clock.lost().cast_signed()).into(),
            bus: bus.index.into(),
            first: Route { bus, next: OnceLock::new() },
            start,
            awaits_grid: awaits_grid.into(),
        }
    }

    pub fn bus(&self) -> &BusControl {
        let index = self.bus.load(Relaxed);
        let mut routes =
            std::iter::successors(Some(&self.first), |route| route.next.get().map(|next| &**next));
        &routes.find(|route| route.bus.index == index).unwrap_or(&self.first).bus
    }

    /// Lets it be [moved](Self::move_to) to `bus` later.
    pub fn expect_bus(&self, bus: &Arc<BusControl>) {
        let mut route = &self.first;
        while route.bus.index != bus.index {
            route = route.next.get_or_init(|| Box::new(Route { bus: bus.clone(), next: OnceLock::new() }));
        }
    }

    /// Has it go by another bus's clock from `frame` on.
    pub fn move_to(&self, bus: usize, frame: u64) {
        let before = self.bus().clock.time_at(frame);
        self.bus.store(bus, Relaxed);
        self.offset.fetch_add(self.bus().clock.time_at(frame).cast_signed() - before.cast_signed(), Relaxed);
    }

    pub fn awaits_grid(&self) -> bool {
        self.awaits_grid.load(Relaxed)
    }

    /// Starts it when its bus's time is `bus_time`.
    pub fn start_at(&self, bus_time: u64) {
        self.offset.store(bus_time.cast_signed() - self.start.cast_signed(), Relaxed);
        self.awaits_grid.store(false, Relaxed);
    }

    pub fn bus_time(&self, time: u64) -> u64 {
        time.saturating_add_signed(self.offset.load(Relaxed))
    }

    /// The frame on which it reaches `time`, unless its start is not known or its bus is paused short of that.
    pub fn frame_at(&self, time: u64) -> Option<u64> {
        self.bus().clock.frame_at(self.bus_time(time)).filter(|_| !self.awaits_grid())
    }

    /// Its time on the later `frame`, if its bus were to run from `now` on.
    pub fn time_at(&self, frame: u64, now: u64) -> u64 {
        (self.bus().clock.time_at(now) + (frame - now)).saturating_sub_signed(self.offset.load(Relaxed))
    }
}

/// The earliest of any number of calls of one kind, which so need no queue.
pub struct Deadline {
    /// On the audio clock.
    frame: AtomicU64,
    /// In the play's own time.
    time: AtomicU64,
}

impl Deadline {
    pub fn set_frame(&self, frame: u64) {
        self.frame.fetch_min(frame, Relaxed);
    }

    pub fn set_time(&self, time: u64) {
        self.time.fetch_min(time, Relaxed);
    }

    pub fn clear(&self) {
        self.frame.store(u64::MAX, Relaxed);
        self.time.store(u64::MAX, Relaxed);
    }

    /// Its frame as far as that is known, or `u64::MAX`.
    pub fn frame(&self, timeline: &Timeline) -> u64 {
        let scheduled = match self.time.load(Relaxed) {
            u64::MAX => None,
            time => timeline.frame_at(time),
        };
        self.frame.load(Relaxed).min(scheduled.unwrap_or(u64::MAX))
    }
}

impl Default for Deadline {
    fn default() -> Self {
        Self { frame: u64::MAX.into(), time: u64::MAX.into() }
    }
}
