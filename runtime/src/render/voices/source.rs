//! What a voice plays: a patch, a recording, or one through the other. And what it tells the game of.

use patchcue_graph::Scratch;
use patchcue_nodes::BLOCK;

use super::{ActiveVoice, Context};
use crate::link::{CueVersion, PlayLink, State, Tidings};
use crate::render::tempo_clock::Leader;
use crate::stream::{News, Reader, Stream};

/// The most triggers of one node in a block that the game is told of.
const MOST_TRIGGERS: usize = 8;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Source {
    Patch,
    /// A patch with an `Input` node, which reads the play's recording if it has one.
    FedPatch,
    /// With the channel that is heard on the right.
    Recording {
        right: u8,
    },
}

impl ActiveVoice {
    pub(super) fn take_source(&mut self, version: &CueVersion) {
        self.play.notifies = !version.plan.notifiers().is_empty();
        self.play.source = match &self.stream {
            Some(stream) if version.recording.is_some() => {
                Source::Recording { right: stream.recording.info().channels as u8 - 1 }
            }
            _ if version.plan.takes_input() => Source::FedPatch,
            _ => Source::Patch,
        };
    }

    pub(super) fn with_reader<T>(&self, work: impl FnOnce(&mut Reader, &Stream) -> T) -> Option<T> {
        self.stream.as_ref()?.with_reader(work)
    }

    /// Moves its recording on by a block, and leaves that on the input wires.
    #[inline(never)]
    pub(super) fn read_input(&self, is_heard: bool, scratch: &mut Scratch, context: &mut Context) {
        let origin = self.play.position;
        // The old side of a reload takes the block that its heir has just read.
        if let Some(link) = &self.link {
            self.with_reader(|reader, stream| {
                reader.run(stream, origin, self.play.ratio, is_heard, &mut |news| match news {
                    News::Marker(index, frame) => {
                        tell(link, Tidings::Marker(index), origin + frame as u64, context)
                    }
                    News::Starved => tell(link, Tidings::Starved, origin, context),
                })
            });
        }
        self.feed_input(scratch);
    }

    /// Puts its own block on the input wires, which all voices of its cue share. That is silence until it is read.
    #[inline(never)]
    pub(super) fn feed_input(&self, scratch: &mut Scratch) {
        let feed = |reader: &mut Reader, stream: &Stream| {
            reader.feed(stream, self.play.position, scratch.input_mut())
        };
        if self.with_reader(feed).is_none() {
            scratch.input_mut().iter_mut().for_each(|wire| wire.set_settled(0.0));
        }
    }

    #[inline(never)]
    pub(super) fn has_recording_ended(&self) -> bool {
        self.with_reader(|reader, stream| reader.is_finished(stream, self.play.position)).unwrap_or(true)
    }

    /// Tells of the triggers in the block that it has just rendered.
    #[inline(never)]
    pub(super) fn notify(&self, scratch: &Scratch, context: &mut Context) {
        let Some(link) = &self.link else { return };
        for (index, &(tap, _)) in self.voice.plan().notifiers().iter().enumerate() {
            let Some(block) = self.voice.tap(scratch, tap).and_then(|[wire, _]| wire.block()) else {
                continue;
            };
            let fired = (self.play.position..).zip(block.frames()).filter(|(_, velocity)| **velocity > 0.0);
            for (frame, &velocity) in fired.take(MOST_TRIGGERS) {
                tell(link, Tidings::Trigger(index, velocity), frame, context);
            }
        }
    }

    /// Tells the tempo clock how far it has played, after a block.
    #[inline(never)]
    pub(super) fn lead_tempo(&self, context: &mut Context) {
        let play = &self.play;
        if self.link.is_none() {
            return;
        }
        let tempo = &mut context.tempo;
        let in_recording = self.with_reader(|reader, stream| {
            (reader.position() / f64::from(stream.recording.info().rate), reader.is_waiting())
        });
        let frames = if play.state == State::Paused { 0.0 } else { BLOCK as f64 * f64::from(play.ratio) };
        let (seconds, is_waiting) =
            in_recording.unwrap_or((tempo.played + frames / f64::from(context.timing.rate), false));
        tempo.played = seconds;
        // A pause of its bus holds the clock by itself, on its very frame.
        if !play.is_bus_paused {
            let loop_seconds = self.stream.as_ref().map_or(0.0, |stream| {
                let info = stream.recording.info();
                info.seconds(info.repeated().end - info.repeated().start)
            });
            let is_held = play.is_paused || is_waiting;
            let leader =
                Leader { bus: play.bus, frame: play.position, ratio: play.ratio, is_held, loop_seconds };
            tempo.follow(leader, &context.bus_inputs);
        }
    }
}

fn tell(link: &std::sync::Arc<PlayLink>, tidings: Tidings, frame: u64, context: &mut Context) {
    context.outbox.tell(|| crate::link::Garbage::Tidings(link.clone(), tidings, frame));
}
