//! The editor's main flows, through its real widgets, with the sound pulled from its renderer.

mod bank;
mod context;
mod envelope;
mod files;
mod graph;
mod host;
mod layers;
mod link;
mod look;
mod mixer;
mod modulation;
mod pictures;
mod presets;
mod project;
mod recordings;
mod reference;
mod rig;
mod scaled;
mod seeing;
mod sound;
mod space;
mod values;
