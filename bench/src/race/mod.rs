//! Patchcue and its peers do the same job in turns, once each is known to make the same sound.

mod faust;
mod fundsp;
mod job;
mod likeness;
mod program;
mod scsynth;
mod standings;

use clap::ValueEnum;

use crate::vectors::Vectors;
use crate::{Options, Result, in_repository, offline};
use job::{Job, Run, TIMED_FRAMES};
use likeness::Print;
use standings::Standing;

/// Some sounds, and by how much Patchcue should lead the fastest peer on them.
pub struct Race {
    title: &'static str,
    folder: &'static str,
    sounds: &'static [&'static str],
    mean_leads: &'static [(Vectors, f64)],
    least_lead: f64,
}

pub const WORKLOADS: Race = Race {
    title: "The five workloads",
    folder: "bench/workloads",
    sounds: &["chime", "bang", "laser", "whoosh", "cloud"],
    mean_leads: &[(Vectors::Avx512, 5.0), (Vectors::Avx2, 3.0), (Vectors::Bits128, 1.3)],
    least_lead: 3.0,
};

pub const UNTUNED: Race = Race {
    title: "Six other sounds",
    folder: "bench/untuned",
    sounds: &["bell", "wobble", "whisper", "clang", "hall", "drizzle"],
    mean_leads: &[(Vectors::Avx512, 4.0)],
    least_lead: 2.0,
};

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
            Self::FaustCustom => "Faust, custom",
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
        offline::cost(self.seconds - self.overhead, job.voices(), TIMED_FRAMES)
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
    for &name in race.sounds.iter().filter(|name| options.wants(name)) {
        let text = std::fs::read_to_string(in_repository(race.folder).join(name).with_extension("ron"))?;
        standings.push(self::race(&Job { name, plan: offline::compile(&text, &[])? }, &vectors, options)?);
    }
    standings::print(race, &standings, &vectors, &options.peers);
    Ok(())
}
