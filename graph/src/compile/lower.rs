//! Builds the kernels of each node, working out which signals are stereo and what bounds they have.

use std::collections::HashMap;
use std::sync::Arc;

use patchcue_nodes::dsp::Random;
use patchcue_nodes::host::SUM;
use patchcue_nodes::{Bounds, Clip, Field, Form, Item, Kind, Role, Setting};

use super::clips::ClipStore;
use super::flat::{Body, Flat, FlatNode, Held, Input};
use super::ops::{Channel, Channels, Op, Patchbay, Tie};
use super::{Compiler, Faults, Stop};
use crate::Diagnostic;
use crate::limits::MAX_ITEMS;
use crate::plan::Header;

pub(super) struct Lowered {
    pub ops: Vec<Op>,
    pub output: Channels,
    pub taps: Vec<Option<Channels>>,
    pub tapped_clips: Vec<Option<Arc<Clip>>>,
}

struct Lowering<'a> {
    header: &'a Header,
    clips: &'a mut ClipStore,
    ops: Vec<Op>,
    /// The signals of each node that is done.
    outputs: Vec<Vec<Channels>>,
    clip_entries: usize,
    /// Gives each sum a key from that of the node which reads it, so that its fades survive an edit.
    sum_keys: Random,
}

pub(super) fn lower(
    compiler: &Compiler,
    header: &Header,
    flat: &Flat,
    order: &[usize],
    clips: &mut ClipStore,
    faults: &mut Faults,
) -> Result<Lowered, Stop> {
    let mut lowering = Lowering {
        header,
        clips,
        ops: Vec::new(),
        outputs: vec![Vec::new(); flat.nodes.len()],
        clip_entries: 0,
        sum_keys: Random::default(),
    };
    // State follows the seed, so it survives a rename. Nodes that share a seed are told apart by turn.
    let mut turns = HashMap::new();
    let turn_of = |node: &FlatNode| *turns.entry(node.seed_key).and_modify(|turn| *turn += 1).or_insert(0);
    let turns: Vec<u64> = flat.nodes.iter().map(turn_of).collect();
    for &index in order {
        let node = &flat.nodes[index];
        let state_key = Random::new(node.seed_key).fork(turns[index]).bits();
        lowering.sum_keys = Random::new(state_key);
        match lowering.node(compiler, index, node, state_key) {
            Ok(outputs) => lowering.outputs[index] = outputs,
            Err(fault) => faults.push(*fault),
        }
        if lowering.clip_entries > MAX_ITEMS {
            faults.push(node.fault(
                "source",
                format!("nodes choose among more than the limit of {MAX_ITEMS} clips in all"),
            ));
            break;
        }
    }
    if !faults.is_empty() {
        return Err(Stop);
    }

    lowering.sum_keys = Random::default();
    let output = lowering.on_wires(&flat.output);
    let tapped_clips: Vec<_> = flat.taps.iter().map(|tap| lowering.clips.first_of(tap)).collect();
    let taps = flat
        .taps
        .iter()
        .zip(&tapped_clips)
        .map(|(tap, clip)| clip.is_none().then(|| lowering.on_wires(tap)))
        .collect();
    Ok(Lowered { ops: lowering.ops, output, taps, tapped_clips })
}

