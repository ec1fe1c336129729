//! Chooses between smooth noise and particles for each layer, by how unevenly its power comes.

use patchcue_nodes::kinds::particles::Stream;

use super::mixture::Mixture;
use super::sound::{Layer, Sound, Source};
use super::spectra::{Grid, RATE, add_scaled, highest, smoothed};
use super::studio::Studio;
use super::view::STEP;
use crate::Error;
use crate::analysis::dot;

/// The density, decay and scatter of the streams that are tried.
const STREAMS: [[f32; 3]; 10] = [
    [20_000.0, 0.004, 24.0],
    [7000.0, 0.004, 24.0],
    [2500.0, 0.004, 24.0],
    [8000.0, 0.02, 30.0],
    [2500.0, 0.02, 30.0],
    [900.0, 0.02, 30.0],
    [350.0, 0.02, 30.0],
    [5000.0, 0.015, 54.0],
    [1000.0, 0.08, 30.0],
    [300.0, 0.08, 30.0],
];
/// How much better than noise a stream must fit: always, and for a layer that is heard for a second.
const LEAST_DOUBT: f32 = 0.1;
const DOUBT_OF_A_SECOND: f32 = 0.06;
/// A lower layer is as uneven as particles by chance.
pub const LOWEST_HERTZ: f32 = 500.0;
/// A one-shot has its loud cracks in its envelopes. With fewer particles than this in a layer, some would be missed.
const FEWEST_PARTICLES: f32 = 400.0;
/// Power is uneven against its mean within this time, on each side.
const REACH_SECONDS: f32 = 0.04;

/// Follows one layer's power in one view of a mix.
pub struct Probe {
    view: usize,
    /// What each cell is multiplied by. It is large where the layer has the cell to itself.
    gains: Grid,
    /// How much each frame counts.
    weights: Vec<f32>,
}

impl Probe {
    pub fn new(mixture: &Mixture, view: usize, layers: &[Layer], layer: usize) -> Self {
        let mut gains = mixture.shares(view, layers, layer);
        let mut weights = vec![1e-30; gains[0].len()];
        for ((row, powers), weight) in
            gains.iter_mut().zip(mixture.expected(view, layers)).zip(&mixture.views[view].weights)
        {
            for ((gain, power), sum) in row.iter_mut().zip(powers).zip(&mut weights) {
                let trust = weight * *gain * *gain * power.sqrt().sqrt();
                *sum += trust;
                *gain = trust / power;
            }
        }
        Self { view, gains, weights }
    }

    /// For each frame, the layer's power in `grids` over what is expected.
    pub fn ratios(&self, grids: &[Grid]) -> Vec<f32> {
        let of_frame = |(frame, weight): (usize, &f32)| {
            self.gains
                .iter()
                .zip(&grids[self.view])
                .map(|(gains, powers)| gains[frame] * powers[frame])
                .sum::<f32>()
                / weight
                + 1e-3
        };
        self.weights.iter().enumerate().map(of_frame).collect()
    }

    /// For about how long the layer is heard.
    fn seconds(&self, mixture: &Mixture) -> f32 {
        let scale = 1.0 / highest(&self.weights);
        let weights = Vec::from_iter(self.weights.iter().map(|weight| weight * scale));
        weights.iter().sum::<f32>().powi(2) / dot(&weights, &weights) * mixture.views[self.view].hop() as f32
            / RATE
    }

    /// The logarithms of how far the power usually is from its mean, and of how far its spikes stand out.
    fn unevenness(&self, mixture: &Mixture, grids: &[Grid]) -> [f32; 2] {
        let ratios = self.ratios(grids);
        let reach = (REACH_SECONDS * RATE) as usize / mixture.views[self.view].hop();
        let levels = Vec::from_iter(ratios.iter().map(|ratio| ratio.ln()));
        let swings =
            Vec::from_iter(levels.iter().zip(smoothed(&levels, reach)).map(|(level, mean)| level - mean));
        let mean_of = |value: fn(f32) -> f32| {
            dot(&Vec::from_iter(swings.iter().map(|&swing| value(swing))), &self.weights)
                / self.weights.iter().sum::<f32>()
                + 1e-6
        };
        [mean_of(f32::abs).ln(), mean_of(|swing| swing.max(0.0).powi(4)).ln() / 4.0]
    }
}

/// Gives each layer of noise the source with which the mix is as uneven as the recording.
pub fn choose(sound: &mut Sound, mixture: &Mixture, recording: &[f32], studio: &Studio) -> Result<(), Error> {
    let probes = Vec::from_iter(
        (0..sound.layers.len())
            .map(|layer| [0, 1].map(|view| Probe::new(mixture, view, &sound.layers, layer))),
    );
    let measure = |samples: &[f32]| {
        let grids = Vec::from_iter(
            mixture.views[..2].iter().map(|view| view.bank.powers(samples, mixture.steps * STEP)),
        );
        Vec::from_iter(probes.iter().flatten().flat_map(|probe| probe.unevenness(mixture, &grids)))
    };
    let wanted = measure(recording);
    let takes = ((2.0 * RATE) as usize / recording.len()).clamp(1, 6);
    let streams =
        STREAMS.map(|[density, decay, scatter]| Source::Particles(Stream { density, decay, scatter }));
    let seconds = Vec::from_iter(probes.iter().map(|[probe, _]| probe.seconds(mixture)));
    let is_noise = Vec::from_iter(
        sound.layers.iter().map(|layer| layer.source == Source::Noise && layer.middle_hertz() > LOWEST_HERTZ),
    );
    let mut trial = sound.clone();
    let mut errors = vec![f32::INFINITY; sound.layers.len()];
    for source in [Source::Noise].into_iter().chain(streams) {
        for (layer, _) in trial.layers.iter_mut().zip(&is_noise).filter(|(_, is_noise)| **is_noise) {
            layer.source = source;
        }
        let mut differences = wanted.clone();
        for heard in studio.takes(&trial, takes, mixture.steps * STEP, measure)? {
            add_scaled(&mut differences, &heard, -1.0 / takes as f32);
        }
        for (index, differences) in differences.chunks(4).enumerate() {
            let doubt = match source {
                Source::Particles(stream)
                    if sound.texture.is_none() && stream.density * seconds[index] < FEWEST_PARTICLES =>
                {
                    f32::INFINITY
                }
                // Noise is cheaper and never strays far, and a brief layer may seem uneven by chance.
                Source::Particles(_) => LEAST_DOUBT + DOUBT_OF_A_SECOND / seconds[index].sqrt(),
                _ => 0.0,
            };
            let error = dot(differences, differences).sqrt() + doubt;
            if error < errors[index] {
                errors[index] = error;
                sound.layers[index].source = trial.layers[index].source;
            }
        }
    }
    Ok(())
}
