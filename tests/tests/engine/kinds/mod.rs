//! Each kind against theory.

mod biquad;
mod chance;
mod clock;
mod conversions;
mod envelope;
mod grains;
mod impulses;
mod noise;
mod oscillator;
mod random;
mod routing;
mod sample_hold;
mod sequence;
mod smoothing;
mod switch;
mod trigger_delay;
