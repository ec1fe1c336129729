//! The built-in node kinds.

use crate::Kind;

pub mod biquad;
pub mod bubbles;
pub mod capture;
pub mod chance;
pub mod clock;
pub mod crossfade;
pub mod curve;
pub mod decibels;
pub mod envelope;
pub mod file;
pub mod follower;
pub mod formant;
pub mod gain;
pub mod grains;
pub mod impulses;
pub mod input;
pub mod map;
pub mod math;
pub mod modal;
pub mod morph;
pub mod noise;
pub mod note;
pub mod oscillator;
pub mod pan;
pub mod pick;
pub mod pluck;
pub mod random;
pub mod sample_hold;
pub mod sampler;
pub mod sequence;
pub mod slew;
pub mod subpatch;
pub mod switch;
pub mod trigger_delay;
pub mod wander;

pub(crate) static BUILT_IN: &[&Kind] = &[
    // Sources
    &oscillator::KIND,
    &noise::KIND,
    &grains::KIND,
    &sampler::KIND,
    &modal::KIND,
    &pluck::KIND,
    &bubbles::KIND,
    // Filters
    &biquad::KIND,
    &formant::KIND,
    // Effects
    // Time
    &envelope::KIND,
    &clock::KIND,
    &impulses::KIND,
    &trigger_delay::KIND,
    &chance::KIND,
    &sequence::KIND,
    // Control
    &map::KIND,
    &curve::KIND,
    &math::KIND,
    &note::KIND,
    &decibels::KIND,
    &random::KIND,
    &wander::KIND,
    &pick::KIND,
    &sample_hold::KIND,
    &slew::KIND,
    &follower::KIND,
    // Clips
    &file::KIND,
    &capture::KIND,
    &morph::KIND,
    // Routing
    &gain::KIND,
    &switch::KIND,
    &crossfade::KIND,
    &pan::KIND,
    &input::KIND,
    &subpatch::KIND,
];
