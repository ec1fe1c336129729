//! Checks all of a patch but the fields of its nodes.

use std::collections::HashSet;

use patchcue_nodes::MAX_VALUE;

use super::Faults;
use crate::{Diagnostic, Param, Patch, Place, Value, Voices};

const MAX_SECONDS: f32 = 3600.0;

pub(super) fn check(patch: &Patch, file: &str, faults: &mut Faults) {
    let mut report = |place, problem: Option<String>| {
        faults.extend(problem.map(|problem| Diagnostic::new(file, place, problem)))
    };
    for id in patch.nodes.keys().filter(|id| id.is_empty() || id.contains('.') || id.starts_with('$')) {
        let problem =
            format!("`{id}` cannot be an id: an id is not empty, has no `.` and does not start with `$`");
        report(Place::Node(id.clone()), Some(problem));
    }
    for (name, param) in &patch.params {
        report(Place::Param(name.clone()), param_problem(name, param));
    }
    let top = |field: &str| Place::Top(field.into());
    let mut names: HashSet<_> = patch.params.keys().collect();
    for name in &patch.triggers {
        report(top("triggers"), name.is_empty().then(|| "a trigger needs a name".into()));
        let is_new = names.insert(name);
        report(
            top("triggers"),
            (!is_new).then(|| format!("`{name}` already names a parameter or a trigger")),
        );
    }
    let (voices, rolloff) = (patch.voices, patch.rolloff);
    report(top("voices"), range_problem("limit", voices.limit as f32, 1.0, Voices::MAX_LIMIT as f32));
    report(top("voices"), range_problem("cooldown", voices.cooldown, 0.0, MAX_SECONDS));
    report(top("rolloff"), range_problem("near", rolloff.near, 0.001, MAX_VALUE));
    report(top("rolloff"), range_problem("far", rolloff.far, rolloff.near, MAX_VALUE));
    report(top("rolloff"), range_problem("air", rolloff.air, 0.0, 10.0));
    report(top("rolloff"), range_problem("doppler", rolloff.doppler, 0.0, 10.0));
}

fn param_problem(name: &str, param: &Param) -> Option<String> {
    if name.is_empty() {
        return Some("a parameter needs a name".into());
    }
    if param.min > param.max {
        return Some(format!("`min` is {}, above a `max` of {}", param.min, param.max));
    }
    range_problem("min", param.min, -MAX_VALUE, MAX_VALUE)
        .or_else(|| range_problem("max", param.max, -MAX_VALUE, MAX_VALUE))
        .or_else(|| range_problem("default", param.default, param.min, param.max))
        .or_else(|| range_problem("smooth", param.smooth, 0.0, MAX_SECONDS))
}

pub(super) fn range_problem(name: &str, value: f32, min: f32, max: f32) -> Option<String> {
    (!(min..=max).contains(&value))
        .then(|| format!("`{name}` is {value}, outside its range of {min} to {max}"))
}

pub(super) fn path_problem(path: &str) -> Option<String> {
    if path.is_empty() {
        return Some("the path is empty".into());
    }
    path.contains(char::is_control)
        .then(|| format!("the path {path:?} holds a control character; separate folders with `/` or `\\\\`"))
}

/// The value that a preset or a subpatch gives a parameter: a number, or the name of a choice.
pub(super) fn constant_for(
    param: &Param,
    value: &Value,
    fault: impl Fn(String) -> Diagnostic,
) -> Result<f32, Box<Diagnostic>> {
    let found = match value {
        Value::Number(number) if param.accept(*number) == Some(*number) => Ok(*number),
        Value::Number(number) if param.choices.is_empty() => {
            Err(fault(format!("{number} is outside the parameter's range of {} to {}", param.min, param.max)))
        }
        Value::Text(name) if !param.choices.is_empty() => {
            let index = param.choices.iter().position(|choice| choice == name);
            index.map(|index| index as f32).ok_or_else(|| {
                let unknown = fault(format!("`{name}` is not one of {:?}", param.choices));
                unknown.suggest(name, param.choices.iter().map(String::as_str))
            })
        }
        _ if param.choices.is_empty() => Err(fault("the parameter takes a number".into())),
        _ => Err(fault(format!("the parameter takes one of {:?}", param.choices))),
    };
    found.map_err(Box::new)
}
