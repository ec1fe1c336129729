//! Pictures with handles, for the few kinds that are more than a list of values. They know those
//! kinds' fields by name, where the rest of the inspector goes by descriptors.

mod curve;
mod envelope;
mod filter;
mod grains;
mod modal;
mod pad;

use egui::Ui;
use patchcue_nodes::Kind;

use pad::Pad;

use crate::command::Commands;
use crate::tab::Tab;

pub fn show(ui: &mut Ui, tab: &Tab, commands: &mut Commands, id: &str, kind: &Kind) {
    let view: fn(&Ui, &mut Pad) -> Option<()> = match kind.name {
        "Envelope" => envelope::show,
        "Biquad" => filter::show,
        "Grains" => grains::show,
        "Curve" => curve::show,
        "Modal" => modal::show,
        _ => return,
    };
    let mut pad = Pad::new(ui, tab, commands, id);
    view(ui, &mut pad);
}
