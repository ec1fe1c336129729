//! One bus. Its sound runs from the top down: through its effect and its fader, to its output.

use egui::{Align2, Color32, CornerRadius, Rect, Sense, StrokeKind, Ui, UiBuilder, WidgetType, vec2};
use patchcue::mixer_file::BusFile;
use patchcue_tools::edit::mixer::{self, Control, MASTER};
use patchcue_tools::project::stem;

use super::controls::{self, empty_slot};
use super::{SNAPSHOT, fader};
use crate::command::{Commands, ProjectCommand};
use crate::files::LibraryCue;
use crate::panels::project::DraggedFiles;
use crate::project::OpenProject;
use crate::sound::Monitor;
use crate::theme;
use crate::widgets::{self, Look, NumberEdit};

pub const WIDTH: f32 = 84.0;
pub const SEND_HEIGHT: f32 = 36.0;
const SLOT_HEIGHT: f32 = 18.0;

pub struct Strip<'a> {
    pub project: &'a OpenProject,
    pub library: &'a [LibraryCue],
    pub monitor: &'a Monitor,
    pub name: &'a str,
    pub color: Color32,
    pub send_rows: usize,
    pub is_silenced: bool,
}

/// Cuts a row off the top of `rest`, with a gap below it.
fn cut_top(rest: &mut Rect, height: f32) -> Rect {
    let row = rest.with_max_y(rest.top() + height);
    rest.min.y = row.bottom() + 4.0;
    row
}

fn cut_bottom(rest: &mut Rect, height: f32) -> Rect {
    let row = rest.with_min_y(rest.bottom() - height);
    rest.max.y = row.top() - 4.0;
    row
}

