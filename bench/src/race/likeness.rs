//! Whether two mixes are the same sound. Their noise and their draws differ, so they are compared
//! by power: in each channel, in each half of the time, and in each octave.

use realfft::RealFftPlanner;

use crate::offline::RATE;

const LEVEL_DECIBELS: f32 = 2.0;
const OCTAVE_DECIBELS: f32 = 3.0;
/// Octaves that are 20 dB under the loudest in both mixes are not compared.
const FLOOR: f32 = 0.01;
const LOWEST_HERTZ: f32 = 45.0;
const OCTAVES: usize = 8;

/// The power in each octave, for each half of each channel.
pub struct Print([[f32; OCTAVES]; 4]);

/// The largest differences, in decibels.
#[derive(Debug)]
pub struct Difference {
    pub level: f32,
    pub octave: f32,
}

impl Print {
    pub fn of(stereo: &[f32]) -> Self {
        let frames = stereo.len() / 4;
        let transform = RealFftPlanner::new().plan_fft_forward(frames);
        Self(std::array::from_fn(|part| {
            let window = |n: usize| (std::f32::consts::PI * n as f32 / frames as f32).sin();
            let sample = |n: usize| stereo[2 * (part / 2 * frames + n) + part % 2] * window(n);
            let (mut input, mut bins): (Vec<f32>, _) =
                ((0..frames).map(sample).collect(), transform.make_output_vec());
            // It fails only on lengths other than those planned.
            _ = transform.process(&mut input, &mut bins);
            let edge = |octave: usize| (LOWEST_HERTZ * (frames << octave) as f32 / RATE as f32) as usize;
            std::array::from_fn(|octave| {
                bins[edge(octave)..edge(octave + 1)].iter().map(|bin| bin.norm_sqr()).sum()
            })
        }))
    }

    pub fn mean(prints: &[Self]) -> Self {
        let mean = |part: usize, octave: usize| {
            prints.iter().map(|print| print.0[part][octave]).sum::<f32>() / prints.len() as f32
        };
        Self(std::array::from_fn(|part| std::array::from_fn(|octave| mean(part, octave))))
    }

    /// Of each half, and of each channel.
    fn levels(&self) -> [f32; 4] {
        [[0, 1], [2, 3], [0, 2], [1, 3]].map(|parts| parts.iter().flat_map(|&part| self.0[part]).sum())
    }

    fn octaves(&self) -> [f32; OCTAVES] {
        std::array::from_fn(|octave| self.0.iter().map(|part| part[octave]).sum())
    }

    pub fn against(&self, model: &Self) -> Difference {
        let floor = FLOOR * model.octaves().into_iter().fold(0.0, f32::max);
        let octaves = self.octaves().into_iter().zip(model.octaves());
        Difference {
            level: largest(self.levels().into_iter().zip(model.levels())),
            octave: largest(octaves.filter(|(own, model)| own.max(*model) > floor)),
        }
    }
}

fn largest(powers: impl Iterator<Item = (f32, f32)>) -> f32 {
    let decibels = powers.map(|(own, model)| 10.0 * (own / model).log10());
    decibels.max_by(|a, b| a.abs().total_cmp(&b.abs())).unwrap_or(f32::NAN)
}

impl Difference {
    pub fn is_small(&self) -> bool {
        self.level.abs() <= LEVEL_DECIBELS && self.octave.abs() <= OCTAVE_DECIBELS
    }
}

#[cfg(test)]
mod tests {
    use super::Print;

    fn tone(hertz: f32, gains: [f32; 2], phase: f32) -> Print {
        let frame =
            |n| gains.map(|gain| gain * (n as f32 * hertz * std::f32::consts::TAU / 48_000.0 + phase).sin());
        Print::of(&(0..9600).flat_map(frame).collect::<Vec<_>>())
    }

    #[test]
    fn only_the_same_sound_passes() {
        let passes = |print: Print| print.against(&tone(500.0, [1.0; 2], 0.0)).is_small();
        assert!(passes(tone(510.0, [1.1; 2], 1.0)));
        assert!(!passes(tone(1000.0, [1.0; 2], 0.0)));
        for gains in [[0.75; 2], [1.4, 0.0], [0.0; 2], [f32::NAN; 2]] {
            assert!(!passes(tone(500.0, gains, 0.0)), "{gains:?}");
        }
    }
}
