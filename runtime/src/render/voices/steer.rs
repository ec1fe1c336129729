//! Carrying out the game's calls on one sound. A sound that is left alone never comes here.

use std::sync::Arc;

use patchcue_graph::{Action, Event, Voice};
use patchcue_nodes::dsp::libm;

use super::Context;
use super::emitter::{Bearing, Emitter, air_pole};
use super::sound::{Play, Sound};
use super::strip::{Knob, pan_law};
use crate::link::{Amount, Ending, Key, Listener, Op, Ticket, Version};
use crate::render::notes::EVERYONE;
use crate::render::ramp::Line;
use crate::render::{FRAMES, push_within};

/// A move takes longer than a slow game's frame, so that its steps join into a line.
const MOVE_SECONDS: f32 = 0.04;

impl Sound {
    /// Starts `voice` as its ticket says.
    pub fn start(
        mut voice: Voice,
        ticket: Arc<Ticket>,
        mut play: Play,
        version: &Version,
        context: &mut Context,
    ) -> Self {
        let start = ticket.start;
        voice.start(start.seed);
        (play.pan, play.semitones) = (start.pan, Line::flat(start.pitch));
        play.is_bus_paused = context.feeds.is_paused(play.bus, play.position);
        let mut sound = Self { voice, ticket: None, play };
        let frame = sound.play.position;
        sound.take_globals(version, None, context);
        for cell in &ticket.params {
            if let (Some(value), Some(param)) = (cell.first, version.param(cell.key)) {
                sound.voice.set_at_once(param, value);
            }
        }
        sound.apply(Op::Gain { gain: start.gain, seconds: None }, frame, true, version, context);
        sound.apply(start.position.map_or(Op::Pan(start.pan), Op::Move), frame, true, version, context);

        sound.ticket = Some(ticket);
        sound
    }

    /// Gives the globals to those of its parameters that `known` does not have.
    fn take_globals(&mut self, version: &Version, known: Option<&Version>, context: &Context) {
        for &(key, _) in &version.params {
            if let Some((param, value)) = context.global(key).and_then(|amount| version.setting(key, amount))
                && known.is_none_or(|known| known.param(key).is_none())
            {
                self.voice.set_at_once(param, value);
            }
        }
    }

    /// Hands its ticket and state to a voice of a new version, and crossfades to that.
    pub fn cross_over(&mut self, mut voice: Voice, [old, new]: [&Version; 2], context: &mut Context) -> Self {
        voice.adopt(&mut self.voice);
        let mut heir = Self { voice, ticket: self.ticket.take(), play: self.play };
        heir.take_globals(new, Some(old), context);
        heir.play.bus = heir.ticket.as_ref().and_then(|ticket| ticket.start.bus).unwrap_or(new.bus);
        (heir.play.is_bus_paused, heir.play.wake_at) =
            (context.feeds.is_paused(heir.play.bus, heir.play.position), 0);
        heir.play.strip.last = [0.0; 2];
        let (frame, listener, is_unheard) = (self.play.position, context.listener, !self.play.has_begun);
        heir.apply(Op::Listen(listener), frame, is_unheard, new, context);
        if !is_unheard {
            heir.turn(Knob::Presence, 0.0, frame, 0, context);
        }
        self.leave(frame, Ending::Unloaded);
        self.apply(Op::Stop, frame, is_unheard, old, context);
        heir
    }

