//! Matching a recording in the background: as a new patch, or by fitting the tab's own.
//!
//! Until it ends, its best so far is only heard and drawn. The document changes once, with the result.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, channel};

use patchcue_graph::limits::MAX_MEMORY_BYTES;
use patchcue_graph::{Document, Files, Patch};
use patchcue_nodes::Clip;
use patchcue_tools::edit::{Outcome, locks};
use patchcue_tools::matching::{Matched, Matcher};
use patchcue_tools::{Error, Progress};

use super::{Audition, Reference, ReferencePlay, Tab};
use crate::files::{self, paths};
use crate::notice;
use crate::sound::{Snapshot, Take};
use crate::worker::Worker;

/// Dropping it cancels it.
pub struct RunningMatch {
    pub progress: Progress,
    /// That of the best so far, in decibels.
    pub distance: Option<f32>,
    pub is_fit: bool,
    takes: Vec<Reference>,
    /// The tab's patch when it began.
    before: Arc<Patch>,
    candidates: Receiver<Matched>,
    worker: Worker<Result<Matched, Error>>,
}

impl Drop for RunningMatch {
    fn drop(&mut self) {
        self.progress.cancel();
    }
}

impl Tab {
    /// Starts to make a patch from takes of one sound, in place of its own. The first gives the part of each.
    pub fn start_match(&mut self, takes: Vec<Reference>, is_held: bool) {
        self.set_reference(takes.first());
        self.start(takes, false, move |matcher, clips, progress| matcher.held(is_held).make(clips, progress));
    }

    /// Starts to move its numbers toward its reference as that is played, so that it stays as loud as it is.
    pub fn start_fit(&mut self) {
        let Some(reference) = self.reference() else { return };
        // A fit goes by a play with no variation, whatever is being listened to.
        let audition = Audition { params: [("variation".into(), 0.0)].into(), ..Audition::default() };
        let snapshot = Snapshot { audition, ..Snapshot::edited(self).alone() };
        let patch = self.patch.clone();
        let locks = locks::all(&patch, &self.catalog);
        self.start(vec![reference.clone()], true, move |matcher, clips, progress| {
            let take = Take::of(&snapshot).ok_or(Error::Call("Mend the patch's problems first.".into()))?;
            let (play, _) = ReferencePlay::beside(&take.whole, &reference, &snapshot)
                .map_err(|problem| Error::Recording { take: 0, problem })?;
            let recording = amplified(clips[0], play.gain, reference.seconds().end);
            matcher.held(take.is_held).fit(&patch, &locks, &recording, progress)
        });
    }

    fn start(
        &mut self,
        takes: Vec<Reference>,
        is_fit: bool,
        work: impl FnOnce(Matcher, &[&Clip], &Progress) -> Result<Matched, Error> + Send + 'static,
    ) {
        // What is matched is the whole patch at its defaults, so that is what should be heard.
        self.change_trial("Stop trying", |trial| *trial = Default::default());
        self.audition = Audition { seed: self.audition.seed, ..Audition::default() };
        let (sender, candidates) = channel();
        let mut run = RunningMatch {
            progress: Progress::default(),
            distance: None,
            is_fit,
            takes: takes.clone(),
            before: self.patch.clone(),
            candidates,
            worker: Worker::new(&self.ctx, &self.host),
        };
        let progress = run.progress.clone();
        let registry = self.catalog.registry.clone();
        let host = self.host.clone();
        let path = paths::text(&self.path);
        run.worker.start(move || {
            let read = |(take, reference): (usize, &Reference)| {
                let clip = host.read_clip(&paths::text(&reference.file), MAX_MEMORY_BYTES);
                clip.map_err(|problem| Error::Recording { take, problem })
            };
            let clips = takes.iter().enumerate().map(read).collect::<Result<Vec<_>, _>>()?;
            let watcher = |candidate| drop(sender.send(candidate));
            let matcher = Matcher::new(&registry).with_files(&host, &path).watched_by(&watcher);
            let clips = Vec::from_iter(clips.iter().map(|clip| &**clip));
            work(matcher.with_part(takes[0].seconds()), &clips, &progress)
        });
        self.matching = Some(run);
    }

    pub fn cancel_match(&mut self) {
        self.matching = None;
        self.audition.candidate = None;
    }

    /// Takes in what its match has found. Call it once a frame. It may give a warning about the result.
    pub fn follow_match(&mut self) -> Outcome<Option<String>> {
        let Some(mut run) = self.matching.take() else { return Ok(None) };
        let mut candidate = self.audition.candidate.take();
        let has_same_reference = self.reference().as_ref() == run.takes.first();
        if !has_same_reference || !files::play_alike(&run.before, &self.patch) {
            self.refuse("The patch was changed, so the match has stopped.".into());
            return Ok(None);
        }
        if let Some(best) = run.candidates.try_iter().last() {
            run.distance = Some(best.distance);
            candidate = Some(Arc::new(Document::Patch(Box::new(best.patch))));
        }
        match run.worker.take() {
            Some(Ok(matched)) => return Ok(self.take_result(&run, matched)),
            Some(Err(Error::Recording { take, problem })) => {
                return Err(format!("{} cannot be matched: {problem}.", run.takes[take].title()));
            }
            Some(Err(error)) => return Err(error.to_string()),
            None if run.worker.is_busy() => {
                self.audition.candidate = candidate;
                self.matching = Some(run);
                self.ctx.request_repaint_after_secs(0.25);
            }
            None => {}
        }
        Ok(None)
    }

    fn take_result(&mut self, run: &RunningMatch, matched: Matched) -> Option<String> {
        let Matched { patch: found, distance, take, warning, .. } = matched;
        let reference = run.takes[take].written_in(&self.path);
        self.history.end_gesture();
        if run.is_fit {
            // Nodes may have been moved meanwhile.
            self.edit("Fit to the reference", |patch, _| {
                patch.nodes = found.nodes;
                patch.params = found.params;
                patch.output = found.output;
            });
        } else {
            self.edit("Match", |patch, _| *patch = Patch { reference, ..found });
        }
        self.history.end_gesture();
        let within = format!("to within {distance:.1} dB");
        match (run.is_fit, &warning) {
            (true, Some(_)) => {
                self.refuse(format!("Fitted only {within}. These nodes may be unable to come closer."))
            }
            (true, None) => notice::tell(&self.ctx, format!("Fitted {within}. A semitone makes about 3.")),
            (false, _) => {
                notice::tell(&self.ctx, format!("Matched {within} at variation 0. F4 plays the recording."))
            }
        }
        warning.filter(|_| !run.is_fit)
    }
}

/// The first `seconds` of a clip, at `gain`.
fn amplified(clip: &Clip, gain: f32, seconds: f64) -> Clip {
    let frames = (seconds * f64::from(clip.rate())).ceil() as usize;
    let scaled = |samples: &[f32]| Vec::from_iter(samples.iter().take(frames).map(|sample| sample * gain));
    let channels = Vec::from_iter(clip.channels().iter().map(|channel| scaled(channel.samples())));
    Clip::new(clip.rate(), &channels[0], channels.get(1).map(Vec::as_slice))
}
