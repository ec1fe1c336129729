//! Buses: what voices are mixed into, and the tree that mixes those down.

mod channel;
mod console;
mod effect;
mod feeds;
mod mixer;

pub use console::Console;
pub use feeds::Feeds;
pub use mixer::Mixer;
