//! The stages by which a recording becomes a new patch.

use patchcue_graph::Patch;

use super::mixture::{Mixture, add_scaled};
use super::pitch::Track;
use super::sound::Sound;
use super::spectra::{Grid, RATE};
use super::studio::Studio;
use super::takes::Spread;
use super::target::Target;
use super::tilt::Tilt;
use super::view::{STEP, View};
use super::{grain, layers, modes, texture, tune, voice, write};
use crate::analysis::peak;
use crate::{Error, Play, Setting};

/// What each band, mode and knot takes of a file, and what all else does at most.
const BAND_BYTES: usize = 50;
const MODE_BYTES: usize = 70;
const KNOT_BYTES: usize = 31;
const OTHER_BYTES: usize = 7000;
const CORRECTIONS: usize = 3;
const STAGES: usize = 5 + CORRECTIONS;

pub struct Composer<'a> {
    pub target: &'a Target,
    pub track: &'a Track,
    pub is_held: bool,
    pub studio: Studio<'a>,
    /// Is given the patch after each stage that changes its sound.
    pub show: &'a dyn Fn(Patch) -> Result<(), Error>,
}

impl Composer<'_> {
    pub fn compose(&self, spread: Spread) -> Result<Patch, Error> {
        let samples = &self.target.samples;
        let stage = self.studio.progress.part(STAGES);
        let views = View::all();
        let mut mixture = Mixture::new(&views, self.target);
        let mut sound = Sound { spread, tilt: Some(Tilt::of(samples)), ..Sound::default() };

        sound.modes = modes::find(samples, |_| false, &stage.part(2))?;
        let is_voice = voice::is_voice(samples, self.track, &sound.modes);
        if self.is_held {
            sound.modes.clear();
        } else if is_voice {
            sound.modes =
                modes::find(samples, |sample| self.track.is_voiced(sample), &stage.part(usize::MAX))?;
        }
        stage.advance(0.5)?;
        mixture.set_modes(&modes::wave(&sound.modes, mixture.steps * STEP));
        if !sound.modes.is_empty() {
            (self.show)(write::patch(&sound))?;
        }

        let count = if self.is_held { 4 } else { tune("layers", 7.0) as usize };
        sound.layers = layers::first_guess(&mixture, if is_voice { count - 2 } else { count });
        if is_voice {
            voice::add(&mut sound, &mut mixture, self.track, &self.studio)?;
        }
        layers::settle(&mixture, &mut sound.layers, tune("settle", 40.0) as usize, &stage)?;
        stage.advance(1.0)?;
        if self.is_held {
            self.hold(&mut sound, &mixture)?;
        } else {
            self.shape(&mut sound, &mut mixture)?;
        }
        sound.is_limited = self.may_clip(&sound)?;
        stage.advance(1.0)?;
        Ok(write::patch(&sound))
    }

    /// Makes a one-shot of the layers.
    fn shape(&self, sound: &mut Sound, mixture: &mut Mixture) -> Result<(), Error> {
        let stage = self.studio.progress.part(STAGES);
        let knots_beside = |sound: &Sound, bands: usize| {
            let taken = OTHER_BYTES
                + MODE_BYTES * sound.modes.len()
                + BAND_BYTES * bands
                + KNOT_BYTES * sound.voice.pitch.knots.len();
            super::MAX_PATCH_BYTES.saturating_sub(taken) / KNOT_BYTES
        };
        let most = knots_beside(sound, 40);
        layers::prune(mixture, &mut sound.layers, most, &stage)?;
        layers::merge(mixture, &mut sound.layers, &stage)?;
        layers::close(mixture, &mut sound.layers);
        layers::settle(mixture, &mut sound.layers, 6, &stage)?;
        let mut drawn = sound.layers.clone();
        layers::draw_curves(mixture, &mut drawn, tune("budget", 70.0), &stage)?;
        let most = knots_beside(sound, drawn.iter().map(|layer| layer.curve.bands.len()).sum());
        sound.layers = drawn;
        layers::prune(mixture, &mut sound.layers, most, &stage)?;
        layers::polish(mixture, &mut sound.layers, 5, &stage)?;
        stage.advance(1.0)?;
        (self.show)(write::patch(sound))?;

        let takes = ((8.0 * RATE) as usize / self.target.samples.len()).clamp(2, 16);
        for _ in 0..tune("corrections", CORRECTIONS as f32) as usize {
            let heard =
                self.studio.takes(sound, takes, mixture.steps * STEP, |samples| mixture.grids(samples))?;
            mixture.correct(&sound.layers, mean_of(heard));
            layers::polish(mixture, &mut sound.layers, 3, &stage)?;
            stage.advance(1.0)?;
            (self.show)(write::patch(sound))?;
        }
        grain::choose(sound, mixture, &self.target.samples, &self.studio)?;
        stage.advance(1.0)
    }

    /// Makes an endless texture of the layers.
    fn hold(&self, sound: &mut Sound, mixture: &Mixture) -> Result<(), Error> {
        let stage = self.studio.progress.part(STAGES);
        let samples = &self.target.samples;
        layers::draw_curves(mixture, &mut sound.layers, tune("budget", 70.0) - 10.0, &stage)?;
        layers::polish(mixture, &mut sound.layers, 2, &stage)?;
        texture::learn(sound, samples.len() / STEP);
        stage.advance(1.0)?;
        (self.show)(write::patch(sound))?;
        grain::choose(sound, mixture, samples, &self.studio)?;
        stage.advance(1.0)?;
        for _ in 0..CORRECTIONS {
            texture::correct(sound, mixture, samples, &self.studio)?;
            stage.advance(1.0)?;
            (self.show)(write::patch(sound))?;
        }
        Ok(())
    }

    /// Whether some play, with its parameters at their ends, comes within 6 dB of full scale.
    fn may_clip(&self, sound: &Sound) -> Result<bool, Error> {
        let plan = self.studio.compile(&write::patch(sound))?;
        let length = if self.is_held { (5.0 * RATE) as usize } else { self.target.samples.len() };
        for seed in 0..8 {
            let end = |(index, &(name, _, min, max)): (usize, &(&str, f32, f32, f32))| {
                (name.into(), Setting::Number(if (seed | 8) >> index & 1 == 1 { max } else { min }))
            };
            let play = Play {
                seed,
                params: write::PARAMS.iter().enumerate().map(end).collect(),
                hold: f64::INFINITY,
                ..Play::default()
            };
            if peak(&self.studio.render(&plan, &play, 4 * length)?) > 0.5 {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

/// The mean of several takes, in each view.
fn mean_of(mut takes: Vec<Vec<Grid>>) -> Vec<Grid> {
    let share = 1.0 / takes.len() as f32;
    let mut mean = takes.pop().unwrap_or_default();
    mean.iter_mut().flatten().flatten().for_each(|power| *power *= share);
    for take in &takes {
        for (sums, row) in mean.iter_mut().flatten().zip(take.iter().flatten()) {
            add_scaled(sums, row, share);
        }
    }
    mean
}
