use std::sync::Arc;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicU8, AtomicU64, AtomicUsize};

use super::board::Globals;
use super::{Amount, CueSlot, Flag, Gauge, Key, Mailbox, Op, State};

/// In a mailbox, the seconds of a glide for which the game gave none.
const USUAL_TIME: f32 = -1.0;

/// How a play begins.
#[derive(Clone, Copy, Debug)]
pub struct Start {
    /// Its first frame, if it is scheduled.
    pub frame: Option<u64>,
    pub seed: u64,
    pub gain: f32,
    pub pan: f32,
    pub pitch: f32,
    pub position: Option<[f32; 3]>,
    /// A bus in place of the patch's.
    pub bus: Option<usize>,
}

/// One parameter of one play.
pub struct ParamCell {
    pub key: Key,
    /// The value given with the play.
    pub first: Option<f32>,
    /// Its default in the preset that the voice was last sent to.
    pub preset: Gauge,
    /// A value, and the seconds to reach it in.
    pub next: Mailbox<2>,
    /// The number of the first post of a global that came after its own last value, or 0 if it has
    /// none. The renderer may get both in one block, and the later must win.
    pub yields_to: AtomicU64,
}

/// One play, as both sides see it. Game threads make it and drop it.
// In this order, what the audio thread touches in every block shares a cache line.
#[repr(C)]
pub struct Ticket {
    pub has_news: Flag,
    state: AtomicU8,
    is_counted: AtomicBool,
    pub level: Gauge,
    /// One more than the frame of the stop, or 0 for at once.
    stop: AtomicU64,
    release: AtomicU64,
    gain: Mailbox<2>,
    pan: Mailbox<1>,
    pitch: Mailbox<1>,
    position: Mailbox<3>,
    paused: Mailbox<1>,
    /// In the order of their keys.
    pub params: Box<[ParamCell]>,
    /// Its number among all plays, from 1.
    pub serial: u64,
    pub cue: Arc<CueSlot>,
    pub start: Start,
    pub ended_at: AtomicU64,
    /// Its place in its cue's pool.
    pub slot: AtomicUsize,
    /// Its place in the game's list of plays.
    pub listed_at: AtomicUsize,
}

impl Ticket {
    pub fn new(serial: u64, cue: Arc<CueSlot>, start: Start, params: Box<[ParamCell]>) -> Self {
        let (has_news, is_counted, level, gain, pan, pitch, position, paused) = Default::default();
        Self {
            has_news,
            state: State::Waiting.code().into(),
            is_counted,
            level,
            stop: u64::MAX.into(),
            release: u64::MAX.into(),
            gain,
            pan,
            pitch,
            position,
            paused,
            params,
            serial,
            cue,
            start,
            ended_at: 0.into(),
            slot: usize::MAX.into(),
            listed_at: 0.into(),
        }
    }

    pub fn state(&self) -> State {
        State::from_code(self.state.load(Acquire))
    }

    pub fn set_state(&self, state: State) {
        self.state.store(state.code(), Release);
    }

    pub fn has_ended(&self) -> bool {
        matches!(self.state(), State::Ended(_))
    }

    /// Counts it against its cue's limit. Returns how many were counted before.
    pub fn count(&self) -> usize {
        let before = self.cue.playing.fetch_add(1, Relaxed);
        self.is_counted.store(true, Release);
        before
    }

    /// Gives up its place under its cue's limit.
    pub fn uncount(&self) {
        if self.is_counted.swap(false, Acquire) {
            self.cue.playing.fetch_sub(1, Relaxed);
        }
    }

    pub fn param(&self, key: Key) -> Option<&ParamCell> {
        self.params.binary_search_by_key(&key, |cell| cell.key).ok().map(|at| &self.params[at])
    }

    /// Leaves `op` here for `frame`, or for now, if it is of a kind that needs no queue.
    pub fn post(&self, frame: Option<u64>, op: Op, globals: &Globals) -> bool {
        match (op, frame) {
            (Op::Stop, Some(frame)) => _ = self.stop.fetch_min(frame + 1, Relaxed),
            (Op::Stop, None) => {
                self.stop.store(0, Relaxed);
                self.uncount();
            }
            (Op::Release, _) => _ = self.release.fetch_min(frame.unwrap_or(0), Relaxed),
            (Op::Set { key, amount: Amount::Number(value), seconds }, None) => match self.param(key) {
                Some(cell) => {
                    cell.yields_to.store(globals.next_post(), Relaxed);
                    cell.next.post([value, seconds.unwrap_or(USUAL_TIME)]);
                }
                None => return false,
            },
            (Op::Gain { gain, seconds }, None) => self.gain.post([gain, seconds.unwrap_or(USUAL_TIME)]),
            (Op::Pan(pan), None) => self.pan.post([pan]),
            (Op::Pitch(semitones), None) => self.pitch.post([semitones]),
            (Op::Move(position), None) => self.position.post(position),
            (Op::Pause(is_paused), None) => self.paused.post_switch(is_paused),
            _ => return false,
        }
        self.has_news.raise();
        true
    }

    /// Takes what has been posted, apart from the stop and the release.
    pub fn collect(&self) -> impl Iterator<Item = Op> {
        let given = |seconds| (seconds != USUAL_TIME).then_some(seconds);
        let sets = self.params.iter().filter_map(move |cell| {
            let [value, seconds] = cell.next.take()?;
            Some(Op::Set { key: cell.key, amount: Amount::Number(value), seconds: given(seconds) })
        });
        sets.chain(self.gain.take().map(|[gain, seconds]| Op::Gain { gain, seconds: given(seconds) }))
            .chain(self.pan.take().map(|[pan]| Op::Pan(pan)))
            .chain(self.pitch.take().map(|[semitones]| Op::Pitch(semitones)))
            .chain(self.position.take().map(Op::Move))
            .chain(self.paused.take_switch().map(Op::Pause))
    }

    /// Whether a global's post came after the play's own value for that parameter, if it has one.
    pub fn is_overruled(&self, key: Key, post: u64) -> Option<bool> {
        let yields_to = self.param(key)?.yields_to.load(Relaxed);
        (yields_to > 0).then_some(post >= yields_to)
    }

    /// The first frame on which a play comes after its stop. Plays go first on any one frame.
    pub fn stopped_from(&self) -> u64 {
        self.stop.load(Relaxed)
    }

    pub fn stop_frame(&self) -> u64 {
        self.stopped_from().saturating_sub(1)
    }

    pub fn release_frame(&self) -> u64 {
        self.release.load(Relaxed)
    }
}
