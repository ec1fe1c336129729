//! Finding a bank's files, and sharing their clips.

use std::fs;
use std::sync::Arc;

use patchcue::graph::Files;
use patchcue::{Audio, Bank, Disk, Replay, Scene, Settings};

use crate::rig::*;

const COMPOSED: &str = "caf\u{e9}";
const DECOMPOSED: &str = "cafe\u{301}";

/// Ten seconds at a steady level. Each test has its own level, since clips are shared by their bytes.
fn recording(level: i16) -> Vec<u8> {
    let spec = hound::WavSpec {
        channels: 1,
        sample_rate: 48_000,
        bits_per_sample: 16,
        sample_format: hound::SampleFormat::Int,
    };
    let mut bytes = std::io::Cursor::new(Vec::new());
    let mut writer = hound::WavWriter::new(&mut bytes, spec).unwrap();
    (0..480_000).for_each(|_| writer.write_sample(level).unwrap());
    writer.finalize().unwrap();
    bytes.into_inner()
}

fn player_of(path: &str) -> String {
    format!(
        r#"Patch(version: 1, output: "out", voices: (limit: 1),
            nodes: {{"clip": File(path: "{path}"), "out": Sampler(sources: ["clip"])}})"#
    )
}

fn names(audio: &Audio) -> Vec<String> {
    audio.cues().iter().map(|cue| cue.name().to_owned()).collect()
}

#[test]
fn a_shared_clip_is_held_and_counted_once_across_reloads_and_banks() -> Outcome {
    let folder = tempfile::tempdir()?;
    let root = folder.path();
    fs::write(root.join("long.wav"), recording(8192))?;
    let clip = Disk.read_clip(&root.join("long.wav").to_string_lossy(), usize::MAX)?;
    let settings = Settings { max_bank_bytes: clip.bytes() * 3 / 2, hot_reload: false, ..Default::default() };
    let mut game = Game::with(settings, &[]);
    fs::write(root.join("0.ron"), player_of("long.wav"))?;
    game.audio.load(root)?;
    let for_one = Arc::strong_count(&clip) - 1;
    for number in 1..20 {
        fs::write(root.join(format!("{number}.ron")), player_of("long.wav"))?;
        game.audio.load(root)?;
    }
    let files = [("other.wav", recording(8192)), ("other.ron", player_of("other.wav").into())];
    game.audio.load(Bank::embedded("mod", files))?;
    assert!(for_one > 0);
    assert_eq!(Arc::strong_count(&clip) - 1, 21 * for_one);

    fs::write(root.join("long.wav"), recording(16384))?;
    game.audio.load(root)?;
    game.audio.play("19")?;
    assert_near(game.after(0.1), 0.5, 0.001);

    fs::write(root.join("second.wav"), recording(100))?;
    fs::write(root.join("second.ron"), player_of("second.wav"))?;
    assert_says(game.audio.load(root), &["second.ron", "past its limit"]);
    Ok(())
}

#[test]
fn a_clip_that_nothing_uses_is_freed() -> Outcome {
    let clip = Bank::embedded("", [("a.wav", recording(1))]).read_clip("a.wav", usize::MAX)?;
    let weak = Arc::downgrade(&clip);
    drop(clip);
    assert!(weak.upgrade().is_none());
    Ok(())
}

#[test]
fn a_scene_reads_a_shared_recording_once() -> Outcome {
    let reads = Arc::new(std::sync::Mutex::new(0));
    let count = reads.clone();
    let files = Bank::reader("", [""; 0], move |path| match path {
        "long.wav" => {
            *count.lock().unwrap() += 1;
            Ok(recording(2))
        }
        "mixer.ron" => Err(std::io::ErrorKind::NotFound.into()),
        _ => Ok(player_of("long.wav").into()),
    });
    let plays: String = (0..10).map(|number| format!("Play(at: 0, patch: \"{number}.ron\"),")).collect();
    let scene = Scene::parse(&format!("Scene(version: 1, length: 1, events: [{plays}])"), "scene.ron")?;
    Replay::new(&scene, &files, Settings::default())?;
    assert_eq!(*reads.lock().unwrap(), 1);
    Ok(())
}

#[test]
fn a_bank_of_captures_that_loads_at_one_rate_loads_at_all() -> Outcome {
    let patch = r#"Patch(version: 1, output: "out", voices: (limit: 1), nodes: {"hiss": Noise(),
        "clip": Capture(input: "hiss", length: 4), "out": Sampler(sources: ["clip"])})"#;
    let at_48k = Game::new(&[("a", patch)]).audio.cue("a")?.plan().ok_or("no plan")?.clip_bytes();
    for rate in [22_050, 48_000, 192_000] {
        let game = Game::with(Settings { rate, max_bank_bytes: at_48k * 3 / 2, ..Default::default() }, &[]);
        assert_says(game.audio.load(bank("mod", &[("a", patch), ("b", patch)])), &["b.ron", "limit"]);
        assert_eq!(names(&game.audio), ["a"]);
    }
    Ok(())
}

