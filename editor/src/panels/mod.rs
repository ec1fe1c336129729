//! The parts of the window around the canvas and the inspector.

pub mod game;
mod library;
pub mod menu;
mod mutations;
pub mod reference;
pub mod scope;
mod sidebar;
pub mod status;
pub mod tabs;
pub mod transport;

pub use sidebar::{Page, Sidebar};
