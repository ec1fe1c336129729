//! What an `at` stands for: now, a time, or a line of the tempo clock.
//!
//! Lines are numbers so far below zero that no time comes near them. So every call can wait for one.

use patchcue::Grid;

/// In place of a time: as soon as can be. Such calls take no room in the queue, apart from plays,
/// triggers, seeks, and changes of bus, send or tempo.
pub const PATCHCUE_NOW: f64 = 0.0;

/// In place of a time: the tempo clock's next beat, or now if there is no tempo.
pub const PATCHCUE_NEXT_BEAT: f64 = -1e300;

/// As `PATCHCUE_NEXT_BEAT`, for the first beat of the next bar.
pub const PATCHCUE_NEXT_BAR: f64 = -2e300;

/// The upper half of the bits of an `at` whose lower half is a number of beats.
const BEATS_TAG: u64 = 0xff00_0000;

/// As `PATCHCUE_NEXT_BEAT`, for a line every so many beats from the first: 0.5 for each half, or 16
/// for a phrase.
#[unsafe(no_mangle)]
pub extern "C" fn patchcue_next_beats(beats: f32) -> f64 {
    f64::from_bits(BEATS_TAG << 32 | u64::from(beats.to_bits()))
}

pub fn time(at: f64) -> Option<f64> {
    (at > PATCHCUE_NOW).then_some(at)
}

pub fn grid(at: f64) -> Option<Grid> {
    match at {
        PATCHCUE_NEXT_BEAT => Some(Grid::Beat),
        PATCHCUE_NEXT_BAR => Some(Grid::Bar),
        _ => (at.to_bits() >> 32 == BEATS_TAG).then(|| Grid::Beats(f32::from_bits(at.to_bits() as u32))),
    }
}
