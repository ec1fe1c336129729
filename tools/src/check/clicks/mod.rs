//! Clicks. No test of the output alone can tell one from the edge of a saw or the crack of a whip, so
//! this starts from the cause: a lone step in what steers a node that is heard. It then asks whether
//! that node's wave breaks there, and whether enough of it reaches the output.

pub mod cuts;
mod excerpt;

use patchcue_graph::{Inlet, Site};
use patchcue_graph::{Node, Place};
use patchcue_nodes::{Flow, Form};

use super::probes::Control;
use super::steps::Step;
use super::subject::Subject;
use super::survey::Survey;
use super::wiring::SoundPath;
use super::{Fault, Finding};
use crate::Error;
use crate::analysis::decibels;
use excerpt::Excerpt;

/// The least click: -60 dBFS, and 45 dB under the play's peak.
const LEAST: f32 = 1e-3;
const LEAST_OF_PEAK: f32 = 0.0056;
/// A step in the gain of a rough sound counts from 5 dB, and a fall of any other kind from 18 dB.
const PLAIN_STEP: f32 = 0.44;
const CUT: f32 = 0.125;
/// A step that does not break the output is masked, unless it is this share of the output's level.
const UNMASKED: f32 = 0.25;
/// What gets this much louder at a step starts a new sound, which covers it.
const ONSET: f32 = 2.0;
/// Each costs two more plays of the whole patch.
const MAX_FINDINGS: usize = 12;

/// A step that shows in the output of its node.
struct Suspect {
    step: Step,
    /// How much of the node's level it takes or adds.
    share: f32,
    /// The node's level there.
    level: f32,
    breaks: bool,
    /// The patch's output there.
    output: Excerpt,
}

pub fn find(subject: &Subject, survey: &Survey) -> Result<Vec<Finding>, Error> {
    let controls = subject.probes.controls.iter().zip(&survey.steps);
    let controls = Vec::from_iter(
        controls.filter(|(control, steps)| !steps.is_empty() && !subject.allows(control.site, Fault::Click)),
    );
    let wanted = controls.iter().flat_map(|(control, steps)| {
        steps.iter().flat_map(|step| [(Some(control.tap), step.frame), (None, step.frame)])
    });
    let plan = subject.tapped(survey.trial.rate)?;
    let mut excerpts = Excerpt::take(subject, &plan, survey.trial, &Vec::from_iter(wanted))?.into_iter();
    let mut findings = cuts::find(subject, survey)?;
    for (control, steps) in controls {
        if findings.len() == MAX_FINDINGS {
            break;
        }
        let suspects =
            steps.iter().filter_map(|&step| suspect(control, step, &excerpts.next()?, excerpts.next()?));
        findings.extend(judge(subject, survey, control, &Vec::from_iter(suspects))?);
    }
    Ok(findings)
}

fn suspect(control: &Control, step: Step, own: &Excerpt, output: Excerpt) -> Option<Suspect> {
    let [before, after] = own.levels();
    let breaks = own.breaks();
    let (share, shows) = if control.is_gain {
        let is_onset = after > ONSET * before * (step.to / step.from).abs().max(1.0);
        (step.share(), !is_onset && (breaks || step.share() >= PLAIN_STEP))
    } else {
        (1.0, after < CUT * before || breaks && after < ONSET * before)
    };
    (shows && own.level() > 0.0 && output.level() * share > LEAST).then_some(Suspect {
        step,
        share,
        level: own.level(),
        breaks,
        output,
    })
}

/// Plays the patch without the node, to learn how much of it is heard at each step.
fn judge(
    subject: &Subject,
    survey: &Survey,
    control: &Control,
    suspects: &[Suspect],
) -> Result<Option<Finding>, Error> {
    let trial = survey.trial;
    let site = subject.site(control.site);
    let Some(id) = site.place.node().filter(|_| !suspects.is_empty()) else { return Ok(None) };
    let silent = Node { kind: "Gain".into(), ..Node::default() };
    let muted =
        subject.compile(trial.rate, &[], control.site, |patch| _ = patch.nodes.insert(id.into(), silent))?;
    let wanted = Vec::from_iter(suspects.iter().map(|suspect| (None, suspect.step.frame)));
    for (suspect, rest) in suspects.iter().zip(Excerpt::take(subject, &muted, trial, &wanted)?) {
        // What is missing includes the echoes of the node's past, so its own level sets a bound too.
        let most =
            survey.traces[control.site].map_or(0.0, |own| suspect.level / own.peak * survey.output.peak);
        let size = suspect.share * suspect.output.without(&rest).level().min(most);
        let is_unmasked =
            suspect.breaks && suspect.output.breaks() || size > UNMASKED * suspect.output.level();
        if size < LEAST.max(LEAST_OF_PEAK * survey.output.peak) || !is_unmasked {
            continue;
        }
        let origin = origin(subject, survey, control.site, suspect.step)?;
        if !is_meant(subject, origin, control.site, suspect) {
            return Ok(report(subject, survey, control, origin, suspect.step, size));
        }
    }
    Ok(None)
}

