//! The audio thread's side of a stream: it plays what has come, and fades out around what has not.

use std::sync::atomic::Ordering::Relaxed;

use patchcue_nodes::dsp::Sinc;
use patchcue_nodes::host::Wire;
use patchcue_nodes::{BLOCK, Block, Level, Life, MAX_PITCH_RATIO};

use super::pages::PageTable;
use super::playhead::{Playhead, Tape, landing, window_length};
use super::{RecordingInfo, Stream, StreamStart};
use crate::Settings;
use crate::render::{Line, Timing};

/// A play that may start late waits this long for its first page.
const PATIENCE_SECONDS: f32 = 2.0;
/// The game is told of a wait that lasts this long, and at once of a sound that drops out.
const NOTICED_SECONDS: f32 = 0.1;
/// A block with pages for this many is safe to play. With fewer it fades out.
const SAFE_BLOCKS: usize = 3;
/// The most passes of a short loop in one block whose markers are told.
const MOST_PASSES: usize = 4;

/// A playhead that is heard, or is fading in or out.
#[derive(Clone, Copy)]
struct Pass {
    head: Playhead,
    /// Its share in a seek's crossfade.
    share: Line,
    /// 1 if it had its pages in the last block, or 0. Nothing if it was not played then.
    supply: Option<f32>,
}

/// What happened in a block, for the game to be told.
pub enum News {
    /// The index of a marker, and the frame of the block on which it is passed.
    Marker(usize, usize),
    Starved,
}

pub struct Reader {
    pages: PageTable,
    current: Pass,
    /// The one before a seek.
    outgoing: Option<Pass>,
    /// A seek that waits for its pages, or for the last one's crossfade.
    next_seek: Option<u64>,
    /// While it is paused, the frame that it will go on from.
    held_at: Option<f64>,
    /// The markers before this frame have been told.
    told: f64,
    /// The frame on which a released loop has faded out.
    ends_at: u64,
    is_waiting: bool,
    starved_frames: u32,
    /// The recording's frames for each of the renderer's: at its own pitch, and in the last block.
    own_step: f64,
    step: f64,
    timing: Timing,
    level: Level,
    window: Box<[f32]>,
    wires: [Wire; 2],
    /// The first frame of the block that those hold.
    rendered: u64,
}

impl Reader {
    pub(super) fn new(
        pages: PageTable,
        info: &RecordingInfo,
        frame: u64,
        start: StreamStart,
        settings: &Settings,
    ) -> Self {
        // The audio thread must not be the one to build its table.
        Sinc::shared();
        let step = f64::from(info.rate) / f64::from(settings.rate);
        let head = Playhead { position: frame as f64, has_wrapped: false };
        Self {
            pages,
            // A start in the middle of a sound fades in, as a seek does.
            current: Pass { head, share: Line::flat(f32::from(frame == 0)), supply: None },
            outgoing: None,
            next_seek: None,
            held_at: None,
            told: head.position,
            ends_at: u64::MAX,
            is_waiting: start.waits,
            starved_frames: 0,
            own_step: step,
            step,
            timing: Timing::new(settings.rate),
            level: settings.level,
            window: vec![0.0; window_length(step * f64::from(MAX_PITCH_RATIO))].into(),
            wires: Default::default(),
            rendered: u64::MAX,
        }
    }

    fn tape<'a>(pages: &'a PageTable, stream: &'a Stream, step: f64) -> Tape<'a> {
        Tape { recording: &stream.recording, pages, is_looping: stream.is_looping.load(Relaxed), step }
    }

    /// Goes to a time in the recording, on `frame` of the block from `origin`. If it `waits`, the old
    /// place plays on until the new one is ready.
    pub fn seek(&mut self, stream: &Stream, seconds: f64, waits: bool, [origin, frame]: [u64; 2]) {
        let info = stream.recording.info();
        let target = landing(info, info.frame(seconds), stream.is_looping.load(Relaxed));
        self.next_seek = None;
        if self.ends_at != u64::MAX {
            return;
        }
        if self.held_at.is_some() {
            self.held_at = Some(target as f64);
            self.told = target as f64;
            stream.playhead.store(target, Relaxed);
        } else if self.outgoing.is_some() || waits && self.current.supply == Some(1.0) {
            self.next_seek = Some(target);
        } else {
            self.jump(target as f64, [origin, frame]);
            self.told = target as f64;
        }
    }

