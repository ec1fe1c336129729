//! Pictures with handles, for the few kinds that are more than a list of values. They know those
//! kinds' fields by name, where the rest of the inspector goes by descriptors.

mod bounce;
mod curve;
mod envelope;
mod equaliser;
mod filter;
mod grains;
mod harmonics;
mod modal;
mod modes;
mod pad;
mod particles;
mod records;
mod sampler;
mod spectrum;
mod vocal;

use egui::{Rect, Ui, vec2};
use patchcue_graph::Patch;

use pad::{Pad, Reading};
use records::Record;

use crate::command::Commands;
use crate::tab::Tab;

const HEIGHT: f32 = 116.0;
/// For the pictures with a handle for each of many records.
const TALL: f32 = 156.0;

type View = fn(&Ui, &mut Pad) -> Option<()>;

/// A node's view, and its height in the inspector.
fn view_of(patch: &Patch, id: &str) -> Option<(View, f32)> {
    Some(match patch.nodes.get(id)?.kind.as_str() {
        "Envelope" => (envelope::show, HEIGHT),
        "Biquad" => (filter::show, HEIGHT),
        "Ladder" => (filter::ladder, HEIGHT),
        "Body" => (spectrum::body, HEIGHT),
        "Water" => (spectrum::water, HEIGHT),
        "Friction" => (spectrum::friction, HEIGHT),
        "Bounce" => (bounce::show, HEIGHT),
        "Harmonics" => (harmonics::show, HEIGHT),
        "Grains" => (grains::show, HEIGHT),
        "Sampler" => (sampler::show, HEIGHT),
        "Curve" => (curve::show, HEIGHT),
        "Modal" => (modal::show, HEIGHT),
        "Modes" => (modes::show, TALL),
        "Equaliser" => (equaliser::show, TALL),
        "Particles" => (particles::show, HEIGHT),
        "Vocal" => (vocal::show, HEIGHT),
        _ => return None,
    })
}

pub fn has_picture(patch: &Patch, id: &str) -> bool {
    view_of(patch, id).is_some()
}

pub fn show(ui: &mut Ui, tab: &Tab, commands: &mut Commands, id: &str) {
    let Some((view, height)) = view_of(&tab.patch, id) else { return };
    let (_, rect) = ui.allocate_space(vec2(ui.available_width(), height));
    view(ui, &mut Pad::new(ui, tab, commands, id, rect, false));
}

pub fn show_large(ui: &Ui, tab: &Tab, commands: &mut Commands, id: &str, rect: Rect) {
    if let Some((view, _)) = view_of(&tab.patch, id) {
        view(ui, &mut Pad::new(ui, tab, commands, id, rect, true));
    }
}
