use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use patchcue_graph::{Action, Scratch, Voice};
use patchcue_nodes::prelude::*;

use super::Context;
use super::emitter::{Bearing, Emitter, nearness};
use super::fade::NextFade;
use super::motion::Vec3;
use super::strip::{Knob, Strip};
use crate::link::{CueVersion, Ending, PlayLink, State};
use crate::render::FRAMES;
use crate::render::meter::follow;
use crate::render::ramp::Line;

/// How many blocks a virtual voice lets pass before it catches up.
const SKIP_BLOCKS: u8 = 16;

/// A voice that is playing, with all that the game has done to it.
pub struct ActiveVoice {
    pub voice: Box<Voice>,
    /// None for the old side of a reload, which only fades out.
    pub link: Option<Arc<PlayLink>>,
    pub play: PlayState,
}

/// The part of an [`ActiveVoice`] that a reload carries over.
#[derive(Clone, Copy)]
pub struct PlayState {
    /// The first frame of its next block.
    pub position: u64,
    /// It is steered in the block that holds this frame, and in all that follow until it is moved.
    pub wake_at: u64,
    /// Its mean speed in the next block, and that at the block's end.
    pub ratio: f32,
    pub last_ratio: f32,
    pub level: f32,
    pub bus: usize,
    /// Set once it is on its way out, and no longer counts against any limit.
    pub ending: Option<Ending>,
    /// Its fade has begun.
    pub is_stopping: bool,
    pub is_paused: bool,
    pub is_bus_paused: bool,
    /// The frame on which a pause has faded it out. A virtual voice runs on until then too, to stay in step.
    pub held_from: u64,
    /// Louder voices have its place.
    pub is_crowded_out: bool,
    /// Its gain and distance let it be heard, now or at the end of their glides.
    pub is_in_earshot: bool,
    /// It has been in earshot, and so has met its patch's limit.
    pub has_had_place: bool,
    /// It was played at no gain and has just been faded in, so it now takes a place as a new play would.
    pub claims_place: bool,
    /// The game has set its `distance` parameter, so its position does not.
    pub has_own_distance: bool,
    pub has_begun: bool,
    pub is_released: bool,
    pub state: State,
    pub blocks_behind: u8,
    pub strip: Strip,
    pub emitter: Option<Emitter>,

    /// Its place among all calls.
    pub order: u64,
    pub stop_at: u64,
    pub pan: f32,
    pub semitones: Line,
    pub velocity: Option<Vec3>,
    /// The length of the fade that its gain last began, or 0 if that was set.
    pub fade_frames: u32,
    pub next_fade: Option<NextFade>,
}

impl PlayState {
    pub fn new(frame: u64, order: u64, bus: usize) -> Self {
        Self {
            position: frame,
            wake_at: 0,
            ratio: 1.0,
            last_ratio: 1.0,
            level: 0.0,
            bus,
            ending: None,
            is_stopping: false,
            is_paused: false,
            is_bus_paused: false,
            held_from: 0,
            is_crowded_out: false,
            is_in_earshot: true,
            has_had_place: true,
            claims_place: false,
            has_own_distance: false,
            has_begun: false,
            is_released: false,
            state: State::Waiting,
            blocks_behind: 0,
            strip: Strip::new(),
            emitter: None,
            order,
            stop_at: u64::MAX,
            pan: 0.0,
            semitones: Line::flat(0.0),
            velocity: None,
            fade_frames: 0,
            next_fade: None,
        }
    }

    /// Whether it counts against its patch's limit, and against the cap.
    #[inline(always)]
    pub fn is_heard(&self) -> bool {
        self.ending.is_none() & self.is_in_earshot & !self.is_crowded_out
    }

    /// Whether it runs on with no place among those that are heard.
    pub fn is_unheard(&self) -> bool {
        self.ending.is_none() && !self.is_heard()
    }

    pub fn is_held(&self) -> bool {
        self.is_paused || self.is_bus_paused
    }

    pub fn bearing(&self) -> Bearing {
        self.emitter.as_ref().map_or(Bearing::HERE, |emitter| emitter.bearing)
    }

    /// What its gain and distance leave of it.
    pub fn reach(&self) -> f32 {
        self.gain() * self.bearing().gain
    }

    pub fn nearness(&self) -> f32 {
        nearness(self.gain(), self.bearing().gain)
    }

    /// Where the game's gain is heading.
    fn gain(&self) -> f32 {
        self.next_fade.map_or(self.strip.target(Knob::Gain), |fade| fade.gain)
    }

    /// Its level, or before it has one, the most that it is likely to be.
    pub fn loudness(&self) -> f32 {
        if self.has_begun { self.level } else { self.reach() }
    }

    pub fn crowd_out(&mut self, is_crowded_out: bool) {
        if std::mem::replace(&mut self.is_crowded_out, is_crowded_out) != is_crowded_out {
            self.wake_at = 0;
        }
    }
}

impl ActiveVoice {
    /// Sends it on its way out, with a fade from `frame`.
    pub fn leave(&mut self, frame: u64, ending: Ending) {
        let play = &mut self.play;
        play.stop_at = play.stop_at.min(frame);
        play.wake_at = 0;
        play.ending.get_or_insert(ending);
        self.count();
    }

