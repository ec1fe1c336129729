use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use patchcue_graph::{Scratch, Voice};
use patchcue_nodes::prelude::*;

use super::outlets::Outlets;
use super::source::Source;
use super::{Context, PlayState};
use crate::link::{CueVersion, Ending, Garbage, PlayLink, State, Unheard};
use crate::render::meter::follow;
use crate::render::{FRAMES, Stereo};
use crate::stream::Stream;

/// A voice that is playing, with all that the game has done to it.
// In this order, what most voices never read comes last.
#[repr(C)]
pub struct ActiveVoice {
    pub voice: Box<Voice>,
    /// None for the old side of a reload, which only fades out.
    pub link: Option<Arc<PlayLink>>,
    /// That of the link. The old side of a reload has a place in the outbox to send it back in.
    pub stream: Option<Arc<Stream>>,
    pub play: PlayState,
    pub outlets: Outlets,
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
            let reason = self.play.reason();
            link.set_reason(reason);
            if let Some(stream) = &self.stream {
                // One at no gain may be a layer of music, which must come in on time.
                stream.set_dormant(
                    self.play.state == State::Virtual
                        && reason.is_some_and(|reason| reason != Unheard::NoGain),
                );
            }
        }
    }

    /// Hands its link back. If it was still sounding, what it last gave is eased to zero.
    pub fn end(&mut self, ending: Ending, context: &mut Context) {
        let PlayState { position, strip, .. } = self.play;
        if ending != Ending::Finished && strip.silent_from > position && strip.last != [0.0; 2] {
            for (block, last) in context.levelled.iter_mut().zip(strip.last) {
                for (frame, left) in block.frames_mut().iter_mut().zip((0..BLOCK).rev()) {
                    *frame = last * (left as f32 / BLOCK as f32);
                }
            }
            self.distribute(context);
        }
        match (self.link.take(), self.stream.take()) {
            (Some(link), stream) => {
                // While the link still holds it.
                drop(stream);
                context.tempo.lose_leader(self.play.order);
                context.outbox.end(link, ending, position);
            }
            (None, Some(stream)) => context.outbox.send(Garbage::Stream(stream)),
            (None, None) => {}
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
        let has_news =
            self.play.looks_for_news() && self.link.as_ref().is_some_and(|link| link.has_news.is_raised());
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
        #[cfg(feature = "link")]
        if self.link.as_ref().is_some_and(|link| link.wants_reading.take()) {
            self.give_reading(version, context);
        }
        ending
    }

    #[inline(always)]
    fn sound<S: Simd>(&mut self, simd: S, scratch: &mut Scratch, context: &mut Context) -> Option<Ending> {
        if self.play.state != State::Playing {
            if self.play.source == Source::FedPatch {
                self.feed_input(scratch);
            }
            self.catch_up(scratch);
            self.play.blocks_behind = 0;
            self.enter(State::Playing);
        }
        if self.play.source != Source::Patch {
            self.read_input(true, scratch, context);
        }
        context.budget.count_pass();
        let play = &mut self.play;
        self.voice
            .set_host_gain(play.strip.most_gain(play.position) * context.bus_inputs.onward_gain(play.bus));
        let wires = match play.source {
            Source::Recording { right } => {
                let input = &*scratch.input_mut();
                [&input[0], &input[usize::from(right)]]
            }
            Source::Patch | Source::FedPatch => self.voice.render(scratch, play.ratio, &context.events),
        };
        let mut peak = 0.0;
        if wires[0].steady() == Some(0.0) && wires[1].steady() == Some(0.0) {
            play.strip.fall_silent();
        } else {
            let Context { bus_inputs, levelled, strip_scratch, timing, now, .. } = context;
            let input = if play.uses_outlets {
                *levelled = Stereo::default();
                levelled.each_mut().map(|block| &mut block.frames_mut().as_chunks_mut().0[0])
            } else {
                bus_inputs.window(play.bus, 0, (play.position - *now) as usize)
            };
            let Some(mixed) =
                play.strip.mix(simd, wires, play.position, timing.meter_decay, strip_scratch, input)
            else {
                context.controls.faults.fetch_add(1, Relaxed);
                return Some(Ending::NotFinite);
            };
            peak = mixed;
            if play.uses_outlets {
                self.distribute(context);
            }
        }
        if self.play.notifies {
            self.notify(scratch, context);
        }
        self.conclude(peak, true, context)
    }

    /// Ends a block. Unless its patch `has_run` in that, nothing beyond this struct is touched, since there may
    /// be tens of thousands like it.
    #[inline(always)]
    pub(super) fn conclude(&mut self, peak: f32, has_run: bool, context: &mut Context) -> Option<Ending> {
        self.play.position += FRAMES;
        if context.tempo.leader == self.play.order {
            self.lead_tempo(context);
        }
        let play = &mut self.play;
        let level = follow(play.level, peak, context.timing.meter_decay);
        if let Some(link) = self.link.as_ref().filter(|_| level != play.level) {
            link.level.set(level);
        }
        play.level = level;
        if play.is_stopping && play.strip.silent_from <= play.position {
            return play.ending;
        }
        let is_finished = match play.source {
            Source::Recording { .. } => self.has_recording_ended(),
            Source::Patch | Source::FedPatch => has_run && self.voice.is_finished(),
        };
        is_finished.then_some(Ending::Finished)
    }

    pub(super) fn enter(&mut self, state: State) {
        if std::mem::replace(&mut self.play.state, state) != state {
            self.play.has_begun |= state != State::Paused;
            if let Some(link) = &self.link {
                link.set_state(state);
            }
            if self.stream.is_some() {
                self.count();
            }
        }
    }
}
