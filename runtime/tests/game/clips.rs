use std::io::Cursor;
use std::sync::Arc;

use patchcue::graph::Files;
use patchcue::nodes::Clip;
use patchcue::{Bank, Disk};

use crate::rig::*;

pub fn wav(channels: u16, samples: impl IntoIterator<Item = f32>) -> Vec<u8> {
    let spec = hound::WavSpec {
        channels,
        sample_rate: 22_050,
        bits_per_sample: 32,
        sample_format: hound::SampleFormat::Float,
    };
    let mut bytes = Cursor::new(Vec::new());
    let mut writer = hound::WavWriter::new(&mut bytes, spec).unwrap();
    samples.into_iter().for_each(|sample| writer.write_sample(sample).unwrap());
    writer.finalize().unwrap();
    bytes.into_inner()
}

pub fn decode(bytes: Vec<u8>, max_bytes: usize) -> Result<Arc<Clip>, String> {
    Bank::embedded("clips", [("a.wav", bytes)]).read_clip("a.wav", max_bytes)
}

#[test]
fn stereo_is_kept_and_surround_is_mixed_down() -> Outcome {
    let first = |clip: Arc<Clip>| clip.channels().iter().map(|side| side.samples()[0]).collect::<Vec<_>>();
    assert_eq!(first(decode(wav(2, [0.25, -0.5]), 1 << 20)?), [0.25, -0.5]);
    // Left, right, centre, low frequencies, left behind, right behind.
    let sides = first(decode(wav(6, [0.1, 0.2, 0.3, 1.0, 0.4, 0.0]), 1 << 20)?);
    let half = 0.5f64.sqrt();
    assert_near(sides[0], (0.1 + 0.7 * half) / (1.0 + 2.0 * half), 1e-6);
    assert_near(sides[1], (0.2 + 0.3 * half) / (1.0 + 2.0 * half), 1e-6);
    Ok(())
}

#[test]
fn a_header_that_claims_too_much_gives_what_there_is() -> Outcome {
    let mut bytes = wav(1, [0.5; 5000]);
    let size = bytes.len() - 20_004;
    for at in [4, size] {
        bytes[at..at + 4].copy_from_slice(&u32::MAX.to_le_bytes());
    }
    assert_eq!(decode(bytes, 1 << 20)?.frames(), 5000);
    Ok(())
}

#[test]
fn a_bad_file_is_an_error_and_never_a_panic() {
    assert_says(decode(wav(1, [0.0, f32::NAN]), 1 << 20), &["not finite"]);
    assert_says(decode(wav(1, []), 1 << 20), &["no audio"]);
    assert_says(decode(wav(1, [0.0; 100_000]), 1 << 18), &["limit"]);
    assert_says(decode(b"not audio".to_vec(), 1 << 20), &["cannot be read"]);
    assert_says(Disk.read_clip(env!("CARGO_MANIFEST_DIR"), 1 << 20), &["not a regular file"]);
    let good = wav(2, [0.5; 64]);
    for (at, value) in (0..68).flat_map(|at| [(at, 0), (at, 255)]) {
        let mut bytes = good.clone();
        bytes[at..at + 4].fill(value);
        assert!(decode(bytes, 1 << 20).ok().is_none_or(|clip| clip.rate() > 0.0 && clip.frames() > 0));
    }
}
