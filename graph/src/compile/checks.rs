//! Checks of what only text has: ids, paths, and the values that one file gives another.

use super::Faults;
use crate::{Diagnostic, Param, Patch, Place, Value};

pub(super) fn check_ids(patch: &Patch, file: &str, faults: &mut Faults) {
    for id in patch.nodes.keys().filter(|id| id.is_empty() || id.contains('.') || id.starts_with('$')) {
        let problem =
            format!("`{id}` cannot be an id: an id is not empty, has no `.` and does not start with `$`");
        faults.push(Diagnostic::new(file, Place::Node(id.clone()), problem));
    }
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
        Value::Text(name) if !param.choices.is_empty() => param.choice(name).ok_or_else(|| {
            let unknown = fault(format!("`{name}` is not one of {:?}", param.choices));
            unknown.suggest(name, param.choices.iter().map(String::as_str))
        }),
        _ if param.choices.is_empty() => Err(fault("the parameter takes a number".into())),
        _ => Err(fault(format!("the parameter takes one of {:?}", param.choices))),
    };
    found.map_err(Box::new)
}
