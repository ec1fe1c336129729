use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use patchcue_graph::{Action, Event, Plan, Scratch, Voice};
use patchcue_nodes::prelude::*;

use crate::Level;
use crate::link::{CueVersion, Key, KeyedValue};
use crate::render::meter::sane_peak;
use crate::render::ramp::Line;
use crate::render::voices::Context;
use crate::render::{FRAMES, Stereo, push_within};

/// Changes of one parameter in one block beyond this many jump instead of gliding.
const EVENTS_PER_PARAM: usize = 16;

/// A patch that a bus plays through.
pub struct Effect {
    pub version: CueVersion,
    voice: Voice,
    seed: u64,
    scratch: Scratch,
    /// Where each parameter is, or is heading.
    values: Vec<f32>,
    /// What the game has set each to. A snapshot that ends goes back to that.
    given: Vec<Option<f32>>,
    events: Vec<Event>,
    /// It is rendered until this frame, even with no input, so that glides take their time.
    gliding_until: u64,
    /// To end its tail, a fresh voice takes over on this frame.
    restarts_at: Option<u64>,
    /// The voice that had the tail. Its output fades out as the fresh one's input fades in, so what only
    /// passes through keeps its level.
    outgoing: Voice,
    /// From 0 to 1, as the fresh voice takes over.
    handover: Line,
}

impl Effect {
    pub fn new(plan: Arc<Plan>, values: Vec<f32>, seed: u64, level: Level) -> Self {
        let mut effect = Self {
            voice: Voice::new(plan.clone()),
            seed,
            scratch: Scratch::new(&plan, level),
            events: Vec::with_capacity(values.len() * EVENTS_PER_PARAM),
            given: vec![None; values.len()],
            values,
            gliding_until: 0,
            restarts_at: None,
            outgoing: Voice::new(plan.clone()),
            handover: Line::flat(1.0),
            version: CueVersion::new(plan),
        };
        effect.restart();
        effect
    }

    fn restart(&mut self) {
        self.voice.start(self.seed);
        self.impose_values();
    }

    fn impose_values(&mut self) {
        for (param, &value) in self.values.iter().enumerate() {
            self.voice.set_at_once(param, value);
        }
    }

    /// Takes over the tail of the effect that it replaces.
    pub fn adopt(&mut self, old: &mut Self) {
        self.voice.adopt(&mut old.voice);
        self.impose_values();
        self.restarts_at = old.restarts_at;
        self.handover = old.handover;
        if !old.outgoing.is_finished() {
            self.outgoing.adopt(&mut old.outgoing);
        }
    }

    pub fn end_tail(&mut self, frame: u64, context: &Context) {
        // Long enough for voices that are stopped along with it to have faded out.
        self.restarts_at = Some(frame + u64::from(context.timing.fade) + 2 * FRAMES);
    }

    pub fn given(&self, param: usize) -> Option<f32> {
        self.given[param]
    }

    /// Takes the values that the game has set for its `bus`, or else for all.
    pub fn take_globals(&mut self, bus: usize, context: &Context) {
        for index in 0..self.version.params.len() {
            let (key, _) = self.version.params[index];
            let amount = context.global(key.on_bus(bus)).or_else(|| context.global(key));
            if let Some((param, value)) = amount.and_then(|amount| self.version.setting(key, amount)) {
                self.given[param] = Some(value);
                self.set_at_once(param, value);
            }
        }
    }

    /// Notes one such value if it is for this effect, and gives the parameter and the number.
    pub fn take_global(
        &mut self,
        key: Key,
        amount: KeyedValue,
        bus: usize,
        context: &Context,
    ) -> Option<(usize, f32)> {
        let is_meant =
            |own: &Key| own.on_bus(bus) == key || *own == key && context.global(key.on_bus(bus)).is_none();
        let own = self.version.params.iter().map(|&(own, _)| own).find(is_meant)?;
        let (param, value) = self.version.setting(own, amount)?;
        self.given[param] = Some(value);
        Some((param, value))
    }

    /// Glides over the parameter's own time. A slower glide to the same value, as a snapshot's, is left to run.
    pub fn set_unless_heading(&mut self, param: usize, value: f32, frame: u64, context: &Context) {
        if self.values[param] != value {
            self.set(param, value, None, frame, context);
        }
    }

    pub fn set_at_once(&mut self, param: usize, value: f32) {
        self.values[param] = value;
        self.events.retain(|event| !matches!(event.action, Action::Set { param: set, .. } if set == param));
        self.voice.set_at_once(param, value);
    }

    /// Glides from a frame of this block.
    pub fn set(&mut self, param: usize, value: f32, seconds: Option<f32>, frame: u64, context: &Context) {
        self.values[param] = value;
        let frames = context.timing.frames(seconds.unwrap_or(self.version.plan.params()[param].smooth));
        self.gliding_until = self.gliding_until.max(frame + u64::from(frames) + 1);
        let event =
            Event { frame: (frame - context.now) as usize, action: Action::Set { param, value, seconds } };
        if !push_within(&mut self.events, event) {
            self.set_at_once(param, value);
        }
    }

    /// Replaces `sum` with its output. Gives whether it must be rendered again even with no input.
    #[inline(always)]
    pub fn render<S: Simd>(
        &mut self,
        simd: S,
        sum: &mut Stereo,
        has_input: bool,
        onward_gain: f32,
        context: &Context,
    ) -> bool {
        let now = context.now;
        if self.restarts_at.take_if(|frame| *frame <= now).is_some() {
            std::mem::swap(&mut self.voice, &mut self.outgoing);
            self.restart();
            self.handover = Line::flat(0.0);
            self.handover.turn(now, 1.0, context.timing.fade);
        }
        let mut tail = None;
        if self.handover.end > now {
            let tail = tail.insert(*sum);
            run(&mut self.outgoing, &mut self.scratch, &self.events, tail, has_input);
            for (input, tail) in sum.iter_mut().zip(tail) {
                for i in 0..VECTORS {
                    let share = self.handover.vector(simd, now, i);
                    input.set(i, input.vector(simd, i) * share);
                    tail.set(i, tail.vector(simd, i) * (-share + 1.0));
                }
            }
        }
        self.voice.set_host_gain(onward_gain);
        let is_ringing = run(&mut self.voice, &mut self.scratch, &self.events, sum, has_input);
        for (output, tail) in sum.iter_mut().zip(tail.iter().flatten()) {
            for i in 0..VECTORS {
                output.set(i, output.vector(simd, i) + tail.vector(simd, i));
            }
        }
        self.events.clear();
        if sane_peak(simd, &sum[0]).is_none() || sane_peak(simd, &sum[1]).is_none() {
            context.controls.faults.fetch_add(1, Relaxed);
            *sum = Stereo::default();
            self.restart();
        }
        let is_changing = self.restarts_at.is_some() || tail.is_some() || self.gliding_until > now;
        is_ringing || self.voice.is_feeding_back() || is_changing
    }
}

/// Replaces `sum` with what a voice makes of it, and gives whether that is more than silence.
fn run(
    voice: &mut Voice,
    scratch: &mut Scratch,
    events: &[Event],
    sum: &mut Stereo,
    has_input: bool,
) -> bool {
    for (wire, block) in scratch.input_mut().iter_mut().zip(&*sum) {
        if has_input { *wire.moving() = *block } else { wire.set_steady(0.0) }
    }
    let wires = voice.render(scratch, 1.0, events);
    *sum = wires.map(|wire| wire.to_block());
    wires.iter().any(|wire| wire.steady() != Some(0.0))
}
