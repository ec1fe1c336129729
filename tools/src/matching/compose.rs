//! Tries ever richer ways to explain a recording, and keeps the simplest that will do.

use patchcue_graph::Patch;

use super::distance::Ruler;
use super::draft::{Detail, Draft};
use super::mixture::Mixture;
use super::pitch::Track;
use super::sound::Sound;
use super::spectra::mean;
use super::studio::Studio;
use super::takes::Spread;
use super::target::Target;
use super::tone::Tone;
use super::view::View;
use super::{mend, modes, voice, write};
use crate::Error;

/// More layers always fit better, if only by chance. So these are tried first.
const SIMPLE: [Detail; 2] =
    [Detail { layers: 1, voices: 0, thrift: 10.0 }, Detail { layers: 3, voices: 0, thrift: 2.5 }];
const RICH: Detail = Detail { layers: 7, voices: 0, thrift: 1.0 };
const HELD: Detail = Detail { layers: 4, voices: 0, thrift: 1.0 };
/// Modes that come this close by themselves, in decibels, get no layer: it could only add noise.
const CLEAN_RING: f32 = 0.7;
/// A voice is kept even if it is this many decibels further than modes are, since it has a tune to edit.
const VOICE_FAVOUR: f32 = 0.4;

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
        let blank = Sound { spread, tone: Some(Tone::of(samples)), ..Sound::default() };
        let draft = |modes| Draft::new(self, Sound { modes, ..blank.clone() }, mixture.clone());

        let modes = modes::find(samples, |_| false, &quarter)?;
        let may_be_voice = voice::may_be_voice(samples, self.track, &modes);
        let ring = Sound { modes: modes::plainest(&modes, samples), ..blank.clone() };
        let is_only_a_ring =
            !self.is_held && !ring.modes.is_empty() && self.fine_distance(&ring)? < CLEAN_RING;
        let mut simple = is_only_a_ring.then(|| draft(ring.modes.clone())).transpose()?;
        for (detail, modes) in SIMPLE.into_iter().zip([ring.modes, modes.clone()]) {
            if simple.is_none() && !self.is_held && !may_be_voice {
                let draft = draft(modes)?.layered(detail, &quarter.uncounted())?;
                simple = draft.is_as_near_as_its_plays()?.then_some(draft);
            }
        }
        quarter.advance(1.0)?;

        let detail = if self.is_held { HELD } else { RICH };
        let part = quarter.part(1 + usize::from(may_be_voice));
        let mut sound = match simple {
            Some(draft) => part.advance(1.0).and_then(|()| draft.into_sound())?,
            None => {
                draft(if self.is_held { Vec::new() } else { modes })?.layered(detail, &part)?.into_sound()?
            }
        };
        if may_be_voice {
            let is_voiced = |sample| self.track.is_voiced(sample);
            let modes =
                if self.is_held { Vec::new() } else { modes::find(samples, is_voiced, &part.uncounted())? };
            let voiced =
                draft(modes)?.layered(Detail { voices: detail.layers / 2, ..detail }, &part)?.into_sound()?;
            if self.fine_distance(&voiced)? < self.fine_distance(&sound)? + VOICE_FAVOUR {
                sound = voiced;
            }
        }
        mend::mend(&mut sound, samples.len(), &self.studio)?;
        quarter.advance(1.0)?;
        Ok(write::patch(&sound))
    }

    /// The distance in bands that are narrow enough to tell harmonics from noise.
    fn fine_distance(&self, sound: &Sound) -> Result<f32, Error> {
        let samples = &self.target.samples;
        let ruler = Ruler::new(12, self.is_held);
        Ok(mean(&self.studio.takes(sound, 2, samples.len(), |take| ruler.distance(samples, take))?))
    }
}
