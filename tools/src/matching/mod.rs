//! From a recording to a patch that sounds like it.
//!
//! A new patch is made mostly by analysis. `modes` finds what is struck, and `pitch` any voice. `layers` splits
//! the rest into layers that each have one contour and one curve, and `grain` chooses their sources. `refine`
//! moves the modes against the layers, and what the real renderer makes of all that then corrects the numbers.
//! `draft` has these stages in order, and `compose` keeps the simplest draft that will do.
//!
//! A patch that exists is moved toward a recording by a search, in `adjust`.
//!
//! ```
//! use patchcue_nodes::{Clip, Registry};
//! use patchcue_tools::{Progress, matching::Matcher};
//!
//! let ping: Vec<f32> = (0..9600).map(|n| (n as f32 * 0.1).sin() * (n as f32 / -900.0).exp() * 0.5).collect();
//! let registry = Registry::default();
//! let matched = Matcher::new(&registry).make(&[&Clip::new(48_000.0, &ping, None)], &Progress::default())?;
//! assert!(matched.distance < 1.0);
//! # Ok::<(), patchcue_tools::Error>(())
//! ```

mod adjust;
mod backdrop;
mod beat;
mod compose;
mod contour;
mod cost;
mod cracks;
mod curve;
mod distance;
mod draft;
mod grain;
mod layers;
mod mend;
mod mixture;
mod modes;
mod moves;
mod notes;
mod number;
mod pitch;
mod pull;
mod refine;
mod series;
mod sine;
mod sound;
mod spans;
mod spectra;
mod spiral;
mod studio;
mod takes;
mod target;
mod texture;
mod tone;
mod verdict;
mod view;
mod voice;
mod write;

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::sync::LazyLock;

use patchcue_graph::{Files, Patch};
use patchcue_nodes::{Clip, Registry};

use crate::edit::{NodeCatalog, Slot};
use crate::{Error, Progress};
use studio::Studio;
use target::Target;
use verdict::Judge;

/// The longest sound, in seconds. The silence around it does not count.
pub const MAX_RECORDING_SECONDS: f64 = 30.0;
/// The most takes of one sound.
pub const MAX_TAKES: usize = 32;
/// The largest file that a new patch makes.
pub const MAX_PATCH_BYTES: usize = 24 << 10;

static NO_FILES: LazyLock<HashMap<String, String>> = LazyLock::new(HashMap::new);

/// A patch, and how close it is to a recording.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Matched {
    /// The patch.
    pub patch: Patch,
    /// The mean difference in decibels between their third-octave levels, at `variation` 0. A semitone makes about 3.
    pub distance: f32,
    /// The index of the recording that it follows, where there were several.
    pub take: usize,
    /// The seconds of that recording which were matched. The patch starts where they do.
    pub part: Range<f64>,
    /// Why it will not sound like the recording, in a sentence, if that is so. Only the result has this.
    pub warning: Option<String>,
}

/// Matches recordings, on all cores. The same input gives the same patch.
///
/// What is wrong with a recording, such as silence, is an [`Error::Recording`].
#[derive(Clone)]
pub struct Matcher<'a> {
    registry: &'a Registry,
    files: &'a (dyn Files + Sync),
    path: &'a str,
    is_held: bool,
    part: Option<Range<f64>>,
    watcher: Option<&'a (dyn Fn(Matched) + Sync)>,
}

impl<'a> Matcher<'a> {
    /// A matcher of whole recordings as one-shots, which reads no file.
    pub fn new(registry: &'a Registry) -> Self {
        Self { registry, files: &*NO_FILES, path: "", is_held: false, part: None, watcher: None }
    }

    /// Takes a recording as a sample of an endless texture, whose timing does not matter.
    pub fn held(self, is_held: bool) -> Self {
        Self { is_held, ..self }
    }

    /// Uses only these seconds of each recording.
    pub fn with_part(self, seconds: Range<f64>) -> Self {
        Self { part: Some(seconds), ..self }
    }

    /// Lets a patch that is [fitted](Self::fit) read what it names from `files`, as if it were saved at `path`.
    pub fn with_files(self, files: &'a (dyn Files + Sync), path: &'a str) -> Self {
        Self { files, path, ..self }
    }

    /// Hands `watcher` the patch so far after each stage, on the thread that called.
    pub fn watched_by(self, watcher: &'a (dyn Fn(Matched) + Sync)) -> Self {
        Self { watcher: Some(watcher), ..self }
    }

    /// The seconds of a recording that hold its sound, without the silence and the noise around it.
    pub fn sounding_part(&self, recording: &Clip) -> Result<Range<f64>, Error> {
        Ok(self.target(recording, 0)?.part())
    }

    /// Makes a new patch from one or more takes of a sound.
    pub fn make(&self, takes: &[&Clip], progress: &Progress) -> Result<Matched, Error> {
        if !(1..=MAX_TAKES).contains(&takes.len()) {
            return Err(Error::Call(format!("give from 1 to {MAX_TAKES} takes, not {}", takes.len())));
        }
        let target =
            |(index, take): (usize, &&Clip)| progress.advance(0.0).and_then(|()| self.target(take, index));
        let targets = takes.iter().enumerate().map(target).collect::<Result<Vec<_>, _>>()?;
        let (take, spread) = takes::span(&targets, self.is_held);
        let target = &targets[take];
        let studio = self.studio(progress);
        let judge = Judge { target, take, is_held: self.is_held, studio };
        let track = pitch::Track::of(&target.samples);
        let show = |patch| self.show(&judge, patch);
        let composer =
            compose::Composer { target, track: &track, is_held: self.is_held, studio, show: &show };
        judge.conclude(composer.compose(spread)?, Some(&track))
    }

    /// Moves the numbers of a patch toward a recording, but for those at or within `locks`. Its graph stays.
    pub fn fit(
        &self,
        patch: &Patch,
        locks: &HashSet<Slot>,
        recording: &Clip,
        progress: &Progress,
    ) -> Result<Matched, Error> {
        let mut target = self.target(recording, 0)?;
        let files = patchcue::Project::new(self.files);
        let studio = Studio { files: &files, ..self.studio(progress) };
        studio.compile(patch)?;
        let mut catalog = NodeCatalog::new(self.registry.clone());
        catalog.read_subpatches(patch, self.path, &files);
        let numbers = moves::Numbers::new(patch, &catalog, locks);
        if numbers.count() == 0 {
            return Err(Error::Call("the patch has no number that is free to move".into()));
        }
        let search = adjust::Search::new(numbers, &mut target, self.is_held, studio)?;
        let judge = Judge { target: &target, take: 0, is_held: self.is_held, studio };
        let (fitted, is_faulty) = search.run(&|patch| self.show(&judge, patch))?;
        let mut matched = judge.conclude(fitted, None)?;
        if is_faulty {
            matched.warning = Some("the fit has brought in a fault, which `check` will show".into());
        }
        Ok(matched)
    }

    fn target(&self, recording: &Clip, take: usize) -> Result<Target, Error> {
        Target::new(recording, self.part.as_ref(), self.is_held)
            .map_err(|problem| Error::Recording { take, problem })
    }

    fn studio(&self, progress: &'a Progress) -> Studio<'a> {
        Studio { registry: self.registry, files: self.files, path: self.path, progress }
    }

    fn show(&self, judge: &Judge, patch: Patch) -> Result<(), Error> {
        if let Some(watcher) = self.watcher {
            watcher(judge.measure(patch)?);
        }
        Ok(())
    }
}
