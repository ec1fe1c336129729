//! The timeline of the cue's layers: each with its level, mute and solo, and its sound to drag.

use std::sync::Arc;

use egui::{
    Align2, Color32, CursorIcon, Rangef, Rect, ScrollArea, Sense, StrokeKind, Ui, UiBuilder, WidgetType, vec2,
};
use patchcue_graph::{Patch, split_wire};
use patchcue_nodes::Unit;
use patchcue_tools::analysis::decibels;
use patchcue_tools::edit::{Fader, timing, travel};

use crate::axis::TimeAxis;
use crate::command::{Commands, EditorCommand};
use crate::diagram::Diagram;
use crate::plot::{self, Outline};
use crate::tab::Tab;
use crate::{quantity, theme, widgets};

const ROW: Rangef = Rangef { min: 20.0, max: 32.0 };
const FADER_WIDTH: f32 = 92.0;
/// How far below the loudest layer the pictures reach, in decibels.
const DEPTH: f32 = 54.0;
/// A layer starts and ends where it is this share of its own peak.
const EDGE: f32 = 0.002;
/// With more layers than this, only those in view are compared.
const MOST_COMPARED: usize = 64;

/// What a drag of a layer started from.
#[derive(Clone)]
struct Start {
    patch: Arc<Patch>,
    diagram: Arc<Diagram>,
    fader: Fader,
    clip: Clip,
    /// How much earlier it can go.
    lead: f32,
}

/// A layer's sound, as it is drawn.
#[derive(Clone)]
struct Clip {
    /// From 0 for silence to 1 for the loudest layer's peak.
    heights: Outline,
    seconds: Rangef,
}

/// The height that the layers take, of `room`.
pub fn height(tab: &Tab, room: f32) -> f32 {
    let count = tab.layers.len() as f32;
    (count * ROW.clamp((room / count).floor())).min(room)
}

fn trace<'t>(tab: &'t Tab, fader: &Fader) -> Option<&'t Outline> {
    let traces = &tab.pictures.traces;
    // A node that has just been put into the wire has no picture yet.
    traces.get(split_wire(&fader.wire).0).or_else(|| traces.get(&fader.source))
}

fn clip(tab: &Tab, fader: &Fader, loudest: f32) -> Option<Clip> {
    let trace = trace(tab, fader)?;
    let size = |[low, high]: &[f32; 2]| high.max(-low);
    let least = EDGE * trace.peak();
    let first = trace.0.iter().position(|column| size(column) > least)?;
    let last = trace.0.iter().rposition(|column| size(column) > least)?;
    let height = |column| (1.0 + decibels(size(column) / loudest) / DEPTH).clamp(0.0, 1.0);
    let seconds = |column: usize| tab.pictures.trace_seconds * column as f32 / trace.0.len() as f32;
    Some(Clip {
        heights: Outline(trace.0[first..=last].iter().map(|column| [0.0, height(column)]).collect()),
        seconds: Rangef::new(seconds(first), seconds(last + 1)),
    })
}

pub fn show(ui: &mut Ui, tab: &Tab, commands: &mut Commands, time: TimeAxis, rect: Rect) {
    let height = ROW.clamp(rect.height() / tab.layers.len() as f32);
    let list = &mut ui.new_child(UiBuilder::new().id_salt("layers").max_rect(rect));
    list.spacing_mut().item_spacing.y = 0.0;
    let area = ScrollArea::vertical().auto_shrink(false).min_scrolled_height(0.0);
    area.show_rows(list, height, tab.layers.len(), |ui, rows| {
        let compared = if tab.layers.len() > MOST_COMPARED { &tab.layers[rows.clone()] } else { &tab.layers };
        let loudest = compared
            .iter()
            .filter_map(|layer| trace(tab, &layer.fader))
            .map(Outline::peak)
            .fold(1e-4, f32::max);
        for index in rows {
            let (_, row) = ui.allocate_space(vec2(rect.width(), height));
            let (side, plot) = super::split_row(row, time);
            let fader = &tab.layers[index].fader;
            // One node may be in a sum twice.
            let earlier =
                tab.layers[..index].iter().filter(|layer| layer.fader.source == fader.source).count();
            let ui = &mut ui.new_child(
                UiBuilder::new().id(egui::Id::new((tab.id, &fader.source, earlier))).max_rect(row),
            );
            let mut title = tab.layer_title(index);
            if tab.is_passed_over(fader) {
                title.color = theme::FAINT;
                title.note = "not chosen".into();
            }
            let color = if tab.audition.trial.is_heard(&fader.source) { title.color } else { theme::FAINT };
            controls(ui, tab, commands, side, fader, &title.name, color);
            ui.painter().rect_filled(plot, 3, theme::WELL);
            if let Some(clip) = clip(tab, fader, loudest) {
                drag(ui, tab, commands, (time, plot), fader, clip, color);
            }
            let painter = ui.painter_at(plot);
            let back = painter.add(egui::Shape::Noop);
            let note = widgets::text(
                &painter,
                plot.shrink2(vec2(8.0, 0.0)),
                Align2::RIGHT_CENTER,
                &title.note,
                theme::SMALL + 0.5,
                theme::MUTED,
            );
            if !title.note.is_empty() {
                painter.set(
                    back,
                    egui::Shape::rect_filled(
                        note.expand2(vec2(5.0, 0.0)),
                        3,
                        theme::WELL.gamma_multiply(0.85),
                    ),
                );
            }
        }
    });
}

