use std::sync::Arc;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicIsize, AtomicU8, AtomicU64, AtomicUsize};

use super::controls::Globals;
use super::{
    CueSlot, CueVersion, Deadline, Flag, Gauge, GlideBox, Key, KeyedValue, Mailbox, Op, Start, State,
    Timeline, Unheard, When,
};
use crate::stream::Stream;

const NO_SLOT: usize = usize::MAX;

/// One parameter of one play.
pub struct ParamCell {
    pub key: Key,
    /// The value given with the play.
    pub first: Option<f32>,
    /// Its default in the preset that the voice was last sent to.
    pub preset: Gauge,
    pub next: GlideBox,
    /// Its value at the play's last reading.
    #[cfg(feature = "link")]
    pub reading: Gauge,
    /// The number of the first post of a global that came after its own last value, or 0 if it has
    /// none. The renderer may get both in one block, and the later must win.
    pub yields_to: AtomicU64,
}

impl ParamCell {
    /// One for each parameter of `version`, in the order of their keys.
    pub fn all_of(version: &CueVersion) -> Box<[Self]> {
        let cell = |&(key, index): &(Key, usize)| {
            let preset = Gauge::default();
            preset.set(version.plan.params()[index].default);
            Self {
                key,
                first: None,
                preset,
                next: GlideBox::default(),
                #[cfg(feature = "link")]
                reading: Gauge::default(),
                yields_to: 0.into(),
            }
        };
        version.params.iter().map(cell).collect()
    }
}

/// One play, as both sides see it. Game threads make it and drop it.
// In this order, what the audio thread touches in every block shares a cache line.
#[repr(C)]
pub struct PlayLink {
    pub has_news: Flag,
    state: AtomicU8,
    #[cfg(feature = "link")]
    pub wants_reading: Flag,
    pub level: Gauge,
    /// Whether it is among each of its cue's [`Demand`](super::Demand)s.
    is_in_earshot: AtomicBool,
    is_unheard: AtomicBool,
    /// It was stopped at once, and so never starts if it has not yet.
    is_stopped: AtomicBool,
    stop: Deadline,
    release: Deadline,
    gain: GlideBox,
    pan: Mailbox<1>,
    pitch: Mailbox<1>,
    position: Mailbox<3>,
    has_jumped: Flag,
    velocity: Mailbox<3>,
    paused: Mailbox<1>,
    facing: Mailbox<3>,
    occlusion: Mailbox<1>,
    fade_out: Mailbox<1>,
    /// Why it is virtual, and the bus that it is on.
    reason: AtomicU8,
    pub bus: AtomicUsize,
    /// In the order of their keys.
    pub params: Box<[ParamCell]>,
    /// Its number among all plays, from 1.
    pub serial: u64,
    pub cue: Arc<CueSlot>,
    pub start: Start,
    pub timeline: Timeline,
    /// The recording that it is, or that feeds its patch.
    pub stream: Option<Arc<Stream>>,
    pub ended_at: AtomicU64,
    /// Its place in its cue's pool.
    pub slot: AtomicUsize,
    /// Its place in the game's list of plays.
    pub listed_at: AtomicUsize,
    #[cfg(feature = "link")]
    pub reading: super::reading::Reading,
}

