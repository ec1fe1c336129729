//! Levels that move in straight lines, as functions of the clock: one that nobody reads costs nothing.

use patchcue_nodes::prelude::*;

/// A level that reaches `to` on the frame before `end`, and stays.
#[derive(Clone, Copy, Debug)]
pub struct Line {
    pub to: f32,
    slope: f32,
    pub end: u64,
}

impl Line {
    pub const fn flat(level: f32) -> Self {
        Self { to: level, slope: 0.0, end: 0 }
    }

    /// Its level on a frame since it last turned.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn at(&self, frame: u64) -> f32 {
        self.to - self.slope * self.frames_left(frame)
    }

    /// The most that it will be from `frame` on.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn most(&self, frame: u64) -> f32 {
        self.at(frame).max(self.to)
    }

    /// Heads for `to`. As a parameter does, it takes its first step on `frame`. Asked again, it only hurries.
    pub fn turn(&mut self, frame: u64, to: f32, frames: u32) {
        if frames == 0 {
            *self = Self::flat(to);
        } else if to != self.to || frame + u64::from(frames) < self.end {
            let from = self.to - self.slope * self.end.saturating_sub(frame) as f32;
            *self = Self { to, slope: (to - from) / frames as f32, end: frame + u64::from(frames) };
        }
    }

    /// The frame from which it is zero, if it will be.
    pub fn silent_from(&self) -> u64 {
        if self.to == 0.0 { self.end } else { u64::MAX }
    }

    /// Vector `index` of the block that starts on `origin`.
    #[inline(always)]
    pub fn vector<S: Simd>(&self, simd: S, origin: u64, index: usize) -> Vector<S> {
        let left = (-frame_numbers(simd, index) + self.frames_left(origin)).max(0.0);
        left * -self.slope + self.to
    }

    #[inline(always)]
    fn frames_left(&self, frame: u64) -> f32 {
        self.end.saturating_sub(frame + 1) as i64 as f32
    }
}

#[inline(always)]
fn frame_numbers<S: Simd>(simd: S, index: usize) -> Vector<S> {
    lane_numbers(simd) + (index * LANES) as f32
}

/// The part of a block that a [`Line`] covered before it turned.
#[derive(Clone, Copy, Default)]
pub struct Trace {
    levels: Block,
    frames: usize,
}

impl Trace {
    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.frames == 0
    }

    pub fn clear(&mut self) {
        self.frames = 0;
    }

    /// Turns `line` on a frame of the block that starts on `origin`. Turns come in order of time.
    pub fn turn(&mut self, line: &mut Line, origin: u64, frame: u64, to: f32, frames: u32) {
        let offset = (frame.saturating_sub(origin) as usize).clamp(self.frames, BLOCK);
        for passed in self.frames..offset {
            self.levels.frames_mut()[passed] = line.at(origin + passed as u64);
        }
        self.frames = offset;
        line.turn(origin + offset as u64, to, frames);
    }

    /// As [`Line::vector`], with the frames before the last turn as they were.
    #[inline(always)]
    pub fn vector<S: Simd>(&self, simd: S, line: &Line, origin: u64, index: usize) -> Vector<S> {
        let levels = line.vector(simd, origin, index);
        if self.frames <= index * LANES {
            return levels;
        }
        frame_numbers(simd, index).simd_lt(self.frames as f32).select(self.levels.vector(simd, index), levels)
    }
}

/// A line with a trace of its own. Voices are many, and share their traces instead.
#[derive(Clone, Copy)]
pub struct Fader {
    line: Line,
    trace: Trace,
    /// The block that the trace is of.
    origin: u64,
}

impl Fader {
    pub fn flat(level: f32) -> Self {
        Self { line: Line::flat(level), trace: Trace::default(), origin: u64::MAX }
    }

    /// The most that it will be from `frame` on.
    pub fn most(&self, frame: u64) -> f32 {
        self.line.most(frame)
    }

    pub fn at(&self, frame: u64) -> f32 {
        self.line.at(frame)
    }

    pub fn target(&self) -> f32 {
        self.line.to
    }

    /// Whether it is 1 from the block that starts on `origin` on.
    #[inline(always)]
    pub fn is_unity(&self, origin: u64) -> bool {
        self.line.to == 1.0 && self.line.end <= origin && self.origin != origin
    }

    pub fn turn(&mut self, origin: u64, frame: u64, to: f32, frames: u32) {
        if std::mem::replace(&mut self.origin, origin) != origin {
            self.trace.clear();
        }
        self.trace.turn(&mut self.line, origin, frame, to, frames);
    }

    #[inline(always)]
    pub fn vector<S: Simd>(&self, simd: S, origin: u64, index: usize) -> Vector<S> {
        match self.origin == origin {
            true => self.trace.vector(simd, &self.line, origin, index),
            false => self.line.vector(simd, origin, index),
        }
    }
}
