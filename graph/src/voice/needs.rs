//! Which steps a voice still has to run: those that lead to its output through steps that have not finished.

use patchcue_nodes::host::PortSource;

use super::{Hold, Voice};
use crate::plan::Step;

impl Voice {
    /// Stops each step that only finished steps, finished fades and inputs that are left out read.
    #[inline(never)]
    pub(super) fn drop_unneeded_steps(&mut self) {
        let program = &self.plan.program;
        for &step in &self.needed {
            self.runners[step as usize].is_needed = false;
        }
        for &step in &program.tapped_steps {
            self.runners[step].is_needed = true;
        }
        let steps = self.needed.iter().rev().map(|&step| Some(step as usize));
        for reader in [None].into_iter().chain(steps) {
            let (ports, selection) = match reader {
                None => (&program.output, None),
                Some(step) if self.runners[step].runs() => {
                    let Step { ports, blueprint, .. } = &program.steps[step];
                    (ports, self.runners[step].selection.map(|index| (&blueprint.selector, index)))
                }
                Some(_) => continue,
            };
            for index in ports.edges.clone().filter(|&edge| !self.fades[edge].is_over()) {
                let edge = program.edges[index];
                let is_left_out =
                    matches!(selection, Some((Some(selector), at)) if selector.leaves_out(edge.port, at));
                if let Some((writer, _)) = edge.writer.filter(|_| !is_left_out) {
                    self.runners[writer].is_needed = true;
                }
            }
        }
        if program.skips_steps {
            self.needed.retain(|&step| self.runners[step as usize].is_needed);
        }
    }

    /// Stops the inputs that a switch can never pass. The steps that give its index have run their first block.
    pub(super) fn drop_unselected_steps(&mut self) {
        let program = &self.plan.program;
        for &index in &program.selectors {
            let step = &program.steps[index];
            let Some(selector) = &step.blueprint.selector else { continue };
            let edge =
                program.edges[step.ports.edges.clone()].iter().find(|edge| edge.port == selector.index());
            let writer = edge.and_then(|edge| edge.writer).map(|(writer, _)| &self.runners[writer]);
            self.runners[index].selection = match (step.ports.sources[selector.index()], writer) {
                (PortSource::Constant(value, false), _) => Some(value),
                (PortSource::Drawn(drawn), _) => Some(self.drawn[drawn as usize]),
                (_, Some(writer)) if matches!(writer.hold, Hold::Settled) => Some(writer.value),
                (_, Some(writer)) if matches!(writer.hold, Hold::Finished) => Some(0.0),
                _ => None,
            };
        }
        self.drop_unneeded_steps();
    }
}
