//! Each speaker's share of a direction.

use std::f32::consts::FRAC_PI_2;

use patchcue_nodes::dsp::libm;

use super::Bearing;
use crate::Speakers;
use crate::render::{CENTRE, PAIRS};

/// The pairs round one side, with their degrees from straight ahead.
const RING_51: &[(usize, f32)] = &[(CENTRE, 0.0), (0, 30.0), (2, 110.0)];
const RING_71: &[(usize, f32)] = &[(CENTRE, 0.0), (0, 30.0), (3, 90.0), (2, 150.0)];

/// The gain of the left and right of each pair. Together they have the power of two speakers at 1.
///
/// A direction is shared by the speakers on either side of it. What is overhead or spread goes to all.
pub fn speaker_gains(bearing: &Bearing, speakers: Speakers) -> [[f32; 2]; PAIRS] {
    let ring = if speakers == Speakers::Surround51 { RING_51 } else { RING_71 };
    let [right, ahead, _] = bearing.direction;
    let level = (right * right + ahead * ahead).sqrt();
    let degrees = libm::acosf((ahead / level.max(1e-12)).clamp(-1.0, 1.0)).to_degrees();
    let directness = level.min(1.0) * bearing.directness;

    let mut powers = [[0.0; 2]; PAIRS];
    for &(pair, _) in &ring[1..] {
        powers[pair] = [(1.0 - directness) / (ring.len() - 1) as f32; 2];
    }
    let side = usize::from(right > 0.0);
    let before = ring.iter().rposition(|&(_, angle)| angle <= degrees).unwrap_or(0);
    let (pair, from) = ring[before];
    // Past the last speaker comes its twin on the other side.
    let (next_pair, next_side, to) = match ring.get(before + 1) {
        Some(&(next, to)) => (next, side, to),
        None => (pair, 1 - side, 360.0 - from),
    };
    let (sine, cosine) = libm::sincosf((degrees - from) / (to - from) * FRAC_PI_2);
    powers[pair][side] += 2.0 * directness * cosine * cosine;
    powers[next_pair][next_side] += 2.0 * directness * sine * sine;
    powers[CENTRE] = [powers[CENTRE][side]; 2];
    powers.map(|pair| pair.map(f32::sqrt))
}
