//! Making audio files for the tests.

use std::process::Command;

pub fn ffmpeg(arguments: &str, input: &[u8], output: &str) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("input"), input).unwrap();
    let mut command = Command::new("ffmpeg");
    command.args(["-v", "error"]).args(arguments.split_whitespace()).arg(output).current_dir(folder.path());
    let ran = command.output().unwrap();
    assert!(ran.status.success(), "{arguments}: {}", String::from_utf8_lossy(&ran.stderr));
    std::fs::read(folder.path().join(output)).unwrap_or(ran.stdout)
}

/// To the file `output`, or to a pipe if that is `-`.
pub fn encode(source: &str, options: &str, output: &str) -> Vec<u8> {
    ffmpeg(&format!("-f lavfi -i {source} {options}"), &[], output)
}

pub fn words(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

pub fn chunk(name: &str, body: &[u8]) -> Vec<u8> {
    [name.as_bytes(), &words(&[body.len() as u32]), body].concat()
}

/// Mono floats, followed by further chunks.
pub fn float_wav(rate: u32, samples: impl IntoIterator<Item = f32>, chunks: &[u8]) -> Vec<u8> {
    let format = chunk("fmt ", &words(&[3 | 1 << 16, rate, 4 * rate, 4 | 32 << 16]));
    let data = chunk("data", &Vec::from_iter(samples.into_iter().flat_map(f32::to_le_bytes)));
    chunk("RIFF", &[b"WAVE", &format[..], &data, chunks].concat())
}

/// A WAV's loop points.
pub fn loop_chunk(start: u32, end: u32) -> Vec<u8> {
    chunk("smpl", &words(&[0, 0, 0, 60, 0, 0, 0, 1, 0, 0, 0, start, end - 1, 0, 0]))
}

/// A WAV's cue points and their labels.
pub fn marker_chunks(markers: &[(u32, &str)]) -> Vec<u8> {
    let mut points = words(&[markers.len() as u32]);
    let mut labels = b"adtl".to_vec();
    for (id, &(frame, name)) in (1..).zip(markers) {
        points.extend(words(&[id, frame, u32::from_le_bytes(*b"data"), 0, 0, frame]));
        labels.extend(chunk("labl", &[&words(&[id]), name.as_bytes(), &[0]].concat()));
        labels.resize(labels.len().next_multiple_of(2), 0);
    }
    [chunk("cue ", &points), chunk("LIST", &labels)].concat()
}
