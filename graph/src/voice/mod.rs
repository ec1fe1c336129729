//! One play of a plan. Only the constructors allocate.

mod controls;
mod ending;
mod loops;
mod needs;
mod prefetch;
mod scratch;
mod timing;
mod unheard;

use std::ops::Range;
use std::sync::Arc;

use patchcue_nodes::dsp::{Random, Seed};
use patchcue_nodes::host::{Call, Lives, Moment, Pace, PortSource, Unit, Wire};
use patchcue_nodes::{Life, MAX_PITCH_RATIO, MAX_VALUE, SILENCE};

use controls::Controls;
pub use controls::{Action, Event};
use ending::Fade;
use loops::Sent;
use prefetch::STEPS_AHEAD;
pub use scratch::Scratch;
pub use timing::StepTimes;
use unheard::Stride;

use crate::plan::{Edge, Header, Program, Step};
use crate::{Glide, Plan};

/// The state of one play. It can be started again and again.
pub struct Voice {
    plan: Arc<Plan>,
    controls: Controls,
    runners: Vec<Runner>,
    /// The steps that something still reads, in order.
    needed: Vec<u32>,
    /// For each edge, the fade that a release has put on it.
    fades: Vec<Fade>,
    drawn: Vec<f32>,
    sent: Sent,
    host_gain: f32,
    pitch: Pitch,
    stride: Stride,
    /// How many passes it has taken while virtual, beyond its share.
    extra_passes: f32,
    seed: Seed,
    random: Random,
    has_rendered: bool,
    /// It took over from another in mid-play, so a switch may be fading from an input that it has left.
    is_adopted: bool,
    is_fading: bool,
    is_finished: bool,
}

/// One step of one voice.
struct Runner {
    unit: Box<dyn Unit>,
    /// As of the last block.
    lives: Lives,
    is_new: bool,
    /// Something that still runs reads it.
    is_needed: bool,
    /// It was passing sound when the voice last rendered between leaps.
    can_wait: bool,
    /// What is known of `value`, which its one output last had.
    hold: Hold,
    value: f32,
    /// The index of its selector, if that has been settled from the start.
    selection: Option<f32>,
}

#[derive(Clone, Copy, PartialEq)]
enum Hold {
    Nothing,
    /// It stays until a parameter that the step follows changes.
    Steady,
    Settled,
    /// All its outputs are zero for good.
    Finished,
}

impl Runner {
    /// Writes its last output again, if that cannot have changed. Kept apart, so that a step which runs takes
    /// no indirect jump.
    #[inline(never)]
    fn repeats(&mut self, step: &Step, wires: &mut [Wire], is_fading: bool, changed_params: u64) -> bool {
        let wires = &mut wires[step.layout.wires.clone()];
        let is_unchanged = || step.followed_params.is_some_and(|own| own & changed_params == 0);
        match self.hold {
            Hold::Finished => wires.iter_mut().for_each(|wire| wire.set_settled(0.0)),
            Hold::Settled if !is_fading => wires[0].set_settled(self.value),
            Hold::Steady if !is_fading && is_unchanged() => wires[0].set_steady(self.value),
            _ => self.hold = Hold::Nothing,
        }
        self.hold != Hold::Nothing
    }

    fn runs(&self) -> bool {
        self.is_needed && self.lives != Lives::FINISHED
    }
}

fn held_ratio(pitch_ratio: f32) -> f64 {
    if pitch_ratio.is_nan() { 1.0 } else { pitch_ratio.clamp(1.0 / MAX_PITCH_RATIO, MAX_PITCH_RATIO).into() }
}

/// The pitch ratio that kernels see. They work out their coefficients again whenever it changes, so while
/// it creeps, as a Doppler shift does, it follows in steps that are too small to hear.
#[derive(Clone, Copy, Default)]
struct Pitch {
    asked: f64,
    ratio: f64,
}

impl Pitch {
    /// A twentieth of a cent. Such a step has sidebands 70 dB under a tone of 10 kHz.
    const UNHEARD_STEP: f64 = 3e-5;

