//! Each kind against theory.

mod biquad;
mod bubbles;
mod chance;
mod clock;
mod conversions;
mod envelope;
mod formant;
mod grains;
mod impulses;
mod modal;
mod noise;
mod oscillator;
mod pluck;
mod random;
mod routing;
mod sample_hold;
mod sampler;
mod sequence;
mod smoothing;
mod switch;
mod trigger_delay;
