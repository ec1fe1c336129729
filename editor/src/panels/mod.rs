//! The parts of the window around the canvas and the inspector.

pub mod breadcrumb;
mod dock;
pub mod game;
mod library;
mod link;
pub mod menu;
pub mod mixer;
mod mutations;
pub mod project;
pub mod reference;

mod sidebar;
pub mod status;
pub mod tabs;
pub mod transport;

pub use dock::{Dock, DockPage, LANE_HEIGHT};
pub use link::LinkPanel;
pub use sidebar::{Page, Sidebar};
