//! Moves the modes until their spectra, with those of the layers, are the recording's.
//!
//! They were found by energy, which hardly sees one that starts early or rings on where the recording is quiet.
//! The ear does, and so does the loss.

use rayon::prelude::*;

use super::backdrop::Backdrop;
use super::modes::wave;
use super::sine::{Change, Sine};
use super::spectra::RATE;
use crate::{Error, Progress};

/// About how far a number moves in the first round, in the units of a [`Change`].
const FIRST_STEP: f64 = 0.15;
/// The wave says far more than the bands do about the pitch of a ring.
const RING_PITCH_SHARE: f64 = 0.2;
/// A longer recording gets fewer rounds.
const FULL_SECONDS: f32 = 3.0;

/// The recent slopes of one number, from which its steps come (Kingma and Ba's Adam).
#[derive(Clone, Copy, Default)]
struct Descent {
    mean: f64,
    square: f64,
}

impl Descent {
    /// A step of up to about 1, downhill.
    fn step(&mut self, slope: f64) -> f64 {
        self.mean += 0.2 * (slope - self.mean);
        self.square += 0.05 * (slope * slope - self.square);
        -self.mean / (self.square.sqrt() + 1e-30)
    }
}

/// The modes after so many rounds of gradient descent.
pub fn descended(
    modes: &[Sine],
    backdrop: &Backdrop,
    rounds: usize,
    progress: &Progress,
) -> Result<Vec<Sine>, Error> {
    let mut modes = modes.to_vec();
    let share = (FULL_SECONDS * RATE / backdrop.length as f32).clamp(0.25, 1.0);
    let rounds = (rounds as f32 * share) as usize;
    let mut descents = vec![[Descent::default(); 4]; modes.len()];
    // All the modes swell alike.
    let mut swell = Descent::default();
    for round in 0..rounds {
        progress.advance(0.0)?;
        let by_sample = backdrop.slopes(&wave(&modes, backdrop.length));
        let timed = Vec::from_iter(by_sample.iter().enumerate().map(|(at, slope)| at as f32 * slope));
        let slopes: Vec<Change> = modes.par_iter().map(|sine| sine.slopes(&by_sample, &timed)).collect();

        // Small at first, until the recent slopes are known, and ever smaller toward the end.
        let size = FIRST_STEP * (1.0 - round as f64 / rounds as f64) * (0.3 + 0.2 * round as f64).min(1.0);
        let swell = size * swell.step(slopes.iter().map(|slope| slope.swell).sum());
        for ((sine, slope), [level, life, phase, pitch]) in modes.iter_mut().zip(slopes).zip(&mut descents) {
            *sine = sine.changed(Change {
                level: 0.5 * size * level.step(slope.level),
                life: 0.5 * size * life.step(slope.life),
                swell,
                phase: size * phase.step(slope.phase),
                pitch: size * pitch.step(slope.pitch) * if sine.rings() { RING_PITCH_SHARE } else { 1.0 },
            });
        }
    }
    Ok(modes)
}

/// The modes that take more than `least` off the loss, the best first.
pub fn worthwhile(
    modes: &[Sine],
    backdrop: &Backdrop,
    least: f32,
    progress: &Progress,
) -> Result<Vec<Sine>, Error> {
    let worth = |sine: &Sine, wave: &mut Vec<f32>| {
        let with = backdrop.loss(wave, sine.span());
        sine.add_to(wave, -1.0);
        progress.advance(0.0).map(|()| (backdrop.loss(wave, sine.span()) - with) as f32)
    };
    let all = wave(modes, backdrop.length);
    let ranked = modes.par_iter().map(|sine| Ok((worth(sine, &mut all.clone())?, *sine)));
    let mut ranked = ranked.collect::<Result<Vec<_>, Error>>()?;
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
    let worthwhile = ranked.into_iter().take_while(|(worth, _)| *worth > least);
    Ok(worthwhile.map(|(_, sine)| sine).collect())
}
