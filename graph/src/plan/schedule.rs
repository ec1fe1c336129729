//! Lays kernels out as steps: which run at all, which run once for each play, and on what wires.

use std::ops::Range;

use patchcue_nodes::Recall;
use patchcue_nodes::host::{PortSource, StepLayout};

use super::loops::LoopChannel;
use super::ops::{Channels, Op, Tie};
use crate::plan::{Edge, Header, Loop, Ports, Program, Step};
use crate::steps;

/// Where an op's outputs are to be found.
#[derive(Clone, Copy)]
enum Home {
    Unused,
    /// Among the drawn values that follow the per-play ranges.
    Prelude {
        first: usize,
    },
    Step(usize),
}

/// `ops` holds each op after all that it reads.
pub(super) async fn schedule(
    ops: &[Op],
    loops: &[LoopChannel],
    header: &Header,
    output: &Channels,
    taps: &[Option<Channels>],
    optimises: bool,
) -> Program {
    let output: Vec<_> = output.iter().map(|channel| (channel.tie, true)).collect();
    let tapped = taps.iter().flatten().flat_map(Channels::iter).map(|channel| channel.tie);
    let mut roots: Vec<_> = output.iter().map(|port| port.0).chain(tapped).filter_map(Tie::op).collect();
    let is_used = used_with_sends(ops, loops, &mut roots);
    // What gives a switch its index goes first, so that a play need not even begin the inputs that are left out.
    let indices = ops
        .iter()
        .zip(&is_used)
        .filter(|(_, is_used)| **is_used && optimises)
        .filter_map(|(op, _)| op.index());
    let is_selecting = leading_to(ops, indices);
    let selecting = (0..ops.len()).filter(|&op| is_selecting[op]);
    let order: Vec<_> =
        selecting.chain((0..ops.len()).filter(|&op| is_used[op] && !is_selecting[op])).collect();
    steps::count_pass(ops.len()).await;
    let last_readers = last_readers(ops, &order, &roots);
    steps::count_pass(ops.len()).await;
    let used = || order.iter().map(|&index| (index, &ops[index]));

    let mut scheduler = Scheduler {
        program: Program {
            wire_count: header.input_wire() + 2 + loops.len(),
            skips_steps: optimises,
            ..Program::default()
        },
        homes: vec![Home::Unused; ops.len()],
        draw_count: used()
            .flat_map(|(_, op)| &op.ports)
            .filter(|port| matches!(port.0, Tie::Draw(_)))
            .count(),
        prelude_values: 0,
        free_wires: Vec::new(),
    };
    steps::count_pass(ops.len()).await;
    let mut selecting_steps = 0;
    for (index, op) in used() {
        steps::step_every(2, index).await;
        scheduler.place(index, op, optimises && op.is_fixed);
        if is_selecting[index] {
            selecting_steps = scheduler.program.steps.len();
        }
        for read in op.ports.iter().filter_map(|port| port.0.op()) {
            if optimises && last_readers[read] == Some(index) {
                scheduler.free(read);
            }
        }
    }
    scheduler.program.output = scheduler.ports(&output, true);
    for tap in taps {
        let wires = tap
            .map(|tap| [tap.left, tap.right.unwrap_or(tap.left)].map(|channel| scheduler.tap(channel.tie)));
        scheduler.program.taps.push(wires);
    }
    for channel in loops.iter().filter(|channel| channel.is_read(&is_used)) {
        let LoopChannel { wire, node, key, .. } = *channel;
        let sent = channel.sent.map(|tie| scheduler.tap(tie));
        let sender = sent.and(scheduler.program.tapped_steps.last().copied());
        scheduler.program.loops.push(Loop { wire, sent, sender, node, key });
    }
    let mut program = scheduler.program;
    program.selecting_steps = (optimises && !program.selectors.is_empty()).then_some(selecting_steps);
    program.steps_by_key.sort_unstable();
    for pass in [mark_audio_only, mark_feeds, find_later_gains, find_gains_round_loops, find_prelude_gains] {
        steps::count_pass(program.steps.len()).await;
        pass(&mut program);
    }
    program
}

