//! The plays of the front tab.

use std::collections::HashMap;
use std::hash::{BuildHasher, RandomState};

use patchcue::{Audio, Change, Handle};
use patchcue_nodes::dsp::Seed;

use super::Snapshot;
use super::placing::Placer;
use crate::tab::{Lane, Tab};

const RAPID_INTERVAL: f64 = 0.125;
/// How far ahead rapid fire is scheduled, so that a slow frame does not make it stumble.
const LOOKAHEAD: f64 = 0.08;
/// The same for a sweep.
const SWEEP_LOOKAHEAD: f64 = 0.3;

/// A sound server or a speaker that is waking can swallow the start of a stream. Plays wait for this many seconds of it.
const WARM_UP: f64 = 0.2;

/// What holds a play until its release.
#[derive(Clone, Copy, PartialEq)]
pub enum Gate {
    Key,
    Latch,
    Timer,
}

pub struct TabPlayer {
    pub placer: Placer,
    audio: Audio,
    latest: Option<LatestPlay>,
    sent: HashMap<String, f32>,
    next_shot: f64,
    /// The seed of the latest play, rapid fire included.
    last_seed: u64,
    /// Gives each run of the editor seeds of its own.
    shuffle: RandomState,
    /// When the device will be heard again after a rest, on the audio clock.
    warm_at: f64,
}

struct LatestPlay {
    handle: Handle,
    gate: Gate,
    started: f64,
    released: f64,
    /// The time up to which its sweeps are scheduled.
    swept: f64,
}

/// It plays on `bus`, unless it names its own.
pub fn preview(
    audio: &Audio,
    name: &str,
    snapshot: &Snapshot,
    bus: Option<String>,
    earliest: f64,
) -> Result<(), patchcue_tools::Error> {
    let plan = std::sync::Arc::new(snapshot.compile(audio.settings().rate, &[])?);
    let play = snapshot.play(&plan);
    let bus = bus.filter(|_| plan.bus().is_empty());
    let mut sound = play.prepare(audio.sound(audio.install(name, plan)?));
    if let Some(bus) = bus {
        sound = sound.bus(&bus);
    }
    let at = audio.now().max(earliest);
    play.schedule(&sound.at(at).play()?, at)
}

impl TabPlayer {
    pub fn new(audio: Audio) -> Self {
        Self {
            placer: Placer::default(),
            audio,
            latest: None,
            sent: HashMap::new(),
            next_shot: 0.0,
            last_seed: 0,
            shuffle: RandomState::new(),
            warm_at: 0.0,
        }
    }

    /// Call it while the device is at rest.
    pub fn cool_down(&mut self) {
        self.warm_at = self.audio.now() + WARM_UP;
    }

    /// The earliest time at which a play would be heard whole.
    pub fn next_start(&self) -> f64 {
        self.audio.now().max(self.warm_at)
    }

    /// A seed that repeats no pick of the latest play. Where nothing picks, it is short enough to
    /// read and to pass to `patchcue render --seed`.
    pub fn next_seed(&self, tab: &Tab) -> u64 {
        let seed = self.last_seed;
        let plan = self.audio.cue(&tab.cue()).ok().and_then(|cue| cue.plan());
        if plan.is_some_and(|plan| plan.has_picks()) {
            return Seed(seed).after(1).0;
        }
        (seed + 1 + self.shuffle.hash_one(seed) % 997) % 100_000
    }

    fn play(&mut self, tab: &Tab, at: f64, seed: u64, fires_triggers: bool) -> Option<Handle> {
        self.last_seed = seed;
        let cue = self.audio.cue(&tab.cue()).ok()?;
        let plan = cue.plan()?;
        let mut play = tab.audition.start(&plan);
        // As in a game, this one follows the distance unless it is set.
        play.params.retain(|(name, _)| {
            !tab.is_placed || name != "distance" || tab.audition.value(name, 0.0).is_some()
        });
        let sound = self.placer.place(play.prepare(self.audio.sound(&cue)), tab, at);
        let started = sound.seed(seed).at(at).play();
        let handle = started.map_err(|error| tab.refuse(format!("Not played: {error}"))).ok()?;
        for name in plan.triggers().iter().filter(|_| fires_triggers) {
            let _ = handle.schedule(at, Change::Trigger(name, 1.0));
        }
        Some(handle)
    }

    pub fn start(&mut self, tab: &Tab, gate: Gate, fires_triggers: bool) {
        self.leave();
        let started = self.next_start();
        self.placer.took_off = started;
        let flies = tab.placement().is_some_and(|placement| placement.flies);
        let hold = tab.audition.hold().max(if flies { tab.pass_seconds() } else { 0.0 });
        let released = if gate == Gate::Timer { started + f64::from(hold) } else { f64::INFINITY };
        self.latest = self.play(tab, started, tab.audition.seed, fires_triggers).map(|handle| LatestPlay {
            handle,
            gate,
            started,
            released,
            swept: started,
        });
        if let Some(play) = self.latest.as_ref().filter(|_| gate == Gate::Timer) {
            let _ = play.handle.schedule(released, Change::Release);
        }
    }

