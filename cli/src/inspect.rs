use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

use clap::Args;
use patchcue::Registry;
use patchcue::graph::{Param, Plan};
use patchcue_tools::analysis::{Inspection, NodeCost, inspect, picture};
use patchcue_tools::{
    DEFAULT_RATE, Error, Play, Progress, Recording, Source, find_patches, load_all, refuse_input_as_output,
    save,
};
use serde_json::{Value, json};

use crate::flags::{PlayFlags, rate};
use crate::{Outcome, terminal};

/// The most that a picture shows, in seconds.
const MAX_DRAWN: f64 = 120.0;
/// How many of one patch's nodes are listed by their cost.
const DEAREST_NODES: usize = 8;

#[derive(Args)]
pub struct Inspect {
    /// Patches, presets, or folders of them
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    /// Draw one patch's waveform and spectrogram
    #[arg(long, short = 'o', value_name = "OUT.png")]
    png: Option<PathBuf>,
    /// Print the figures as JSON
    #[arg(long)]
    json: bool,
    /// Frames a second
    #[arg(long, value_name = "HZ", default_value_t = DEFAULT_RATE, value_parser = rate)]
    rate: u32,
    #[command(flatten)]
    play: PlayFlags,
}

impl Inspect {
    pub fn run(self) -> Outcome {
        self.play.refuse_late_triggers()?;
        let sources =
            self.paths.iter().map(|path| find_patches(path)).collect::<Result<Vec<_>, _>>()?.concat();
        if self.png.is_some() && sources.len() > 1 {
            return Err(Error::Call(format!("`--png` draws one patch, and there are {}", sources.len())));
        }
        let plans = load_all(&sources, &Registry::default(), self.rate)?;
        let plays = Vec::from_iter(plans.iter().cloned().zip(self.play.plays(&plans)?));
        let found = terminal::with_bar(|progress| {
            let found = inspect(&plays, progress)?;
            self.png.iter().try_for_each(|png| draw(png, &sources[0], &plays[0], &found[0], progress))?;
            Ok::<_, Error>(found)
        })?;
        let rows = sources.iter().zip(&plays).zip(&found);
        // Timing the nodes takes as long again as timing the voice, so it is done only for a patch on its own.
        let nodes = if let [(plan, play)] = &plays[..] { NodeCost::measure(plan, play) } else { Vec::new() };
        let text = if self.json {
            let patches = rows.map(|((source, (plan, _)), found)| to_json(source, plan, found, &nodes));
            json!({"patches": Vec::from_iter(patches)}).to_string()
        } else {
            let mut lines = vec![
                "   length    peak  true peak  loudness  channels      cost      voice      clips  patch"
                    .into(),
            ];
            lines.extend(rows.map(|((source, (plan, _)), found)| row(source, plan, found)));
            if let [(plan, _)] = &plays[..] {
                lines.extend(
                    plan.params().iter().map(|(name, param)| format!("parameter {name:?}: {}", range(param))),
                );
                lines.extend(plan.triggers().iter().map(|name| format!("trigger {name:?}")));
                lines.extend(dearest_nodes(&nodes));
            }
            lines.join("\n")
        };
        terminal::print(text).map(|()| ExitCode::SUCCESS)
    }
}

fn draw(
    png: &Path,
    source: &Source,
    (plan, play): &(Arc<Plan>, Play),
    found: &Inspection,
    progress: &Progress,
) -> Result<(), Error> {
    refuse_input_as_output(plan.files(), [png])?;
    if png.extension().is_some_and(|extension| !extension.eq_ignore_ascii_case("png")) {
        return Err(Error::Call(format!(
            "the picture is a PNG file, so {} should end in `.png`",
            png.display()
        )));
    }
    let recording = Recording::render(plan, play, MAX_DRAWN, progress)?;
    let levels = found.levels;
    let part =
        if recording.is_cut_short { format!(" (the first {MAX_DRAWN} s are drawn)") } else { String::new() };
    let title = format!(
        "{}   {:.3} s{part}   peak {:.1} dBFS   {:.1} LUFS",
        source.name, levels.seconds, levels.peak, levels.loudness
    );
    picture(&recording, &title).and_then(|bytes| save(png, bytes)).map_err(Error::writing(png))
}

fn row(source: &Source, plan: &Plan, Inspection { levels, cost, .. }: &Inspection) -> String {
    let [voice, clips] = [cost.voice_bytes, cost.clip_bytes].map(|bytes| bytes.div_ceil(1024));
    format!(
        "{:7.3} s {:5.1} dB {:5.1} dBTP {:5.1} LUFS {:>7}  {:7.3} % {voice:6} KiB {clips:6} KiB  {}",
        levels.seconds,
        levels.peak,
        levels.true_peak,
        levels.loudness,
        if plan.is_stereo() { "stereo" } else { "mono" },
        cost.load * 100.0,
        source.path.replace(char::is_control, "\u{fffd}"),
    )
}

fn dearest_nodes(costs: &[NodeCost]) -> impl Iterator<Item = String> {
    let total: f64 = costs.iter().map(|cost| cost.load).sum();
    costs.iter().take(DEAREST_NODES).map(move |NodeCost { path, load, .. }| {
        let name = if path.is_empty() { "the output".into() } else { format!("node {path:?}") };
        format!("{:3.0}% of the cost: {name}", 100.0 * load / total)
    })
}

fn range(param: &Param) -> String {
    match param.choices.get(param.default as usize) {
        Some(default) => format!("one of {:?}, default {default:?}", param.choices),
        None => format!("{} to {}, default {}", param.min, param.max, param.default),
    }
}

/// The levels of silence are `null`.
fn to_json(
    source: &Source,
    plan: &Plan,
    Inspection { levels, cost, .. }: &Inspection,
    nodes: &[NodeCost],
) -> Value {
    let hundredths = |level: f32| (f64::from(level) * 100.0).round() / 100.0;
    let of_node = |node: &NodeCost| json!({"path": node.path, "cost_percent": node.load * 100.0});
    json!({
        "file": source.path,
        "seconds": levels.seconds,
        "channels": 1 + u8::from(plan.is_stereo()),
        "peak_dbfs": hundredths(levels.peak),
        "true_peak_dbtp": hundredths(levels.true_peak),
        "loudness_lufs": hundredths(levels.loudness),
        "cost_percent": cost.load * 100.0,
        "nodes": Vec::from_iter(nodes.iter().map(of_node)),
        "voice_bytes": cost.voice_bytes,
        "clip_bytes": cost.clip_bytes,
        "params": Vec::from_iter(plan.params().keys()),
        "triggers": plan.triggers(),
    })
}
