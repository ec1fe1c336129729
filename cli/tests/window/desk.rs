//! Real windows and a real sound server, for any test that needs them. They take Xvfb, xdotool and PulseAudio.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};

pub struct Process(pub Child);

impl Drop for Process {
    fn drop(&mut self) {
        _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

/// A display, a sound server and a home that nothing else uses.
pub struct Desk {
    servers: Vec<Process>,
    display: String,
    folder: tempfile::TempDir,
}

impl Desk {
    pub fn new() -> Self {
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

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn command(&self, line: &str) -> Command {
        let mut words = line.split(' ');
        let mut command = Command::new(match words.next().unwrap() {
            ours @ ("patchcue" | "asteroids") => built(ours),
            other => other.into(),
        });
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

    pub fn has_window(&self, title: &str) -> bool {
        self.command(&format!("xdotool search --onlyvisible --name {title} windowfocus"))
            .status()
            .unwrap()
            .success()
    }

    pub fn edit(&self, line: &str, title: &str) -> Process {
        let editor = Process(self.command(line).stderr(Stdio::inherit()).spawn().unwrap());
        wait_until("the window", || self.has_window(title));
        sleep(Duration::from_secs(1));
        editor
    }

    /// Each step gets time for a frame of its own, even from a software renderer on a busy machine.
    pub fn act(&self, steps: &str) {
        for step in steps.split(", ") {
            assert!(self.command(&format!("xdotool {step}")).status().unwrap().success());
            sleep(Duration::from_millis(400));
        }
    }

    /// Starts to keep all that is played, for [`heard`](Self::heard).
    pub fn record(&self) -> Process {
        let mut parec =
            self.command("parec -d t.monitor --format=float32le --rate=48000 --channels=1 --latency-msec=20");
        Process(parec.stdout(File::create(self.path("heard")).unwrap()).spawn().unwrap())
    }

    pub fn heard(&self) -> Vec<f32> {
        fs::read(self.path("heard")).unwrap().as_chunks().0.iter().copied().map(f32::from_le_bytes).collect()
    }

    pub fn holds(&self, file: &str, text: &str) -> bool {
        fs::read_to_string(self.path(file)).is_ok_and(|content| content.contains(text))
    }
}

#[track_caller]
pub fn wait_until(what: &str, is_so: impl Fn() -> bool) {
    let started = Instant::now();
    while !is_so() {
        assert!(started.elapsed() < Duration::from_secs(60), "waited in vain for {what}");
        sleep(Duration::from_millis(50));
    }
}

/// A program of this workspace, which is in the folder above the test's own.
fn built(name: &str) -> PathBuf {
    let program = std::env::current_exe().unwrap().parent().unwrap().with_file_name(name);
    assert!(program.exists(), "`{name}` is not built: run the tests with `scripts/test`");
    program
}

/// How far the samples are from being a sine of this pitch, at any level and phase.
pub fn roughness(samples: &[f32], hertz: f32) -> f32 {
    let twice_cosine = 2.0 * (std::f32::consts::TAU * hertz / 48_000.0).cos();
    samples.windows(3).map(|x| (x[2] - twice_cosine * x[1] + x[0]).abs()).fold(0.0, f32::max)
}
