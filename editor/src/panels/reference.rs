//! The bar of a patch's reference: the buttons that swap to it and fit to it, and how far a match has come.

use egui::{Align, Button, Label, Layout, ProgressBar, RichText, Ui};

use crate::command::{Commands, EditorCommand};
use crate::tab::{RunningMatch, Tab};
use crate::theme;
use crate::widgets::icon::Icon;

pub fn show(ui: &mut Ui, tab: &Tab, commands: &mut Commands) {
    let Some(reference) = tab.reference() else { return };
    let title = reference.title();
    let (text, color) = match &tab.pictures.reference {
        Some(Ok(picture)) if tab.pictures.scope.as_ref().is_some_and(|scope| scope.loudness.is_some()) => {
            let decibels = 20.0 * picture.play.gain.log10();
            (format!("{title}, played at {decibels:+.1} dB to be as loud"), theme::MUTED)
        }
        Some(Err(cause)) => (format!("{title} cannot be compared: {cause}"), theme::WARNING),
        _ => (title, theme::MUTED),
    };
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        let mut button = |ui: &mut Ui, label: &str, command: EditorCommand, is_on: bool| {
            let button = ui.add_enabled(command.is_enabled(tab), Button::new(label).selected(is_on));
            if button.on_hover_text(command.tip(ui.ctx())).clicked() {
                commands.push(command);
            }
        };
        button(ui, "Reference", EditorCommand::HearReference, tab.audition.hears_reference);
        if let Some(run) = &tab.matching {
            button(ui, "Cancel", EditorCommand::CancelMatch, false);
            progress(ui, run);
        } else {
            button(ui, "Fit", EditorCommand::FitToReference, false);
            button(ui, "Choose…", EditorCommand::ChooseReference, false);
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let remove = EditorCommand::RemoveReference;
            if remove.is_enabled(tab) && Icon::Cross.button(ui, remove.label(), None).clicked() {
                commands.push(remove);
            }
            let label = Label::new(RichText::new(text).size(theme::SMALL + 0.5).color(color)).truncate();
            ui.add(label).on_hover_text(reference.file.to_string_lossy());
        });
    });
}

fn progress(ui: &mut Ui, run: &RunningMatch) {
    ui.add_space(5.0);
    ui.add(
        ProgressBar::new(run.progress.fraction())
            .desired_width(120.0)
            .desired_height(8.0)
            .fill(theme::ACCENT),
    );
    ui.add_space(5.0);
    let verb = if run.is_fit { "Fitting" } else { "Matching" };
    ui.label(run.distance.map_or(format!("{verb}…"), |distance| format!("{verb}: {distance:.1} dB away")));
}