    fn jump(&mut self, target: f64, [origin, frame]: [u64; 2]) {
        let fade = self.timing.fade / 2;
        let mut old = self.current;
        old.share.turn(frame, 0.0, fade);
        self.outgoing = Some(old).filter(|old| old.supply.is_some());
        let position = target - (frame - origin) as f64 * self.step;
        self.current =
            Pass { head: Playhead { position, has_wrapped: false }, share: Line::flat(0.0), supply: None };
        // One that waits for its first page fades in when that comes.
        if !self.is_waiting {
            self.current.share.turn(frame, 1.0, fade);
        }
    }

    /// Pauses or resumes on `frame`. It plays on through the pause's fade, and so must then go back.
    pub fn hold(&mut self, stream: &Stream, is_held: bool, [origin, frame]: [u64; 2]) {
        if is_held {
            self.held_at = Some(self.current.head.position + (frame - origin) as f64 * self.step);
        } else if let Some(position) = self.held_at.take()
            && self.ends_at == u64::MAX
        {
            let whole = position as u64;
            let within_loop = landing(stream.recording.info(), whole, stream.is_looping.load(Relaxed));
            self.jump(position - (whole - within_loop) as f64, [origin, frame]);
        }
    }

    /// Leaves the loop for what follows it, or if nothing does, fades out.
    pub fn release(&mut self, stream: &Stream, frame: u64) {
        let info = stream.recording.info();
        if info.repeated().end < info.frames {
            stream.is_looping.store(false, Relaxed);
        } else if stream.is_looping.load(Relaxed) && self.ends_at == u64::MAX {
            self.current.share.turn(frame, 0.0, self.timing.fade);
            self.ends_at = self.current.share.end;
            self.next_seek = None;
        }
    }

    /// Passes a block in which its time stands still.
    pub fn stand_still(&mut self) {
        self.pages.take_arrivals();
        self.current.supply = None;
        self.outgoing = None;
    }

    /// Moves on by the block from `origin`, and if it `is_heard`, leaves that in its wires.
    pub fn run(
        &mut self,
        stream: &Stream,
        origin: u64,
        ratio: f32,
        is_heard: bool,
        tell: &mut dyn FnMut(News),
    ) {
        self.pages.take_arrivals();
        self.step = self.own_step * f64::from(ratio.clamp(1.0 / MAX_PITCH_RATIO, MAX_PITCH_RATIO));
        self.seek_if_ready(stream, origin, is_heard);
        let is_ready = self.current.head.can_read(Self::tape(&self.pages, stream, self.step), SAFE_BLOCKS);
        self.note_supply(stream, is_ready || !is_heard, tell);

        self.rendered = origin;
        for wire in &mut self.wires {
            wire.set_steady(0.0);
        }
        if self.is_waiting {
            return;
        }
        if self.current.share.to == 0.0 && self.ends_at == u64::MAX {
            self.current.share.turn(origin, 1.0, self.timing.fade / 2);
        }
        if is_heard {
            self.render(stream, origin);
        } else {
            self.stand_still();
        }
        self.tell_markers(stream, tell);
        let tape = Self::tape(&self.pages, stream, self.step);
        for pass in self.outgoing.iter_mut().chain([&mut self.current]) {
            pass.head.advance(tape);
        }
        self.outgoing = self.outgoing.filter(|old| old.share.end > origin + BLOCK as u64);
        stream.fading_head.store(self.outgoing.unwrap_or(self.current).head.position as u64, Relaxed);
        stream.playhead.store((self.position() as u64).min(stream.recording.info().frames), Relaxed);
    }

    fn seek_if_ready(&mut self, stream: &Stream, origin: u64, is_heard: bool) {
        let Some(target) = self.next_seek.filter(|_| self.outgoing.is_none() && self.held_at.is_none())
        else {
            return;
        };
        let head = Playhead { position: target as f64, has_wrapped: false };
        let is_hopeless = !is_heard || stream.has_failed.load(Relaxed);
        if is_hopeless || head.can_read(Self::tape(&self.pages, stream, self.step), SAFE_BLOCKS) {
            self.next_seek = None;
            self.jump(head.position, [origin; 2]);
            self.told = head.position;
        }
    }

