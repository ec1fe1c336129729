//! What each ear hears of a direction.

use std::f32::consts::PI;

use patchcue_nodes::dsp::libm;

use super::Bearing;
use super::ears::BANDS;
use super::head_table::{DELAYS, ROWS, WEIGHTS};

/// The weight of each band, and then the delay in frames.
pub type EarGains = [f32; BANDS + 1];

/// A sound with no direction passes unchanged.
const PLAIN: EarGains = [1.0, 0.0, 0.0, 0.0, 0.0, 0.0];

/// Left and right.
pub fn ear_gains(bearing: &Bearing, rate: f32) -> [EarGains; 2] {
    let [right, ahead, up] = bearing.direction;
    // Where it is round the axis through the ears: between two of the table's half circles.
    let height = up * up / (up * up + ahead * ahead).max(1e-12);
    let circles = [(if ahead < 0.0 { 2 } else { 0 }, 1.0 - height), (if up < 0.0 { 3 } else { 1 }, height)];
    // The arcsine, by way of the one inverse function that is needed elsewhere.
    let turn = 1.0 - libm::acosf(right.clamp(-1.0, 1.0)) / PI;
    [1.0 - turn, turn].map(|turn| {
        let place = turn * (ROWS - 1) as f32;
        let row = (place as usize).min(ROWS - 2);
        let mut gains = PLAIN.map(|gain| gain * (1.0 - bearing.directness));
        for (row, share) in [(row, 1.0 - (place - row as f32)), (row + 1, place - row as f32)] {
            let share = share * bearing.directness;
            gains[BANDS] += share * DELAYS[row] * 1e-3 * rate;
            for (circle, part) in circles {
                for (gain, weight) in gains.iter_mut().zip(WEIGHTS[circle][row]) {
                    *gain += share * part * weight;
                }
            }
        }
        gains
    })
}
