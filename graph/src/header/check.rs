//! The ranges of a header, whether it comes from text or from a module.

use indexmap::IndexSet;
use patchcue_nodes::MAX_VALUE;

use super::{Header, Param, VoiceRules};
use crate::{Decimal, Diagnostic, Place};

const MAX_SECONDS: f32 = 3600.0;

impl Header {
    pub fn check(&self, file: &str, faults: &mut Vec<Diagnostic>) {
        let mut report = |place, problem: Option<String>| {
            faults.extend(problem.map(|problem| Diagnostic::new(file, place, problem)))
        };
        for (name, param) in &self.params {
            report(Place::Param(name.clone()), param_problem(name, param));
        }
        let top = |field: &str| Place::Top(field.into());
        let mut names: IndexSet<_> = self.params.keys().collect();
        for name in &self.triggers {
            report(top("triggers"), name.is_empty().then(|| "a trigger needs a name".into()));
            let is_new = names.insert(name);
            report(
                top("triggers"),
                (!is_new).then(|| format!("`{name}` already names a parameter or a trigger")),
            );
        }
        let Self { voices, rolloff, .. } = self;
        report(top("voices"), range_problem("limit", voices.limit as f32, 1.0, VoiceRules::MAX_LIMIT as f32));
        report(top("voices"), range_problem("cooldown", voices.cooldown, 0.0, MAX_SECONDS));
        report(top("rolloff"), range_problem("near", rolloff.near, 0.001, MAX_VALUE));
        report(top("rolloff"), range_problem("far", rolloff.far, rolloff.near, MAX_VALUE));
        report(top("rolloff"), range_problem("air", rolloff.air, 0.0, 10.0));
        report(top("rolloff"), range_problem("doppler", rolloff.doppler, 0.0, 10.0));
        report(top("rolloff"), range_problem("spread", rolloff.spread, 0.0, 1.0));
        report(top("rolloff"), range_problem("inner", rolloff.cone.inner, 0.0, 360.0));
        report(top("rolloff"), range_problem("outer", rolloff.cone.outer, rolloff.cone.inner, 360.0));
        report(top("rolloff"), range_problem("gain", rolloff.cone.gain, 0.0, 1.0));
    }
}

fn param_problem(name: &str, param: &Param) -> Option<String> {
    if name.is_empty() {
        return Some("a parameter needs a name".into());
    }
    if param.min > param.max {
        return Some(format!("`min` is {}, above a `max` of {}", Decimal(param.min), Decimal(param.max)));
    }
    let last_choice = param.choices.len().checked_sub(1);
    if last_choice
        .is_some_and(|last| [param.min, param.max, param.default.fract()] != [0.0, last as f32, 0.0])
    {
        return Some("its range and default are not those of its choices".into());
    }
    range_problem("min", param.min, -MAX_VALUE, MAX_VALUE)
        .or_else(|| range_problem("max", param.max, -MAX_VALUE, MAX_VALUE))
        .or_else(|| range_problem("default", param.default, param.min, param.max))
        .or_else(|| range_problem("smooth", param.smooth, 0.0, MAX_SECONDS))
}

pub fn range_problem(name: &str, value: f32, min: f32, max: f32) -> Option<String> {
    let is_outside = !(min..=max).contains(&value);
    let [value, min, max] = [value, min, max].map(Decimal);
    is_outside.then(|| format!("`{name}` is {value}, outside its range of {min} to {max}"))
}
