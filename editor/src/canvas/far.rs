//! A node from afar: its name, in type that can still be read, over as much else as fits.

use egui::text::{LayoutJob, TextWrapping};
use egui::{Align2, Color32, FontId, Painter, Rect, StrokeKind, vec2};
use patchcue_graph::Value;

use super::node::{NodeOnScreen, thumbnail};
use crate::diagram::NodeBox;
use crate::tab::Tab;
use crate::{quantity, theme, widgets, words};

/// How much wider a node may be drawn on each side, in the graph's units.
const MOST_SPREAD: f32 = 26.0;
/// With more nodes than this in view, none is widened.
const MOST_SPREAD_NODES: usize = 128;
const SIZES: [f32; 4] = [12.0, 11.0, 10.0, 9.0];

/// How far a node can spread to each side and still stay clear of the others.
pub fn spread(node: &NodeBox, shown: &[(&String, &NodeBox)]) -> [f32; 2] {
    if shown.len() > MOST_SPREAD_NODES {
        return [0.0; 2];
    }
    let mut room = [MOST_SPREAD; 2];
    for (_, other) in shown.iter().filter(|(_, other)| other.rect.y_range().intersects(node.rect.y_range())) {
        for (room, gap) in room
            .iter_mut()
            .zip([node.rect.left() - other.rect.right(), other.rect.left() - node.rect.right()])
        {
            if gap >= 0.0 {
                *room = room.min((gap / 2.0 - 10.0).max(0.0));
            }
        }
    }
    room
}

impl NodeOnScreen<'_> {
    pub(super) fn show_far(&self, painter: &Painter, tab: &Tab, spread: [f32; 2]) {
        // Only where it must, since it hides the ends of its wires.
        let [left, right] = spread.map(|side| side * egui::remap_clamp(self.zoom, 0.3..=0.45, 1.0..=0.0));
        let own = self.node.rect;
        let rect =
            self.to_screen * Rect::from_x_y_ranges(own.left() - left..=own.right() + right, own.y_range());
        let (tint, edge) = self.colors(tab);
        let fill = theme::NODE.lerp_to_gamma(tint, 0.2);
        if self.node.is_output {
            let rect = Align2::LEFT_CENTER.align_size_within_rect(vec2(42.0, 16.0), self.to_screen * own);
            painter.rect(rect, 3, fill, edge, StrokeKind::Outside);
            widgets::text(painter, rect, Align2::CENTER_CENTER, "Output", theme::SMALL, theme::TEXT);
            return;
        }
        painter.rect(rect, 5.0 * self.zoom, fill, edge, StrokeKind::Outside);
        if rect.width() < 30.0 {
            return;
        }
        let mut rest = rect.shrink2(vec2(2.0 + 4.0 * (self.zoom - 0.3).max(0.0), 1.0));
        rest.min.y = self.name(painter, tab, rest);
        if rest.height() >= 26.0 || (rest.height() >= 12.0 && tab.audition.shows_costs) {
            let line = rest.with_max_y(rest.top() + 12.0);
            let (text, color) = self.cost(tab).unwrap_or_else(|| {
                (self.gist(painter, tab, line.width()), tint.lerp_to_gamma(theme::TEXT, 0.3))
            });
            widgets::text(painter, line, Align2::LEFT_CENTER, &text, 10.0, color);
            rest.min.y = line.bottom() + 1.0;
        }
        let well = Rect::from_min_max(egui::pos2(rect.left() + 1.5, rest.top()), rect.max - vec2(1.5, 1.5));
        if let Some(outline) = tab.pictures.nodes.get(self.id).filter(|_| well.height() > 9.0) {
            painter.rect_filled(well, 3.0 * self.zoom, theme::CANVAS);
            thumbnail(painter, well.shrink(2.0), outline, 10.0, tint);
        }
    }

    /// Writes its name, on two lines if need be, and gives where that ends.
    fn name(&self, painter: &Painter, tab: &Tab, rect: Rect) -> f32 {
        let mut name = self.id.replace('_', " ");
        let width = |text: &str, size| widgets::text_width(painter, text, size);
        if width(&name, SIZES[2]) > rect.width() {
            // In the frame Exhaust, `exhaust_lowpass` is the lowpass.
            let frames = tab
                .patch
                .frames
                .iter()
                .zip(&tab.diagram.frames)
                .filter(|(_, frame)| frame.contains(self.node.rect.center()));
            let mut prefixes =
                frames.map(|(frame, _)| words::name_and_note(&frame.text).0.to_lowercase() + " ");
            name = prefixes.find_map(|prefix| name.strip_prefix(&prefix).map(String::from)).unwrap_or(name);
        }
        let sizes = &SIZES[usize::from(self.zoom < 0.45)..];
        let in_one_line = sizes[..sizes.len() - 1].iter().find(|&&size| width(&name, size) <= rect.width());
        let in_words =
            || SIZES[2..].iter().find(|&&size| name.split(' ').all(|word| width(word, size) <= rect.width()));
        let size = *in_one_line.or_else(in_words).unwrap_or(&SIZES[3]);
        let mut job = LayoutJob::simple_singleline(name, FontId::proportional(size), Color32::WHITE);
        job.sections[0].format.line_height = Some(size + 1.0);
        job.wrap = TextWrapping {
            max_width: rect.width() + 1.0,
            max_rows: if rect.height() > 2.0 * size { 2 } else { 1 },
            ..TextWrapping::default()
        };
        let galley = painter.layout_job(job);
        let bottom = rect.top() + galley.size().y + 1.0;
        painter.galley(rect.min, galley, Color32::WHITE);
        bottom
    }

    /// What it is, by its main choice or else its kind, and its main value if there is room.
    fn gist(&self, painter: &Painter, tab: &Tab, width: f32) -> String {
        let Some(node) = tab.patch.nodes.get(self.id) else { return String::new() };
        let is_told_by_choice = matches!(&*node.kind, "Biquad" | "Oscillator" | "Math");
        let first_choice =
            self.node.rows.iter().find_map(|row| match (row.field.form, row.slot.get(&tab.patch)) {
                (_, Some(Value::Name(name))) => Some(name.as_str()),
                (patchcue_nodes::Form::Choice(names), _) => names.first().copied(),
                _ => None,
            });
        let what = first_choice.filter(|_| is_told_by_choice).unwrap_or(&node.kind);
        let main = self.node.rows.iter().find(|row| row.field.name == "frequency").and_then(|row| {
            let now = tab.value_now(row.slot.get(&tab.patch)?, row.field.unit)?;
            Some(format!("{what} {}", quantity::show(now, &row.field, 3)))
        });
        main.filter(|text| widgets::text_width(painter, text, 10.0) <= width).unwrap_or_else(|| what.into())
    }
}