    /// Tells the game's threads what it counts as, for their plays to go by.
    pub fn count(&self) {
        if let Some(link) = &self.link {
            let is_stopped = self.play.ending.is_some() || link.stopped_from() == 0;
            link.count_in_earshot(self.play.is_in_earshot && !is_stopped);
            link.count_unheard(self.play.is_unheard());
        }
    }

    /// Hands its link back. If it was still sounding, what it last gave is eased to zero.
    pub fn end(&mut self, ending: Ending, context: &mut Context) {
        let PlayState { position, bus, strip, .. } = &self.play;
        if ending != Ending::Finished && strip.silent_from > *position && strip.last != [0.0; 2] {
            context.bus_inputs.ease_out(*bus, (position - context.now) as usize, strip.last);
        }
        if let Some(link) = self.link.take() {
            context.outbox.end(link, ending, *position);
        }
    }

    /// Mixes its next block into its bus. Returns how it ended, if it has.
    #[inline(always)]
    pub fn render<S: Simd>(
        &mut self,
        simd: S,
        (version, scratch): (&CueVersion, &mut Scratch),
        has_broadcast: bool,
        context: &mut Context,
    ) -> Option<Ending> {
        let has_news = self.link.as_ref().is_some_and(|link| link.has_news.is_raised());
        let is_steered = has_news | has_broadcast | (self.play.wake_at < self.play.position + FRAMES);
        if is_steered {
            self.steer(version, context);
            self.count();
        }
        let play = &self.play;
        let ending = if play.position >= context.now + FRAMES {
            self.stand_still(context);
            None
        } else if play.strip.silent_from <= play.position {
            self.pass_unheard(scratch, context)
        } else {
            self.sound(simd, scratch, context)
        };
        if is_steered {
            context.events.clear();
            context.strip_scratch.traces.iter_mut().for_each(|trace| trace.clear());
        }
        ending
    }

    #[inline(always)]
    fn sound<S: Simd>(&mut self, simd: S, scratch: &mut Scratch, context: &mut Context) -> Option<Ending> {
        if self.play.state != State::Playing {
            self.catch_up(scratch);
            self.enter(State::Playing);
        }
        let play = &mut self.play;
        self.voice
            .set_host_gain(play.strip.most_gain(play.position) * context.bus_inputs.onward_gain(play.bus));
        let wires = self.voice.render(scratch, play.ratio, &context.events);
        let peak = if wires[0].steady() == Some(0.0) && wires[1].steady() == Some(0.0) {
            play.strip.fall_silent();
            0.0
        } else {
            let input = context.bus_inputs.window(play.bus, (play.position - context.now) as usize);
            match play.strip.mix(
                simd,
                wires,
                play.position,
                context.timing.meter_decay,
                &mut context.strip_scratch,
                input,
            ) {
                Some(peak) => peak,
                None => {
                    context.controls.faults.fetch_add(1, Relaxed);
                    return Some(Ending::NotFinite);
                }
            }
        };
        self.conclude(peak, context)
    }

    #[inline(always)]
    fn conclude(&mut self, peak: f32, context: &Context) -> Option<Ending> {
        let play = &mut self.play;
        play.position += FRAMES;
        play.level = follow(play.level, peak, context.timing.meter_decay);
        if let Some(link) = &self.link {
            link.level.set(play.level);
        }
        if play.is_stopping && play.strip.silent_from <= play.position {
            return play.ending;
        }
        self.voice.is_finished().then_some(Ending::Finished)
    }

    fn pass_unheard(&mut self, scratch: &mut Scratch, context: &Context) -> Option<Ending> {
        let play = &mut self.play;
        play.strip.fall_silent();
        if play.is_in_earshot && play.strip.is_out_of_earshot(play.position) && play.reach() == 0.0 {
            play.is_in_earshot = false;
            self.count();
        }
        if self.play.is_held() && self.play.held_from <= self.play.position {
            self.enter(State::Paused);
            self.hold_fade();
            self.stand_still(context);
        } else {
            self.enter(State::Virtual);
            if !context.events.is_empty() {
                self.catch_up(scratch);
                self.voice.skip(scratch, self.play.ratio, 1, &context.events);
            } else {
                self.play.blocks_behind += 1;
                if self.play.blocks_behind == SKIP_BLOCKS {
                    self.catch_up(scratch);
                }
            }
        }
        self.conclude(0.0, context)
    }

    /// With no time passing, a parameter jumps or its glide waits, triggers are lost and a release waits.
    fn stand_still(&mut self, context: &Context) {
        for event in &context.events {
            match event.action {
                Action::Set { param, value, seconds } => self.voice.set(param, value, seconds.unwrap_or(0.0)),
                Action::Release => (self.play.is_released, self.play.wake_at) = (false, 0),
                Action::Trigger { .. } => {}
            }
        }
    }

    fn catch_up(&mut self, scratch: &mut Scratch) {
        let blocks = std::mem::take(&mut self.play.blocks_behind);
        if blocks > 0 {
            self.voice.skip(scratch, self.play.ratio, blocks.into(), &[]);
        }
    }

    fn enter(&mut self, state: State) {
        if std::mem::replace(&mut self.play.state, state) != state {
            self.play.has_begun |= state != State::Paused;
            if let Some(link) = &self.link {
                link.set_state(state);
            }
        }
    }
}
