//! Files as earlier releases saved them must open whole and keep their sound. Those in `tests/frozen`
//! never change. A new kind or field gets a new file, whose sound the next run notes beside it.
//!
//! Where a fault's fix changes one's sound, the changelog says so and `tests/mended` has the new record.
//! Make an empty file of the record's name there, and the next run fills it.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use patchcue::Registry;
use patchcue::graph::Document;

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

/// For each of 32 parts: its level, and its product with a fixed run of signs, which any change of
/// the wave moves.
fn fingerprint(samples: &[f64]) -> Vec<f64> {
    let sign = |index: usize| {
        if (index as u32).wrapping_mul(0x9E37_79B9).count_ones().is_multiple_of(2) { 1.0 } else { -1.0 }
    };
    let of_part = |part: &[f64]| {
        let product: f64 = part.iter().enumerate().map(|(index, sample)| sign(index) * sample).sum();
        [rms(part), product / (part.len() as f64).sqrt()]
    };
    let mut padded = samples.to_vec();
    padded.resize(32 * 6000, 0.0);
    padded.chunks(6000).flat_map(of_part).collect()
}

/// The level of the whole sound that has this fingerprint.
fn level(fingerprint: &[f64]) -> f64 {
    rms(&fingerprint.iter().step_by(2).copied().collect::<Vec<_>>())
}

fn read_record(path: &Path) -> Vec<f64> {
    let text = fs::read_to_string(path).unwrap_or_default();
    text.split_whitespace().map(|value| value.parse().unwrap()).collect()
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
        let now = fingerprint(&desk.wav("out.wav").samples);
        let mut record = path.with_extension("sound");
        let mended = in_repository("tests/mended").join(record.file_name().unwrap());
        if mended.exists() {
            let change = 20.0 * (level(&now) / level(&read_record(&record))).log10();
            assert!(change.abs() < 1.5, "{path:?} has changed its level by {change} dB");
            record = mended;
        }
        let then = read_record(&record);
        if then.is_empty() {
            let numbers: Vec<_> = now.iter().map(|value| format!("{value:.6}")).collect();
            fs::write(record, numbers.join(" ") + "\n").unwrap();
            were_all_known = false;
            continue;
        }
        let errors: Vec<_> = now.iter().zip(&then).map(|(now, then)| now - then).collect();
        let error = rms(&errors) / rms(&then);
        if then.len() != now.len() || error > 1e-3 {
            changed.push((path, error));
        }
    }
    assert!(changed.is_empty(), "these are off by so much: {changed:?}");
    assert!(were_all_known, "a sound was new, and has been noted");
}
