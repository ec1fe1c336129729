//! What inputs are called on the screen. A file's names are short, and some are a programmer's.

use patchcue_graph::{Patch, Value, split_wire};
use patchcue_tools::edit::{NodeInput, Slot, SlotStep, switch};

/// A field of a kind, or of one of its records.
pub fn field(kind: &str, name: &str) -> String {
    match (kind, name) {
        ("Map", "from_min") => "input low",
        ("Map", "from_max") => "input high",
        ("Map", "to_min") => "low",
        ("Map", "to_max") => "high",
        ("Math", "op") => "operation",
        ("Math", "a") => "first",
        ("Math", "b") => "second",
        ("FeedbackSend", "to") => "back to",
        ("Switch", "index") => "choice",
        ("Biquad", "q") => "resonance",
        ("Subpatch" | "File", "path") => "file",
        (_, "q") => "sharpness",
        (_, "min") => "low",
        (_, "max") => "high",
        (_, "to") => "level",
        (_, "tau") => "time",
        _ => name,
    }
    .replace('_', " ")
}

pub fn title(patch: &Patch, input: &NodeInput) -> String {
    let slot = &input.slot;
    let kind = patch.nodes.get(&slot.node).map_or("", |node| &node.kind);
    let title = match (kind, &slot.steps[..]) {
        ("Switch", &[SlotStep::Index(index)]) => switch::names(patch, &slot.node).into_iter().nth(index),
        ("Sampler", &[SlotStep::Index(index)]) if slot.field == "weights" => {
            let source = Slot::new(&slot.node, "sources").index(index).get(patch);
            source.and_then(|source| source.sources().next()).map(|wire| split_wire(wire).0.to_owned())
        }
        ("Envelope", [SlotStep::Index(index), SlotStep::Key(key)]) => Some(segment(patch, slot, *index, key)),
        (_, [SlotStep::Index(index), SlotStep::Key(key)]) => {
            Some(format!("{} {}", field(kind, key), index + 1))
        }
        _ => None,
    };
    title.unwrap_or_else(|| field(kind, &input.label))
}

/// A segment's number, by the part that the segment plays.
fn segment(patch: &Patch, slot: &Slot, index: usize, key: &str) -> String {
    let list = Slot::new(&slot.node, &slot.field);
    let is_last = list.index(index + 1).get(patch).is_none();
    let opens = index == 0 && Slot::new(&slot.node, "start").get(patch).is_none();
    let part = match list.index(index).get(patch) {
        Some(Value::Item { kind, .. }) if kind == "Hold" => "hold",
        _ if slot.field == "release" => "release",
        _ if opens => "attack",
        _ if is_last && index == 0 => "sweep",
        _ if is_last => "decay",
        _ => return format!("{} {}", field("", key), index + 1),
    };
    match (key, part) {
        ("to", "attack") => "peak".into(),
        ("to", "sweep" | "decay") => "end".into(),
        ("to", _) => format!("{part} to"),
        ("bend", _) => format!("{part} bend"),
        _ => part.into(),
    }
}

/// A frame's text as its name and what it says after a colon.
pub fn name_and_note(text: &str) -> (&str, &str) {
    text.split_once(':').map_or((text, ""), |(name, note)| (name.trim(), note.trim()))
}
