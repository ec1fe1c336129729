//! A stretch of particles in decibels over time, with handles for how many, how long and how unequal they are.

use egui::{Align2, Rangef, Ui, lerp, pos2, remap, remap_clamp};
use patchcue_nodes::Unit;
use patchcue_nodes::dsp::Random;
use patchcue_tools::edit::travel::{self, SliderTravel};

use super::Pad;
use crate::{quantity, theme};

/// A particle's `decay` is the time in which it falls this far, and so does the picture.
const DEPTH: f32 = 60.0;
const COLUMNS: usize = 260;
/// More than this would all look alike.
const MOST_DRAWN: f32 = 2000.0;

/// The power in each column of `seconds`, against the loudest particle, by the rule that the kernel follows.
/// The first particle is one of the loudest, to show its decay.
fn powers(density: f32, decay: f32, scatter: f32, seconds: f32) -> Vec<f32> {
    let mut powers = vec![0.0; COLUMNS];
    powers[0] = 1.0;
    for particle in 0..(density * seconds).min(MOST_DRAWN) as u64 {
        let random = Random::new(particle);
        let column = (random.unit(0) * COLUMNS as f32) as usize;
        powers[column.min(COLUMNS - 1)] += 10_f32.powf(-scatter * random.unit(1).sqrt() / 10.0);
    }
    let fall = 10_f32.powf(-DEPTH / 10.0 * seconds / COLUMNS as f32 / decay);
    for column in 1..COLUMNS {
        powers[column] += powers[column - 1] * fall;
    }
    powers
}

pub fn show(ui: &Ui, pad: &mut Pad) -> Option<()> {
    let inputs = [pad.input("density")?, pad.input("decay")?, pad.input("scatter")?];
    let [density, decay, scatter] = inputs.each_ref().map(|input| pad.value(input));
    let seconds = travel::round_at((decay * 8.0).max(0.25), decay.max(0.1), 1);
    let (seconds, densities) = pad.steady(ui, (seconds, SliderTravel::new(&inputs[0].field, density)));
    let area = pad.inner();
    let heights = Rangef::new(area.top(), area.bottom());
    let y = |below_loudest: f32| remap_clamp(below_loudest, 0.0..=DEPTH, heights);

    let powers = powers(density, decay, scatter, seconds);
    let loudest = powers.iter().copied().fold(1.0, f32::max);
    let point = |(column, power): (usize, &f32)| {
        pos2(lerp(area.x_range(), column as f32 / COLUMNS as f32), y(10.0 * (loudest / power).log10()))
    };
    pad.level_line(y(scatter));
    pad.curve(
        powers.iter().enumerate().map(point).collect(),
        area.bottom(),
        theme::ACCENT.gamma_multiply(0.6),
    );
    pad.note(Align2::RIGHT_BOTTOM, &quantity::format(seconds, Unit::Seconds));

    // By its root, so that a short decay is still there to grab.
    let end = pos2(lerp(area.x_range(), (decay / seconds).sqrt()), area.bottom());
    if let Some(to) = pad.handle(ui, "decay of a particle", end, theme::TRIGGER) {
        pad.set(&inputs[1], remap_clamp(to.x, area.x_range(), 0.0..=1.0).powi(2) * seconds);
    }
    let at = pos2(lerp(area.x_range(), densities.position(density)), y(scatter));
    let to = pad.handle(ui, "density and scatter", at, theme::TEXT)?;
    pad.set(&inputs[0], densities.value(remap(to.x, area.x_range(), 0.0..=1.0)));
    pad.set(&inputs[2], remap_clamp(to.y, heights, 0.0..=DEPTH));
    Some(())
}