    fn follow(&mut self, asked: f64) -> f64 {
        let is_at_rest = std::mem::replace(&mut self.asked, asked) == asked;
        if is_at_rest || (asked - self.ratio).abs() > Self::UNHEARD_STEP * asked {
            self.ratio = asked;
        }
        self.ratio
    }
}

pub(crate) fn bytes(header: &Header, program: &Program) -> usize {
    let steps =
        program.steps.iter().map(|step| size_of::<Runner>() + size_of::<u32>() + step.blueprint.unit_bytes);
    let memories = program.steps.iter().map(|step| step.blueprint.memory);
    let floats = memories.fold(program.drawn_count() + program.edges.len(), usize::saturating_add);
    (size_of::<Voice>()
        + program.loops.len() * size_of::<Wire>()
        + steps.sum::<usize>()
        + header.params.len() * size_of::<Glide>())
    .saturating_add(floats.saturating_mul(size_of::<f32>()))
}

impl Voice {
    /// Allocates a voice. It is finished until it is started.
    pub fn new(plan: Arc<Plan>) -> Self {
        let program = &plan.program;
        let runner = |unit| Runner {
            unit,
            lives: Lives::default(),
            is_new: true,
            is_needed: true,
            can_wait: false,
            hold: Hold::Nothing,
            value: 0.0,
            selection: None,
        };
        Self {
            controls: Controls::new(&plan.header),
            runners: program.steps.iter().map(|step| runner(step.blueprint.unit())).collect(),
            needed: Vec::with_capacity(program.steps.len()),
            fades: vec![Fade::NONE; program.edges.len()],
            drawn: vec![0.0; program.drawn_count()],
            sent: Sent::new(&program.loops),
            host_gain: 1.0,
            pitch: Pitch::default(),
            stride: Stride::default(),
            extra_passes: 0.0,
            seed: Seed::default(),
            random: Random::default(),
            has_rendered: false,
            is_adopted: false,
            is_fading: false,
            is_finished: true,
            plan,
        }
    }

    /// The plan that it plays.
    pub fn plan(&self) -> &Arc<Plan> {
        &self.plan
    }

    /// Begins a play, with the parameters at their defaults.
    pub fn start(&mut self, seed: u64) {
        self.seed = Seed(seed);
        self.random = Random::new(seed);
        self.controls.reset(&self.plan.header);
        for runner in &mut self.runners {
            runner.can_wait = false;
            runner.lives = Lives::default();
            runner.is_new = true;
            runner.is_needed = true;
            runner.hold = Hold::Nothing;
            runner.selection = None;
        }
        self.needed.clear();
        self.needed.extend(0..self.runners.len() as u32);
        for (value, draw) in self.drawn.iter_mut().zip(&self.plan.program.draws) {
            *value = (draw.min + (draw.max - draw.min) * self.random.unit(draw.key)).min(draw.max);
        }
        self.fades.fill(Fade::NONE);
        self.sent.reset();
        self.host_gain = 1.0;
        self.stride = Stride::default();
        self.extra_passes = 0.0;
        self.pitch = Pitch::default();
        self.has_rendered = false;
        self.is_adopted = false;
        self.is_fading = false;
        self.is_finished = false;
    }

