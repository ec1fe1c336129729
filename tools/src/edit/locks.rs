//! The values that mutations and fits leave alone. A node lists its own, so they follow it everywhere.

use std::collections::HashSet;

use patchcue_graph::Patch;

use super::{NodeCatalog, Slot, SlotStep};

/// As a file spells it. Entries count from 1.
fn name(slot: &Slot) -> String {
    slot.steps.iter().fold(slot.field.clone(), |name, step| match step {
        SlotStep::Index(index) => format!("{name}.{}", index + 1),
        SlotStep::Key(key) => format!("{name}.{key}"),
        SlotStep::End { .. } => name,
    })
}

/// Whether this value is locked.
pub fn is_locked(patch: &Patch, slot: &Slot) -> bool {
    patch
        .nodes
        .get(&slot.node)
        .is_some_and(|node| !node.locked.is_empty() && node.locked.contains(&name(slot)))
}

/// Every value that is locked.
pub fn all(patch: &Patch, catalog: &NodeCatalog) -> HashSet<Slot> {
    catalog
        .all_inputs(patch)
        .into_iter()
        .map(|input| input.slot)
        .filter(|slot| is_locked(patch, slot))
        .collect()
}

/// Locks a value, or frees it.
pub fn toggle(patch: &mut Patch, slot: &Slot) {
    let Some(node) = patch.nodes.get_mut(&slot.node) else { return };
    let name = name(slot);
    match node.locked.iter().position(|locked| *locked == name) {
        Some(index) => drop(node.locked.remove(index)),
        None => node.locked.push(name),
    }
}

/// Follows a change to a list. `new_index` gives where each entry has gone, unless it was removed.
pub fn follow_list(patch: &mut Patch, list: &Slot, new_index: impl Fn(usize) -> Option<usize>) {
    let Some(node) = patch.nodes.get_mut(&list.node) else { return };
    node.locked.retain_mut(|locked| {
        let mut parts: Vec<String> = locked.split('.').map(String::from).collect();
        let number = parts.get(1).and_then(|number| number.parse::<usize>().ok()?.checked_sub(1));
        let Some(old) = number.filter(|_| parts[0] == list.field) else { return true };
        let Some(new) = new_index(old) else { return false };
        parts[1] = (new + 1).to_string();
        *locked = parts.join(".");
        true
    });
}
