//! The live link's panel: the connection, captures, and what the game is playing.

mod lists;

use egui::{
    Button, Color32, Key, Label, Panel, RichText, ScrollArea, Sense, TextEdit, Ui, WidgetType, Window, vec2,
};

use crate::command::{Commands, EditorCommand};
use crate::link::{Connection, GameLink, Seen};
use crate::sound::Monitor;
use crate::{theme, widgets};

const WIDTH: f32 = 300.0;
/// In a narrower window the panel would leave no canvas, so it floats.
const NARROW: f32 = 1200.0;
/// Beyond these, a line says only how many more there are.
const MOST_NAMED: usize = 3;

#[derive(Clone, Copy, Default, PartialEq)]
enum List {
    #[default]
    Voices,
    Cues,
    Lost,
}

#[derive(Default)]
pub struct LinkPanel {
    pub is_shown: bool,
    list: List,
    filter: String,
}

impl LinkPanel {
    /// The button in the menu bar, which also shows how the link stands.
    pub fn button(&self, ui: &mut Ui, link: &GameLink, commands: &mut Commands) {
        let color = match link.seen.connection {
            Connection::Connected(_) if link.seen.captured_seconds.is_some() => theme::ERROR,
            Connection::Connected(_) => theme::ACCENT,
            Connection::Waiting(_) | Connection::Refused(_) => theme::WARNING,
            Connection::Off => theme::TEXT.lerp_to_gamma(theme::MUTED, 0.3),
        };
        let button = Button::new(RichText::new("Link").color(color)).selected(self.is_shown);
        if ui.add(button).on_hover_text(EditorCommand::ShowLink.tip(ui.ctx())).clicked() {
            commands.push(EditorCommand::ShowLink);
        }
    }

    pub fn show(&mut self, ui: &mut Ui, link: &mut GameLink, commands: &mut Commands, monitor: &Monitor) {
        if !self.is_shown {
            return link.look(false);
        }
        let room = ui.available_rect_before_wrap();
        let ctx = ui.ctx().clone();
        let contents = |ui: &mut Ui| self.contents(ui, link, commands, monitor);
        if room.width() >= NARROW {
            let panel = Panel::right("link").frame(theme::panel()).default_size(WIDTH);
            panel.size_range(260.0..=WIDTH + room.width() - NARROW).show(ui, contents);
        } else {
            let window = Window::new("Live link").title_bar(false).frame(theme::dialog().inner_margin(10));
            let corner = room.right_top() + vec2(-WIDTH - 30.0, 8.0);
            window.default_pos(corner).fixed_size([WIDTH, 0.7 * room.height()]).show(&ctx, contents);
        }
    }

    fn contents(&mut self, ui: &mut Ui, link: &mut GameLink, commands: &mut Commands, monitor: &Monitor) {
        // The rows hold still from a press to its release, so that a click lands on what was aimed at.
        let whole = ui.max_rect();
        let is_aimed_at = |input: &egui::InputState| {
            input.pointer.latest_pos().is_some_and(|at| whole.contains(at))
                && (input.pointer.any_down() || input.pointer.any_released())
        };
        if !ui.input(is_aimed_at) {
            link.look(true);
        }
        connection(ui, link);
        news(ui, &link.seen);
        capture(ui, link, commands, monitor);
        if !link.seen.status.buses.is_empty() {
            widgets::section(ui, "Buses", |_| {});
            let buses = ScrollArea::vertical().id_salt("buses").max_height(0.25 * whole.height());
            lists::buses(ui, buses, &link.seen.status);
        }
        self.lists(ui, link, commands);
    }

    fn lists(&mut self, ui: &mut Ui, link: &GameLink, commands: &mut Commands) {
        let seen = &link.seen;
        ui.add_space(8.0);
        ui.horizontal(|ui| {
            ui.selectable_value(&mut self.list, List::Voices, "Voices");
            ui.selectable_value(&mut self.list, List::Cues, "Cues");
            let lost = match seen.lost_count {
                0 => RichText::new("Lost"),
                count => RichText::new(format!("Lost {count}")).color(theme::WARNING),
            };
            ui.selectable_value(&mut self.list, List::Lost, lost)
                .on_hover_text("Steals, refusals and unheard plays");
            if self.list == List::Lost && ui.button("Clear").clicked() {
                link.clear_losses();
            }
            let filter =
                TextEdit::singleline(&mut self.filter).hint_text("Filter").desired_width(f32::INFINITY);
            widgets::name(ui.add(filter), WidgetType::TextEdit, "Filter the game's cues");
        });
        let filter = self.filter.trim().to_lowercase();
        let rows = lists::Rows { seen, commands, is_wanted: &|cue| cue.to_lowercase().contains(&filter) };
        match self.list {
            List::Voices => rows.voices(ui),
            List::Cues => rows.cues(ui),
            List::Lost => rows.lost(ui),
        }
    }
}

