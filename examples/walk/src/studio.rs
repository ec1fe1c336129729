//! Makes the audio files that a real game would get from its composer and its actors.

use std::error::Error;
use std::path::Path;

use patchcue::{Audio, Bank, Renderer, Settings};

const RATE: u32 = 48_000;
pub const BEATS_IN_A_BAR: u32 = 4;

pub struct Song {
    pub cue: &'static str,
    pub bpm: u32,
    /// For each bar, semitones from A. The bar's eighth notes go through them.
    chords: [[i8; 4]; 4],
}

pub const MEADOW: Song = Song {
    cue: "music/meadow",
    bpm: 96,
    chords: [[0, 7, 12, 16], [-3, 4, 9, 12], [-7, 0, 5, 9], [-5, 2, 7, 11]],
};
pub const DEPTHS: Song = Song {
    cue: "music/depths",
    bpm: 72,
    chords: [[-12, -5, 0, 3], [-16, -9, -4, 0], [-19, -12, -7, -4], [-17, -10, -5, -1]],
};
pub const PROGRAMME: Song = Song {
    cue: "programme",
    bpm: 150,
    chords: [[12, 19, 16, 21], [17, 14, 21, 17], [19, 23, 14, 19], [16, 12, 19, 24]],
};

/// The guide's lines: each cue, and its subtitle.
pub const LINES: [(&str, &str); 3] = [
    ("dialogue/welcome", "Welcome. Walk round me, and hear me from behind."),
    ("dialogue/radio", "Somebody has left the radio on in the house."),
    ("dialogue/cave", "Clap in the cave. It answers."),
];

/// Writes every song and line into `folder`.
pub fn record(library: &Path, folder: &Path) -> Result<(), Box<dyn Error>> {
    let (audio, mut renderer) =
        Audio::new(Settings { rate: RATE, hot_reload: false, ..Settings::default() })?;
    audio.load(library)?;
    audio.load(Bank::embedded("studio", [("note.ron", include_str!("../studio/note.ron"))]))?;
    for (cue, words) in LINES {
        let talk = audio.sound("creature/babble").set("pitch", 150).play()?;
        let mut samples = pull(&mut renderer, words.len() as f64 / 16.0);
        talk.release();
        samples.extend(pull(&mut renderer, 0.6));
        write(folder, cue, &samples)?;
    }
    for song in [MEADOW, DEPTHS, PROGRAMME] {
        write(folder, song.cue, &perform(&song, &audio, &mut renderer)?)?;
    }
    Ok(())
}

/// Plays the song twice, and keeps the second round. That begins with the first one's tails, so it loops cleanly.
fn perform(song: &Song, audio: &Audio, renderer: &mut Renderer) -> Result<Vec<i16>, patchcue::Error> {
    let eighth = 30.0 / f64::from(song.bpm);
    let notes: Vec<i8> = song.chords.iter().flat_map(|chord| chord.repeat(2)).collect();
    let start = audio.now();
    for (place, &note) in notes.iter().chain(&notes).enumerate() {
        let seed = (place % notes.len()) as u64;
        audio.sound("note").pitch(f32::from(note)).seed(seed).at(start + place as f64 * eighth).play()?;
    }
    let round = notes.len() as f64 * eighth;
    pull(renderer, round);
    Ok(pull(renderer, round))
}

fn pull(renderer: &mut Renderer, seconds: f64) -> Vec<i16> {
    let mut samples = vec![0; (seconds * f64::from(RATE)).round() as usize];
    renderer.fill(&mut samples, 1);
    samples
}

fn write(folder: &Path, cue: &str, samples: &[i16]) -> hound::Result<()> {
    let path = folder.join(cue).with_extension("wav");
    std::fs::create_dir_all(path.parent().unwrap_or(folder))?;
    let sample_format = hound::SampleFormat::Int;
    let spec = hound::WavSpec { channels: 1, sample_rate: RATE, bits_per_sample: 16, sample_format };
    let mut file = hound::WavWriter::create(path, spec)?;
    for &sample in samples {
        file.write_sample(sample)?;
    }
    file.finalize()
}
