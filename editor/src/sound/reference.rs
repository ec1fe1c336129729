//! A patch's reference recording, made playable as a patch of its own.

use std::sync::Arc;

use patchcue_graph::limits::MAX_MEMORY_BYTES;
use patchcue_graph::{Document, Files, Node, Patch, Value};
use patchcue_tools::analysis::Levels;
use patchcue_tools::edit::{Outcome, nodes};
use patchcue_tools::matching::Matcher;
use patchcue_tools::{Error, Play, Recording};

use super::{RATE, Snapshot, pictures};
use crate::files::paths;
use crate::tab::{Reference, ReferencePlay};

/// A sound begins where it first reaches this share of its peak.
const ONSET: f32 = 0.02;
/// The most seconds by which a reference is moved up, to begin with the patch.
const MOST_LEAD: f64 = 0.1;
/// The seconds of a `Sampler`'s fade when it starts within a clip, and of the fade at the end of a part.
const FADE: f64 = 0.003;
/// It is measured at this gain, so that the limiter leaves it alone.
const HEADROOM: f32 = 0.25;

impl ReferencePlay {
    /// Plays a reference so that it begins with `other` and is as loud. Also gives the sound of that.
    pub fn beside(
        other: &Recording,
        reference: &Reference,
        snapshot: &Snapshot,
    ) -> Outcome<(Self, Recording)> {
        let clip = snapshot.project.read_clip(&paths::text(&reference.file), MAX_MEMORY_BYTES)?;
        let matcher = Matcher::new(&snapshot.registry).with_part(reference.seconds());
        let part = matcher.sounding_part(&clip).map_err(|error| match error {
            Error::Recording { problem, .. } => problem,
            other => other.to_string(),
        })?;
        let file_seconds = clip.frames() as f64 / f64::from(clip.rate());
        let mut play = Self { file: reference.file.clone(), file_seconds, part, gain: HEADROOM };

        let plan = play.snapshot(snapshot).compile(RATE, &[]).map_err(|report| report.to_string())?;
        let sound = pictures::record(&Arc::new(plan), &Play::default(), pictures::MAX_SECONDS);
        let mut sound = sound.ok_or("it cannot be played")?;
        let lead = (onset(&sound) - onset(other) - FADE).clamp(0.0, MOST_LEAD);
        play.part.start += lead;
        sound.samples.drain(..(lead * f64::from(RATE)) as usize * sound.channels);

        let decibels = loudness(other) - loudness(&sound);
        let gain = if decibels.is_finite() { 10_f32.powf(decibels / 20.0) } else { 1.0 / HEADROOM };
        play.gain *= gain;
        sound.samples.iter_mut().for_each(|sample| *sample *= gain);
        Ok((play, sound))
    }

    /// What plays it in place of the document of `beside`.
    pub fn snapshot(&self, beside: &Snapshot) -> Snapshot {
        Snapshot { document: Arc::new(self.document()), ..beside.clone().alone() }
    }

    pub fn document(&self) -> Document {
        let node = |kind: &str, fields: Vec<(&str, Value)>| Node {
            kind: kind.into(),
            fields: fields.into_iter().map(|(name, value)| (name.into(), value)).collect(),
            ..Node::default()
        };
        let line = |to: f32, time: f64| nodes::item("Line", [("to", to), ("time", time as f32)]);
        let file = vec![("path", Value::Text(paths::text(&self.file)))];
        let player = vec![
            ("sources", Value::List(vec![Value::Text("recording".into())])),
            ("start", Value::Number((self.part.start / self.file_seconds) as f32)),
            ("gain", Value::Number(self.gain)),
        ];
        let cut = vec![
            ("input", Value::Text("player".into())),
            ("start", Value::Number(1.0)),
            ("segments", Value::List(vec![line(1.0, self.part.end - self.part.start), line(0.0, FADE)])),
        ];
        let nodes = [
            ("recording".into(), node("File", file)),
            ("player".into(), node("Sampler", player)),
            ("reference".into(), node("Envelope", cut)),
        ];
        let output = Value::Text("reference".into());
        Document::Patch(Box::new(Patch { nodes: nodes.into(), output, ..Patch::default() }))
    }
}

/// In seconds.
fn onset(sound: &Recording) -> f64 {
    let peak = sound.samples.iter().fold(0.0, |peak: f32, sample| peak.max(sample.abs()));
    let sample = sound.samples.iter().position(|sample| sample.abs() > peak * ONSET).unwrap_or(0);
    (sample / sound.channels) as f64 / f64::from(sound.rate)
}

/// As it is heard: mono plays from both speakers, and so is 3 dB louder than its file measures.
fn loudness(sound: &Recording) -> f32 {
    Levels::of(sound).map_or(f32::NAN, |levels| levels.loudness - 10.0 * (sound.channels as f32).log10())
}
