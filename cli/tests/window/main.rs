//! The editor in a real window, with a real sound server. It needs Xvfb, xdotool and PulseAudio.
#![cfg(all(feature = "editor", target_os = "linux"))]

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};

use patchcue::{Audio, Settings};

struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

/// A display, a sound server and a home that nothing else uses.
struct Desk {
    servers: Vec<Process>,
    display: String,
    folder: tempfile::TempDir,
}

impl Desk {
    fn new() -> Self {
        let mut desk =
            Self { servers: Vec::new(), display: String::new(), folder: tempfile::tempdir().unwrap() };
        let mut x = desk
            .command("Xvfb -displayfd 1 -noreset -nolisten tcp -screen 0 1500x900x24")
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        BufReader::new(x.stdout.take().unwrap()).read_line(&mut desk.display).unwrap();
        let socket =
            format!("module-native-protocol-unix socket={} auth-anonymous=1", desk.path("socket").display());
        let mut pulse =
            desk.command("pulseaudio -n --exit-idle-time=-1 --use-pid-file=no --disable-shm --realtime=no");
        pulse.args([
            "-L",
            "module-null-sink sink_name=t rate=48000 format=float32le norewinds=1",
            "-L",
            &socket,
        ]);
        desk.servers = vec![Process(x), Process(pulse.spawn().unwrap())];
        fs::write(desk.path("alsa.conf"), "").unwrap();
        wait_until("the sound server", || desk.path("socket").exists());
        desk
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn command(&self, line: &str) -> Command {
        let mut words = line
            .split(' ')
            .map(|word| if word == "patchcue" { env!("CARGO_BIN_EXE_patchcue") } else { word });
        let mut command = Command::new(words.next().unwrap());
        command.args(words).current_dir(self.folder.path()).stderr(Stdio::null());
        command.envs(["HOME", "XDG_RUNTIME_DIR", "XDG_DATA_HOME"].map(|key| (key, self.folder.path())));
        command
            .env("DISPLAY", format!(":{}", self.display.trim()))
            // As on a Wayland desktop, where only a window that takes X11 is told of dropped files.
            .env("WAYLAND_DISPLAY", "wayland-0")
            .env_remove("XDG_CONFIG_HOME")
            .env_remove("PULSE_COOKIE");
        command.env("PULSE_SERVER", format!("unix:{}", self.path("socket").display()));
        command.env("ALSA_CONFIG_PATH", self.path("alsa.conf")).env("DBUS_SESSION_BUS_ADDRESS", "disabled:");
        command
    }

    fn has_window(&self, title: &str) -> bool {
        self.command(&format!("xdotool search --onlyvisible --name {title} windowfocus"))
            .status()
            .unwrap()
            .success()
    }

    fn edit(&self, line: &str, title: &str) -> Process {
        let editor = Process(self.command(line).stderr(Stdio::inherit()).spawn().unwrap());
        wait_until("the window", || self.has_window(title));
        sleep(Duration::from_secs(1));
        editor
    }

    /// Each step gets time for a frame of its own, even from a software renderer on a busy machine.
    fn act(&self, steps: &str) {
        for step in steps.split(", ") {
            assert!(self.command(&format!("xdotool {step}")).status().unwrap().success());
            sleep(Duration::from_millis(400));
        }
    }

    fn holds(&self, file: &str, text: &str) -> bool {
        fs::read_to_string(self.path(file)).is_ok_and(|content| content.contains(text))
    }
}

#[track_caller]
fn wait_until(what: &str, is_so: impl Fn() -> bool) {
    let started = Instant::now();
    while !is_so() {
        assert!(started.elapsed() < Duration::from_secs(60), "waited in vain for {what}");
        sleep(Duration::from_millis(50));
    }
}

/// Whether some twentieth of a second is a loud sine of this pitch.
fn has_tone(samples: &[f32], hertz: f32) -> bool {
    let twice_cosine = 2.0 * (std::f32::consts::TAU * hertz / 48_000.0).cos();
    let is_sine = |part: &[f32]| part.windows(3).all(|x| (x[2] - twice_cosine * x[1] + x[0]).abs() < 1e-4);
    samples.chunks_exact(2400).any(|part| part.iter().any(|&sample| sample > 0.5) && is_sine(part))
}

#[test]
fn a_cue_is_built_heard_saved_and_survives_a_kill() {
    let desk = Desk::new();
    fs::create_dir(desk.path("sounds")).unwrap();
    let editor = desk.edit("patchcue edit sounds/beep.ron", "^beep.-.Patchcue");
    desk.act("mousemove 500 300, type osc, key Return");
    desk.act("mousemove 581 300, mousedown 1, mousemove 800 340, mousemove 1113 309, mouseup 1");
    desk.act("mousemove 535 370, click 1, type A5, key Return");

    let mut parec =
        desk.command("parec -d t.monitor --format=float32le --rate=48000 --channels=1 --latency-msec=20");
    let _recorder = Process(parec.stdout(File::create(desk.path("heard")).unwrap()).spawn().unwrap());
    desk.act("keydown space");
    wait_until("880 Hz", || {
        let bytes = fs::read(desk.path("heard")).unwrap();
        has_tone(&Vec::from_iter(bytes.as_chunks().0.iter().copied().map(f32::from_le_bytes)), 880.0)
    });
    desk.act("keyup space, key ctrl+s");
    wait_until("the save", || desk.holds("sounds/beep.ron", "Oscillator(frequency: 880)"));

    let (audio, mut renderer) = Audio::new(Settings::default()).unwrap();
    audio.load(desk.path("sounds")).unwrap();
    audio.play("beep").unwrap();
    let mut played = vec![0.0; 48_000];
    renderer.fill(&mut played, 1);
    assert!(has_tone(&played, 880.0) && !has_tone(&played, 830.0));

    desk.act("click 1, type 1.2k, key Return");
    let drafts = || {
        fs::read_dir(desk.path("patchcue/recovery"))
            .unwrap()
            .flatten()
            .map(|entry| entry.path().join("drafts.json"))
    };
    wait_until("the draft", || drafts().any(|file| desk.holds(&file.to_string_lossy(), "1200")));
    drop(editor);
    assert!(desk.holds("sounds/beep.ron", "880"));
    let mut editor = desk.edit("patchcue", "^beep[*]");
    desk.act("key ctrl+s, key ctrl+q");
    wait_until("the recovered edit", || desk.holds("sounds/beep.ron", "Oscillator(frequency: 1200)"));
    wait_until("the window to close", || !desk.has_window("Patchcue"));
    assert!(editor.0.wait().unwrap().success());
}
