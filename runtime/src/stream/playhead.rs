//! A place in a recording, and the block that is read from there at any speed.

use std::ops::Range;

use patchcue_nodes::dsp::{Sinc, libm};
use patchcue_nodes::{BLOCK, Block, Level};

use super::pages::PageTable;
use super::{Recording, RecordingInfo};

/// A sinc moves by at most two samples a frame. For a faster read the audio is first halved, up to so often.
const MOST_HALVINGS: u32 = 4;
/// Room after a window's last sample, into which a sinc looks without using it.
const SPARE_SAMPLES: usize = 4 * Sinc::REACH;

/// Where a play that is sent to `frame` lands: within the loop, if it would be past that.
pub fn landing(info: &RecordingInfo, frame: u64, is_looping: bool) -> u64 {
    let repeated = info.repeated();
    match is_looping && frame >= repeated.end {
        true => repeated.start + (frame - repeated.start) % (repeated.end - repeated.start),
        false => frame,
    }
}

/// What a playhead reads from.
#[derive(Clone, Copy)]
pub struct Tape<'a> {
    pub recording: &'a Recording,
    pub pages: &'a PageTable,
    pub is_looping: bool,
    /// The recording's frames for each of the renderer's.
    pub step: f64,
}

#[derive(Clone, Copy)]
pub struct Playhead {
    /// The recording's frame on the first of the next block.
    pub position: f64,
    /// It has gone round the loop, so what lies just behind the loop's start is the loop's end.
    pub has_wrapped: bool,
}

fn halvings(step: f64) -> u32 {
    (0..MOST_HALVINGS).find(|&count| step <= f64::from(2 << count)).unwrap_or(MOST_HALVINGS)
}

/// The samples that a window must hold, to be read at up to `step`.
pub fn window_length(step: f64) -> usize {
    (0..=halvings(step)).fold(BLOCK, |length, _| 2 * length.next_multiple_of(BLOCK) + SPARE_SAMPLES)
}

impl Playhead {
    /// The frames that the next `blocks` touch, as if there were no loop.
    fn reach(&self, step: f64, blocks: usize) -> Range<i64> {
        let halvings = halvings(step);
        let margin = (2 << halvings) - 1;
        let whole = libm::floor(self.position) as i64;
        let travel = step.min(f64::from(2 << halvings)) * (blocks * BLOCK) as f64;
        whole - Sinc::REACH as i64 * margin..whole + travel as i64 + (Sinc::REACH as i64 + 3) * margin
    }

    /// Cuts `frames` into runs that each lie in one page or outside the recording, and gives the length
    /// of each, with its page and its place in that.
    fn runs(&self, tape: Tape, frames: Range<i64>) -> impl Iterator<Item = (usize, Option<(u64, usize)>)> {
        let info = tape.recording.info();
        let repeated = info.repeated();
        let [start, end, length] = [repeated.start, repeated.end, info.frames].map(|frame| frame as i64);
        let bits = tape.recording.page_bits();
        let has_wrapped = self.has_wrapped;
        let mut next = frames.start;
        std::iter::from_fn(move || {
            let wraps = tape.is_looping && next >= end || has_wrapped && next < start;
            let frame = if wraps { start + (next - start).rem_euclid(end - start) } else { next };
            let limit = if wraps || tape.is_looping { end } else { length };
            let (until, place) = match frame {
                ..0 => (0, None),
                _ if frame >= limit => (i64::MAX, None),
                _ => {
                    let page = frame >> bits;
                    (limit.min((page + 1) << bits), Some((page as u64, (frame - (page << bits)) as usize)))
                }
            };
            let count = (until - frame).min(frames.end - next);
            next += count;
            (count > 0).then_some((count as usize, place))
        })
    }

    /// Whether the pages for so many blocks have come.
    pub fn can_read(&self, tape: Tape, blocks: usize) -> bool {
        let mut places = self.runs(tape, self.reach(tape.step, blocks)).filter_map(|(_, place)| place);
        places.all(|(page, _)| tape.pages.get(page).is_some())
    }

    /// Writes one channel of the next block. `window` is room to work in.
    pub fn read(&self, tape: Tape, channel: usize, level: Level, window: &mut [f32], out: &mut Block) {
        let frames = self.reach(tape.step, 1);
        let mut length = 0;
        for (count, place) in self.runs(tape, frames.clone()) {
            let Some(room) = window.get_mut(length..length + count) else { break };
            let samples =
                place.and_then(|(page, at)| tape.pages.get(page)?.sides[channel].get(at..at + count));
            match samples {
                Some(samples) => room.copy_from_slice(samples),
                None => room.fill(0.0),
            }
            length += count;
        }

        let sinc = Sinc::shared();
        let mut position = self.position - frames.start as f64;
        let mut step = tape.step;
        for _ in 0..halvings(tape.step) {
            length /= 2;
            for first in (0..length).step_by(BLOCK) {
                sinc.resample(level, window, (Sinc::REACH + 2 * first) as f64, 2.0, out);
                window[first..][..BLOCK].copy_from_slice(out.frames());
            }
            position = (position - Sinc::REACH as f64) / 2.0;
            step /= 2.0;
        }
        sinc.resample(level, window, position, step, out);
    }

    /// Moves on by a block.
    pub fn advance(&mut self, tape: Tape) {
        self.position += tape.step * BLOCK as f64;
        let repeated = tape.recording.info().repeated();
        if tape.is_looping && self.position >= repeated.end as f64 {
            let length = (repeated.end - repeated.start) as f64;
            self.position -= length * libm::floor((self.position - repeated.start as f64) / length);
            self.has_wrapped = true;
        }
    }
}
