//! The parts of the window around the canvas and the inspector.

mod check;
mod export;
pub mod game;
mod library;
pub mod menu;
mod mutations;
pub mod scope;
mod sidebar;
pub mod status;
pub mod tabs;
pub mod transport;

pub use check::Check;
pub use export::Export;
pub use sidebar::{Page, Sidebar};
