use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::{Relaxed, SeqCst};

use patchcue_graph::Policy;
use patchcue_nodes::dsp::Random;

use super::audio::Shared;
use super::change;
use super::spares::top_up;
use crate::link::{
    BusControl, Call, CueSlot, CueVersion, FAR_NEARER, ParamCell, PlayLink, Start, Timeline, When,
};
use crate::render::{Bearing, nearness};
use crate::{Audio, Cause, Cue, Ending, Error, Handle, Listener, ParamValue};

/// A play that is being prepared. Numbers are held to their ranges, and NaN is ignored. The first
/// error is kept for [`play`](Self::play).
#[must_use = "nothing sounds until `play` is called"]
pub struct Sound<'a> {
    audio: &'a Audio,
    pending: Result<PendingPlay, Error>,
}

struct PendingPlay {
    cue: Arc<CueSlot>,
    version: Arc<CueVersion>,
    start: Start,
    seed: Option<u64>,
    /// The seed to start from, if it is given none.
    proposed_seed: Option<u64>,
    bus: Option<Arc<BusControl>>,
    params: Box<[ParamCell]>,
}

impl<'a> Sound<'a> {
    pub(super) fn new(audio: &'a Audio, cue: Result<Cue, Error>) -> Self {
        let pending = cue.and_then(|cue| {
            let version = cue.version()?;
            let params = ParamCell::all_of(&version);
            let start = Start::default();
            Ok(PendingPlay {
                cue: cue.slot,
                version,
                start,
                seed: None,
                proposed_seed: None,
                bus: None,
                params,
            })
        });
        Self { audio, pending }
    }

    fn try_with(mut self, change: impl FnOnce(&mut PendingPlay) -> Result<(), Error>) -> Self {
        if let Ok(Err(error)) = self.pending.as_mut().map(change) {
            self.pending = Err(error);
        }
        self
    }

    fn with(mut self, change: impl FnOnce(&mut PendingPlay)) -> Self {
        if let Ok(pending) = &mut self.pending {
            change(pending);
        }
        self
    }

