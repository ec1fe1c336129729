//! The game's buses, voices, cues and lost plays. Only the rows that are on the screen are laid out.

use std::collections::HashMap;

use egui::{Align2, Color32, Rect, ScrollArea, Sense, Ui, WidgetType, vec2};
use patchcue::OwnedValue;
use patchcue::live::{CueStatus, Status, VoiceStatus};
use patchcue_tools::edit::travel;

use crate::command::{Commands, EditorCommand};
use crate::link::{LostPlays, Seen};
use crate::{theme, widgets};

/// A meter's left end, in decibels.
const FLOOR: f32 = -60.0;
const METER_WIDTH: f32 = 70.0;
const FIGURE_WIDTH: f32 = 46.0;
const LINE: f32 = 16.0;

pub fn buses(ui: &mut Ui, area: ScrollArea, status: &Status) {
    area.show_rows(ui, LINE, status.buses.len(), |ui, shown| {
        for bus in &status.buses[shown] {
            let (row, response) = ui.allocate_exact_size(vec2(ui.available_width(), LINE), Sense::hover());
            let figure = if bus.is_silenced { "muted".into() } else { decibels(bus.level) };
            widgets::name(response, WidgetType::Label, &format!("Bus {}: {figure}", bus.name));
            let (name, rest) = row.split_left_right_at_x(row.left() + widgets::LABEL_WIDTH);
            let (bar, right) = rest.split_left_right_at_x(rest.right() - FIGURE_WIDTH);
            widgets::text(ui.painter(), name, Align2::LEFT_CENTER, &bus.name, theme::FONT, theme::MUTED);
            meter(ui, bar, bus.level);
            widgets::text(ui.painter(), right, Align2::RIGHT_CENTER, &figure, theme::SMALL, theme::FAINT);
        }
    });
}

/// One entry of a list, in two lines.
struct Row<'a> {
    cue: &'a str,
    level: Option<f32>,
    /// At the right of the first line.
    figure: String,
    detail: String,
    is_warning: bool,
}

pub struct Rows<'a> {
    pub seen: &'a Seen,
    pub commands: &'a mut Commands,
    pub is_wanted: &'a dyn Fn(&str) -> bool,
}

impl<'a> Rows<'a> {
    /// The oldest first, so that held ones keep their place.
    pub fn voices(self, ui: &mut Ui) {
        let status = &self.seen.status;
        let cues = status.cues.iter().filter(|cue| (self.is_wanted)(&cue.name));
        let mut voices =
            Vec::from_iter(cues.flat_map(|cue| cue.voices.iter().map(move |voice| (cue, voice))));
        voices.sort_unstable_by_key(|(_, voice)| voice.id);
        self.show(ui, "Voice", &voices, |&(cue, voice)| Row {
            cue: &cue.name,
            level: Some(voice.level),
            figure: cue.cost.filter(|_| voice.unheard.is_none()).map_or(String::new(), percent),
            detail: describe(status, cue, voice),
            is_warning: voice.unheard.is_some(),
        });
    }

    /// Each that has played, so that one which is over at once can be clicked too.
    pub fn cues(self, ui: &mut Ui) {
        let seen = self.seen;
        let playing: HashMap<_, _> =
            seen.status.cues.iter().map(|cue| (&cue.name, &cue.voices[..])).collect();
        let cues = Vec::from_iter(seen.played.iter().filter(|(name, _)| (self.is_wanted)(name)));
        self.show(ui, "Cue", &cues, |&(name, cost)| {
            let voices = playing.get(name).copied().unwrap_or_default();
            let heard = voices.iter().filter(|voice| voice.unheard.is_none()).count();
            let mut parts = vec![format!("{heard} heard")];
            parts.extend((voices.len() > heard).then(|| format!("{} unheard", voices.len() - heard)));
            parts.extend(cost.map(|cost| format!("{} of a core each", percent(cost))));
            Row {
                cue: name,
                level: Some(voices.iter().map(|voice| voice.level).fold(0.0, f32::max)),
                figure: cost.filter(|_| heard > 0).map_or(String::new(), |cost| percent(cost * heard as f32)),
                detail: parts.join(" · "),
                is_warning: false,
            }
        });
    }

