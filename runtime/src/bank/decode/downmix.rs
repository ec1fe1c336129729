//! Decoded audio, gathered as one or two channels.

use std::f32::consts::FRAC_1_SQRT_2;

use patchcue_graph::limits::MAX_MEMORY_BYTES;
use patchcue_nodes::Clip;
use symphonia::core::audio::{Channels, Position};

use super::tags::Loop;

/// The speakers of a file that names none, as WAV channel masks: 3.0, quad, 5.0, 5.1, 6.1 and 7.1.
const USUAL_MASKS: [u32; 6] = [0x7, 0x33, 0x37, 0x3f, 0x70f, 0x63f];

pub struct Downmix {
    max_bytes: usize,
    rate: u32,
    /// How much of each channel goes left and right. It is empty until there is audio.
    weights: Vec<[f32; 2]>,
    /// The left or only channel, and any right one.
    sides: [Vec<f32>; 2],
}

impl Downmix {
    pub fn new(max_bytes: usize) -> Self {
        Self { max_bytes, rate: 0, weights: Vec::new(), sides: Default::default() }
    }

    pub fn add(&mut self, rate: u32, channels: &Channels, planes: &[Vec<f32>]) -> Result<(), String> {
        if self.weights.is_empty() {
            self.rate = rate;
            self.weights = weights(channels);
        }
        if rate != self.rate || rate == 0 || planes.len() != self.weights.len() {
            return Err("it has no one sample rate and set of channels".into());
        }
        let start = self.sides[0].len();
        let end = start + planes.first().map_or(0, Vec::len);
        let sides = &mut self.sides[..planes.len().min(2)];
        if Clip::bytes_for(end * sides.len()) > self.max_bytes {
            return Err(format!("it takes the patch past its limit of {} MiB", MAX_MEMORY_BYTES >> 20));
        }
        for (side, sums) in sides.iter_mut().enumerate() {
            sums.resize(end, 0.0);
            for (plane, weight) in planes.iter().zip(&self.weights).filter(|(_, weight)| weight[side] > 0.0) {
                for (sum, sample) in sums[start..].iter_mut().zip(plane) {
                    *sum += sample * weight[side];
                }
            }
        }
        Ok(())
    }

    pub fn into_clip(self, loop_frames: Loop) -> Result<Clip, String> {
        let [left, right] = &self.sides;
        if left.is_empty() {
            return Err("it holds no audio".into());
        }
        if !left.iter().chain(right).all(|sample| sample.is_finite()) {
            return Err("it holds a sample that is not finite".into());
        }
        let clip = Clip::new(self.rate as f32, left, (!right.is_empty()).then_some(right));
        Ok(clip.with_loop(loop_frames.unwrap_or_default()))
    }
}

/// A mix-down cannot pass full scale.
fn weights(channels: &Channels) -> Vec<[f32; 2]> {
    let count = channels.count();
    let usual = || Position::from_wave_channel_mask(*USUAL_MASKS.get(count - 3)?);
    let weights = match channels {
        _ if count <= 2 => [[1.0, 0.0], [0.0, 1.0]][..count].to_vec(),
        Channels::Positioned(positions) => of_speakers(*positions),
        Channels::Discrete(_) => usual().map_or_else(|| vec![[1.0; 2]; count], of_speakers),
        // The first channel of an ambisonic recording hears all around, and the rest are differences.
        _ => (0..count).map(|channel| [f32::from(channel == 0); 2]).collect(),
    };
    let [left, right] = [0, 1].map(|side| weights.iter().map(|weight| weight[side]).sum::<f32>());
    weights.iter().map(|weight| weight.map(|share| share / left.max(right))).collect()
}

fn of_speakers(positions: Position) -> Vec<[f32; 2]> {
    let of_name = |name: &str| match name {
        "FRONT_LEFT" => [1.0, 0.0],
        "FRONT_RIGHT" => [0.0, 1.0],
        _ if name.starts_with("LFE") => [0.0; 2],
        _ if name.contains("LEFT") => [FRAC_1_SQRT_2, 0.0],
        _ if name.contains("RIGHT") => [0.0, FRAC_1_SQRT_2],
        _ => [FRAC_1_SQRT_2; 2],
    };
    positions.iter_names().map(|(name, _)| of_name(name)).collect()
}