fn connection(ui: &mut Ui, link: &mut GameLink) {
    let is_on = link.is_on();
    let mut is_switched = false;
    widgets::section(ui, "Live link", |ui| {
        is_switched = ui
            .add(Button::new(if is_on { "Disconnect" } else { "Connect" }).min_size(vec2(76.0, 0.0)))
            .clicked();
    });
    if !is_on {
        let fields =
            [("Address", "this machine", &mut link.address), ("Key", "if the game shows one", &mut link.key)];
        for (label, hint, text) in fields {
            let (_, rect) = widgets::row(ui, label, theme::MUTED);
            let field = ui.place(rect, TextEdit::singleline(text).hint_text(hint));
            let field = widgets::name(field, WidgetType::TextEdit, &format!("Game {}", label.to_lowercase()));
            is_switched |= field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
        }
    }
    if is_switched {
        if is_on {
            link.disconnect()
        } else {
            link.connect()
        }
        ui.ctx().request_repaint();
    }
}

fn news(ui: &mut Ui, seen: &Seen) {
    let status = &seen.status;
    let game = match &seen.connection {
        Connection::Off => {
            return widgets::hint(ui, "Connect to a game that has its link open, and it plays your edits.");
        }
        Connection::Waiting(reason) if reason.is_empty() => return line(ui, "Connecting…", theme::MUTED),
        Connection::Waiting(reason) => return line(ui, &format!("Waiting: {reason}."), theme::WARNING),
        Connection::Refused(reason) => {
            return wrapped(ui, &format!("Not connected: {reason}."), theme::ERROR);
        }
        Connection::Connected(game) => game,
    };
    let mut parts = vec![
        game.clone(),
        format!("{} {}", status.voices, if status.voices == 1 { "voice" } else { "voices" }),
    ];
    parts.extend((status.load > 0.0).then(|| format!("load {:.0}%", 100.0 * status.load)));
    parts.extend((status.underruns > 0).then(|| format!("dropouts {}", status.underruns)));
    let banks = seen.folders.banks.values().flatten().map(|folder| folder.to_string_lossy());
    let folders = format!("Its banks are taken to be in\n{}", Vec::from_iter(banks).join("\n"));
    ui.add(Label::new(RichText::new(parts.join(" · ")).color(theme::TEXT)).truncate().sense(Sense::hover()))
        .on_hover_text(folders);

    match &status.edited[..] {
        [] => line(ui, "It plays its own cues and mixer.", theme::FAINT),
        edited => {
            line(ui, &format!("It plays your {}.", some_of(edited.iter().map(String::as_str))), theme::ACCENT)
        }
    }
    if let Some((name, reason)) = seen.unsent.first_key_value() {
        let names = some_of(seen.unsent.keys().map(String::as_str));
        let cause = reason.lines().next().unwrap_or(name);
        wrapped(ui, &format!("Not sent: {names}. {cause}"), theme::WARNING);
    }
    let unknown = seen.folders.banks.iter().filter(|(_, folder)| folder.is_none());
    let unknown = some_of(
        unknown
            .map(|(bank, _)| bank.rsplit('/').next().filter(|name| !name.is_empty()).unwrap_or("its cues")),
    );
    if !unknown.is_empty() {
        wrapped(ui, &format!("No folder is known for {unknown}. Open it, or a cue in it."), theme::WARNING);
    }
}

fn capture(ui: &mut Ui, link: &GameLink, commands: &mut Commands, monitor: &Monitor) {
    let seen = &link.seen;
    let scene = &monitor.scene;
    ui.horizontal(|ui| {
        let label = match seen.captured_seconds {
            Some(_) => RichText::new("End the capture").color(theme::ERROR),
            None => RichText::new("Capture"),
        };
        let button = ui.add_enabled(matches!(seen.connection, Connection::Connected(_)), Button::new(label));
        if button.on_hover_text("Keep the game's calls as a scene, which plays without the game.").clicked() {
            link.toggle_capture();
        }
        if let Some(seconds) = seen.captured_seconds {
            ui.label(format!("{seconds:.1} s"));
            return;
        }
        ui.add_enabled_ui(scene.is_loaded(), |ui| {
            let again = ui.add(Button::new("Loop").selected(scene.is_looping()));
            if again.on_hover_text("Play the scene over and over, with your edits.").clicked() {
                commands.push(EditorCommand::LoopScene);
            }
            if ui.button(EditorCommand::SaveScene.label()).clicked() {
                commands.push(EditorCommand::SaveScene);
            }
        });
    });
}

/// As in `a, b, c and 4 more`.
fn some_of<'a>(mut names: impl Iterator<Item = &'a str>) -> String {
    let named = Vec::from_iter(names.by_ref().take(MOST_NAMED)).join(", ");
    match names.count() {
        0 => named,
        more => format!("{named} and {more} more"),
    }
}

fn line(ui: &mut Ui, text: &str, color: Color32) {
    ui.add(Label::new(RichText::new(text).size(theme::SMALL + 0.5).color(color)).truncate());
}

fn wrapped(ui: &mut Ui, text: &str, color: Color32) {
    ui.add(Label::new(RichText::new(text).size(theme::SMALL + 0.5).color(color)).wrap());
}