/// For each op, whether it leads to the `roots`. The send of each loop that does so becomes a root too.
fn used_with_sends(ops: &[Op], loops: &[LoopChannel], roots: &mut Vec<usize>) -> Vec<bool> {
    loop {
        let is_used = leading_to(ops, roots.iter().copied());
        let count = roots.len();
        for send in
            loops.iter().filter(|channel| channel.is_read(&is_used)).filter_map(|channel| channel.sent?.op())
        {
            if !roots.contains(&send) {
                roots.push(send);
            }
        }
        if roots.len() == count {
            return is_used;
        }
    }
}

/// For each op, whether it is one of `ends` or one of them depends on it.
fn leading_to(ops: &[Op], ends: impl Iterator<Item = usize>) -> Vec<bool> {
    let mut leads = vec![false; ops.len()];
    for end in ends {
        leads[end] = true;
    }
    for (index, op) in ops.iter().enumerate().rev() {
        if leads[index] {
            for read in op.ports.iter().filter_map(|port| port.0.op()) {
                leads[read] = true;
            }
        }
    }
    leads
}

/// For each op, the last in `order` that reads it. The `roots` are read after all of them.
fn last_readers(ops: &[Op], order: &[usize], roots: &[usize]) -> Vec<Option<usize>> {
    let mut last = vec![None; ops.len()];
    for &reader in order {
        for read in ops[reader].ports.iter().filter_map(|port| port.0.op()) {
            last[read] = Some(reader);
        }
    }
    for &root in roots {
        last[root] = None;
    }
    last
}

fn mark_audio_only(program: &mut Program) {
    for index in (0..program.steps.len()).rev() {
        let step = &program.steps[index];
        let is_audio_only = step.is_audio_only || step.blueprint.recall == Recall::Level;
        for edge in &program.edges[step.ports.edges.clone()] {
            if let Some((writer, _)) = edge.writer {
                program.steps[writer].is_audio_only &= is_audio_only && edge.is_audio;
            }
        }
    }
}

fn mark_feeds(program: &mut Program) {
    for index in (0..program.steps.len()).rev() {
        let (earlier, rest) = program.steps.split_at_mut(index);
        let reader = &rest[0];
        let has_long_memory = reader.blueprint.recall.is_long();
        program.has_long_memory |= has_long_memory;
        for (writer, _) in program.edges[reader.ports.edges.clone()].iter().filter_map(|edge| edge.writer) {
            earlier[writer].feeds_memory |= has_long_memory || reader.feeds_memory;
        }
    }
}

/// Gives each step the gain of its loudest path to the output.
fn find_later_gains(program: &mut Program) {
    for (writer, _) in program.edges[program.output.edges.clone()].iter().filter_map(|edge| edge.writer) {
        program.steps[writer].layout.later_gain = 1.0;
    }
    for index in (0..program.steps.len()).rev() {
        let (earlier, rest) = program.steps.split_at_mut(index);
        let reader = &rest[0];
        for edge in &program.edges[reader.ports.edges.clone()] {
            if let Some((writer, _)) = edge.writer {
                let gain = (reader.layout.later_gain * reader.blueprint.gains[edge.port]).min(f32::MAX);
                let layout = &mut earlier[writer].layout;
                layout.later_gain = layout.later_gain.max(gain);
            }
        }
    }
}

/// Counts one lap of each loop among the paths to the output.
fn find_gains_round_loops(program: &mut Program) {
    for &Loop { sender, node, .. } in &program.loops {
        let Some(sender) = sender else { continue };
        let readers = program.steps.iter().filter(|step| step.node == Some(node));
        let own = program.steps[sender].layout.later_gain;
        program.steps[sender].layout.later_gain =
            readers.fold(own, |most, step| most.max(step.layout.later_gain));
    }
    if !program.loops.is_empty() {
        find_later_gains(program);
    }
}

/// Does the same for the prelude, so that a node gives the same there as in a step.
fn find_prelude_gains(program: &mut Program) {
    let mut gains = vec![0.0f32; program.drawn_count()];
    let raise = |gains: &mut [f32], reader: &Step| {
        for (source, gain) in reader.ports.sources.iter().zip(&reader.blueprint.gains) {
            if let PortSource::Drawn(value) = *source {
                let most = &mut gains[value as usize];
                *most = most.max((reader.layout.later_gain * gain).min(f32::MAX));
            }
        }
    };
    for step in &program.steps {
        raise(&mut gains, step);
    }
    let mut end = gains.len();
    for step in program.prelude.iter_mut().rev() {
        let start = end - step.layout.wires.len();
        step.layout.later_gain = gains[start..end].iter().copied().fold(0.0, f32::max);
        raise(&mut gains, step);
        end = start;
    }
}

