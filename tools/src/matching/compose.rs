//! Tries ever richer ways to explain a recording, and keeps the simplest that will do.

use patchcue_graph::Patch;

use super::distance::Ruler;
use super::draft::{Detail, Draft};
use super::mixture::Mixture;
use super::pitch::Track;
use super::sound::Sound;
use super::spectra::{RATE, mean};
use super::studio::Studio;
use super::takes::Spread;
use super::target::Target;
use super::tone::Tone;
use super::view::View;
use super::{mend, modes, voice, write};
use crate::Error;

/// More detail always fits better, if only by chance. So this is tried first.
const SIMPLE: Detail = Detail { layers: 2, voices: 0, thrift: 6.0 };
const RICH: Detail = Detail { layers: 3, voices: 0, thrift: 1.0 };
const VOICED: Detail = Detail { layers: 5, voices: 3, thrift: 1.0 };
const HELD: Detail = Detail { layers: 4, voices: 0, thrift: 1.0 };
const HELD_VOICED: Detail = Detail { voices: 2, ..HELD };
/// Modes that come this close by themselves, in decibels, get no layer: it could only add noise.
const CLEAN_RING: f32 = 0.7;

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
        let quarter = self.studio.progress.part(4);
        let views = View::all();
        let mixture = Mixture::new(&views, self.target);
        let seconds = samples.len() as f32 / RATE;
        let blank = Sound { seconds, spread, tone: Some(Tone::of(samples)), ..Sound::default() };
        let draft = |modes| Draft::new(self, Sound { modes, ..blank.clone() }, mixture.clone());

        // A held sound gets no modes. They would serve only to tell a voice from a ring.
        let modes = if self.is_held && !voice::has_pitch(self.track) {
            quarter.advance(1.0)?;
            Vec::new()
        } else {
            modes::find(samples, |_| false, &quarter)?
        };
        let may_be_voice = voice::may_be_voice(samples, self.track, &modes);
        let mut simple = None;
        if !self.is_held {
            let plain = draft(modes::plainest(&modes, samples))?;
            simple = self.only_a_ring(plain.clone())?;
            if simple.is_none() && !may_be_voice {
                let draft = plain.layered(SIMPLE, &quarter.uncounted())?;
                simple = draft.is_as_near_as_its_plays()?.then_some(draft);
            }
        }
        quarter.advance(1.0)?;

        let [rich, voiced] = if self.is_held { [HELD, HELD_VOICED] } else { [RICH, VOICED] };
        let part = quarter.part(1 + usize::from(may_be_voice));
        let mut sound = match simple {
            Some(draft) => part.advance(1.0).and_then(|()| draft.into_sound())?,
            None => {
                draft(if self.is_held { Vec::new() } else { modes })?.layered(rich, &part)?.into_sound()?
            }
        };
        if may_be_voice {
            let is_voiced = |sample| self.track.is_voiced(sample);
            let modes =
                if self.is_held { Vec::new() } else { modes::find(samples, is_voiced, &part.uncounted())? };
            let voiced = draft(modes)?.layered(voiced, &part)?.into_sound()?;
            if self.fine_distance(&voiced)? < self.fine_distance(&sound)? + voice::favour(self.track) {
                sound = voiced;
            }
        }
        mend::mend(&mut sound, samples.len(), &self.studio)?;
        quarter.advance(1.0)?;
        Ok(write::patch(&sound))
    }

    /// A draft that has only modes, refined, if they need nothing more.
    fn only_a_ring<'a>(&self, mut draft: Draft<'a>) -> Result<Option<Draft<'a>>, Error> {
        if draft.sound().modes.is_empty() || self.fine_distance(draft.sound())? > 5.0 * CLEAN_RING {
            return Ok(None);
        }
        draft.refine_modes(80, self.studio.progress)?;
        Ok((self.fine_distance(draft.sound())? < CLEAN_RING).then_some(draft))
    }

    /// The distance in bands that are narrow enough to tell harmonics from noise.
    fn fine_distance(&self, sound: &Sound) -> Result<f32, Error> {
        let samples = &self.target.samples;
        let ruler = Ruler::new(12, self.is_held);
        Ok(mean(&self.studio.takes(sound, 2, samples.len(), |take| ruler.distance(samples, take))?))
    }
}