    fn note_supply(&mut self, stream: &Stream, is_ready: bool, tell: &mut dyn FnMut(News)) {
        stream.is_starved.store(!is_ready, Relaxed);
        let before = self.starved_frames;
        let noticed = self.timing.frames(NOTICED_SECONDS);
        self.starved_frames = match is_ready {
            true => 0,
            false if self.current.supply == Some(1.0) => noticed,
            false => before.saturating_add(BLOCK as u32),
        };
        let has_failed = stream.has_failed.load(Relaxed);
        if before < noticed && self.starved_frames >= noticed && !has_failed {
            tell(News::Starved);
        }
        self.is_waiting &=
            !is_ready && !has_failed && self.starved_frames < self.timing.frames(PATIENCE_SECONDS);
    }

    fn render(&mut self, stream: &Stream, origin: u64) {
        let tape = Self::tape(&self.pages, stream, self.step);
        let wires = &mut self.wires[..stream.recording.info().channels];
        for wire in wires.iter_mut() {
            *wire.moving() = Block::SILENT;
        }
        let mut block = Block::SILENT;
        for pass in self.outgoing.iter_mut().chain([&mut self.current]) {
            let to = f32::from(pass.head.can_read(tape, SAFE_BLOCKS));
            let from = pass.supply.replace(to).unwrap_or(to);
            let is_steady = from == 1.0 && to == 1.0 && pass.share.to == 1.0 && pass.share.end <= origin;
            for (channel, wire) in wires.iter_mut().enumerate().filter(|_| from + to > 0.0) {
                pass.head.read(tape, channel, self.level, &mut self.window, &mut block);
                if is_steady {
                    *wire.moving() = block;
                    continue;
                }
                for (at, (sum, sample)) in
                    (0u16..).zip(wire.moving().frames_mut().iter_mut().zip(block.frames()))
                {
                    let supply = from + (to - from) * f32::from(at + 1) / BLOCK as f32;
                    // Before its fade begins, a line reads on past its start.
                    *sum += sample * supply * pass.share.at(origin + u64::from(at)).clamp(0.0, 1.0);
                }
            }
        }
    }

    fn tell_markers(&mut self, stream: &Stream, tell: &mut dyn FnMut(News)) {
        let info = stream.recording.info();
        let repeated = info.repeated();
        let wraps_at = if stream.is_looping.load(Relaxed) { repeated.end as f64 } else { f64::INFINITY };
        let length = (repeated.end - repeated.start) as f64;
        let mut position = self.current.head.position;
        let end = position + self.step * BLOCK as f64;
        let mut end = self.held_at.map_or(end, |held_at| held_at.min(end));
        for _ in 0..MOST_PASSES {
            let first = info.markers.partition_point(|marker| (marker.frame as f64) < self.told);
            let passed = info.markers.iter().enumerate().skip(first);
            for (index, marker) in passed.take_while(|(_, marker)| (marker.frame as f64) < end.min(wraps_at))
            {
                tell(News::Marker(index, ((marker.frame as f64 - position) / self.step + 0.5) as usize));
            }
            self.told = self.told.max(end);
            if end < wraps_at {
                return;
            }
            self.told = repeated.start as f64;
            position -= length;
            end -= length;
        }
    }

    /// The recording's frame at the start of the next block.
    pub fn position(&self) -> f64 {
        self.held_at.unwrap_or(self.current.head.position)
    }

    /// Whether its time has not begun, for lack of its first page.
    pub fn is_waiting(&self) -> bool {
        self.is_waiting
    }

    /// Whether all is silent from `frame` on.
    pub fn is_finished(&self, stream: &Stream, frame: u64) -> bool {
        let is_past_end = self.position() >= (stream.recording.info().frames + Sinc::REACH as u64) as f64;
        let goes_on = stream.is_looping.load(Relaxed) || self.outgoing.is_some() || self.next_seek.is_some();
        frame >= self.ends_at || is_past_end && !goes_on
    }

    /// Writes left and right of the block from `origin`, or silence if that was not run.
    pub fn feed(&self, stream: &Stream, origin: u64, input: &mut [Wire; 2]) {
        let life = if self.is_finished(stream, origin) { Life::Finished } else { Life::Ending };
        let right = stream.recording.info().channels - 1;
        for (input, wire) in input.iter_mut().zip([&self.wires[0], &self.wires[right]]) {
            match wire.block().filter(|block| self.rendered == origin && **block != Block::SILENT) {
                Some(block) => {
                    *input.moving() = *block;
                    input.limit_life(Life::Ending);
                }
                None => {
                    input.set_steady(0.0);
                    input.limit_life(life);
                }
            }
        }
    }
}
