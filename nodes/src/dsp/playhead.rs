//! One pass through a clip.

use std::ops::Range;

use crate::prelude::*;

/// A quarter sine from 0 to 1, over places in a clip.
#[derive(Clone, Copy, Default)]
pub struct Fade {
    pub silent_at: f64,
    /// Samples from there to the full level; negative for a fade out.
    pub length: f64,
}

impl Fade {
    /// A fade too short to hear, placed just before `place` so that a sample there is on its far side.
    pub fn step(place: f64, direction: f64) -> Self {
        Self { silent_at: place - 1e-3, length: direction * 1e-6 }
    }

    fn earlier(self, samples: f64) -> Self {
        Self { silent_at: self.silent_at - samples, ..self }
    }
}

/// How far a playhead has moved, in samples, on each frame of a block and on the one after.
#[derive(Clone, Copy)]
pub struct Travel<'a> {
    /// The most that it moves in a frame.
    pub step: f64,
    /// Every distance, if the speed changes.
    pub distances: Option<&'a [f64; BLOCK + 1]>,
}

impl Travel<'_> {
    #[inline(always)]
    pub fn at(&self, frame: usize) -> f64 {
        self.distances.map_or(self.step * f64::from(frame as u16), |distances| distances[frame])
    }

    /// The last frame on which it has not moved past `distance`, or the first if there is none.
    #[inline(always)]
    fn frame_of(&self, distance: f64) -> usize {
        match self.distances {
            None => ((distance / self.step) as usize).min(BLOCK),
            Some(distances) => distances[1..].partition_point(|&moved| moved <= distance),
        }
    }
}

/// What a playhead does at the end of its pass.
#[derive(Clone, Copy, Default)]
pub enum Repeat {
    #[default]
    Never,
    /// Another takes over, with this rise.
    Again(Fade),
    /// It goes round the clip's own loop.
    OwnLoop,
}

/// One pass through a clip, or through its loop.
#[derive(Clone, Copy, Default)]
pub struct Playhead {
    /// Its entry among the node's [`Clips`].
    pub clip: usize,
    /// The sample that it reads on the first frame of the block.
    pub position: f64,
    /// Samples a second.
    pub speed: f64,
    pub velocity: f32,
    /// All its places count back from the clip's last sample.
    pub is_reversed: bool,
    pub rise: Fade,
    pub fall: Fade,
    /// The fade that a later trigger began.
    pub cut: Option<Fade>,
    pub repeat: Repeat,
}

impl Playhead {
    /// The place from which it is silent.
    #[inline(always)]
    pub fn end(&self) -> f64 {
        self.cut.map_or(self.fall.silent_at, |cut| cut.silent_at.min(self.fall.silent_at))
    }

    /// The loop's next pass, if it begins within `samples` from now.
    #[inline(always)]
    pub fn hand_over(&mut self, samples: f64) -> Option<Self> {
        let Repeat::Again(rise) = self.repeat else { return None };
        let handover = self.fall.silent_at + self.fall.length;
        if self.position + samples <= handover || self.end() < handover {
            return None;
        }
        let period = libm::round(handover - rise.silent_at);
        let next = Self { rise, ..self.earlier(period) };
        self.repeat = Repeat::Never;
        Some(next)
    }

    fn earlier(&self, samples: f64) -> Self {
        let cut = self.cut.map(|cut| cut.earlier(samples));
        Self { position: self.position - samples, rise: self.rise.earlier(samples), cut, ..*self }
    }

    /// Goes back by whole loops, once the loop's end is too far behind to be heard. Returns the place
    /// in that level of the [`Seam`], if the block comes near the end.
    fn go_round(&mut self, frames: Range<usize>, level: usize) -> Option<f64> {
        let scale = f64::from(1 << level);
        let blur = Seam::BLUR as f64 * scale;
        let past = self.position - frames.end as f64 - blur;
        if past >= 0.0 {
            let period = frames.len() as f64;
            *self = self.earlier((libm::floor(past / period) + 1.0) * period);
        }
        let place = (self.position - frames.end as f64) / scale + Seam::REACH as f64;
        (place >= Seam::BLUR as f64).then_some(place)
    }

    /// Its level on the frames of `vectors`.
    #[inline(always)]
    fn levels<S: Simd>(&self, simd: S, travel: Travel, vectors: Range<usize>) -> Block {
        let mut levels = Block::filled(self.velocity);
        for fade in [Some(self.rise), Some(self.fall), self.cut].into_iter().flatten() {
            let from = (self.position - fade.silent_at) / fade.length;
            let pace = fade.length.recip();
            if from.min(from + pace * travel.at(BLOCK)) >= 1.0 {
                continue;
            }
            for i in vectors.clone() {
                let mut part = [0.0; LANES];
                for (lane, part) in part.iter_mut().enumerate() {
                    *part = (from + pace * travel.at(i * LANES + lane)) as f32;
                }
                let part = Vector::load_array(simd, part).max(0.0).min(1.0);
                levels.set(i, levels.vector(simd, i) * sin_half_turns(part * 0.5));
            }
        }
        levels
    }

    /// Moves back if it has passed the end of the clip's own loop, and says where it is to read.
    #[inline(always)]
    pub fn seek(&mut self, clip: &Clip, travel: Travel) -> Reading {
        let level = level_for(travel.step);
        let own_loop = clip.loop_frames().filter(|_| matches!(self.repeat, Repeat::OwnLoop));
        Reading { level, in_seam: own_loop.and_then(|frames| self.go_round(frames, level)) }
    }

    /// Adds its part of this block to the output channels. Past its ends, a clip that `wraps` goes on.
    #[inline(always)]
    pub fn play<S: Simd>(
        &self,
        simd: S,
        sinc: &Sinc,
        (clip, wraps): (&Clip, bool),
        Reading { level, in_seam }: Reading,
        travel: Travel,
        sums: &mut [Block],
    ) {
        let vector_of = |place: f64| travel.frame_of(place - self.position) / LANES;
        let vectors = vector_of(self.rise.silent_at)..(vector_of(self.end()) + 1).min(VECTORS);
        let levels = self.levels(simd, travel, vectors.clone());
        let scale = 1.0 / f64::from(1 << level);
        let wraps = wraps && !matches!(self.repeat, Repeat::OwnLoop);
        let mut wave = Block::SILENT;
        for (channel, sum) in sums.iter_mut().enumerate() {
            if let Some(octaves) = clip.channels().get(channel) {
                let (samples, position) = match in_seam {
                    Some(place) => (clip.seam(channel).level(level), place),
                    // A slower copy starts on the clip's first sample, but need not end on its last.
                    None if self.is_reversed => {
                        let samples = octaves.level(level);
                        let from_start = (clip.frames() as f64 - 1.0 - self.position) * scale;
                        (samples, samples.len() as f64 - 1.0 - from_start)
                    }
                    None => (octaves.level(level), self.position * scale),
                };
                let reel = Reel { samples, wraps, is_reversed: self.is_reversed, scale };
                sinc.read(simd, reel, position, travel, vectors.clone(), &mut wave);
            }
            for i in vectors.clone() {
                sum.set(i, wave.vector(simd, i).mul_add(levels.vector(simd, i), sum.vector(simd, i)));
            }
        }
    }
}

/// Which copy of a clip a block is read from.
#[derive(Clone, Copy)]
pub struct Reading {
    level: usize,
    in_seam: Option<f64>,
}
