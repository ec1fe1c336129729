//! Cost, length and loudness past what a project allows.

use std::collections::HashMap;
use std::sync::Arc;

use patchcue_graph::Plan;
use patchcue_nodes::Life;

use super::subject::Subject;
use super::survey::Survey;
use super::trials::Trial;
use super::wiring::OUTPUT;
use super::{Fault, Finding};
use crate::analysis::{Cost, Meter, NodeCost};
use crate::recording::channels_of;
use crate::script::Script;
use crate::{Error, MAX_SECONDS};

/// What a patch may not pass, in any play. By default there is no limit.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Budget {
    /// The share of one core that a voice takes: 0.01 is 1%.
    pub load: Option<f64>,
    /// The length of a one-shot, or of what follows the release of a held sound.
    pub seconds: Option<f64>,
    /// Integrated loudness, in LUFS.
    pub loudness: Option<f32>,
}

pub fn of_play(subject: &Subject, survey: &Survey, budget: Budget) -> Result<Vec<Finding>, Error> {
    let mut findings = Vec::new();
    if let Some(most) = budget.seconds.filter(|_| !subject.is_effect()) {
        findings.extend(length(subject, survey, most)?);
    }
    if let Some(most) = budget.loudness.filter(|_| !subject.is_effect()) {
        findings.extend(loudness(subject, survey, most)?);
    }
    Ok(findings)
}

fn length(subject: &Subject, survey: &Survey, most: f64) -> Result<Option<Finding>, Error> {
    let trial = survey.trial;
    let plan = &subject.plan;
    let rough = |play| Script::new(plan, &play).rough_length(MAX_SECONDS, subject.progress);
    let mut end = survey.output.sounds_until;
    if end > trial.seconds - 1.0 {
        end = end.max(rough(trial.play.clone())?);
    }
    if end <= most {
        return Ok(None);
    }
    let is_held = rough(crate::Play { hold: f64::INFINITY, ..trial.play.clone() })? >= MAX_SECONDS;
    let (start, when) = if is_held { (trial.play.hold, " after its release") } else { (0.0, "") };
    if end - start <= most {
        return Ok(None);
    }
    let due = (start + most).min(trial.seconds - 1.0);
    let site = survey
        .trace_back(subject, |_, _, _, source| source.life != Life::Endless && source.sounds_until > due);
    let message = format!("it lasts {:.2} s{when}, and the budget is {most} s", end - start);
    Ok(subject.finding(Fault::Length, site, message, "shorten its decay or its tail", Some(trial)))
}

fn loudness(subject: &Subject, survey: &Survey, most: f32) -> Result<Option<Finding>, Error> {
    let trial = survey.trial;
    let plan = subject.compile(trial.rate, &[], OUTPUT, |_| ())?;
    let mut meter = Meter::new(channels_of(&plan), trial.rate, false)?;
    trial.play.stream(&plan, trial.seconds, subject.progress, |part| meter.add(part))?;
    let loudness = meter.finish()?.loudness;
    if loudness <= most {
        return Ok(None);
    }
    let message = format!("it measures {loudness:.1} LUFS, and the budget is {most} LUFS");
    let remedy = format!("lower the level by {:.0} dB", (loudness - most).ceil());
    Ok(subject.finding(
        Fault::Loudness,
        survey.trace_back(subject, |_, _, _, _| false),
        message,
        &remedy,
        Some(trial),
    ))
}

pub fn of_cost(subject: &Subject, surveys: &[Survey], budget: Budget) -> Result<Option<Finding>, Error> {
    let Some(most) = budget.load else { return Ok(None) };
    let plan = subject.compile(subject.plan.rate(), &[], OUTPUT, |_| ())?;
    let plain = surveys[0].trial;
    let mut worst = (0.0, plain);
    for trial in surveys.iter().map(|survey| survey.trial).filter(|trial| trial.play.hold == plain.play.hold)
    {
        subject.progress.advance(0.0)?;
        let load = Cost::measure(&plan, &trial.play).load;
        worst = if load > worst.0 { (load, trial) } else { worst };
    }
    let (load, trial) = worst;
    if load <= most {
        return Ok(None);
    }
    let message = format!(
        "a voice takes {:.3}% of a core, more here than anywhere, and the budget is {}%",
        load * 100.0,
        (most * 100.0) as f32
    );
    let remedy = "thin it out, or move an effect to a bus";
    Ok(subject.finding(Fault::Cost, costliest(subject, &plan, trial), message, remedy, Some(trial)))
}

/// The patch's own node that costs most, with all that is in it if it is a subpatch.
fn costliest(subject: &Subject, plan: &Arc<Plan>, trial: &Trial) -> usize {
    let mut loads = HashMap::new();
    for NodeCost { path, load, .. } in &NodeCost::measure(plan, &trial.play) {
        *loads.entry(path.split("..").next().unwrap_or(path).to_owned()).or_insert(0.0) += load;
    }
    let dearest = loads.into_iter().max_by(|a, b| a.1.total_cmp(&b.1));
    dearest.and_then(|(id, _)| subject.wiring.wire(&id)).map_or(OUTPUT, |wire| wire.site)
}
