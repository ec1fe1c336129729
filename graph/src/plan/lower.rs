//! Builds the kernels of each node, working out which signals are stereo and what bounds they have.

use std::sync::Arc;

use patchcue_nodes::dsp::Random;
use patchcue_nodes::host::{CLICK, SUM};
use patchcue_nodes::kinds::notify;
use patchcue_nodes::{Bounds, Clip, Field, Flow, Form, Item, Kind, MAX_VALUE, REFERENCE_RATE, Role, Setting};

use super::Planner;
use super::clicks::TriggerUse;
use super::clips::ClipStore;
use super::loops::Loops;
use super::ops::{Channel, Channels, Op, OpGraph, Owner, Tie};
use crate::limits::{MAX_ITEMS, MAX_MEMORY_BYTES, nominal_bytes};
use crate::module::{Body, Held, Input, Term};
use crate::{Diagnostic, Module, Report, steps};

pub(super) struct Lowered {
    pub ops: Vec<Op>,
    pub loops: Loops,
    pub output: Channels,
    pub taps: Vec<Option<Channels>>,
    pub tapped_clips: Vec<Option<Arc<Clip>>>,
    /// The tap and the path of each `Notify` node.
    pub notifiers: Vec<(usize, Arc<str>)>,
    pub takes_input: bool,
}

struct Lowering<'a, 'c> {
    planner: &'a Planner<'a>,
    module: &'a Arc<Module>,
    kinds: &'a [&'static Kind],
    clips: &'a mut ClipStore<'c>,
    trigger_use: TriggerUse<'a>,
    ops: Vec<Op>,
    loops: Loops,
    /// The node that is being lowered.
    node: Option<usize>,
    /// The signals of each node that is done.
    outputs: Vec<Vec<Channels>>,
    clip_entries: usize,
    takes_input: bool,
    /// Gives each sum a key from that of the node which reads it, so that its fades survive an edit.
    sum_keys: Random,
}

