//! How close a patch has come, and whether the recording is beyond it.

use patchcue_graph::Patch;

use super::Matched;
use super::distance::Ruler;
use super::notes::is_music;
use super::pitch::Track;
use super::spectra::{RATE, quantile};
use super::studio::Studio;
use super::target::Target;
use crate::Error;

/// Past this distance, in decibels, it is plainly another sound.
const FAR: f32 = 5.0;
/// Within this it is the same sound, though it may be a tune: a chime of a few clean notes comes that close.
const NEAR: f32 = 1.0;

pub struct Judge<'a> {
    pub target: &'a Target,
    pub take: usize,
    pub is_held: bool,
    pub studio: Studio<'a>,
}

impl Judge<'_> {
    fn play(&self, patch: &Patch, seed: u64) -> Result<Vec<f32>, Error> {
        let plan = self.studio.compile(patch)?;
        let length = self.target.samples.len();
        self.studio.render(&plan, &Studio::plain_play(&plan, seed, length), 2 * length + RATE as usize)
    }

    pub fn measure(&self, patch: Patch) -> Result<Matched, Error> {
        let distance = Ruler::new(3, self.is_held).distance(&self.target.samples, &self.play(&patch, 0)?);
        Ok(Matched { patch, distance, take: self.take, part: self.target.part(), warning: None })
    }

    /// Measures the result. `track` is given for a new patch.
    pub fn conclude(&self, patch: Patch, track: Option<&Track>) -> Result<Matched, Error> {
        let matched = self.measure(patch)?;
        let is_far = matched.distance > FAR;
        let is_lost_tune = || matched.distance > NEAR && is_music(&self.target.samples);
        let warning = match track {
            None => {
                is_far.then_some("its numbers cannot bring this graph close; choose a part that has one event, or make a new patch")
            }
            Some(track) if self.is_speech(track) || is_lost_tune() => {
                Some("it seems to be speech or music, which is beyond a patch; play it with a `Sampler`")
            }
            Some(_) if is_far || self.has_lost_notes(&matched.patch)? => Some(
                "it has more detail than a patch can hold, as speech and music do; \
                 match a shorter part, or play it with a `Sampler`",
            ),
            Some(_) => None,
        };
        Ok(Matched { warning: warning.map(Into::into), ..matched })
    }

    /// Whether it is a run of syllables in the range of a human voice.
    fn is_speech(&self, track: &Track) -> bool {
        let pitches = track.pitches();
        track.voiced_share > 0.6
            && track.notes() >= 3
            && (1.0..0.7 * track.notes() as f32).contains(&(self.target.samples.len() as f32 / RATE))
            && (75.0..320.0).contains(&quantile(&pitches, 0.5))
    }

    /// Whether, semitone by semitone, the recording differs from a play far more than two plays do.
    fn has_lost_notes(&self, patch: &Patch) -> Result<bool, Error> {
        if (self.target.samples.len() as f32) < RATE {
            return Ok(false);
        }
        let ruler = Ruler::new(12, self.is_held);
        let take = self.play(patch, 0)?;
        let distance = ruler.distance(&self.target.samples, &take);
        let chance = ruler.distance(&self.play(patch, 1)?, &take);
        Ok(distance > chance + 1.5 && (self.is_held || distance > 5.5))
    }
}
