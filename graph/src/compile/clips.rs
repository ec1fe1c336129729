//! The clips of a patch: decoded, captured, and chosen among.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock};

use indexmap::{IndexMap, IndexSet};
use patchcue_nodes::{BLOCK, Clip, ClipEntry, Clips, Field, Level, Role};

use super::Faults;
use super::flat::{Body, Flat, Held, Input};
use super::ops::{Channels, Patchbay};
use crate::limits::{MAX_CAPTURE_SECONDS, MAX_CAPTURES, MAX_MEMORY_BYTES};
use crate::plan::{Header, Program};
use crate::{Files, Plan, Scratch, Voice};

static SILENT: LazyLock<Arc<Clip>> = LazyLock::new(|| Clip::new(48_000.0, &[], None).into());

enum Entry {
    Clip(Arc<Clip>),
    Morph { sources: Vec<usize>, field: Field, amount: Channels },
}

#[derive(Default)]
pub(super) struct ClipStore {
    /// By node. A bypassed one has none, and is silent.
    entries: HashMap<usize, Entry>,
    files: IndexMap<String, Result<Arc<Clip>, String>>,
    bytes: usize,
    /// The state of all the voices that have rendered a capture. It is freed, but takes time to make.
    spent_bytes: usize,
}

fn nodes_of(wires: &[Input]) -> Vec<usize> {
    let mut nodes = Vec::new();
    wires.iter().for_each(|wire| wire.each_node(&mut |node| nodes.push(node)));
    nodes
}

fn render(plan: &Arc<Plan>, frames: usize) -> Clip {
    let mut channels = vec![Vec::new(); 1 + usize::from(plan.is_stereo())];
    let mut scratch = Scratch::new(plan, Level::new());
    let mut voice = Voice::new(plan.clone());
    voice.start(0);
    for start in (0..frames).step_by(BLOCK) {
        for (samples, wire) in channels.iter_mut().zip(voice.render(&mut scratch, 1.0, &[])) {
            samples.extend_from_slice(&wire.to_block().frames()[..BLOCK.min(frames - start)]);
        }
    }
    Clip::new(plan.rate() as f32, &channels[0], channels.get(1).map(Vec::as_slice))
}

impl ClipStore {
    /// Decodes every audio file, and checks that the captures in `order` are within their limit.
    pub fn read_files(flat: &Flat, order: &[usize], files: &dyn Files, faults: &mut Faults) -> Self {
        let mut store = Self::default();
        for (index, node) in flat.nodes.iter().enumerate() {
            let Body::Node(kind, fields) = &node.body else { continue };
            let (Role::File, [Held::Path(path)]) = (kind.role, &fields[..]) else { continue };
            let read = store.files.entry(path.clone()).or_insert_with(|| {
                let read = files.read_clip(path, MAX_MEMORY_BYTES.saturating_sub(store.bytes));
                read.inspect(|clip| store.bytes += clip.bytes())
            });
            match read {
                Ok(clip) => _ = store.entries.insert(index, Entry::Clip(clip.clone())),
                Err(cause) => faults.push(node.fault("path", format!("cannot read `{path}`: {cause}"))),
            }
        }

        let (mut count, mut seconds) = (0, 0.0);
        for node in order.iter().map(|&index| &flat.nodes[index]) {
            let Body::Node(kind, fields) = &node.body else { continue };
            let (Role::Capture, [_, Held::Number(length)]) = (kind.role, &fields[..]) else { continue };
            (count, seconds) = (count + 1, seconds + f64::from(*length));
            if count > MAX_CAPTURES || seconds as f32 > MAX_CAPTURE_SECONDS {
                faults.push(node.fault(
                    "length",
                    format!("captures are over the limit of {MAX_CAPTURE_SECONDS} seconds in all, or {MAX_CAPTURES} in number"),
                ));
                break;
            }
        }
        store
    }

    pub fn bytes(&self) -> usize {
        self.bytes
    }

    pub fn paths(&self) -> impl Iterator<Item = String> {
        self.files.keys().cloned()
    }

    /// Renders the clip of a `Capture`.
    pub fn capture(
        &mut self,
        node: usize,
        header: &Header,
        program: Program,
        seconds: f32,
        files: &dyn Files,
    ) -> Result<(), String> {
        let plan = Plan {
            header: header.clone(),
            program,
            files: Vec::new(),
            tapped_clips: Vec::new(),
            clip_bytes: 0,
        };
        let frames = (f64::from(seconds) * f64::from(header.rate)).round() as usize;
        self.bytes += Clip::bytes_for(frames * (1 + usize::from(plan.is_stereo())));
        self.spent_bytes = self.spent_bytes.saturating_add(plan.voice_bytes());
        if self.bytes.saturating_add(self.spent_bytes) > MAX_MEMORY_BYTES {
            return Err(format!(
                "clips and voice state are over the limit of {} MiB",
                MAX_MEMORY_BYTES >> 20
            ));
        }

        let plan = Arc::new(plan);
        self.entries.insert(node, Entry::Clip(files.capture(&|| render(&plan, frames))));
        Ok(())
    }

    pub fn morph(&mut self, node: usize, sources: &[Input], field: Field, amount: Channels) {
        self.entries.insert(node, Entry::Morph { sources: nodes_of(sources), field, amount });
    }

    /// All that `wires` can lead to, with a port in `bay` for each morph, and how many entries and
    /// choices that is.
    pub fn gather(&self, wires: &[Input], bay: &mut Patchbay) -> (Clips, usize) {
        let mut nodes = IndexSet::new();
        let wires = nodes_of(wires).into_iter().map(|node| nodes.insert_full(node).0).collect();
        let (mut entries, mut choices) = (Vec::new(), 0);
        while let Some(node) = nodes.get_index(entries.len()) {
            entries.push(match self.entries.get(node) {
                Some(Entry::Clip(clip)) => ClipEntry::Clip(clip.clone()),
                Some(Entry::Morph { sources, field, amount }) => {
                    choices += sources.len();
                    let sources = sources.iter().map(|&node| nodes.insert_full(node).0).collect();
                    ClipEntry::Morph { amount: bay.add(field, *amount), sources }
                }
                None => ClipEntry::Clip(SILENT.clone()),
            });
        }
        let count = entries.len() + choices;
        (Clips { entries, wires }, count)
    }

    /// The first clip that a wire leads to, if it is from a clip.
    pub fn first_of(&self, wire: &Input) -> Option<Arc<Clip>> {
        let &Input::Wire { mut node, .. } = wire else { return None };
        loop {
            match self.entries.get(&node)? {
                Entry::Clip(clip) => return Some(clip.clone()),
                Entry::Morph { sources, .. } => node = *sources.first()?,
            }
        }
    }
}
