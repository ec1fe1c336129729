//! Tells a voice from a ring, and finds how rough it is.

use rayon::prelude::*;

use super::compose::Composer;
use super::contour::{CLOSED, Contour, Knot};
use super::mixture::Mixture;
use super::pitch::{PAUSE_SECONDS, Track};
use super::sine::Sine;
use super::sound::{Layer, Sound, Source, Voice};
use super::spectra::{RATE, mean, power_decibels, quantile, smoothed};
use super::studio::Studio;
use super::view::{POINTS, STEP};
use super::{layers, modes};
use crate::Error;

/// A voice has a pitch for this part of the sound, and a few modes leave this part of that unexplained.
const LEAST_SHARE: f32 = 0.25;
const FEW_MODES: usize = 10;
/// The source has fallen by 8.7 dB here. It is nearly flat, so that its equalisers need only cut.
const RICH_HERTZ: f32 = 6000.0;
/// Jitter, roughness and breath, from a whistle to a snarl.
const MANNERS: [[f32; 3]; 5] =
    [[0.12, 0.0, 0.02], [0.25, 0.05, 0.05], [0.38, 0.1, 0.1], [0.5, 0.2, 0.2], [0.3, 0.5, 0.1]];

pub fn has_pitch(track: &Track) -> bool {
    track.voiced_share > LEAST_SHARE && track.notes() > 0
}

/// Whether enough of the sound has a pitch that a few of its `modes` do not explain.
pub fn may_be_voice(samples: &[f32], track: &Track, modes: &[Sine]) -> bool {
    let ring = modes::wave(&modes[..modes.len().min(FEW_MODES)], samples.len());
    let voiced_energy = |less_ring: f32| {
        let voiced = (0..samples.len())
            .map(|at| f32::from(track.is_voiced(at)) * (samples[at] - less_ring * ring[at]));
        modes::heard_energy(&Vec::from_iter(voiced))
    };
    has_pitch(track) && voiced_energy(1.0) > LEAST_SHARE * voiced_energy(0.0)
}

/// By how many decibels a voice may be further from the recording than modes are, and still be chosen. A pitch
/// that moves makes a tune to edit. One that stays is more likely a ring, so a voice then has to be closer.
pub fn favour(track: &Track) -> f32 {
    2.0 * track.voiced_share * track.glide().min(1.5) - 0.5
}

/// Closes the voice between its phrases. The loss makes little of a faint tone there, but the ear does not miss it.
fn gate(track: &Track) -> Contour {
    // In parts of the shortest pause: it opens a little before a phrase, and stays for an echo.
    let steps = |part: f32| (part * PAUSE_SECONDS * RATE) as usize / STEP;
    let mut knots = Vec::new();
    for phrase in track.phrases() {
        if let Some(step) = phrase.start.checked_sub(steps(0.125)) {
            knots.push(Knot { step, value: CLOSED });
        }
        knots.push(Knot { step: phrase.start.saturating_sub(steps(0.04)), value: 1.0 });
        knots.push(Knot { step: phrase.end + steps(0.25), value: 1.0 });
        knots.push(Knot { step: phrase.end + steps(0.75), value: CLOSED });
    }
    Contour { knots }
}

/// Gives `sound` a voice and layers for it, and `mixture` its harmonics.
pub fn add(
    sound: &mut Sound,
    count: usize,
    mixture: &mut Mixture,
    Composer { track, studio, is_held, .. }: &Composer,
) -> Result<(), Error> {
    let is_voiced = Vec::from_iter((0..mixture.steps).map(|step| f32::from(track.is_voiced(step * STEP))));
    // It may sound a little beyond where its pitch is clear.
    let contour = Contour::through(smoothed(&is_voiced, 24));
    let guesses = layers::first_guess(mixture, count);
    sound.layers.extend(guesses.into_iter().map(|guess| Layer {
        source: Source::Voice,
        contour: contour.clone(),
        ..guess
    }));

    let harmonics = (RICH_HERTZ / quantile(&track.pitches(), 0.5)).clamp(2.0, 30.0).round();
    let pitch = track.contour();
    let try_manner = |&[jitter, roughness, breath]: &[f32; 3]| {
        let voice =
            Voice { pitch: pitch.clone(), gate: Contour::default(), harmonics, jitter, roughness, breath };
        let open = Contour::flat(1.0, mixture.steps);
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
    // The mixture is not told of the gate, or the layers would grow to undo its fades.
    if !is_held {
        sound.voice.gate = gate(track);
    }
    Ok(())
}

/// Makes a one-shot's voice as loud as the recording's. The fit leaves it louder, to cover what its harmonics miss.
pub fn set_level(sound: &mut Sound, recording: &[f32], studio: &Studio) -> Result<(), Error> {
    let heard = mean(&studio.takes(sound, 2, recording.len(), modes::heard_energy)?);
    let decibels = power_decibels(modes::heard_energy(recording) / heard).clamp(-3.0, 0.0);
    for layer in sound.layers.iter_mut().filter(|layer| layer.source == Source::Voice) {
        layer.curve.decibels += decibels;
    }
    Ok(())
}
