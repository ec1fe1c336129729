//! Which inputs a node shows: where sound enters it, its main controls, and whatever is set.

use patchcue_graph::Patch;
use patchcue_nodes::{Flow, Form, Kind};
use patchcue_tools::edit::{NodeInput, Slot, SlotStep};

/// An envelope with more segments than this shows none of their times.
const MOST_SEGMENTS: usize = 3;

/// For the kinds whose first three controls are not their main ones.
fn main_fields(kind: &str) -> Option<&'static [&'static str]> {
    Some(match kind {
        "Oscillator" => &["shape", "frequency", "gain"],
        "Sampler" => &["mode", "pitch", "gain"],
        "Modal" => &["material", "frequency", "damping", "gain"],
        "Modes" => &["size", "gain"],
        "Body" => &["peak", "decay", "trigger", "gain"],
        "Water" => &["density", "radius", "gain"],
        "Friction" => &["speed", "rate", "gain"],
        "Wavetable" => &["frequency", "position", "gain"],
        "Feedback" => &["time", "gain"],
        "Notify" => &["trigger"],
        "Reflections" => &["size", "damping", "mix"],
        "Reverb" => &["decay", "size", "mix"],
        "Delay" => &["time", "feedback", "mix"],
        "Waveshaper" => &["curve", "drive"],
        "Map" => &["input", "to_min", "to_max"],
        "Switch" => &["index"],
        "Clock" | "Impulses" => &["rate"],
        "Equaliser" => &["level"],
        "Envelope" | "DcBlocker" => &[],
        _ => return None,
    })
}

pub fn is_shown(patch: &Patch, kind: Option<&Kind>, input: &NodeInput) -> bool {
    let field = &input.field;
    // A record that parameters only scale is left to the inspector, or a long list would fill the canvas.
    let is_wired = || {
        input.terms(patch).into_iter().any(|term| input.reference(term).is_some())
            || input.references(patch).iter().any(|wire| !wire.starts_with('$'))
    };
    let is_body_detail = || {
        kind.is_some_and(|kind| {
            kind.name == "Body" && field.flow != Flow::Audio && !is_main(kind, field.name)
        })
    };
    match input.slot.steps[..] {
        [SlotStep::Index(_), _] => {
            let is_time =
                matches!(field.name, "time" | "tau") && kind.is_some_and(|kind| kind.name == "Envelope");
            let is_short =
                || Slot::new(&input.slot.node, &input.slot.field).index(MOST_SEGMENTS).get(patch).is_none();
            is_time && is_short() || is_wired()
        }
        [SlotStep::Index(_)] => !matches!(&*input.slot.field, "weights" | "levels") || is_wired(),
        // A body is tuned in a dozen numbers at once, which would make its node as tall as the canvas.
        [] if is_body_detail() => !input.references(patch).is_empty(),
        _ if input.slot.get(patch).is_some() => true,
        [] if field.flow == Flow::Audio || matches!(field.form, Form::Clip | Form::Loop | Form::Path) => true,
        [] => kind.is_some_and(|kind| is_main(kind, field.name)),
        _ => false,
    }
}

fn is_main(kind: &Kind, name: &str) -> bool {
    if let Some(main) = main_fields(kind.name) {
        return main.contains(&name);
    }
    let controls = kind.fields.iter().filter(|field| {
        field.flow != Flow::Audio
            && matches!(field.form, Form::Signal | Form::Choice(_) | Form::Number | Form::Count)
    });
    controls.take(3).any(|field| field.name == name)
}
