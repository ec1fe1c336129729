//! Against a real sound server. Each test runs again in a process of its own, whose environment
//! shows it no server or card but the one that it starts.

use std::fs::{self, File};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};

use patchcue::{Audio, Output, Settings, State};

use crate::rig::*;

const SCRATCH: &str = "PATCHCUE_TEST_SCRATCH";

fn in_own_process(name: &str, test: fn() -> Outcome) -> Outcome {
    if std::env::var_os(SCRATCH).is_some() {
        return test();
    }
    let folder = tempfile::tempdir()?;
    fs::write(folder.path().join("alsa.conf"), "")?;
    let output = Command::new(std::env::current_exe()?)
        .args(["--exact", "--nocapture", &format!("device::{name}")])
        .envs([SCRATCH, "HOME", "XDG_RUNTIME_DIR"].map(|key| (key, folder.path())))
        .env("PULSE_SERVER", format!("unix:{}", folder.path().join("socket").display()))
        .env("ALSA_CONFIG_PATH", folder.path().join("alsa.conf"))
        .env_remove("XDG_CONFIG_HOME")
        .env_remove("PULSE_COOKIE")
        .env("DBUS_SESSION_BUS_ADDRESS", "disabled:")
        .output()?;
    let said = String::from_utf8_lossy(&output.stdout);
    let complained = String::from_utf8_lossy(&output.stderr);
    print!("{said}");
    assert!(said.contains("1 passed") && complained.is_empty(), "{complained}");
    Ok(())
}

fn scratch(name: &str) -> PathBuf {
    PathBuf::from(std::env::var_os(SCRATCH).unwrap()).join(name)
}

struct Process(Child);