    /// Carries out what is due in its next block, and leaves the voice's part in `context.events`.
    #[inline(never)]
    pub(super) fn steer(&mut self, version: &Version, context: &mut Context) {
        let from = self.play.position;
        let is_waiting = from >= context.now + FRAMES;
        let until = if is_waiting { from } else { from + FRAMES };
        self.play.wake_at = u64::MAX;
        // Read before any call can turn it: this block is too early for a change within it.
        let semitones = self.play.semitones.at(from);
        let mut ops = std::mem::take(&mut context.ops);
        if let Some(ticket) = self.ticket.take() {
            if !is_waiting && ticket.has_news.take() {
                // What was set while a scheduled play waited has no reason to glide.
                let has_waited = !self.play.has_begun && ticket.start.frame.is_some();
                for op in ticket.collect() {
                    self.apply(
                        op,
                        from,
                        has_waited && matches!(op, Op::Set { seconds: None, .. }),
                        version,
                        context,
                    );
                }
            }
            self.gather(&ticket, until, &mut ops, context);
            self.ticket = Some(ticket);
        }
        ops.sort_unstable_by_key(|&(frame, order, _)| (frame, order));
        for (frame, _, op) in ops.drain(..) {
            self.apply(op, frame, is_waiting, version, context);
        }
        context.ops = ops;
        if self.play.is_crowded_out || self.play.strip.target(Knob::Presence) == 0.0 {
            let frames = if self.play.has_begun { context.timing.fade } else { 0 };
            self.update_presence(from, frames, context);
        }
        if is_waiting {
            self.play.wake_at = 0;
        } else {
            self.update_pitch(semitones, version, context);
        }
    }

    fn gather(&mut self, ticket: &Ticket, until: u64, ops: &mut Vec<(u64, u64, Op)>, context: &Context) {
        let play = &mut self.play;
        let from = play.position;
        let mut add = |frame: u64, order, op| match frame.max(from) {
            _ if frame >= until => play.wake_at = play.wake_at.min(frame),
            frame => _ = push_within(ops, (frame, order, op)),
        };
        for note in context.notes.of(EVERYONE).iter().chain(context.notes.of(ticket.serial)) {
            let is_overruled = match (note.op, note.post) {
                (Op::Set { key, .. }, Some(post)) => ticket.is_overruled(key, post),
                _ => None,
            };
            if is_overruled.unwrap_or(note.order > play.order) && (note.is_fresh || note.frame >= from) {
                add(note.frame, note.order, note.op);
            }
        }
        if !play.is_released {
            add(ticket.release_frame(), u64::MAX - 1, Op::Release);
        }
        if !play.is_stopping {
            add(play.stop_at.min(ticket.stop_frame()), u64::MAX, Op::Stop);
        }
    }

    fn apply(&mut self, op: Op, frame: u64, at_once: bool, version: &Version, context: &mut Context) {
        let timing = context.timing;
        // On its first frame there is nothing to glide from, unless the game asks for a fade.
        let jumps = at_once || !self.play.has_begun && frame == self.play.position && op != Op::Stop;
        let over = |frames: u32| if jumps { 0 } else { frames };
        match op {
            Op::Set { key, amount, seconds } => {
                self.set(key, amount, (!at_once).then_some((frame, seconds)), version, context)
            }
            Op::Trigger { key, velocity } => {
                if let Some(trigger) = version.trigger(key) {
                    self.tell_voice(frame, Action::Trigger { trigger, velocity }, context);
                }
            }
            Op::Release => self.play.is_released = self.tell_voice(frame, Action::Release, context),
            Op::Gain { gain, seconds } => {
                let frames = seconds.map_or(over(timing.glide), |seconds| timing.smooth_frames(seconds));
                self.turn(Knob::Gain, gain, frame, frames, context);
                self.play.is_in_earshot = self.play.reach() > 0.0;
            }
            Op::Pan(pan) => {
                self.play.pan = pan;
                self.update_sides(frame, over(timing.glide), context);
            }
            Op::Pitch(semitones) => self.play.semitones.turn(frame, semitones, over(timing.glide)),
            Op::Move(position) => self.place(position, context.listener, frame, jumps, version, context),
            Op::Listen(listener) => {
                if let Some(Emitter { position, .. }) = self.play.emitter {
                    self.place(position, listener, frame, jumps, version, context);
                }
            }
            Op::Pause(is_paused) => self.play.is_paused = is_paused,
            Op::FollowBus => self.play.is_bus_paused = context.feeds.is_paused(self.play.bus, frame),
            Op::Stop => {
                self.leave(frame, Ending::Stopped);
                self.play.is_stopping = true;
            }
        }
        if at_once || matches!(op, Op::Pause(_) | Op::FollowBus | Op::Stop) {
            self.update_presence(frame, over(timing.fade), context);
        }
    }

