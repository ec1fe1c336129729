//! The editor's main flows, through its real widgets, with the sound pulled from its renderer.

mod bank;
mod files;
mod graph;
mod host;
mod pictures;
mod presets;
mod reference;
mod rig;
mod scaled;
mod sound;
mod values;