impl Process {
    fn start(command: &mut Command) -> Self {
        Self(command.stderr(Stdio::null()).spawn().expect("pulseaudio and pulseaudio-utils are installed"))
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

fn server(sink: &str) -> Process {
    _ = fs::remove_file(scratch("socket"));
    let socket =
        format!("module-native-protocol-unix socket={} auth-anonymous=1", scratch("socket").display());
    let options = [
        "-n",
        "--exit-idle-time=-1",
        "--use-pid-file=no",
        "--disable-shm",
        "--realtime=no",
        "--high-priority=no",
    ];
    let sink = format!("module-null-sink sink_name=t norewinds=1 {sink}");
    let server = Process::start(Command::new("pulseaudio").args(options).args(["-L", &sink, "-L", &socket]));
    wait_until(|| scratch("socket").exists());
    server
}

#[track_caller]
fn wait_until(is_so: impl Fn() -> bool) -> Duration {
    let began = Instant::now();
    while !is_so() {
        assert!(began.elapsed() < Duration::from_secs(30));
        sleep(Duration::from_millis(5));
    }
    began.elapsed()
}

/// The left channel of what the server plays, from its first sound, while this thread makes no call.
fn record(rate: u32, seconds: f64) -> Vec<f32> {
    let options = [
        "-d",
        "t.monitor",
        "--format=float32le",
        "--channels=2",
        "--latency-msec=20",
        &format!("--rate={rate}"),
    ];
    let _recorder =
        Process::start(Command::new("parec").args(options).stdout(File::create(scratch("heard")).unwrap()));
    let heard = || -> Vec<f32> {
        let bytes = fs::read(scratch("heard")).unwrap();
        let left = bytes.as_chunks().0.iter().step_by(2).map(|&bytes| f32::from_le_bytes(bytes));
        left.skip_while(|sample| sample.abs() < 0.4).collect()
    };
    sleep(Duration::from_secs_f64(seconds));
    wait_until(|| heard().len() as f64 > seconds * f64::from(rate));
    heard()
}

/// The pitch of most of a recording. A busy machine may stall, so the rest can have gaps.
fn usual_pitch(samples: &[f32], rate: u32) -> f64 {
    let whole = samples.chunks_exact(960).filter(|part| part.chunks(96).all(|part| peak(part) > 0.4));
    let mut pitches: Vec<f64> = whole.map(|part| pitch(part, rate.into())).collect();
    pitches.sort_by(f64::total_cmp);
    pitches[pitches.len() / 2]
}

fn start() -> Result<Audio, patchcue::Error> {
    let audio = Audio::start_with(Settings { buffer: Duration::from_millis(200), ..Settings::default() })?;
    audio.load(bank("test", &[("tone", &tone("")), ("line", &ramp(0.05, ""))]))?;
    Ok(audio)
}

fn is_on_device(audio: &Audio, wanted: u32) -> bool {
    matches!(audio.output(), Output::Device { rate, .. } if rate == wanted)
}

#[test]
fn sound_goes_on_while_the_game_is_stalled() -> Outcome {
    in_own_process("sound_goes_on_while_the_game_is_stalled", || {
        let _server = server("rate=44100 format=float32le");
        let audio = start()?;
        assert!(is_on_device(&audio, 44_100) && audio.settings().rate == 44_100, "{}", audio.output());
        audio.play("tone")?;
        let heard = record(44_100, 0.6);
        assert_near(usual_pitch(&heard, 44_100), 1000.0, 0.1);
        // Only the machine may cause a gap, and then the game has to be told.
        assert!(roughness(&heard, 1000.0, 44_100.0) < 0.001 || audio.stats().underruns > 0);
        assert!(audio.stats().load > 0.0);
        Ok(())
    })
}

#[test]
fn a_held_sound_outlasts_the_device_and_a_change_of_rate() -> Outcome {
    in_own_process("a_held_sound_outlasts_the_device_and_a_change_of_rate", || {
        let audio = start()?;
        assert!(audio.output().to_string().starts_with("no audio device: "));
        let held = audio.play("tone")?;
        for (rate, format) in [(48_000, "float32le"), (44_100, "s16le"), (96_000, "s24le")] {
            let short = audio.play("line")?;
            wait_until(|| short.has_ended());
            let server = server(&format!("rate={rate} format={format}"));
            println!("sound after {:?}", wait_until(|| is_on_device(&audio, rate)));
            assert_near(usual_pitch(&record(rate, 0.3), rate), 1000.0, 0.1);
            drop(server);
            wait_until(|| matches!(audio.output(), Output::Silent(_)));
        }
        assert_eq!((held.state(), audio.settings().rate), (State::Playing, 48_000));
        Ok(())
    })
}

#[test]
fn a_sound_that_began_on_a_headset_in_a_call_follows_the_default_to_a_speaker() -> Outcome {
    in_own_process("a_sound_that_began_on_a_headset_in_a_call_follows_the_default_to_a_speaker", || {
        let _server = server("rate=48000 format=float32le");
        let pactl = |line: &str| Command::new("pactl").args(line.split(' ')).output();
        pactl("load-module module-null-sink sink_name=headset norewinds=1 rate=16000 channels=1")?;
        pactl("set-default-sink headset")?;
        let audio = start()?;
        assert!(is_on_device(&audio, 16_000), "{}", audio.output());
        // Higher than the headset's rate can carry.
        let high = r#"Patch(version: 1, output: "a", nodes: {"a": Oscillator(frequency: 11000, gain: 0.5)})"#;
        audio.load(bank("more", &[("high", high)]))?;
        let held = audio.play("high")?;
        pactl("set-default-sink t")?;
        wait_until(|| is_on_device(&audio, 48_000));
        assert_near(usual_pitch(&record(48_000, 0.3), 48_000), 11_000.0, 10.0);
        assert_eq!(held.state(), State::Playing);
        Ok(())
    })
}

#[test]
fn suspending_holds_the_clock_and_dropping_lets_go_of_the_device() -> Outcome {
    in_own_process("suspending_holds_the_clock_and_dropping_lets_go_of_the_device", || {
        let _server = server("rate=48000");
        let audio = start()?;
        let streams =
            || Command::new("pactl").args(["list", "short", "sink-inputs"]).output().unwrap().stdout.len();
        audio.play("tone")?;
        wait_until(|| audio.now() > 0.0 && streams() > 0);
        audio.suspend();
        wait_until(|| audio.output() == Output::Suspended && streams() == 0);
        let then = audio.now();
        sleep(Duration::from_millis(100));
        assert_eq!(audio.now(), then);
        audio.resume();
        assert_near(usual_pitch(&record(48_000, 0.3), 48_000), 1000.0, 0.1);
        drop(audio);
        wait_until(|| streams() == 0);
        Ok(())
    })
}

#[test]
fn a_play_that_ends_a_rest_keeps_its_attack() -> Outcome {
    in_own_process("a_play_that_ends_a_rest_keeps_its_attack", || {
        let _server = server("rate=48000 format=float32le");
        let audio = start()?;
        // Half a millisecond at full level, which a fade would leave under the recorder's threshold.
        let tick = r#"Patch(version: 1, output: "tick", nodes: {
            "tick": Envelope(start: 0.5, segments: [Hold(time: 0.0005), Step(to: 0.3), Hold(time: 60)])})"#;
        audio.load(bank("more", &[("tick", tick)]))?;
        wait_until(|| audio.now() > 0.0);
        audio.suspend();
        wait_until(|| audio.output() == Output::Suspended);
        audio.play("tick")?;
        let heard = std::thread::scope(|scope| {
            scope.spawn(|| {
                wait_until(|| fs::metadata(scratch("heard")).is_ok_and(|file| file.len() > 0));
                audio.resume();
            });
            record(48_000, 0.1)
        });
        assert_near(heard[0], 0.5, 0.001);
        Ok(())
    })
}

