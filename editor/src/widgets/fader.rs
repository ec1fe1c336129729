//! The fader of one wire in a sum.

use egui::{Color32, Rect, Ui};
use patchcue_nodes::Field;
use patchcue_tools::edit::Fader;

use super::{Number, source};
use crate::command::Commands;
use crate::tab::Tab;

/// `place` says where it is, since a wire's fader may show in two panels at once.
pub fn show(
    ui: &mut Ui,
    tab: &Tab,
    commands: &mut Commands,
    rect: Rect,
    fader: &Fader,
    place: &str,
    color: Color32,
) {
    let field = Field::gain("level", 1.0).range(0.0, 100.0).log_slider(0.001, 4.0);
    let label = format!("{place} {} level", fader.source);
    // By its source, which stays as the first move puts a node into the wire.
    let id = ui.id().with((&label, &fader.input.slot));
    let number = Number { color, is_unset: fader.level.is_none(), ..Number::new(id, &label, &field) };
    if let Some(gain) = number.edit(ui, rect, fader.gain(&tab.patch)) {
        let fader = fader.clone();
        commands.change(move |tab| tab.set_level(&fader, gain));
    }
    if let Some(level) = &fader.level {
        source::offer(ui, tab, commands, rect, level);
    }
}