    /// Takes over from a voice of an earlier version of the patch: its seed, its parameters, and
    /// the state of each node that is still there. Other nodes start afresh. `old` gives up its long
    /// delay lines, and keeps enough of them to fade out with.
    pub fn adopt(&mut self, old: &mut Self) {
        self.start(old.seed.0);
        self.is_adopted = old.has_rendered || old.is_adopted;
        self.host_gain = old.host_gain;
        self.controls.adopt(&self.plan.header, &old.controls, &old.plan.header);
        let program = &self.plan.program;
        let old_program = &old.plan.program;
        self.sent.adopt(&program.loops, &old.sent, &old_program.loops);
        for &(key, index) in &program.steps_by_key {
            // A channel that is new takes after the other.
            let find = |key| old_program.steps_by_key.binary_search_by_key(&key, |entry| entry.0);
            let Ok(found) = find(key).or_else(|_| find(key ^ 1)) else { continue };
            let old_index = old_program.steps_by_key[found].1;
            let ports = [&program.steps[index].ports, &old_program.steps[old_index].ports];
            ending::carry_fades(program, &mut self.fades, ports, old);
            let runner = &mut self.runners[index];
            let old_runner = &mut old.runners[old_index];
            if runner.unit.adopt(&mut *old_runner.unit) {
                runner.is_new = old_runner.is_new;
            }
        }
        ending::carry_fades(program, &mut self.fades, [&program.output, &old_program.output], old);
        self.is_fading = old.is_fading;
    }

    /// Sets a parameter with no glide, as for a value that is given with the play.
    pub fn set_at_once(&mut self, param: usize, value: f32) {
        self.controls.set(&self.plan.header, param, value, Some(0.0));
    }

    /// Says how much louder the host may make it, so that its tails last until they cannot be heard even
    /// then. It holds until the next start. Less than 1 counts as 1.
    pub fn set_host_gain(&mut self, gain: f32) {
        self.host_gain = if gain > 1.0 { gain.min(MAX_VALUE) } else { 1.0 };
    }

    /// Whether nothing more can sound. The block that made it so was silent.
    pub fn is_finished(&self) -> bool {
        self.is_finished
    }

    /// Whether the game has released it.
    pub fn is_released(&self) -> bool {
        self.controls.is_released()
    }

    /// Whether it would sound on for as long as the game does not release it.
    pub fn is_held(&self) -> bool {
        let program = &self.plan.program;
        let is_endless = |edge: &Edge| {
            edge.writer.is_none_or(|(step, channel)| self.runners[step].lives.of(channel) == Life::Endless)
        };
        let awaits_release = |runner: &Runner| runner.runs() && runner.unit.awaits_release();
        !self.is_released()
            && (program.edges[program.output.edges.clone()].iter().any(is_endless)
                || self.runners.iter().any(awaits_release))
    }

    /// Its parameters, in the plan's order.
    pub fn params(&self) -> &[Glide] {
        self.controls.params()
    }

