//! The control for one value of a node, chosen from its descriptor.

use egui::{Align2, Color32, Id, Popup, Rect, Response, RichText, Sense, Ui, WidgetType};
use patchcue_graph::{Param, Value};
use patchcue_nodes::{Flow, Form};
use patchcue_tools::edit::{NodeInput, mutate, params, travel, wires};

use super::{Number, NumberEdit};
use crate::command::{Commands, EditorCommand};
use crate::tab::Tab;
use crate::{quantity, theme};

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
        let term = input.terms(patch).get(self.term).copied();
        let response = match (field.form, term) {
            (_, Some(term)) if let Some(wire) = input.reference(term) => {
                let carries = wires::carries(&tab.resolved, wire).map(theme::port);
                let fallback = if wire.starts_with('$') { theme::PARAM } else { theme::ERROR };
                self.chip(ui, wire, carries.unwrap_or(fallback))
            }
            (Form::Signal, Some(Value::Scaled(scaled))) => self.source(ui, tab, commands, scaled),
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
            (Form::Clip, _) => self.chip(ui, "no clip", theme::FAINT),
            (_, Some(&Value::Number(number))) => self.number(ui, commands, [number; 2], theme::ACCENT),
            (_, Some(&Value::Range { min, max })) => self.number(ui, commands, [min, max], theme::ACCENT),
            (_, None) => self.number(ui, commands, [field.default; 2], theme::FAINT),
            (_, Some(_)) => self.chip(ui, "not a number", theme::ERROR),
        };
        response.context_menu(|ui| input_menu(ui, tab, commands, input));
        response.on_hover_ui(|ui| tooltip(ui, tab, input))
    }

    fn label(&self) -> String {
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

    fn number(&self, ui: &mut Ui, commands: &mut Commands, ends: [f32; 2], color: Color32) -> Response {
        let label = self.label();
        let allows_range = self.input.field.form == Form::Signal;
        let number = Number {
            color,
            allows_range,
            zoom: self.zoom,
            ..Number::new(self.id, &label, &self.input.field)
        };
        let (response, change) = number.show(ui, self.rect, ends);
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
        value: fn(String) -> Value,
    ) -> Response {
        let response = self.chip(ui, chosen, theme::TEXT);
        if let Some((_, name)) = choice_menu(ui, &response, chosen, names) {
            self.set(commands, Some(value(name.into())));
        }
        response
    }
}

pub fn chip(ui: &Ui, id: Id, rect: Rect, zoom: f32, label: &str, text: &str, color: Color32) -> Response {
    let response = super::name(ui.interact(rect, id, Sense::CLICK), WidgetType::ComboBox, label);
    let fill = match (color == theme::TEXT, response.hovered()) {
        (true, true) => theme::LINE,
        (true, false) => theme::RAISED,
        (false, _) => theme::WELL.lerp_to_gamma(color, 0.12),
    };
    ui.painter().rect_filled(rect, 3.0 * zoom, fill);
    super::text(ui.painter(), rect, Align2::CENTER_CENTER, text, super::number::font_for(rect, zoom), color);
    response
}

pub fn choice_menu<'n>(
    ui: &Ui,
    button: &Response,
    chosen: &str,
    names: impl Iterator<Item = &'n str>,
) -> Option<(usize, &'n str)> {
    let rect = button.rect;
    let mut picked = None;
    let tip = rect.right_center() - egui::vec2(rect.height() * 0.4, 0.0);
    let arrow =
        [(-0.16, -0.08), (0.16, -0.08), (0.0, 0.12)].map(|(x, y)| tip + egui::vec2(x, y) * rect.height());
    ui.painter().add(egui::Shape::convex_polygon(arrow.into(), theme::FAINT, egui::Stroke::NONE));
    Popup::menu(button).id(button.id.with("choices")).width(rect.width()).show(|ui| {
        egui::ScrollArea::vertical().max_height(360.0).show(ui, |ui| {
            for (index, name) in names.enumerate() {
                if ui.selectable_label(name == chosen, name).clicked() {
                    picked = Some((index, name));
                }
            }
        });
    });
    picked
}

