//! Parameters that change nothing.

use patchcue_graph::{Param, Place};

use super::subject::Subject;
use super::survey::{Survey, mean_and_power};
use super::trials::{Trial, corners, values};
use super::wiring::OUTPUT;
use super::{Fault, Finding};
use crate::Error;

/// Two plays differ if a block's mean or level does by this: -100 dB.
const TOLERANCE: f32 = 1e-5;

pub fn find(subject: &Subject, surveys: &[Survey]) -> Result<Vec<Finding>, Error> {
    let wiring = &subject.wiring;
    let plain = &surveys[0];
    if surveys.iter().all(|survey| survey.output.is_silent()) {
        return Ok(Vec::new());
    }
    let is_used = wiring.upstream(OUTPUT, |_, _| true);
    let mut findings = Vec::new();
    for (index, site) in wiring.sites().iter().enumerate().filter(|(_, site)| site.within.is_none()) {
        let Place::Param(name) = &site.place else { continue };
        let differs_alone = |survey: &Survey| {
            let play = &survey.trial.play;
            matches!(&play.params[..], [(only, _)] if only == name)
                && play.hold == plain.trial.play.hold
                && differ(&plain.outline[..plain.outline.len().min(survey.outline.len())], &survey.outline)
        };
        if is_used[index]
            && (surveys.iter().any(differs_alone)
                || matters(subject, plain.trial, name, &subject.plan.params()[name])?)
        {
            continue;
        }
        let reads = |reader: &usize| {
            wiring.sites()[*reader].inlets.iter().any(|inlet| inlet.sites().any(|source| source == index))
        };
        let readers = Vec::from_iter((0..wiring.sites().len()).filter(reads));
        if readers.iter().any(|&reader| subject.allows(reader, Fault::DeadParam)) {
            continue;
        }
        findings.extend(match readers.iter().find(|&&reader| is_used[reader]) {
            Some(&reader) => {
                let message = format!("it reads the parameter \"{name}\", which changes nothing that is heard");
                let remedy = "look for a range that is empty or out of reach, or a `Capture`, which reads only the default";
                subject.finding(Fault::DeadParam, reader, message, remedy, None)
            }
            None => subject.finding(Fault::DeadParam, index, format!("nothing that is heard reads the parameter \"{name}\""), "wire it in, or remove it", None),
        });
    }
    Ok(findings)
}

/// Tries harder: values within its range, with other seeds, and with the other parameters moved.
fn matters(subject: &Subject, plain: &Trial, name: &str, param: &Param) -> Result<bool, Error> {
    const MAX_SETTINGS: usize = 64;
    let others = subject.plan.params().iter().filter(|(other, _)| *other != name);
    let singles =
        others.flat_map(|(other, param)| values(param).into_iter().map(|value| vec![(other.clone(), value)]));
    let settings =
        vec![Vec::new(); 4].into_iter().chain(corners(&subject.plan)).chain(singles).take(MAX_SETTINGS);
    let inner = [0.3, 0.6].map(|share| param.written(param.min + share * (param.max - param.min)));
    let plan = subject.tapped(plain.rate)?;
    for (seed, params) in (0..).zip(settings) {
        let mut first = None;
        for value in values(param).into_iter().chain(inner.clone()) {
            let mut trial = plain.clone();
            let mut outline = Vec::new();
            trial.play.seed = seed;
            trial.play.params = [&params[..], &[(name.into(), value)]].concat();
            subject.listen(&plan, &trial, trial.seconds, |_, channels| {
                outline.extend(channels.iter().map(mean_and_power))
            })?;
            if differ(first.get_or_insert_with(|| outline.clone()), &outline) {
                return Ok(true);
            }
        }
    }
    Ok(false)
}

fn differ(a: &[[f32; 2]], b: &[[f32; 2]]) -> bool {
    let at = |outline: &[[f32; 2]], index: usize| {
        outline.get(index).map_or([0.0; 2], |&[mean, power]| [mean, power.sqrt()])
    };
    (0..a.len().max(b.len()))
        .any(|index| at(a, index).iter().zip(at(b, index)).any(|(a, b)| (a - b).abs() > TOLERANCE))
}
