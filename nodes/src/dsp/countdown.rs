use std::ops::Range;

use crate::prelude::*;

/// The cycles left until an event, used up at a rate that may change on any frame.
#[derive(Clone, Copy, Debug, Default)]
pub struct Countdown {
    /// Below zero once the event is past, so that the next one keeps time.
    pub cycles: f64,
    /// Cycles a second, when it last ran.
    rate: f32,
}

/// A time written in `f32` is this much off what was meant, in frames; it must not add a frame.
const SLACK: f64 = 0.01;

/// A frame holds one event. This many intervals' worth may queue for the next; the rest are dropped.
const MAX_BACKLOG: f64 = 8.0;

/// The first frame that is not before a time given in frames.
#[inline]
pub fn frame_at(frames: f64) -> usize {
    (frames + (1.0 - SLACK)) as usize
}

impl Countdown {
    /// The time until the event, for [`Kernel::calm_seconds`]. Events that come more than `most_rate`
    /// times a second are a texture, of which any block is a fair sample.
    pub fn calm_seconds(&self, most_rate: f32) -> f32 {
        if self.rate > 0.0 && self.rate <= most_rate { self.cycles as f32 / self.rate } else { f32::INFINITY }
    }

    /// Puts the next event so many cycles after the last.
    pub fn add_gap(&mut self, cycles: f64) {
        self.cycles = self.cycles.max(-MAX_BACKLOG) + cycles;
    }

    /// Adds and returns the gap of a Poisson process, which is exponentially distributed if `draw` is
    /// uniform from 0 to 1.
    pub fn add_random_gap(&mut self, draw: f32) -> f32 {
        let gap = -libm::logf(1.0 - draw);
        self.add_gap(gap.into());
        gap
    }

    /// Runs up to and including the first of `frames` on which the event is due, and returns that.
    /// Nothing is due while `rate` is zero.
    pub fn run(&mut self, rate: &Signal, dt: f64, mut frames: Range<usize>) -> Option<usize> {
        self.rate = rate.frame(BLOCK - 1);
        let Some(rate) = rate.steady() else { return self.search(rate, dt, frames) };
        let step = f64::from(rate) * dt;
        let wait = if step > 0.0 { frame_at(self.cycles / step) } else { usize::MAX };
        self.cycles -= step * frames.len().min(wait.saturating_add(1)) as f64;
        frames.nth(wait)
    }

    /// As [`run`](Self::run), for a rate that moves.
    fn search(&mut self, rate: &Signal, dt: f64, frames: Range<usize>) -> Option<usize> {
        let step = |frame: usize| f64::from(rate.frame(frame)) * dt;
        let mut frame = frames.start;
        while frame < frames.end {
            // Most vectors hold no event, and a straight one can be passed in one go.
            if frame.is_multiple_of(LANES) && frame + LANES <= frames.end && !rate.curves.has(frame / LANES) {
                let cycles = (step(frame) + step(frame + LANES - 1)) * (LANES / 2) as f64;
                if self.cycles > cycles * (1.0 + SLACK) {
                    self.cycles -= cycles;
                    frame += LANES;
                    continue;
                }
            }
            let step = step(frame);
            let is_due = step > 0.0 && self.cycles < step * SLACK;
            self.cycles -= step;
            if is_due {
                return Some(frame);
            }
            frame += 1;
        }
        None
    }
}
