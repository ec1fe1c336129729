//! How the plays of a patch differ: a little by default, or as much as several takes do.

use super::spectra::{FilterBank, Stft, hearing, mean, power_decibels};
use super::target::Target;
use crate::analysis::dot;

const PER_OCTAVE: usize = 48;
const BANDS: usize = 9 * PER_OCTAVE;

/// The ends of each range, at the default `variation`.
#[derive(Clone, Copy)]
pub struct Spread {
    pub size: [f32; 2],
    pub length: [f32; 2],
    /// One draw sets both, as a larger object also rings longer. That keeps the phases between modes.
    pub is_linked: bool,
    pub decibels: [f32; 2],
    /// The `variation` of the modes and of the equalisers.
    pub timbre: f32,
}

impl Default for Spread {
    fn default() -> Self {
        Self {
            size: [0.975, 1.025],
            length: [0.975, 1.025],
            is_linked: true,
            decibels: [-1.0, 1.0],
            timbre: 0.15,
        }
    }
}

/// A take in a few numbers.
struct Outline {
    /// The roots of the bands' powers, scaled so that their squares add up to 1.
    spectrum: Vec<f32>,
    /// The deviation in time of its loudness.
    length: f32,
    /// Its energy over that.
    decibels: f32,
}

impl Outline {
    fn of(take: &Target, bank: &FilterBank) -> Self {
        let grid = bank.powers(&take.samples, take.samples.len());
        let mut spectrum = Vec::from_iter(grid.iter().map(|row| mean(row).sqrt()));
        let norm = dot(&spectrum, &spectrum).sqrt() + 1e-20;
        spectrum.iter_mut().for_each(|level| *level /= norm);

        let levels = Vec::from_iter(take.samples.chunks(128).map(|chunk| dot(chunk, chunk).sqrt()));
        let mean_of = |value: &dyn Fn(f32) -> f32| {
            levels.iter().enumerate().map(|(at, level)| level * value(at as f32)).sum::<f32>()
                / levels.iter().sum::<f32>()
        };
        let middle = mean_of(&|at| at);
        let length = mean_of(&|at| (at - middle).powi(2)).sqrt() + 0.5;
        Self { spectrum, length, decibels: power_decibels(dot(&levels, &levels) / length) }
    }

    /// The size at which this take's spectrum is most like the other's, and how alike they then are, up to 1.
    fn size_of(&self, other: &Self) -> (f32, f32) {
        let at = |shift: isize| {
            let likeness =
                dot(&self.spectrum[shift.max(0) as usize..], &other.spectrum[(-shift).max(0) as usize..]);
            let octaves = shift as f32 / PER_OCTAVE as f32;
            // Noise is much the same at any size, so a shift must earn its place.
            (octaves.exp2(), likeness - 0.1 * octaves.abs())
        };
        (-(PER_OCTAVE as isize)..=PER_OCTAVE as isize)
            .map(at)
            .max_by(|a, b| a.1.total_cmp(&b.1))
            .unwrap_or((1.0, 1.0))
    }
}

/// The index of the take that is most like the others, and ranges around it that span them all.
pub fn span(takes: &[Target], is_held: bool) -> (usize, Spread) {
    let mut spread = Spread::default();
    if takes.len() == 1 {
        return (0, spread);
    }
    spread.is_linked = false;
    let bank = FilterBank::new(Stft::hann(4096, 1024, 16_384), BANDS, |band, hertz| {
        (1.0 - ((hertz / 35.0).log2() * PER_OCTAVE as f32 - band as f32).abs() / 3.0).max(0.0)
            * hearing(hertz)
    });
    let outlines = Vec::from_iter(takes.iter().map(|take| Outline::of(take, &bank)));
    let unlikeness = |one: &Outline| {
        let to = |other: &Outline| {
            (one.length / other.length).ln().powi(2) + one.size_of(other).0.ln().powi(2) + 1.0
                - one.size_of(other).1
        };
        outlines.iter().map(to).sum::<f32>()
    };
    let typical = (0..takes.len())
        .min_by(|&a, &b| unlikeness(&outlines[a]).total_cmp(&unlikeness(&outlines[b])))
        .unwrap_or(0);
    let widen = |range: &mut [f32; 2], value: f32| *range = [range[0].min(value), range[1].max(value)];
    for other in &outlines {
        let (size, likeness) = outlines[typical].size_of(other);
        widen(&mut spread.size, size);
        widen(
            &mut spread.length,
            if is_held { 1.0 } else { (other.length / outlines[typical].length).clamp(0.4, 2.5) },
        );
        widen(&mut spread.decibels, (other.decibels - outlines[typical].decibels).clamp(-18.0, 12.0));
        spread.timbre = spread.timbre.max((1.0 - likeness).max(0.0).sqrt()).min(0.5);
    }
    (typical, spread)
}
