//! Carrying out the game's calls on one sound. A sound that is left alone never comes here.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use patchcue_graph::{Action, Event, Voice};

use super::outlets::Outlets;
use super::place::Landing;
use super::strip::Knob;
use super::unheard::SKIP_BLOCKS;
use super::{ActiveVoice, Context, PlayState};
use crate::link::{CueVersion, Ending, Op, PlayLink, When};
use crate::render::pending::EVERYONE;
use crate::render::ramp::Line;
use crate::render::{FRAMES, push_within};

impl ActiveVoice {
    /// Sets up `voice`, which has just been given its seed, as its link says.
    pub fn start(
        voice: Box<Voice>,
        link: Arc<PlayLink>,
        mut play: PlayState,
        version: &CueVersion,
        context: &mut Context,
    ) -> Self {
        let start = link.start;
        play.pan = start.pan;
        play.semitones = Line::flat(start.pitch);
        play.velocity = start.velocity;
        play.is_bus_paused = context.bus_inputs.is_paused(play.bus, play.position);
        play.facing = start.facing.unwrap_or_default();
        play.has_own_bus = start.bus.is_some();
        let mut sound =
            Self { voice, link: None, stream: link.stream.clone(), play, outlets: Outlets::new() };
        sound.take_source(version);
        let frame = sound.play.position;
        sound.take_globals(version, None, context);
        for cell in &link.params {
            if let (Some(value), Some(param)) = (cell.first, version.param(cell.key)) {
                sound.voice.set_at_once(param, value);
                sound.play.has_own_distance |= cell.key == context.distance_key && !value.is_nan();
            }
        }
        sound.apply(Op::Gain { gain: start.gain, seconds: None }, frame, true, version, context);
        sound.apply(start.position.map_or(Op::Pan(start.pan), Op::Move), frame, true, version, context);
        if start.occlusion > 0.0 {
            sound.apply(Op::Occlude(start.occlusion), frame, true, version, context);
        }
        for (bus, gain) in start.sends.into_iter().filter(|&(_, gain)| gain > 0.0) {
            sound.apply(Op::Send { bus: bus.into(), gain }, frame, true, version, context);
        }
        if let Some(seconds) = start.fade_in {
            sound.turn(Knob::Swell, 0.0, frame, 0, context);
            sound.turn(Knob::Swell, 1.0, frame, context.timing.smooth_frames(seconds), context);
        }
        sound.play.is_in_earshot = sound.play.reach() > 0.0;
        sound.play.has_had_place = sound.play.is_in_earshot;
        sound.play.claims_place = false;
        sound.link = Some(link);
        sound
    }

    /// Gives the globals to those of its parameters that `known` does not have.
    fn take_globals(&mut self, version: &CueVersion, known: Option<&CueVersion>, context: &Context) {
        for &(key, _) in &version.params {
            if let Some((param, value)) = context.global(key).and_then(|amount| version.setting(key, amount))
                && known.is_none_or(|known| known.param(key).is_none())
            {
                self.voice.set_at_once(param, value);
                self.play.has_own_distance |= key == context.distance_key;
            }
        }
    }

    /// Hands its link and state to a voice of a new version, and crossfades to that.
    pub fn cross_over(
        &mut self,
        mut voice: Box<Voice>,
        [old, new]: [&CueVersion; 2],
        context: &mut Context,
    ) -> Self {
        voice.adopt(&mut self.voice);
        let stream = self.stream.clone();
        let mut heir = Self { voice, link: self.link.take(), stream, play: self.play, outlets: self.outlets };
        // The heir's link holds it too, so this frees nothing.
        self.stream.take_if(|_| !context.outbox.reserve());
        heir.take_source(new);
        heir.take_globals(new, Some(old), context);
        if let Some(link) = heir.link.as_ref().filter(|_| !heir.play.has_own_bus) {
            heir.play.bus = new.bus.index;
            link.bus.store(new.bus.index, Relaxed);
        }
        heir.follow_bus_pause(heir.play.position, context);
        heir.play.wake_at = 0;
        heir.play.strip.last = [0.0; 2];
        let frame = self.play.position;
        let listener = context.listener;
        let is_unheard = !self.play.has_begun;
        heir.apply(Op::Listen(listener, 0.0), frame, is_unheard, new, context);
        if !is_unheard {
            heir.turn(Knob::Presence, 0.0, frame, 0, context);
        }
        self.leave(frame, Ending::Unloaded);
        self.apply(Op::Stop, frame, is_unheard, old, context);
        heir
    }

