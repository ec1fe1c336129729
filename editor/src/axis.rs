//! An axis of time, and zooming along any axis.

use egui::{Align2, FontId, Painter, Rangef, Rect, pos2, remap};
use patchcue_nodes::Unit;
use patchcue_tools::edit::travel;

use crate::{quantity, theme};

pub const LABEL: f32 = 10.0;
/// The height of an axis's labels.
pub const HEIGHT: f32 = 13.0;
/// The least points between two labels.
const SPACING: f32 = 70.0;

#[derive(Clone, Copy)]
pub struct TimeAxis {
    pub seconds: Rangef,
    /// Where those are on the screen.
    pub across: Rangef,
}

impl TimeAxis {
    pub fn x(&self, seconds: f32) -> f32 {
        remap(seconds, self.seconds, self.across)
    }

    pub fn seconds_at(&self, x: f32) -> f32 {
        remap(x, self.across, self.seconds)
    }

    pub fn xs(&self, seconds: Rangef) -> Rangef {
        Rangef::new(self.x(seconds.min), self.x(seconds.max))
    }

    /// Round times, far enough apart to be labelled.
    pub fn ticks(&self) -> impl Iterator<Item = f32> {
        let least = self.seconds.span() * SPACING / self.across.span();
        let decade = 10_f32.powf(least.log10().floor());
        let step = [1.0, 2.0, 5.0].into_iter().map(|digit| digit * decade).find(|&step| step >= least);
        let step = step.unwrap_or(10.0 * decade);
        let first = (self.seconds.min / step).ceil();
        (0..64)
            .map(move |tick| (first + tick as f32) * step)
            .take_while(|&seconds| seconds <= self.seconds.max)
    }

    /// Writes the ticks along the top of `strip`.
    pub fn paint(&self, painter: &Painter, strip: Rect) {
        for seconds in self.ticks().filter(|&seconds| self.x(seconds) < self.across.max - 36.0) {
            let x = self.x(seconds);
            painter.vline(x, strip.top()..=strip.top() + 5.0, (1.0, theme::LINE));
            let text = quantity::format(travel::round_at(seconds, seconds, 4), Unit::Seconds);
            painter.text(
                pos2(x + 3.0, strip.top() + 1.0),
                Align2::LEFT_TOP,
                text,
                FontId::proportional(LABEL),
                theme::FAINT,
            );
        }
    }
}

/// The part of an axis that is in view, unless that is all of it.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Zoom(Option<Rangef>);

impl Zoom {
    pub fn is_in(&self) -> bool {
        self.0.is_some()
    }

    pub fn within(&self, whole: Rangef) -> Rangef {
        let Some(part) = self.0.filter(|part| part.span() < whole.span()) else { return whole };
        let min = part.min.min(whole.max - part.span()).max(whole.min);
        Rangef::new(min, min + part.span())
    }

    /// Comes closer by `factor`, about the place that is `anchor` of the way across, and then moves on by `shift` of the view.
    pub fn change(&mut self, whole: Rangef, least_span: f32, anchor: f32, factor: f32, shift: f32) {
        let old = self.within(whole);
        let span = (old.span() / factor).max(least_span);
        let min = old.min + anchor * (old.span() - span) + shift * span;
        self.0 = (span < 0.999 * whole.span()).then_some(Rangef::new(min, min + span));
    }
}
