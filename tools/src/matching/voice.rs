//! Tells a voice from a ring, and finds how rough it is.

use rayon::prelude::*;

use super::contour::Contour;
use super::mixture::Mixture;
use super::pitch::Track;
use super::sine::Sine;
use super::sound::{Layer, Sound, Source, Voice};
use super::spectra::{quantile, smoothed};
use super::studio::Studio;
use super::view::{POINTS, STEP};
use super::{layers, modes, tune};
use crate::Error;

/// Jitter, roughness and breath, from a whistle to a snarl.
const MANNERS: [[f32; 3]; 5] =
    [[0.12, 0.0, 0.02], [0.25, 0.05, 0.05], [0.38, 0.1, 0.1], [0.5, 0.2, 0.2], [0.3, 0.5, 0.1]];

/// Whether enough of the sound has a pitch that a few of its `modes` do not explain.
pub fn is_voice(samples: &[f32], track: &Track, modes: &[Sine]) -> bool {
    let ring = modes::wave(&modes[..modes.len().min(tune("ringers", 10.0) as usize)], samples.len());
    let voiced_energy = |less_ring: f32| {
        let voiced = (0..samples.len())
            .map(|at| f32::from(track.is_voiced(at)) * (samples[at] - less_ring * ring[at]));
        modes::heard_energy(&Vec::from_iter(voiced))
    };
    track.voiced_share > tune("vshare", 0.25)
        && track.notes() > 0
        && voiced_energy(1.0) > tune("unexplained", 0.25) * voiced_energy(0.0)
}

/// Gives `sound` a voice and layers for it, and `mixture` its harmonics.
pub fn add(sound: &mut Sound, mixture: &mut Mixture, track: &Track, studio: &Studio) -> Result<(), Error> {
    let is_voiced = Vec::from_iter((0..mixture.steps).map(|step| f32::from(track.is_voiced(step * STEP))));
    // It may sound a little beyond where its pitch is clear.
    let contour = Contour::through(smoothed(&is_voiced, 24));
    let guesses = layers::first_guess(mixture, tune("voices", 2.0) as usize);
    sound.layers.extend(guesses.into_iter().map(|guess| Layer {
        source: Source::Voice,
        contour: contour.clone(),
        ..guess
    }));

    let harmonics = (3000.0 / quantile(&track.pitches(), 0.5)).clamp(2.0, 30.0).round();
    let pitch = track.contour();
    let try_manner = |&[jitter, roughness, breath]: &[f32; 3]| {
        let voice = Voice { pitch: pitch.clone(), harmonics, jitter, roughness, breath };
        let open = Contour::through(vec![1.0; mixture.steps]).outline(0.1, 2);
        let bare = Sound {
            voice: voice.clone(),
            layers: vec![Layer::new(Source::Voice, open, vec![1.0; POINTS])],
            ..Sound::default()
        };
        let mut mixture = mixture.clone();
        mixture.set_voice(&studio.takes(&bare, 1, mixture.steps * STEP, <[f32]>::to_vec)?[0]);
        let mut layers = sound.layers.clone();
        Ok((layers::settle(&mixture, &mut layers, 8, studio.progress)?, voice, mixture))
    };
    let trials = MANNERS.par_iter().map(try_manner).collect::<Result<Vec<_>, Error>>()?;
    if let Some((_, voice, best)) = trials.into_iter().min_by(|a, b| a.0.total_cmp(&b.0)) {
        sound.voice = voice;
        *mixture = best;
    }
    Ok(())
}
