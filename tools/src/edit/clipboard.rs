//! Part of a patch as a patch of its own, and back.

use std::collections::HashMap;

use indexmap::IndexSet;
use patchcue_graph::{Document, Patch, Report, Value, split_wire};

use super::{NodeCatalog, params, wires};

/// These nodes, with their places and the parameters and triggers that they use. Wires from other
/// nodes are left dangling.
pub fn extract(patch: &Patch, catalog: &NodeCatalog, ids: &IndexSet<String>) -> Patch {
    let nodes = patch.nodes.iter().filter(|(id, _)| ids.contains(*id));
    let mut part =
        Patch { nodes: nodes.map(|(id, node)| (id.clone(), node.clone())).collect(), ..Patch::default() };
    part.layout = part.nodes.keys().filter_map(|id| Some((id.clone(), *patch.layout.get(id)?))).collect();
    let inputs = part.nodes.keys().flat_map(|id| catalog.inputs(patch, id));
    let used: IndexSet<_> =
        inputs.flat_map(|input| input.references(patch)).flat_map(|w| w.strip_prefix('$')).collect();
    part.params = patch.params.clone();
    part.params.retain(|name, _| used.contains(name.as_str()));
    part.triggers = patch.triggers.iter().filter(|name| used.contains(name.as_str())).cloned().collect();
    part
}

/// As [`extract`], without the wires that would dangle.
pub fn copy(patch: &Patch, catalog: &NodeCatalog, ids: &IndexSet<String>) -> Patch {
    let mut part = extract(patch, catalog, ids);
    wires::rewrite(&mut part, catalog, |_, wire| {
        (!wire.starts_with('$') && !ids.contains(split_wire(wire).0)).then(Vec::new)
    });
    part
}

/// Reads a whole patch, or node lines copied out of a patch file.
pub fn parse(text: &str) -> Result<Document, Report> {
    let code = text.lines().map(str::trim_start).find(|line| !line.is_empty() && !line.starts_with("//"));
    match code.is_some_and(|line| line.starts_with('"')) {
        true => Document::parse(&format!("Patch(version: 1, output: [], nodes: {{{text}\n}})"), "clipboard"),
        false => Document::parse(text, "clipboard"),
    }
}

/// Adds `part` with its top left corner `at`, and gives the ids that its nodes got.
pub fn paste(patch: &mut Patch, catalog: &NodeCatalog, mut part: Patch, at: [f32; 2]) -> IndexSet<String> {
    let corner =
        [0, 1].map(|axis| part.layout.values().map(|place| place[axis]).fold(f32::INFINITY, f32::min));
    let mut taken: IndexSet<String> = patch.nodes.keys().cloned().collect();
    taken.extend(patch.nodes.values().filter_map(|node| node.seed.clone()));
    let mut ids = HashMap::new();
    let mut numbers = HashMap::new();
    for id in part.nodes.keys() {
        // Each stem counts on from where it was, or a large paste would try every number for every node.
        let stem = id.trim_end_matches(|c: char| c.is_ascii_digit());
        let mut numbered = numbers.entry(stem).or_insert(2_usize..).map(|number| format!("{stem}{number}"));
        let is_free = |id: &String| !taken.contains(id) && !part.nodes.contains_key(id);
        let new = if taken.contains(id) { numbered.find(is_free).unwrap_or_default() } else { id.clone() };
        taken.insert(new.clone());
        ids.insert(id.clone(), new);
    }
    // A name that both patches have means the same, unless it is a parameter in one and a trigger in the other.
    for name in part.params.keys().chain(&part.triggers) {
        let is_param = part.params.contains_key(name);
        let clashes = if is_param { patch.triggers.contains(name) } else { patch.params.contains_key(name) };
        if clashes {
            ids.insert(format!("${name}"), format!("${}", params::free_name(patch, name)));
        }
    }
    wires::rewrite(&mut part, catalog, |_, wire| {
        let node = split_wire(wire).0;
        Some(vec![Value::Text(format!("{}{}", ids.get(node)?, &wire[node.len()..]))])
    });
    let renamed = |name: String| ids.get(&format!("${name}")).map_or(name, |new| new[1..].to_owned());
    for (name, param) in part.params {
        patch.params.entry(renamed(name)).or_insert(param);
    }
    let triggers: Vec<_> =
        part.triggers.into_iter().map(renamed).filter(|name| !patch.triggers.contains(name)).collect();
    patch.triggers.extend(triggers);
    let had_nodes = !patch.nodes.is_empty();
    let pasted = part.nodes.into_iter().map(|(old, mut node)| {
        let id = ids[&old].clone();
        // A copy that kept its seed would draw the same values as the original.
        node.seed = node.seed.filter(|seed| !(had_nodes && (seed.is_empty() || taken.contains(seed))));
        if let Some(place) = part.layout.get(&old) {
            patch
                .layout
                .insert(id.clone(), [0, 1].map(|axis| (place[axis] - corner[axis] + at[axis]).round()));
        }
        patch.nodes.insert(id.clone(), node);
        id
    });
    let pasted = pasted.collect();
    if patch.output == Value::default() {
        patch.output = part.output;
    }
    pasted
}
