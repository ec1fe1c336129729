//! The stages of one way to explain a recording, in order.

use patchcue_nodes::kinds::equaliser::MAX_BANDS;

use super::backdrop::Backdrop;
use super::compose::Composer;
use super::cost::{Costs, has_voice};
use super::mixture::{Axis, Mixture};
use super::sine::Sine;
use super::sound::{Sound, Source};
use super::spectra::{Grid, RATE, add_scaled, mean};
use super::view::STEP;
use super::{MAX_PATCH_BYTES, grain, layers, modes, refine, texture, voice, write};
use crate::{Error, Progress};

/// What each layer, band, mode and knot takes of a file, and what all else does at most.
const LAYER_BYTES: usize = 700;
const BAND_BYTES: usize = 48;
const MODE_BYTES: usize = 70;
const KNOT_BYTES: usize = 31;
const OTHER_BYTES: usize = 3600;
/// The part of the budget that the modes may take, and the part that they keep beside a voice or dear layers.
const MODES_SHARE: f32 = 0.46;
const KEPT_MODES_SHARE: f32 = 0.28;
/// Particles give way to noise before the layers have fewer bands than this each.
const FEWEST_BANDS: usize = 4;
/// What a mode must be worth, in the mixture's unit.
const MODE_WORTH: f32 = 1e-3;
/// How often the real renderer is consulted.
const CORRECTIONS: usize = 3;
/// How much further than its own plays the recording may be from a simple sound.
const LEEWAY: f32 = 1.2;
const STAGES: usize = 3 + CORRECTIONS;

/// How much of the recording a draft follows.
#[derive(Clone, Copy)]
pub struct Detail {
    /// The most layers, and how many of them are a voice.
    pub layers: usize,
    pub voices: usize,
    /// See [`Mixture::thrift`].
    pub thrift: f32,
}

#[derive(Clone)]
pub struct Draft<'a> {
    composer: &'a Composer<'a>,
    sound: Sound,
    mixture: Mixture<'a>,
}

impl<'a> Draft<'a> {
    /// Starts from a sound that has no modes or layers.
    pub fn new(composer: &'a Composer<'a>, sound: Sound, mixture: Mixture<'a>) -> Self {
        Self { composer, sound, mixture }
    }

    pub fn with_modes(&self, modes: Vec<Sine>) -> Result<Self, Error> {
        let mut draft = self.clone();
        draft.set_modes(modes);
        if !draft.sound.modes.is_empty() {
            (self.composer.show)(write::patch(&draft.sound))?;
        }
        Ok(draft)
    }

    fn set_modes(&mut self, modes: Vec<Sine>) {
        self.mixture.set_modes(&modes::wave(&modes, self.composer.target.samples.len()));
        self.sound.modes = modes;
    }