#[test]
fn case_and_stored_accents_make_no_difference_in_any_bank() -> Outcome {
    let files = [
        ("UP.RON".to_owned(), steady("").into_bytes()),
        (format!("{DECOMPOSED}.ron"), steady("").into()),
        ("Clips/Hit.WAV".into(), recording(16384)),
        ("hit.ron".into(), player_of("clips/hit.wav").into()),
        ("soft.ron".into(), format!("Preset(version: 1, parent: \"{COMPOSED}.ron\")").into()),
        ("Mixer.ron".into(), r#"Mixer(version: 1, buses: {"master": (gain: 0.5)})"#.into()),
    ];
    let folder = tempfile::tempdir()?;
    fs::create_dir(folder.path().join("Clips"))?;
    for (path, bytes) in &files {
        fs::write(folder.path().join(path), bytes)?;
    }
    for bank in [Bank::folder(folder.path()), Bank::embedded("base", files)] {
        for cue in ["UP", COMPOSED, DECOMPOSED, "hit", "soft"] {
            let mut game = Game::new(&[]);
            game.audio.load(&bank)?;
            assert_eq!(names(&game.audio), ["Clips/Hit", "UP", COMPOSED, "hit", "soft"]);
            game.audio.play(cue)?;
            assert_near(game.after(0.1), 0.25, 0.001);
        }
    }
    Ok(())
}

#[test]
fn two_files_for_one_cue_are_named() {
    let twins = Bank::embedded("base", [("a.ron", steady("")), ("a.RON", steady(""))]);
    assert_says(Game::new(&[]).audio.load(twins), &["base/a.RON", "`a.ron` has the same name"]);
}

#[test]
fn a_bank_with_no_patch_says_so() -> Outcome {
    let folder = tempfile::tempdir()?;
    let game = Game::with(Settings { hot_reload: false, ..Default::default() }, &[]);
    assert_says(game.audio.load(folder.path()), &["no patch", "folder"]);
    fs::write(folder.path().join("a.ron"), steady(""))?;
    game.audio.load(folder.path())?;
    assert_says(game.audio.load(Bank::embedded("base", [("ui/tap", steady(""))])), &["base", "`.ron`"]);
    Ok(())
}

/// A path that is too long stands in for permissions, which would not stop root.
#[cfg(all(target_os = "linux", feature = "watch"))]
#[test]
fn an_unreadable_subfolder_is_named_and_the_rest_loads_and_reloads() -> Outcome {
    let folder = tempfile::tempdir()?;
    let root = folder.path();
    fs::write(root.join("fine.ron"), steady(""))?;
    fs::create_dir(root.join("deep"))?;
    for _ in 0..20 {
        fs::create_dir(root.join("outer"))?;
        fs::rename(root.join("deep"), root.join("outer").join("x".repeat(250)))?;
        fs::rename(root.join("outer"), root.join("deep"))?;
    }
    let game = Game::new(&[]);
    assert_says(game.audio.load(root), &["deep/xxx", "cannot read this folder"]);
    assert_eq!(names(&game.audio), ["fine"]);
    fs::write(root.join("new.ron"), steady(""))?;
    assert!((0..2000).any(|_| {
        std::thread::sleep(std::time::Duration::from_millis(5));
        game.audio.cue("new").is_ok()
    }));
    Ok(())
}

#[cfg(unix)]
#[test]
fn a_scene_is_saved_through_a_link_and_not_over_a_read_only_file() -> Outcome {
    let folder = tempfile::tempdir()?;
    let [link, real] = ["link.ron", "real.ron"].map(|name| folder.path().join(name));
    std::os::unix::fs::symlink("real.ron", &link)?;
    Scene::parse("Scene(version: 1, length: 1)", "")?.save(&link)?;
    assert!(link.is_symlink());
    fs::set_permissions(&real, std::os::unix::fs::PermissionsExt::from_mode(0o444))?;
    assert_says(Scene::parse("Scene(version: 1, length: 2)", "")?.save(&link), &["read-only"]);
    assert_eq!(Scene::open(real)?.length(), 1.0);
    assert_eq!(fs::read_dir(folder.path())?.count(), 2);
    Ok(())
}

#[cfg(windows)]
#[test]
fn a_save_waits_for_a_scanner_to_let_go() -> Outcome {
    use std::os::windows::fs::OpenOptionsExt;

    const FILE_SHARE_READ: u32 = 1;
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("a.ron");
    fs::write(&path, "old")?;
    let scanned = fs::File::options().read(true).share_mode(FILE_SHARE_READ).open(&path)?;
    std::thread::spawn(move || {
        std::thread::sleep(std::time::Duration::from_millis(200));
        drop(scanned);
    });
    patchcue::save(&path, "new")?;
    assert_eq!(fs::read(path)?, b"new");
    Ok(())
}
