//! The clips of a patch: decoded, captured, and chosen among.

use std::sync::{Arc, LazyLock};

use indexmap::{IndexMap, IndexSet};
use patchcue_nodes::{BLOCK, Clip, ClipEntry, Clips, Field, Kind, Level, Role};

use super::ops::{Channels, OpGraph};
use crate::limits::{MAX_CAPTURE_SECONDS, MAX_CAPTURES, MAX_MEMORY_BYTES};
use crate::module::{Body, Held, Input};
use crate::{Decimal, Diagnostic, Files, Module, Plan, Scratch, Voice};

static SILENT: LazyLock<Arc<Clip>> = LazyLock::new(|| Clip::new(48_000.0, &[], None).into());

pub(super) fn silent() -> Arc<Clip> {
    SILENT.clone()
}

enum Entry {
    Clip(Arc<Clip>),
    Morph { sources: Vec<usize>, field: Field, amount: Channels },
}

pub(crate) struct ClipStore<'a> {
    files: &'a dyn Files,
    /// By node. A bypassed one has none, and is silent.
    entries: IndexMap<usize, Entry>,
    /// All that `files` has given, in order.
    clips: Vec<Arc<Clip>>,
    bytes: usize,
    /// The state of all the voices that have rendered a capture. It is freed, but takes time to make.
    spent_bytes: usize,
}

fn nodes_of(wires: &[Input]) -> impl Iterator<Item = usize> {
    wires.iter().flat_map(Input::nodes)
}

fn render(plan: &Arc<Plan>, frames: usize) -> Clip {
    let mut channels = vec![Vec::new(); 1 + usize::from(plan.is_stereo())];
    let mut scratch = Scratch::new(plan, Level::new());
    let mut voice = Voice::new(plan.clone());
    voice.start(0);
    // The clip may be played at any gain.
    voice.set_host_gain(patchcue_nodes::MAX_VALUE);
    for start in (0..frames).step_by(BLOCK) {
        for (samples, wire) in channels.iter_mut().zip(voice.render(&mut scratch, 1.0, &[])) {
            samples.extend_from_slice(&wire.to_block().frames()[..BLOCK.min(frames - start)]);
        }
    }
    Clip::new(plan.rate() as f32, &channels[0], channels.get(1).map(Vec::as_slice))
}

impl<'a> ClipStore<'a> {
    /// Decodes every audio file, and checks that the captures are within their limit.
    pub fn read_files(
        module: &Module,
        kinds: &[&'static Kind],
        files: &'a dyn Files,
        faults: &mut Vec<Diagnostic>,
    ) -> Self {
        let mut store = Self { files, entries: IndexMap::new(), clips: Vec::new(), bytes: 0, spent_bytes: 0 };
        let mut by_path = IndexMap::new();
        for (index, path) in module.file_nodes() {
            match by_path.entry(path).or_insert_with(|| store.read_file(path)) {
                Ok(clip) => _ = store.entries.insert(index, Entry::Clip(clip.clone())),
                Err(cause) => {
                    faults.push(module.fault(index, "path", format!("cannot read `{path}`: {cause}")))
                }
            }
        }

        let mut count = 0;
        let mut seconds = 0.0;
        for (index, node) in module.nodes.iter().enumerate() {
            let Body::Node { kind, fields } = &node.body else { continue };
            let (Role::Capture, [_, Held::Number(length)]) = (kinds[*kind].role, &fields[..]) else {
                continue;
            };
            count += 1;
            seconds += f64::from(*length);
            if count > MAX_CAPTURES || seconds as f32 > MAX_CAPTURE_SECONDS {
                let message = format!(
                    "captures are over the limit of {} seconds in all, or {MAX_CAPTURES} in number",
                    Decimal(MAX_CAPTURE_SECONDS)
                );
                faults.push(module.fault(index, "length", message));
                break;
            }
        }
        store
    }

    fn read_file(&mut self, path: &str) -> Result<Arc<Clip>, String> {
        let clip = self.files.read_clip(path, MAX_MEMORY_BYTES.saturating_sub(self.bytes))?;
        self.bytes += clip.bytes();
        self.clips.push(clip.clone());
        Ok(clip)
    }

    pub(super) fn into_clips(self) -> Vec<Arc<Clip>> {
        self.clips
    }

    /// Renders the clip of a `Capture`, whose input is the output of `plan`.
    pub(super) fn capture(&mut self, node: usize, plan: Plan, seconds: f32) -> Result<(), String> {
        let frames = (f64::from(seconds) * f64::from(plan.rate())).round() as usize;
        self.bytes += Clip::bytes_for(frames * (1 + usize::from(plan.is_stereo())));
        self.spent_bytes = self.spent_bytes.saturating_add(plan.voice_bytes());
        if self.bytes.saturating_add(self.spent_bytes) > MAX_MEMORY_BYTES {
            return Err(format!(
                "clips and voice state are over the limit of {} MiB",
                MAX_MEMORY_BYTES >> 20
            ));
        }

        let plan = Arc::new(plan);
        let clip = self.files.capture(&|| render(&plan, frames));
        self.clips.push(clip.clone());
        self.entries.insert(node, Entry::Clip(clip));
        Ok(())
    }

    pub(super) fn morph(&mut self, node: usize, sources: &[Input], field: Field, amount: Channels) {
        self.entries.insert(node, Entry::Morph { sources: nodes_of(sources).collect(), field, amount });
    }

    /// All that `wires` can lead to, with a port in `bay` for each morph, and how many entries and
    /// choices that is.
    pub(super) fn gather(&self, wires: &[Input], bay: &mut OpGraph) -> (Clips, usize) {
        let mut nodes = IndexSet::new();
        let wires = nodes_of(wires).map(|node| nodes.insert_full(node).0).collect();
        let mut entries = Vec::new();
        let mut choices = 0;
        while let Some(node) = nodes.get_index(entries.len()) {
            entries.push(match self.entries.get(node) {
                Some(Entry::Clip(clip)) => ClipEntry::Clip(clip.clone()),
                Some(Entry::Morph { sources, field, amount }) => {
                    choices += sources.len();
                    let sources = sources.iter().map(|&node| nodes.insert_full(node).0).collect();
                    ClipEntry::Morph { amount: bay.add(field, *amount), sources }
                }
                None => ClipEntry::Clip(silent()),
            });
        }
        let count = entries.len() + choices;
        (Clips { entries, wires }, count)
    }

    /// The first clip that a wire leads to, if it is from a clip.
    pub(super) fn first_of(&self, wire: &Input) -> Option<Arc<Clip>> {
        let mut node = wire.only_node()?;
        loop {
            match self.entries.get(&node)? {
                Entry::Clip(clip) => return Some(clip.clone()),
                Entry::Morph { sources, .. } => node = *sources.first()?,
            }
        }
    }
}
