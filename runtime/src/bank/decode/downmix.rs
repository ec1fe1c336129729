//! Decoded audio, gathered as one or two channels.

use std::f32::consts::FRAC_1_SQRT_2;

use symphonia::core::audio::{Channels, Position};

/// The speakers of a file that names none, as WAV channel masks: 3.0, quad, 5.0, 5.1, 6.1 and 7.1.
const USUAL_MASKS: [u32; 6] = [0x7, 0x33, 0x37, 0x3f, 0x70f, 0x63f];

/// How much of each channel goes left and right.
pub struct Downmix(Vec<[f32; 2]>);

impl Downmix {
    pub fn new(channels: &Channels) -> Self {
        Self(weights(channels))
    }

    /// Replaces `sides` with the left or only channel, and any right one.
    pub fn mix(&self, planes: &[Vec<f32>], sides: &mut [Vec<f32>; 2]) -> Result<(), String> {
        if planes.len() != self.0.len() {
            return Err(super::layout::UNEVEN.into());
        }
        for (side, sums) in sides.iter_mut().enumerate().take(planes.len()) {
            sums.clear();
            sums.resize(planes[0].len(), 0.0);
            for (plane, weight) in planes.iter().zip(&self.0).filter(|(_, weight)| weight[side] > 0.0) {
                for (sum, sample) in sums.iter_mut().zip(plane) {
                    *sum += sample * weight[side];
                }
            }
            if !sums.iter().fold(true, |is_finite, sample| is_finite & sample.is_finite()) {
                return Err("it holds a sample that is not finite".into());
            }
        }
        Ok(())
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
