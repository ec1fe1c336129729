//! The tempo clock. It runs in the time of one bus, so a pause holds it on its very frame.

use std::sync::atomic::Ordering::Relaxed;

use patchcue_nodes::dsp::libm;

use super::{BusInputs, Outbox};
use crate::link::{Garbage, SharedControls};
use crate::{Grid, Tempo};

const NO_LEADER: u64 = u64::MAX;
/// A leader that is further than this from where it was expected has looped or sought.
const JUMP_SECONDS: f64 = 0.04;

pub struct TempoClock {
    tempo: Option<Tempo>,
    /// The order of the play that it follows, and the seconds of that which have played.
    pub leader: u64,
    pub played: f64,
    rate: f64,
    bus: usize,
    /// A time of that bus, and the beat then.
    time: u64,
    beat: f64,
    beats_a_frame: f64,
    is_held: bool,
    /// The lines before this beat have been handed out.
    passed: f64,
}

impl TempoClock {
    pub fn new(rate: u32) -> Self {
        Self {
            tempo: None,
            leader: NO_LEADER,
            played: 0.0,
            rate: rate.into(),
            bus: 0,
            time: 0,
            beat: 0.0,
            beats_a_frame: 1.0,
            is_held: false,
            passed: 0.0,
        }
    }

    /// Takes a new pace, and a play to follow that has `played` so many seconds. Then call `begin_at`.
    pub fn start(&mut self, tempo: Tempo, leader: u64, played: f64) {
        self.tempo = Some(tempo);
        self.leader = leader;
        self.played = played;
    }

    pub fn start_alone(&mut self, tempo: Tempo, bus: usize, frame: u64, buses: &BusInputs) {
        self.start(tempo, NO_LEADER, 0.0);
        self.begin_at(bus, frame, 1.0, buses);
    }

    pub fn begin_at(&mut self, bus: usize, frame: u64, ratio: f32, buses: &BusInputs) {
        self.anchor(bus, frame, ratio, buses);
        self.is_held = false;
        self.passed = self.beat_before(frame, buses);
    }

    /// Keeps in step with its leader, which reaches `played` on `frame`.
    pub fn follow(&mut self, bus: usize, frame: u64, ratio: f32, is_held: bool, buses: &BusInputs) {
        let expected = self.beat_before(frame, buses);
        self.anchor(bus, frame, ratio, buses);
        self.is_held = is_held;
        let jump = self.beat - expected;
        if jump.abs() > JUMP_SECONDS * self.rate * self.beats_a_frame {
            self.passed += jump;
        }
    }

    /// Runs on by itself, if the play of this order was its leader.
    pub fn lose_leader(&mut self, order: u64) {
        if self.leader == order {
            self.leader = NO_LEADER;
            self.is_held = false;
        }
    }

    fn anchor(&mut self, bus: usize, frame: u64, ratio: f32, buses: &BusInputs) {
        let Some(tempo) = self.tempo else { return };
        self.bus = bus;
        self.time = buses.clock(bus).time_at(frame);
        self.beat = (self.played - tempo.offset) * tempo.bpm / 60.0;
        self.beats_a_frame = tempo.bpm / 60.0 * f64::from(ratio) / self.rate;
    }

    /// The beat half a frame before `frame`, so that a line on a frame is on one side of it for certain.
    fn beat_before(&self, frame: u64, buses: &BusInputs) -> f64 {
        let frames = buses.clock(self.bus).time_at(frame) as f64 - self.time as f64;
        self.beat + (frames - 0.5) * self.beats_a_frame
    }

    /// The frame of a beat, if that is before `horizon`.
    fn frame_of(&self, beat: f64, horizon: u64, buses: &BusInputs) -> Option<u64> {
        let time = self.time as f64 + (beat - self.beat) / self.beats_a_frame + 0.5;
        buses.clock(self.bus).frame_at(time as u64).filter(|&frame| frame < horizon && !self.is_held)
    }

    /// The frame of a grid's next line, if that is before `horizon`. A new call gives its own frame as `from`.
    pub fn next_line(&self, grid: Grid, from: Option<u64>, horizon: u64, buses: &BusInputs) -> Option<u64> {
        let Some(tempo) = self.tempo else { return Some(from.unwrap_or(0)) };
        let earliest = from.map_or(self.passed, |frame| self.beat_before(frame, buses).max(self.passed));
        let beats = grid.beats(tempo);
        self.frame_of(libm::ceil(earliest / beats) * beats, horizon, buses)
    }

    /// Moves on to `horizon`, and tells the game of each beat on the way.
    pub fn pass(
        &mut self,
        [now, horizon]: [u64; 2],
        buses: &BusInputs,
        outbox: &mut Outbox,
        controls: &SharedControls,
    ) {
        let Some(tempo) = self.tempo else { return };
        let mut beat = libm::ceil(self.passed);
        while let Some(frame) = self.frame_of(beat, horizon, buses) {
            outbox.tell(|| Garbage::Beat(beat as i64, tempo.beats, frame));
            beat += 1.0;
        }
        if !self.is_held {
            self.passed = self.passed.max(self.beat_before(horizon, buses));
        }
        controls.beat.store(self.beat_before(now, buses).to_bits(), Relaxed);
        controls.has_tempo.store(true, Relaxed);
    }
}
