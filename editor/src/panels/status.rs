//! The status bar: news or the first problem, and the sound device.

use egui::{Align, Color32, Label, Layout, RichText, Sense, Ui};

use crate::command::{Commands, EditorCommand};
use crate::sound::Monitor;
use crate::tab::Tab;
use crate::{notice, theme};

pub const HINT: &str = "Space plays. Type to add a node. Drag a parameter onto a value to modulate it. Wheel zooms, right-drag pans.";

pub const MIXER_HINT: &str =
    "Click cues to hear them together; Esc stops. Drag cues or folders onto a strip to route them.";

/// `hint` is shown while there is nothing else to say.
pub fn show(ui: &mut Ui, tab: &Tab, commands: &mut Commands, monitor: &Monitor, hint: &str) {
    ui.horizontal(|ui| {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            ui.scope(|ui| device(ui, monitor));
            ui.add_space(16.0);
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| news(ui, tab, commands, monitor, hint));
        })
    });
}

fn line(text: &str, color: Color32) -> Label {
    Label::new(RichText::new(text).size(theme::SMALL + 0.5).color(color)).truncate()
}

fn device(ui: &mut Ui, monitor: &Monitor) {
    ui.set_max_width(ui.available_width() * 0.45);
    match monitor.device() {
        Ok(device) => ui.add(line(&device, theme::FAINT)),
        Err(reason) => ui.add(line(&reason, theme::WARNING)),
    };
}

fn news(ui: &mut Ui, tab: &Tab, commands: &mut Commands, monitor: &Monitor, hint: &str) {
    if let Some(pointed) = tab.pointed.as_ref().filter(|pointed| !pointed.nodes.is_empty()) {
        let nodes =
            Vec::from_iter(pointed.nodes.iter().map(|id| if id.is_empty() { "the output" } else { id }));
        ui.add(line(
            &format!("{} drives {}", pointed.source.trim_start_matches('$'), nodes.join(", ")),
            pointed.color,
        ));
        return;
    }
    let first = tab.problems.all().next();
    if let Some(notice) = notice::current(ui.ctx()).filter(|notice| notice.is_refusal || first.is_none()) {
        ui.add(line(&notice.text, if notice.is_refusal { theme::WARNING } else { theme::TEXT }));
        return;
    }
    let Some(problem) = first else {
        ui.add(line(hint, theme::FAINT));
        return;
    };
    let place =
        problem.node.as_ref().map_or(String::new(), |node| format!("{}: ", node.trim_start_matches('$')));
    let more = match tab.problems.all().count() - 1 {
        0 => String::new(),
        more => format!(" (and {more} more)"),
    };
    let kept = if problem.is_error && tab.is_held_back() && monitor.can_play(tab) {
        ". The last good sound still plays."
    } else {
        ""
    };
    let text = format!("{place}{}{more}{kept}", problem.text);
    if ui.add(line(&text, problem.color()).sense(Sense::CLICK)).clicked()
        && let Some(node) = problem.node.as_ref().filter(|node| tab.diagram.nodes.contains_key(*node))
    {
        commands.select([node.clone()]);
        commands.push(EditorCommand::LookAt(node.clone()));
    }
}