impl Lowering<'_> {
    fn node(
        &mut self,
        compiler: &Compiler,
        index: usize,
        node: &FlatNode,
        state_key: u64,
    ) -> Result<Vec<Channels>, Box<Diagnostic>> {
        let (kind, fields) = match &node.body {
            Body::Alias(input, range) => return Ok(vec![self.clamped(input, *range)]),
            Body::Node(kind, fields) => (*kind, fields),
        };
        match (kind.role, &fields[..]) {
            (Role::Kernel(build), _) => {
                let bay = self.connect(kind, fields);
                let built = bay.build(kind, build, self.header, (node.seed_key, state_key), &mut self.ops);
                return built.map_err(|problem| Box::new(node.fault(problem.field, problem.message)));
            }
            (Role::Capture, [Held::Input(input), Held::Number(seconds)]) => {
                let signal = self.on_wires(input);
                let program =
                    super::schedule::schedule(&self.ops, self.header, &signal, &[], compiler.optimises);
                let captured = self.clips.capture(index, self.header, program, *seconds, compiler.files);
                captured.map_err(|message| Box::new(node.fault("length", message)))?;
            }
            (Role::Morph, [Held::Inputs(sources), Held::Input(amount)]) => {
                let amount = self.signal(amount);
                self.clips.morph(index, sources, kind.fields[1], amount);
            }
            _ => {}
        }
        Ok(Vec::new())
    }

    fn connect(&mut self, kind: &Kind, fields: &[Held]) -> Patchbay {
        let mut bay = Patchbay::new(kind);
        for (field, held) in kind.fields.iter().zip(fields) {
            match (held, field.form) {
                (Held::Input(input), _) => bay.connect(field, self.signal(input)),
                (Held::Inputs(wires), Form::Clip | Form::Clips) => {
                    let (clips, entries) = self.clips.gather(wires, &mut bay);
                    self.clip_entries += entries;
                    bay.settings[field.index] = Setting::Clips(clips);
                }
                (Held::Inputs(inputs), _) => {
                    bay.connect_list(field, inputs.iter().map(|input| self.signal(input)))
                }
                (Held::Items(items), Form::Items(kinds)) => {
                    let items = items.iter().map(|(kind, inputs)| {
                        let ports = kinds[*kind]
                            .fields
                            .iter()
                            .zip(inputs)
                            .map(|(field, input)| bay.add(field, self.signal(input)));
                        Item { kind: *kind, ports: ports.collect() }
                    });
                    bay.settings[field.index] = Setting::Items(items.collect());
                }
                (Held::Number(number), _) => bay.settings[field.index] = Setting::Number(*number),
                _ => {}
            }
        }
        bay
    }

    fn signal(&mut self, input: &Input) -> Channels {
        match input {
            &Input::Constant(value) => Channels::mono(Tie::Constant(value), Bounds::exactly(value)),
            &Input::Draw(draw) => Channels::mono(Tie::Draw(draw), Bounds::new(draw.min, draw.max)),
            &Input::Control(index) => {
                let param = self.header.params.get_index(index);
                Channels::mono(
                    Tie::Control(index),
                    param.map_or(Bounds::new(0.0, 1.0), |(_, param)| Bounds::new(param.min, param.max)),
                )
            }
            Input::Feed => {
                let channel = |side| Channel {
                    tie: Tie::Control(self.header.input_wire() + side),
                    bounds: Bounds::ANY,
                };
                Channels { left: channel(0), right: Some(channel(1)) }
            }
            Input::Start => Channels::mono(Tie::Start, Bounds::new(0.0, 1.0)),
            // Outputs are missing where a node is bypassed or at fault.
            &Input::Wire { node, output } => self.outputs[node]
                .get(output)
                .or(self.outputs[node].first())
                .copied()
                .unwrap_or(Channels::SILENT),
            Input::Sum(items) => match &items[..] {
                [] => Channels::SILENT,
                [item] => self.signal(item),
                _ => {
                    let items = items.iter().map(|item| self.signal(item)).collect();
                    self.sum(&SUM.fields[0], items)
                }
            },
        }
    }

    /// A signal held to a range, at no cost if it cannot leave it.
    fn clamped(&mut self, input: &Input, range: Bounds) -> Channels {
        let signal = self.signal(input);
        if range == Bounds::ANY || signal.iter().all(|channel| channel.bounds.union(range) == range) {
            return signal;
        }
        self.sum(&SUM.fields[0].range(range.min, range.max), vec![signal])
    }

    /// A signal that a host reads, which must be on wires even if it is fixed.
    fn on_wires(&mut self, input: &Input) -> Channels {
        let signal = self.signal(input);
        if signal.iter().all(|channel| !channel.tie.is_fixed(&self.ops) && !matches!(channel.tie, Tie::Start))
        {
            return signal;
        }
        let first = self.ops.len();
        let copy = self.sum(&SUM.fields[0], vec![signal]);
        self.ops[first..].iter_mut().for_each(|op| op.is_fixed = false);
        copy
    }

    fn sum(&mut self, field: &Field, items: Vec<Channels>) -> Channels {
        let mut bay = Patchbay::new(&SUM);
        bay.connect_list(field, items);
        let Role::Kernel(build) = SUM.role else { return Channels::SILENT };
        self.sum_keys = self.sum_keys.fork(0);
        bay.build(&SUM, build, self.header, (0, self.sum_keys.bits()), &mut self.ops)
            .map_or(Channels::SILENT, |outputs| outputs[0])
    }
}
