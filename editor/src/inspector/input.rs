//! The rows of one input: each term of its sum, and the ends of those that are scaled.

use egui::{Rect, Ui, vec2};
use patchcue_graph::{Scaled, Value};
use patchcue_nodes::{Field, Flow, Form};
use patchcue_tools::edit::{Fader, NodeInput, Readers, locks, mutate, params, scaled, switch, travel};

use crate::command::Commands;
use crate::tab::Tab;
use crate::theme;
use crate::widgets::icon::Icon;
use crate::widgets::{self, Number, ValueCell};

/// How much of a slider's travel a new range reaches to each side.
const FIRST_REACH: f32 = 0.02;

/// A row for each term of its sum.
pub fn rows(ui: &mut Ui, tab: &Tab, commands: &mut Commands, input: &NodeInput, title: &str) {
    let patch = &tab.patch;
    let terms = input.terms(patch);
    let color = tab.problems.of_field(&input.slot).next().map_or(theme::MUTED, |problem| problem.color());
    let plus = indented(title, "+");
    let is_summed_sound = input.field.flow == Flow::Audio && terms.len() > 1;
    let faders = match is_summed_sound {
        true => Fader::all(patch, &tab.catalog, &Readers::new(&tab.resolved), input),
        false => Vec::new(),
    };
    if !faders.is_empty() {
        widgets::section(ui, title, |_| {});
    }
    for term in 0..terms.len().max(1) {
        let wire = terms.get(term).and_then(|term| input.reference(term));
        if let Some(fader) = faders.iter().find(|fader| Some(fader.wire.as_str()) == wire) {
            fader_row(ui, tab, commands, fader);
            continue;
        }
        let (label, mut rect) = widgets::row(ui, if term == 0 { title } else { &plus }, color);
        if term == 0 && input.field.read_once && !input.is_end() {
            let mark = label.rect.right_center() - vec2(5.0, 0.0);
            ui.painter().circle_stroke(mark, 2.0, (1.0, theme::FAINT));
        }
        label.context_menu(|ui| widgets::input_menu(ui, tab, commands, input));
        label.on_hover_ui(|ui| widgets::tooltip(ui, tab, input));
        let id = ui.id().with(term);
        // A choice has a button only while it can be locked.
        let has_buttons = tab.shows_locks || !matches!(input.field.form, Form::Choice(_));
        let squares = if has_buttons {
            [widgets::cut_square(&mut rect), widgets::cut_square(&mut rect)]
        } else {
            [Rect::NOTHING; 2]
        };
        let cell = ValueCell { id, rect, zoom: 1.0, input, term };
        cell.show(ui, tab, commands);
        match wire {
            Some(wire) => {
                if Icon::Cross.button_at(ui, id, squares[1], &format!("Disconnect {wire}"), None).clicked() {
                    commands.disconnect(wire, input);
                }
            }
            None => shortcuts(ui, tab, commands, input, term, squares),
        }
        if let Some(Value::Scaled(written)) = terms.get(term) {
            scaled_rows(ui, tab, commands, &cell, written, &indented(title, "by"));
        }
    }
}

fn fader_row(ui: &mut Ui, tab: &Tab, commands: &mut Commands, fader: &Fader) {
    let (_, mut rect) = widgets::row(ui, &fader.source, theme::ACCENT);
    let label = format!("Disconnect {}", fader.wire);
    if Icon::Cross.button_at(ui, ui.id(), widgets::cut_square(&mut rect), &label, None).clicked() {
        commands.disconnect(&fader.wire, &fader.input);
    }
    widgets::fader::show(ui, tab, commands, rect, fader, "sum", theme::ACCENT);
}

/// The title of a row that belongs to the one called `above`.
fn indented(above: &str, title: &str) -> String {
    format!("{}   {title}", &above[..above.len() - above.trim_start().len()])
}

