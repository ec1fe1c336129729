//! Putting one sound where it is in the world: its pan, level, air, width and pitch.

use patchcue_nodes::dsp::libm;

use super::Context;
use super::active::ActiveVoice;
use super::emitter::{Emitter, air_pole, distance_value};
use super::motion::Vec3;
use super::strip::{Knob, pan_law};
use crate::link::{CueVersion, Listener};

/// A move takes longer than a slow game's frame, so that its steps join into a line.
const MOVE_SECONDS: f32 = 0.04;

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
        emitter.bear(travelled, 0.0, &version.plan.rolloff());
        self.follow_bearing(landing, version, context);
    }

    pub(super) fn listen_from(
        &mut self,
        listener: Listener,
        travelled: f32,
        landing: Landing,
        version: &CueVersion,
        context: &mut Context,
    ) {
        if let Some(emitter) = &mut self.play.emitter {
            emitter.listener = listener;
            emitter.bear(0.0, travelled, &version.plan.rolloff());
            self.follow_bearing(landing, version, context);
        }
    }

    fn follow_bearing(
        &mut self,
        Landing { frame, at_once }: Landing,
        version: &CueVersion,
        context: &mut Context,
    ) {
        let rolloff = &version.plan.rolloff();
        let bearing = self.play.bearing();
        let frames = if at_once { 0 } else { context.timing.frames(MOVE_SECONDS) };
        self.update_sides(frame, frames, context);
        self.turn(Knob::Air, air_pole(bearing.distance, rolloff, &context.timing), frame, frames, context);
        self.turn(Knob::Focus, bearing.focus, frame, frames, context);
        if !self.play.is_in_earshot && self.play.reach() > 0.0 {
            self.come_into_earshot(frame, context);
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
        let bearing = self.play.bearing();
        let [left, right] = pan_law(self.play.pan + bearing.pan);
        self.turn(Knob::Left, left * bearing.gain, frame, frames, context);
        self.turn(Knob::Right, right * bearing.gain, frame, frames, context);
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
