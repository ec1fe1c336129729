//! The rare loud cracks of a texture, such as a fire's, which need a layer of their own.

use patchcue_nodes::kinds::particles::Stream;

use super::grain::LOWEST_HERTZ;
use super::sound::{Layer, Source};
use super::spectra::{RATE, mean, quantile};
use super::view::STEP;

/// A step is part of a crack if it has this many times the usual power of the steps around it.
const PROMINENCE: f32 = 16.0;
const AROUND: usize = 150;
/// Cracks get a layer if they hold this part of their own layer's energy.
const LEAST_SHARE: f32 = 0.08;
const MOST_LAYERS: usize = 2;

/// Takes the cracks out of the `contours` that have the most, and returns a layer for those of each.
pub fn take_out(layers: &[Layer], contours: &mut [Vec<f32>]) -> Vec<Layer> {
    let excesses = Vec::from_iter(contours.iter().map(|powers| excess(powers)));
    let shares =
        Vec::from_iter(excesses.iter().zip(&*contours).map(|(excess, powers)| mean(excess) / mean(powers)));
    let may_crack = |&index: &usize| {
        shares[index] > LEAST_SHARE
            && layers[index].source == Source::Noise
            && layers[index].middle_hertz() > LOWEST_HERTZ
    };
    let mut order = Vec::from_iter((0..layers.len()).filter(may_crack));
    order.sort_by(|&a, &b| shares[b].total_cmp(&shares[a]));
    let split = |index: usize| {
        for (power, excess) in contours[index].iter_mut().zip(&excesses[index]) {
            *power -= excess;
        }
        let mut layer =
            Layer { source: Source::Particles(stream(&excesses[index])), ..layers[index].clone() };
        layer.flatten(mean(&excesses[index]));
        layer
    };
    order.into_iter().take(MOST_LAYERS).map(split).collect()
}

/// The power of each step beyond what the noise around it may have.
fn excess(powers: &[f32]) -> Vec<f32> {
    let of_chunk = |chunk: &[f32]| {
        let most = PROMINENCE * quantile(chunk, 0.5);
        Vec::from_iter(chunk.iter().map(|&power| if power > most { power - 0.25 * most } else { 0.0 }))
    };
    powers.chunks(AROUND).flat_map(of_chunk).collect()
}

/// A stream whose loud particles come as often as these cracks do.
fn stream(excess: &[f32]) -> Stream {
    let cracks = excess.split(|&power| power == 0.0).map(|crack| crack.iter().sum::<f32>());
    let energies = Vec::from_iter(cracks.map(|energy| energy / mean(excess)));
    // As many equal cracks would be as uneven.
    let count =
        energies.iter().sum::<f32>().powi(2) / energies.iter().map(|energy| energy * energy).sum::<f32>();
    // With this scatter, about one particle in nine counts so.
    let density = 9.0 * count * RATE / (excess.len() * STEP) as f32;
    Stream { density: density.ceil().max(3.0), decay: 0.02, scatter: 30.0 }
}
