//! Game parameters and triggers, and per-play ranges.

use patchcue_graph::{NumberOrChoice, Param, Patch, Value};
use patchcue_nodes::{Field, Form, Scale};

use super::travel::{SliderTravel, round};
use super::{NodeCatalog, NodeInput, Outcome, SlotStep, check_name, switch, unique, wires};

/// A descriptor for a parameter's own slider.
pub fn describe(param: &Param) -> Field {
    let min = param.min.min(param.max);
    let max = param.max.max(param.min);
    let field = Field::signal("", param.default).range(min, max);
    if min > 0.0 && max / min >= 20.0 { field.log_slider(min, max) } else { field }
}

/// What a preset writes to give `param` this value.
pub fn written(param: &Param, value: f32) -> Value {
    match param.written(value) {
        NumberOrChoice::Number(number) => Value::Number(number),
        NumberOrChoice::Choice(name) => Value::Text(name),
    }
}

/// A name like `wanted` that no parameter or trigger has.
pub fn free_name(patch: &Patch, wanted: &str) -> String {
    unique(wanted, |name| is_taken(patch, name))
}

fn is_taken(patch: &Patch, name: &str) -> bool {
    patch.params.contains_key(name) || patch.triggers.iter().any(|trigger| trigger == name)
}

/// Hands an input to the game: a new trigger, or a new parameter that starts at the input's value.
pub fn expose(patch: &mut Patch, catalog: &NodeCatalog, input: &NodeInput) -> String {
    if switch::is_index(patch, &input.slot)
        && let Some(name) = switch::expose(patch, catalog, input)
    {
        return name;
    }
    let name = match input.slot.steps.last() {
        Some(SlotStep::Key(key)) => free_name(patch, key),
        _ => free_name(patch, &input.slot.field),
    };
    let written = input.terms(patch);
    let mut terms: Vec<_> =
        written.iter().filter(|term| input.follows_source(term)).map(|&t| t.clone()).collect();
    if input.field.form == Form::Trigger {
        patch.triggers.push(name.clone());
    } else {
        let constant = |term: &&Value| match term {
            Value::Number(number) => Some(*number),
            Value::Range { min, max } => Some((min + max) / 2.0),
            Value::Text(text) => input.choice(text),
            _ => None,
        };
        let default =
            if written.is_empty() { input.field.default } else { written.iter().filter_map(constant).sum() };
        let (low, high) = match input.field.scale {
            Scale::Logarithmic if default > 0.0 => (default / 4.0, default * 4.0),
            _ => SliderTravel::new(&input.field, default).ends(),
        };
        let min = round(low).max(input.field.min).min(default);
        let max = round(high).min(input.field.max).max(default);
        let smooth = if input.choices().is_empty() { Param::default().smooth } else { 0.0 };
        // Adding zero makes an empty sum's -0 a plain 0.
        let param = Param { default: default + 0.0, min, max, smooth, choices: input.choices().to_vec() };
        patch.params.insert(name.clone(), param);
    }
    terms.insert(0, Value::Text(format!("${name}")));
    input.set_terms(patch, &catalog.registry, terms);
    name
}

/// A range around `value` that reaches `reach` of the slider's travel to each side.
pub fn spread(field: &Field, value: f32, reach: f32) -> Value {
    let travel = SliderTravel::new(field, value);
    let end = |shift: f32| travel.value(travel.position(value) + shift);
    Value::Range { min: end(-reach.abs()).min(value), max: end(reach.abs()).max(value) }
}

/// Renames a parameter or a trigger, and each use of it.
pub fn rename(patch: &mut Patch, catalog: &NodeCatalog, old: &str, new: &str) -> Outcome {
    check_name(new)?;
    if old != new && is_taken(patch, new) {
        return Err(format!("Another parameter or trigger is called “{new}”."));
    }
    wires::rewrite(patch, catalog, |_, wire| {
        (wire.strip_prefix('$') == Some(old)).then(|| vec![Value::Text(format!("${new}"))])
    });
    if let Some(index) = patch.params.get_index_of(old) {
        let _ = patch.params.replace_index(index, new.into());
    }
    for name in patch.triggers.iter_mut().filter(|name| *name == old) {
        *name = new.into();
    }
    patch.comments.rename("params", old, new);
    Ok(())
}

/// Removes a trigger, or a parameter, whose default stays wherever it was used.
pub fn remove(patch: &mut Patch, catalog: &NodeCatalog, name: &str) {
    let default = patch.params.get(name).map(|param| param.default);
    wires::rewrite(patch, catalog, |input, wire| {
        let constant = default.map(|default| Value::Number(default.clamp(input.field.min, input.field.max)));
        (wire.strip_prefix('$') == Some(name)).then(|| constant.into_iter().collect())
    });
    patch.params.shift_remove(name);
    patch.triggers.retain(|trigger| trigger != name);
}
