//! The bar above the canvas that says what a subpatch or an effect is heard through.

use egui::{Margin, Panel, PopupCloseBehavior, RichText, ScrollArea, TextEdit, Ui};

use crate::command::{Commands, EditorCommand};
use crate::files::LibraryCue;
use crate::tab::{PlayOver, Tab};
use crate::{search, theme, widgets};

/// `trail` has the index and the title of each tab that leads to this one.
pub fn show(ui: &mut Ui, tab: &Tab, commands: &mut Commands, trail: &[(usize, String)], cues: &[LibraryCue]) {
    let over = tab.play_over.as_ref().filter(|_| tab.is_effect());
    if trail.is_empty() && over.is_none() {
        return;
    }
    Panel::top("breadcrumb").frame(theme::panel().inner_margin(Margin::symmetric(10, 3))).show(ui, |ui| {
        ui.horizontal(|ui| match over.filter(|_| trail.is_empty()) {
            Some(over) => play_over(ui, commands, over, cues),
            None => crumbs(ui, tab, commands, trail),
        });
    });
}

fn crumbs(ui: &mut Ui, tab: &Tab, commands: &mut Commands, trail: &[(usize, String)]) {
    for (index, title) in trail {
        let back = widgets::name(ui.button(title), egui::WidgetType::Button, &format!("Back to {title}"));
        if back.on_hover_text(EditorCommand::GoOut.tip(ui.ctx())).clicked() {
            commands.push(EditorCommand::ShowTab(*index));
        }
        ui.label(RichText::new(">").color(theme::FAINT));
    }
    ui.label(RichText::new(tab.title()).color(theme::TEXT));
    ui.add_space(8.0);
    widgets::hint(ui, &format!("heard through {}", trail[0].1));
    if ui.button("Hear it alone").clicked() {
        commands.change(|tab| tab.entrance = None);
    }
}

fn play_over(ui: &mut Ui, commands: &mut Commands, over: &PlayOver, cues: &[LibraryCue]) {
    let mut new = over.clone();
    ui.label("This effect plays over");
    let name = over.cue.file_stem().unwrap_or_default().to_string_lossy();
    let button = widgets::name(ui.button(&*name), egui::WidgetType::ComboBox, "Cue to play over");
    egui::Popup::menu(&button).close_behavior(PopupCloseBehavior::CloseOnClickOutside).show(|ui| {
        let mut query: String =
            ui.data(|data| data.get_temp(button.id)).filter(|_| !button.clicked()).unwrap_or_default();
        let search =
            ui.add(TextEdit::singleline(&mut query).hint_text("Search the library").desired_width(200.0));
        let is_entered = search.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter));
        search.request_focus();
        if ui.button("A patch or a recording of yours…").clicked() {
            commands.push(EditorCommand::ChooseCue);
            ui.close();
        }
        ui.separator();
        ScrollArea::vertical().max_height(300.0).show(ui, |ui| {
            let found = search::best_first(&query, cues, |cue| (cue.name.clone(), cue.keywords.clone()));
            for (index, cue) in
                found.into_iter().filter(|cue| !matches!(&*cue.folder, "bus" | "parts")).enumerate()
            {
                let row = ui.selectable_label(cue.path == over.cue, format!("{} ({})", cue.name, cue.folder));
                if row.clicked() || is_entered && index == 0 {
                    new.cue = cue.path.clone();
                    ui.close();
                }
            }
        });
        ui.data_mut(|data| data.insert_temp(button.id, query));
    });
    ui.checkbox(&mut new.is_send, "as a send")
        .on_hover_text("The cue is heard too, beside what the effect makes of it.");
    if new != *over {
        commands.change(|tab| tab.set_play_over(Some(new)));
    }
}
