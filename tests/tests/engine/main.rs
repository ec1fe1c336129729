//! The engine, from patch text to the samples of one voice.

mod any_graph;
mod bad_files;
mod bends;
mod carried_clips;
#[cfg(target_os = "linux")]
mod chromium;
mod every_kind;
mod kinds;
mod later_gain;
mod life;
mod live;
mod memory;
mod modules;
mod picks;
mod random_graphs;
mod rates;
mod recipes;
mod reference;
mod resolved;
mod scaled;
mod seeds;
mod subpatches;
mod unheard;