/// A slider or a list of choices for a parameter. Gives the new value.
pub fn param_control(ui: &mut Ui, id: Id, rect: Rect, label: &str, param: &Param, value: f32) -> Option<f32> {
    let Some(chosen) = param.choices.get(value as usize).or(param.choices.first()) else {
        let field = params::describe(param);
        return Number { color: theme::PARAM, ..Number::new(id, label, &field) }.edit(ui, rect, value);
    };
    let response = chip(ui, id, rect, 1.0, label, chosen, theme::TEXT);
    choice_menu(ui, &response, chosen, param.choices.iter().map(String::as_str))
        .map(|(index, _)| index as f32)
}

pub fn tooltip(ui: &mut Ui, tab: &Tab, input: &NodeInput) {
    let field = &input.field;
    ui.label(RichText::new(&input.label).color(theme::TEXT));
    if !field.doc.is_empty() {
        ui.label(field.doc.replace('`', ""));
    }
    if field.read_once {
        ui.label("It is read once, as its segment, grain or note begins.");
    }
    for problem in tab.problems.of_field(&input.slot) {
        ui.colored_label(problem.color(), &problem.text);
    }
    if matches!(field.form, Form::Signal | Form::Number | Form::Count) && input.choices().is_empty() {
        let [default, min, max] =
            [field.default, field.min, field.max].map(|value| quantity::format(value, field.unit));
        let gloss = quantity::gloss(input.nominal(&tab.patch), field.unit)
            .map_or(String::new(), |text| format!("{text}. "));
        super::hint(ui, &format!("{gloss}Default {default}; from {min} to {max}."));
        super::hint(
            ui,
            "Drag, or click to type. Shift: fine. Alt: a range for each play. Ctrl+click: reset. Right-click: scale it by a parameter.",
        );
    }
}

/// What else an input can become.
pub fn input_menu(ui: &mut Ui, tab: &Tab, commands: &mut Commands, input: &NodeInput) {
    let patch = &tab.patch;
    let form = input.field.form;
    let terms: Vec<Value> = input.terms(patch).into_iter().cloned().collect();
    let mut new = None;
    if ui.button(if input.is_unknown { "Remove" } else { "Reset" }).clicked() {
        new = Some(Vec::new());
    }
    for wire in input.references(patch) {
        if ui.button(format!("Disconnect {wire}")).clicked() {
            commands.disconnect(wire, input);
        }
    }
    if form == Form::Signal && !terms.is_empty() && ui.button("Add a constant").clicked() {
        new =
            Some([Value::Number(travel::fit(&input.field, 0.0))].into_iter().chain(terms.clone()).collect());
    }
    if matches!(form, Form::Signal | Form::Trigger) {
        let is_trigger = form == Form::Trigger;
        if ui.button(if is_trigger { "New game trigger" } else { "New game parameter" }).clicked() {
            commands.expose(input);
        }
        for name in
            patch.params.keys().filter(|_| !is_trigger).chain(patch.triggers.iter().filter(|_| is_trigger))
        {
            if ui.button(format!("Use ${name}")).clicked() {
                let kept = terms
                    .iter()
                    .filter(|term| input.reference(term).is_some_and(|wire| !wire.starts_with('$')));
                new = Some(kept.cloned().chain([Value::Text(format!("${name}"))]).collect());
            }
        }
    }
    if form == Form::Signal && input.field.flow != Flow::Audio && input.choices().is_empty() {
        ui.separator();
        super::scaled::scale_items(ui, tab, commands, input);
        ui.separator();
    }
    if mutate::is_mutable(input)
        && !input.is_end()
        && ui.checkbox(&mut tab.locks.contains(&input.slot), "Lock against mutations and fits").clicked()
    {
        commands.toggle_lock(input);
    }
    if let Some(terms) = new {
        commands.set_terms(&format!("Change {}", input.label), input, terms);
    }
}
