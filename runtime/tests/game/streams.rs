//! Audio files as cues: they play what a whole decode gives, from any bank, and a bad disk does no harm.

use std::f64::consts::TAU;
use std::io::{self, Cursor, Read, Seek, SeekFrom};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, Mutex};

use patchcue::{Bank, Change, Notice, Settings, Unheard};

use crate::audio_files::*;
use crate::rig::*;
use crate::{clips, guard};

/// Sweeps over noise, so that a shift of one frame or a swap of sides shows.
const SONG: &str = "aevalsrc=.4*sin(2000*t+300*t*t)+.02*random(0)|.3*sin(5000*t-90*t*t):s=48000:d=9";
/// After a seek, once its fade is over.
const SETTLED: usize = 300;

fn game_of(name: &str, bytes: Vec<u8>) -> Game {
    Game::of_bank(Settings::default(), Bank::embedded("files", [(name, bytes)]))
}

fn decoded(bytes: &[u8]) -> [Vec<f32>; 2] {
    let clip = clips::decode(bytes.to_vec(), 1 << 24).unwrap();
    [0, 1].map(|side| clip.channels()[side].samples().to_vec())
}

fn sine(hz: f64, rate: u32, seconds: u32) -> impl Iterator<Item = f32> {
    (0..rate * seconds).map(move |frame| 0.5 * (TAU * hz * f64::from(frame) / f64::from(rate)).sin() as f32)
}

#[track_caller]
fn assert_equal(name: &str, found: &[f32], expected: &[f32], error: f32) {
    assert_eq!(found.len(), expected.len());
    let wrong = found.iter().zip(expected).position(|(a, b)| (a - b).abs() > error);
    assert_eq!((name, wrong.map(|at| (at, found[at], expected[at]))), (name, None));
}

#[test]
fn each_format_streams_as_it_decodes_across_seeks_and_loops() -> Outcome {
    for (name, options) in [
        ("a.wav", "-c:a pcm_s24le"),
        ("a.aiff", ""),
        ("a.flac", ""),
        ("a.ogg", "-c:a libvorbis"),
        ("a.mp3", "-q:a 4"),
        ("a.opus", ""),
    ] {
        let bytes = encode(SONG, options, name);
        let [left, right] = decoded(&bytes);
        // An Opus decoder only converges after a seek.
        let error = if name == "a.opus" { 1e-4 } else { 0.0 };
        let mut game = game_of(name, bytes);
        let song = game.audio.sound("a").looping().play()?;
        assert_eq!(song.length(), Some(9.0));
        song.schedule(1.0, Change::Seek(7.3))?;
        song.schedule(4.0, Change::Seek(5.01))?;
        game.stream(5.0);

        let compare = |heard: std::ops::Range<usize>, from: usize| {
            assert_equal(name, &game.left[heard.clone()], &left[from..][..heard.len()], error);
            assert_equal(name, &game.right[heard.clone()], &right[from..][..heard.len()], error);
        };
        compare(0..48_000, 0);
        compare(48_000 + SETTLED..129_600, 350_400 + SETTLED);
        compare(129_600..192_000, 0);
        compare(192_000 + SETTLED..240_000, 240_480 + SETTLED);
        assert_near(song.playhead().unwrap(), 6.01, 0.02);
        assert!(game.audio.notices().is_empty());
    }
    Ok(())
}

#[test]
fn a_folder_a_built_bank_and_a_reader_stream_the_same() -> Outcome {
    let bytes = encode(SONG, "-c:a libvorbis", "a.ogg");
    let [left, _] = decoded(&bytes);
    let folder = tempfile::tempdir()?;
    let sounds = folder.path().join("sounds");
    std::fs::create_dir_all(sounds.join("music"))?;
    std::fs::write(sounds.join("music/Thème.OGG"), &bytes)?;
    let built = Bank::folder(&sounds).build(&Settings::default())?;
    std::fs::write(folder.path().join("sounds.cues"), &built)?;
    assert!(built.len() < bytes.len() + 1000);

    for bank in [
        Bank::folder(&sounds),
        Bank::folder(folder.path().join("sounds.cues")),
        Bank::built("built", built),
        Bank::reader("reader", ["music/Thème.OGG"], move |_| Ok(bytes.clone())),
    ] {
        let mut game = Game::of_bank(Settings::default(), bank);
        let song = game.audio.sound("music/Thème").from(8.0).play()?;
        game.stream(1.1);
        assert_equal("", &game.left[SETTLED..48_000], &left[384_000 + SETTLED..], 0.0);
        assert_eq!(peak(&game.left[48_000..]), 0.0);
        assert!(song.has_ended());
    }
    Ok(())
}

