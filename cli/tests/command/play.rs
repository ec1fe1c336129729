//! `play`, against a sound server of the test's own.

use std::fs::File;
use std::process::{Child, Command, Stdio};
use std::thread::sleep;
use std::time::Duration;

use super::{Desk, Ran};

/// Ends with the test, however that ends.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

/// A command that can reach no device but the desk's server.
fn private(desk: &Desk, line: &str) -> Command {
    desk.write("alsa.conf", "");
    let mut command = desk.command(line);
    command
        .env("HOME", desk.path(""))
        .env("XDG_RUNTIME_DIR", desk.path(""))
        .env("ALSA_CONFIG_PATH", desk.path("alsa.conf"));
    command
        .env("DBUS_SESSION_BUS_ADDRESS", "disabled:")
        .env_remove("XDG_CONFIG_HOME")
        .env_remove("PULSE_COOKIE");
    command.env("PULSE_SERVER", format!("unix:{}", desk.path("sock").display()));
    command
}

fn wait_until(what: &str, is_ready: impl Fn() -> bool) {
    assert!(
        (0..1500).any(|_| is_ready() || {
            sleep(Duration::from_millis(20));
            false
        }),
        "{what}"
    );
}

#[test]
fn a_tone_reaches_a_real_sound_server_at_its_pitch() {
    let desk = Desk::new();
    let server = format!(
        "pulseaudio -n --exit-idle-time=-1 --use-pid-file=no --disable-shm \
         -L 'module-null-sink sink_name=t rate=44100 format=float32le norewinds=1' \
         -L 'module-native-protocol-unix socket={} auth-anonymous=1'",
        desk.path("sock").display()
    );
    let _server = Running(private(&desk, &server).stderr(Stdio::null()).spawn().expect("pulseaudio"));
    wait_until("the server starts", || Ran::of(&mut private(&desk, "pactl info")).status == 0);
    let mut record =
        private(&desk, "parec -d t.monitor --format=float32le --rate=44100 --channels=1 --latency-msec=20");
    let _recorder = Running(record.stdout(File::create(desk.path("heard")).unwrap()).spawn().unwrap());
    wait_until("the recording starts", || !desk.read("heard").is_empty());

    let played = Ran::of(&mut private(&desk, "patchcue play tone.ron --set hz=523.25 --hold 1"));
    assert_eq!(played.status, 0, "{}", played.err);
    let heard = || {
        Vec::from_iter(
            desk.read("heard").as_chunks().0.iter().map(|bytes| f64::from(f32::from_le_bytes(*bytes))),
        )
    };
    wait_until("the recording ends", || heard().iter().rev().take(2000).all(|&sample| sample == 0.0));
    let heard = heard();
    let rises = heard.windows(2).enumerate().filter(|(_, pair)| pair[0] < 0.0 && pair[1] >= 0.0);
    let times = Vec::from_iter(rises.map(|(frame, pair)| frame as f64 + pair[0] / (pair[0] - pair[1])));
    // The median passes over any gap that a busy machine leaves.
    let mut periods = Vec::from_iter(times.windows(2).map(|pair| pair[1] - pair[0]));
    periods.sort_by(f64::total_cmp);
    assert!((500..540).contains(&periods.len()), "{} cycles", periods.len());
    let hertz = 44_100.0 / periods[periods.len() / 2];
    assert!((hertz - 523.25).abs() < 0.05, "{hertz}");
}

#[test]
fn with_no_device_it_says_so_and_fails() {
    let desk = Desk::new();
    let played = Ran::of(&mut private(&desk, "patchcue play tone.ron"));
    assert!(played.status == 1 && played.err.contains("no audio device"), "{}", played.err);
}
