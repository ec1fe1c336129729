//! How a number is drawn, by what it measures.

use std::f32::consts::PI;

use egui::{Align2, Color32, Painter, Pos2, Rangef, Rect, Vec2, lerp, pos2, vec2};
use patchcue_nodes::{Category, Field, Form, MAX_VALUE, Scale, Unit};
use patchcue_tools::edit::travel::SliderTravel;

use crate::{quantity, theme};

/// A cell taller than this holds a knob, with its value below.
const KNOB_HEIGHT: f32 = 40.0;
/// A cell narrower than this has room only for the number.
const LEAST_WIDTH: f32 = 60.0;

#[derive(Clone, Copy, PartialEq)]
pub enum Look {
    /// A pitch, a time, or anything else with a span of its own.
    Dial,
    /// A level, with a mark at 0 dB.
    Fader,
    /// A part of a whole, filled from zero.
    Bar,
    /// A number with no bounds to speak of, where a fill would mean nothing.
    Plain,
}

/// The ends between which a source moves a value.
#[derive(Clone, Copy)]
pub struct Modulation {
    pub ends: [f32; 2],
    pub color: Color32,
}

impl Look {
    pub fn of(face: &Field) -> Self {
        match face.unit {
            _ if face.form == Form::Count => Self::Plain,
            Unit::Gain => Self::Fader,
            Unit::Decibels if face.name == "level" => Self::Fader,
            Unit::None if face.max == MAX_VALUE && face.scale == Scale::Linear => Self::Plain,
            Unit::None if quantity::is_share(face) || face.name.is_empty() => Self::Bar,
            _ => Self::Dial,
        }
    }
}

/// Pitch is green, time is amber and level is teal, wherever they are.
pub fn color_of(face: &Field) -> Color32 {
    match face.unit {
        Unit::Hertz | Unit::Semitones | Unit::Cents => theme::category(Category::Filter),
        Unit::Seconds | Unit::PerSecond => theme::TRIGGER,
        Unit::Gain | Unit::Decibels => theme::ACCENT,
        _ => theme::CONTROL.lerp_to_gamma(theme::TEXT, 0.25),
    }
}

/// One number, ready to be drawn.
pub struct Drawing<'a> {
    pub painter: &'a Painter,
    pub face: &'a Field,
    pub travel: SliderTravel,
    /// Equal for a constant.
    pub ends: [f32; 2],
    pub modulation: Option<Modulation>,
    pub color: Color32,
    pub ink: Color32,
    pub is_lit: bool,
    pub zoom: f32,
}

