//! The wires between steps, and the running of one step on them.

use patchcue_nodes::host::{Inputs, Lives, Moment, Source, Unit, Wire};
use patchcue_nodes::{Io, Level, Life};

use super::ending::{Fade, Mark};
use crate::Plan;
use crate::plan::{Ports, Program, Step};

/// Working memory that all voices of one plan share, so that it stays in the cache.
pub struct Scratch {
    level: Level,
    pub(super) frame_seconds: f64,
    /// The plan's wires, then spare ones for faded copies.
    pub(super) wires: Vec<Wire>,
    /// How many of them the plan needs.
    wire_count: usize,
    input_wire: usize,
    /// The sources of a step whose inputs are fading.
    redirected: Vec<Source>,
    prelude: Vec<Box<dyn Unit>>,
    pub(super) marks: Vec<Mark>,
}

/// What one voice brings to a step.
pub(super) struct Call<'a> {
    /// The plan's sources, unless they were redirected.
    pub sources: Option<&'a [Source]>,
    pub drawn: &'a [f32],
    pub memory: &'a mut [f32],
    pub is_first_block: bool,
    pub is_unheard: bool,
}

impl Scratch {
    /// Working memory for `plan`, whose kernels will use the instructions of `level`.
    pub fn new(plan: &Plan, level: Level) -> Self {
        let program = &plan.program;
        let ports = || program.steps.iter().map(|step| &step.ports).chain([&program.output]);
        let audio_edges =
            |ports: &Ports| program.edges[ports.edges.clone()].iter().filter(|edge| edge.is_audio).count();
        let wire_count = program.wire_count + ports().map(audio_edges).max().unwrap_or(0);
        Self {
            level,
            wire_count,
            frame_seconds: 1.0 / f64::from(plan.rate()),
            wires: vec![Wire::default(); wire_count],
            input_wire: plan.header.input_wire(),
            redirected: vec![Source::START; ports().map(|ports| ports.sources.len()).max().unwrap_or(0)],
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

    #[inline(always)]
    pub(super) fn run(&mut self, step: &Step, unit: &mut dyn Unit, call: Call, moment: &Moment) -> Lives {
        let (before, rest) = self.wires.split_at_mut(step.wires.start);
        let (outputs, after) = rest.split_at_mut(step.wires.len());
        let inputs = Inputs {
            sources: call.sources.unwrap_or(&self.redirected),
            drawn: call.drawn,
            before,
            after,
            after_index: step.wires.end,
            seed_key: step.seed_key,
            is_first_block: call.is_first_block,
            is_unheard: call.is_unheard,
        };
        unit.render(self.level, &mut Io::new(inputs, outputs, call.memory, moment))
    }

    /// Works out the drawn values that follow from the per-play ranges.
    pub(super) fn run_prelude(&mut self, program: &Program, drawn: &mut [f32], moment: &Moment) {
        let mut units = std::mem::take(&mut self.prelude);
        let mut next = program.draws.len();
        for (step, unit) in program.prelude.iter().zip(&mut units) {
            let sources = Some(&*step.ports.sources);
            let call = Call { sources, drawn, memory: &mut [], is_first_block: true, is_unheard: false };
            self.run(step, &mut **unit, call, moment);
            for wire in &self.wires[step.wires.clone()] {
                drawn[next] = wire.to_block().frames()[0];
                next += 1;
            }
        }
        self.prelude = units;
    }

    /// Points the fading ones of some ports at faded copies. False if none is fading.
    pub(super) fn redirect(
        &mut self,
        program: &Program,
        ports: &Ports,
        fades: &mut [Fade],
        drawn: &[f32],
        fade_step: f32,
    ) -> bool {
        let fades = &mut fades[ports.edges.clone()];
        if !fades.iter().any(|fade| fade.has_begun()) {
            return false;
        }
        let sources = &ports.sources;
        self.redirected[..sources.len()].copy_from_slice(sources);
        let (wires, spares) = self.wires.split_at_mut(program.wire_count);
        let inputs = Inputs {
            sources,
            drawn,
            before: wires,
            after: &[],
            after_index: 0,
            seed_key: 0,
            is_first_block: false,
            is_unheard: false,
        };
        let fading =
            program.edges[ports.edges.clone()].iter().zip(fades).filter(|(_, fade)| fade.has_begun());
        for ((edge, fade), (index, spare)) in fading.zip((program.wire_count as u32..).zip(spares)) {
            if fade.is_over() {
                spare.set_settled(0.0);
            } else {
                inputs.copy(edge.port, spare.moving());
                fade.apply(spare.moving(), fade_step);
                spare.limit_life(Life::Ending);
            }
            self.redirected[edge.port] = Source::Wire(index);
        }
        true
    }

    /// The wires of the left and right output.
    #[inline(always)]
    pub(super) fn output(&self, program: &Program, is_redirected: bool) -> [usize; 2] {
        let sources = if is_redirected { &*self.redirected } else { &program.output.sources };
        [0, program.output.sources.len() - 1].map(|channel| match sources[channel] {
            Source::Wire(wire) => wire as usize,
            _ => self.input_wire,
        })
    }
}
