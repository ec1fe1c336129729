//! What one trial shows, taken in one pass and in memory that hardly grows with its length.

use patchcue_nodes::{BLOCK, Block, Life, SILENCE};

use super::clicks::cuts::{Cut, Cuts};
use super::steps::{Step, Steps};
use super::subject::Subject;
use super::trials::Trial;
use super::wiring::{OUTPUT, SoundPath};
use crate::Error;
use crate::analysis::{dot, peak};
use crate::recording::channels_of;

/// -60 dB.
const FAINT: f32 = 1e-3;

pub struct Survey<'t> {
    pub trial: &'t Trial,
    pub output: Trace,
    /// By site, for those that the sound runs through.
    pub traces: Vec<Option<Trace>>,
    /// How long it was heard for.
    pub seconds: f64,
    /// The output's mean and power in each block and channel.
    pub outline: Vec<[f32; 2]>,
    /// For each of the probes' controls.
    pub steps: Vec<Vec<Step>>,
    /// Where a faint tail may have been cut.
    pub cuts: Vec<Cut>,
}

/// How one signal went.
#[derive(Clone, Copy, Default)]
pub struct Trace {
    /// Not finite if any sample is not.
    pub peak: f32,
    /// The times of the peak and of the last sound, in seconds.
    pub peak_at: f64,
    pub sounds_until: f64,
    /// How many blocks were not zero, and how many of those were faint.
    pub active_blocks: u32,
    pub faint_blocks: u32,
    /// As it was in the last block.
    pub life: Life,
}

impl Trace {
    fn add(&mut self, peak: f32, seconds: f64) {
        if self.peak.is_finite() && (peak > self.peak || !peak.is_finite()) {
            self.peak = peak;
            self.peak_at = seconds;
        }
        if peak > SILENCE {
            self.sounds_until = seconds;
        }
        self.active_blocks += u32::from(peak > 0.0);
        self.faint_blocks += u32::from(peak > 0.0 && peak < FAINT);
    }

    pub fn is_silent(&self) -> bool {
        self.peak <= SILENCE
    }
}

impl<'t> Survey<'t> {
    pub fn take(subject: &Subject, trial: &'t Trial) -> Result<Self, Error> {
        let probes = &subject.probes;
        let mut steps =
            Vec::from_iter(probes.controls.iter().map(|control| Steps::new(trial.rate, control.is_gain)));
        let (mut output, mut outline, mut traces) =
            (Trace::default(), Vec::new(), vec![None; subject.wiring.sites().len()]);
        let mut cuts = Cuts::new(traces.len());
        subject.listen(&subject.tapped(trial.rate)?, trial, trial.seconds, |script, channels| {
            let seconds = script.seconds();
            let frame = script.frame - BLOCK as u64;
            channels.iter().for_each(|channel| output.add(peak(channel.frames()), seconds));
            outline.extend(channels.iter().map(mean_and_power));
            for &(site, tap) in &probes.heard {
                let Some([left, right]) = script.voice.tap(&script.scratch, tap) else { continue };
                let trace: &mut Trace = traces[site].get_or_insert_default();
                let mut loudest = 0.0;
                let mut last = 0.0;
                for wire in [left].into_iter().chain((!std::ptr::eq(left, right)).then_some(right)) {
                    let steady = wire.steady().unwrap_or(0.0).abs();
                    let level = wire.block().map_or(steady, |block| peak(block.frames()));
                    trace.add(level, seconds);
                    loudest = level.max(loudest);
                    last += wire.block().map_or(steady, |block| block.frames()[BLOCK - 1].abs());
                }
                trace.life = left.life();
                cuts.note(site, frame, loudest, last);
            }
            cuts.end_block(frame);
            for (control, steps) in probes.controls.iter().zip(&mut steps) {
                control.read(script, steps.cell, &mut steps.values);
                steps.catch_up();
            }
        })?;
        traces[OUTPUT] = Some(Trace { life: Life::Finished, ..output });
        let seconds = (outline.len() / channels_of(&subject.plan) * BLOCK) as f64 / f64::from(trial.rate);
        Ok(Self {
            trial,
            seconds,
            output,
            traces,
            outline,
            cuts: cuts.found,
            steps: steps.into_iter().map(Steps::finish).collect(),
        })
    }

    /// Goes upstream from the output for as long as `follow` takes a source, given the traces of the
    /// site and of that source. Of several it takes the loudest, and it goes on to a node if it can.
    pub fn trace_back(
        &self,
        subject: &Subject,
        follow: impl Fn(usize, &Trace, usize, &Trace) -> bool,
    ) -> usize {
        let next = |&site: &usize| {
            let own = self.traces[site]?;
            let sources =
                subject.site(site).sources().filter(|&source| subject.site(source).node().is_some());
            let sources = Vec::from_iter(sources.filter_map(|source| Some((source, self.traces[source]?))));
            let loudest = |is_any: bool| {
                let taken =
                    sources.iter().filter(|(source, trace)| is_any || follow(site, &own, *source, trace));
                taken.max_by(|a, b| a.1.peak.total_cmp(&b.1.peak)).map(|(source, _)| *source)
            };
            loudest(false).or_else(|| loudest(site == OUTPUT))
        };
        std::iter::successors(Some(OUTPUT), next).last().unwrap_or(OUTPUT)
    }
}

pub fn mean_and_power(block: &Block) -> [f32; 2] {
    const ONES: Block = Block::filled(1.0);
    [dot(block.frames(), ONES.frames()), dot(block.frames(), block.frames())].map(|sum| sum / BLOCK as f32)
}