/// Whether the step is the edge of a wave, or part of a new note.
fn is_meant(subject: &Subject, origin: usize, clicking: usize, suspect: &Suspect) -> bool {
    let triggers = |index: usize| {
        let inlets = subject.site(index).inlets.iter();
        inlets.filter(|inlet| inlet.field.form == Form::Trigger).flat_map(Inlet::sites)
    };
    let is_gate = suspect.share > 1.0 - CUT;
    match subject.site(origin).kind_name() {
        "Oscillator" => !(is_gate && suspect.breaks),
        // Each strike has a level of its own.
        "Envelope" => triggers(origin).next().is_some() && !is_gate && !suspect.breaks,
        // The trigger that makes the step also starts a sound that the node passes on.
        _ => {
            let is_passed = subject.wiring.upstream(clicking, Site::passes);
            let passed = (0..is_passed.len()).filter(|&index| is_passed[index] && index != origin);
            passed.flat_map(triggers).any(|trigger| triggers(origin).any(|own| own == trigger))
        }
    }
}

/// The site furthest upstream that has the step.
fn origin(subject: &Subject, survey: &Survey, clicking: usize, step: Step) -> Result<usize, Error> {
    let start = subject.site(clicking);
    let follows = |site: &Site, inlet: &Inlet| {
        site.follows(inlet) && !(std::ptr::eq(site, start) && inlet.field.flow == Flow::Audio)
    };
    let is_upstream = subject.wiring.upstream(clicking, follows);
    let sites = Vec::from_iter((0..is_upstream.len()).filter(|&site| is_upstream[site]));
    let taps = Vec::from_iter(sites.iter().map(|&site| subject.wiring.path(site)));
    let plan = subject.compile(survey.trial.rate, &taps, clicking, |_| ())?;
    let wanted = Vec::from_iter((0..taps.len()).map(|tap| (Some(tap), step.frame)));
    let excerpts = Excerpt::take(subject, &plan, survey.trial, &wanted)?;
    let has_step = |site: &usize| sites.binary_search(site).is_ok_and(|tap| excerpts[tap].steps());
    let next = |&index: &usize| {
        let site = subject.site(index);
        site.inlets.iter().filter(|inlet| follows(site, inlet)).flat_map(Inlet::sites).find(has_step)
    };
    Ok(std::iter::successors(Some(clicking), next).last().unwrap_or(clicking))
}

fn report(
    subject: &Subject,
    survey: &Survey,
    control: &Control,
    origin: usize,
    step: Step,
    size: f32,
) -> Option<Finding> {
    let cause = subject.site(origin);
    let clicking = subject.site(control.site);
    let is_cut = control.is_gain && step.to.abs() < CUT * step.from.abs();
    let effect = if is_cut { "cuts the sound short" } else { "breaks the wave" };
    let (site, what) = match cause.place {
        _ if origin == control.site => (origin, format!("it {effect}")),
        Place::Node(_) => (origin, format!("its step {effect} in {}", clicking.title())),
        _ => (control.site, format!("a step in {} {effect}", cause.title())),
    };
    let remedy = match (&cause.place, cause.kind_name()) {
        (Place::Param(name), _)
            if subject.plan.params().get(name).is_some_and(|param| param.choices.is_empty()) =>
        {
            "give the parameter a `smooth` of 0.02 or so"
        }
        (_, "Envelope") => "give the segment 5 ms or more, as in `Line(to: 0, time: 0.01)`",
        _ if clicking.kind_name() == "Switch" => "give the `Switch` a `fade` of 0.005 or more",
        _ => "smooth the step with a `Slew` of 0.005 s or so",
    };
    let seconds = step.frame as f64 / f64::from(survey.trial.rate);
    let message = format!("{what} at {seconds:.3} s, at {:.0} dBFS", decibels(size));
    let mut trial = survey.trial.clone();
    trial.play.events.retain(|event| event.0 < seconds + 0.002);
    subject.finding(Fault::Click, site, message, remedy, Some(&trial))
}