    fn backdrop(&self) -> Backdrop<'a> {
        self.mixture.backdrop(&self.sound.layers, self.composer.target.samples.len())
    }

    pub fn sound(&self) -> &Sound {
        &self.sound
    }

    /// Moves the modes toward what the layers leave of the recording. Without layers they would swell to
    /// cover all that they lack.
    fn refine_modes(&mut self, rounds: usize, progress: &Progress) -> Result<(), Error> {
        if !self.sound.modes.is_empty() && !self.sound.layers.is_empty() {
            self.set_modes(refine::descended(&self.sound.modes, &self.backdrop(), rounds, progress)?);
        }
        Ok(())
    }

    fn prune_modes(&mut self, progress: &Progress) -> Result<(), Error> {
        let unit = self.mixture.unit(self.mixture.pulls(&self.sound.layers, Axis::Pitch).0);
        let modes = refine::worthwhile(&self.sound.modes, &self.backdrop(), MODE_WORTH * unit, progress)?;
        let share = if has_voice(&self.sound.layers) { KEPT_MODES_SHARE } else { MODES_SHARE };
        self.set_modes(self.costs().modes_within(&modes, share * self.costs().budget()));
        Ok(())
    }

    fn costs(&self) -> Costs {
        Costs { seconds: self.sound.seconds, is_held: self.composer.is_held }
    }

    /// What the modes leave of the budget.
    fn layers_budget(&self) -> f32 {
        self.costs().budget() - self.costs().of_modes(&self.sound.modes)
    }

    /// Gives the layers as many bands as the budget has room for.
    fn draw_curves(&mut self, progress: &Progress) -> Result<(), Error> {
        let budget = self.layers_budget() - self.costs().of_layers_with(&self.sound.layers, |_| 0);
        layers::draw_curves(&self.mixture, &mut self.sound.layers, budget, progress)
    }

    /// Drops the last modes, which are worth least, until the sound is within the budget or they cost `kept`.
    fn shed_modes(&mut self, kept: f32) {
        let costs = self.costs();
        let left = costs.budget() - costs.of_layers(&self.sound.layers);
        self.sound.modes = costs.modes_within(&self.sound.modes, left.max(kept));
    }

    /// Chooses the layers' sources, and pays for particles with modes and then with bands.
    fn choose_sources(&mut self, progress: &Progress) -> Result<(), Error> {
        let Composer { target, studio, is_held, .. } = self.composer;
        grain::choose(&mut self.sound, &self.mixture, &target.samples, studio)?;
        let costs = self.costs();
        self.shed_modes(KEPT_MODES_SHARE * costs.budget());
        let budget = self.layers_budget();
        while costs.of_layers_with(&self.sound.layers, |_| FEWEST_BANDS) > budget {
            // The densest stream is the most like noise.
            let streams = self.sound.layers.iter_mut().filter_map(|layer| match layer.source {
                Source::Particles(stream) => Some((stream.density, layer)),
                _ => None,
            });
            let Some((_, densest)) = streams.max_by(|a, b| a.0.total_cmp(&b.0)) else { break };
            densest.source = Source::Noise;
        }
        if costs.of_layers(&self.sound.layers) > budget {
            self.draw_curves(progress)?;
            if !is_held {
                self.hear_modes()?;
                layers::polish(&self.mixture, &mut self.sound.layers, 5, progress)?;
                // That may have kept a layer awake for longer.
                self.shed_modes(0.0);
            }
        }
        Ok(())
    }

    /// From now on, expects of the modes what the real renderer makes of them.
    fn hear_modes(&mut self) -> Result<(), Error> {
        let alone = Sound { layers: Vec::new(), ..self.sound.clone() };
        let takes = self.composer.studio.takes(&alone, 1, self.mixture.steps * STEP, <[f32]>::to_vec)?;
        self.mixture.set_modes(&takes[0]);
        Ok(())
    }

    /// Adds layers for all that the modes leave.
    pub fn layered(mut self, detail: Detail, progress: &Progress) -> Result<Self, Error> {
        let stage = progress.part(STAGES);
        self.mixture.thrift = detail.thrift;
        self.sound.layers = layers::first_guess(&self.mixture, detail.layers - detail.voices);
        if detail.voices > 0 {
            voice::add(&mut self.sound, detail.voices, &mut self.mixture, self.composer)?;
        }
        layers::settle(&self.mixture, &mut self.sound.layers, 60, progress)?;
        stage.advance(1.0)?;
        if self.composer.is_held { self.hold(&stage) } else { self.shape(&stage) }?;
        Ok(self)
    }

    /// Makes a one-shot of the layers.
    fn shape(&mut self, stage: &Progress) -> Result<(), Error> {
        let Composer { target, studio, .. } = self.composer;
        let bands = MAX_BANDS * self.sound.layers.len();
        let most = self.most_knots(bands);
        layers::prune(&self.mixture, &mut self.sound.layers, most, stage)?;
        self.refine_modes(50, stage)?;
        self.prune_modes(stage)?;
        stage.advance(1.0)?;

        let most = self.most_knots(bands);
        layers::exchange(&self.mixture, &mut self.sound.layers, most, 1, stage)?;
        self.refine_modes(50, stage)?;
        layers::merge(&self.mixture, &mut self.sound.layers, stage)?;
        layers::exchange(&self.mixture, &mut self.sound.layers, most, 2, stage)?;
        self.refine_modes(70, stage)?;
        self.hear_modes()?;
        layers::settle(&self.mixture, &mut self.sound.layers, 6, stage)?;
        self.draw_curves(stage)?;

        let most = self.most_knots(self.sound.layers.iter().map(|layer| layer.curve.bands.len()).sum());
        let (mixture, layers) = (&self.mixture, &mut self.sound.layers);
        layers::exchange(mixture, layers, most, 1, stage)?;
        layers::close(mixture, layers);
        layers::polish(mixture, layers, 8, stage)?;
        layers::drop_idle(mixture, layers);
        self.finish_stage(stage)?;

        let takes = ((6.0 * RATE) as usize / target.samples.len()).clamp(2, 16);
        for _ in 0..CORRECTIONS {
            let heard = studio
                .takes(&self.sound, takes, self.mixture.steps * STEP, |take| self.mixture.grids(take))?;
            self.mixture.correct(&self.sound.layers, mean_of(heard));
            layers::polish(&self.mixture, &mut self.sound.layers, 5, stage)?;
            self.finish_stage(stage)?;
        }
        Ok(())
    }

    /// The finished sound.
    pub fn into_sound(mut self) -> Result<Sound, Error> {
        if !self.composer.is_held {
            self.choose_sources(&self.composer.studio.progress.uncounted())?;
        }
        Ok(self.sound)
    }

    /// Makes an endless texture of the layers.
    fn hold(&mut self, stage: &Progress) -> Result<(), Error> {
        let Composer { target, studio, .. } = self.composer;
        self.draw_curves(stage)?;
        layers::polish(&self.mixture, &mut self.sound.layers, 2, stage)?;
        texture::learn(&mut self.sound, target.samples.len() / STEP);
        self.finish_stage(stage)?;
        self.choose_sources(stage)?;
        self.finish_stage(stage)?;
        for _ in 0..CORRECTIONS {
            texture::correct(&mut self.sound, &self.mixture, &target.samples, studio)?;
            self.finish_stage(stage)?;
        }
        Ok(())
    }

    fn finish_stage(&self, stage: &Progress) -> Result<(), Error> {
        stage.advance(1.0)?;
        (self.composer.show)(write::patch(&self.sound))
    }

    /// How many knots of the layers fit in the file, beside so many bands.
    fn most_knots(&self, bands: usize) -> usize {
        let lists = LAYER_BYTES * self.sound.layers.len()
            + MODE_BYTES * self.sound.modes.len()
            + BAND_BYTES * bands
            + KNOT_BYTES * (self.sound.voice.pitch.knots.len() + self.sound.voice.gate.knots.len());
        MAX_PATCH_BYTES.saturating_sub(OTHER_BYTES + lists) / KNOT_BYTES
    }

    /// Whether the recording could pass for one of this sound's own plays. More detail would then only copy chance.
    pub fn is_as_near_as_its_plays(&self) -> Result<bool, Error> {
        let loss_of = |take: &[f32]| self.mixture.loss_of_take(&self.sound.layers, take);
        let chance = mean(&self.composer.studio.takes(&self.sound, 4, self.mixture.steps * STEP, loss_of)?);
        let loss = self.mixture.pulls(&self.sound.layers, Axis::Pitch).0;
        // Where the plays differ widely, much would pass for one of them.
        let loudness = self.mixture.loudness();
        Ok(loss < (LEEWAY * chance + 0.01 * loudness).min(0.33 * loudness))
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
