use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use patchcue_graph::{Policy, Voice};

use super::change::{self, resolve_param};
use crate::link::{Call, CueSlot, Gauge, Key, Message, ParamCell, Start, Ticket, Version};
use crate::render::Spare;
use crate::{Audio, Cause, Cue, Ending, Error, Handle, ParamValue};

/// A play that is being prepared. Numbers are held to their ranges, and NaN is ignored. The first
/// error is kept for [`play`](Self::play).
#[must_use = "nothing sounds until `play` is called"]
pub struct Sound<'a> {
    audio: &'a Audio,
    draft: Result<Draft, Error>,
}

struct Draft {
    cue: Arc<CueSlot>,
    version: Arc<Version>,
    start: Start,
    seed: Option<u64>,
    params: Box<[ParamCell]>,
}

impl<'a> Sound<'a> {
    pub(super) fn new(audio: &'a Audio, cue: Result<Cue, Error>) -> Self {
        let draft = cue.and_then(|cue| {
            let version = cue.version()?;
            let cell = |&(key, index): &(Key, usize)| {
                let preset = Gauge::default();
                preset.set(version.plan.params()[index].default);
                ParamCell { key, first: None, preset, next: Default::default(), yields_to: 0.into() }
            };
            let params = version.params.iter().map(cell).collect();
            let start =
                Start { frame: None, seed: 0, gain: 1.0, pan: 0.0, pitch: 0.0, position: None, bus: None };
            Ok(Draft { cue: cue.slot, version, start, seed: None, params })
        });
        Self { audio, draft }
    }

    fn try_with(mut self, change: impl FnOnce(&mut Draft) -> Result<(), Error>) -> Self {
        if let Ok(Err(error)) = self.draft.as_mut().map(change) {
            self.draft = Err(error);
        }
        self
    }

    fn with(mut self, change: impl FnOnce(&mut Draft)) -> Self {
        if let Ok(draft) = &mut self.draft {
            change(draft);
        }
        self
    }

    /// Gives a parameter a number or a choice, from the first frame.
    pub fn set<'v>(self, param: &str, value: impl Into<ParamValue<'v>>) -> Self {
        self.try_with(|draft| {
            let (index, value) = resolve_param(&draft.version.plan, param, value.into())?;
            let cell = draft.version.params.iter().zip(&mut draft.params).find(|((_, of), _)| *of == index);
            cell.into_iter().for_each(|(_, cell)| cell.first = Some(value));
            Ok(())
        })
    }

    /// Linear, from 0 to 1,000.
    pub fn gain(self, gain: f32) -> Self {
        self.with(|Draft { start, .. }| start.gain = change::gain(gain).unwrap_or(start.gain))
    }

    /// From -1 for left to 1 for right, at constant power.
    pub fn pan(self, pan: f32) -> Self {
        self.with(|Draft { start, .. }| start.pan = change::pan(pan).unwrap_or(start.pan))
    }

    /// Up to 24 semitones either way. As a tape's speed does, it changes times too.
    pub fn pitch(self, semitones: f32) -> Self {
        self.with(|Draft { start, .. }| start.pitch = change::pitch(semitones).unwrap_or(start.pitch))
    }

    /// Puts it in the world, in metres.
    pub fn position(self, position: impl Into<[f32; 3]>) -> Self {
        self.with(|draft| draft.start.position = change::position(position.into()))
    }

    /// Starts it at a time on the [audio clock](Audio::now), or at once if that has passed.
    pub fn at(self, time: f64) -> Self {
        let frame = self.audio.frame(time);
        self.with(|draft| draft.start.frame = Some(frame))
    }

    /// The same seed gives the same sound. Without one, each play differs.
    pub fn seed(self, seed: u64) -> Self {
        self.with(|draft| draft.seed = Some(seed))
    }

    /// Plays it on this bus, in place of the one that its patch names.
    pub fn bus(self, name: &str) -> Self {
        let audio = self.audio;
        self.try_with(|draft| audio.bus_control(name).map(|bus| draft.start.bus = Some(bus.index)))
    }

    /// Starts it. What can only be known when its time comes shows in the handle's
    /// [`state`](Handle::state), and among the [notices](Audio::notices).
    pub fn play(self) -> Result<Handle, Error> {
        let (audio, Draft { cue, version, start, seed, params }) = (self.audio, self.draft?);
        let serial = audio.0.plays.fetch_add(1, Relaxed) + 1;
        let (post, now) = (&audio.0.post, audio.clock());
        let seed = seed.unwrap_or_else(|| audio.0.seeds.fork(serial).bits());
        let start = Start { seed, frame: start.frame.map(|frame| frame.max(now)), ..start };
        let ticket = Arc::new(Ticket::new(serial, cue, start, params));
        let refuse = |cause| {
            ticket.uncount();
            audio.0.board.refused.fetch_add(1, Relaxed);
            post.note_loss(&ticket.cue.name, Ending::Refused(cause), now);
            Error::Refused(cause)
        };
        let mut credits = post.reserve(1).map_err(|_| refuse(Cause::Queue))?;
        let rules = version.plan.voices();
        if start.frame.is_none() {
            for cell in ticket.params.iter().filter(|cell| cell.first.is_some()) {
                cell.yields_to.store(audio.0.board.globals.next_post(), Relaxed);
            }
            if ticket.count() >= rules.limit as usize && rules.policy == Policy::Refuse {
                return Err(refuse(Cause::Limit));
            }
            if !ticket.cue.claim_cooldown(now, version.cooldown_frames) {
                return Err(refuse(Cause::Cooldown));
            }
        }
        audio.record_play(&ticket, &version);
        if ticket.cue.outstanding.fetch_add(1, Relaxed) >= version.voices.load(Relaxed) {
            send_spare(audio, ticket.cue.index, version);
        }
        credits.spend(start.frame, Call::Play(ticket.clone()));
        Ok(Handle { audio: audio.clone(), ticket })
    }

    /// The error that [`play`](Self::play) would give for its names.
    pub(crate) fn check(self) -> Result<(), Error> {
        self.draft.map(drop)
    }
}

fn send_spare(audio: &Audio, cue: usize, version: Arc<Version>) {
    if version
        .voices
        .fetch_update(Relaxed, Relaxed, |made| (made < version.max_voices).then_some(made + 1))
        .is_ok()
    {
        let voice = Some(Voice::new(version.plan.clone()));
        audio.0.post.send(Message::Spare(Box::new(Spare { cue, version, voice })));
    }
}
