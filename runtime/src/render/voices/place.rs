//! Putting one sound where it is in the world: its pan, level, air, width and pitch.

use std::sync::atomic::Ordering::Relaxed;

use patchcue_nodes::dsp::libm;

use super::Context;
use super::active::ActiveVoice;
use super::strip::{Knob, pan_law};
use crate::link::{CueVersion, State};
use crate::render::space::{Emitter, Occlusion, Vec3, distance_value, farness, lowpass_pole};
use crate::{Pose, Speakers};

/// A move takes longer than a slow game's frame, so that its steps join into a line.
const MOVE_SECONDS: f32 = 0.04;
/// A game's ray finds a wall or does not, and this softens that.
const OCCLUSION_SECONDS: f32 = 0.1;

/// When a change lands, and whether it takes no time.
#[derive(Clone, Copy)]
pub struct Landing {
    pub frame: u64,
    pub at_once: bool,
}

impl ActiveVoice {
    pub(super) fn move_to(
        &mut self,
        position: Vec3,
        jumps: bool,
        landing: Landing,
        version: &CueVersion,
        context: &mut Context,
    ) {
        let Context { listener, listener_motion, timing, .. } = &*context;
        let frame = landing.frame;
        let emitter = self
            .play
            .emitter
            .get_or_insert_with(|| Emitter::new(position, *listener, listener_motion, frame));
        emitter.motion.velocity = self.play.velocity;
        let jumps = jumps || landing.at_once;
        let joined = if jumps { None } else { emitter.motion.join(listener_motion, position, frame, timing) };
        let travelled = joined.unwrap_or_else(|| emitter.motion.follow(position, jumps, frame, timing));
        emitter.bear(travelled, 0.0, self.play.facing, &version.plan.rolloff());
        self.follow_bearing(landing, version, context);
    }

    pub(super) fn listen_from(
        &mut self,
        listener: Pose,
        travelled: f32,
        landing: Landing,
        version: &CueVersion,
        context: &mut Context,
    ) {
        if let Some(emitter) = &mut self.play.emitter {
            emitter.listener = listener;
            emitter.bear(0.0, travelled, self.play.facing, &version.plan.rolloff());
            self.follow_bearing(landing, version, context);
        }
    }

    /// Takes its bearing again, after a change to its direction, its bus, the mixer or the speakers.
    pub(super) fn place_again(&mut self, landing: Landing, version: &CueVersion, context: &mut Context) {
        if let Some(Emitter { listener, .. }) = self.play.emitter {
            self.listen_from(listener, 0.0, landing, version, context);
        }
        self.review_outlets(context);
    }

    pub(super) fn occlude(
        &mut self,
        amount: f32,
        landing: Landing,
        version: &CueVersion,
        context: &mut Context,
    ) {
        self.play.occlusion = Occlusion::new(amount);
        self.play.occludes_until = landing.frame + u64::from(context.timing.frames(OCCLUSION_SECONDS));
        self.follow_bearing(landing, version, context);
    }

    pub(super) fn change_bus(
        &mut self,
        bus: usize,
        landing: Landing,
        version: &CueVersion,
        context: &mut Context,
    ) {
        let last = std::mem::replace(&mut self.play.bus, bus);
        if self.play.state == State::Playing && last != bus {
            self.outlets.last_bus.get_or_insert(last);
        }
        self.play.has_own_bus = true;
        if let Some(link) = &self.link {
            link.bus.store(bus, Relaxed);
        }
        self.place_again(landing, version, context);
    }

    fn follow_bearing(
        &mut self,
        Landing { frame, at_once }: Landing,
        version: &CueVersion,
        context: &mut Context,
    ) {
        let rolloff = &version.plan.rolloff();
        let bearing = self.play.bearing();
        let speakers = context.bus_inputs.speakers;
        let occluding = self.play.occludes_until.saturating_sub(frame) as u32;
        let frames = if at_once { 0 } else { context.timing.frames(MOVE_SECONDS).max(occluding) };
        self.update_sides(frame, frames, context);
        let pole = lowpass_pole(&bearing, self.play.occlusion, rolloff, speakers, &context.timing);
        self.turn(Knob::Air, pole, frame, frames, context);
        self.turn(Knob::Focus, bearing.focus, frame, frames, context);
        if !self.play.is_in_earshot && self.play.reach() > 0.0 {
            self.come_into_earshot(frame, context);
        }
        if self.play.emitter.is_none() {
            return;
        }
        let send = context.bus_inputs.distance_send(self.play.bus);
        if self.play.uses_outlets || send.is_some() || speakers != Speakers::Stereo {
            let end = (!at_once).then_some(frame + u64::from(frames));
            self.outlets.panner.aim(&bearing, speakers, context.timing.rate, end);
            let send = send.map(|send| (send.to, send.gain(farness(bearing.distance, rolloff))));
            self.outlets.set_distance_send(send);
            self.review_outlets(context);
        }
        if let Some(param) = version.param(context.distance_key).filter(|_| !self.play.has_own_distance) {
            let value = distance_value(bearing.distance, &version.plan.params()[param], rolloff);
            self.set_param(param, value, (!at_once).then_some((frame, None)), context);
        }
    }

    /// It stays virtual until the next review, or a jump into a crowd would sound all of that at once.
    fn come_into_earshot(&mut self, frame: u64, context: &mut Context) {
        self.play.is_in_earshot = true;
        self.play.has_had_place = true;
        if self.play.has_begun {
            self.play.is_crowded_out = true;
            self.turn(Knob::Presence, 0.0, frame, 0, context);
            context.needs_review = true;
        }
    }

    pub(super) fn update_sides(&mut self, frame: u64, frames: u32, context: &mut Context) {
        let by_place = if self.is_panned(context) { 0.0 } else { self.play.bearing().pan() };
        let [left, right] = pan_law(self.play.pan + by_place);
        self.turn(Knob::Left, left * self.play.path_gain(), frame, frames, context);
        self.turn(Knob::Right, right * self.play.path_gain(), frame, frames, context);
    }

    /// Has the next block glide to `semitones`, and to the Doppler shift that is then due.
    pub(super) fn update_pitch(&mut self, semitones: f32, version: &CueVersion, context: &Context) {
        let play = &mut self.play;
        let mut ratio = if semitones == 0.0 { 1.0 } else { libm::exp2f(semitones / 12.0) };
        let doppler = play.emitter.as_mut().and_then(|emitter| {
            let amount = version.plan.rolloff().doppler;
            emitter.advance(&context.listener_motion, amount, play.position, !play.has_begun, &context.timing)
        });
        ratio *= doppler.unwrap_or(1.0);
        let before = if play.has_begun { play.last_ratio } else { ratio };
        play.last_ratio = ratio;
        play.ratio = 0.5 * (before + ratio);
        play.strip.bend = (ratio - before) / play.ratio;
        if doppler.is_some() || ratio != before || play.semitones.end > play.position {
            play.wake_at = 0;
        }
    }
}
