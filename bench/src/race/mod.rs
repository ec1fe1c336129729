//! Patchcue and its peers do the same job in turns, once each is known to make the same sound.

mod faust;
mod fundsp;
mod job;
mod likeness;
mod program;
pub mod races;
mod scsynth;
mod standings;

use clap::ValueEnum;
use patchcue::graph::Compiler;
use patchcue::{Bank, Registry};

use crate::offline::{self, RATE};
use crate::vectors::Vectors;
use crate::{Options, Result, in_repository};
use job::{Job, Run, TIMED_FRAMES};
use likeness::Print;
use races::Race;
use standings::Standing;

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
pub enum Peer {
    /// Faust, with its standard library's oscillators and filters
    Faust,
    Scsynth,
    Fundsp,
    /// Faust, with oscillators, filters and grains that are written for speed
    FaustCustom,
}

impl Peer {
    fn name(self) -> &'static str {
        match self {
            Self::Faust => "Faust",
            Self::Scsynth => "scsynth",
            Self::Fundsp => "FunDSP",
            Self::FaustCustom => "Faust by hand",
        }
    }

    fn forms(self, job: &Job) -> Result<Vec<Form>> {
        match self {
            Self::Faust => faust::forms(job, "library"),
            Self::FaustCustom => faust::forms(job, "custom"),
            Self::Scsynth => scsynth::forms(job),
            Self::Fundsp => fundsp::forms(job.name),
        }
    }
}

type Runner = dyn Fn(&Job) -> Result<Run>;

/// One way to make a sound, and its best times so far.
struct Form {
    name: String,
    run: Box<Runner>,
    seconds: f64,
    overhead: f64,
}

impl Form {
    fn new(name: &str, run: impl Fn(&Job) -> Result<Run> + 'static) -> Self {
        Self { name: name.into(), run: Box::new(run), seconds: f64::INFINITY, overhead: f64::INFINITY }
    }

    fn time(&mut self, job: &Job) -> Result<Vec<f32>> {
        let run = (self.run)(job)?;
        (self.seconds, self.overhead) = (self.seconds.min(run.seconds), self.overhead.min(run.overhead));
        Ok(run.samples)
    }

    fn cost(&self, job: &Job) -> f64 {
        offline::cost(self.seconds - self.overhead, job.voices, TIMED_FRAMES)
    }
}

fn race(job: &Job, vectors: &[Vectors], options: &Options) -> Result<Standing> {
    let mut teams = Vec::new();
    for vectors in vectors {
        let level = vectors.level()?;
        teams.push((vectors.name(), vec![Form::new("", move |job| job.run(level, 0))]));
    }
    for peer in &options.peers {
        teams.push((peer.name(), peer.forms(job)?));
    }

    // Voices that are close in pitch beat, so the level of any one mix is off by up to a decibel.
    let seeds = if options.peers.is_empty() { 1 } else { 8 };
    let prints = (0..seeds).map(|seed| Ok(Print::of(&job.run(options.level()?, seed)?.samples)));
    let (model, mut unlike) = (Print::mean(&prints.collect::<Result<Vec<_>>>()?), Vec::new());
    for (team, forms) in &mut teams {
        for form in forms {
            let difference = Print::of(&form.time(job)?).against(&model);
            let note = format!("`{}` by {team} {}: {difference:+.1?} dB", job.name, form.name);
            if !difference.is_small() {
                unlike.push(note);
            } else if options.verbose {
                eprintln!("{note}, cost {:.2}", form.cost(job));
            }
        }
    }
    if !unlike.is_empty() {
        return Err(format!("not the same sound:\n{}", unlike.join("\n")).into());
    }
    for _ in 1..options.rounds {
        teams.iter_mut().flat_map(|(_, forms)| forms).try_for_each(|form| form.time(job).map(drop))?;
    }

    let best = |(_, forms): &(_, Vec<Form>)| forms.iter().map(|form| form.cost(job)).reduce(f64::min);
    let (own, peers) = teams.split_at(vectors.len());
    let own = own.iter().filter_map(best).collect();
    Ok(Standing {
        sound: job.name,
        own,
        peers: options.peers.iter().copied().zip(peers.iter().map(best)).collect(),
    })
}

pub fn report(race: &Race, options: &Options) -> Result<()> {
    let vectors = options.widths();
    let mut standings = Vec::new();
    let bank = Bank::folder(in_repository(race.folder));
    for path in race.sounds.iter().filter(|path| options.wants(path)) {
        let name = path.rsplit_once('/').map_or(*path, |(_, name)| name);
        let plan = Compiler::new(&Registry::default(), &bank, RATE).load(&format!("{path}.ron"))?;
        let voices = race.voices.unwrap_or(plan.voices().limit as usize);
        let varied = race.varied.iter().find(|param| param.sound == name);
        standings.push(self::race(&Job { name, plan: plan.into(), voices, varied }, &vectors, options)?);
    }
    standings::print(race, &standings, &vectors, &options.peers);
    Ok(())
}