    pub fn lost(self, ui: &mut Ui) {
        let lost = Vec::from_iter(self.seen.lost.iter().filter(|lost| (self.is_wanted)(&lost.cue)));
        self.show(ui, "Lost", &lost, |&LostPlays { cue, reason, count, time }| Row {
            cue,
            level: None,
            figure: format!("×{count}"),
            detail: format!("{}:{:02} · {reason}", *time as u64 / 60, *time as u64 % 60),
            is_warning: true,
        });
    }

    fn show<T>(self, ui: &mut Ui, sort: &str, items: &[T], row_of: impl Fn(&T) -> Row<'a>) {
        let height = 2.0 * LINE;
        ScrollArea::vertical().id_salt(sort).auto_shrink(false).show_rows(
            ui,
            height,
            items.len(),
            |ui, shown| {
                for row in items[shown].iter().map(row_of) {
                    let (rect, response) =
                        ui.allocate_exact_size(vec2(ui.available_width(), height), Sense::click());
                    let file = self.seen.folders.files.get(row.cue);
                    if response.hovered() && file.is_some() {
                        ui.painter().rect_filled(rect.expand2(vec2(4.0, 1.0)), 3, theme::NODE);
                    }
                    let is_edited = self.seen.status.edited.iter().any(|name| name == row.cue);
                    paint(ui, rect, &row, if is_edited { theme::ACCENT } else { theme::TEXT });
                    let label = format!("{sort} {}: {}", row.cue, row.detail);
                    let response = widgets::name(response, WidgetType::Button, &label).on_hover_ui(|ui| {
                        ui.label(format!("{}\n{}", row.cue, row.detail.replace(" · ", "\n")));
                    });
                    match file.filter(|_| response.clicked()) {
                        Some(file) => self.commands.push(EditorCommand::OpenPath(file.clone())),
                        None if response.clicked() => {
                            crate::notice::refuse(ui.ctx(), format!("No file is known for {}.", row.cue));
                        }
                        None => {}
                    }
                }
            },
        );
    }
}

fn paint(ui: &Ui, rect: Rect, row: &Row, color: Color32) {
    let (first, second) = rect.split_top_bottom_at_fraction(0.5);
    let (mut name, figure) = first.split_left_right_at_x(first.right() - FIGURE_WIDTH);
    if let Some(level) = row.level {
        meter(ui, name.with_min_x(name.right() - METER_WIDTH), level);
        name.max.x -= METER_WIDTH + 6.0;
    }
    let painter = ui.painter();
    widgets::text(painter, name, Align2::LEFT_CENTER, row.cue, theme::FONT, color);
    widgets::text(painter, figure, Align2::RIGHT_CENTER, &row.figure, theme::SMALL, theme::MUTED);
    let ink = if row.is_warning { theme::WARNING } else { theme::FAINT };
    widgets::text(painter, second, Align2::LEFT_CENTER, &row.detail, theme::SMALL, ink);
}

/// Why it is not heard, where it is, and how it is set.
fn describe(status: &Status, cue: &CueStatus, voice: &VoiceStatus) -> String {
    let mut parts = Vec::from_iter(voice.unheard.map(|reason| reason.to_string()));
    if let Some([x, y, z]) = voice.position {
        let distance = voice.distance.map_or(String::new(), |metres| format!("{metres:.1} m, "));
        parts.push(format!("{distance}at ({x:.1}, {y:.1}, {z:.1})"));
    }
    parts.extend(cue.params.iter().zip(&voice.params).map(|(name, value)| match value {
        OwnedValue::Number(number) => format!("{name} {}", travel::round(*number)),
        OwnedValue::Choice(choice) => format!("{name} {choice}"),
    }));
    parts.extend(status.buses.get(voice.bus).map(|bus| format!("on {}", bus.name)));
    parts.join(" · ")
}

fn meter(ui: &Ui, rect: Rect, level: f32) {
    let well = Rect::from_center_size(rect.center(), vec2(rect.width(), 6.0));
    let share = (1.0 - 20.0 * level.log10() / FLOOR).min(1.0);
    ui.painter().rect_filled(well, 1, theme::WELL);
    if level > 0.0 && share > 0.0 {
        let color = if level >= 1.0 { theme::ERROR } else { theme::ACCENT };
        ui.painter().rect_filled(well.with_max_x(well.left() + share * well.width()), 1, color);
    }
}

fn decibels(level: f32) -> String {
    Some(20.0 * level.log10())
        .filter(|&level| level > FLOOR)
        .map_or(String::new(), |level| format!("{level:.0} dB"))
}

fn percent(share: f32) -> String {
    format!("{:.2}%", 100.0 * share)
}
