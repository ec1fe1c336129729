//! The names of a `Switch`'s inputs. They are the choices of the parameter that sets its `index`, so
//! the editor and the game call them the same.

use indexmap::IndexSet;
use patchcue_graph::{Param, Patch, Value, split_wire};
use patchcue_nodes::PortType;
use patchcue_nodes::kinds::switch::KIND;

use super::{NodeCatalog, NodeInput, Outcome, Slot, nodes, params, unique, wires};

fn entries<'p>(patch: &'p Patch, id: &str) -> &'p [Value] {
    match patch.nodes.get(id).filter(|node| node.kind == KIND.name).and_then(|node| node.fields.get("inputs"))
    {
        Some(Value::List(entries)) => entries,
        _ => &[],
    }
}

/// Whether this is the `index` of a `Switch`.
pub fn is_index(patch: &Patch, slot: &Slot) -> bool {
    slot.field == "index"
        && slot.steps.is_empty()
        && patch.nodes.get(&slot.node).is_some_and(|node| node.kind == KIND.name)
}

/// The parameter with choices that sets a switch, straight or through a `SampleHold`.
pub fn chooser<'p>(patch: &'p Patch, id: &str) -> Option<&'p str> {
    let index = Slot::new(id, "index");
    let Value::Text(wire) = index.get(patch).filter(|_| is_index(patch, &index))? else { return None };
    let held = patch
        .nodes
        .get(wire)
        .filter(|node| node.kind == "SampleHold")
        .and_then(|node| node.fields.get("input"));
    let name = if let Some(Value::Text(held)) = held { held } else { wire }.strip_prefix('$')?;
    (!patch.params.get(name)?.choices.is_empty()).then_some(name)
}

/// A name for each input of a switch. One with no choice of its own is called after its wire.
pub fn names(patch: &Patch, id: &str) -> Vec<String> {
    let entries = entries(patch, id);
    let mut names = chooser(patch, id).map_or(Vec::new(), |name| patch.params[name].choices.clone());
    names.truncate(entries.len());
    for entry in &entries[names.len()..] {
        let wanted =
            entry.sources().next().map_or("nothing", |wire| split_wire(wire).0.trim_start_matches('$'));
        names.push(unique(wanted, |name| names.iter().any(|taken| taken == name)));
    }
    names
}

/// Gives the parameter that sets a switch a choice for each input that has none.
pub(super) fn name_new_inputs(patch: &mut Patch, id: &str) {
    let choices = names(patch, id);
    let Some(name) = chooser(patch, id).map(String::from) else { return };
    let param = &mut patch.params[&name];
    if choices.len() > param.choices.len() {
        param.max = (choices.len() - 1) as f32;
        param.choices = choices;
    }
}

/// Lets the game set a switch by name, unless it has no inputs. Gives the new parameter.
pub(super) fn expose(patch: &mut Patch, catalog: &NodeCatalog, index: &NodeInput) -> Option<String> {
    let choices = names(patch, &index.slot.node);
    let max = choices.len().checked_sub(1)? as f32;
    let name = params::free_name(patch, "choice");
    let default = index.nominal(patch).round().min(max);
    patch.params.insert(name.clone(), Param { default, min: 0.0, max, smooth: 0.0, choices });
    index.slot.set(patch, &catalog.registry, Some(Value::Text(format!("${name}"))));
    Some(name)
}

/// Renames one choice of a parameter.
pub fn rename_choice(patch: &mut Patch, param: &str, index: usize, new: &str) -> Outcome {
    let choices = &mut patch.params.get_mut(param).ok_or("There is no such parameter.")?.choices;
    if new.is_empty() || choices.iter().any(|choice| choice == new) {
        return Err("Each choice needs a name of its own.".into());
    }
    *choices.get_mut(index).ok_or("There is no such choice.")? = new.into();
    Ok(())
}

/// Puts a switch after these nodes, which the game sets by their names. It takes their place in the sum that
/// they were in, or else joins the output. Gives its id, and that parameter.
pub fn between(
    patch: &mut Patch,
    catalog: &NodeCatalog,
    ids: &IndexSet<String>,
    at: [f32; 2],
) -> Outcome<(String, String)> {
    let graph = catalog.resolve(patch);
    let (inside, outside): (Vec<_>, Vec<_>) =
        catalog.all_inputs(patch).into_iter().partition(|input| ids.contains(&input.slot.node));
    let is_last = |id: &&String| {
        let is_read =
            inside.iter().flat_map(|input| input.references(patch)).any(|wire| split_wire(wire).0 == *id);
        ids.contains(*id) && !is_read && wires::carries(&graph, id) == Some(PortType::Signal)
    };
    let ends =
        Vec::from_iter(patch.nodes.keys().filter(is_last).map(|id| wires::name(patch, catalog, id, 0)));
    if ends.len() < 2 {
        return Err("Select two or more sounds to switch between.".into());
    }
    let reads_one =
        |input: &&NodeInput| input.references(patch).iter().any(|wire| ends.iter().any(|end| end == wire));
    let sum = outside.iter().find(reads_one).cloned().unwrap_or_else(NodeInput::output);
    let id = nodes::add(patch, &KIND, at);
    let inputs = Value::List(ends.iter().cloned().map(Value::Text).collect());
    Slot::new(&id, "inputs").set(patch, &catalog.registry, Some(inputs));
    wires::connect(patch, catalog, &id, &sum, false)?;
    for end in &ends {
        wires::disconnect(patch, catalog, end, &sum);
    }
    let index = catalog.inputs(patch, &id).into_iter().find(|input| is_index(patch, &input.slot));
    let param = index.and_then(|index| expose(patch, catalog, &index)).unwrap_or_default();
    Ok((id, param))
}