impl Strip<'_> {
    pub fn show(&self, ui: &mut Ui, rect: Rect, commands: &mut Commands) {
        let ui = &mut ui.new_child(UiBuilder::new().id(egui::Id::new(("strip", self.name))).max_rect(rect));
        let open = &self.project.mixer;
        let name = self.name;
        let plain = BusFile::default();
        let bus = open.file().buses.0.get(name).unwrap_or(&plain);
        self.background(ui, rect, commands);

        let mut rest = rect.shrink(5.0);
        self.title(ui, cut_top(&mut rest, 22.0), commands);
        let sources = (self.project, self.library);
        controls::effect(
            ui,
            cut_top(&mut rest, SLOT_HEIGHT),
            sources,
            name,
            &format!("{name} effect"),
            commands,
        );
        let sends = cut_top(&mut rest, SEND_HEIGHT * self.send_rows as f32 + SLOT_HEIGHT);
        let ducking = cut_top(&mut rest, SLOT_HEIGHT);
        if name != MASTER {
            self.sends(ui, sends, bus, commands);
            self.ducking(ui, ducking, bus, commands);
        }

        let output = cut_bottom(&mut rest, SLOT_HEIGHT);
        controls::output(ui, output, open, name, &format!("{name} output"), commands);
        self.switches(ui, cut_bottom(&mut rest, SLOT_HEIGHT), commands);
        let level = cut_bottom(&mut rest, theme::ROW);
        controls::gain(
            ui,
            level,
            open,
            (name, &Control::Gain),
            &format!("{name} level"),
            Look::Plain,
            commands,
        );

        let (gain, is_replaced) = controls::gain_of(open, name, &Control::Gain);
        let color = match is_replaced {
            true => SNAPSHOT,
            false if self.is_silenced || open.snapshot().is_some() => theme::FAINT,
            false => theme::TEXT,
        };
        match fader::fader(ui, rest, &format!("{name} fader"), gain, color) {
            Some(NumberEdit::Set([gain, _])) => {
                controls::set(commands, name, &Control::Gain, Some(gain.into()))
            }
            Some(NumberEdit::Reset) => controls::set(commands, name, &Control::Gain, None),
            None => {}
        }
        if let Some(blended) = open.blended_gain(name, gain) {
            fader::mark(ui, rest, &format!("{name} blended"), blended, SNAPSHOT);
        }
        fader::meter(ui, rest, &format!("{name} meter"), self.monitor.bus_level(name));
    }

    /// A press anywhere selects it, and cues that are dropped on it play on it.
    fn background(&self, ui: &Ui, rect: Rect, commands: &mut Commands) {
        let response = ui.interact(rect, ui.id().with("all"), Sense::CLICK);
        let response = widgets::name(response, WidgetType::Other, &format!("{} strip", self.name));
        let is_selected = self.project.mixer.selected() == self.name;
        let is_target = response.dnd_hover_payload::<DraggedFiles>().is_some();
        ui.painter().rect_filled(
            rect,
            4,
            if is_selected { theme::NODE.lerp_to_gamma(theme::RAISED, 0.5) } else { theme::PANEL },
        );
        ui.painter().rect_filled(
            rect.with_max_y(rect.top() + 4.0),
            CornerRadius { nw: 4, ne: 4, sw: 0, se: 0 },
            self.color,
        );
        if is_selected || is_target {
            ui.painter().rect_stroke(
                rect,
                4,
                (1.0, if is_target { theme::ACCENT } else { theme::FAINT }),
                StrokeKind::Inside,
            );
        }
        let name = self.name.to_owned();
        if let Some(dragged) = response.dnd_release_payload::<DraggedFiles>() {
            let index = &self.project.index;
            let listed =
                |path: &String| if index.get(path).is_some() { stem(path).to_owned() } else { path.clone() };
            let folders = Vec::from_iter(dragged.0.iter().map(listed));
            commands.change_mixer(move |open| {
                open.select(&name);
                open.edit("Route to a bus", |file| {
                    folders.iter().for_each(|folder| mixer::route(file, folder, Some(&name)));
                    Ok(())
                });
            });
        } else if response.contains_pointer() && ui.input(|input| input.pointer.any_pressed()) {
            commands.change_mixer(move |open| open.select(&name));
        }
        response.context_menu(|ui| super::bus_menu(ui, self.project, self.name, commands));
    }

    fn title(&self, ui: &mut Ui, rect: Rect, commands: &mut Commands) {
        let id = super::rename_id(self.name);
        if widgets::is_typing(ui.ctx(), id) {
            if let Some(new) = widgets::line_edit(ui, id, rect, "Name of the bus", self.name) {
                commands.project(ProjectCommand::RenameBus { old: self.name.into(), new: new.trim().into() });
            }
            return;
        }
        let ink = if self.is_silenced { theme::FAINT } else { theme::TEXT };
        widgets::text(
            ui.painter(),
            rect.translate(vec2(0.0, 1.0)),
            Align2::CENTER_CENTER,
            self.name,
            theme::FONT + 0.5,
            ink,
        );
        let response = ui.interact(rect, ui.id().with("title"), Sense::CLICK);
        let response = widgets::name(response, WidgetType::Button, &format!("bus {}", self.name));
        if response.double_clicked() {
            super::start_renaming(ui.ctx(), self.name);
        }
        response.context_menu(|ui| super::bus_menu(ui, self.project, self.name, commands));
    }

    fn sends(&self, ui: &mut Ui, mut rest: Rect, bus: &BusFile, commands: &mut Commands) {
        let open = &self.project.mixer;
        for to in bus.sends.0.keys().take(self.send_rows) {
            let (above, below) = cut_top(&mut rest, SEND_HEIGHT - 4.0).split_top_bottom_at_fraction(0.44);
            widgets::text(
                ui.painter(),
                above,
                Align2::LEFT_CENTER,
                &format!("to {to}"),
                theme::SMALL,
                theme::MUTED,
            );
            let label = format!("{} send to {to}", self.name);
            controls::gain(
                ui,
                below,
                open,
                (self.name, &Control::Send(to.clone())),
                &label,
                Look::Bar,
                commands,
            );
        }
        let text = match bus.sends.0.len().saturating_sub(self.send_rows) {
            0 => "+ send".into(),
            more => format!("{more} more, + send"),
        };
        let slot =
            empty_slot(ui, cut_top(&mut rest, SLOT_HEIGHT), &format!("{} add a send", self.name), &text);
        controls::add_send(&slot, open, self.name, commands);
    }

    fn ducking(&self, ui: &Ui, rect: Rect, bus: &BusFile, commands: &mut Commands) {
        let label = format!("{} ducking", self.name);
        let by = Vec::from_iter(bus.ducked_by.0.keys().map(String::as_str)).join(", ");
        if by.is_empty() {
            let slot =
                empty_slot(ui, rect, &label, "+ duck").on_hover_text("Turn it down while another bus sounds");
            return controls::add_duck(&slot, &self.project.mixer, self.name, commands);
        }
        let chip = widgets::chip(
            ui,
            ui.id().with("ducks"),
            rect,
            1.0,
            &label,
            &format!("under {by}"),
            theme::RANDOM,
        );
        chip.on_hover_text(format!("It is turned down while {by} sounds. The inspector says how far."));
    }

    fn switches(&self, ui: &Ui, rect: Rect, commands: &mut Commands) {
        let trial = self.project.mixer.trial();
        let (left, right) = rect.split_left_right_at_fraction(0.5);
        let switches = [
            (left.with_max_x(left.right() - 1.5), "Mute", &trial.muted, theme::ERROR),
            (right.with_min_x(right.left() + 1.5), "Solo", &trial.soloed, theme::WARNING),
        ];
        for (rect, word, buses, color) in switches {
            let name = self.name.to_owned();
            let lit = buses.contains(&name).then_some(color);
            let button = widgets::toggle(ui, rect, &format!("{word} {name}"), &word[..1], lit);
            if button.on_hover_text(format!("{word}. It is not saved.")).clicked() {
                commands.change_mixer(move |open| {
                    open.change_trial(word, |trial| {
                        let buses = if word == "Mute" { &mut trial.muted } else { &mut trial.soloed };
                        if lit.is_some() { buses.retain(|bus| *bus != name) } else { buses.push(name) }
                    })
                });
            }
        }
    }
}