fn controls(
    ui: &mut Ui,
    tab: &Tab,
    commands: &mut Commands,
    side: Rect,
    fader: &Fader,
    name: &str,
    color: Color32,
) {
    let source = &fader.source;
    let is_selected = tab.selection.contains(source);
    ui.painter().rect_filled(
        side,
        3,
        theme::PANEL.lerp_to_gamma(color, if is_selected { 0.24 } else { 0.09 }),
    );
    ui.painter().rect_filled(side.with_max_x(side.left() + 3.0), 1, color);
    let line = Rect::from_center_size(side.center(), vec2(side.width() - 4.0, 16.0));
    let (mut left, level) = line.split_left_right_at_x(line.right() - FADER_WIDTH.min(0.45 * line.width()));
    widgets::fader::show(ui, tab, commands, level, fader, "layer", color);
    let trial = &tab.audition.trial;
    for (is_solo, verb, letter, lit) in
        [(true, "Solo", "S", theme::TRIGGER), (false, "Mute", "M", theme::ERROR)]
    {
        let is_on = if is_solo { &trial.soloed } else { &trial.muted }.contains(source);
        let button = widgets::toggle(
            ui,
            widgets::cut_square(&mut left),
            &format!("{verb} {source}"),
            letter,
            is_on.then_some(lit),
        );
        if button.on_hover_text(verb).clicked() {
            let source = source.clone();
            commands.change_trial(verb, move |trial| {
                let list = if is_solo { &mut trial.soloed } else { &mut trial.muted };
                if is_on { list.retain(|other| *other != source) } else { list.push(source) }
            });
        }
    }
    widgets::text(
        ui.painter(),
        left.with_min_x(left.left() + 6.0),
        Align2::LEFT_CENTER,
        name,
        theme::FONT,
        color.lerp_to_gamma(theme::TEXT, 0.55),
    );
    let label = widgets::name(
        ui.interact(left, ui.id().with("name"), Sense::CLICK),
        WidgetType::Button,
        &format!("layer {source}"),
    );
    if label.on_hover_text(format!("{name}. Click to look at it.")).clicked() {
        commands.select([source.clone()]);
        commands.push(EditorCommand::LookAt(source.clone()));
    }
}

fn drag(
    ui: &Ui,
    tab: &Tab,
    commands: &mut Commands,
    (time, plot): (TimeAxis, Rect),
    fader: &Fader,
    mut clip: Clip,
    color: Color32,
) {
    let area = |seconds: Rangef| {
        let across = time.xs(seconds);
        Rect::from_x_y_ranges(across.min..=across.max.max(across.min + 8.0), plot.y_range())
    };
    let response =
        ui.interact(area(clip.seconds).intersect(plot), ui.id().with("clip"), Sense::CLICK | Sense::DRAG);
    let start = quantity::format(travel::round(clip.seconds.min), Unit::Seconds);
    response.widget_info(|| {
        egui::WidgetInfo::slider(true, clip.seconds.min.into(), format!("sound of {}", fader.source))
    });
    let response = response
        .on_hover_cursor(CursorIcon::Grab)
        .on_hover_text(format!("From {start}. Drag to move it, or double-click to shape it."));
    if response.clicked() {
        commands.select([tab.shaper_of(fader)]);
    }
    if response.double_clicked() {
        commands.push(EditorCommand::ShowShape);
    }
    let mut moved_by = None;
    if let Some(delta) =
        response.total_drag_delta().filter(|_| response.dragged_by(egui::PointerButton::Primary))
    {
        let Start { patch, diagram, fader, clip: before, lead } =
            widgets::at_drag_start(&response, || Start {
                patch: tab.patch.clone(),
                diagram: tab.diagram.clone(),
                fader: fader.clone(),
                clip: clip.clone(),
                lead: timing::lead(&tab.patch, &tab.catalog, fader),
            });
        let seconds =
            travel::round_at(delta.x * time.seconds.span() / time.across.span(), 1.0, 4).max(-lead) + 0.0;
        clip = Clip {
            seconds: Rangef::new(before.seconds.min + seconds, before.seconds.max + seconds),
            ..before
        };
        moved_by = Some(seconds);
        if response.drag_delta().x != 0.0 || response.drag_started() {
            commands.change(move |tab| tab.shift_layer(&patch, &diagram, &fader, seconds));
        }
    }
    let painter = ui.painter_at(plot);
    let rect = area(clip.seconds);
    let edge = color.gamma_multiply(if response.hovered() || response.dragged() { 1.0 } else { 0.4 });
    painter.rect(rect, 3, color.gamma_multiply(0.1), (1.0, edge), StrokeKind::Inside);
    plot::outline(
        &painter,
        rect.shrink(1.5),
        &clip.heights,
        Rangef::new(0.0, 1.0),
        color.gamma_multiply(0.8),
    );
    if let Some(seconds) = moved_by {
        let text =
            format!("{}{}", if seconds > 0.0 { "+" } else { "" }, quantity::format(seconds, Unit::Seconds));
        super::plane::badge(
            &painter,
            plot.with_min_x(rect.left().max(plot.left()) + 8.0),
            Align2::LEFT_CENTER,
            &text,
            theme::TEXT,
        );
    }
}