    pub fn rapid_fire(&mut self, tab: &Tab, keeps_seed: bool, fires_triggers: bool) {
        self.next_shot = self.next_shot.max(self.next_start());
        if self.next_shot < self.audio.now() + LOOKAHEAD {
            let seed = if keeps_seed { tab.audition.seed } else { self.next_seed(tab) };
            if let Some(handle) = self.play(tab, self.next_shot, seed, fires_triggers) {
                let _ = handle.schedule(self.next_shot + RAPID_INTERVAL / 2.0, Change::Release);
            }
            self.next_shot += RAPID_INTERVAL;
        }
    }

    /// What holds the latest play, if it is still held.
    pub fn gate(&self) -> Option<Gate> {
        let is_held = |play: &&LatestPlay| !play.handle.has_ended() && play.released > self.audio.now();
        self.latest.as_ref().filter(is_held).map(|play| play.gate)
    }

    /// Releases the latest play, if it is `gate` that holds it.
    pub fn open(&mut self, gate: Gate) {
        let is_held = self.gate() == Some(gate);
        if let Some(play) = self.latest.as_mut().filter(|_| is_held) {
            play.released = self.audio.now().max(play.started);
            let _ = play.handle.schedule(play.released, Change::Release);
        }
    }

    /// Releases the latest play, if a key holds it, once it has sounded for `seconds`. The audio clock
    /// stands still while a device wakes, and a release at once would then leave nothing to hear.
    pub fn open_after(&mut self, seconds: f64) {
        let is_held = self.gate() == Some(Gate::Key);
        if let Some(play) = self.latest.as_mut().filter(|_| is_held) {
            play.released = self.audio.now().max(play.started + seconds);
            play.gate = Gate::Timer;
            let _ = play.handle.schedule(play.released, Change::Release);
        }
    }

    /// Releases the latest play, and no longer shows it.
    pub fn leave(&mut self) {
        if let Some(gate) = self.gate() {
            self.open(gate);
        }
        self.latest = None;
    }

    pub fn fire(&self, trigger: &str) {
        // A trigger that the last good sound lacks has nothing to fire.
        if let Some(play) = &self.latest {
            let _ = play.handle.schedule(self.next_start(), Change::Trigger(trigger, 1.0));
        }
    }

    /// Passes on what has changed in the Game panel, or in a parameter's default.
    pub fn follow(&mut self, tab: &Tab) {
        for (name, param) in tab.game_params() {
            let is_swept = tab.audition.trial.lanes.contains_key(name);
            let value = tab.audition.params.get(name).copied().unwrap_or(param.default);
            // A swept one has no one value, so it differs from whatever comes after.
            let before = self.sent.insert(name.clone(), if is_swept { f32::NAN } else { value });
            if !is_swept && before.is_some_and(|sent| sent != value) {
                let cue = tab.cue();
                let after_sweep =
                    self.latest.as_ref().map(|play| play.swept).filter(|_| before.is_some_and(f32::is_nan));
                for handle in self.audio.voices().iter().filter(|handle| handle.cue().name() == cue) {
                    let _ = match after_sweep {
                        Some(time) => handle.schedule(time, Change::Set(name, value.into())),
                        None => handle.set(name, value),
                    };
                }
            }
        }
        self.sweep(tab);
        let is_held = tab.pictures.scope.as_ref().is_some_and(|scope| scope.is_held);
        let is_kept_going = is_held && matches!(self.gate(), Some(Gate::Key | Gate::Latch));
        let is_firing = self.next_shot > self.audio.now();
        self.placer.steer(&self.audio, tab, is_kept_going || is_firing);
    }

    /// Schedules the next steps of the lanes. A held sound goes round them until it is released.
    fn sweep(&mut self, tab: &Tab) {
        let now = self.audio.now();
        let lanes = &tab.audition.trial.lanes;
        let Some(play) = self.latest.as_mut().filter(|play| !lanes.is_empty() && !play.handle.has_ended())
        else {
            return;
        };
        let is_held = tab.pictures.scope.as_ref().is_some_and(|scope| scope.is_held);
        let round = if is_held { tab.audition.hold() } else { f32::INFINITY };
        let end = if is_held { play.released } else { f64::INFINITY }.min(now + SWEEP_LOOKAHEAD);
        play.swept = play.swept.max(now);
        while play.swept + f64::from(Lane::STEP) < end {
            play.swept += f64::from(Lane::STEP);
            for (name, lane) in lanes {
                let value = lane.at((play.swept - play.started) as f32 % round);
                let _ = play.handle.schedule(play.swept, Change::Set(name, value.into()));
            }
        }
    }

    pub fn is_sounding(&self) -> bool {
        self.latest.as_ref().is_some_and(|play| !play.handle.has_ended())
    }

    /// Seconds since the latest play.
    pub fn age(&self) -> f64 {
        self.latest.as_ref().map_or(f64::INFINITY, |play| self.audio.now() - play.started)
    }

    /// A held sound goes round the held part of its picture until it is released.
    pub fn playhead(&self, is_held: bool, hold: f32) -> Option<f32> {
        let play = self.latest.as_ref().filter(|_| self.is_sounding())?;
        let now = self.next_start();
        Some(match is_held {
            false => (now - play.started) as f32,
            true if now < play.released => (now - play.started) as f32 % hold,
            true => hold + (now - play.released) as f32,
        })
    }
}
