//! Moving a layer in time.
//!
//! A layer that its triggers start gets one `TriggerDelay` ahead of them, which costs next to nothing.
//! Any other, such as plain noise or a subpatch, passes through a `Delay`.

use patchcue_graph::{Patch, Value, split_wire};
use patchcue_nodes::kinds::{delay, trigger_delay};
use patchcue_nodes::{Category, Form, Kind, PortType, Role};

use super::{Fader, NodeCatalog, NodeInput, Outcome, Slot, nodes, travel};

/// The longest time of a `Delay`.
const MOST_SECONDS: f32 = 10.0;

/// What makes a layer start when it does.
enum Start {
    /// The `time` of a node that is there already.
    Wait(Slot),
    /// These trigger inputs, which all have the same wires or none.
    Triggers(Vec<NodeInput>),
    /// Nothing that could be put off.
    Sound,
}

/// The seconds by which a layer can be moved earlier.
pub fn lead(patch: &Patch, catalog: &NodeCatalog, fader: &Fader) -> f32 {
    let Start::Wait(time) = start(patch, catalog, fader) else { return 0.0 };
    let written = written_time(patch, catalog, &time);
    let numbers = written.parts().filter_map(|part| match *part {
        Value::Number(least) | Value::Range { min: least, .. } => Some(least),
        _ => None,
    });
    numbers.reduce(f32::min).unwrap_or(0.0)
}

/// The time as it is written, or else its default.
fn written_time(patch: &Patch, catalog: &NodeCatalog, time: &Slot) -> Value {
    let field = catalog.kind(patch, &time.node).and_then(|kind| kind.field("time"));
    time.get(patch).cloned().unwrap_or(Value::Number(field.map_or(0.0, |field| field.default)))
}

/// Moves a layer later by `seconds`, or earlier as far as it can go. Gives the id of a node that it had to add.
pub fn shift(
    patch: &mut Patch,
    catalog: &NodeCatalog,
    fader: &Fader,
    seconds: f32,
) -> Outcome<Option<String>> {
    let seconds = seconds.clamp(-lead(patch, catalog, fader), MOST_SECONDS);
    match start(patch, catalog, fader) {
        _ if seconds == 0.0 => Ok(None),
        Start::Wait(time) => {
            let most = if fader.wait.is_some() { MOST_SECONDS } else { f32::MAX };
            let later = |number: f32| travel::round_at(number + seconds, 1.0, 5).clamp(0.0, most) + 0.0;
            let moved = written_time(patch, catalog, &time).with_numbers(&later);
            time.set(patch, &catalog.registry, Some(moved));
            Ok(None)
        }
        Start::Triggers(inputs) => {
            let places = inputs.iter().filter_map(|input| patch.layout.get(&input.slot.node));
            let at = places.min_by(|a, b| a[0].total_cmp(&b[0])).copied().unwrap_or_default();
            let id = nodes::add_named(patch, &trigger_delay::KIND, &format!("{}_wait", fader.source), at);
            nodes::set_numbers(patch, catalog, &id, &[("time", seconds)]);
            Slot::new(&id, "trigger").set(patch, &catalog.registry, inputs[0].slot.get(patch).cloned());
            for input in inputs {
                input.slot.set(patch, &catalog.registry, Some(Value::Text(id.clone())));
            }
            Ok(Some(id))
        }
        Start::Sound => {
            let numbers = [("time", seconds), ("feedback", 0.0), ("mix", 1.0)];
            fader.insert(patch, catalog, &delay::KIND, "wait", &numbers).map(Some)
        }
    }
}

