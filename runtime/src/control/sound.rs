use std::sync::Arc;

use super::change;
use crate::link::{BusControl, CueSlot, CueVersion, ParamCell, Start, When};
use crate::stream::StreamStart;
use crate::{Audio, Cue, Error, Grid, ParamValue};

/// A play that is being prepared. Numbers are held to their ranges, and NaN is ignored. The first
/// error is kept for [`play`](Self::play).
#[must_use = "nothing sounds until `play` is called"]
pub struct Sound<'a> {
    pub(super) audio: &'a Audio,
    pub(super) pending: Result<PendingPlay, Error>,
}

pub(super) struct PendingPlay {
    pub cue: Arc<CueSlot>,
    pub version: Arc<CueVersion>,
    pub start: Start,
    pub grid: Option<Grid>,
    pub seed: Option<u64>,
    /// The seed to start from, if it is given none.
    pub proposed_seed: Option<u64>,
    pub bus: Option<Arc<BusControl>>,
    pub params: Box<[ParamCell]>,
    /// The recording that it is, or that feeds it.
    pub input: Option<(Arc<CueSlot>, Arc<CueVersion>)>,
    pub stream: StreamStart,
}

impl<'a> Sound<'a> {
    pub(super) fn new(audio: &'a Audio, cue: Result<Cue, Error>) -> Self {
        let pending = cue.and_then(|cue| {
            let version = cue.version()?;
            let params = ParamCell::all_of(&version);
            let start = Start::default();
            Ok(PendingPlay {
                input: version.recording.is_some().then(|| (cue.slot.clone(), version.clone())),
                stream: StreamStart::default(),
                grid: None,
                cue: cue.slot,
                version,
                start,
                seed: None,
                proposed_seed: None,
                bus: None,
                params,
            })
        });
        Self { audio, pending }
    }

    pub(super) fn try_with(mut self, change: impl FnOnce(&mut PendingPlay) -> Result<(), Error>) -> Self {
        if let Ok(Err(error)) = self.pending.as_mut().map(change) {
            self.pending = Err(error);
        }
        self
    }

    pub(super) fn with(mut self, change: impl FnOnce(&mut PendingPlay)) -> Self {
        if let Ok(pending) = &mut self.pending {
            change(pending);
        }
        self
    }

    /// Gives a parameter a number or a choice, from the first frame.
    pub fn set<'v>(self, param: &str, value: impl Into<ParamValue<'v>>) -> Self {
        self.try_with(|pending| {
            let (index, value) = value.into().resolve(param, pending.version.plan.params())?;
            let cell =
                pending.version.params.iter().zip(&mut pending.params).find(|((_, of), _)| *of == index);
            if let Some((_, cell)) = cell {
                cell.first = Some(value);
            }
            Ok(())
        })
    }

    /// Linear, from 0 to 1,000.
    pub fn gain(self, gain: f32) -> Self {
        self.with(|PendingPlay { start, .. }| start.gain = change::gain(gain).unwrap_or(start.gain))
    }

    /// From -1 for left to 1 for right, at constant power.
    pub fn pan(self, pan: f32) -> Self {
        self.with(|PendingPlay { start, .. }| start.pan = change::pan(pan).unwrap_or(start.pan))
    }

    /// Up to 24 semitones either way. As a tape's speed does, it changes times too.
    pub fn pitch(self, semitones: f32) -> Self {
        self.with(|PendingPlay { start, .. }| start.pitch = change::pitch(semitones).unwrap_or(start.pitch))
    }

    /// Puts it in the world, in metres.
    pub fn position(self, position: impl Into<[f32; 3]>) -> Self {
        self.with(|pending| pending.start.position = change::position(position.into()))
    }

    /// Its metres a second along each axis, for the Doppler shift. Without this, that follows from its moves.
    pub fn velocity(self, velocity: impl Into<[f32; 3]>) -> Self {
        self.with(|pending| pending.start.velocity = change::position(velocity.into()))
    }

    /// Starts it at a time on the [audio clock](Audio::now), or at once if that has passed.
    pub fn at(self, time: f64) -> Self {
        let frame = self.audio.frame(time);
        self.with(|pending| pending.start.when = When::Scheduled(frame))
    }

    /// Starts it then. Unless it is given a seed, it starts from `seed`.
    pub(crate) fn starting(self, when: When, seed: Option<u64>) -> Self {
        self.with(|pending| {
            pending.start.when = when;
            pending.proposed_seed = seed;
        })
    }

    /// The same seed gives the same sound. Without one, each play differs.
    pub fn seed(self, seed: u64) -> Self {
        self.with(|pending| pending.seed = Some(seed))
    }

    /// Plays it on this bus, in place of the one that its patch names.
    pub fn bus(self, name: &str) -> Self {
        let audio = self.audio;
        self.try_with(|pending| audio.bus_control(name).map(|bus| pending.bus = Some(bus)))
    }
}
