//! A filter's response, with a handle for its frequency and its resonance or boost.

use egui::{Rangef, Ui, pos2, remap};
use patchcue_nodes::Choice;
use patchcue_nodes::kinds::biquad::Mode;
use patchcue_nodes::kinds::equaliser::Band;

use super::{Pad, Reading};
use crate::theme;

const DECIBELS: Rangef = Rangef { min: -36.0, max: 24.0 };

/// The pictures show what a filter does at this sample rate.
const RATE: f32 = 48_000.0;

/// What a run of bands does to a frequency, in decibels.
fn response(bands: &[Band], hertz: f32) -> f32 {
    let of_band = |band: &Band| 10.0 * band.response(RATE)(Band::warp(hertz, RATE)).max(1e-12).log10();
    bands.iter().map(of_band).sum()
}

/// Places across the picture, with those of these frequencies among them.
fn places(pad: &Pad, frequencies: impl IntoIterator<Item = f32>) -> Vec<f32> {
    let steps = (0..=160).map(|step| egui::lerp(pad.rect.x_range(), step as f32 / 160.0));
    let mut xs: Vec<f32> = steps.chain(frequencies.into_iter().map(|hertz| pad.x_of(hertz))).collect();
    xs.sort_by(f32::total_cmp);
    xs
}

/// Places across the picture, each with the response there.
pub fn curve_of(pad: &Pad, bands: &[Band]) -> Vec<[f32; 2]> {
    let xs = places(pad, bands.iter().map(|band| band.frequency));
    xs.into_iter().map(|x| [x, response(bands, pad.hertz_at(x))]).collect()
}

/// What is too low to show is drawn just out of sight.
pub fn height(level: f32, levels: Rangef, heights: Rangef) -> f32 {
    remap(level, levels, heights).min(heights.min + 2.0)
}

pub fn mode_named(name: &str) -> Option<Mode> {
    Some(Mode::ALL[Mode::NAMES.iter().position(|known| *known == name)?])
}

pub fn show(ui: &Ui, pad: &mut Pad) -> Option<()> {
    let mode = mode_named(&pad.choice("mode")?)?;
    let inputs = [pad.input("frequency")?, pad.input("q")?, pad.input("boost")?];
    let [frequency, q, boost] = inputs.each_ref().map(|input| pad.value(input));
    let heights = Rangef::new(pad.rect.bottom(), pad.rect.top());
    let y = |level: f32| height(level, DECIBELS, heights);
    pad.hertz_marks();
    pad.level_line(y(0.0));
    let trace = |read: Reading| {
        let [frequency, q, boost] = inputs.each_ref().map(read);
        let curve = curve_of(pad, &[Band { mode, frequency, q, boost }]);
        curve.into_iter().map(|[x, level]| pos2(x, y(level))).collect()
    };
    let color = theme::category(patchcue_nodes::Category::Filter);
    pad.live_curve(trace, heights.min, color);

    let boosts = matches!(mode, Mode::Peak | Mode::LowShelf | Mode::HighShelf);
    let at = pos2(pad.x_of(frequency), y(if boosts { boost } else { 20.0 * q.log10() }));
    let to = pad.handle(ui, "filter handle", at, color)?;
    let decibels = egui::remap_clamp(to.y, heights, DECIBELS);
    pad.set(&inputs[0], pad.hertz_at(to.x));
    if boosts {
        pad.set(&inputs[2], decibels)
    } else {
        pad.set(&inputs[1], 10_f32.powf(decibels / 20.0))
    }
    Some(())
}

/// What a `Ladder` does to a faint sound at `ratio` times its cutoff, in decibels, but for its drive.
fn ladder_response(mode: &str, resonance: f32, ratio: f32) -> f32 {
    let square = ratio * ratio;
    // The real and imaginary parts of (1 + s)⁴ + 4 resonance.
    let below = (1.0 - 6.0 * square + square * square + 4.0 * resonance).hypot(4.0 * ratio * (1.0 - square));
    let above = match mode {
        "Bandpass" => 4.0 * square,
        "Highpass" => square * square,
        _ => 1.0 + 2.0 * resonance,
    };
    20.0 * (above / below.max(1e-3)).log10()
}

