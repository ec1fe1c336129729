//! The buttons that play, and the figures of the cue.

use egui::{Align, Align2, Label, Layout, RichText, Sense, Ui, WidgetType, vec2};
use patchcue_nodes::Unit;
use patchcue_tools::edit::travel;

use super::DockPage;
use crate::command::{Commands, EditorCommand};
use crate::sound::Monitor;
use crate::tab::Tab;
use crate::widgets::icon::Icon;
use crate::{quantity, theme, widgets};

/// The least width at which the buttons and the pages share a row.
const ONE_ROW_WIDTH: f32 = 590.0;

pub fn show(ui: &mut Ui, tab: &Tab, commands: &mut Commands, monitor: &Monitor, page: DockPage) {
    // A row that did not fit would widen the dock, over the inspector.
    let is_narrow = ui.available_width() < ONE_ROW_WIDTH;
    if is_narrow {
        ui.horizontal(|ui| buttons(ui, tab, commands, monitor));
    }
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        if !is_narrow {
            buttons(ui, tab, commands, monitor);
            ui.add_space(12.0);
        }
        for (shown, name, command) in [
            (DockPage::Layers, "Layers", EditorCommand::ShowLayers),
            (DockPage::Spectrum, "Spectrum", EditorCommand::ShowSpectrum),
            (DockPage::Shape, "Shape", EditorCommand::ShowShape),
            (DockPage::Space, "Space", EditorCommand::ShowSpace),
        ] {
            if ui.selectable_label(page == shown, name).on_hover_text(command.tip(ui.ctx())).clicked() {
                commands.push(command);
            }
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| figures(ui, tab));
    });
}

pub fn buttons(ui: &mut Ui, tab: &Tab, commands: &mut Commands, monitor: &Monitor) {
    ui.spacing_mut().item_spacing.x = 3.0;
    play_button(ui, commands);
    if Icon::Stop.button(ui, &EditorCommand::Stop.tip(ui.ctx()), None).clicked() {
        commands.push(EditorCommand::Stop);
    }
    for (name, command, is_on) in [("Hold", EditorCommand::Hold, monitor.is_latched())]
        .into_iter()
        .chain(super::menu::switches(tab, monitor))
    {
        let name = if is_on && command == EditorCommand::LockSeed {
            format!("Seed {}", tab.audition.seed)
        } else {
            name.to_owned()
        };
        if ui.add(egui::Button::new(name).selected(is_on)).on_hover_text(command.tip(ui.ctx())).clicked() {
            commands.push(command);
        }
    }
}

fn play_button(ui: &mut Ui, commands: &mut Commands) {
    let (rect, response) = ui.allocate_exact_size(vec2(62.0, theme::ROW), Sense::CLICK);
    let fill = if response.hovered() { theme::ACCENT.lerp_to_gamma(theme::TEXT, 0.3) } else { theme::ACCENT };
    ui.painter().rect_filled(rect, 3, fill);
    Icon::Play.paint(ui.painter(), rect.with_max_x(rect.left() + 26.0).shrink(2.0), theme::WELL);
    widgets::text(
        ui.painter(),
        rect.with_min_x(rect.left() + 24.0),
        Align2::LEFT_CENTER,
        "Play",
        theme::FONT + 0.5,
        egui::Color32::BLACK,
    );
    let tip = "Play. Space plays too, and holds a held sound for as long as it is down.";
    if widgets::name(response, WidgetType::Button, "Play").on_hover_text(tip).clicked() {
        commands.push(EditorCommand::PlayBriefly);
    }
}

/// From the right, as many as there is room for.
fn figures(ui: &mut Ui, tab: &Tab) {
    let Some(scope) = tab.pictures.scope.as_ref().filter(|scope| scope.peak.is_some()) else { return };
    let level =
        |value: Option<f32>, unit| value.map_or("silent".to_owned(), |value| format!("{value:.1} {unit}"));
    let length = match scope.is_held {
        true => "held".into(),
        false => format!(
            "{}{}",
            if scope.is_cut_short { "over " } else { "" },
            quantity::format(travel::round(scope.seconds), Unit::Seconds)
        ),
    };
    let figures = [
        (length, "Length", false),
        (
            level(scope.peak, "dB peak"),
            "The highest sample. From -0.4 dB on, the limiter is at work.",
            scope.peak.is_some_and(|peak| peak > -0.45),
        ),
        (level(scope.loudness, "LUFS"), "Loudness", false),
        (format!("{:.3}% CPU", scope.load * 100.0), "The share of one core that one voice takes.", false),
    ];
    let room = (ui.available_width() / 76.0) as usize;
    for (text, tip, is_high) in figures.into_iter().take(room).rev() {
        let color = if is_high { theme::WARNING } else { theme::MUTED };
        ui.add(Label::new(RichText::new(text).size(theme::SMALL + 0.5).color(color))).on_hover_text(tip);
        ui.add_space(8.0);
    }
}
