//! The one way to a plan.

use std::cell::Cell;
use std::sync::Arc;

use patchcue_nodes::{Clip, Registry};

use super::clips::ClipStore;
use super::loops::Loops;
use super::ops::{Channels, Op};
use super::{Plan, lower, schedule};
use crate::limits::{MAX_MEMORY_BYTES, RATES};
use crate::{Diagnostic, Files, Module, Place, Report, steps};

/// Makes plans of modules, for one sample rate.
#[derive(Clone, Copy)]
pub struct Planner<'a> {
    pub(crate) registry: &'a Registry,
    pub(super) rate: u32,
    pub(super) has_input: bool,
    optimises: bool,
}

impl<'a> Planner<'a> {
    /// A planner that knows the kinds of `registry`.
    pub fn new(registry: &'a Registry, rate: u32) -> Self {
        Self { registry, rate, has_input: false, optimises: true }
    }

    /// Makes `Input` nodes read [`Scratch::input_mut`](crate::Scratch::input_mut), as in a bus effect.
    pub fn with_input(self) -> Self {
        Self { has_input: true, ..self }
    }

    /// Runs every node on every block, each on wires of its own. The sound is the same.
    pub fn unoptimised(self) -> Self {
        Self { optimises: false, ..self }
    }

    /// Checks a module, gets its audio files from `files`, renders its captures and builds its kernels.
    pub fn plan(&self, module: impl Into<Arc<Module>>, files: &dyn Files) -> Result<Plan, Report> {
        steps::finish(self.task(module.into(), files))
    }

    /// Boxed, or a program would hold a copy of the planner for each caller.
    fn task<'s>(
        &'s self,
        module: Arc<Module>,
        files: &'s dyn Files,
    ) -> steps::Task<'s, Result<Plan, Report>> {
        Box::pin(self.plan_with_files(module, files))
    }

    async fn plan_with_files(&self, module: Arc<Module>, files: &dyn Files) -> Result<Plan, Report> {
        if !RATES.contains(&self.rate) {
            let message =
                format!("the sample rate is {} Hz, outside {} to {}", self.rate, RATES.start(), RATES.end());
            return Err(Diagnostic::new(module.file(), Place::File, message).into());
        }
        let kinds = module.check(self.registry).await?;
        let mut faults = Vec::new();
        let mut clips = ClipStore::read_files(&module, &kinds, files, &mut faults);
        if !faults.is_empty() {
            return Err(Report { diagnostics: faults });
        }
        steps::count_pass(module.nodes.len()).await;

        let lowered = lower::lower(self, &module, &kinds, &mut clips).await?;
        let plan = Plan {
            files: module.files.iter().cloned().chain(module.audio_files().map(str::to_owned)).collect(),
            clips: clips.into_clips(),
            tapped_clips: lowered.tapped_clips,
            notifiers: lowered.notifiers,
            takes_input: lowered.takes_input,
            ..self.assemble(&module, &lowered.ops, &lowered.loops, &lowered.output, &lowered.taps).await
        };
        steps::free(lowered.ops).await;
        check_memory(&plan)?;
        Ok(plan)
    }

    /// As [`plan`](Self::plan), with the [`clips`](Plan::clips) of another plan of the same module
    /// and rate. It takes no longer for long clips than for short ones.
    ///
    /// The future waits for nothing. Each poll does about the work of building one node's kernel, so
    /// a thread that has only moments to spare can spread it out.
    pub async fn plan_in_steps(
        &self,
        module: impl Into<Arc<Module>>,
        clips: &[Arc<Clip>],
    ) -> Result<Plan, Report> {
        let ready = Ready { clips, taken: Cell::new(0) };
        let plan = self.task(module.into(), &ready).await?;
        if ready.taken.get() != clips.len() {
            let message = format!("it needs {} clips, and was given {}", ready.taken.get(), clips.len());
            return Err(Diagnostic::new(plan.module.file(), Place::File, message).into());
        }
        Ok(plan)
    }

    /// [`plan_in_steps`](Self::plan_in_steps), all at once.
    pub fn plan_with_clips(
        &self,
        module: impl Into<Arc<Module>>,
        clips: &[Arc<Clip>],
    ) -> Result<Plan, Report> {
        steps::finish(self.plan_in_steps(module, clips))
    }

    /// A plan that gives `output`, and lists no files or clips.
    pub(super) async fn assemble(
        &self,
        module: &Arc<Module>,
        ops: &[Op],
        loops: &Loops,
        output: &Channels,
        taps: &[Option<Channels>],
    ) -> Plan {
        Plan {
            module: module.clone(),
            rate: self.rate,
            header: module.header.clone(),
            program: schedule::schedule(ops, &loops.channels, &module.header, output, taps, self.optimises)
                .await,
            files: Vec::new(),
            clips: Vec::new(),
            tapped_clips: Vec::new(),
            notifiers: Vec::new(),
            takes_input: false,
        }
    }
}

fn check_memory(plan: &Plan) -> Result<(), Report> {
    let bytes = plan.bytes();
    if bytes <= MAX_MEMORY_BYTES {
        return Ok(());
    }
    let message = format!(
        "clips and the state of one voice need {} MiB; the limit is {} MiB",
        bytes.div_ceil(1 << 20),
        MAX_MEMORY_BYTES >> 20
    );
    let fault = Diagnostic::new(plan.module.file(), Place::File, message);
    Err(fault.help("shorten delays and clips").into())
}

/// Clips that were made elsewhere, handed out in the order in which planning asks for them.
struct Ready<'a> {
    clips: &'a [Arc<Clip>],
    taken: Cell<usize>,
}

impl Ready<'_> {
    fn next(&self) -> Option<Arc<Clip>> {
        self.clips.get(self.taken.replace(self.taken.get() + 1)).cloned()
    }
}

impl Files for Ready<'_> {
    fn read(&self, _: &str, _: usize) -> Result<Vec<u8>, String> {
        Err("no such file".into())
    }

    fn read_clip(&self, _: &str, _: usize) -> Result<Arc<Clip>, String> {
        self.next().ok_or_else(|| "no clip was given for it".into())
    }

    fn capture(&self, _: &dyn Fn() -> Clip) -> Arc<Clip> {
        self.next().unwrap_or_else(super::clips::silent)
    }
}
