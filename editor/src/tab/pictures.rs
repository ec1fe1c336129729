//! What is shown of a tab's sound.

use std::collections::HashMap;

use egui::TextureHandle;

use crate::plot::Outline;

#[derive(Default)]
pub struct Pictures {
    pub scope: Option<ScopePicture>,
    /// By node.
    pub nodes: HashMap<String, Outline>,
    pub clip_seconds: HashMap<String, f32>,
}

pub struct ScopePicture {
    pub channels: Vec<Outline>,
    pub spectrogram: TextureHandle,
    pub seconds: f32,
    /// In decibels. Silence has neither.
    pub peak: Option<f32>,
    pub loudness: Option<f32>,
    /// The share of a core that a voice takes.
    pub load: f64,
    /// A release changes it.
    pub is_held: bool,
    pub is_cut_short: bool,
    /// It is silent unless the game fires a trigger, so a play here fires them all.
    pub fires_triggers: bool,
}

impl Pictures {
    /// A node's clip, and its length.
    pub fn clip(&self, id: &str) -> Option<(&Outline, f32)> {
        Some((self.nodes.get(id)?, *self.clip_seconds.get(id)?))
    }
}
