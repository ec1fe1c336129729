//! Files as earlier releases saved them must open whole and keep their sound. Those in `tests/frozen`
//! never change. A new kind or field gets a new file, whose spectra the next run notes beside it.
//!
//! Where a fault's fix changes one's sound, the changelog says so and `tests/mended` has the new spectra.
//! Make an empty file of that name there, and the next run fills it.

use std::collections::HashSet;
use std::f64::consts::PI;
use std::fs;
use std::path::{Path, PathBuf};

use patchcue::Registry;
use patchcue::graph::Document;
use realfft::RealFftPlanner;

use super::{Desk, files_in, in_repository, rms};

fn frozen(extension: &str) -> Vec<PathBuf> {
    let mut paths = files_in(&in_repository("tests/frozen/1"), extension);
    paths.retain(|path| !path.ends_with("mixer.ron"));
    paths
}

#[test]
fn they_open_whole_and_use_every_kind_and_field() {
    let registry = Registry::default();
    let mut used = HashSet::new();
    for path in frozen("ron") {
        let text = fs::read_to_string(&path).unwrap();
        let document = Document::parse(&text, "").unwrap();
        assert_eq!(document.to_text(&registry), text);
        if let Document::Patch(patch) = document {
            for node in patch.nodes.values() {
                used.insert(node.kind.clone());
                used.extend(node.fields.keys().map(|field| format!("{}.{field}", node.kind)));
            }
        }
    }
    for kind in registry.iter() {
        let fields = kind.fields.iter().map(|field| format!("{}.{}", kind.name, field.name));
        for name in fields.chain([kind.name.to_owned()]) {
            assert!(used.contains(&name), "no frozen patch has {name}");
        }
    }
}

/// The samples of a take that count.
const SAMPLES: usize = 192_000;
/// How far the spectra may be from their record: -40 dB.
const TOLERANCE: f64 = 0.01;

/// For each channel and each of 24 overlapping windows, the magnitude in each of 40 bands.
fn spectra(samples: &[f64], channels: usize) -> Vec<f64> {
    const BANDS: i32 = 40;
    let hop = SAMPLES / channels / 24;
    let fft = RealFftPlanner::new().plan_fft_forward(2 * hop);
    let hann = |frame: usize| (PI * frame as f64 / (2 * hop) as f64).sin().powi(2);
    // Narrow in the bass and wide in the treble.
    let edge = |band: i32| (hop as f64 * (f64::from(band) / f64::from(BANDS)).powi(2)) as usize;
    let mut magnitudes = Vec::new();
    for channel in 0..channels {
        let mut frames = vec![0.0; hop];
        frames.extend(samples.iter().skip(channel).step_by(channels));
        frames.resize(25 * hop, 0.0);
        for window in frames.windows(2 * hop).step_by(hop) {
            let mut windowed: Vec<_> = window.iter().enumerate().map(|(frame, x)| x * hann(frame)).collect();
            let mut bins = fft.make_output_vec();
            fft.process(&mut windowed, &mut bins).unwrap();
            let power = |band| bins[edge(band)..edge(band + 1)].iter().map(|bin| bin.norm_sqr()).sum::<f64>();
            magnitudes.extend((0..BANDS).map(|band| power(band).sqrt()));
        }
    }
    magnitudes
}

fn read_record(path: &Path) -> Vec<f64> {
    let text = fs::read_to_string(path).unwrap_or_default();
    text.split_whitespace().map(|value| value.parse().unwrap()).collect()
}

/// The decibels by which a take is louder than its `.sound` record, in which every other number is
/// the level of one of its equal parts.
fn change_of_level(samples: &[f64], record: &Path) -> f64 {
    let mut padded = samples.to_vec();
    padded.resize(SAMPLES, 0.0);
    let levels: Vec<_> = read_record(record).into_iter().step_by(2).collect();
    // An effect that is fed nothing is silent.
    20.0 * (rms(&padded).max(1e-9) / rms(&levels).max(1e-9)).log10()
}

#[test]
fn they_keep_their_sound() {
    let desk = Desk::new();
    let mut were_all_known = true;
    let mut changed = Vec::new();
    let plays = frozen("ron").into_iter().map(|path| (path, "render --seed 5 --hold 1"));
    for (path, call) in plays.chain(frozen("scene").into_iter().map(|path| (path, "replay"))) {
        desk.ok(&format!(
            "patchcue {call} {} -o out.wav --format f32",
            shlex::try_quote(path.to_str().unwrap()).unwrap()
        ));
        let take = desk.wav("out.wav");
        let now = spectra(&take.samples, take.spec.channels.into());
        let mut record = path.with_extension("spectra");
        let mended = in_repository("tests/mended").join(record.file_name().unwrap());
        let most_decibels = if mended.exists() { 1.5 } else { 0.05 };
        if mended.exists() {
            record = mended;
        }
        if path.with_extension("sound").exists() {
            let change = change_of_level(&take.samples, &path.with_extension("sound"));
            assert!(change.abs() < most_decibels, "{path:?} has changed its level by {change} dB");
        }
        let then = read_record(&record);
        if then.is_empty() {
            let numbers: Vec<_> = now.iter().map(|value| format!("{value:.3}")).collect();
            fs::write(record, numbers.join(" ") + "\n").unwrap();
            were_all_known = false;
            continue;
        }
        let errors: Vec<_> = now.iter().zip(&then).map(|(now, then)| now - then).collect();
        let error = rms(&errors) / rms(&then);
        if then.len() != now.len() || error > TOLERANCE {
            changed.push((path, error));
        }
    }
    assert!(changed.is_empty(), "these are off by so much: {changed:?}");
    assert!(were_all_known, "a sound was new, and has been noted");
}