impl PlayLink {
    pub fn new(
        serial: u64,
        cue: Arc<CueSlot>,
        start: Start,
        timeline: Timeline,
        params: Box<[ParamCell]>,
    ) -> Self {
        Self {
            has_news: Flag::default(),
            state: State::Waiting.code().into(),
            level: Gauge::default(),
            is_in_earshot: false.into(),
            is_unheard: false.into(),
            is_stopped: false.into(),
            stop: Deadline::default(),
            release: Deadline::default(),
            gain: GlideBox::default(),
            pan: Mailbox::default(),
            pitch: Mailbox::default(),
            position: Mailbox::default(),
            has_jumped: Flag::default(),
            velocity: Mailbox::default(),
            paused: Mailbox::default(),
            facing: Mailbox::default(),
            occlusion: Mailbox::default(),
            fade_out: Mailbox::default(),
            reason: 0.into(),
            bus: timeline.bus().index.into(),
            stream: None,
            params,
            serial,
            cue,
            start,
            timeline,
            ended_at: 0.into(),
            slot: NO_SLOT.into(),
            listed_at: 0.into(),
            #[cfg(feature = "link")]
            wants_reading: Flag::default(),
            #[cfg(feature = "link")]
            reading: Default::default(),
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

    pub fn reason(&self) -> Option<Unheard> {
        Unheard::from_code(self.reason.load(Relaxed))
    }

    pub fn set_reason(&self, reason: Option<Unheard>) {
        self.reason.store(reason.map_or(0, Unheard::code), Relaxed);
    }

    /// Whether the renderer has given it a voice.
    pub fn is_admitted(&self) -> bool {
        self.slot.load(Relaxed) != NO_SLOT
    }

    /// Counts it against its cue's limit, or stops doing so. If that is a change, it returns how many were
    /// counted before.
    pub fn count_in_earshot(&self, counts: bool) -> Option<isize> {
        is_changed(&self.is_in_earshot, counts).then(|| tally(&self.cue.demand.in_earshot, counts))
    }

    pub fn count_unheard(&self, counts: bool) {
        if is_changed(&self.is_unheard, counts) {
            tally(&self.cue.demand.unheard, counts);
        }
    }

    pub fn param(&self, key: Key) -> Option<&ParamCell> {
        self.params.binary_search_by_key(&key, |cell| cell.key).ok().map(|at| &self.params[at])
    }

    /// The place in its own time of a call that is made `now`, unless no pause can put that call back.
    pub fn own_time(&self, when: When, now: u64) -> Option<u64> {
        match when {
            When::OnGrid(..) => None,
            When::Now | When::AsOf(_) if self.timeline.awaits_grid() => Some(self.timeline.start),
            // Until it starts, its calls keep their distance from its start.
            _ if !self.is_admitted() => Some(when.frame().unwrap_or(now)),
            When::Scheduled(frame) if frame > now => Some(self.timeline.time_at(frame, now)),
            _ => None,
        }
    }

    /// Leaves `op` here, if it is of a kind that needs no queue.
    pub fn post(&self, when: When, now: u64, op: Op, globals: &Globals) -> bool {
        match (op, when) {
            (Op::Stop, When::Now) => self.stop_now(),
            (Op::Stop, When::AsOf(frame)) => self.stop.set_frame(frame),
            (Op::Release, When::Now) => self.release.set_frame(0),
            (Op::Stop | Op::Release, When::Scheduled(frame) | When::AsOf(frame)) => {
                let deadline = if op == Op::Stop { &self.stop } else { &self.release };
                match self.own_time(when, now) {
                    Some(time) => deadline.set_time(time),
                    None => deadline.set_frame(frame),
                }
            }
            (Op::Set { key, amount: KeyedValue::Number(value), seconds }, When::Now) => match self.param(key)
            {
                Some(cell) => {
                    cell.yields_to.store(globals.next_post(), Relaxed);
                    cell.next.post(value, seconds);
                }
                None => return false,
            },
            (Op::Gain { gain, seconds }, When::Now) => self.gain.post(gain, seconds),
            (Op::Pan(pan), When::Now) => self.pan.post([pan]),
            (Op::Pitch(semitones), When::Now) => self.pitch.post([semitones]),
            (Op::Move(position), When::Now) => self.position.post(position),
            (Op::Jump(position), When::Now) => {
                self.has_jumped.raise();
                self.position.post(position);
            }
            (Op::Velocity(velocity), When::Now) => self.velocity.post(velocity),
            (Op::Face(direction), When::Now) => self.facing.post(direction),
            (Op::Occlude(amount), When::Now) => self.occlusion.post([amount]),
            (Op::FadeOut(seconds), When::Now) => self.fade_out.post([seconds]),
            (Op::Pause(is_paused), When::Now) => self.paused.post_switch(is_paused),
            _ => return false,
        }
        self.has_news.raise();
        true
    }

    pub fn release_from(&self, frame: u64) {
        self.release.set_frame(frame);
    }

    /// Whether it waits for a time, a beat or the end of a pause.
    pub fn waits_to_start(&self) -> bool {
        !self.is_admitted() && (self.start.when != When::Now || self.state() == State::Paused)
    }

    pub fn stop_now(&self) {
        self.is_stopped.store(true, Relaxed);
        self.stop.set_frame(0);
        self.count_in_earshot(false);
    }

    /// Takes what has been posted, apart from the stop and the release.
    pub fn collect(&self) -> impl Iterator<Item = Op> {
        let sets = self.params.iter().flat_map(|cell| {
            let set =
                |(value, seconds)| Op::Set { key: cell.key, amount: KeyedValue::Number(value), seconds };
            cell.next.take().map(set)
        });
        let move_to = |position| if self.has_jumped.take() { Op::Jump(position) } else { Op::Move(position) };
        sets.chain(self.gain.take().map(|(gain, seconds)| Op::Gain { gain, seconds }))
            .chain(self.pan.take().map(|[pan]| Op::Pan(pan)))
            .chain(self.pitch.take().map(|[semitones]| Op::Pitch(semitones)))
            .chain(self.velocity.take().map(Op::Velocity))
            .chain(self.position.take().map(move_to))
            .chain(self.facing.take().map(Op::Face))
            .chain(self.occlusion.take().map(|[amount]| Op::Occlude(amount)))
            .chain(self.fade_out.take().map(|[seconds]| Op::FadeOut(seconds)))
            .chain(self.paused.take_switch().map(Op::Pause))
    }

    /// Drops what has been posted, and any release, so that it can serve another play.
    pub fn forget_calls(&self) {
        self.collect().for_each(drop);
        self.release.clear();
    }

    /// Whether a global's post came after the play's own value for that parameter, if it has one.
    pub fn is_overruled(&self, key: Key, post: u64) -> Option<bool> {
        let yields_to = self.param(key)?.yields_to.load(Relaxed);
        (yields_to > 0).then_some(post >= yields_to)
    }

    /// The first frame on which a play comes after its stop. Plays go first on any one frame.
    pub fn stopped_from(&self) -> u64 {
        if self.is_stopped.load(Relaxed) { 0 } else { self.stop_frame().saturating_add(1) }
    }

    pub fn stop_frame(&self) -> u64 {
        self.stop.frame(&self.timeline)
    }

    pub fn release_frame(&self) -> u64 {
        self.release.frame(&self.timeline)
    }
}

/// Sets a flag, and says whether it was otherwise.
fn is_changed(flag: &AtomicBool, value: bool) -> bool {
    flag.load(Relaxed) != value && flag.swap(value, Relaxed) != value
}

/// Counts one play in or out. Returns the count as it was.
fn tally(count: &AtomicIsize, counts: bool) -> isize {
    count.fetch_add(if counts { 1 } else { -1 }, Relaxed)
}
