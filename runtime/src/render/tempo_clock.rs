//! The tempo clock. It runs in the time of one bus, so a pause holds it on its very frame.

use std::sync::atomic::Ordering::Relaxed;

use patchcue_nodes::dsp::libm;

use super::{BusInputs, FRAMES, Outbox};
use crate::link::{Garbage, SharedControls};
use crate::{Grid, Tempo};

const NO_LEADER: u64 = u64::MAX;
/// A leader that is further than this from where it was expected has looped or sought.
const JUMP_SECONDS: f64 = 0.04;

/// The play that the clock follows, after a block.
pub struct Leader {
    pub bus: usize,
    /// The frame on which it reaches the clock's `played`.
    pub frame: u64,
    pub ratio: f32,
    pub is_held: bool,
    /// The length of its recording's loop, or 0 for a patch.
    pub loop_seconds: f64,
}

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
    /// The frame of the last beat that was told.
    last_beat_at: u64,
    /// The beats that its leader's loop has gone back by, so that the count keeps rising.
    lapped: f64,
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
            last_beat_at: 0,
            lapped: 0.0,
        }
    }

    /// Takes a new pace, and a play to follow that has `played` so many seconds. Then call `begin_at`.
    pub fn start(&mut self, tempo: Tempo, leader: u64, played: f64) {
        self.tempo = Some(tempo);
        self.leader = leader;
        self.played = played;
        self.lapped = 0.0;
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

    /// Keeps in step with its leader, which has just rendered a block.
    pub fn follow(&mut self, leader: Leader, buses: &BusInputs) {
        let Some(tempo) = self.tempo else { return };
        let expected = self.beat_before(leader.frame, buses);
        self.anchor(leader.bus, leader.frame, leader.ratio, buses);
        self.is_held = leader.is_held;
        let tolerance = JUMP_SECONDS * self.rate * self.beats_a_frame;
        let jump = self.beat - expected;
        if jump.abs() <= tolerance {
            return;
        }
        let loop_beats = leader.loop_seconds * tempo.bpm / 60.0;
        if (jump + loop_beats).abs() <= tolerance {
            // Whole beats, or a loop that is a little short would drift from the count.
            self.lapped += libm::round(loop_beats);
            self.beat += libm::round(loop_beats);
            return;
        }
        self.beat -= std::mem::take(&mut self.lapped);
        // A seek lands somewhere in the block. A line there still counts, unless the old place had one too.
        self.passed = match self.last_beat_at + FRAMES >= leader.frame {
            true => self.passed + self.beat - expected,
            false => self.beat - (FRAMES as f64 + 0.5) * self.beats_a_frame,
        };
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
        self.beat = (self.played - tempo.offset) * tempo.bpm / 60.0 + self.lapped;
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
            self.last_beat_at = frame;
            beat += 1.0;
        }
        if !self.is_held {
            self.passed = self.passed.max(self.beat_before(horizon, buses));
        }
        controls.beat.store(self.beat_before(now, buses).to_bits(), Relaxed);
        controls.has_tempo.store(true, Relaxed);
    }
}
