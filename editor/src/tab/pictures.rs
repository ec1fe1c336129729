//! What is shown of a tab's sound.

use std::collections::HashMap;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

use egui::{Rangef, TextureHandle};
use patchcue_tools::Recording;
use patchcue_tools::analysis::Spectrogram;
use patchcue_tools::edit::Outcome;

use crate::plot::Outline;

#[derive(Default)]
pub struct Pictures {
    pub scope: Option<ScopePicture>,
    /// If the patch has a reference: its picture, or why there is none.
    pub reference: Option<Outcome<ReferencePicture>>,
    /// By node.
    pub nodes: HashMap<String, Outline>,
    /// What each node, and each parameter of a subpatch, gives over `trace_seconds`. Of a clip, all of it.
    pub traces: HashMap<String, Outline>,
    pub trace_seconds: f32,
    /// For the nodes that show one: levels against the highest, in equal spans of octaves from 20 Hz to 20 kHz.
    pub spectra: HashMap<String, Vec<f32>>,
    pub clip_seconds: HashMap<String, f32>,
    /// Each node's share of the time that a voice takes, if that was asked for.
    pub costs: HashMap<String, f32>,
}

/// The waveform and the spectrogram of a sound, or of a part of it.
pub struct Trace {
    pub channels: Vec<Outline>,
    pub spectrogram: TextureHandle,
    pub levels: Spectrogram,
    pub seconds: Rangef,
    /// The base 2 logarithms of its frequencies.
    pub octaves: Rangef,
    /// The level that is drawn as silence.
    pub floor: f32,
    /// All of the sound, for a closer look.
    pub sound: Arc<Recording>,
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
    /// When it is released.
    pub hold: f32,
    /// The highest level of each row of the spectrogram.
    pub spectrum: Vec<f32>,
    pub is_cut_short: bool,
    /// It is silent unless the game fires a trigger, so a play here fires them all.
    pub fires_triggers: bool,
}

impl Pictures {
    pub fn reference(&self) -> Option<&ReferencePicture> {
        self.reference.as_ref()?.as_ref().ok()
    }

    /// What a control gives at a time, or else on average.
    pub fn level(&self, id: &str, seconds: Option<f32>) -> Option<f32> {
        let columns = &self.traces.get(id)?.0;
        let column = seconds.map(|seconds| (seconds / self.trace_seconds * columns.len() as f32) as usize);
        let values = match column {
            Some(column) => columns.get(column).or(columns.last())?,
            None => columns.as_flattened(),
        };
        Some(values.iter().sum::<f32>() / values.len() as f32).filter(|level| level.is_finite())
    }

    /// A node's clip, and its length.
    pub fn clip(&self, id: &str) -> Option<(&Outline, f32)> {
        Some((self.traces.get(id)?, *self.clip_seconds.get(id)?))
    }
}
