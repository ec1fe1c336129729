//! The wires between steps.

use patchcue_nodes::Level;
use patchcue_nodes::host::{Call, Moment, PortSource, StepLayout, Unit, Wire};

use super::ending::Mark;
use crate::Plan;
use crate::plan::{Ports, Program};

/// Working memory that all voices of one plan share, so that it stays in the cache.
pub struct Scratch {
    level: Level,
    pub(super) frame_seconds: f64,
    /// The plan's wires, then some for faded copies, and last the spares that kernels work in.
    pub(super) wires: Vec<Wire>,
    /// How many of them the plan needs.
    wire_count: usize,
    first_spare: usize,
    input_wire: usize,
    /// The sources of a step whose inputs are fading.
    redirected: Vec<PortSource>,
    prelude: Vec<Box<dyn Unit>>,
    pub(super) marks: Vec<Mark>,
}

fn ports(program: &Program) -> impl Iterator<Item = &Ports> {
    program.steps.iter().map(|step| &step.ports).chain([&program.output])
}

fn wire_count(program: &Program) -> usize {
    let audio_edges =
        |ports: &Ports| program.edges[ports.edges.clone()].iter().filter(|edge| edge.is_audio).count();
    program.wire_count + ports(program).map(audio_edges).max().unwrap_or(0) + spare_blocks(program)
}

fn spare_blocks(program: &Program) -> usize {
    program.steps.iter().chain(&program.prelude).map(|step| step.blueprint.spare_blocks).max().unwrap_or(0)
}

impl Plan {
    /// Makes the wires of its next [`Scratch`], one on each poll. A sum of thousands of signals needs megabytes.
    pub async fn make_wires_in_steps(&mut self) {
        let count = wire_count(&self.program);
        let mut wires = Vec::with_capacity(count);
        for _ in 0..count {
            wires.push(Wire::default());
            crate::steps::step().await;
        }
        self.program.ready_wires = wires.into();
    }
}

impl Scratch {
    /// Working memory for `plan`, whose kernels will use the instructions of `level`.
    pub fn new(plan: &Plan, level: Level) -> Self {
        let program = &plan.program;
        let wire_count = wire_count(program);
        let mut wires =
            program.ready_wires.lock().map(|mut ready| std::mem::take(&mut *ready)).unwrap_or_default();
        wires.resize(wire_count, Wire::default());
        Self {
            level,
            wire_count,
            first_spare: wire_count - spare_blocks(program),
            frame_seconds: 1.0 / f64::from(plan.rate()),
            wires,
            input_wire: plan.header.input_wire(),
            redirected: vec![
                PortSource::START;
                ports(program).map(|ports| ports.sources.len()).max().unwrap_or(0)
            ],
            prelude: program.prelude.iter().map(|step| step.blueprint.unit()).collect(),
            marks: vec![Mark::default(); program.steps.len()],
        }
    }

    /// Trades its wires for `others`, if those are enough for its plan, and says whether it has. A
    /// host that lends one set to each plan in turn, and trades back, keeps that set in the cache.
    pub fn trade_wires(&mut self, others: &mut Vec<Wire>) -> bool {
        let are_enough = others.len() >= self.wire_count;
        if are_enough {
            std::mem::swap(&mut self.wires, others);
        }
        are_enough
    }

    /// The left and right channel that `Input` nodes read, in a plan compiled
    /// [`with_input`](crate::Compiler::with_input).
    pub fn input_mut(&mut self) -> &mut [Wire; 2] {
        &mut self.wires[self.input_wire..].as_chunks_mut().0[0]
    }

    /// A call for one voice's block, and room for the sources of a step whose inputs are fading.
    #[inline(always)]
    pub(super) fn call<'a>(
        &'a mut self,
        drawn: &'a [f32],
        moment: Moment,
    ) -> (Call<'a>, &'a mut [PortSource]) {
        let (wires, spares) = self.wires.split_at_mut(self.first_spare);
        let call = Call {
            level: self.level,
            wires,
            spares,
            drawn,
            moment,
            layout: &StepLayout::NONE,
            sources: &[],
            is_first_block: true,
            is_unheard: false,
        };
        (call, &mut self.redirected)
    }

    /// Works out the drawn values that follow from the per-play ranges.
    pub(super) fn run_prelude(&mut self, program: &Program, drawn: &mut [f32], moment: Moment) {
        let mut units = std::mem::take(&mut self.prelude);
        let mut next = program.draws.len();
        for (step, unit) in program.prelude.iter().zip(&mut units) {
            let (call, _) = self.call(drawn, moment);
            unit.render(&mut Call { layout: &step.layout, sources: &step.ports.sources, ..call });
            for wire in &self.wires[step.layout.wires.clone()] {
                drawn[next] = wire.to_block().frames()[0];
                next += 1;
            }
        }
        self.prelude = units;
    }
}
