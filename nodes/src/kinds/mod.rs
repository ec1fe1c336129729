//! The built-in node kinds.

use crate::Kind;

pub mod biquad;
pub mod body;
pub mod bounce;
pub mod bubbles;
pub mod bumps;
pub mod capture;
pub mod chance;
pub mod chorus;
pub mod clock;
pub mod compressor;
pub mod convolution;
pub mod crossfade;
pub mod crusher;
pub mod curve;
pub mod dc_blocker;
pub mod decibels;
pub mod delay;
pub mod envelope;
pub mod equaliser;
pub mod feedback;
pub mod feedback_send;
pub mod file;
pub mod flanger;
pub mod follower;
pub mod formant;
pub mod frequency_shifter;
pub mod friction;
pub mod gain;
pub mod grains;
pub mod harmonics;
pub mod impulses;
pub mod input;
pub mod join;
pub mod ladder;
pub mod limiter;
pub mod map;
pub mod math;
pub mod modal;
pub mod modes;
pub mod morph;
pub mod noise;
pub mod note;
pub mod notify;
pub mod oscillator;
pub mod pan;
pub mod particles;
pub mod phaser;
pub mod pick;
pub mod pitch_shifter;
pub mod pluck;
pub mod random;
pub mod reflections;
pub mod reverb;
pub mod sample_hold;
pub mod sampler;
pub mod sequence;
pub mod slew;
pub mod split;
pub mod subpatch;
pub mod switch;
pub mod trigger_delay;
pub mod vocal;
pub mod wander;
pub mod water;
pub mod waveshaper;
pub mod wavetable;
pub mod width;

pub(crate) static BUILT_IN: &[&Kind] = &[
    // Sources
    &oscillator::KIND,
    &wavetable::KIND,
    &harmonics::KIND,
    &noise::KIND,
    &grains::KIND,
    &sampler::KIND,
    &modal::KIND,
    &modes::KIND,
    &body::KIND,
    &friction::KIND,
    &pluck::KIND,
    &bubbles::KIND,
    &water::KIND,
    &particles::KIND,
    &vocal::KIND,
    // Filters
    &biquad::KIND,
    &ladder::KIND,
    &equaliser::KIND,
    &formant::KIND,
    &dc_blocker::KIND,
    // Effects
    &delay::KIND,
    &reverb::KIND,
    &reflections::KIND,
    &convolution::KIND,
    &chorus::KIND,
    &flanger::KIND,
    &phaser::KIND,
    &waveshaper::KIND,
    &crusher::KIND,
    &frequency_shifter::KIND,
    &pitch_shifter::KIND,
    &compressor::KIND,
    &limiter::KIND,
    // Time
    &envelope::KIND,
    &clock::KIND,
    &impulses::KIND,
    &bounce::KIND,
    &bumps::KIND,
    &trigger_delay::KIND,
    &chance::KIND,
    &notify::KIND,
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
    &split::KIND,
    &join::KIND,
    &width::KIND,
    &feedback::KIND,
    &feedback_send::KIND,
    &input::KIND,
    &subpatch::KIND,
];
