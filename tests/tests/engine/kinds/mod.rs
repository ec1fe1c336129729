//! Each kind against theory.

mod biquad;
mod envelope;
mod grains;
mod noise;
mod oscillator;
mod routing;
