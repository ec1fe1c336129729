//! A two-pole filter's response, with a handle for its frequency and its resonance or boost.

use std::f32::consts::PI;

use egui::{Rangef, Ui, pos2, remap};

use super::Pad;
use crate::theme;

const DECIBELS: Rangef = Rangef { min: -36.0, max: 24.0 };

/// The gain in decibels of the cookbook's analogue prototype, at `w` times the filter's frequency.
fn response(mode: &str, w: f32, q: f32, boost: f32) -> f32 {
    let a = 10_f32.powf(boost / 40.0);
    let plain = [1.0, 1.0 / q, 1.0];
    let slope = a.sqrt() / q;
    // The factors of s², s and 1.
    let (above, below) = match mode {
        "Lowpass" => ([0.0, 0.0, 1.0], plain),
        "Highpass" => ([1.0, 0.0, 0.0], plain),
        "Bandpass" => ([0.0, 1.0 / q, 0.0], plain),
        "Notch" => ([1.0, 0.0, 1.0], plain),
        "Peak" => ([1.0, a / q, 1.0], [1.0, 1.0 / (a * q), 1.0]),
        "LowShelf" => ([a, a * slope, a * a], [a, slope, 1.0]),
        "HighShelf" => ([a * a, a * slope, a], [1.0, slope, a]),
        _ => (plain, plain),
    };
    let size = |[square, linear, one]: [f32; 3]| (one - square * w * w).hypot(linear * w);
    20.0 * (size(above) / size(below)).max(1e-6).log10()
}

/// Where the bilinear transform puts a frequency at 48 kHz.
fn warped(hertz: f32) -> f32 {
    (PI * (hertz / 48_000.0).min(0.499)).tan()
}

pub fn show(ui: &Ui, pad: &mut Pad) -> Option<()> {
    let mode = pad.choice("mode")?;
    let inputs = [pad.input("frequency")?, pad.input("q")?, pad.input("boost")?];
    let [frequency, q, boost] = inputs.each_ref().map(|input| pad.value(input));
    let heights = Rangef::new(pad.rect.bottom(), pad.rect.top());
    let y = |decibels: f32| remap(decibels, DECIBELS, heights).min(heights.min + 2.0);
    pad.hertz_marks();
    pad.level_line(y(0.0));
    let mut xs: Vec<f32> =
        (0..=160).map(|step| pad.rect.left() + pad.rect.width() * step as f32 / 160.0).collect();
    xs.insert(xs.partition_point(|&x| x < pad.x_of(frequency)), pad.x_of(frequency));
    let line = xs
        .into_iter()
        .map(|x| pos2(x, y(response(&mode, warped(pad.hertz_at(x)) / warped(frequency), q, boost))));
    let color = theme::category(patchcue_nodes::Category::Filter);
    pad.curve(line.collect(), heights.min, color);

    let boosts = matches!(mode.as_str(), "Peak" | "LowShelf" | "HighShelf");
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

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use patchcue_graph::Compiler;
    use patchcue_nodes::{Choice, Registry, kinds::biquad::Mode};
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
    fn the_curve_is_what_the_filter_does_to_a_sine() {
        for mode in Mode::NAMES {
            let samples = render(&format!(
                r#"Patch(version: 1, output: "b", nodes: {{"a": Oscillator(frequency: 6000, gain: 0.1),
                   "b": Biquad(input: "a", mode: {mode}, frequency: 4000, q: 2, boost: 9)}})"#
            ));
            let power = samples[4800..9600].iter().map(|x| x * x).sum::<f32>() / 4800.0;
            let drawn = response(mode, warped(6000.0) / warped(4000.0), 2.0, 9.0);
            assert!((10.0 * (power / 0.005).log10() - drawn).abs() < 0.1, "{mode}");
        }
    }
}
