//! Buses: what voices are mixed into, and the tree that mixes those down.

mod channel;
mod effect;
mod inputs;
mod layers;
mod mixer;
mod runner;

pub use inputs::BusInputs;
pub use mixer::MixerGraph;
pub use runner::MixerRunner;
