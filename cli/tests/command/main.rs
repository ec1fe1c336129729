//! The `patchcue` binary, as a user runs it.

mod bank;
mod build;
mod check;
mod export;
mod frozen;
mod ids;
#[cfg(target_os = "linux")]
mod limits;
#[cfg(target_os = "linux")]
mod manual;
mod matching;
#[cfg(target_os = "linux")]
mod play;
mod render;
#[cfg(unix)]
mod safety;

use std::f64::consts::TAU;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

/// A scratch folder to run in.
struct Desk(tempfile::TempDir);

struct Ran {
    status: i32,
    out: String,
    err: String,
}

struct Wav {
    spec: hound::WavSpec,
    samples: Vec<f64>,
}

/// A held sine of 1 kHz at half of full scale, or as its parameters say.
const TONE: &str = r#"Patch(version: 1, output: "out",
    params: {"hz": (default: 1000, min: 20, max: 8000), "wave": (choices: ["loud", "soft"])},
    nodes: {
        "level": Map(input: "$wave", to_min: 0.5, to_max: 0.1),
        "smooth": Slew(input: "level", rise: 0.01, fall: 0.01),
        "out": Oscillator(frequency: "$hz", gain: "smooth"),
    })"#;

fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name(path)
}

/// In order.
fn files_in(folder: &Path, extension: &str) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let mut paths: Vec<_> =
        paths.filter(|path| path.extension().is_some_and(|own| own == extension)).collect();
    paths.sort();
    paths
}

fn patch(nodes: &str) -> String {
    format!("Patch(version: 1, output: \"out\", nodes: {{\n{nodes}\n}})")
}

impl Desk {
    /// With `tone.ron` on it.
    fn new() -> Self {
        let desk = Self(tempfile::tempdir().unwrap());
        desk.write("tone.ron", TONE);
        desk
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, text: &str) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    /// What is in a folder, hidden files included.
    fn list(&self, folder: &str) -> Vec<String> {
        let entries = fs::read_dir(self.path(folder)).unwrap();
        let mut names =
            Vec::from_iter(entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()));
        names.sort();
        names
    }

    /// A line as a shell would split it, with `patchcue` for the binary under test.
    fn command(&self, line: &str) -> Command {
        let words =
            shlex::split(&line.replace("patchcue ", concat!("'", env!("CARGO_BIN_EXE_patchcue"), "' ")))
                .unwrap();
        let mut command = Command::new(&words[0]);
        command.args(&words[1..]).current_dir(self.0.path());
        command
    }

    fn run(&self, line: &str) -> Ran {
        Ran::of(&mut self.command(line))
    }

    #[track_caller]
    fn ok(&self, line: &str) -> Ran {
        let ran = self.run(line);
        assert_eq!(ran.status, 0, "{line}: {}{}", ran.out, ran.err);
        ran
    }

    #[track_caller]
    fn fails(&self, line: &str, status: i32, says: &str) {
        let ran = self.run(line);
        assert!(ran.status == status && ran.err.contains(says), "{line}: {}: {}", ran.status, ran.err);
    }

    fn wav(&self, name: &str) -> Wav {
        let reader = hound::WavReader::open(self.path(name)).unwrap();
        let spec = reader.spec();
        let scale = 2_f64.powi(i32::from(spec.bits_per_sample) - 1);
        let samples = match spec.sample_format {
            hound::SampleFormat::Float => reader.into_samples::<f32>().map(|x| x.unwrap().into()).collect(),
            hound::SampleFormat::Int => {
                reader.into_samples::<i32>().map(|x| f64::from(x.unwrap()) / scale).collect()
            }
        };
        Wav { spec, samples }
    }

    #[track_caller]
    fn render(&self, arguments: &str) -> Wav {
        self.ok(&format!("patchcue render {arguments} -o out.wav"));
        self.wav("out.wav")
    }
}

impl Ran {
    fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Self {
            status: output.status.code().unwrap_or(-1),
            out: text(&output.stdout),
            err: text(&output.stderr),
        }
    }
}

fn sine(hertz: f64, frame: usize, rate: u32) -> f64 {
    (TAU * hertz * frame as f64 / f64::from(rate)).sin()
}

fn rms(samples: &[f64]) -> f64 {
    (samples.iter().map(|x| x * x).sum::<f64>() / samples.len() as f64).sqrt()
}

fn peak(samples: impl IntoIterator<Item = f64>) -> f64 {
    samples.into_iter().fold(0.0, |peak, sample| peak.max(sample.abs()))
}
