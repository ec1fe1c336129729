//! Turning some nodes into a subpatch that sounds the same.
//!
//! The wires that leave the selection become the subpatch's output. The first audio wire that enters
//! it becomes its `Input` node, and each other wire a parameter or a trigger. The new node is given
//! those wires, and the `$names` that the selection used.

use indexmap::{IndexMap, IndexSet};
use patchcue_graph::{Node, Param, Patch, Resolved, Value, split_wire};
use patchcue_nodes::{Flow, Form, MAX_VALUE, PortType, Role};

use super::{NodeCatalog, Outcome, Slot, clipboard, nodes, params, wires};

/// Replaces the nodes by one, `id`, that plays the file `path`, and gives that file's patch.
pub fn collapse(
    patch: &mut Patch,
    catalog: &NodeCatalog,
    ids: &IndexSet<String>,
    id: &str,
    path: &str,
) -> Outcome<Patch> {
    let with_role = |is_role: fn(&Role) -> bool| {
        catalog.registry.iter().find(|kind| is_role(&kind.role)).ok_or("There is no kind for subpatches.")
    };
    let subpatch = with_role(|role| matches!(role, Role::Subpatch))?;
    let feed = with_role(|role| matches!(role, Role::Input))?;
    if ids.iter().filter_map(|id| catalog.kind(patch, id)).any(|kind| matches!(kind.role, Role::Input)) {
        return Err("Leave the patch's own Input node out of the selection.".into());
    }
    let is_inside = |wire: &str| ids.contains(split_wire(wire).0);
    let graph = catalog.resolve(patch);
    let leaving = leaving(&graph, catalog, &is_inside)?;
    let mut part = clipboard::extract(patch, catalog, ids);
    part.output = Value::sum(leaving.iter().cloned().map(Value::Text).collect());

    let passed_on = part.params.keys().chain(&part.triggers);
    let mut bindings: IndexMap<_, _> =
        passed_on.map(|name| (name.clone(), Value::Text(format!("${name}")))).collect();
    let mut entries = IndexMap::new();
    let mut audio = None;
    for input in catalog.all_inputs(&part) {
        for wire in input.references(patch).into_iter().filter(|_| ids.contains(&input.slot.node)) {
            if is_inside(wire) || wire.starts_with('$') || entries.contains_key(wire) {
                continue;
            }
            let name = params::free_name(&part, &wire.replace('.', "_"));
            let inner = match wires::carries(&graph, wire) {
                Some(PortType::Clip) => {
                    return Err(format!("A clip cannot enter a subpatch: select “{wire}” too."));
                }
                Some(PortType::Loop) => return Err("Select both ends of a feedback loop, or neither.".into()),
                Some(PortType::Signal) if input.field.flow == Flow::Audio && audio.is_none() => {
                    audio = Some(Value::Text(wire.into()));
                    let inner = nodes::free_id(&part, "input");
                    part.nodes.insert(inner.clone(), Node { kind: feed.name.into(), ..Node::default() });
                    inner
                }
                carries => {
                    if carries == Some(PortType::Trigger) {
                        part.triggers.push(name.clone());
                    } else {
                        let default = input.field.default;
                        let min = -MAX_VALUE;
                        let max = MAX_VALUE;
                        part.params.insert(name.clone(), Param { default, min, max, ..Param::default() });
                    }
                    bindings.insert(name.clone(), Value::Text(wire.into()));
                    format!("${name}")
                }
            };
            entries.insert(wire, inner);
        }
    }
    wires::rewrite(&mut part, catalog, |_, wire| Some(vec![Value::Text(entries.get(wire)?.clone())]));

    let at = ids.iter().find_map(|id| patch.layout.get(id)).copied().unwrap_or_default();
    let place = patch.nodes.keys().position(|id| ids.contains(id)).unwrap_or(0);
    // The empty seed keeps the random draws of the nodes inside.
    patch.nodes.shift_insert(
        place,
        id.into(),
        Node { kind: subpatch.name.into(), seed: Some(String::new()), ..Node::default() },
    );
    patch.layout.insert(id.into(), at);
    wires::rewrite(patch, catalog, |_, wire| (wire == leaving[0]).then(|| vec![Value::Text(id.into())]));
    nodes::delete(patch, catalog, ids, false);
    for field in subpatch.fields {
        let value = match field.form {
            Form::Path => Some(Value::Text(path.into())),
            Form::Params => Some(Value::Map(bindings.clone())),
            _ => audio.take_if(|_| field.flow == Flow::Audio),
        };
        Slot::new(id, field.name).set(patch, &catalog.registry, value);
    }
    let collapsed = catalog.resolve(patch);
    for input in catalog.inputs(patch, id) {
        for wire in input.references(patch).into_iter().filter(|wire| !wire.starts_with('$')) {
            wires::check(&collapsed, wire, &input).map_err(|_| {
                format!("A wire leaves the selection and comes back through “{wire}”: select that too.")
            })?;
        }
    }
    Ok(part)
}

/// The wires that leave the selection. A subpatch has one output, so they must always be summed.
fn leaving(
    graph: &Resolved,
    catalog: &NodeCatalog,
    is_inside: &impl Fn(&str) -> bool,
) -> Outcome<Vec<String>> {
    let patch = graph.root().patch();
    let outside = catalog.all_inputs(patch).into_iter().filter(|input| !is_inside(&input.slot.node));
    let mut sums = outside
        .map(|input| input.references(patch).into_iter().filter(|wire| is_inside(wire)).collect::<Vec<_>>())
        .filter(|sum| !sum.is_empty());
    let first = sums.next().ok_or("Wire the selection to something first: that wire becomes its output.")?;
    if let Some(other) = sums.find(|sum| *sum != first) {
        let first = first.join(" + ");
        let other = other.join(" + ");
        return Err(format!(
            "A subpatch has one output, but both “{first}” and “{other}” leave the selection."
        ));
    }
    // Wires that are summed inside can only take the place of a plain sum.
    for input in
        catalog.all_inputs(patch).iter().filter(|input| first.len() > 1 && !is_inside(&input.slot.node))
    {
        let scaled = input.terms(patch).into_iter().filter(|term| matches!(term, Value::Scaled(_)));
        if let Some(wire) = scaled.flat_map(Value::sources).find(|wire| is_inside(wire)) {
            return Err(format!(
                "A subpatch has one output, but “{wire}” leaves the selection apart from the others."
            ));
        }
    }
    let is_signal = |wire: &&str| wires::carries(graph, wire) == Some(PortType::Signal);
    if !first.iter().all(is_signal) || IndexSet::<&&str>::from_iter(&first).len() < first.len() {
        return Err("Only a signal can leave a subpatch, and only once.".into());
    }
    Ok(first.into_iter().map(str::to_owned).collect())
}