struct Scheduler {
    program: Program,
    homes: Vec<Home>,
    draw_count: usize,
    prelude_values: usize,
    /// Runs of wires that nothing reads any more.
    free_wires: Vec<Range<usize>>,
}

impl Scheduler {
    fn place(&mut self, index: usize, op: &Op, is_prelude: bool) {
        let step = Step {
            blueprint: op.blueprint.clone(),
            kernel: op.blueprint.kernel.clone(),
            node: op.node,
            ports: self.ports(&op.ports, !is_prelude),
            layout: StepLayout {
                wires: self.take_wires(op.channels),
                later_gain: 0.0,
                seed_key: op.seed_key,
            },
            is_audio_only: true,
            feeds_memory: false,
            followed_params: op.followed_params,
        };
        if is_prelude {
            self.homes[index] = Home::Prelude { first: self.prelude_values };
            self.prelude_values += op.channels;
            self.free_wires.push(step.layout.wires.clone());
            self.program.prelude.push(step);
        } else {
            self.homes[index] = Home::Step(self.program.steps.len());
            // A voice waits for a release even in an input that is left out, so such an input must run.
            if op.blueprint.selector.is_some() && !op.follows_release {
                self.program.selectors.push(self.program.steps.len());
            }
            self.program.steps_by_key.push((op.state_key, self.program.steps.len()));
            self.program.steps.push(step);
        }
    }

    /// The run that was freed last is still in the cache.
    fn take_wires(&mut self, count: usize) -> Range<usize> {
        if let Some(found) = self.free_wires.iter().rposition(|wires| wires.len() == count) {
            return self.free_wires.remove(found);
        }
        self.program.wire_count += count;
        self.program.wire_count - count..self.program.wire_count
    }

    fn free(&mut self, op: usize) {
        // An op that is read on several ports is freed once.
        if let Home::Step(step) = std::mem::replace(&mut self.homes[op], Home::Unused) {
            self.free_wires.push(self.program.steps[step].layout.wires.clone());
        }
    }

    fn ports(&mut self, ports: &[(Tie, bool)], has_edges: bool) -> Ports {
        let mut sources = Vec::with_capacity(ports.len());
        let first_edge = self.program.edges.len();
        for (port, &(tie, is_audio)) in ports.iter().enumerate() {
            let (source, writer) = self.source(tie);
            sources.push(source);
            if has_edges && (is_audio || writer.is_some()) {
                self.program.edges.push(Edge { port, is_audio, writer });
            }
        }
        Ports { sources: sources.into(), edges: first_edge..self.program.edges.len() }
    }

    fn source(&mut self, tie: Tie) -> (PortSource, Option<(usize, usize)>) {
        let source = match tie {
            Tie::Constant(value) => PortSource::Constant(value, false),
            Tie::Start => PortSource::START,
            Tie::Control(wire) => PortSource::Wire(wire as u32),
            Tie::Draw(draw) => {
                self.program.draws.push(draw);
                PortSource::Drawn(self.program.draws.len() as u32 - 1)
            }
            Tie::Op { op, channel } => match self.homes[op] {
                Home::Prelude { first } => PortSource::Drawn((self.draw_count + first + channel) as u32),
                Home::Step(index) => {
                    let step = &self.program.steps[index];
                    return (
                        PortSource::Wire((step.layout.wires.start + channel) as u32),
                        Some((index, channel)),
                    );
                }
                Home::Unused => unreachable!("an op is placed before its readers, and freed after them"),
            },
        };
        (source, None)
    }

    fn tap(&mut self, tie: Tie) -> usize {
        let (source, writer) = self.source(tie);
        self.program.tapped_steps.extend(writer.map(|(step, _)| step));
        let PortSource::Wire(wire) = source else { unreachable!("lowering puts taps on wires") };
        wire as usize
    }
}
