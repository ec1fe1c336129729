//! Ten times the job should take no more than twelve times as long.

use patchcue::Level;

use crate::offline::{self, CALLBACK, OfflineRuntime, RATE};
use crate::table::{Table, Target};
use crate::{Options, Result, timing};

/// A patch of so many nodes, in branches of four that sound for ever.
fn branches(nodes: usize) -> String {
    let branch = |i| {
        format!(
            r#""lfo{i}": Oscillator(frequency: (min: 1, max: 3), gain: 300),
            "saw{i}": Oscillator(shape: Saw, frequency: (min: 100, max: 200)),
            "tone{i}": Biquad(input: "saw{i}", frequency: [900, "lfo{i}"]),
            "level{i}": Envelope(input: "tone{i}", segments: [Line(to: 0.01, time: 0.01)]),"#
        )
    };
    let outputs: Vec<_> = (0..nodes / 4).map(|i| format!("level{i}")).collect();
    patch(&(0..nodes / 4).map(branch).collect::<String>(), &format!("{outputs:?}"), (4000 / nodes).max(1))
}

fn cloud(grains: usize) -> String {
    let nodes = format!(
        r#""hiss": Noise(), "clip": Capture(input: "hiss"),
        "cloud": Grains(source: "clip", size: 0.1, density: {}, pitch_scatter: 3)"#,
        grains * 10
    );
    patch(&nodes, "\"cloud\"", 8)
}

fn patch(nodes: &str, output: &str, limit: usize) -> String {
    format!("Patch(version: 1, voices: (limit: {limit}), output: {output}, nodes: {{ {nodes} }})")
}

pub fn load_seconds(nodes: usize) -> Result<f64> {
    let (text, mut outcome) = (branches(nodes), Ok(()));
    let seconds = timing::seconds(|| outcome = offline::compile(&text, &[]).map(drop));
    outcome.map(|()| seconds)
}

/// A runtime in which voices have been sounding for a while.
fn sounding(level: Level, text: &str, voices: usize) -> Result<OfflineRuntime> {
    let mut runtime = OfflineRuntime::new(level)?;
    runtime.play(&offline::compile(text, &[])?, voices)?;
    runtime.run(16);
    Ok(runtime)
}

fn callbacks(seconds: usize) -> usize {
    seconds * RATE as usize / CALLBACK
}

/// The memory that the process holds, where the system tells.
fn resident_kib() -> Option<f64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    status.lines().find_map(|line| line.strip_prefix("VmRSS:")?.strip_suffix("kB")?.trim().parse().ok())
}

pub fn report(options: &Options) -> Result<()> {
    let (level, mut table) = (options.level()?, Table::of_figures());
    let render = |text: String, voices, seconds| Ok(sounding(level, &text, voices)?.run(callbacks(seconds)));
    let mut compare = |name: &str, size: usize, time: &dyn Fn(usize) -> Result<f64>| {
        let times = timing::best_of(options.rounds, &[size, 10 * size], |&size| time(size))?;
        let name = format!("{} {name} over {size}", 10 * size);
        table.figure(&name, times[1] / times[0], "×", Target::AtMost(12.0));
        Result::Ok(())
    };
    compare("voices", 100, &|voices| render(branches(4), voices, 1))?;
    compare("nodes", 400, &|nodes| render(branches(nodes), 1, 1))?;
    compare("nodes to load", 400, &load_seconds)?;
    compare("grains", 25, &|grains| render(cloud(grains), 8, 1))?;
    compare("seconds", 60, &|seconds| render(branches(4), 1, seconds))?;

    let mut runtime = sounding(level, &branches(4), 1)?;
    let before = resident_kib();
    runtime.run(callbacks(3600));
    if let Some((before, after)) = before.zip(resident_kib()) {
        table.figure("Growth of memory over an hour's sound", after - before, " KiB", Target::AtMost(64.0));
    }
    table.print("### Scaling");
    Ok(())
}
