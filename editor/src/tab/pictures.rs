//! What is shown of a tab's sound.

use std::collections::HashMap;
use std::ops::Range;
use std::path::PathBuf;

use egui::TextureHandle;
use patchcue_tools::edit::Outcome;

use crate::plot::Outline;

#[derive(Default)]
pub struct Pictures {
    pub scope: Option<ScopePicture>,
    /// If the patch has a reference: its picture, or why there is none.
    pub reference: Option<Outcome<ReferencePicture>>,
    /// By node.
    pub nodes: HashMap<String, Outline>,
    pub clip_seconds: HashMap<String, f32>,
}

/// A sound's waveform and spectrogram.
pub struct Trace {
    pub channels: Vec<Outline>,
    pub spectrogram: TextureHandle,
}

/// On the scope's axis of time, and at its loudness.
pub struct ReferencePicture {
    pub trace: Trace,
    pub play: ReferencePlay,
}

/// How a reference is played, so that it starts with the patch and is as loud.
#[derive(Clone)]
pub struct ReferencePlay {
    pub file: PathBuf,
    pub file_seconds: f64,
    /// The seconds that are played.
    pub part: Range<f64>,
    pub gain: f32,
}

pub struct ScopePicture {
    pub trace: Trace,
    /// The length of the picture, which a reference may make longer than the sound.
    pub axis_seconds: f32,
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
    pub fn reference(&self) -> Option<&ReferencePicture> {
        self.reference.as_ref()?.as_ref().ok()
    }

    /// A node's clip, and its length.
    pub fn clip(&self, id: &str) -> Option<(&Outline, f32)> {
        Some((self.nodes.get(id)?, *self.clip_seconds.get(id)?))
    }
}
