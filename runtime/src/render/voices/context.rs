use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use patchcue_graph::Event;
use patchcue_nodes::host::Wire;

use super::strip::StripScratch;
use crate::link::{Call, Ending, Garbage, Key, KeyedValue, MAX_GLOBALS, Op, SharedControls};
use crate::render::budget::CpuBudget;
use crate::render::outbox::Outbox;
use crate::render::pending::PendingChanges;
use crate::render::space::Motion;
use crate::render::tempo_clock::TempoClock;
use crate::render::timing::Timing;
use crate::render::{BusInputs, Stereo, push_within};
use crate::{Level, Pose};

/// Room for the parameters that a game sets on one voice within a block. Any more jump.
const MAILED_EVENTS: usize = 128;
const SHARED_WIRES: usize = 72;
/// With fewer, every patch's own wires stay in the cache anyway.
const MANY_VOICES: usize = 16;

/// What all voices share.
pub struct Context {
    /// The first frame of the block that is being made.
    pub now: u64,
    pub timing: Timing,
    pub controls: Arc<SharedControls>,
    pub outbox: Outbox,
    pub bus_inputs: BusInputs,
    pub pending: PendingChanges,
    pub level: Level,
    pub budget: CpuBudget,
    pub tempo: TempoClock,
    pub listener: Pose,
    pub listener_motion: Motion,
    /// Some voice has just come into earshot, and wants a place.
    pub needs_review: bool,
    /// All that was retired has been freed, so idle voices may follow.
    pub may_trim: bool,
    /// In the order of their keys.
    globals: Vec<(Key, KeyedValue)>,
    pub distance_key: Key,

    // Room for the voice that is being rendered.
    /// The frame, order and kind of each change.
    pub ops: Vec<(u64, u64, Op)>,
    pub events: Vec<Event>,
    pub strip_scratch: StripScratch,
    /// Its block at its level, on the way to its outlets.
    pub levelled: Stereo,
    /// Lent to each patch in turn. The few that need more use their own.
    pub wires: Vec<Wire>,
}

impl Context {
    pub fn new(
        (rate, level): (u32, Level),
        controls: Arc<SharedControls>,
        outbox: Outbox,
        bus_inputs: BusInputs,
        changes: usize,
    ) -> Self {
        Self {
            now: 0,
            timing: Timing::new(rate),
            controls,
            outbox,
            bus_inputs,
            pending: PendingChanges::new(changes),
            level,
            budget: CpuBudget::unlimited(),
            tempo: TempoClock::new(rate),
            listener: Pose::default(),
            listener_motion: Motion::default(),
            needs_review: false,
            may_trim: true,
            globals: Vec::with_capacity(MAX_GLOBALS),
            distance_key: Key::of("distance"),
            ops: Vec::with_capacity(changes + 3),
            events: Vec::with_capacity(changes + MAILED_EVENTS),
            strip_scratch: StripScratch::default(),
            levelled: Stereo::default(),
            wires: Vec::new(),
        }
    }

    /// Has all patches render on the same wires, if there can be enough voices for that to pay.
    pub fn share_wires(&mut self, max_voices: usize) {
        if max_voices >= MANY_VOICES {
            self.wires = vec![Wire::default(); SHARED_WIRES];
        }
    }

    /// Sends back a call that will not be carried out. If it is a play, this is how that ends.
    pub fn discard(&mut self, call: Call, ending: Ending) {
        match call {
            Call::Play(link) => {
                self.controls.refused.fetch_add(matches!(ending, Ending::Refused(_)).into(), Relaxed);
                self.outbox.end(link, ending, self.now);
            }
            Call::Voice(link, ..) => self.outbox.send(Garbage::PlayLink(link)),
            Call::Mix(_) => self.outbox.cancel(),
        }
    }

    pub fn global(&self, key: Key) -> Option<KeyedValue> {
        self.globals.binary_search_by_key(&key, |&(key, _)| key).ok().map(|at| self.globals[at].1)
    }

    pub fn set_global(&mut self, key: Key, amount: KeyedValue) {
        match self.globals.binary_search_by_key(&key, |&(key, _)| key) {
            Ok(at) => self.globals[at].1 = amount,
            Err(at) if push_within(&mut self.globals, (key, amount)) => self.globals[at..].rotate_right(1),
            Err(_) => {}
        }
    }
}
