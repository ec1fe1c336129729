//! Making and breaking wires.

use std::collections::HashMap;

use patchcue_graph::{Patch, Value};
use patchcue_nodes::{Flow, PortType};

use super::{Catalog, Input, Outcome};

/// The node that a wire comes from, and the output if it names one.
pub fn split(wire: &str) -> (&str, Option<&str>) {
    wire.split_once('.').map_or((wire, None), |(node, output)| (node, Some(output)))
}

/// What is written for a wire from a node's output.
pub fn name(patch: &Patch, catalog: &Catalog, node: &str, output: usize) -> String {
    match catalog.outputs(patch, node) {
        outputs @ [_, _, ..] if output < outputs.len() => format!("{node}.{}", outputs[output].name),
        _ => node.to_owned(),
    }
}

/// Which of its node's outputs a wire comes from, and what it carries.
pub fn resolve(patch: &Patch, catalog: &Catalog, wire: &str) -> Option<(usize, PortType)> {
    let (node, name) = split(wire);
    let outputs = catalog.outputs(patch, patch.nodes.get_key_value(node)?.0);
    let index = outputs.iter().position(|output| name.is_none_or(|name| name == output.name))?;
    Some((index, outputs[index].carries))
}

/// The wires and `$names` that reach an input.
pub fn into<'p>(patch: &'p Patch, input: &Input) -> Vec<&'p str> {
    input.terms(patch).into_iter().filter_map(|term| input.reference(term)).collect()
}

pub fn type_name(port: PortType) -> &'static str {
    match port {
        PortType::Signal => "signal",
        PortType::Trigger => "trigger",
        PortType::Clip => "clip",
    }
}

/// Why a wire cannot go to an input, if it cannot.
pub fn check(patch: &Patch, catalog: &Catalog, wire: &str, input: &Input) -> Outcome {
    let (_, carries) =
        resolve(patch, catalog, wire).ok_or_else(|| format!("There is no output “{wire}”."))?;
    if !input.accepts(carries) {
        let takes = input.port().map_or("constant", type_name);
        return Err(format!("“{wire}” gives a {}, and {} takes a {takes}.", type_name(carries), input.label));
    }
    // Walks upstream from the wire's node, noting the way back.
    let start = split(wire).0;
    let (mut feeds, mut open) = (HashMap::from([(start, start)]), vec![start]);
    while let Some(node) = open.pop() {
        if node == input.slot.node {
            let way = std::iter::successors(Some(node), |&node| (node != start).then(|| feeds[node]));
            return Err(format!("That would make a cycle: {} > {node}.", Vec::from_iter(way).join(" > ")));
        }
        for source in catalog.inputs(patch, node).iter().flat_map(|input| into(patch, input)) {
            feeds.entry(split(source).0).or_insert_with_key(|&source| {
                open.push(source);
                node
            });
        }
    }
    Ok(())
}

/// Adds a wire to those of an input. The first takes the place of its value, unless `keep_value`.
pub fn connect(patch: &mut Patch, catalog: &Catalog, wire: &str, input: &Input, keep_value: bool) -> Outcome {
    check(patch, catalog, wire, input)?;
    let present = into(patch, input);
    if present.contains(&wire) {
        return Ok(());
    }
    let is_sum = keep_value || present.iter().any(|wire| !wire.starts_with('$'));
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
    Ok(())
}

pub fn disconnect(patch: &mut Patch, catalog: &Catalog, wire: &str, input: &Input) {
    rewrite_input(patch, catalog, input, &mut |_, found| (found == wire).then(Vec::new));
}

/// Replaces each wire or `$name` in the patch for which `change` gives other terms.
pub fn rewrite(
    patch: &mut Patch,
    catalog: &Catalog,
    mut change: impl FnMut(&Input, &str) -> Option<Vec<Value>>,
) {
    // Backwards, because removing a list's entry moves those after it.
    for input in catalog.all_inputs(patch).iter().rev() {
        rewrite_input(patch, catalog, input, &mut change);
    }
}

fn rewrite_input(
    patch: &mut Patch,
    catalog: &Catalog,
    input: &Input,
    change: &mut impl FnMut(&Input, &str) -> Option<Vec<Value>>,
) {
    let (mut terms, mut is_changed) = (Vec::new(), false);
    for term in input.terms(patch) {
        let new = input.reference(term).and_then(|wire| change(input, wire));
        is_changed |= new.is_some();
        terms.extend(new.unwrap_or_else(|| vec![term.clone()]));
    }
    if is_changed {
        input.set_terms(patch, &catalog.registry, terms);
    }
}

/// The input of a node that a wire most likely belongs in.
pub fn main_input(patch: &Patch, catalog: &Catalog, id: &str, carries: PortType) -> Option<Input> {
    let fitting = catalog.inputs(patch, id).into_iter().filter(|input| input.accepts(carries));
    fitting.min_by_key(|input| (input.port() != Some(carries), input.field.flow != Flow::Audio))
}

/// Sends a wire through the node `id` on its way to `input`.
pub fn insert(patch: &mut Patch, catalog: &Catalog, wire: &str, input: &Input, id: &str) -> Outcome {
    let entry =
        resolve(patch, catalog, wire).and_then(|(_, carries)| main_input(patch, catalog, id, carries));
    connect(
        patch,
        catalog,
        wire,
        &entry.ok_or_else(|| format!("“{id}” has no input for this wire."))?,
        false,
    )?;
    let exit = name(patch, catalog, id, 0);
    check(patch, catalog, &exit, input)?;
    rewrite_input(patch, catalog, input, &mut |_, found| {
        (found == wire).then(|| vec![Value::Text(exit.clone())])
    });
    Ok(())
}
