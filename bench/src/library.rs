//! The patches of the library: what they cost to play, to load and to keep.

use std::path::Path;
use std::sync::Arc;

use patchcue::graph::{Compiler, Document, Patch, Plan, Resolved, VoiceRules};
use patchcue::{Bank, Registry};

use crate::offline::{self, CALLBACK, OfflineRuntime, RATE};
use crate::table::{Table, Target, number};
use crate::{Options, Result, scaling, timing};

const VOICES: usize = 32;
/// The kinds that hold delay lines or grains.
const LARGE_KINDS: [&str; 11] = [
    "Bubbles",
    "Chorus",
    "Convolution",
    "Delay",
    "Feedback",
    "Flanger",
    "Grains",
    "PitchShifter",
    "Pluck",
    "Reflections",
    "Reverb",
];

pub struct LibraryPatch {
    pub name: String,
    pub plan: Arc<Plan>,
    path: String,
}

/// Those in a folder that make a sound of their own, which a bus effect does not.
pub fn patches(folder: &Path, options: &Options) -> Result<Vec<LibraryPatch>> {
    let bank = Bank::folder(folder);
    let registry = Registry::default();
    let cues = bank.cues().map_err(|error| format!("{}: {error}", folder.display()))?;
    let mut patches = Vec::new();
    for (name, path) in cues.into_iter().filter(|(name, _)| options.wants(name)) {
        let resolved = Resolved::load(&registry, &bank, &path);
        if resolved.root().patch().nodes.values().all(|node| node.kind != "Input") {
            let plan = Compiler::new(&registry, &bank, RATE).load(&path)?.into();
            patches.push(LibraryPatch { name, plan, path });
        }
    }
    Ok(patches)
}

impl LibraryPatch {
    /// Whether it has a node of one of these kinds, in any subpatch too.
    pub fn uses(&self, folder: &Path, kinds: &[&str]) -> bool {
        let read = |file| std::fs::read_to_string(folder.join(file)).ok();
        let mut texts = self.plan.files().iter().filter_map(read);
        texts.any(|text| kinds.iter().any(|kind| text.contains(&format!(": {kind}("))))
    }

    /// The same patch with other rules for its voices.
    pub fn with_rules(&self, folder: &Path, voices: VoiceRules) -> Result<Self> {
        let bank = Bank::folder(folder);
        let registry = Registry::default();
        let root = Resolved::load(&registry, &bank, &self.path);
        let patch = Patch { voices, ..Patch::clone(root.root().patch()) };
        let plan = Compiler::new(&registry, &bank, RATE)
            .compile(&Document::Patch(patch.into()), root.root().file())?;
        Ok(Self { name: self.name.clone(), plan: plan.into(), path: self.path.clone() })
    }

    /// The mean over the life of a voice.
    fn cost(&self, options: &Options) -> Result<f64> {
        let mut runtime = OfflineRuntime::new(options.level()?)?;
        runtime.play(&self.plan, VOICES)?;
        let (seconds, sounded) = runtime.run_out(VOICES);
        Ok(offline::cost(seconds, sounded, CALLBACK))
    }
}

pub fn report_costs(options: &Options) -> Result<()> {
    let patches = patches(&options.patches, options)?;
    let costs = timing::best_of(options.rounds, &patches, |patch| patch.cost(options))?;
    let mut rows: Vec<_> = patches.iter().zip(costs).collect();
    rows.sort_by(|a, b| b.1.total_cmp(&a.1));
    let mut table = Table::new(["Patch", "Cost", "Kernels", "Bytes a voice"]);
    for (LibraryPatch { name, plan, .. }, cost) in rows {
        table.row([
            name.clone(),
            number(cost),
            plan.step_count().to_string(),
            plan.voice_bytes().to_string(),
        ]);
    }
    table.print(
        "### Library patches\n\nNanoseconds for each voice and frame, with parameters at their defaults.",
    );
    Ok(())
}

pub fn report_loading(options: &Options) -> Result<()> {
    let folder = &options.patches;
    let patches = patches(folder, options)?;
    let bank = Bank::folder(folder);
    let registry = Registry::default();
    let compiler = Compiler::new(&registry, &bank, RATE);
    let mut table = Table::of_figures();

    let plain: Vec<_> = patches.iter().filter(|patch| patch.plan.clip_bytes() == 0).collect();
    let load = |patch: &&LibraryPatch| Ok(timing::seconds(|| drop(compiler.load(&patch.path))) * 1e6);
    let times = timing::best_of(options.rounds * 4, &plain, load)?;
    spread(&mut table, "Load a patch without clips", &plain, &times, " µs", 500.0);
    let largest = timing::best_of(options.rounds, &[4096], |&nodes| scaling::load_seconds(nodes))?;
    table.figure("Load 4,096 nodes", largest[0] * 1e3, " ms", Target::AtMost(100.0));

    let small: Vec<_> = patches.iter().filter(|patch| !patch.uses(folder, &LARGE_KINDS)).collect();
    let sizes: Vec<_> = small.iter().map(|patch| patch.plan.voice_bytes() as f64 / 1024.0).collect();
    spread(&mut table, "A voice without delay lines or grains", &small, &sizes, " KiB", 2.0);
    table.print("### Loading and memory");
    Ok(())
}

/// Adds the median and the worst of a figure that each patch has.
fn spread(table: &mut Table, name: &str, patches: &[&LibraryPatch], values: &[f64], unit: &str, most: f64) {
    let Some((worst, &value)) = patches.iter().zip(values).max_by(|a, b| a.1.total_cmp(b.1)) else { return };
    let (median, within) =
        (timing::percentile(values, 0.5), values.iter().filter(|&&value| value <= most).count());
    let label = format!("{name}: median of {}, {within} within the target", values.len());
    table.figure(&label, median, unit, Target::AtMost(most));
    table.figure(&format!("The worst, `{}`", worst.name), value, unit, Target::AtMost(most));
}
