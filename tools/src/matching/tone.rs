//! The last equaliser: a cut at each end, and two shelves by which `brightness` leans the spectrum about its middle.

use patchcue_nodes::kinds::biquad::Mode;
use patchcue_nodes::kinds::equaliser::Band;

use super::spectra::{RATE, Stft, add_scaled, hearing, power_decibels};

#[derive(Clone, Copy)]
pub struct Tone {
    /// Under the recording's lowest sound. It takes out the offset that a low mode or a rumble leaves.
    pub low_cut: Band,
    /// At the top of hearing, from where a larger `size` brings it down.
    pub high_cut: Band,
    /// At the brightest. At the dullest their boosts are the opposite.
    pub shelves: [Band; 2],
    /// What is added at the brightest, and taken away at the dullest, to keep both as loud.
    pub makeup_decibels: f32,
}

impl Tone {
    pub fn of(samples: &[f32]) -> Self {
        let stft = Stft::hann(2048, 1024, 2048);
        let mut powers = vec![1e-20; stft.bins()];
        stft.each(samples, samples.len(), |_, frame| add_scaled(&mut powers, frame, 1.0));
        let heard = (1..powers.len()).map(|bin| (bin as f32 * stft.bin_hertz(), powers[bin]));
        let heard = Vec::from_iter(heard.map(|(hertz, power)| (hertz, power * hearing(hertz))));
        let mean_of = |value: &dyn Fn(f32) -> f32| {
            heard.iter().map(|&(hertz, power)| power * value(hertz)).sum::<f32>()
                / heard.iter().map(|(_, power)| power).sum::<f32>()
        };
        let pivot = mean_of(&f32::ln).exp().clamp(150.0, 5000.0);
        let shelves = [
            Band { mode: Mode::LowShelf, frequency: pivot / 1.7, q: 0.5, boost: -6.0 },
            Band { mode: Mode::HighShelf, frequency: pivot * 2.2, q: 0.5, boost: 10.0 },
        ];
        let level_at = |brightness: f32| {
            let [low, high] =
                shelves.map(|shelf| Band { boost: shelf.boost * brightness, ..shelf }.response(RATE));
            power_decibels(mean_of(&|hertz| low(Band::warp(hertz, RATE)) * high(Band::warp(hertz, RATE))))
        };
        let faint = 0.003 * powers.iter().sum::<f32>();
        let sums = powers.iter().scan(0.0, |sum, power| Some(*sum + power).inspect(|next| *sum = *next));
        let lowest = sums.take_while(|&sum| sum < faint).count() as f32 * stft.bin_hertz();
        let low_cut =
            Band { mode: Mode::Highpass, frequency: (0.6 * lowest).clamp(18.0, 40.0), q: 0.8, boost: 0.0 };
        let high_cut = Band { mode: Mode::Lowpass, frequency: 21_000.0, ..low_cut };
        Self { low_cut, high_cut, shelves, makeup_decibels: 0.5 * (level_at(-1.0) - level_at(1.0)) }
    }
}
