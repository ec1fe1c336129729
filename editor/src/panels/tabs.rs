//! The row of open documents.

use egui::{Align2, FontId, ScrollArea, Sense, Ui, WidgetType, vec2};
use patchcue_tools::project::EntryKind;

use crate::command::{Commands, EditorCommand};
use crate::project::OpenMixer;
use crate::tab::Tab;
use crate::widgets::icon::Icon;
use crate::{theme, widgets};

pub fn show(ui: &mut Ui, tabs: &[Tab], active: usize, commands: &mut Commands, mixer: Option<&OpenMixer>) {
    if let Some(mixer) = mixer {
        mixer_tab(ui, mixer, commands);
    }
    let is_new_front = ui
        .data_mut(|data| std::mem::replace(data.get_temp_mut_or_default::<u64>(ui.id()), tabs[active].id))
        != tabs[active].id;
    ui.style_mut().always_scroll_the_only_direction = true;
    ScrollArea::horizontal()
        .scroll_bar_visibility(egui::scroll_area::ScrollBarVisibility::AlwaysHidden)
        .show(ui, |ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            for (index, tab) in tabs.iter().enumerate() {
                let title = tab.title();
                let is_front = index == active && mixer.is_none_or(|mixer| !mixer.is_in_front);
                let width = ui
                    .painter()
                    .layout_no_wrap(title.clone(), FontId::proportional(theme::FONT), theme::TEXT)
                    .size()
                    .x;
                let (mut rect, response) =
                    ui.allocate_exact_size(vec2(width.min(180.0) + 40.0, theme::ROW), Sense::CLICK);
                let is_pointed_at = response.contains_pointer();
                if is_front || is_pointed_at {
                    ui.painter().rect_filled(rect, 3, if is_front { theme::RAISED } else { theme::NODE });
                }
                let square = widgets::cut_square(&mut rect);
                let color = if is_front { theme::TEXT } else { theme::FAINT };
                widgets::text(
                    ui.painter(),
                    rect.with_min_x(rect.left() + 10.0),
                    Align2::LEFT_CENTER,
                    &title,
                    theme::FONT,
                    color,
                );
                if tab.is_edited() && !is_pointed_at {
                    ui.painter().circle_filled(square.center(), 3.0, theme::ACCENT);
                } else if Icon::Cross
                    .button_at(ui, response.id, square, &format!("Close {title}"), None)
                    .clicked()
                    || response.middle_clicked()
                {
                    commands.push(EditorCommand::CloseTab(tab.id));
                }
                if is_front && is_new_front {
                    response.scroll_to_me(None);
                }
                let place = if tab.on_disk.is_some() {
                    tab.path.to_string_lossy()
                } else {
                    "Not saved in a folder of yours yet".into()
                };
                if widgets::name(response, WidgetType::Button, &format!("tab {title}"))
                    .on_hover_text(place)
                    .clicked()
                {
                    commands.push(EditorCommand::ShowTab(index));
                }
            }
            if Icon::Plus.button(ui, "New patch", None).clicked() {
                commands.push(EditorCommand::New);
            }
        });
}

/// A project's mixer is always open, so it keeps its place and cannot be closed.
fn mixer_tab(ui: &mut Ui, mixer: &OpenMixer, commands: &mut Commands) {
    let (rect, response) = ui.allocate_exact_size(vec2(78.0, theme::ROW), Sense::CLICK);
    if mixer.is_in_front || response.hovered() {
        ui.painter().rect_filled(rect, 3, if mixer.is_in_front { theme::RAISED } else { theme::NODE });
    }
    super::project::paint_icon(ui.painter(), rect.left_center() + vec2(13.0, 0.0), EntryKind::Mixer);
    let color = match () {
        () if mixer.fault.is_some() || mixer.damage.is_some() => theme::ERROR,
        () if mixer.is_in_front => theme::TEXT,
        () => theme::FAINT,
    };
    widgets::text(
        ui.painter(),
        rect.with_min_x(rect.left() + 26.0),
        Align2::LEFT_CENTER,
        "Mixer",
        theme::FONT,
        color,
    );
    if mixer.is_edited() {
        ui.painter().circle_filled(rect.right_center() - vec2(10.0, 0.0), 3.0, theme::ACCENT);
    }
    let response = widgets::name(response, WidgetType::Button, "tab Mixer");
    if response.on_hover_text(EditorCommand::ShowMixer.tip(ui.ctx())).clicked() && !mixer.is_in_front {
        commands.push(EditorCommand::ShowMixer);
    }
}
