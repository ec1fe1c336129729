//! A thousand voices of many patches. Each that ends is played again at once.
//!
//! The section `release` sets this scene against the release's copy of it, so its calls must stay the same.

use std::f32::consts::TAU;
use std::sync::Arc;

use patchcue::graph::Plan;
use patchcue::nodes::dsp::Random;
use patchcue::{Audio, Cue, Handle, Level};

use crate::Result;
use crate::library::LibraryPatch;
use crate::offline::{self, CALLBACK, OfflineRuntime, RATE};

pub const VOICES: usize = 1000;
const TICK_SECONDS: f32 = CALLBACK as f32 / RATE as f32;
/// The voices come in over this many callbacks, which are not measured.
const WARM_TICKS: usize = 200;
pub const TICKS: usize = 1000;

#[derive(Clone, Copy, PartialEq)]
pub enum Placement {
    /// Panned, with parameters left as they start.
    Mix,
    /// Each in the world. Half of them circle the listener, and one in four has a parameter moving.
    Game,
}

/// A place for one voice, which is filled again when that ends.
struct VoiceSlot {
    index: usize,
    cue: Cue,
    plan: Arc<Plan>,
    random: Random,
    handle: Option<Handle>,
    release_tick: usize,
}

impl VoiceSlot {
    fn position(&self, seconds: f32) -> [f32; 3] {
        let rolloff = self.plan.rolloff();
        let metres = (2.0 + 28.0 * self.random.unit(0)).min(rolloff.far * 0.4);
        let seconds = if self.index.is_multiple_of(2) { seconds } else { 0.0 };
        let (sin, cos) = (TAU * self.random.unit(1) + seconds * 4.0 / metres).sin_cos();
        [metres * (sin + 0.3), 0.0, metres * cos]
    }

    fn tick(&mut self, audio: &Audio, placement: Placement, tick: usize) -> Result<()> {
        let (seconds, chance) = (tick as f32 * TICK_SECONDS, self.random.fork(tick as u64));
        let Some(handle) = self.handle.as_ref().filter(|handle| !handle.has_ended()) else {
            let sound = audio.sound(&self.cue).at(audio.now() + f64::from(chance.unit(0) * TICK_SECONDS));
            let sound = match placement {
                Placement::Mix => {
                    sound.gain(offline::quiet_gain(VOICES)).pan(offline::pan(self.index, VOICES))
                }
                Placement::Game => sound.gain(0.2).position(self.position(seconds)),
            };
            self.handle = Some(sound.play()?);
            self.release_tick = tick + ((1.0 + 4.0 * chance.unit(1)) / TICK_SECONDS) as usize;
            return Ok(());
        };
        if tick == self.release_tick {
            if chance.unit(0) < 0.5 { handle.release() } else { handle.stop() }
        }
        if let Some(trigger) = self.plan.triggers().first().filter(|_| chance.unit(1) < 2.0 * TICK_SECONDS) {
            handle.trigger(trigger, 0.8)?;
        }
        if placement == Placement::Game {
            handle.set_position(self.position(seconds));
            let param = self.plan.params().iter().find(|(_, param)| param.choices.is_empty());
            if let Some((name, param)) = param.filter(|_| self.random.unit(2) < 0.25) {
                let part = 0.5 + 0.4 * (seconds + TAU * self.random.unit(3)).sin();
                handle.set(name, param.min + (param.max - param.min) * part)?;
            }
        }
        Ok(())
    }
}

/// The scene, or a part of it.
#[derive(Clone, Copy)]
pub struct GameScene<'a> {
    pub patches: &'a [LibraryPatch],
    pub placement: Placement,
    pub level: Level,
    /// The callbacks that are measured.
    pub ticks: usize,
}

/// What a scene took.
pub struct Callbacks {
    pub seconds: Vec<f64>,
    /// The mean count of voices heard.
    pub heard: f64,
}

impl Callbacks {
    pub fn percent_of_core(&self) -> f64 {
        100.0 * self.seconds.iter().sum::<f64>() / (self.seconds.len() as f64 * f64::from(TICK_SECONDS))
    }
}

impl GameScene<'_> {
    pub fn run(&self) -> Result<Callbacks> {
        self.run_part(|_| true)
    }

    /// Plays only the voices whose numbers are picked.
    pub fn run_part(&self, is_picked: impl Fn(usize) -> bool) -> Result<Callbacks> {
        let mut runtime = OfflineRuntime::new(self.level)?;
        let mut slots = self.slots(&runtime, is_picked)?;
        let mut seconds = Vec::with_capacity(self.ticks);
        let mut heard = 0;
        for tick in 0..WARM_TICKS + self.ticks {
            for slot in slots.iter_mut().filter(|slot| slot.index < tick * VOICES / WARM_TICKS) {
                slot.tick(&runtime.audio, self.placement, tick)?;
            }
            let callback = runtime.run(1);
            let stats = runtime.audio.stats();
            if tick >= WARM_TICKS {
                seconds.push(callback);
                heard += stats.voices - stats.voices_virtual;
            }
        }
        Ok(Callbacks { seconds, heard: heard as f64 / self.ticks as f64 })
    }

    fn slots(&self, runtime: &OfflineRuntime, is_picked: impl Fn(usize) -> bool) -> Result<Vec<VoiceSlot>> {
        let mut slots = Vec::new();
        let mut numbers = 0..VOICES;
        for (place, LibraryPatch { name, plan, .. }) in self.patches.iter().enumerate() {
            let own = numbers.by_ref().take((VOICES + place) / self.patches.len());
            let picked: Vec<usize> = own.filter(|&index| is_picked(index)).collect();
            for (cue, index) in runtime.cues(name, plan, picked.len())?.into_iter().zip(picked) {
                let random = Random::new(index as u64);
                slots.push(VoiceSlot {
                    index,
                    cue,
                    plan: plan.clone(),
                    random,
                    handle: None,
                    release_tick: 0,
                });
            }
        }
        Ok(slots)
    }
}
