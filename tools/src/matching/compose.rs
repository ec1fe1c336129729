//! Tries ever richer ways to explain a recording, and keeps the simplest that will do.

use patchcue_graph::Patch;
use patchcue_nodes::kinds::modes::MAX_MODES;

use super::distance::Ruler;
use super::draft::{Detail, Draft};
use super::mixture::Mixture;
use super::modes::{ABRUPT_SWELL, USUAL_SWELL};
use super::pitch::Track;
use super::sine::Sine;
use super::sound::Sound;
use super::spectra::{RATE, mean};
use super::studio::Studio;
use super::takes::Spread;
use super::target::Target;
use super::tone::Tone;
use super::view::View;
use super::{mend, modes, voice, write};
use crate::{Error, Progress};

/// More detail always fits better, if only by chance. So this is tried first.
const SIMPLE: Detail = Detail { layers: 2, voices: 0, thrift: 6.0 };
const RICH: Detail = Detail { layers: 3, voices: 0, thrift: 1.0 };
const VOICED: Detail = Detail { layers: 5, voices: 3, thrift: 1.0 };
const HELD: Detail = Detail { layers: 4, voices: 0, thrift: 1.0 };
const HELD_VOICED: Detail = Detail { voices: 2, ..HELD };
/// Modes that come this close by themselves, in decibels, get no layer: it could only add noise.
const CLEAN_RING: f32 = 0.7;
/// It is worth trying if the plainest leave at most this part of the energy.
const NEARLY_A_RING: f32 = 0.05;

pub struct Composer<'a> {
    pub target: &'a Target,
    pub track: &'a Track,
    pub is_held: bool,
    pub studio: Studio<'a>,
    /// Is given the patch after each stage that changes its sound.
    pub show: &'a (dyn Fn(Patch) -> Result<(), Error> + Sync),
}

impl Composer<'_> {
    pub fn compose(&self, spread: Spread) -> Result<Patch, Error> {
        let samples = &self.target.samples;
        let views = View::all();
        let seconds = samples.len() as f32 / RATE;
        let blank = Sound { seconds, spread, tone: Some(Tone::of(samples)), ..Sound::default() };
        let blank = Draft::new(self, blank, Mixture::new(&views, self.target));

        let quarter = self.studio.progress.part(4);
        // In a held sound they serve only to tell a voice from a ring.
        let modes = if self.is_held && !voice::has_pitch(self.track) {
            quarter.advance(1.0)?;
            Vec::new()
        } else {
            modes::find(samples, USUAL_SWELL, |_| false, &quarter)?
        };
        let may_be_voice = voice::may_be_voice(samples, self.track, &modes);
        let simple = if self.is_held { None } else { self.simple(&blank, &modes, may_be_voice)? };
        quarter.advance(1.0)?;

        let part = quarter.part(1 + usize::from(may_be_voice));
        let draft = match simple {
            Some(draft) => part.advance(1.0).map(|()| draft)?,
            None if self.is_held => blank.clone().layered(HELD, &part)?,
            None => blank.with_modes(modes)?.layered(RICH, &part)?,
        };
        let mut sound = draft.into_sound()?;
        if may_be_voice {
            let voiced = self.voiced(blank, &part)?;
            if self.fine_distance(&voiced)? < self.fine_distance(&sound)? + voice::favour(self.track) {
                sound = voiced;
            }
        }
        mend::mend(&mut sound, samples.len(), &self.studio)?;
        quarter.advance(1.0)?;
        Ok(write::patch(&sound))
    }

    /// A draft with only the plainest modes and at most a little noise, if the recording needs no more.
    fn simple<'a>(
        &self,
        blank: &Draft<'a>,
        modes: &[Sine],
        may_be_voice: bool,
    ) -> Result<Option<Draft<'a>>, Error> {
        let samples = &self.target.samples;
        let uncounted = self.studio.progress.uncounted();
        let plain = blank.with_modes(modes::plainest(modes, samples))?;
        if modes::share_left(&plain.sound().modes, samples) < NEARLY_A_RING {
            // A ring from a synthesiser has no attack, and modes that have one take others to make up for it.
            let abrupt = modes::find(samples, ABRUPT_SWELL, |_| false, &uncounted)?;
            let rings = [modes::plainest(&abrupt, samples), plain.sound().modes.clone(), abrupt];
            for modes in rings.into_iter().filter(|modes| modes.len() <= MAX_MODES) {
                let ring = blank.with_modes(modes)?;
                if self.fine_distance(ring.sound())? < CLEAN_RING {
                    return Ok(Some(ring));
                }
            }
        }
        if may_be_voice {
            return Ok(None);
        }
        let draft = plain.layered(SIMPLE, &uncounted)?;
        Ok(draft.is_as_near_as_its_plays()?.then_some(draft))
    }

    /// A sound in which all that has a pitch is a voice.
    fn voiced(&self, blank: Draft, progress: &Progress) -> Result<Sound, Error> {
        if self.is_held {
            return blank.layered(HELD_VOICED, progress)?.into_sound();
        }
        let is_voiced = |sample| self.track.is_voiced(sample);
        let modes = modes::find(&self.target.samples, USUAL_SWELL, is_voiced, &progress.uncounted())?;
        let mut sound = blank.with_modes(modes)?.layered(VOICED, progress)?.into_sound()?;
        voice::set_level(&mut sound, &self.target.samples, &self.studio)?;
        Ok(sound)
    }

    /// The distance in bands that are narrow enough to tell harmonics from noise.
    fn fine_distance(&self, sound: &Sound) -> Result<f32, Error> {
        let samples = &self.target.samples;
        let ruler = Ruler::new(12, self.is_held);
        Ok(mean(&self.studio.takes(sound, 2, samples.len(), |take| ruler.distance(samples, take))?))
    }
}
