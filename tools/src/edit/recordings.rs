//! Nodes that play audio files.

use patchcue_graph::{Patch, Value};
use patchcue_nodes::kinds::{file, sampler};
use patchcue_nodes::{Form, Kind};

use super::{NodeCatalog, NodeInput, Outcome, Slot, SlotStep, nodes, wires};

/// From one `File` node to the next, and from those to their player.
const PITCH: [f32; 2] = [204.0, 84.0];

/// A file's name without its extension, as an id can hold it.
fn stem(path: &str) -> String {
    let name = path.rsplit(['/', '\\']).next().unwrap_or(path);
    let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem).replace(['.', '$'], "_");
    if stem.is_empty() { "file".into() } else { stem }
}

/// What takes of one sound share: `wood` for `wood_1.wav`.
pub fn family(path: &str) -> String {
    stem(path).trim_end_matches(|c: char| !c.is_alphabetic()).to_owned()
}

fn add_file(patch: &mut Patch, catalog: &NodeCatalog, path: &str, at: [f32; 2]) -> String {
    let id = nodes::add_named(patch, &file::KIND, &stem(path), at);
    Slot::new(&id, "path").set(patch, &catalog.registry, Some(Value::Text(path.into())));
    id
}

/// The first input of a node that takes a clip and has none.
pub fn free_input(patch: &Patch, catalog: &NodeCatalog, id: &str) -> Option<NodeInput> {
    let is_free = |input: &NodeInput| input.field.form == Form::Clip && input.slot.get(patch).is_none();
    catalog.inputs(patch, id).into_iter().find(is_free)
}

/// Adds a `File` to the left of the node `id`, and wires it to that node's [`free_input`]. Gives the file's id.
pub fn give(patch: &mut Patch, catalog: &NodeCatalog, id: &str, path: &str) -> Outcome<String> {
    let input = free_input(patch, catalog, id).ok_or_else(|| format!("“{id}” takes only one clip."))?;
    let [x, y] = patch.layout.get(id).copied().unwrap_or_default();
    let file = add_file(patch, catalog, path, [x - PITCH[0], y]);
    wires::connect(patch, catalog, &file, &input, false)?;
    Ok(file)
}

/// Adds a `File` for each path, and one node of `kind` that plays them, wired to the output. Takes that are
/// numbered alike, such as `wood_1` and `wood_2`, give it their name. Gives its id.
pub fn add(
    patch: &mut Patch,
    catalog: &NodeCatalog,
    kind: &Kind,
    paths: &[String],
    at: [f32; 2],
) -> Outcome<String> {
    let field = kind.fields.iter().find(|field| matches!(field.form, Form::Clip | Form::Clips));
    let field = field.ok_or_else(|| format!("A {} plays no clips.", kind.name))?;
    let mut clips = Vec::new();
    for (index, path) in paths.iter().enumerate() {
        let place = [at[0] - PITCH[0], at[1] + PITCH[1] * index as f32];
        clips.push(Value::Text(add_file(patch, catalog, path, place)));
    }
    let shared = paths.first().map(|path| family(path)).filter(|first| {
        !first.is_empty()
            && !patch.nodes.contains_key(first)
            && paths.iter().all(|path| family(path) == *first)
    });
    let id = nodes::add_named(patch, kind, &shared.unwrap_or_else(|| kind.name.to_lowercase()), at);
    let sources = if field.form == Form::Clips { Value::List(clips) } else { Value::sum(clips) };
    Slot::new(&id, field.name).set(patch, &catalog.registry, Some(sources));
    wires::connect(patch, catalog, &id, &NodeInput::output(), false)?;
    Ok(id)
}

/// How many weights a node has, if it is a sampler: one for each clip, if there is a choice.
pub(super) fn weight_count(patch: &Patch, id: &str) -> Option<usize> {
    let node = patch.nodes.get(id).filter(|node| node.kind == sampler::KIND.name)?;
    let length = |field: &str| {
        node.fields
            .get(field)
            .map_or(0, |list| if let Value::List(entries) = list { entries.len() } else { 1 })
    };
    Some(length("weights").max(if length("sources") > 1 { length("sources") } else { 0 }))
}

/// Call it as a sampler's clip is removed, so that the later ones keep their weights.
pub(super) fn remove_weight(patch: &mut Patch, source: &Slot) {
    let [SlotStep::Index(index)] = source.steps[..] else { return };
    let Some(node) = patch.nodes.get_mut(&source.node).filter(|node| node.kind == sampler::KIND.name) else {
        return;
    };
    if let Some(Value::List(weights)) = node.fields.get_mut("weights")
        && index < weights.len()
    {
        weights.remove(index);
        if weights.is_empty() {
            node.fields.shift_remove("weights");
        }
    }
}
