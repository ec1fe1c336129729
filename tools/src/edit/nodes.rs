//! Adding, renaming and removing nodes.

use indexmap::IndexSet;
use patchcue_graph::{Node, Patch, Value, split_wire};
use patchcue_nodes::kinds::{feedback, feedback_send};
use patchcue_nodes::{Form, ItemKind, Kind};

use super::{NodeCatalog, Outcome, check_name, unique, wires};

/// An id that no node has, nor draws its random values from.
pub fn free_id(patch: &Patch, wanted: &str) -> String {
    let seeds: IndexSet<_> = patch.nodes.values().filter_map(|node| node.seed.as_deref()).collect();
    unique(wanted, |id| patch.nodes.contains_key(id) || seeds.contains(id))
}

/// Adds a node with its top left corner `at`, and gives its id.
pub fn add(patch: &mut Patch, kind: &Kind, at: [f32; 2]) -> String {
    add_named(patch, kind, &kind.name.to_lowercase(), at)
}

/// As [`add`], with an id like `wanted`.
pub fn add_named(patch: &mut Patch, kind: &Kind, wanted: &str, at: [f32; 2]) -> String {
    let id = free_id(patch, wanted);
    let mut node = Node { kind: kind.name.into(), ..Node::default() };
    if let Some((name, Form::Items(kinds))) = kind
        .fields
        .iter()
        .map(|field| (field.name, field.form))
        .find(|(_, form)| matches!(form, Form::Items(_)))
    {
        let items = starting_items(kind).unwrap_or_else(|| kinds.iter().take(1).map(new_item).collect());
        node.fields.insert(name.into(), Value::List(items));
    }
    if kind.name == "Harmonics" {
        node.fields.insert("levels".into(), Value::List([0.3, 0.15, 0.1].map(Value::Number).into()));
    }
    patch.nodes.insert(id.clone(), node);
    patch.layout.insert(id.clone(), at);
    id
}

/// Gives a new `Feedback` its `FeedbackSend`, or the reverse, and wires them as an echo. Gives the ids of the
/// `Feedback` and of the send, which is where sound goes in and out. Any other node gets nothing.
pub fn complete_loop(patch: &mut Patch, catalog: &NodeCatalog, id: &str) -> Option<[String; 2]> {
    let at = *patch.layout.get(id)?;
    let [back, send] = match &patch.nodes.get(id)?.kind {
        kind if kind == feedback::KIND.name => {
            [id.into(), add_named(patch, &feedback_send::KIND, "send", at)]
        }
        kind if kind == feedback_send::KIND.name => [add(patch, &feedback::KIND, at), id.into()],
        _ => return None,
    };
    for (field, output) in [("input", 0), ("to", 1)] {
        let wire = Value::Text(wires::name(patch, catalog, &back, output));
        super::Slot::new(&send, field).set(patch, &catalog.registry, Some(wire));
    }
    Some([back, send])
}

/// Sets fields of a node to constants.
pub fn set_numbers(patch: &mut Patch, catalog: &NodeCatalog, id: &str, numbers: &[(&str, f32)]) {
    for &(field, number) in numbers {
        super::Slot::new(id, field).set(patch, &catalog.registry, Some(Value::Number(number)));
    }
}

/// What a new node's list holds, so that it does something at once.
fn starting_items(kind: &Kind) -> Option<Vec<Value>> {
    match kind.name {
        "Envelope" => Some(vec![
            item("Line", [("to", 0.5), ("time", 0.005)]),
            item("Exp", [("to", 0.0), ("time", 0.5)]),
        ]),
        "Curve" => Some(vec![curve_point(0.0, 0.0), curve_point(1.0, 1.0)]),
        _ => None,
    }
}

/// One of the `points` of a `Curve`.
pub fn curve_point(x: f32, y: f32) -> Value {
    item("Point", [("x", x), ("y", y)])
}

/// A record of a list, with these numbers.
pub fn item<const N: usize>(kind: &str, fields: [(&str, f32); N]) -> Value {
    Value::Item {
        kind: kind.into(),
        fields: fields.map(|(name, value)| (name.into(), Value::Number(value))).into(),
    }
}

/// A record of a list, such as a segment, with its defaults.
pub fn new_item(kind: &ItemKind) -> Value {
    let fields = kind.fields.iter().map(|field| (field.name.into(), Value::Number(field.default)));
    Value::Item { kind: kind.name.into(), fields: fields.collect() }
}