impl Drawing<'_> {
    pub fn paint(&self, look: Look, rect: Rect) {
        let zoom = self.zoom;
        if rect.height() > KNOB_HEIGHT * zoom {
            let (knob, below) = rect.split_top_bottom_at_y(rect.bottom() - 14.0);
            self.dial(knob.center() + vec2(0.0, 1.5), knob.height() / 2.0 - 2.0, 3.0);
            return self.text(below, Align2::CENTER_CENTER, theme::SMALL + 0.5);
        }
        let size = font_for(rect, zoom);
        let look = if rect.width() < LEAST_WIDTH * zoom { Look::Plain } else { look };
        let is_in_panel = rect.height() >= theme::ROW * zoom;
        if matches!(look, Look::Bar | Look::Plain) || is_in_panel || self.is_lit {
            self.painter.rect_filled(
                rect,
                3.0 * zoom,
                theme::WELL.lerp_to_gamma(self.color, if self.is_lit { 0.08 } else { 0.0 }),
            );
        }
        match look {
            Look::Dial => {
                let radius = 6.5 * zoom;
                self.dial(rect.right_center() + vec2(-radius - 3.0 * zoom, 0.6 * zoom), radius, 2.0 * zoom);
                self.text(
                    rect.with_max_x(rect.right() - 2.0 * radius - 7.0 * zoom),
                    Align2::RIGHT_CENTER,
                    size,
                );
            }
            Look::Fader => {
                let (left, right) = rect.split_left_right_at_x(rect.left() + 4.0 * size);
                self.fader(right.shrink2(vec2(4.0 * zoom, 0.0)));
                self.text(left, Align2::RIGHT_CENTER, size);
            }
            Look::Bar => {
                self.bar(rect);
                self.text(rect, Align2::CENTER_CENTER, size);
            }
            Look::Plain => self.text(rect, Align2::CENTER_CENTER, size),
        }
    }

    /// The stretch of the travel to colour: what a source sweeps, what plays draw from, or else from `origin` on.
    fn filled(&self, origin: f32) -> (Rangef, Color32) {
        let (ends, color) = match self.modulation {
            Some(Modulation { ends, color }) => (ends.map(|end| self.travel.position(end)), color),
            None if self.ends[0] != self.ends[1] => {
                (self.ends.map(|end| self.travel.position(end)), theme::RANDOM)
            }
            None => ([origin, self.place()], self.color),
        };
        (Rangef::new(ends[0], ends[1]).as_positive(), color)
    }

    fn place(&self) -> f32 {
        (self.travel.position(self.ends[0]) + self.travel.position(self.ends[1])) / 2.0
    }

    fn dial(&self, centre: Pos2, radius: f32, width: f32) {
        let way = |position: f32| Vec2::angled(PI * (0.75 + 1.5 * position));
        let arc = |span: Rangef, color: Color32| {
            let steps = (span.span() * (6.0 + radius)).ceil().max(1.0) as usize;
            let points =
                (0..=steps).map(|step| centre + way(lerp(span, step as f32 / steps as f32)) * radius);
            self.painter.line(points.collect(), (width, color));
        };
        arc(Rangef::new(0.0, 1.0), theme::LINE);
        let (span, color) = self.filled(self.travel.position(0.0));
        // The least range is still seen.
        arc(if self.ends[0] == self.ends[1] { span } else { span.expand(0.025) }, color);
        if radius > 12.0 * self.zoom {
            self.painter.circle_filled(
                centre,
                radius - 4.5,
                if self.is_lit { theme::LINE } else { theme::RAISED },
            );
        }
        let pointer = way(self.place());
        self.painter.line_segment(
            [centre + pointer * radius * 0.15, centre + pointer * radius],
            (0.7 * width, self.ink),
        );
    }

    fn fader(&self, rect: Rect) {
        let x = |position: f32| lerp(rect.x_range(), position);
        let band = |span: Rangef, half: f32| {
            Rect::from_x_y_ranges(
                x(span.min)..=x(span.max),
                Rangef::point(rect.center().y).expand(half * self.zoom),
            )
        };
        self.painter.rect_filled(band(Rangef::new(0.0, 1.0), 1.5), 1, theme::LINE);
        let (span, color) = self.filled(0.0);
        self.painter.rect_filled(band(span, 1.5), 1, color);
        let unity = self.travel.position(if self.face.unit == Unit::Gain { 1.0 } else { 0.0 });
        self.painter.vline(x(unity), rect.y_range().shrink(4.0 * self.zoom), (1.0, theme::FAINT));
        let thumb =
            Rect::from_center_size(pos2(x(self.place()), rect.center().y), vec2(4.0, 11.0) * self.zoom);
        self.painter.rect_filled(thumb, 1.5 * self.zoom, self.ink);
    }

    fn bar(&self, rect: Rect) {
        let x = |position: f32| lerp(rect.x_range(), position);
        let (span, color) = self.filled(self.travel.position(0.0));
        let fill = Rect::from_x_y_ranges(x(span.min)..=x(span.max), rect.y_range());
        self.painter.rect_filled(
            fill,
            3.0 * self.zoom,
            theme::WELL.lerp_to_gamma(color, if self.is_lit { 0.42 } else { 0.3 }),
        );
        self.painter.rect_filled(fill.with_min_y(fill.bottom() - 2.0 * self.zoom), 1, color);
        if self.modulation.is_some() {
            self.painter.vline(
                x(self.place()),
                rect.bottom() - 5.0 * self.zoom..=rect.bottom(),
                (2.0, self.ink),
            );
        }
    }

    fn text(&self, rect: Rect, align: Align2, size: f32) {
        let fits = |text: &String| {
            super::text_width(self.painter, text, size)
                <= rect.width() - if align == Align2::CENTER_CENTER { 4.0 } else { 0.0 }
        };
        let whole = Some(quantity::describe(self.ends, self.face))
            .filter(|text| self.modulation.is_none() && fits(text));
        let text = whole.unwrap_or_else(|| {
            let [rounded, tight, bare] = quantity::abbreviations(self.ends, self.face);
            [rounded, tight].into_iter().find(fits).unwrap_or(bare)
        });
        let tint = self
            .modulation
            .map(|modulation| modulation.color)
            .or((self.ends[0] != self.ends[1]).then_some(theme::RANDOM));
        super::text(
            self.painter,
            rect,
            align,
            &text,
            size,
            tint.map_or(self.ink, |tint| tint.lerp_to_gamma(theme::TEXT, 0.4)),
        );
    }
}

/// A node's rows are lower than a panel's.
pub fn font_for(rect: Rect, zoom: f32) -> f32 {
    zoom * if rect.height() < (theme::ROW - 1.0) * zoom { theme::SMALL } else { theme::FONT }
}
