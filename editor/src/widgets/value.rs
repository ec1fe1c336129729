//! The control for one value of a node, chosen from its descriptor.

use egui::{Color32, Id, Rect, Response, Ui};
use patchcue_graph::Value;
use patchcue_nodes::{Category, Field, Flow, Form};
use patchcue_tools::edit::{NodeInput, switch, wires};

use super::{Look, Number, NumberEdit, chip, choice, choice_menu, input_menu, source, tooltip};
use crate::command::{Commands, EditorCommand};
use crate::tab::Tab;
use crate::theme;

/// Where one term of an input is shown.
pub struct ValueCell<'a> {
    pub id: Id,
    pub rect: Rect,
    pub zoom: f32,
    pub input: &'a NodeInput,
    /// Its place in the input's sum.
    pub term: usize,
}

impl ValueCell<'_> {
    pub fn show(&self, ui: &mut Ui, tab: &Tab, commands: &mut Commands) -> Response {
        let patch = &tab.patch;
        let input = self.input;
        let field = &input.field;
        let face = tab.face(input);
        let term = input.terms(patch).get(self.term).copied();
        let response = match (field.form, term) {
            (_, Some(term)) if let Some(wire) = input.reference(term) => {
                let carries = wires::carries(&tab.resolved, wire).map(theme::port);
                let response = self.chip(ui, wire, carries.unwrap_or_else(|| tab.source_color(wire)));
                source::point_on_hover(&response, wire);
                response
            }
            (Form::Signal, Some(Value::Scaled(scaled))) => self.modulated(ui, tab, commands, &face, scaled),
            (_, None | Some(Value::Number(_))) if let Some(names) = self.switch_names(tab) => {
                let chosen = &names[(input.nominal(patch).round() as usize).min(names.len() - 1)];
                let index = |name: String| {
                    Value::Number(names.iter().position(|known| *known == name).unwrap_or(0) as f32)
                };
                self.choose(ui, commands, chosen, names.iter().map(String::as_str), index)
            }
            (Form::Choice(names), _) => {
                let chosen = if let Some(Value::Name(name)) = term { name } else { names[0] };
                self.choose(ui, commands, chosen, names.iter().copied(), Value::Name)
            }
            _ if !input.choices().is_empty() => {
                let by_index = input.choices().get(input.nominal(patch) as usize).map_or("", String::as_str);
                let chosen = if let Some(Value::Text(name)) = term { name } else { by_index };
                self.choose(ui, commands, chosen, input.choices().iter().map(String::as_str), Value::Text)
            }
            (Form::Path, _) => {
                let path =
                    if let Some(Value::Text(path)) = term { path.rsplit(['/', '\\']).next() } else { None };
                let response = self.chip(ui, path.unwrap_or("Choose…"), theme::TEXT);
                if response.clicked() {
                    commands.push(EditorCommand::Browse(input.slot.clone()));
                }
                response
            }
            (Form::Trigger, _) => {
                self.chip(ui, if term.is_none() { "not wired" } else { "not a trigger" }, theme::FAINT)
            }
            (Form::Loop, _) => self.chip(ui, "no Feedback", theme::FAINT),
            (Form::Clip, _) => {
                let response = self.chip(ui, "Choose…", theme::MUTED);
                if response.clicked() {
                    commands.push(EditorCommand::ChooseClip(input.slot.node.clone()));
                }
                response
            }
            (_, None) if field.flow == Flow::Audio && field.default == 0.0 && self.is_of_a_source(tab) => {
                self.chip(ui, "not wired", theme::FAINT)
            }
            (_, Some(&Value::Number(number))) => self.number(ui, commands, &face, Some([number; 2])),
            (_, Some(&Value::Range { min, max })) => self.number(ui, commands, &face, Some([min, max])),
            (_, None) => self.number(ui, commands, &face, None),
            (_, Some(_)) => self.chip(ui, "not a number", theme::ERROR),
        };
        source::offer(ui, tab, commands, self.rect, input);
        response.context_menu(|ui| input_menu(ui, tab, commands, input));
        response.on_hover_ui(|ui| tooltip(ui, tab, input))
    }

    fn is_of_a_source(&self, tab: &Tab) -> bool {
        tab.catalog
            .kind(&tab.patch, &self.input.slot.node)
            .is_some_and(|kind| kind.category == Category::Source)
    }

    fn switch_names(&self, tab: &Tab) -> Option<Vec<String>> {
        let names = switch::is_index(&tab.patch, &self.input.slot)
            .then(|| switch::names(&tab.patch, &self.input.slot.node));
        names.filter(|names| !names.is_empty())
    }

    pub(super) fn label(&self) -> String {
        format!("{} {}", self.input.slot.node, self.input.label)
    }

    pub fn set(&self, commands: &mut Commands, value: Option<Value>) {
        let input = self.input.clone();
        let term = self.term;
        commands.edit(&format!("Change {}", self.label()), move |patch, catalog| {
            let mut terms: Vec<_> = input.terms(patch).into_iter().cloned().collect();
            terms.splice(term.min(terms.len())..(term + 1).min(terms.len()), value);
            input.set_terms(patch, &catalog.registry, terms);
        });
    }

    fn number(&self, ui: &mut Ui, commands: &mut Commands, face: &Field, ends: Option<[f32; 2]>) -> Response {
        let label = self.label();
        let allows_range = self.input.field.form == Form::Signal;
        let number = Number {
            look: if self.input.is_end() { Look::Plain } else { Look::of(face) },
            is_unset: ends.is_none(),
            allows_range,
            zoom: self.zoom,
            ..Number::new(self.id, &label, face)
        };
        let (response, change) = number.show(ui, self.rect, ends.unwrap_or([face.default; 2]));
        match change {
            Some(NumberEdit::Set([min, max])) if min == max => self.set(commands, Some(Value::Number(min))),
            Some(NumberEdit::Set([min, max])) => self.set(commands, Some(Value::Range { min, max })),
            Some(NumberEdit::Reset) => self.set(commands, None),
            None => {}
        }
        response
    }

    pub(super) fn chip(&self, ui: &Ui, text: &str, color: Color32) -> Response {
        chip(ui, self.id, self.rect, self.zoom, &self.label(), text, color)
    }

    fn choose<'n>(
        &self,
        ui: &Ui,
        commands: &mut Commands,
        chosen: &str,
        names: impl Iterator<Item = &'n str>,
        value: impl Fn(String) -> Value,
    ) -> Response {
        let names = Vec::from_iter(names);
        // A node's rows are too low for a row of buttons.
        if self.rect.height() >= theme::ROW * self.zoom
            && let Some(picked) = choice::segmented(ui, self.rect, &self.label(), chosen, &names)
        {
            if let Some(name) = picked {
                self.set(commands, Some(value(name.into())));
            }
            return ui.interact(self.rect, self.id, egui::Sense::hover());
        }
        let response = self.chip(ui, chosen, theme::TEXT);
        if let Some((_, name)) = choice_menu(ui, &response, chosen, names.into_iter()) {
            self.set(commands, Some(value(name.into())));
        }
        response
    }
}
