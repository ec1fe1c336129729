//! What a voice needs to run kernels. The author of a node kind needs none of it.

mod lives;
mod sum;
mod unit;
mod wire;

pub use lives::Lives;
pub use sum::SUM;
pub(crate) use unit::build;
pub use unit::{Blueprint, Build, Unit};
pub use wire::{Inputs, Moment, Source, Wire};
