//! All that a player has for one version of its patch.

use std::sync::Arc;

use patchcue_graph::{Plan, Scratch, Voice};
use patchcue_nodes::prelude::*;

use super::BUS;
use crate::Level;
use crate::link::{
    CueSlot, CueVersion, Gauge, Key, KeyedValue, Op, ParamCell, PlayLink, SharedControls, Start, Timeline,
    When,
};
use crate::render::{ActiveVoice, Context, PlayState};

/// The number of the one play, among the pending changes.
const SERIAL: u64 = 1;

/// A voice, the memory that it renders in, and the way to steer it.
pub struct Deck {
    pub inputs: Arc<Inputs>,
    // The voice is in one of these two.
    idle: Option<Box<Voice>>,
    active: Option<ActiveVoice>,
    scratch: Scratch,
}

/// The part of a deck that the game's thread writes to.
pub struct Inputs {
    pub version: CueVersion,
    pub link: Arc<PlayLink>,
    /// What each parameter was last given, in the plan's order. NaN stands for its default.
    pub values: Box<[Gauge]>,
}

impl Deck {
    pub fn new(plan: Arc<Plan>) -> Box<Self> {
        Box::new(Self {
            idle: Some(Box::new(Voice::new(plan.clone()))),
            active: None,
            scratch: Scratch::new(&plan, Level::new()),
            inputs: Arc::new(Inputs::new(plan)),
        })
    }

    pub fn is_sounding(&self) -> bool {
        self.active.is_some()
    }

    pub fn start(&mut self, seed: u64, context: &mut Context) {
        let Some(mut voice) = self.idle.take() else { return };
        let Inputs { version, link, .. } = &*self.inputs;
        voice.start(seed);
        // What has been set holds from the first frame. A glide goes on from there.
        for op in link.collect() {
            match op {
                Op::Set { key, amount, seconds: None } => {
                    if let Some((param, value)) = version.setting(key, amount) {
                        voice.set_at_once(param, value);
                    }
                }
                _ => self.inputs.post(op, &context.controls),
            }
        }
        let play = PlayState::new(context.now, 0, BUS);
        self.active = Some(ActiveVoice::start(voice, link.clone(), play, version, context));
    }

    /// Carries on what `old` plays, which then fades out.
    pub fn take_over(&mut self, old: &mut Self, context: &mut Context) {
        let Some(playing) = &mut old.active else { return };
        let Some(voice) = self.idle.take() else { return };
        let mut heir = playing.cross_over(voice, [&old.inputs.version, &self.inputs.version], context);
        heir.link = Some(self.inputs.link.clone());
        self.active = Some(heir);
    }

    /// Has the voice carry out `op` at the start of the next block.
    pub fn queue(&mut self, op: Op, order: u64, context: &mut Context) {
        if let Some(active) = &mut self.active {
            context.pending.add(SERIAL, context.now, order, op, None);
            active.play.wake_at = 0;
        }
    }

    /// Adds a block to the bus, if it is sounding.
    #[inline(always)]
    pub fn render<S: Simd>(&mut self, simd: S, context: &mut Context) {
        let Some(active) = &mut self.active else { return };
        if let Some(ending) = active.render(simd, (&self.inputs.version, &mut self.scratch), false, context) {
            // The link is for the next play too, so it is not handed back.
            active.link = None;
            active.end(ending, context);
            self.silence();
        }
    }

    pub fn silence(&mut self) {
        if let Some(active) = self.active.take() {
            self.idle = Some(active.voice);
        }
    }
}

impl Inputs {
    fn new(plan: Arc<Plan>) -> Self {
        let values = plan.params().keys().map(|_| Gauge::default()).collect();
        let version = CueVersion::new(plan);
        let cue = Arc::new(CueSlot::new("".into(), 0));
        let timeline = Timeline::new(version.bus.clone(), 0, false);
        let link = PlayLink::new(SERIAL, cue, Start::default(), timeline, ParamCell::all_of(&version));
        let inputs = Self { version, link: Arc::new(link), values };
        inputs.forget_values();
        inputs
    }

    /// Leaves `op` in its mailbox. A trigger has none.
    pub fn post(&self, op: Op, controls: &SharedControls) {
        self.link.post(When::Now, 0, op, &controls.globals);
    }

    pub fn post_value(&self, key: Key, value: f32, seconds: Option<f32>, controls: &SharedControls) {
        self.post(Op::Set { key, amount: KeyedValue::Number(value), seconds }, controls);
    }

    /// Posts every value that has been given again.
    pub fn post_values(&self, controls: &SharedControls) {
        for &(key, param) in &self.version.params {
            let value = self.values[param].get();
            if !value.is_nan() {
                self.post_value(key, value, None, controls);
            }
        }
    }

    pub fn forget_values(&self) {
        for value in &self.values {
            value.set(f32::NAN);
        }
    }
}