    /// Renders the next block: left and right, which are one wire if the patch is mono.
    ///
    /// `scratch` is of the same plan. `pitch_ratio` acts as a tape's speed does, up to
    /// [`MAX_PITCH_RATIO`] either way. `events` are in the order of their frames.
    pub fn render<'s>(
        &mut self,
        scratch: &'s mut Scratch,
        pitch_ratio: f32,
        events: &[Event],
    ) -> [&'s Wire; 2] {
        self.stride = Stride::default();
        let [left, right] = self.run(scratch, pitch_ratio, Pace::Heard, events);
        [&scratch.wires[left], &scratch.wires[right]]
    }

    /// The left and right channel of a tapped node in the block just rendered, unless it is a clip.
    pub fn tap<'s>(&self, scratch: &'s Scratch, tap: usize) -> Option<[&'s Wire; 2]> {
        Some(self.plan.program.taps.get(tap).copied()??.map(|wire| &scratch.wires[wire]))
    }

    /// Runs the steps, and returns the wires of the output.
    fn run(&mut self, scratch: &mut Scratch, pitch_ratio: f32, pace: Pace, events: &[Event]) -> [usize; 2] {
        let blocks = if let Pace::Leap(blocks) = pace { blocks } else { 1 };
        let frame_seconds = scratch.frame_seconds * f64::from(blocks);
        let moment = Moment {
            dt: frame_seconds * self.pitch.follow(held_ratio(pitch_ratio)),
            released_from: self.controls.render(&self.plan.header, &mut scratch.wires, frame_seconds, events),
            seed: self.seed,
            random: self.random,
            host_gain: self.host_gain,
            pace,
        };
        let fade_step = Fade::step(frame_seconds);
        let changed_params = self.controls.take_changed();
        let mut has_news = self.is_fading;
        let mut done = 0;
        self.sent.deliver(&self.plan.program.loops, &mut scratch.wires);
        if !std::mem::replace(&mut self.has_rendered, true) {
            scratch.run_prelude(&self.plan.program, &mut self.drawn, moment);
            if let Some(steps) = self.plan.program.selecting_steps.filter(|_| !self.is_adopted) {
                has_news |= self.run_steps(scratch, 0..steps, moment, fade_step, changed_params);
                self.drop_unselected_steps();
                done = self.needed.partition_point(|&step| (step as usize) < steps);
            }
        } else if let Some(frame) = moment.released_from {
            self.fade_what_is_endless(scratch, Fade::starting(frame, fade_step));
            has_news |= self.is_fading;
        }
        has_news |= self.run_steps(scratch, done..self.needed.len(), moment, fade_step, changed_params);
        // A loop waits out a leap.
        if !matches!(pace, Pace::Leap(_)) {
            self.sent.collect(&self.plan.program.loops, &scratch.wires);
        }

        let Self { plan, fades, drawn, is_fading, .. } = self;
        let program = &plan.program;
        let mut faded = None;
        if *is_fading {
            let (mut call, redirected) = scratch.call(drawn, moment);
            faded = ending::redirect(program, &program.output, (fades, fade_step), &mut call, redirected);
        }
        let sources = faded.unwrap_or(&program.output.sources);
        let output = [0, sources.len() - 1].map(|channel| match sources[channel] {
            PortSource::Wire(wire) => wire as usize,
            _ => plan.header.input_wire(),
        });
        self.is_finished = output.iter().all(|&wire| {
            scratch.wires[wire].settled().is_some_and(|value| value.abs() * self.host_gain <= SILENCE)
        });
        if has_news {
            self.drop_unneeded_steps();
        }
        output
    }

    /// Runs a part of the needed steps, and says whether any has finished.
    #[inline(never)]
    fn run_steps(
        &mut self,
        scratch: &mut Scratch,
        part: Range<usize>,
        moment: Moment,
        fade_step: f32,
        changed_params: u64,
    ) -> bool {
        let Self { plan, runners, needed, fades, drawn, is_fading, .. } = self;
        let program = &plan.program;
        let is_fading = *is_fading;
        let mut has_finished = false;
        let (mut call, redirected) = scratch.call(drawn, moment);
        for (place, &index) in (part.start..).zip(&needed[part]) {
            if let Some(later) =
                needed.get(place + STEPS_AHEAD).and_then(|&later| runners.get(later as usize))
            {
                later.prefetch();
            }
            let step = &program.steps[index as usize];
            let runner = &mut runners[index as usize];
            let wires = &step.layout.wires;
            if runner.hold != Hold::Nothing && runner.repeats(step, call.wires, is_fading, changed_params) {
                continue;
            }
            call.layout = &step.layout;
            call.sources = &step.ports.sources;
            if moment.pace != Pace::Heard && runner.waits(program, step, &mut call, is_fading) {
                continue;
            }
            call.is_first_block = std::mem::take(&mut runner.is_new);
            let faded = is_fading
                .then(|| ending::redirect(program, &step.ports, (fades, fade_step), &mut call, redirected));
            runner.lives = match faded.flatten() {
                None => runner.unit.render(&mut call),
                Some(sources) => {
                    runner.unit.render(&mut Call { sources, wires: call.wires, spares: call.spares, ..call })
                }
            };
            let first = &call.wires[wires.start];
            let Some(value) = first.steady() else { continue };
            if runner.lives == Lives::FINISHED {
                runner.hold = Hold::Finished;
                has_finished = true;
            } else if wires.len() == 1 && program.skips_steps {
                runner.hold = if first.settled().is_some() { Hold::Settled } else { Hold::Steady };
                runner.value = value;
            }
        }
        has_finished
    }
}
