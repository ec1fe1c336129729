//! Pictures with handles, for the few kinds that are more than a list of values. These files alone
//! know the names of kinds and fields.

mod curve;
mod envelope;
mod filter;
mod grains;
mod modal;
mod pad;

use egui::Ui;
use patchcue_graph::Value;
use patchcue_nodes::Kind;

use pad::Pad;

use crate::tab::Tab;

pub fn show(ui: &mut Ui, tab: &mut Tab, id: &str, kind: &Kind) {
    let view: fn(&Ui, &mut Pad) -> Option<()> = match kind.name {
        "Envelope" => envelope::show,
        "Biquad" => filter::show,
        "Grains" => grains::show,
        "Curve" => curve::show,
        "Modal" => modal::show,
        _ => return,
    };
    let mut pad = Pad::new(ui, tab, id);
    view(ui, &mut pad);
}

/// What a new node's list holds, so that it does something at once.
pub fn starting_items(kind: &Kind) -> Option<Vec<Value>> {
    match kind.name {
        "Envelope" => Some(envelope::starting_segments()),
        "Curve" => Some(curve::starting_points()),
        _ => None,
    }
}

fn item(kind: &str, fields: [(&str, f32); 2]) -> Value {
    Value::Item {
        kind: kind.into(),
        fields: fields.map(|(name, value)| (name.into(), Value::Number(value))).into(),
    }
}