/// Keeps the node's wires, comments, place in the file and random draws.
pub fn rename(patch: &mut Patch, catalog: &NodeCatalog, old: &str, new: &str) -> Outcome {
    check_name(new)?;
    let Some(index) = patch.nodes.get_index_of(old).filter(|_| old != new) else { return Ok(()) };
    if patch.nodes.contains_key(new) {
        return Err(format!("Another node is called “{new}”."));
    }
    wires::rewrite(patch, catalog, |_, wire| {
        (split_wire(wire).0 == old).then(|| vec![Value::Text(format!("{new}{}", &wire[old.len()..]))])
    });
    let draws = draws_at_random(patch, catalog, old);
    let node = &mut patch.nodes[index];
    node.seed = node.seed.take().or_else(|| draws.then(|| old.to_owned())).filter(|seed| seed != new);
    let _ = patch.nodes.replace_index(index, new.into());
    patch.layout.shift_remove(new);
    if let Some(index) = patch.layout.get_index_of(old) {
        let _ = patch.layout.replace_index(index, new.into());
    }
    patch.comments.rename("layout", old, new);
    Ok(())
}

fn draws_at_random(patch: &Patch, catalog: &NodeCatalog, id: &str) -> bool {
    let inputs = catalog.inputs(patch, id);
    let mut parts = inputs.iter().filter_map(|input| input.slot.get(patch)).flat_map(Value::parts);
    !catalog.kind(patch, id).is_some_and(|kind| kind.is_pure || kind.is_unvarying)
        || parts.any(|part| matches!(part, Value::Range { .. }))
}

/// Removes nodes. With `heal`, what passed through them goes straight on.
pub fn delete(patch: &mut Patch, catalog: &NodeCatalog, ids: &IndexSet<String>, heal: bool) {
    let graph = catalog.resolve(patch);
    let before = graph.root().patch();
    wires::rewrite(patch, catalog, |input, wire| {
        if !ids.contains(split_wire(wire).0) {
            return None;
        }
        let mut open = vec![wire];
        let mut seen = IndexSet::new();
        let mut sources = Vec::new();
        while let Some(wire) = open.pop().filter(|_| heal) {
            let node = split_wire(wire).0;
            let carries = wires::carries(&graph, wire);
            if !seen.insert(wire) {
                continue;
            } else if ids.contains(node) {
                let through = catalog.kind(before, node).and_then(Kind::through);
                let inputs = catalog.inputs(before, node);
                let through =
                    inputs.iter().filter(|input| through.is_some_and(|field| field.name == input.slot.field));
                let wires = through.flat_map(|input| {
                    input.terms(before).into_iter().filter_map(|term| input.reference(term))
                });
                open.extend(wires.rev());
            } else if wire.starts_with('$') || carries.is_some_and(|carries| input.accepts(carries)) {
                sources.push(Value::Text(wire.into()));
            }
        }
        Some(sources)
    });
    patch.nodes.retain(|id, _| !ids.contains(id));
    patch.layout.retain(|id, _| !ids.contains(id));
}

/// Bypasses all of the nodes or, if all are bypassed, none.
pub fn toggle_bypass(patch: &mut Patch, ids: &IndexSet<String>) {
    let bypass = ids.iter().filter_map(|id| patch.nodes.get(id)).any(|node| !node.bypass);
    for (_, node) in patch.nodes.iter_mut().filter(|(id, _)| ids.contains(*id)) {
        node.bypass = bypass;
    }
}

/// Whoever finds a node by typing "saw" or "highpass" wants it set to that.
pub fn apply_named_setting(patch: &mut Patch, catalog: &NodeCatalog, id: &str, typed: &str) {
    let typed = typed.trim().to_lowercase();
    let is_meant = |name: &str| name.to_lowercase().starts_with(&typed);
    let Some(kind) = catalog.kind(patch, id).filter(|kind| typed.len() > 2 && !is_meant(kind.name)) else {
        return;
    };
    for field in kind.fields {
        if let Form::Choice(names) = field.form
            && let Some(&name) = names.iter().find(|name| is_meant(name))
        {
            return super::Slot::new(id, field.name).set(
                patch,
                &catalog.registry,
                Some(Value::Name(name.into())),
            );
        }
    }
}
