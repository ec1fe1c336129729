//! The selected node's picture, large, beside a list of the nodes that have one.

use egui::{Align2, Rect, ScrollArea, Ui, UiBuilder};

use crate::command::Commands;
use crate::tab::Tab;
use crate::{inspector, theme, widgets};

const LIST_WIDTH: f32 = 132.0;

pub fn show(ui: &mut Ui, tab: &Tab, commands: &mut Commands, rect: Rect) {
    let mut ids = Vec::from_iter(tab.patch.nodes.keys().filter(|id| inspector::has_picture(&tab.patch, id)));
    ids.sort_by_key(|id| tab.patch.nodes[*id].kind != "Envelope");
    let Some(&first) = ids.first() else {
        let hint = "Envelopes, samplers and filters show here, large.";
        widgets::text(ui.painter(), rect, Align2::CENTER_CENTER, hint, theme::FONT, theme::FAINT);
        return;
    };
    // It stays while another node, with no picture, is looked at.
    let last = ui.data(|data| data.get_temp::<String>(ui.id()));
    let shown = [tab.only_selected(), last.as_ref()]
        .into_iter()
        .flatten()
        .find(|id| ids.contains(id))
        .unwrap_or(first);
    ui.data_mut(|data| data.insert_temp(ui.id(), shown.clone()));

    let (list, picture) = rect.split_left_right_at_x(rect.left() + LIST_WIDTH);
    let side = &mut ui.new_child(UiBuilder::new().max_rect(list.with_max_x(list.right() - 6.0)));
    side.spacing_mut().item_spacing.y = 1.0;
    ScrollArea::vertical().auto_shrink(false).show_rows(side, theme::ROW, ids.len(), |ui, rows| {
        for &id in &ids[rows] {
            let (_, row) = ui.allocate_space(egui::vec2(ui.available_width(), theme::ROW));
            let lit = (id == shown).then(|| ui.visuals().selection.bg_fill);
            if widgets::toggle(ui, row, &format!("shape of {id}"), id, lit).clicked() {
                commands.select([id.clone()]);
            }
        }
    });
    let own = ui.new_child(UiBuilder::new().id(ui.id().with(shown)).max_rect(picture));
    inspector::show_large(&own, tab, commands, shown, picture);
}