    /// Carries out what is due in its next block, and leaves the voice's part in `context.events`.
    #[inline(never)]
    pub(super) fn steer(&mut self, version: &CueVersion, context: &mut Context) {
        let from = self.play.position;
        let is_waiting = from >= context.now + FRAMES;
        let until = if is_waiting { from } else { from + FRAMES };
        self.play.wake_at = u64::MAX;
        let mut ops = std::mem::take(&mut context.ops);
        if let Some(link) = self.link.take() {
            if !is_waiting && link.has_news.take() {
                // What was set while a scheduled play waited has no reason to glide.
                let has_waited = !self.play.has_begun && link.start.when != When::Now;
                for op in link.collect() {
                    // After the listener's move, as in a scene: the order tells in the Doppler shift.
                    if matches!(op, Op::Move(_) | Op::Jump(_))
                        && push_within(&mut ops, (from, u64::MAX - 2, op))
                    {
                        continue;
                    }
                    self.apply(
                        op,
                        from,
                        has_waited && matches!(op, Op::Set { seconds: None, .. }),
                        version,
                        context,
                    );
                }
            }
            self.gather(&link, until, &mut ops, context);
            self.link = Some(link);
        }
        ops.sort_unstable_by_key(|&(frame, order, _)| (frame, order));
        // The block's pitch is one line, so a change within it must wait for the next.
        let mut semitones = None;
        for (frame, _, op) in ops.drain(..) {
            if frame > from {
                semitones.get_or_insert(self.play.semitones.at(from + FRAMES - 1));
            }
            self.start_fade_before(frame, context);
            self.apply(op, frame, is_waiting, version, context);
        }
        context.ops = ops;
        self.start_fade_before(until, context);
        self.resume_for_triggers(context);
        if self.play.is_crowded_out || self.play.strip.target(Knob::Presence) == 0.0 {
            let frames = if self.play.has_begun { context.timing.fade } else { 0 };
            self.update_presence(from, frames, context);
        }
        if is_waiting {
            self.play.wake_at = 0;
        } else {
            let semitones = semitones.unwrap_or(self.play.semitones.at(from + FRAMES - 1));
            self.update_pitch(semitones, version, context);
        }
    }

    fn gather(&mut self, link: &PlayLink, until: u64, ops: &mut Vec<(u64, u64, Op)>, context: &Context) {
        let play = &mut self.play;
        let from = play.position;
        let unseen_from = from - u64::from(std::mem::take(&mut play.skipped));
        let mut add = |frame: u64, order, op| match frame.max(from) {
            _ if frame >= until => play.wake_at = play.wake_at.min(frame),
            frame => _ = push_within(ops, (frame, order, op)),
        };
        for change in context.pending.of(EVERYONE).iter().chain(context.pending.of(link.serial)) {
            let is_overruled = match (change.op, change.post) {
                (Op::Set { key, .. }, Some(post)) => link.is_overruled(key, post.get()),
                _ => None,
            };
            if is_overruled.unwrap_or(change.order > play.order)
                && (change.is_fresh || change.frame >= unseen_from)
            {
                add(change.frame, change.order, change.op);
            }
        }
        if !play.is_released {
            add(link.release_frame(), u64::MAX - 1, Op::Release);
        }
        if !play.is_stopping {
            add(play.stop_at.min(link.stop_frame()).min(play.strip.faded_out_at()), u64::MAX, Op::Stop);
        }
    }