    /// Gives a parameter a number or a choice, from the first frame.
    pub fn set<'v>(self, param: &str, value: impl Into<ParamValue<'v>>) -> Self {
        self.try_with(|pending| {
            let (index, value) = value.into().resolve(param, pending.version.plan.params())?;
            let cell =
                pending.version.params.iter().zip(&mut pending.params).find(|((_, of), _)| *of == index);
            if let Some((_, cell)) = cell {
                cell.first = Some(value);
            }
            Ok(())
        })
    }

    /// Linear, from 0 to 1,000.
    pub fn gain(self, gain: f32) -> Self {
        self.with(|PendingPlay { start, .. }| start.gain = change::gain(gain).unwrap_or(start.gain))
    }

    /// From -1 for left to 1 for right, at constant power.
    pub fn pan(self, pan: f32) -> Self {
        self.with(|PendingPlay { start, .. }| start.pan = change::pan(pan).unwrap_or(start.pan))
    }

    /// Up to 24 semitones either way. As a tape's speed does, it changes times too.
    pub fn pitch(self, semitones: f32) -> Self {
        self.with(|PendingPlay { start, .. }| start.pitch = change::pitch(semitones).unwrap_or(start.pitch))
    }

    /// Puts it in the world, in metres.
    pub fn position(self, position: impl Into<[f32; 3]>) -> Self {
        self.with(|pending| pending.start.position = change::position(position.into()))
    }

    /// Its metres a second along each axis, for the Doppler shift. Without this, that follows from its moves.
    pub fn velocity(self, velocity: impl Into<[f32; 3]>) -> Self {
        self.with(|pending| pending.start.velocity = change::position(velocity.into()))
    }

    /// Starts it at a time on the [audio clock](Audio::now), or at once if that has passed.
    pub fn at(self, time: f64) -> Self {
        let frame = self.audio.frame(time);
        self.with(|pending| pending.start.when = When::Scheduled(frame))
    }

    /// Starts it then. Unless it is given a seed, it starts from `seed`.
    pub(crate) fn starting(self, when: When, seed: Option<u64>) -> Self {
        self.with(|pending| {
            pending.start.when = when;
            pending.proposed_seed = seed;
        })
    }

    /// The same seed gives the same sound. Without one, each play differs.
    pub fn seed(self, seed: u64) -> Self {
        self.with(|pending| pending.seed = Some(seed))
    }

    /// Plays it on this bus, in place of the one that its patch names.
    pub fn bus(self, name: &str) -> Self {
        let audio = self.audio;
        self.try_with(|pending| audio.bus_control(name).map(|bus| pending.bus = Some(bus)))
    }

    /// Starts it. What can only be known when its time comes shows in the handle's
    /// [`state`](Handle::state), and among the [notices](Audio::notices).
    pub fn play(self) -> Result<Handle, Error> {
        let audio = self.audio;
        let pending = self.pending?;
        let Shared { sender, controls, plays, .. } = &*audio.0;
        let now = audio.clock();
        let serial = plays.fetch_add(1, Relaxed) + 1;
        let listener = Listener { position: controls.expected_listener.latest(), ..Listener::default() };
        let distance_gain =
            Bearing::gain_at(pending.start.position, &listener, &pending.version.plan.rolloff());
        let nearness = nearness(pending.start.gain, distance_gain);
        let is_in_earshot = nearness > 0.0;
        let seeds = &audio.0.seeds[if distance_gain == 0.0 { 2 } else { usize::from(!is_in_earshot) }];
        let fresh_seed = pending.proposed_seed.unwrap_or(seeds.next());

        let PendingPlay { cue, version, start, seed, bus, params, .. } = pending;
        let is_for_now = start.when == When::Now;
        let frame = start.when.frame().unwrap_or(now).max(now);
        let timeline = Timeline::new(bus.clone().unwrap_or_else(|| version.bus.clone()), frame);
        let is_bus_paused = timeline.bus.clock.paused_from().is_some();
        let is_scheduled = matches!(start.when, When::Scheduled(frame) if frame > now);
        let start = Start {
            bus: bus.map(|bus| bus.index),
            has_passed_cooldown: is_for_now && is_in_earshot,
            needs_lining_up: is_bus_paused || !is_scheduled,
            ..start
        };
        let mut link = PlayLink::new(serial, cue, start, timeline, params);
        let refuse = |cause| {
            link.count_in_earshot(false);
            controls.refused.fetch_add(1, Relaxed);
            sender.note_loss(&link.cue.name, Ending::Refused(cause), now);
            Error::Refused(cause)
        };
        let mut credits = sender.reserve(1).map_err(|_| refuse(Cause::Queue))?;
        if is_for_now {
            for cell in link.params.iter().filter(|cell| cell.first.is_some()) {
                cell.yields_to.store(controls.globals.next_post(), Relaxed);
            }
            let rules = version.plan.voices();
            let others = if is_in_earshot { link.count_in_earshot(true) } else { 0 };
            let furthest = if others > 0 { link.cue.furthest.get() } else { 1.0 };
            if rules.policy == Policy::Refuse
                && others >= rules.limit as isize
                && nearness <= FAR_NEARER * furthest
            {
                return Err(refuse(Cause::Limit));
            }
            if !link.cue.pass_cooldown(now, version.cooldown_frames, nearness) {
                return Err(refuse(Cause::Cooldown));
            }
            if is_in_earshot {
                link.cue.furthest.set(furthest.min(nearness));
            }
        }
        // Only a play that is heard takes its turn among the picks, or the next could repeat the last.
        link.start.seed = seed.unwrap_or_else(|| match is_in_earshot {
            true => link.cue.picks.next_seed(&version.plan, fresh_seed),
            false => fresh_seed,
        });
        let link = Arc::new(link);
        audio.record_play(&link, &version);
        link.count_unheard(!is_in_earshot);
        link.cue.demand.plays.fetch_add(1, SeqCst);
        top_up(&link.cue, sender);
        // One that is scheduled during a pause takes its place in that pause at once.
        let first_look = if is_for_now || is_scheduled && is_bus_paused { None } else { Some(frame) };
        credits.spend(first_look, Call::Play(link.clone()));
        Ok(Handle { audio: audio.clone(), link })
    }

    /// The error that [`play`](Self::play) would give for its names.
    pub(crate) fn check(self) -> Result<(), Error> {
        self.pending.map(drop)
    }
}

/// The seeds of plays that are given none.
pub(super) struct Seeds {
    random: Random,
    drawn: AtomicU64,
}

impl Seeds {
    /// A run of them each for plays in earshot, at no gain, and too far away. So those that are not
    /// heard leave the others' seeds as they would be.
    pub fn runs(random: Random) -> [Self; 3] {
        [random, random.fork_named("silent"), random.fork_named("far")]
            .map(|random| Self { random, drawn: 0.into() })
    }

    fn next(&self) -> u64 {
        self.random.fork(self.drawn.fetch_add(1, Relaxed) + 1).bits()
    }
}
