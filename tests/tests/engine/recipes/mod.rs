//! The cues under `patches/`: the reference sounds against their recipes, and all against the
//! library's conventions.

mod arcade;
mod board;
mod heal;
mod library;
mod texture;
mod tone;

use std::collections::BTreeMap;
use std::f64::consts::TAU;
use std::fs;
use std::sync::LazyLock;

use patchcue_tests::Rig;

/// The text of every cue, by a name such as `arcade/fire`.
pub static LIBRARY: LazyLock<BTreeMap<String, String>> = LazyLock::new(|| {
    let entries = |path| fs::read_dir(path).into_iter().flatten().map(|entry| entry.unwrap().path());
    let root = std::path::PathBuf::from(concat!(env!("CARGO_MANIFEST_DIR"), "/../patches"));
    let files =
        entries(root.clone()).flat_map(entries).filter(|path| path.extension() == Some("ron".as_ref()));
    let named = files.map(|path| {
        let name = path.strip_prefix(&root).unwrap().with_extension("");
        (name.to_string_lossy().replace('\\', "/"), fs::read_to_string(path).unwrap().replace('\r', ""))
    });
    named.collect()
});

/// A rig for a cue, with `params` written as in a preset.
pub fn cue(name: &str, params: &str) -> Rig {
    let rig = Rig::new(&format!(r#"Preset(version: 1, parent: "{name}.ron", params: {{{params}}})"#));
    LIBRARY.iter().fold(rig, |rig, (name, text)| rig.file(&format!("{name}.ron"), text))
}

/// A move by a constant ratio that stays at its end.
fn glide(from: f64, to: f64, length: f64, t: f64) -> f64 {
    from * (to / from).powf((t / length).min(1.0))
}

/// The white noise of the node `hiss`, through the Audio EQ Cookbook's lowpass or bandpass.
fn filtered_hiss(is_bandpass: bool, hertz: f64, q: f64, seconds: f64) -> Vec<f64> {
    let (sin, cos) = (TAU * hertz / 48_000.0).sin_cos();
    let alpha = sin / (2.0 * q);
    let b =
        if is_bandpass { [alpha, 0.0, -alpha] } else { [(1.0 - cos) / 2.0, 1.0 - cos, (1.0 - cos) / 2.0] };
    let (mut x, mut y) = ([0.0; 3], [0.0; 2]);
    let hiss = Rig::nodes(r#""out": Noise(seed: "hiss")"#).render(seconds);
    let filtered = hiss.into_iter().map(|sample| {
        x = [f64::from(sample), x[0], x[1]];
        let sum = b[0] * x[0] + b[1] * x[1] + b[2] * x[2] + 2.0 * cos * y[0] - (1.0 - alpha) * y[1];
        y = [sum / (1.0 + alpha), y[0]];
        y[0]
    });
    filtered.collect()
}

/// Noise under a level that falls by a constant ratio from `peak` to 0.0001 over its whole length.
fn falling(noise: &[f64], peak: f64) -> Vec<f64> {
    let frames = noise.len() as f64;
    noise.iter().enumerate().map(|(n, x)| x * glide(peak, 1e-4, frames, n as f64)).collect()
}
