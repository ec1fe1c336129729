//! Pictures with handles, for the few kinds that are more than a list of values. They know those
//! kinds' fields by name, where the rest of the inspector goes by descriptors.

mod curve;
mod envelope;
mod equaliser;
mod filter;
mod grains;
mod modal;
mod modes;
mod pad;
mod particles;
mod records;
mod vocal;

use egui::Ui;
use patchcue_nodes::Kind;

use pad::Pad;
use records::Record;

use crate::command::Commands;
use crate::tab::Tab;

const HEIGHT: f32 = 116.0;
/// For the pictures with a handle for each of many records.
const TALL: f32 = 156.0;

pub fn show(ui: &mut Ui, tab: &Tab, commands: &mut Commands, id: &str, kind: &Kind) {
    let view: fn(&Ui, &mut Pad) -> Option<()> = match kind.name {
        "Envelope" => envelope::show,
        "Biquad" => filter::show,
        "Grains" => grains::show,
        "Curve" => curve::show,
        "Modal" => modal::show,
        "Modes" => modes::show,
        "Equaliser" => equaliser::show,
        "Particles" => particles::show,
        "Vocal" => vocal::show,
        _ => return,
    };
    let height = if matches!(kind.name, "Modes" | "Equaliser") { TALL } else { HEIGHT };
    let mut pad = Pad::new(ui, tab, commands, id, height);
    view(ui, &mut pad);
}