pub fn ladder(ui: &Ui, pad: &mut Pad) -> Option<()> {
    let mode = pad.choice("mode")?;
    let inputs = [pad.input("frequency")?, pad.input("resonance")?];
    let [frequency, resonance] = inputs.each_ref().map(|input| pad.value(input));
    let heights = Rangef::new(pad.rect.bottom(), pad.rect.top());
    let y = |level: f32| height(level, DECIBELS, heights);
    pad.hertz_marks();
    pad.level_line(y(0.0));
    let trace = |read: Reading| {
        let [frequency, resonance] = inputs.each_ref().map(read);
        let level = |x: f32| ladder_response(&mode, resonance.min(1.0), pad.hertz_at(x) / frequency);
        places(pad, [frequency]).into_iter().map(|x| pos2(x, y(level(x)))).collect()
    };
    let color = theme::category(patchcue_nodes::Category::Filter);
    pad.live_curve(trace, heights.min, color);

    // The peak has no bound, so the handle goes by the resonance itself.
    let travel = Rangef::new(y(-12.0), pad.inner().top());
    let span = Rangef::new(0.0, inputs[1].field.slider.1);
    let at = pos2(pad.x_of(frequency), remap(resonance, span, travel));
    let to = pad.handle(ui, "filter handle", at, color)?;
    pad.set(&inputs[0], pad.hertz_at(to.x));
    pad.set(&inputs[1], egui::remap_clamp(to.y, travel, span));
    Some(())
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use patchcue_graph::Compiler;
    use patchcue_nodes::Registry;
    use patchcue_tools::{Play, Progress, Recording};

    use super::*;

    /// The first channel of the patch's first fifth of a second, and a little more.
    fn render(text: &str) -> Vec<f32> {
        let files = HashMap::from([(String::from("a.ron"), text.to_owned())]);
        let plan = Compiler::new(&Registry::default(), &files, 48_000).load("a.ron").unwrap();
        let recording = Recording::render(&plan.into(), &Play::default(), 0.3, &Progress::default()).unwrap();
        recording.samples.iter().step_by(recording.channels).copied().collect()
    }

    #[test]
    fn the_ladder_s_curve_is_what_it_does_to_a_faint_sine() {
        for mode in ["Lowpass", "Bandpass", "Highpass"] {
            let samples = render(&format!(
                r#"Patch(version: 1, output: "b", nodes: {{"a": Oscillator(frequency: 1200, gain: 0.01),
                   "b": Ladder(input: "a", mode: {mode}, frequency: 800, resonance: 0.6)}})"#
            ));
            let power = samples[4800..9600].iter().map(|x| x * x).sum::<f32>() / 4800.0;
            assert!((10.0 * (power / 5e-5).log10() - ladder_response(mode, 0.6, 1.5)).abs() < 0.2, "{mode}");
        }
    }

    #[test]
    fn the_curve_is_what_the_filter_does_to_a_sine() {
        for mode in Mode::NAMES {
            let samples = render(&format!(
                r#"Patch(version: 1, output: "b", nodes: {{"a": Oscillator(frequency: 6000, gain: 0.1),
                   "b": Biquad(input: "a", mode: {mode}, frequency: 4000, q: 2, boost: 9)}})"#
            ));
            let power = samples[4800..9600].iter().map(|x| x * x).sum::<f32>() / 4800.0;
            let band = Band { mode: mode_named(mode).unwrap(), frequency: 4000.0, q: 2.0, boost: 9.0 };
            let drawn = response(&[band], 6000.0);
            assert!((10.0 * (power / 0.005).log10() - drawn).abs() < 0.1, "{mode}");
        }
    }
}
