//! How close a patch has come, and whether the recording is beyond it.

use patchcue_graph::Patch;

use super::Matched;
use super::distance::Ruler;
use super::pitch::Track;
use super::spectra::RATE;
use super::studio::Studio;
use super::target::Target;
use crate::Error;

/// Past this distance, in decibels, it is plainly another sound.
const FAR: f32 = 5.0;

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
        let mut matched = self.measure(patch)?;
        let fine = Ruler::new(12, self.is_held);
        let [one, other] = [self.play(&matched.patch, 0)?, self.play(&matched.patch, 1)?];
        let missed = fine.distance(&self.target.samples, &one) - fine.distance(&other, &one);
        if super::tune("debug", 0.0) > 0.0 {
            eprintln!(
                "missed {missed:.2} voiced {:.2} notes {}",
                track.map_or(0.0, |track| track.voiced_share),
                track.map_or(0, Track::notes)
            );
        }
        if matched.distance > FAR {
            matched.warning = Some("this is far from the recording".into());
        }
        Ok(matched)
    }
}
