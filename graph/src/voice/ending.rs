//! How a voice winds down: a release fades what is endless.

use patchcue_nodes::host::{Call, Inputs, PortSource};
use patchcue_nodes::{BLOCK, Block, Life};

use super::{Scratch, Voice};
use crate::plan::{Ports, Program};

/// How much of a fade is left, from 1 to 0. Above 1 it has yet to start.
#[derive(Clone, Copy)]
pub(super) struct Fade(f32);

impl Fade {
    pub const NONE: Self = Self(f32::INFINITY);
    const SECONDS: f64 = 0.01;

    pub fn step(frame_seconds: f64) -> f32 {
        (frame_seconds * (1.0 / Self::SECONDS)) as f32
    }

    pub fn starting(frame: usize, step: f32) -> Self {
        Self(1.0 + (frame as f32 - 1.0) * step)
    }

    pub fn has_begun(self) -> bool {
        self.0.is_finite()
    }

    pub fn is_over(self) -> bool {
        self.0 <= 0.0
    }

    pub fn apply(&mut self, block: &mut Block, step: f32) {
        for (count, frame) in (0u16..).zip(block.frames_mut()) {
            let left = (self.0 - step * f32::from(count)).clamp(0.0, 1.0);
            *frame *= left * left * (3.0 - 2.0 * left);
        }
        self.0 -= step * BLOCK as f32;
    }
}

/// Moves the fades of some ports on by a block. If any is fading, gives their sources with those
/// pointed at faded copies.
pub(super) fn redirect<'r>(
    program: &Program,
    ports: &Ports,
    (fades, fade_step): (&mut [Fade], f32),
    call: &mut Call,
    redirected: &'r mut [PortSource],
) -> Option<&'r [PortSource]> {
    let fades = &mut fades[ports.edges.clone()];
    if !fades.iter().any(|fade| fade.has_begun()) {
        return None;
    }
    let sources = &ports.sources;
    redirected[..sources.len()].copy_from_slice(sources);
    let (wires, copies) = call.wires.split_at_mut(program.wire_count);
    let inputs = Inputs {
        sources,
        drawn: call.drawn,
        before: wires,
        after: &[],
        after_index: 0,
        seed_key: 0,
        is_first_block: false,
        is_unheard: false,
    };
    let fading = program.edges[ports.edges.clone()].iter().zip(fades).filter(|(_, fade)| fade.has_begun());
    for ((edge, fade), (index, copy)) in fading.zip((program.wire_count as u32..).zip(copies)) {
        if fade.is_over() {
            copy.set_settled(0.0);
        } else {
            inputs.copy(edge.port, copy.moving());
            fade.apply(copy.moving(), fade_step);
            copy.limit_life(Life::Ending);
        }
        redirected[edge.port] = PortSource::Wire(index);
    }
    Some(&redirected[..sources.len()])
}

/// Copies the fades of an earlier version of some ports, so that an edit revives nothing.
pub(super) fn carry_fades(program: &Program, fades: &mut [Fade], [new, earlier]: [&Ports; 2], old: &Voice) {
    if old.is_fading {
        let edges = &old.plan.program.edges[earlier.edges.clone()];
        let faded = &old.fades[earlier.edges.clone()];
        for edge in new.edges.clone().filter(|&edge| program.edges[edge].is_audio) {
            if let Ok(found) = edges.binary_search_by_key(&program.edges[edge].port, |edge| edge.port) {
                fades[edge] = faded[found];
            }
        }
    }
}

/// Where a step stands towards the fades of a release.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Mark {
    #[default]
    Unread,
    /// All that reads it is on its way out, so its inputs can fade and its tail ring.
    Passes,
    /// Its output is where the fade goes, if anywhere.
    Stays,
}

impl Voice {
    /// Once every release has run, fades each endless signal on its way to the output, as far
    /// upstream as that harms nothing else. Effects after it then ring out, and one-shots finish.
    #[inline(never)]
    pub(super) fn fade_what_is_endless(&mut self, scratch: &mut Scratch, fade: Fade) {
        let running =
            || self.needed.iter().map(|&step| step as usize).filter(|&step| self.runners[step].runs());
        if running().any(|step| self.runners[step].unit.awaits_release()) {
            return;
        }
        let program = &self.plan.program;
        let marks = &mut scratch.marks;
        marks.fill(Mark::Unread);
        // What goes into a loop is on its way to the output.
        for sender in program.loops.iter().filter_map(|channel| channel.sender) {
            marks[sender] = Mark::Passes;
        }
        let is_endless = |ports: &Ports, index: usize, fades: &[Fade]| {
            let edge = program.edges[index];
            let life = match (edge.writer, ports.sources[edge.port]) {
                (Some((step, _)), _) if !self.runners[step].is_needed => Life::Finished,
                (Some((step, channel)), _) => self.runners[step].lives.of(channel),
                (None, PortSource::Wire(wire)) => scratch.wires[wire as usize].life(),
                (None, PortSource::Constant(0.0, _)) => Life::Finished,
                (None, PortSource::Drawn(index)) if self.drawn[index as usize] == 0.0 => Life::Finished,
                (None, _) => Life::Endless,
            };
            edge.is_audio && life == Life::Endless && !fades[index].has_begun()
        };
        let readers = || {
            let steps = running().rev().map(|step| (Some(step), &program.steps[step].ports));
            [(None, &program.output)].into_iter().chain(steps)
        };

        for (reader, ports) in readers() {
            if let Some(step) = reader
                && !ports.edges.clone().any(|edge| is_endless(ports, edge, &self.fades))
            {
                marks[step] = Mark::Stays;
            }
            let passes = reader.is_none_or(|step| marks[step] == Mark::Passes);
            for edge in ports.edges.clone().filter(|&edge| !self.fades[edge].has_begun()) {
                let Some((writer, _)) = program.edges[edge].writer else { continue };
                let mark =
                    if passes && is_endless(ports, edge, &self.fades) { Mark::Passes } else { Mark::Stays };
                marks[writer] = marks[writer].max(mark);
            }
        }
        for (_, ports) in
            readers().filter(|(reader, _)| reader.is_none_or(|step| marks[step] == Mark::Passes))
        {
            for edge in ports.edges.clone() {
                let fades_further_up =
                    program.edges[edge].writer.is_some_and(|(step, _)| marks[step] == Mark::Passes);
                if is_endless(ports, edge, &self.fades) && !fades_further_up {
                    self.fades[edge] = fade;
                    self.is_fading = true;
                }
            }
        }
    }
}
