use patchcue_nodes::prelude::*;

use super::MixerGraph;
use super::layers::Layers;
use crate::link::{MixOp, Retired};
use crate::render::ramp::Line;
use crate::render::voices::Context;
use crate::render::{FRAMES, PAIRS, Stereo, push_within};

/// Runs the mixer. After a reload it runs the old one too and crossfades, so no edit can click.
pub struct MixerRunner {
    current: Box<MixerGraph>,
    outgoing: Option<Box<MixerGraph>>,
    /// The outgoing mixer's share of the output.
    share: Line,
    incoming: Option<Box<MixerGraph>>,
    layers: Layers,
    /// The frame, order and kind of each change that is due in this block or the next.
    due: Vec<(u64, u64, MixOp)>,
}

impl MixerRunner {
    pub fn new(mixer: MixerGraph, changes: usize) -> Self {
        Self {
            current: Box::new(mixer),
            outgoing: None,
            share: Line::flat(0.0),
            incoming: None,
            layers: Layers::new(),
            due: Vec::with_capacity(changes),
        }
    }

    /// Takes `mixer`, if there is one, and leaves in its place any that was still waiting.
    pub fn install(&mut self, mixer: &mut Option<Box<MixerGraph>>) {
        if mixer.is_some() {
            std::mem::swap(&mut self.incoming, mixer);
        }
    }

    /// Starts the crossfade to a new mixer, once the last is over. Gives whether it did.
    pub fn swap_mixers(&mut self, context: &mut Context, has_no_voices: bool) -> bool {
        if self.share.end <= context.now {
            context.outbox.try_retire(&mut self.outgoing, Retired::Mixer);
        }
        let Some(mut mixer) = self.incoming.take_if(|_| self.outgoing.is_none()) else { return false };
        mixer.adopt(&mut self.current, &self.layers, context);
        let is_silent = has_no_voices && self.current.is_asleep() && context.bus_inputs.active.is_empty();
        self.share = Line::flat(1.0);
        self.share.turn(context.now, 0.0, if is_silent { 0 } else { context.timing.fade });
        self.outgoing = Some(std::mem::replace(&mut self.current, mixer));
        self.spread_gains(context);
        self.current.publish_routes(context);
        true
    }

    pub fn publish_levels(&self, context: &mut Context) {
        self.current.publish_levels(context);
    }

    pub fn spread_pauses(&self, context: &mut Context, frame: u64) {
        self.current.spread_pauses(context, frame);
    }

    pub fn spread_gains(&self, context: &mut Context) {
        self.current.spread_gains(context);
    }

    pub fn schedule(&mut self, frame: u64, order: u64, op: MixOp) {
        push_within(&mut self.due, (frame, order, op));
    }

    #[inline(never)]
    fn carry_out_changes(&mut self, context: &mut Context) {
        self.due.sort_unstable_by_key(|&(frame, order, _)| (frame, order));
        let now = context.now;
        let timing = context.timing;
        for (frame, _, op) in self.due.drain(..self.due.partition_point(|&(frame, ..)| frame < now + FRAMES))
        {
            match op {
                MixOp::BusGain(bus, gain) => {
                    context.bus_inputs.set_level(bus, (Some(gain), None), [now, frame], &timing)
                }
                MixOp::Mute(bus, is_muted) => {
                    context.bus_inputs.set_level(bus, (None, Some(is_muted)), [now, frame], &timing)
                }
                MixOp::Global(key, amount) => {
                    self.current.set_global(key, amount, frame, &self.layers, context)
                }
                MixOp::Snapshot(key) => {
                    let last = std::mem::replace(&mut self.layers.exclusive, key);
                    let seconds = self.current.time_of(key).or(self.current.time_of(last));
                    let glide = seconds.filter(|_| frame > 0).map(|seconds| (frame, seconds));
                    if last != key {
                        self.layers.weigh(last, 0.0);
                        self.layers.weigh(key, 1.0);
                        self.current.follow_snapshot(last, &self.layers, glide, context);
                        self.current.follow_snapshot(key, &self.layers, glide, context);
                    }
                }
                MixOp::Blend(key, weight) => {
                    let glide =
                        self.current.time_of(key).filter(|_| frame > 0).map(|seconds| (frame, seconds));
                    if self.layers.weigh(key, weight) {
                        self.current.follow_snapshot(key, &self.layers, glide, context);
                    }
                }
                MixOp::Settle(key) => self.current.follow_snapshot(key, &self.layers, None, context),
                MixOp::EndTails(bus) => self.current.end_tails(bus, frame, context),
                MixOp::Listen { .. }
                | MixOp::ListenerVelocity(_)
                | MixOp::Pause(..)
                | MixOp::StopAll
                | MixOp::Tempo(..) => {}
            }
        }
    }

    #[inline(always)]
    pub fn render<S: Simd>(&mut self, simd: S, context: &mut Context, out: &mut [Stereo]) {
        if !self.due.is_empty() {
            self.carry_out_changes(context);
            self.spread_gains(context);
        }
        context.bus_inputs.resolve_ears(simd);
        let outgoing = self.outgoing.as_mut().filter(|_| self.share.end > context.now);
        let mut old = None;
        let outgoing = outgoing.map(|mixer| (mixer, &mut old.insert([Stereo::default(); PAIRS])[..]));
        for (mixer, out) in outgoing.into_iter().chain([(&mut self.current, &mut *out)]) {
            mixer.render(simd, context, out);
        }
        if let Some(old) = &old {
            for (new, old) in out.as_flattened_mut().iter_mut().zip(old.as_flattened()) {
                for i in 0..VECTORS {
                    let change = old.vector(simd, i) - new.vector(simd, i);
                    new.set(i, change.mul_add(self.share.vector(simd, context.now, i), new.vector(simd, i)));
                }
            }
        }
        context.bus_inputs.advance();
    }
}
