//! Making and breaking wires.

use patchcue_graph::{Patch, Resolved, Scaled, Value, Wire};
use patchcue_nodes::{Flow, PortType};

use super::{NodeCatalog, NodeInput, Outcome, scaled, travel};

/// What is written for a wire from a node's output.
pub fn name(patch: &Patch, catalog: &NodeCatalog, node: &str, output: usize) -> String {
    match catalog.outputs(patch, node) {
        outputs @ [_, _, ..] if output < outputs.len() => format!("{node}.{}", outputs[output].name),
        _ => node.to_owned(),
    }
}

/// Where a wire from a node comes from, and what it carries. A `$name` comes from no node.
pub fn from_node(graph: &Resolved, wire: &str) -> Option<Wire> {
    graph.wire(wire).filter(|_| !wire.starts_with('$'))
}

/// The type of a wire from a node.
pub fn carries(graph: &Resolved, wire: &str) -> Option<PortType> {
    Some(from_node(graph, wire)?.carries)
}

fn type_name(port: PortType) -> &'static str {
    match port {
        PortType::Signal => "signal",
        PortType::Trigger => "trigger",
        PortType::Clip => "clip",
        PortType::Loop => "loop",
    }
}

/// Why a wire cannot go to an input, if it cannot.
pub fn check(graph: &Resolved, wire: &str, input: &NodeInput) -> Outcome {
    let Wire { site, carries, .. } =
        from_node(graph, wire).ok_or_else(|| format!("There is no output “{wire}”."))?;
    if !input.accepts(carries) {
        let takes = input.port().map_or("constant", type_name);
        return Err(format!("“{wire}” gives a {}, and {} takes a {takes}.", type_name(carries), input.label));
    }
    let node = &input.slot.node;
    let Some(route) = graph.root().node_site(node).and_then(|reader| graph.route(reader, site)) else {
        return Ok(());
    };
    let ids = Vec::from_iter(route.into_iter().map(|site| graph.sites()[site].name.as_str()));
    Err(format!("That would make a cycle: {} > {node}. Use a FeedbackSend and a Feedback.", ids.join(" > ")))
}

/// Adds a wire to those of an input. The first takes the place of its value, unless `keep_value` or that is scaled.
pub fn connect(
    patch: &mut Patch,
    catalog: &NodeCatalog,
    wire: &str,
    input: &NodeInput,
    keep_value: bool,
) -> Outcome {
    check(&catalog.resolve(patch), wire, input)?;
    let present = input.references(patch);
    if present.contains(&wire) {
        return Ok(());
    }
    let is_scaled = input.terms(patch).iter().any(|term| matches!(term, Value::Scaled(_)));
    let keeps_scaled = is_scaled && !wire.starts_with('$');
    let is_sum = keep_value || keeps_scaled || present.iter().any(|wire| !wire.starts_with('$'));
    let mut terms = match input.port() {
        Some(PortType::Signal) if is_sum => input.terms(patch).into_iter().cloned().collect(),
        Some(PortType::Trigger) => present.into_iter().map(|wire| Value::Text(wire.into())).collect(),
        _ => Vec::new(),
    };
    if keep_value && terms.is_empty() && input.field.flow != Flow::Audio && input.field.default != 0.0 {
        terms.push(Value::Number(input.field.default));
    }
    terms.push(Value::Text(wire.into()));
    input.set_terms(patch, &catalog.registry, terms);
    super::switch::name_new_inputs(patch, &input.slot.node);
    Ok(())
}

/// Takes a wire or a `$name` out of an input.
pub fn disconnect(patch: &mut Patch, catalog: &NodeCatalog, wire: &str, input: &NodeInput) {
    rewrite_input(patch, catalog, input, &mut |_, found| (found == wire).then(Vec::new));
}

/// Replaces each wire or `$name` in the patch for which `change` gives other terms. A scaled input
/// whose source is not replaced by one other keeps its typical value.
pub(super) fn rewrite(
    patch: &mut Patch,
    catalog: &NodeCatalog,
    mut change: impl FnMut(&NodeInput, &str) -> Option<Vec<Value>>,
) {
    // Backwards, because removing a list's entry moves those after it.
    for input in catalog.all_inputs(patch).iter().rev() {
        rewrite_input(patch, catalog, input, &mut change);
    }
}

fn rewrite_input(
    patch: &mut Patch,
    catalog: &NodeCatalog,
    input: &NodeInput,
    change: &mut impl FnMut(&NodeInput, &str) -> Option<Vec<Value>>,
) {
    let Some(written) = input.slot.get(patch) else { return };
    if let Some(terms) = rewritten(patch, input, written, change) {
        input.set_terms(patch, &catalog.registry, terms);
    }
}

/// The new terms of a value within `input`, if any of its wires is changed.
fn rewritten(
    patch: &Patch,
    input: &NodeInput,
    value: &Value,
    change: &mut impl FnMut(&NodeInput, &str) -> Option<Vec<Value>>,
) -> Option<Vec<Value>> {
    let mut terms = Vec::new();
    let mut is_changed = false;
    for term in value.terms() {
        let new = match term {
            Value::Scaled(old) => rewritten_scaled(patch, input, old, change).map(|new| vec![new]),
            _ => input.reference(term).and_then(|wire| change(input, wire)),
        };
        is_changed |= new.is_some();
        terms.extend(new.unwrap_or_else(|| vec![term.clone()]));
    }
    is_changed.then_some(terms)
}

fn rewritten_scaled(
    patch: &Patch,
    input: &NodeInput,
    old: &Scaled,
    change: &mut impl FnMut(&NodeInput, &str) -> Option<Vec<Value>>,
) -> Option<Value> {
    let mut new = old.clone();
    for end in &mut new.ends {
        match rewritten(patch, input, end, change) {
            Some(terms) if terms.is_empty() => *end = Value::Number(travel::fit(&input.field, 0.0)),
            Some(terms) => *end = Value::sum(terms),
            None => {}
        }
    }
    match change(input, &old.by).as_deref() {
        None => {}
        Some([Value::Text(by)]) => {
            // A parameter is read over its own range and a wire from 0 to 1, so a change of sort must say which.
            if by.starts_with('$') != old.by.starts_with('$') {
                new.over = Some(old.source_range(&patch.params));
            }
            by.clone_into(&mut new.by);
        }
        Some(_) => return Some(scaled::unscaled(patch, &input.field, &new)),
    }
    (new != *old).then(|| new.into())
}

/// The input of a node that a wire most likely belongs in.
pub fn main_input(patch: &Patch, catalog: &NodeCatalog, id: &str, carries: PortType) -> Option<NodeInput> {
    let fitting = catalog.inputs(patch, id).into_iter().filter(|input| input.accepts(carries));
    fitting.min_by_key(|input| (input.port() != Some(carries), input.field.flow != Flow::Audio))
}

/// Sends a wire through the node `id` on its way to `input`.
pub fn insert(patch: &mut Patch, catalog: &NodeCatalog, wire: &str, input: &NodeInput, id: &str) -> Outcome {
    let entry =
        carries(&catalog.resolve(patch), wire).and_then(|carries| main_input(patch, catalog, id, carries));
    let entry = entry.ok_or_else(|| format!("“{id}” has no input for this wire."))?;
    connect(patch, catalog, wire, &entry, false)?;
    let exit = name(patch, catalog, id, 0);
    check(&catalog.resolve(patch), &exit, input)?;
    rewrite_input(patch, catalog, input, &mut |_, found| {
        (found == wire).then(|| vec![Value::Text(exit.clone())])
    });
    Ok(())
}