#[test]
fn a_buffer_that_keeps_running_dry_grows() -> Outcome {
    in_own_process("a_buffer_that_keeps_running_dry_grows", || {
        let server = server("rate=48000");
        let audio = Audio::start();
        audio.load(bank("test", &[("tone", &tone(""))]))?;
        let held = audio.play("tone")?;
        let stream = || {
            let listing =
                Command::new("pactl").args(["list", "short", "sink-inputs"]).output().unwrap().stdout;
            String::from_utf8_lossy(&listing).split_whitespace().next().map(str::to_owned)
        };
        // The server numbers its streams from 0, and a new buffer is a new stream.
        let stall = format!("kill -STOP {0}; sleep 0.1; kill -CONT {0}; sleep 0.05", server.0.id());
        wait_until(|| {
            Command::new("sh").args(["-c", &stall]).status().is_ok() && stream().is_some_and(|id| id != "0")
        });
        assert!(audio.stats().underruns >= 3 && held.state() == State::Playing);
        assert_near(usual_pitch(&record(48_000, 0.3), 48_000), 1000.0, 0.1);
        Ok(())
    })
}

#[test]
fn a_frozen_server_holds_up_no_voice() -> Outcome {
    in_own_process("a_frozen_server_holds_up_no_voice", || {
        let server = server("rate=16000");
        let audio = start()?;
        assert_eq!(audio.settings().rate, 48_000);
        let signal =
            |name: &str| Command::new("sh").args(["-c", &format!("kill -{name} {}", server.0.id())]).status();
        audio.play("tone")?;
        assert_near(usual_pitch(&record(48_000, 0.3), 48_000), 1000.0, 0.1);
        signal("STOP")?;
        wait_until(|| matches!(audio.output(), Output::Silent(_)));
        let short = audio.play("line")?;
        wait_until(|| short.has_ended());
        signal("CONT")?;
        assert_near(usual_pitch(&record(48_000, 0.3), 48_000), 1000.0, 0.1);
        Ok(())
    })
}

#[test]
fn the_game_lists_the_outputs_and_moves_its_sound_to_one() -> Outcome {
    in_own_process("the_game_lists_the_outputs_and_moves_its_sound_to_one", || {
        let _server = server("rate=44100");
        let add = ["load-module", "module-null-sink", "sink_name=other", "rate=96000", "channels=6"];
        assert!(Command::new("pactl").args(add).output()?.status.success());
        let audio = start()?;
        let held = audio.play("tone")?;
        let devices = Audio::devices()?;
        let other = devices.iter().find(|device| device.id.contains("other")).ok_or("it is not listed")?;
        assert!(other.channels == 6 && !other.is_default && devices.iter().any(|device| device.is_default));
        audio.set_device(other.id.as_str());
        wait_until(|| is_on_device(&audio, 96_000));
        audio.set_device(None);
        wait_until(|| is_on_device(&audio, 44_100));
        assert_near(usual_pitch(&record(44_100, 0.6), 44_100), 1000.0, 0.1);
        assert_eq!(held.state(), State::Playing);
        Ok(())
    })
}
