//! A voice's spectrum: its harmonics, blurred by jitter, over what roughness and breath put between them.

use std::f32::consts::LN_10;

use egui::{Rangef, Rect, Ui, pos2, remap_clamp};
use patchcue_nodes::kinds::vocal::MOST_JITTER;

use super::Pad;
use crate::theme;

/// Levels against the first harmonic.
const DECIBELS: Rangef = Rangef { min: -60.0, max: 6.0 };
/// The fall over as many harmonics as `harmonics` says.
const NEPER: f32 = 20.0 / LN_10;
/// The handle for `harmonics` is where they have fallen this far.
const KNEE: f32 = 18.0;
/// Where the undertones and the noise are drawn with `roughness` and `breath` at 1.
const MOST_ROUGH: f32 = -10.0;
const MOST_BREATH: f32 = -22.0;
/// The points from the first harmonic to the handle for `jitter`, at 0 and at 1.
const JITTER_REACH: Rangef = Rangef { min: 14.0, max: 60.0 };

pub fn show(ui: &Ui, pad: &mut Pad) -> Option<()> {
    let [pitch, harmonics, jitter, roughness, breath] =
        ["frequency", "harmonics", "jitter", "roughness", "breath"].map(|name| pad.input(name));
    let inputs = [pitch?, harmonics?, jitter?, roughness?, breath?];
    let [pitch, harmonics, jitter, roughness, breath] = inputs.each_ref().map(|input| pad.value(input));
    let heights = Rangef::new(pad.rect.bottom() - 4.0, pad.rect.top() + 12.0);
    let floor = pad.rect.bottom();
    let y = |decibels: f32| remap_clamp(decibels, DECIBELS, heights);
    // The share of a field from 0 to 1 that a height stands for. The floor is none at all.
    let share_at = |y: f32, most: f32| {
        if y < heights.min { 10_f32.powf((remap_clamp(y, heights, DECIBELS) - most) / 20.0) } else { 0.0 }
    };
    pad.hertz_marks();

    let hiss = y(MOST_BREATH + 20.0 * breath.log10());
    pad.curve(vec![pos2(pad.rect.left(), hiss), pos2(pad.rect.right(), hiss)], floor, theme::CONTROL);
    let voiced = 10.0 * (1.0 - breath * breath).log10();
    let undertone = MOST_ROUGH + 20.0 * roughness.log10();
    let spread = 1.0 + MOST_JITTER * jitter * jitter;
    for halves in (1..=400).rev().filter(|&halves| halves as f32 / 2.0 * pitch < 20_000.0) {
        let number = halves as f32 / 2.0;
        let (gain, color) = if halves % 2 == 0 { (0.0, theme::ACCENT) } else { (undertone, theme::RANDOM) };
        let level = voiced + gain - NEPER * (number - 1.0).max(0.0) / harmonics;
        if level > DECIBELS.min {
            let hertz = number * pitch;
            let blur =
                Rect::from_x_y_ranges(pad.x_of(hertz / spread)..=pad.x_of(hertz * spread), y(level)..=floor);
            pad.painter.rect_filled(blur, 0, color.gamma_multiply(0.2));
            pad.painter.vline(pad.x_of(hertz), blur.y_range(), (1.0, color.gamma_multiply(0.7)));
        }
    }

    let first = pos2(pad.x_of(pitch), y(0.0));
    if let Some(to) = pad.handle(ui, "pitch", first, theme::ACCENT) {
        pad.set(&inputs[0], pad.hertz_at(to.x));
    }
    let knee = pos2(pad.x_of(pitch * (1.0 + harmonics * KNEE / NEPER)), y(-KNEE));
    if let Some(to) = pad.handle(ui, "reach of the harmonics", knee, theme::ACCENT) {
        pad.set(&inputs[1], (pad.hertz_at(to.x) / pitch - 1.0) * NEPER / KNEE);
    }
    let waver = pos2(first.x + egui::lerp(JITTER_REACH, jitter), first.y);
    pad.painter.hline(first.x + 5.0..=waver.x, first.y, (1.0, theme::TRIGGER.gamma_multiply(0.5)));
    if let Some(to) = pad.handle(ui, "jitter of the pitch", waver, theme::TRIGGER) {
        pad.set(&inputs[2], remap_clamp(to.x - first.x, JITTER_REACH, 0.0..=1.0));
    }
    if let Some(to) =
        pad.handle(ui, "roughness below", pos2(pad.x_of(pitch / 2.0), y(undertone)), theme::RANDOM)
    {
        pad.set(&inputs[3], share_at(to.y, MOST_ROUGH));
    }
    let to = pad.handle(ui, "level of the breath", pos2(pad.inner().right(), hiss), theme::CONTROL)?;
    pad.set(&inputs[4], share_at(to.y, MOST_BREATH));
    Some(())
}
