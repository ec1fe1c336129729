//! A thousand voices of many patches. Each that ends is played again at once.

use std::f32::consts::TAU;
use std::sync::Arc;

use patchcue::graph::Plan;
use patchcue::nodes::dsp::Random;
use patchcue::{Audio, Cue, Handle};

use crate::library::{self, Patch};
use crate::stage::{self, CALLBACK, RATE, Stage};
use crate::table::{Table, Target};
use crate::{Options, Result, timing};

const VOICES: usize = 1000;
const TICK_SECONDS: f32 = CALLBACK as f32 / RATE as f32;
/// The voices come in over this many callbacks, which are not measured.
const WARM_TICKS: usize = 200;
const TICKS: usize = 1000;
/// Plain sounds of about six kernels. The rest of the library is layered, and has about twenty.
const RECIPES: [&str; 5] = ["arcade/", "board/", "pickup/heal", "texture/", "tone/"];

#[derive(Clone, Copy, PartialEq)]
enum Scene {
    /// Panned, with parameters left as they start.
    Mix,
    /// Each in the world. Half of them circle the listener, and one in four has a parameter moving.
    Game,
}

/// A place for one voice.
struct StepLayout {
    index: usize,
    cue: Cue,
    plan: Arc<Plan>,
    random: Random,
    handle: Option<Handle>,
    release_tick: usize,
}

impl StepLayout {
    fn position(&self, seconds: f32) -> [f32; 3] {
        let rolloff = self.plan.rolloff();
        let metres = (2.0 + 28.0 * self.random.unit(0)).min(rolloff.far * 0.4);
        let seconds = if self.index.is_multiple_of(2) { seconds } else { 0.0 };
        let (sin, cos) = (TAU * self.random.unit(1) + seconds * 4.0 / metres).sin_cos();
        [metres * (sin + 0.3), 0.0, metres * cos]
    }

    fn tick(&mut self, audio: &Audio, scene: Scene, tick: usize) -> Result<()> {
        let (seconds, chance) = (tick as f32 * TICK_SECONDS, self.random.fork(tick as u64));
        let Some(handle) = self.handle.as_ref().filter(|handle| !handle.has_ended()) else {
            let sound = audio.sound(&self.cue).at(audio.now() + f64::from(chance.unit(0) * TICK_SECONDS));
            let sound = match scene {
                Scene::Mix => sound.gain(stage::quiet_gain(VOICES)).pan(stage::pan(self.index, VOICES)),
                Scene::Game => sound.gain(0.2).position(self.position(seconds)),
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
        if scene == Scene::Game {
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

/// Lowers each of `times` to what that callback took, and gives the mean count of voices heard.
fn perform(scene: Scene, patches: &[Patch], options: &Options, times: &mut [f64]) -> Result<f64> {
    let mut stage = Stage::new(options.level()?)?;
    let mut seats = Vec::new();
    for (place, Patch { name, plan, .. }) in patches.iter().enumerate() {
        for cue in stage.cues(name, plan, (VOICES + place) / patches.len())? {
            let (index, random) = (seats.len(), Random::new(seats.len() as u64));
            seats.push(StepLayout { index, cue, plan: plan.clone(), random, handle: None, release_tick: 0 });
        }
    }
    let mut heard = 0;
    for tick in 0..WARM_TICKS + TICKS {
        for layout in seats.iter_mut().take(tick * VOICES / WARM_TICKS) {
            layout.tick(&stage.audio, scene, tick)?;
        }
        let (seconds, stats) = (stage.run(1), stage.audio.stats());
        if let Some(timed) = tick.checked_sub(WARM_TICKS) {
            times[timed] = times[timed].min(seconds);
            heard += stats.voices - stats.voices_virtual;
        }
    }
    Ok(heard as f64 / TICKS as f64)
}

pub fn report(options: &Options) -> Result<()> {
    let mut patches = library::patches(options)?;
    report_on("patches of the whole library", &patches, options)?;
    patches.retain(|patch| RECIPES.iter().any(|start| patch.name.starts_with(start)));
    report_on("recipes and textures", &patches, options)
}

fn report_on(what: &str, patches: &[Patch], options: &Options) -> Result<()> {
    let mut table = Table::of_figures();
    if patches.is_empty() {
        return Ok(());
    }
    for (scene, name, most) in [(Scene::Mix, "Mix", 15.0), (Scene::Game, "Game", 10.0)] {
        // Every round does the same work, so a callback that is slow in all of them is slow by itself.
        let (mut times, mut heard) = (vec![f64::INFINITY; TICKS], 0.0);
        for _ in 0..options.rounds.min(2) {
            heard = perform(scene, patches, options, &mut times)?;
        }
        let share = 100.0 * times.iter().sum::<f64>() / (TICKS as f64 * f64::from(TICK_SECONDS));
        table.figure(
            &format!("{name}: share of a core, {heard:.0} voices heard"),
            share,
            "%",
            Target::AtMost(most),
        );
        let spike = timing::percentile(&times, 0.999) / timing::percentile(&times, 0.5);
        table.figure(
            &format!("{name}: 99.9th percentile callback over the median"),
            spike,
            "×",
            Target::AtMost(3.0),
        );
    }
    table.print(&format!("### 1,000 voices of {} {what}", patches.len()));
    Ok(())
}
