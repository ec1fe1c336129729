//! The built-in node kinds.

use crate::Kind;

pub mod biquad;
pub mod capture;
pub mod envelope;
pub mod file;
pub mod gain;
pub mod grains;
pub mod input;
pub mod map;
pub mod morph;
pub mod noise;
pub mod oscillator;
pub mod pan;
pub mod subpatch;

pub(crate) static BUILT_IN: &[&Kind] = &[
    // Sources
    &oscillator::KIND,
    &noise::KIND,
    &grains::KIND,
    // Filters
    &biquad::KIND,
    // Effects
    // Time
    &envelope::KIND,
    // Control
    &map::KIND,
    // Clips
    &file::KIND,
    &capture::KIND,
    &morph::KIND,
    // Routing
    &gain::KIND,
    &pan::KIND,
    &input::KIND,
    &subpatch::KIND,
];