fn start(patch: &Patch, catalog: &NodeCatalog, fader: &Fader) -> Start {
    let wait_of = |id: &str| {
        let time = Slot::new(id, "time");
        let is_movable = !matches!(time.get(patch), Some(Value::Text(_) | Value::List(_)));
        is_movable.then_some(Start::Wait(time))
    };
    if let Some(wait) = fader.wait.as_deref().and_then(wait_of) {
        return wait;
    }
    let own = own_nodes(patch, catalog, &fader.source);
    let kind = |id: &str| catalog.kind(patch, id);
    if !is_gated(patch, catalog, &own, &fader.source)
        || own.iter().filter_map(|id| kind(id)).any(keeps_own_time)
    {
        return Start::Sound;
    }
    let is_entry = |input: &NodeInput| {
        input.field.form == Form::Trigger
            && input.field.name == "trigger"
            && input.references(patch).iter().all(|wire| !own.contains(&split_wire(wire).0))
    };
    let entries = own.iter().flat_map(|id| catalog.inputs(patch, id)).filter(is_entry);
    // These run whether or not they are triggered, so they only follow the others.
    let is_follower = |input: &NodeInput| {
        let name = kind(&input.slot.node).map_or("", |kind| kind.name);
        input.slot.get(patch).is_none() && matches!(name, "Oscillator" | "Random" | "SampleHold" | "Pick")
    };
    let (followers, mut leaders): (Vec<_>, Vec<_>) = entries.partition(is_follower);
    let Some(first) = leaders.first() else { return Start::Sound };
    let wired = first.slot.get(patch);
    if leaders.iter().any(|input| input.slot.get(patch) != wired) {
        return Start::Sound;
    }
    let is_lone_wait = leaders.len() == 1 && patch.nodes[&first.slot.node].kind == trigger_delay::KIND.name;
    if let Some(wait) = wait_of(&first.slot.node).filter(|_| is_lone_wait) {
        return wait;
    }
    // An oscillator must start on the same phase as before, or the attack would change.
    let is_oscillator = |input: &NodeInput| patch.nodes[&input.slot.node].kind == "Oscillator";
    leaders.extend(followers.into_iter().filter(|input| wired.is_none() && is_oscillator(input)));
    Start::Triggers(leaders)
}

/// The nodes that are heard only by way of `source`, and that one.
fn own_nodes<'p>(patch: &'p Patch, catalog: &NodeCatalog, source: &str) -> Vec<&'p str> {
    let graph = catalog.resolve(patch);
    let Some(last) = graph.root().node_site(source) else { return Vec::new() };
    let within = graph.upstream(last, |_, _| true);
    let shared = graph.upstream(patchcue_graph::Resolved::OUTPUT, |site, _| site.name != source);
    let is_own = |id: &&str| {
        graph.root().node_site(id).is_some_and(|site| site == last || within[site] && !shared[site])
    };
    patch.nodes.keys().map(String::as_str).filter(is_own).collect()
}

/// Whether a kind can start things with no trigger to put off.
fn keeps_own_time(kind: &Kind) -> bool {
    let fires = kind.outputs.iter().any(|output| output.carries == PortType::Trigger);
    matches!(kind.role, Role::Subpatch) || fires && kind.field("trigger").is_none()
}

/// Whether the sound of `source` is silent until a trigger of one of the `own` nodes.
fn is_gated(patch: &Patch, catalog: &NodeCatalog, own: &[&str], source: &str) -> bool {
    let is_envelope = |id: &str| own.contains(&id) && patch.nodes[id].kind == "Envelope";
    let mut open = vec![source];
    let mut passed = Vec::new();
    while let Some(id) = open.pop() {
        let Some(kind) = catalog.kind(patch, id).filter(|_| own.contains(&id)) else { return false };
        let fields = &patch.nodes[id].fields;
        let has_enveloped_gain = match fields.get("gain") {
            Some(Value::Text(wire)) => is_envelope(wire),
            Some(Value::Scaled(gain)) => is_envelope(&gain.by) && gain.ends[0] == Value::Number(0.0),
            _ => false,
        };
        if passed.contains(&id) || is_envelope(id) || has_enveloped_gain {
            continue;
        }
        passed.push(id);
        let is_struck = kind.category == Category::Source
            && kind.field("trigger").is_some()
            && kind.name != "Oscillator"
            && !fields.contains_key("density");
        match kind.through().and_then(|field| fields.get(field.name)) {
            Some(input) => open.extend(input.sources().map(|wire| split_wire(wire).0)),
            None if is_struck || kind.category == Category::Time => {}
            None => return false,
        }
    }
    true
}