#[test]
fn a_loop_repeats_the_files_points_and_a_release_plays_on_past_them() -> Outcome {
    let sample = |frame: usize| (frame % 9973) as f32 / 20_000.0;
    for (start, end) in [(1000, 1037), (30_001, 55_555)] {
        let wav = float_wav(48_000, (0..70_000).map(sample), &loop_chunk(start as u32, end as u32));
        let mut game = game_of("a.wav", wav);
        let song = game.audio.sound("a").looping().play()?;
        song.schedule(3.2, Change::Release)?;
        game.stream(5.0);
        let place = |frame: usize| if frame < end { frame } else { start + (frame - start) % (end - start) };
        let after = |frame: usize| place(153_600) + frame - 153_600;
        assert_follows(&game.left, |frame| match frame {
            ..153_600 => sample(place(frame)).into(),
            _ if after(frame) < 70_000 => sample(after(frame)).into(),
            _ => 0.0,
        });
        assert!(song.has_ended());
    }
    Ok(())
}

#[test]
fn another_rate_or_pitch_gives_a_clean_tone_across_pages_and_loops() -> Outcome {
    for (own_rate, rate, semitones) in
        [(44_100, 48_000, 0.0f32), (8000, 96_000, 0.0), (192_000, 44_100, 0.0), (48_000, 48_000, 19.0)]
    {
        let bank = Bank::embedded("", [("a.wav", float_wav(own_rate, sine(500.0, own_rate, 1), &[]))]);
        let mut game = Game::of_bank(Settings { rate, ..Settings::default() }, bank);
        game.audio.sound("a").looping().pitch(semitones).play()?;
        let hz = 500.0 * f64::from((semitones / 12.0).exp2());
        let heard = &game.stream(2.5)[1000..];
        assert_near(pitch(heard, rate.into()), hz, 0.01);
        assert_near(peak(heard), 0.5, 0.005);
        let roughness = roughness(heard, hz, rate.into());
        assert!(roughness < 1e-3, "{own_rate} to {rate}: {roughness}");
    }
    Ok(())
}

#[test]
fn a_pause_and_a_stretch_out_of_earshot_keep_the_place() -> Outcome {
    let sample = |frame: usize| frame as f64 / 1e6;
    let mut game = game_of("a.wav", float_wav(48_000, (0..400_000).map(|frame| sample(frame) as f32), &[]));
    let song = game.audio.play("a")?;
    song.schedule(0.5003, Change::Pause)?;
    song.schedule(1.2007, Change::Resume)?;
    song.schedule(2.0, Change::Jump([0.0, 0.0, 500.0]))?;
    song.schedule(6.0, Change::Jump([0.0; 3]))?;
    game.stream(4.0);
    assert_eq!(song.why_unheard(), Some(Unheard::TooFar));
    game.stream(3.0);
    let paused = 57_634 - 24_014;
    assert_follows(&game.left[60_000..90_000], |frame| sample(60_000 + frame - paused));
    assert_follows(&game.left[320_000..], |frame| sample(320_000 + frame - paused));
    assert!(largest_step(&game.left) < 0.002 && game.audio.notices().is_empty());
    Ok(())
}

#[test]
fn a_recording_feeds_a_patch_and_outlasts_its_reload() -> Outcome {
    let radio = |gain: f32| {
        format!(
            r#"Patch(version: 1, nodes: {{"in": Input(), "out": Gain(input: "in", gain: {gain})}}, output: "out")"#
        )
    };
    let sample = |frame: usize| frame as f64 / 1e5;
    let wav = float_wav(48_000, (0..48_000).map(|frame| sample(frame) as f32), &[]);
    let mut game = game_of("line.wav", wav);
    game.audio.load(bank("radio", &[("radio", &radio(0.5))]))?;
    let play = game.audio.sound("radio").input("line").play()?;
    assert_follows(game.stream(0.3), |frame| 0.5 * sample(frame));
    game.audio.load(bank("mod", &[("radio", &radio(-1.0))]))?;
    game.stream(0.1);
    assert_follows(game.stream(0.6), |frame| -sample(19_200 + frame));
    game.stream(0.1);
    assert!(play.has_ended());
    assert_says(game.audio.sound("radio").input("radio").play(), &["radio", "recording"]);
    Ok(())
}

/// A disk that a test can break or hold up.
#[derive(Default)]
pub struct Disk {
    is_broken: AtomicBool,
    pub busy: Mutex<()>,
    bytes_read: AtomicUsize,
}

struct File(Cursor<Arc<[u8]>>, Arc<Disk>);