    /// Sets a parameter at once, or with a `glide` from a frame and perhaps over given seconds.
    fn set(
        &mut self,
        key: Key,
        amount: Amount,
        glide: Option<(u64, Option<f32>)>,
        version: &Version,
        context: &mut Context,
    ) {
        if let Some((param, value)) = version.setting(key, amount)
            && !glide.is_some_and(|(frame, seconds)| {
                self.tell_voice(frame, Action::Set { param, value, seconds }, context)
            })
        {
            self.voice.set_at_once(param, value);
        }
    }

    fn tell_voice(&self, frame: u64, action: Action, context: &mut Context) -> bool {
        push_within(&mut context.events, Event { frame: (frame - self.play.position) as usize, action })
    }

    fn place(
        &mut self,
        position: [f32; 3],
        listener: Listener,
        frame: u64,
        at_once: bool,
        version: &Version,
        context: &mut Context,
    ) {
        let (rolloff, timing) = (&version.plan.rolloff(), context.timing);
        let bearing = Bearing::of(position, &listener, rolloff);
        match &mut self.play.emitter {
            Some(emitter) if !at_once => emitter.move_to(position, bearing, frame, &timing),
            other => *other = Some(Emitter::new(position, bearing, frame)),
        }
        self.play.is_in_earshot = self.play.reach() > 0.0;
        let frames = if at_once { 0 } else { timing.frames(MOVE_SECONDS) };
        self.update_sides(frame, frames, context);
        self.turn(Knob::Air, air_pole(bearing.distance, rolloff, &timing), frame, frames, context);
        let distance = Amount::Number(bearing.distance);
        self.set(context.distance_key, distance, (!at_once).then_some((frame, None)), version, context);
    }

    fn update_sides(&mut self, frame: u64, frames: u32, context: &mut Context) {
        let bearing = self.play.emitter.as_ref().map_or(Bearing::HERE, |emitter| emitter.bearing);
        let [left, right] = pan_law(self.play.pan + bearing.pan);
        self.turn(Knob::Left, left * bearing.gain, frame, frames, context);
        self.turn(Knob::Right, right * bearing.gain, frame, frames, context);
    }

    fn update_presence(&mut self, frame: u64, frames: u32, context: &mut Context) {
        let Play { is_stopping, is_paused, is_bus_paused, is_crowded_out, .. } = self.play;
        let presence = f32::from(!(is_stopping || is_paused || is_bus_paused || is_crowded_out));
        if presence != self.play.strip.target(Knob::Presence) {
            self.turn(Knob::Presence, presence, frame, frames, context);
        }
    }

    /// A voice has one pitch for a whole block.
    fn update_pitch(&mut self, semitones: f32, version: &Version, context: &Context) {
        let play = &mut self.play;
        let mut is_moving = play.semitones.end > play.position;
        let semitones = if is_moving { semitones } else { play.semitones.to };
        play.ratio = if semitones == 0.0 { 1.0 } else { libm::exp2f(semitones / 12.0) };
        if let Some(emitter) = play.emitter.as_mut().filter(|emitter| !emitter.is_at_rest()) {
            play.ratio *= emitter.advance(&version.plan.rolloff(), &context.timing);
            is_moving = true;
        }
        if is_moving {
            play.wake_at = 0;
        }
    }

    fn turn(&mut self, knob: Knob, to: f32, frame: u64, frames: u32, context: &mut Context) {
        self.play.strip.turn(knob, to, (self.play.position, frame), frames, &mut context.bench.traces);
    }
}
