//! The status bar: news or the first problem, and the sound device.

use egui::{Align, Label, Layout, RichText, Sense, Ui};

use crate::sound::Sound;
use crate::tab::Tab;
use crate::{notice, theme};

pub fn show(ui: &mut Ui, tab: &mut Tab, sound: &Sound) {
    let line =
        |text: &str, color| Label::new(RichText::new(text).size(theme::SMALL + 0.5).color(color)).truncate();
    ui.horizontal(|ui| ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        ui.scope(|ui| {
            ui.set_max_width(ui.available_width() * 0.45);
            match sound.device() {
                Ok(device) => ui.add(line(&device, theme::FAINT)),
                Err(reason) => ui.add(line(&reason, theme::WARNING)),
            }
        });
        ui.add_space(16.0);
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
            let first = tab.problems.all().next().cloned();
            if let Some(notice) = notice::current(ui.ctx()).filter(|notice| notice.is_refusal || first.is_none()) {
                ui.add(line(&notice.text, if notice.is_refusal { theme::WARNING } else { theme::TEXT }));
            } else if let Some(problem) = first {
                let place = problem.node.as_ref().map_or(String::new(), |node| format!("{}: ", node.trim_start_matches('$')));
                let more = Some(tab.problems.all().count() - 1).filter(|&more| more > 0).map_or(String::new(), |more| format!(" (and {more} more)"));
                let kept = if problem.is_error && sound.can_play(tab) { ". The last good sound still plays." } else { "" };
                let response = ui.add(line(&format!("{place}{}{more}{kept}", problem.text), problem.color()).sense(Sense::CLICK));
                if let Some(node) = problem.node.filter(|node| response.clicked() && tab.graph.nodes.contains_key(node)) {
                    tab.view.look_at(tab.graph.nodes[&node].rect);
                    tab.selection = [node].into();
                }
            } else {
                ui.add(line("Space plays. Type to add a node. Drag a value to change it. Wheel zooms, right-drag pans.", theme::FAINT));
            }
        });
    }));
}
