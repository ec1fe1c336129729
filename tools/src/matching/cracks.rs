//! The rare loud cracks of a texture, such as a fire's, which need a layer of their own.

use patchcue_nodes::kinds::particles::Stream;

use super::grain::LOWEST_HERTZ;
use super::sound::{Layer, Source};
use super::spectra::{RATE, add_scaled, mean, quantile};
use super::view::STEP;

/// A step is part of a crack if it has this many times the usual power of the steps around it.
const PROMINENCE: f32 = 16.0;
const AROUND: usize = 150;
/// Cracks get a layer if they hold this part of the energy of one that they are in.
const LEAST_SHARE: f32 = 0.08;
/// A crack has most of its energy within a quarter of a millisecond, which is what makes it peak.
const DECAY: f32 = 0.003;
/// The layers are fitted by loudness, which understates the power of the loudest moments by about this factor.
const UNDERSTATED: f32 = 1.7;
const SCATTER: f32 = 30.0;
/// How many of the loudest cracks set the level of the loudest particles.
const LOUDEST: usize = 2;
/// The most particles in the time of the recording.
const MOST: usize = 20_000;

/// Takes the cracks out of `contours`, and returns a layer for them if there are enough. A crack spans the
/// layers, so with a stream for each it would fall apart into weaker ones at different times.
pub fn take_out(layers: &[Layer], contours: &mut [Vec<f32>]) -> Option<Layer> {
    let may_crack =
        |&index: &usize| layers[index].source == Source::Noise && layers[index].middle_hertz() > LOWEST_HERTZ;
    let excesses =
        Vec::from_iter((0..layers.len()).filter(may_crack).map(|index| (index, excess(&contours[index]))));
    let energy = |(index, excess): &(usize, Vec<f32>)| mean(excess) * mean(&layers[*index].spectrum);
    let (chief, _) = excesses
        .iter()
        .filter(|(index, excess)| mean(excess) > LEAST_SHARE * mean(&contours[*index]))
        .max_by(|a, b| energy(a).total_cmp(&energy(b)))?;

    let mut spectrum = vec![0.0; layers[*chief].spectrum.len()];
    let mut powers = vec![0.0; contours[*chief].len()];
    for (index, excess) in &excesses {
        add_scaled(&mut contours[*index], excess, -1.0);
        add_scaled(&mut spectrum, &layers[*index].spectrum, UNDERSTATED * mean(excess));
        add_scaled(&mut powers, excess, mean(&layers[*index].spectrum));
    }
    // Its curve starts as that of the chief layer, and is fitted to its spectrum later.
    let mut layer = Layer { source: Source::Particles(stream(&powers)), ..layers[*chief].clone() };
    layer.flatten(mean(&spectrum) / mean(&layer.spectrum));
    layer.spectrum = spectrum;
    Some(layer)
}

/// The power of each step beyond what the noise around it may have.
fn excess(powers: &[f32]) -> Vec<f32> {
    let of_chunk = |chunk: &[f32]| {
        let most = PROMINENCE * quantile(chunk, 0.5);
        Vec::from_iter(chunk.iter().map(|&power| if power > most { power - 0.25 * most } else { 0.0 }))
    };
    powers.chunks(AROUND).flat_map(of_chunk).collect()
}

/// A stream whose loudest particles hold as much of its energy as the loudest of these cracks do.
fn stream(excess: &[f32]) -> Stream {
    let mut energies =
        Vec::from_iter(excess.split(|&power| power == 0.0).map(|crack| crack.iter().sum::<f32>()));
    energies.sort_by(|a, b| b.total_cmp(a));
    let wanted = loudest_share(&energies);
    // The usual energies of so many particles, from the loudest down.
    let particles = |count: usize| {
        let decibels = (0..count).map(|rank| SCATTER * ((rank as f32 + 0.7) / count as f32).sqrt());
        Vec::from_iter(decibels.map(|decibels| 10_f32.powf(-0.1 * decibels)))
    };
    let mut counts =
        std::iter::successors(Some(8), |count| Some(count + count / 8)).take_while(|&count| count < MOST);
    let count = counts.find(|&count| loudest_share(&particles(count)) <= wanted).unwrap_or(MOST);
    let density = count as f32 * RATE / (excess.len() * STEP) as f32;
    Stream { density: density.ceil().max(2.0), decay: DECAY, scatter: SCATTER }
}

fn loudest_share(sorted: &[f32]) -> f32 {
    sorted.iter().take(LOUDEST).sum::<f32>() / sorted.iter().sum::<f32>()
}
