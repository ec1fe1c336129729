use std::ops::Range;

use crate::prelude::*;

/// How the pitch of [`Resonators`] moves within a block: for each vector of frames, its mean over
/// the pitch that they were tuned to.
#[derive(Clone, Copy)]
pub struct Bend(pub [f32; VECTORS]);

impl Bend {
    /// The bend of `frequency / size` against its value on the frame `tuned`, unless it is steady.
    /// Frames outside `note` belong to other notes, and do not count.
    #[inline(always)]
    pub fn of(frequency: Signal, size: Option<Signal>, note: Range<usize>, tuned: usize) -> Option<Self> {
        if frequency.steady().is_some() && size.is_none_or(|size| size.steady().is_some()) {
            return None;
        }
        let pitch = |frame: usize| {
            let frame = frame.max(note.start).min(note.end.saturating_sub(1));
            frequency.frame(frame) / size.map_or(1.0, |size| size.frame(frame))
        };
        // Each half of a vector is stood for by its middle: by one frame, or by two where it curves.
        let curves = frequency.curves.union(size.map_or(VectorSet::NONE, |size| size.curves));
        let scale = pitch(tuned).recip();
        let mut ratios = [0.0; VECTORS];
        for (index, ratio) in ratios.iter_mut().enumerate() {
            let pair = |lane: usize| pitch(index * LANES + lane) + pitch(index * LANES + LANES - 1 - lane);
            *ratio = if curves.has(index) { 0.25 * (pair(3) + pair(4)) } else { 0.5 * pair(3) } * scale;
        }
        Some(Self(ratios))
    }

    /// The furthest that it is from the tuning, as a part of the pitch.
    #[inline(always)]
    pub fn depth(&self) -> f32 {
        self.0.iter().fold(0.0, |depth, ratio| (ratio - 1.0).abs().max(depth))
    }
}
