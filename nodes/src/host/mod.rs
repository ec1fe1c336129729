//! What a voice needs to run kernels. The author of a node kind needs none of it.

mod call;
mod click;
mod gains;
mod lives;
mod memory;
mod prefetch;
mod sum;
mod unit;
mod wire;

pub use call::{Call, Moment, Pace, StepLayout};
pub use click::CLICK;
pub use lives::Lives;
pub(crate) use prefetch::Upcoming;
pub use prefetch::{prefetch, prefetch_lines};
pub use sum::SUM;
pub(crate) use unit::build;
pub use unit::{Blueprint, Build, Unit};
pub use wire::{Inputs, PortSource, Wire};
