use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use patchcue_graph::{Action, Event, Plan, Scratch, Voice};
use patchcue_nodes::prelude::*;

use crate::Level;
use crate::link::Version;
use crate::render::meter::sane_peak;
use crate::render::voices::Context;
use crate::render::{Stereo, push_within};

/// Changes of one parameter in one block beyond this many jump instead of gliding.
const EVENTS_PER_PARAM: usize = 16;

/// A patch that a bus plays through.
pub struct Effect {
    pub version: Version,
    voice: Voice,
    scratch: Scratch,
    /// Where each parameter is, or is heading.
    values: Vec<f32>,
    events: Vec<Event>,
    /// It is rendered until this frame, even with no input, so that glides take their time.
    gliding_until: u64,
}

impl Effect {
    pub fn new(plan: Arc<Plan>, values: Vec<f32>, level: Level) -> Self {
        let mut effect = Self {
            voice: Voice::new(plan.clone()),
            scratch: Scratch::new(&plan, level),
            events: Vec::with_capacity(values.len() * EVENTS_PER_PARAM),
            values,
            gliding_until: 0,
            version: Version::new(plan),
        };
        effect.restart();
        effect
    }

    fn restart(&mut self) {
        self.voice.start(0);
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
    }

    pub fn set_at_once(&mut self, param: usize, value: f32) {
        self.values[param] = value;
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
            self.events
                .retain(|event| !matches!(event.action, Action::Set { param: set, .. } if set == param));
            self.voice.set_at_once(param, value);
        }
    }

    /// Replaces `sum` with its output. Gives whether it must be rendered again even with no input.
    #[inline(always)]
    pub fn render<S: Simd>(&mut self, simd: S, sum: &mut Stereo, has_input: bool, context: &Context) -> bool {
        for (wire, block) in self.scratch.input_mut().iter_mut().zip(&*sum) {
            if has_input { *wire.moving() = *block } else { wire.set_steady(0.0) }
        }
        let wires = self.voice.render(&mut self.scratch, 1.0, &self.events);
        let is_ringing = wires.iter().any(|wire| wire.steady() != Some(0.0));
        *sum = [wires[0].to_block(), wires[1].to_block()];
        self.events.clear();
        if sane_peak(simd, &sum[0]).is_none() || sane_peak(simd, &sum[1]).is_none() {
            context.board.faults.fetch_add(1, Relaxed);
            *sum = Stereo::default();
            self.restart();
        }
        is_ringing || self.gliding_until > context.now
    }
}
