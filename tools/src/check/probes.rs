//! What is watched as a patch plays: the nodes that its sound runs through, and what steers them.

use std::collections::HashMap;

use patchcue_graph::{Inlet, Resolved, Scaling, Site, Value};
use patchcue_nodes::{BLOCK, Block, Category, Flow, Unit};

use super::wiring::{OUTPUT, SoundPath};
use crate::analysis::dot;
use crate::script::Script;

/// Kinds whose output is their audio input times a level, so that the level can be read off.
const AMPLIFIERS: [&str; 3] = ["Envelope", "Gain", "Decibels"];
/// Below this power, an input does not show the level that it is multiplied by.
const FAINTEST: f32 = 1e-14;

pub struct Probes {
    pub taps: Vec<String>,
    /// The site and tap of each node that the sound runs through.
    pub heard: Vec<(usize, usize)>,
    pub controls: Vec<Control>,
}

/// A signal that steers a node which is heard. A step in it may be a click.
pub struct Control {
    pub site: usize,
    /// The node's own tap.
    pub tap: usize,
    /// The node's output is in proportion to it.
    pub is_gain: bool,
    /// It is the node's output divided by the sum, and not the sum itself.
    is_ratio: bool,
    constant: f32,
    /// The tap of each wire in the sum, and how it is scaled.
    terms: Vec<(usize, Option<Scaling>)>,
}

impl Probes {
    pub fn new(wiring: &Resolved) -> Self {
        let mut taps = Vec::new();
        let mut indices = HashMap::new();
        let mut tap_of = |wire: String| {
            *indices.entry(wire.clone()).or_insert_with(|| {
                taps.push(wire);
                taps.len() - 1
            })
        };
        let mut heard = Vec::new();
        let mut controls = Vec::new();
        for ((index, site), is_heard) in
            wiring.sites().iter().enumerate().zip(wiring.upstream(OUTPUT, Site::passes))
        {
            if !is_heard || index == OUTPUT {
                continue;
            }
            let tap = tap_of(wiring.path(index));
            heard.push((index, tap));
            let is_ratio = AMPLIFIERS.contains(&site.kind_name());
            let is_watched =
                |inlet: &&Inlet| if is_ratio { site.passes(inlet) } else { can_click(site, inlet) };
            controls.extend(site.inlets.iter().filter(is_watched).map(|inlet| {
                Control {
                    site: index,
                    tap,
                    is_gain: is_ratio || is_gain(site, inlet),
                    is_ratio,
                    constant: inlet.constant,
                    terms: inlet
                        .addends
                        .iter()
                        .map(|term| (tap_of(wiring.wire_path(term.wire)), term.scaling))
                        .collect(),
                }
            }));
        }
        Self { taps, heard, controls }
    }
}

/// A step in a source's pitch is a new note, and leaves its wave unbroken.
fn can_click(site: &Site, inlet: &Inlet) -> bool {
    let Some(kind) = site.active_kind() else { return false };
    let is_pitch = matches!(inlet.field.unit, Unit::Hertz | Unit::Cents | Unit::Semitones | Unit::PerSecond)
        || inlet.field.name == "size";
    site.follows(inlet)
        && !inlet.wires.is_empty()
        && inlet.field.flow != Flow::Audio
        && !(kind.category == Category::Source && is_pitch)
        && (kind.name != "Math" || is_gain(site, inlet))
}

fn is_gain(site: &Site, inlet: &Inlet) -> bool {
    inlet.field.flow == Flow::Level
        || site.kind_name() == "Math"
            && matches!(site.setting("op"), Some(Value::Name(op)) if op == "Multiply")
}

impl Control {
    /// Appends its value in each `cell` frames of the latest block: NaN where that does not show.
    pub fn read(&self, script: &Script, cell: usize, values: &mut Vec<f32>) {
        let mut sum = Block::filled(self.constant);
        for &(tap, scaling) in &self.terms {
            let Some(scaling) = scaling else {
                add_tap(script, tap, &mut sum);
                continue;
            };
            for (sum, &source) in sum.frames_mut().iter_mut().zip(tapped(script, tap).frames()) {
                *sum += scaling.at(source);
            }
        }
        let cells = sum.frames().chunks_exact(cell);
        if !self.is_ratio {
            return values.extend(cells.map(|frames| frames[0]));
        }
        let output = tapped(script, self.tap);
        values.extend(cells.zip(output.frames().chunks_exact(cell)).map(|(input, output)| {
            match dot(input, input) {
                power if power > FAINTEST => dot(input, output) / power,
                _ => f32::NAN,
            }
        }));
    }
}

/// The mean of a tap's channels in the latest block.
pub fn tapped(script: &Script, tap: usize) -> Block {
    let mut block = Block::SILENT;
    add_tap(script, tap, &mut block);
    block
}

fn add_tap(script: &Script, tap: usize, sum: &mut Block) {
    let Some([left, right]) = script.voice.tap(&script.scratch, tap) else { return };
    let (wires, weight) =
        if std::ptr::eq(left, right) { (&[left][..], 1.0) } else { (&[left, right][..], 0.5) };
    for wire in wires {
        let sum = &mut sum.frames_mut()[..BLOCK];
        let steady = wire.steady().unwrap_or(0.0) * weight;
        match wire.block() {
            Some(block) => sum.iter_mut().zip(block.frames()).for_each(|(sum, frame)| *sum += frame * weight),
            None => sum.iter_mut().for_each(|sum| *sum += steady),
        }
    }
}