/// `kinds` are those that checking the module gave.
pub(super) async fn lower(
    planner: &Planner<'_>,
    module: &Arc<Module>,
    kinds: &[&'static Kind],
    clips: &mut ClipStore<'_>,
) -> Result<Lowered, Report> {
    let mut lowering = Lowering {
        planner,
        module,
        kinds,
        clips,
        trigger_use: TriggerUse::new(module, kinds),
        ops: Vec::new(),
        loops: Loops::default(),
        node: None,
        outputs: vec![Vec::new(); module.nodes.len()],
        clip_entries: 0,
        takes_input: false,
        sum_keys: Random::default(),
    };
    steps::count_pass(module.nodes.len()).await;
    let mut faults = Vec::new();
    let mut table_bytes = 0;
    for (index, node) in module.nodes.iter().enumerate() {
        steps::step().await;
        lowering.node = Some(index);
        lowering.sum_keys = Random::new(node.state_key);
        match lowering.node(index).await {
            Ok(outputs) => lowering.outputs[index] = outputs,
            Err(fault) => faults.push(*fault),
        }
        let own = lowering.ops.last().filter(|op| op.node == Some(index));
        table_bytes += own.map_or(0, |op| op.blueprint.table_floats * size_of::<f32>());
        if nominal_bytes(table_bytes, planner.rate) > MAX_MEMORY_BYTES
            && let Body::Node { kind, .. } = node.body
        {
            let clip = kinds[kind].fields.iter().find(|field| field.form == Form::Clip);
            let message =
                format!("wavetables and responses are over the limit of {} MiB", MAX_MEMORY_BYTES >> 20);
            faults.push(module.fault(index, clip.map_or("", |field| field.name), message));
            break;
        }
        if lowering.clip_entries > MAX_ITEMS {
            let message = format!("nodes choose among more than the limit of {MAX_ITEMS} clips in all");
            faults.push(module.fault(index, "source", message));
            break;
        }
    }
    if !faults.is_empty() {
        return Err(Report { diagnostics: faults });
    }

    lowering.node = None;
    lowering.sum_keys = Random::default();
    let output = lowering.on_wires(&module.output);
    let tapped_clips: Vec<_> = module.taps.iter().map(|tap| lowering.clips.first_of(tap)).collect();
    let mut taps: Vec<_> = module
        .taps
        .iter()
        .zip(&tapped_clips)
        .map(|(tap, clip)| clip.is_none().then(|| lowering.on_wires(tap)))
        .collect();
    let mut notifiers = Vec::new();
    for (index, node) in module.nodes.iter().enumerate() {
        if matches!(node.body, Body::Node { kind, .. } if std::ptr::eq(kinds[kind], &notify::KIND)) {
            notifiers.push((taps.len(), module.path(index).into()));
            taps.push(lowering.outputs[index].first().copied());
        }
    }
    steps::free(lowering.outputs).await;
    let takes_input = lowering.takes_input;
    Ok(Lowered {
        ops: lowering.ops,
        loops: lowering.loops,
        output,
        taps,
        tapped_clips,
        notifiers,
        takes_input,
    })
}

/// Whether a signal has no bound, and has been amplified a thousand times or may have been.
fn may_run_away(bounds: Bounds) -> bool {
    const MOST_GAIN: f32 = 1e3;
    bounds.peak() >= MAX_VALUE && (bounds.usual_peak() > MOST_GAIN || bounds.peak() > MOST_GAIN * MAX_VALUE)
}

impl Lowering<'_, '_> {
    async fn node(&mut self, index: usize) -> Result<Vec<Channels>, Box<Diagnostic>> {
        let Self { planner, module, .. } = *self;
        let node = &module.nodes[index];
        let (kind, fields) = match &node.body {
            Body::Alias { input, min, max } => {
                let signal = self.signal(input, self.trigger_use.alias_hears(index));
                return Ok(vec![self.clamped(signal, Bounds::new(*min, *max))]);
            }
            Body::Node { kind, fields } => (self.kinds[*kind], fields),
        };
        match (kind.role, &fields[..]) {
            (Role::Kernel(build), _) => {
                let owner = Owner { node: Some(index), seed_key: node.seed_key, state_key: node.state_key };
                let mut bay = self.connect(index, kind, fields);
                self.loops.open(module, index, kind, fields, &mut bay);
                let first = self.ops.len();
                let built = bay.build(kind, build, &module.header, planner.rate, owner, &mut self.ops);
                let built = built.and_then(|outputs| {
                    let output = outputs.first().copied().unwrap_or(Channels::SILENT);
                    self.loops.note(index, kind, fields, first..self.ops.len(), output).map(|()| outputs)
                });
                return built
                    .map_err(|problem| Box::new(module.fault(index, problem.field, problem.message)));
            }
            (Role::Capture, [Held::Input(input), Held::Number(seconds)]) => {
                let signal = self.on_wires(input);
                let plan = planner.assemble(module, &self.ops, &self.loops, &signal, &[]).await;
                let captured = self.clips.capture(index, plan, *seconds);
                captured.map_err(|message| Box::new(module.fault(index, "length", message)))?;
            }
            (Role::Morph, [Held::Inputs(sources), Held::Input(amount)]) => {
                let amount = self.signal(amount, false);
                self.clips.morph(index, sources, kind.fields[1], amount);
            }
            _ => {}
        }
        Ok(Vec::new())
    }

    fn connect(&mut self, node: usize, kind: &Kind, fields: &[Held]) -> OpGraph {
        let mut bay = OpGraph::new(kind);
        for (field, held) in kind.fields.iter().zip(fields) {
            let is_sound = self.trigger_use.hears(node, field);
            match (held, field.form) {
                (Held::Input(input), _) => bay.connect(field, self.input(field, input, is_sound)),
                (Held::Inputs(wires), Form::Clip | Form::Clips) => {
                    let (clips, entries) = self.clips.gather(wires, &mut bay);
                    self.clip_entries += entries;
                    bay.settings[field.index] = Setting::Clips(clips);
                }
                (_, Form::Loop) => {}
                (Held::Inputs(inputs), _) => {
                    bay.connect_list(field, inputs.iter().map(|input| self.input(field, input, is_sound)))
                }
                (Held::Items(items), Form::Items(kinds)) => {
                    let items = items.iter().map(|(kind, inputs)| {
                        let ports = kinds[*kind]
                            .fields
                            .iter()
                            .zip(inputs)
                            .map(|(field, input)| bay.add(field, self.signal(input, false)));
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

    /// What a field reads. A kernel does not clamp its audio, so a signal that is on its way to overflow is
    /// clamped in a step of its own.
    fn input(&mut self, field: &Field, input: &Input, is_sound: bool) -> Channels {
        let signal = self.signal(input, is_sound);
        if field.flow != Flow::Audio || !signal.iter().any(|channel| may_run_away(channel.bounds)) {
            return signal;
        }
        let limit = MAX_VALUE.next_down();
        self.sum(&SUM.fields[0].range(-limit, limit), &[signal])
    }

    /// If it `is_sound`, each trigger in it becomes a click.
    fn signal(&mut self, input: &Input, is_sound: bool) -> Channels {
        let header = &self.module.header;
        let mut stack = Vec::with_capacity(input.terms().len());
        for &term in input.terms() {
            let signal = match term {
                Term::Constant(value) => Channels::mono(Tie::Constant(value), Bounds::exactly(value)),
                Term::Draw(draw) => Channels::mono(Tie::Draw(draw), Bounds::new(draw.min, draw.max)),
                Term::Control(index) => {
                    let param = header.params.get_index(index);
                    Channels::mono(
                        Tie::Control(index),
                        param.map_or(Bounds::new(0.0, 1.0), |(_, param)| Bounds::new(param.min, param.max)),
                    )
                }
                Term::Feed if self.planner.has_input => {
                    self.takes_input = true;
                    let channel =
                        |side| Channel { tie: Tie::Control(header.input_wire() + side), bounds: Bounds::ANY };
                    Channels { left: channel(0), right: Some(channel(1)) }
                }
                Term::Feed | Term::Sum(0) | Term::Scaled { .. } => Channels::SILENT,
                Term::Start => Channels::mono(Tie::Start, Bounds::new(0.0, 1.0)),
                // Outputs are missing where a node is bypassed or at fault.
                Term::Wire { node, output } => {
                    let outputs = &self.outputs[node];
                    outputs.get(output).or(outputs.first()).copied().unwrap_or(Channels::SILENT)
                }
                Term::Sum(1) => continue,
                Term::Sum(count) => {
                    let first = stack.len() - count;
                    let sum = self.sum(&SUM.fields[0], &stack[first..]);
                    stack.truncate(first);
                    sum
                }
            };
            let is_click = is_sound && self.trigger_use.is_trigger(term);
            stack.push(if is_click { self.click(signal) } else { signal });
        }
        stack[0]
    }

    /// A signal held to a range, at no cost if it cannot leave it.
    fn clamped(&mut self, signal: Channels, range: Bounds) -> Channels {
        if range == Bounds::ANY || signal.iter().all(|channel| channel.bounds.union(range) == range) {
            return signal;
        }
        self.sum(&SUM.fields[0].range(range.min, range.max), &[signal])
    }

    /// A signal that a host reads, which must be on wires even if it is fixed.
    fn on_wires(&mut self, input: &Input) -> Channels {
        let signal = self.signal(input, true);
        if signal.iter().all(|channel| !channel.tie.is_fixed(&self.ops) && !matches!(channel.tie, Tie::Start))
        {
            return signal;
        }
        let first = self.ops.len();
        let copy = self.sum(&SUM.fields[0], &[signal]);
        self.ops[first..].iter_mut().for_each(|op| op.is_fixed = false);
        copy
    }

    fn sum(&mut self, field: &Field, items: &[Channels]) -> Channels {
        let mut bay = OpGraph::new(&SUM);
        bay.connect_list(field, items.iter().copied());
        self.hidden_step(&SUM, bay)
    }

    fn click(&mut self, trigger: Channels) -> Channels {
        if self.planner.rate as f32 == REFERENCE_RATE {
            return trigger;
        }
        let mut bay = OpGraph::new(&CLICK);
        bay.connect(&CLICK.fields[0], trigger);
        self.hidden_step(&CLICK, bay)
    }

    /// A step that is no node of the patch.
    fn hidden_step(&mut self, kind: &Kind, bay: OpGraph) -> Channels {
        let Role::Kernel(build) = kind.role else { return Channels::SILENT };
        self.sum_keys = self.sum_keys.fork(0);
        let owner = Owner { node: self.node, seed_key: 0, state_key: self.sum_keys.bits() };
        bay.build(kind, build, &self.module.header, self.planner.rate, owner, &mut self.ops)
            .map_or(Channels::SILENT, |outputs| outputs[0])
    }
}