/// What follows the scaled input in `cell`: its source, its ends, and the range that a wire is read over.
pub fn scaled_rows(
    ui: &mut Ui,
    tab: &Tab,
    commands: &mut Commands,
    cell: &ValueCell,
    written: &Scaled,
    title: &str,
) {
    let is_plain = |end: &Value| !matches!(end, Value::List(_) | Value::Scaled(_));
    let (label, mut rect) = widgets::row(ui, title, theme::FAINT);
    label.on_hover_text(format!(
        "{} with {} at its lowest, and at its highest.",
        cell.input.label, written.by
    ));
    let stop = format!("Stop scaling {}", cell.input.label);
    if Icon::Cross.button_at(ui, cell.id, widgets::cut_square(&mut rect), &stop, None).clicked() {
        cell.set(commands, Some(scaled::unscaled(&tab.patch, &cell.input.field, written)));
    }
    if written.ends.iter().all(is_plain) {
        cell.depth_row(
            ui,
            tab,
            commands,
            rect.with_min_x(rect.left() - 14.0).shrink2(vec2(0.0, 1.0)),
            written,
        );
    } else {
        cell.source(ui, tab, commands, rect, written);
        for (end, name) in cell.input.ends(&tab.patch, cell.term).iter().zip(["low", "high"]) {
            let title = title.replace(title.trim_start(), name);
            ui.push_id(&end.slot, |ui| rows(ui, tab, commands, end, &title));
        }
    }
    if written.over.is_none() && written.by.starts_with('$') {
        return;
    }
    let (_, rect) = widgets::row(ui, &title.replace(title.trim_start(), "over"), theme::FAINT);
    let range = written.source_range(&tab.patch.params);
    for (end, rect) in widgets::halves(rect, 1.0).into_iter().enumerate() {
        let field = Field::signal("", end as f32).doc("The value of the source that gives this end.");
        let label = format!("{} over {}", cell.input.label, Scaled::END_NAMES[end]);
        let number = Number { color: theme::CONTROL, ..Number::new(cell.id.with(&label), &label, &field) };
        if let Some(value) = number.edit(ui, rect, range[end]) {
            let mut over = range;
            over[end] = value;
            cell.set(commands, Some(Scaled { over: Some(over), ..written.clone() }.into()));
        }
    }
}

/// The buttons that make a value vary: on each play, or from the game. While mutating, its lock.
pub fn shortcuts(
    ui: &Ui,
    tab: &Tab,
    commands: &mut Commands,
    input: &NodeInput,
    term: usize,
    [outer, inner]: [Rect; 2],
) {
    let id = ui.id().with(term);
    let form = input.field.form;
    let patch = &tab.patch;
    let mut terms: Vec<Value> = input.terms(patch).into_iter().cloned().collect();
    if input.field.flow == Flow::Audio || input.is_unknown {
        return;
    }
    let is_scaled = matches!(terms.get(term), Some(Value::Scaled(_)));
    if form == Form::Signal
        && input.choices().is_empty()
        && !is_scaled
        && !switch::is_index(patch, &input.slot)
    {
        let (is_range, new) = match terms.get(term) {
            Some(Value::Range { min, max }) => {
                (true, Value::Number(travel::round((min + max) / 2.0).clamp(*min, max.max(*min))))
            }
            Some(Value::Number(number)) => (false, params::spread(&tab.face(input), *number, FIRST_REACH)),
            _ => (false, params::spread(&tab.face(input), input.field.default, FIRST_REACH)),
        };
        if Icon::Dice
            .button_at(
                ui,
                id,
                inner,
                &format!("Vary {} on each play", input.label),
                is_range.then_some(theme::RANDOM),
            )
            .clicked()
        {
            terms.splice(term..terms.len().min(term + 1), [new]);
            commands.set_terms("Vary on each play", input, terms);
        }
    }
    if tab.shows_locks && mutate::is_mutable(input) && !input.is_end() {
        let lit = locks::is_locked(patch, &input.slot).then_some(theme::TRIGGER);
        if Icon::Lock
            .button_at(ui, id, outer, &format!("Lock {} against mutation", input.label), lit)
            .clicked()
        {
            commands.toggle_lock(input);
        }
    } else if matches!(form, Form::Signal | Form::Trigger)
        && !is_scaled
        && Icon::Param.button_at(ui, id, outer, &format!("Let the game set {}", input.label), None).clicked()
    {
        commands.expose(input);
    }
}
