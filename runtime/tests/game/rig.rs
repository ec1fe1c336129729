//! A game with no device. Most patches here give a steady level, in which any step or slip shows.

use std::f64::consts::TAU;

use patchcue::{Audio, Bank, Renderer, Settings};

use crate::guard;

pub type Outcome = Result<(), Box<dyn std::error::Error>>;

pub const RATE: f64 = 48_000.0;
/// The frames of a stop, and of a change of gain.
pub const FADE: usize = 480;
pub const GLIDE: usize = 960;
pub const HEAL: &str = include_str!("../../../patches/pickup/heal.ron");

/// A patch whose output is its `level` parameter, with further top-level fields.
pub fn steady(fields: &str) -> String {
    format!(
        r#"Patch(version: 1, params: {{"level": (default: 0.5, min: -1, max: 1)}}, nodes: {{}}, output: "$level", {fields})"#
    )
}

/// An endless sine with a `hz` parameter.
pub fn tone(fields: &str) -> String {
    format!(
        r#"Patch(version: 1, params: {{"hz": (default: 1000, min: 20, max: 20000)}},
            nodes: {{"sine": Oscillator(frequency: "$hz", gain: 0.5)}}, output: "sine", {fields})"#
    )
}

/// A line from 0.5 to nothing.
pub fn ramp(seconds: f32, fields: &str) -> String {
    format!(
        r#"Patch(version: 1, nodes: {{"line": Envelope(start: 0.5, segments: [Line(to: 0, time: {seconds})])}}, output: "line", {fields})"#
    )
}

pub fn bank(name: &str, files: &[(&str, &str)]) -> Bank {
    Bank::embedded(name, files.iter().map(|(cue, text)| (format!("{cue}.ron"), text.to_string())))
}

pub struct Game {
    pub audio: Audio,
    pub renderer: Renderer,
    /// All that has been rendered.
    pub left: Vec<f32>,
    pub right: Vec<f32>,
}

impl Game {
    pub fn new(files: &[(&str, &str)]) -> Self {
        Self::with(Settings::default(), files)
    }

    pub fn with(settings: Settings, files: &[(&str, &str)]) -> Self {
        Self::of_bank(settings, bank("test", files))
    }

    pub fn of_bank(settings: Settings, bank: Bank) -> Self {
        let (audio, renderer) = Audio::new(settings).unwrap();
        audio.load(bank).unwrap();
        Self { audio, renderer, left: Vec::new(), right: Vec::new() }
    }

    /// Renders, with allocation forbidden, and gives the new part of the left channel.
    pub fn run(&mut self, seconds: f64) -> &[f32] {
        let frames = (seconds * f64::from(self.audio.settings().rate)).round() as usize;
        let mut out = vec![0.0f32; 2 * frames];
        guard::without_allocating(|| self.renderer.fill(&mut out, 2));
        self.left.extend(out.iter().step_by(2));
        self.right.extend(out.iter().skip(1).step_by(2));
        &self.left[self.left.len() - frames..]
    }

    /// As [`run`](Self::run), with recordings always decoded in time.
    pub fn stream(&mut self, seconds: f64) -> &[f32] {
        let start = self.left.len();
        let rate = f64::from(self.audio.settings().rate);
        let end = start + (seconds * rate).round() as usize;
        while self.left.len() < end {
            self.audio.read_ahead();
            self.run(((end - self.left.len()) as f64 / rate).min(0.05));
        }
        &self.left[start..]
    }

    /// The left channel's last frame after some time.
    pub fn after(&mut self, seconds: f64) -> f32 {
        *self.run(seconds).last().unwrap()
    }
}

pub fn time(frame: usize) -> f64 {
    frame as f64 / RATE
}

pub fn peak(samples: &[f32]) -> f32 {
    samples.iter().fold(0.0, |peak, sample| sample.abs().max(peak))
}

pub fn largest_step(samples: &[f32]) -> f32 {
    samples.windows(2).fold(0.0, |step, pair| (pair[1] - pair[0]).abs().max(step))
}

/// How far the samples are from being a sine of `hz`, at any level and phase.
pub fn roughness(samples: &[f32], hz: f64, rate: f64) -> f32 {
    let twice_cosine = 2.0 * (TAU * hz / rate).cos() as f32;
    samples.windows(3).fold(0.0, |worst, x| (x[2] - twice_cosine * x[1] + x[0]).abs().max(worst))
}

/// The mean frequency, from rising zero crossings.
pub fn pitch(samples: &[f32], rate: f64) -> f64 {
    let rises = samples.windows(2).enumerate().filter(|(_, pair)| pair[0] < 0.0 && pair[1] >= 0.0);
    let times: Vec<f64> =
        rises.map(|(at, pair)| at as f64 + f64::from(pair[0] / (pair[0] - pair[1]))).collect();
    (times.len() - 1) as f64 * rate / (times[times.len() - 1] - times[0])
}

#[track_caller]
pub fn assert_near(actual: impl Into<f64>, expected: f64, tolerance: f64) {
    let actual = actual.into();
    assert!((actual - expected).abs() <= tolerance, "{actual} is not {expected} ± {tolerance}");
}

#[track_caller]
pub fn assert_follows(samples: &[f32], expected: impl Fn(usize) -> f64) {
    for (frame, &sample) in samples.iter().enumerate() {
        assert!(
            (f64::from(sample) - expected(frame)).abs() < 2e-5,
            "frame {frame}: {sample}, not {}",
            expected(frame)
        );
    }
}

/// As [`rise`], for a change that the game makes: it takes its first step on `start`.
pub fn glide(frame: usize, start: usize, length: usize) -> f64 {
    rise(frame + 1, start, length)
}

/// From 0 on frame `start` to 1 after `length`.
pub fn rise(frame: usize, start: usize, length: usize) -> f64 {
    (frame.saturating_sub(start) as f64 / length as f64).min(1.0)
}

#[track_caller]
pub fn assert_says<T>(result: Result<T, impl std::fmt::Display>, parts: &[&str]) {
    let message = result.err().map_or("no error".into(), |error| error.to_string());
    assert!(parts.iter().all(|part| message.contains(part)), "{parts:?} is not all in: {message}");
}

pub fn rms(samples: &[f32]) -> f64 {
    (samples.iter().map(|&sample| f64::from(sample).powi(2)).sum::<f64>() / samples.len() as f64).sqrt()
}

pub fn decibels(ratio: f64) -> f64 {
    20.0 * ratio.log10()
}

/// The shipped library.
pub fn library() -> Bank {
    Bank::folder(concat!(env!("CARGO_MANIFEST_DIR"), "/../patches"))
}

/// The left channel of a scene, whose patches are these.
pub fn replay(scene: &str, files: &[(&str, &str)]) -> Result<Vec<f32>, patchcue::Report> {
    let scene = patchcue::Scene::parse(scene, "scene.ron")?;
    let mut replay = patchcue::Replay::new(&scene, &bank("", files), Settings::default())?;
    let mut out = vec![0.0; 2 * replay.frames() as usize];
    replay.read(&mut out, 2);
    Ok(out.into_iter().step_by(2).collect())
}