impl Read for File {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let _turn = self.1.busy.lock().unwrap();
        if self.1.is_broken.load(Relaxed) {
            return Err(io::Error::other("the disc is scratched"));
        }
        self.0.read(out).inspect(|&count| _ = self.1.bytes_read.fetch_add(count, Relaxed))
    }
}

impl Seek for File {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.0.seek(to)
    }
}

pub fn on_disk(name: &str, bytes: Vec<u8>) -> (Game, Arc<Disk>) {
    let disk = Arc::new(Disk::default());
    let bytes: Arc<[u8]> = bytes.into();
    let shared = disk.clone();
    let bank = Bank::streaming("disc", [name], move |_| Ok(File(Cursor::new(bytes.clone()), shared.clone())));
    (Game::of_bank(Settings::default(), bank), disk)
}

#[test]
fn a_slow_or_failing_disk_gives_silence_and_a_notice_and_then_the_right_place() -> Outcome {
    for is_failing in [false, true] {
        let (mut game, disk) = on_disk("a.wav", float_wav(48_000, sine(100.5, 48_000, 12), &[]));
        let song = game.audio.play("a")?;
        game.stream(0.5);
        if is_failing {
            disk.is_broken.store(true, Relaxed);
            game.stream(5.0);
        } else {
            let _held_up = disk.busy.lock().unwrap();
            game.run(5.0);
        }
        assert_eq!(peak(&game.left[200_000..]), 0.0);
        assert_eq!(song.why_unheard(), Some(Unheard::Starved));
        match &game.audio.notices()[..] {
            [Notice::Unreadable { cause, .. }] => assert!(is_failing && cause.contains("scratched")),
            [Notice::Starved { cue, .. }] => assert!(!is_failing && &**cue == "a"),
            notices => panic!("{notices:?}"),
        }

        disk.is_broken.store(false, Relaxed);
        game.stream(2.5);
        let expected = Vec::from_iter(sine(100.5, 48_000, 8));
        assert_equal("", &game.left[350_000..], &expected[350_000..], 0.0);
        assert!(largest_step(&game.left) < 0.011);
    }
    Ok(())
}

#[test]
fn loading_and_seeking_read_little_of_a_long_file() -> Outcome {
    for (name, options) in [("a.wav", ""), ("a.flac", ""), ("a.ogg", "-c:a libvorbis"), ("a.mp3", "")] {
        let bytes = encode("anoisesrc=r=22050:a=0.3:d=400:seed=1", options, name);
        let size = bytes.len();
        let (mut game, disk) = on_disk(name, bytes);
        assert!(disk.bytes_read.load(Relaxed) < size / 4, "{name}: {:?} of {size}", disk.bytes_read);
        game.audio.sound("a").from(380.0).play()?;
        assert!(rms(game.stream(0.5)) > 0.1);
        // An MP3 has no index, so its frames are counted up to the place.
        let most = if name == "a.mp3" { 2 * size } else { size };
        assert!(disk.bytes_read.load(Relaxed) < most, "{name}: {:?} of {size}", disk.bytes_read);
    }
    Ok(())
}

#[test]
fn a_broken_file_is_named_and_a_shared_name_keeps_its_extension() {
    let wav = float_wav(48_000, [0.1; 100], &[]);
    let files = [("step.wav", wav), ("step.ron", steady("").into_bytes()), ("bad.ogg", b"no audio".to_vec())];
    let game = Game::new(&[]);
    assert_says(game.audio.load(Bank::embedded("sounds", files)), &["bad.ogg"]);
    assert_eq!(
        Vec::from_iter(game.audio.cues().iter().map(|cue| cue.name().to_owned())),
        ["step", "step.wav"]
    );
    assert_says(game.audio.sound("step").from(1.0).play(), &["step", "recording"]);
}

#[test]
fn ended_plays_hold_no_audio_through_their_handles() -> Outcome {
    let bytes: Arc<[u8]> = float_wav(48_000, sine(100.0, 48_000, 9), &[]).into();
    let account = guard::account();
    let open = move |_: &str| {
        guard::share_account(account);
        Ok(Cursor::new(bytes.clone()))
    };
    let mut game = Game::of_bank(Settings::default(), Bank::streaming("", ["a.wav"], open));
    game.left.reserve(1 << 16);
    game.right.reserve(1 << 16);
    let before = guard::bytes_held();
    let mut plays = Vec::new();
    for _ in 0..10 {
        // Past what stays decoded.
        plays.push(game.audio.sound("a").from(5.0).play()?);
        game.stream(0.02);
        game.audio.stop_all();
        game.stream(0.1);
    }
    let held = guard::bytes_held() - before;
    assert!(plays.iter().all(|play| play.has_ended()) && held < 200_000, "{held}");
    Ok(())
}
