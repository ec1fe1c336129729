//! Puts a voice's block in its direction, on headphones or on more than two speakers.

use patchcue_nodes::prelude::*;

use super::Bearing;
use super::ears::{BANDS, MOST_DELAY_CHANGE};
use super::head::{EarGains, ear_gains};
use super::surround::speaker_gains;
use crate::Speakers;
use crate::render::{BusInputs, FRAMES, Stereo};

/// For the left and the right channel: what its ear hears, or its gain in each pair of speakers.
type Gains = [EarGains; 2];

/// In either meaning, this leaves a block as it is.
const PLAIN: Gains = [[1.0, 0.0, 0.0, 0.0, 0.0, 0.0]; 2];

#[derive(Clone, Copy)]
pub struct Panner {
    /// At the start of the latest block, and at its end.
    span: [Gains; 2],
    target: Gains,
    /// The frame on which it arrives.
    end: u64,
}

impl Panner {
    pub const PLAIN: Self = Self { span: [PLAIN; 2], target: PLAIN, end: 0 };

    /// Heads for a bearing, which it reaches on the frame `end`, or with none at once.
    pub fn aim(&mut self, bearing: &Bearing, speakers: Speakers, rate: f32, end: Option<u64>) {
        self.target = match speakers {
            Speakers::Stereo => PLAIN,
            Speakers::Headphones => ear_gains(bearing, rate),
            Speakers::Surround51 | Speakers::Surround71 => {
                let pairs = speaker_gains(bearing, speakers);
                [0, 1].map(|side| std::array::from_fn(|pair| pairs.get(pair).map_or(0.0, |pair| pair[side])))
            }
        };
        self.end = end.unwrap_or(0);
        if end.is_none() {
            self.arrive();
        }
    }

    pub fn arrive(&mut self) {
        self.span = [self.target; 2];
    }

    /// Moves on to the block that starts on `origin`.
    #[inline(always)]
    pub fn advance(&mut self, origin: u64) {
        self.span[0] = self.span[1];
        let left = self.end.saturating_sub(origin);
        let to_come = left.saturating_sub(FRAMES) as f32 / left.max(1) as f32;
        for (gains, target) in self.span[1].iter_mut().zip(self.target) {
            let delay = gains[BANDS];
            *gains = std::array::from_fn(|at| target[at] + (gains[at] - target[at]) * to_come);
            gains[BANDS] = gains[BANDS].max(delay - MOST_DELAY_CHANGE).min(delay + MOST_DELAY_CHANGE);
        }
    }

    /// Adds that block to a bus from `offset`, at a level that runs between two.
    #[inline(always)]
    pub fn add<S: Simd>(
        &self,
        simd: S,
        block: &Stereo,
        inputs: &mut BusInputs,
        (bus, offset): (usize, usize),
        levels: [f32; 2],
    ) {
        for (side, block) in block.iter().enumerate() {
            let mut gains = [self.span[0][side], self.span[1][side]];
            for (gains, level) in gains.iter_mut().zip(levels) {
                gains[..BANDS].iter_mut().for_each(|gain| *gain *= level);
            }
            if let Some(ears) = inputs.ears(bus) {
                ears.add(simd, side, offset, block, gains);
                continue;
            }
            for (pair, (from, to)) in
                gains[0].into_iter().zip(gains[1]).enumerate().take(inputs.speakers.pairs())
            {
                inputs.add(simd, block, [bus, pair, side, offset], [from, to]);
            }
        }
    }
}
