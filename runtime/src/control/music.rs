//! The calls for recordings, crossfades and the tempo clock.

use std::sync::atomic::Ordering::Relaxed;

use patchcue_nodes::BLOCK;

use super::change;
use crate::bank::MASTER;
use crate::link::When;
use crate::{Audio, Change, Error, Grid, Handle, MixChange, Sound, Tempo, ToCue};

/// A call waits for a line that is at least this many frames off, so that it can be on time.
const GRID_LEAD: u64 = 2 * BLOCK as u64;

impl Audio {
    /// Starts the tempo clock afresh, with no play to follow. It can find the queue full.
    pub fn set_tempo(&self, tempo: Tempo) -> Result<(), Error> {
        self.change_mix(When::Now, MixChange::Tempo(MASTER, tempo))
    }

    /// The beats since the first of the tempo clock, if that has been started.
    pub fn beat(&self) -> Option<f64> {
        let controls = &self.0.controls;
        controls.has_tempo.load(Relaxed).then(|| f64::from_bits(controls.beat.load(Relaxed)))
    }

    /// Changes the mix on the tempo clock's next line, or at once if there is no tempo.
    pub fn on(&self, grid: Grid, change: MixChange) -> Result<(), Error> {
        self.change_mix(self.on_grid(None, grid)?, change)
    }

    /// Decodes what each playing recording needs next, and waits for that. A host that renders faster than
    /// real time calls this before each tenth of a second or so. Never call it on an audio thread.
    pub fn read_ahead(&self) {
        self.0.feeder.serve();
    }

    pub(crate) fn on_grid(&self, from: Option<u64>, grid: Grid) -> Result<When, Error> {
        Ok(When::OnGrid(from.unwrap_or(0).max(self.clock() + GRID_LEAD), grid.checked()?))
    }
}

impl Sound<'_> {
    /// Feeds a recording to its patch's `Input` node, as for a radio.
    pub fn input(self, recording: impl ToCue) -> Self {
        let cue = recording.to_cue(self.audio);
        self.try_with(|pending| {
            let cue = cue?;
            let version = cue.version()?;
            if version.recording.is_none() {
                return Err(Error::Invalid(format!(
                    "`{}` is a patch, and an input is a recording",
                    cue.name()
                )));
            }
            if !pending.version.plan.takes_input() {
                return Err(Error::Invalid(format!("`{}` has no `Input` node to feed", pending.cue.name)));
            }
            pending.input = Some((cue.slot, version));
            Ok(())
        })
    }

    /// Starts so many seconds into its recording.
    pub fn from(self, seconds: f64) -> Self {
        self.with(|pending| pending.stream.seconds = seconds.max(0.0))
    }

    /// Repeats its recording until it is released: by the file's loop points, or else whole.
    pub fn looping(self) -> Self {
        self.with(|pending| pending.stream.is_looping = true)
    }

    /// Fades it in, at equal power with a [fade out](Handle::fade_out) of the same length.
    pub fn fade_in(self, seconds: f32) -> Self {
        self.with(|pending| pending.start.fade_in = change::seconds(seconds))
    }

    /// Fades it in, and from the same frame fades `old` out and ends that.
    pub fn crossfade_from(self, old: &Handle, seconds: f32) -> Self {
        let is_ours = old.audio.0.id == self.audio.0.id;
        let replaces = is_ours.then_some((old.link.cue.index, old.link.serial));
        self.fade_in(seconds).with(|pending| pending.start.replaces = replaces)
    }

    /// Has the tempo clock follow it from its start, through its pauses, seeks, loops and pitch.
    pub fn tempo(self, tempo: Tempo) -> Self {
        self.try_with(|pending| tempo.checked().map(|tempo| pending.start.tempo = Some(tempo)))
    }

    /// Starts it on the tempo clock's next line, or at once if there is no tempo. With [`at`](Self::at),
    /// that is the first line from then on.
    pub fn on(self, grid: Grid) -> Self {
        self.try_with(|pending| grid.checked().map(|grid| pending.grid = Some(grid)))
    }
}

impl Handle {
    /// Fades it out at equal power, and ends it. One that waits to start never will.
    pub fn fade_out(&self, seconds: f32) {
        self.change_now(Change::FadeOut(seconds));
    }

    /// Crosses over to a time in its recording, as soon as that has been read.
    pub fn seek(&self, seconds: f64) -> Result<(), Error> {
        self.change(When::Now, Change::Seek(seconds))
    }

    /// How many seconds into its recording it is, if it plays one.
    pub fn playhead(&self) -> Option<f64> {
        Some(self.link.stream.as_ref()?.playhead())
    }

    /// The seconds that its recording lasts, if it plays one.
    pub fn length(&self) -> Option<f64> {
        Some(self.link.stream.as_ref()?.recording.length())
    }

    /// Makes a change on the tempo clock's next line, or at once if there is no tempo.
    pub fn on(&self, grid: Grid, change: Change) -> Result<(), Error> {
        self.change(self.audio.on_grid(None, grid)?, change)
    }
}