    fn apply(&mut self, op: Op, frame: u64, at_once: bool, version: &CueVersion, context: &mut Context) {
        let timing = context.timing;
        // On its first frame there is nothing to glide from, unless the game asks for a fade.
        let jumps = at_once || !self.play.has_begun && frame == self.play.position && op != Op::Stop;
        let over = |frames: u32| if jumps { 0 } else { frames };
        let was_held = self.play.is_held();
        let landing = Landing { frame, at_once: jumps };
        let in_block = [self.play.position, frame];
        match op {
            Op::Set { key, amount, seconds } => {
                if let Some((param, value)) = version.setting(key, amount) {
                    self.play.has_own_distance |= key == context.distance_key;
                    self.set_param(param, value, (!at_once).then_some((frame, seconds)), context);
                }
            }
            Op::Trigger { key, velocity } => {
                if let Some(trigger) = version.trigger(key) {
                    self.tell_voice(frame, Action::Trigger { trigger, velocity }, context);
                }
            }
            Op::Release => {
                self.play.is_released = self.tell_voice(frame, Action::Release, context);
                self.with_reader(|reader, stream| reader.release(stream, frame));
            }
            Op::Seek { seconds, waits } => {
                self.with_reader(|reader, stream| reader.seek(stream, seconds, waits, in_block));
            }
            Op::FadeOut(seconds) => {
                self.turn(Knob::Swell, 0.0, frame, timing.smooth_frames(seconds), context);
                self.play.wake_at = 0;
            }
            Op::Face(direction) => {
                self.play.facing = direction;
                self.place_again(landing, version, context);
            }
            Op::Occlude(amount) => self.occlude(amount, landing, version, context),
            Op::Route(bus) => {
                self.change_bus(bus, landing, version, context);
                self.follow_bus_pause(frame, context);
            }
            Op::Send { bus, gain } => {
                self.outlets.set_send(bus, gain);
                self.review_outlets(context);
            }
            Op::Gain { gain, seconds } => {
                match seconds {
                    Some(seconds) => self.fade(gain, frame, timing.smooth_frames(seconds), context),
                    None => self.set_gain(gain, frame, over(timing.glide), context),
                }
                let play = &mut self.play;
                play.is_in_earshot |= play.reach() > 0.0;
                if play.is_in_earshot && !std::mem::replace(&mut play.has_had_place, true) {
                    play.claims_place = true;
                    context.needs_review = true;
                }
            }
            Op::Pan(pan) => {
                self.play.pan = pan;
                self.update_sides(frame, over(timing.glide), context);
            }
            Op::Pitch(semitones) => self.play.semitones.turn(frame, semitones, over(timing.glide)),
            Op::Move(position) => self.move_to(position, false, landing, version, context),
            Op::Jump(position) => self.move_to(position, true, landing, version, context),
            Op::Velocity(velocity) => {
                self.play.velocity = Some(velocity);
                if let Some(emitter) = &mut self.play.emitter {
                    emitter.motion.velocity = Some(velocity);
                }
            }
            Op::Listen(listener, travelled) => {
                self.listen_from(listener, travelled, landing, version, context)
            }
            Op::ListenerVelocity(velocity) => {
                if let Some(emitter) = &mut self.play.emitter {
                    emitter.listener_velocity = Some(velocity);
                }
            }
            Op::Pause(is_paused) => self.play.is_paused = is_paused,
            Op::FollowBus => self.follow_bus_pause(frame, context),
            Op::FollowMixer { has_new_speakers } => {
                self.place_again(Landing { frame, at_once: jumps || has_new_speakers }, version, context);
            }
            Op::Stop => {
                self.leave(frame, Ending::Stopped);
                self.play.is_stopping = true;
            }
        }
        if self.play.is_held() && !was_held {
            self.play.held_from = frame + u64::from(over(timing.fade));
        }
        if self.play.is_held() != was_held {
            self.with_reader(|reader, stream| reader.hold(stream, !was_held, in_block));
        }
        if at_once || matches!(op, Op::Pause(_) | Op::FollowBus | Op::Route(_) | Op::Stop) {
            self.update_presence(frame, over(timing.fade), context);
        }
    }

    /// Sets a parameter at once, or with a `glide` from a frame and perhaps over given seconds.
    pub(super) fn set_param(
        &mut self,
        param: usize,
        value: f32,
        glide: Option<(u64, Option<f32>)>,
        context: &mut Context,
    ) {
        let tell = |(frame, seconds)| self.tell_voice(frame, Action::Set { param, value, seconds }, context);
        if !glide.is_some_and(tell) {
            self.voice.set_at_once(param, value);
        }
    }

    fn tell_voice(&self, frame: u64, action: Action, context: &mut Context) -> bool {
        push_within(&mut context.events, Event { frame: (frame - self.play.position) as usize, action })
    }

    fn update_presence(&mut self, frame: u64, frames: u32, context: &mut Context) {
        let PlayState { is_stopping, is_paused, is_bus_paused, is_crowded_out, .. } = self.play;
        let is_behind = self.play.blocks_behind > SKIP_BLOCKS;
        let presence = f32::from(!(is_stopping || is_paused || is_bus_paused || is_crowded_out || is_behind));
        if presence != self.play.strip.target(Knob::Presence) {
            self.turn(Knob::Presence, presence, frame, frames, context);
        }
    }

    pub(super) fn turn(&mut self, knob: Knob, to: f32, frame: u64, frames: u32, context: &mut Context) {
        self.play.strip.turn(
            knob,
            to,
            (self.play.position, frame),
            frames,
            &mut context.strip_scratch.traces,
        );
    }
}
