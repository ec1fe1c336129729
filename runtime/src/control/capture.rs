//! An editor's capture: a recording that begins in the middle of play, and is sent as it is made.
//!
//! Unlike the game's own recording it opens with all that is set or held already. Otherwise a scene
//! would lack its ambience, and be heard from the wrong place.

use std::collections::HashMap;
use std::mem::{Discriminant, discriminant};
use std::sync::Arc;
use std::sync::atomic::Ordering::{Acquire, Relaxed};

use indexmap::IndexMap;

use super::record::{NotedCall, Pauses};
use crate::link::{CueVersion, Key, PlayLink};
use crate::live::CapturedPart;
use crate::{Audio, Command, Named, Point, State};

/// In one part, so that it fits in a message.
const MAX_PART: usize = 32_768;
/// The seconds over which a play that was under way comes in.
const OPENING_FADE: f32 = 0.01;

/// The latest call that the game has made on each control of the mix.
#[derive(Default)]
pub struct MixSettings {
    latest: IndexMap<Control, (u64, Command)>,
    /// Those whose frame has not come.
    scheduled: Vec<(u64, Command)>,
}

/// A kind of call, and the names of what it sets.
type Control = (Discriminant<Command>, [String; 2]);

impl MixSettings {
    /// Takes in the calls that have been made since the last time.
    pub fn follow(&mut self, audio: &Audio) {
        let calls = &audio.0.sender.journal.mix_calls;
        self.scheduled.extend(std::iter::from_fn(|| calls.pop()).take(calls.len()));
        self.scheduled.sort_by_key(|&(frame, _)| frame);
        let now = audio.clock();
        for (frame, call) in self.scheduled.extract_if(.., |(frame, _)| *frame <= now) {
            if let Some(control) = control_of(&call) {
                self.latest.insert(control, (frame, call));
            }
        }
    }

    /// The calls that put the mix as it is on the recording's first frame, and those that are still to come.
    fn opening(&self, audio: &Audio) -> Vec<Command> {
        let first_frame = audio.0.recorder.first_frame.load(Relaxed);
        let mut calls = Vec::from_iter(self.latest.values().chain(&self.scheduled).cloned());
        calls.sort_by_key(|&(frame, _)| frame);
        let at_start = |(frame, mut call): (u64, Command)| {
            match &mut call {
                Command::Listener { jump, .. } if frame <= first_frame => *jump = Some(true),
                Command::Tempo { offset: Some(offset), .. } => {
                    *offset -= audio.seconds(first_frame.saturating_sub(frame));
                }
                _ => {}
            }
            *call.at_mut() = Some(audio.time_since_start(frame));
            call
        };
        calls.into_iter().map(at_start).collect()
    }
}

/// What a call sets, unless it leaves nothing set.
fn control_of(call: &Command) -> Option<Control> {
    use Command::*;
    let (kind, names) = match call {
        Global { param: name, .. } | Blend { name, .. } | BusGain { bus: name, .. } => (call, [name, ""]),
        BusSet { bus, param, .. } => (call, [bus.as_str(), param]),
        MuteBus { bus, .. } | UnmuteBus { bus, .. } => {
            (&MuteBus { at: None, on: None, bus: String::new() }, [bus, ""])
        }
        PauseBus { bus, .. } | ResumeBus { bus, .. } => {
            (&PauseBus { at: None, on: None, bus: String::new() }, [bus, ""])
        }
        Listener { .. } | ListenerVelocity { .. } | Snapshot { .. } | Tempo { .. } => (call, ["", ""]),
        _ => return None,
    };
    Some((discriminant(kind), names.map(str::to_owned)))
}

/// A capture that is being made. Dropping it ends that.
pub struct Capturing {
    audio: Audio,
    /// The plays that were under way at its start, until the renderer has said how each stands.
    under_way: Vec<Arc<PlayLink>>,
    /// By cue, the earliest time at which its cooldown lets another of those start.
    ready_at: HashMap<usize, f64>,
    ready: Vec<Command>,
    /// Scheduled calls that a pause may yet put back.
    waiting: Vec<NotedCall>,
    pauses: Pauses,
    is_finishing: bool,
}

impl Capturing {
    pub fn start(audio: &Audio, settings: &mut MixSettings) -> Result<Self, String> {
        let recorder = &audio.0.recorder;
        if recorder.is_on.load(Relaxed) {
            return Err("the game is recording a scene of its own".into());
        }
        audio.start_recording();
        recorder.is_capturing.store(true, Relaxed);
        audio.0.controls.wants_full_readings.store(true, Relaxed);
        let (waiting, mut under_way): (Vec<_>, _) =
            audio.0.sender.links().into_iter().partition(|link| link.state() == State::Waiting);
        for link in &waiting {
            if let Some(version) = &*link.cue.version.load() {
                audio.record_play(link, version);
            }
        }
        under_way.sort_unstable_by_key(|link| link.serial);
        for link in &under_way {
            link.reading.is_full.store(false, Relaxed);
            link.wants_reading.raise();
        }
        settings.follow(audio);
        Ok(Self {
            audio: audio.clone(),
            under_way,
            ready_at: HashMap::new(),
            ready: settings.opening(audio),
            waiting: Vec::new(),
            pauses: Pauses::new(),
            is_finishing: false,
        })
    }

    /// Notes no more calls. Parts still come until one is the last.
    pub fn finish(&mut self) {
        let recorder = &self.audio.0.recorder;
        if recorder.is_capturing.load(Relaxed) {
            recorder.is_on.store(false, Relaxed);
            recorder.end_frame.fetch_min(self.audio.clock(), Relaxed);
        }
        self.is_finishing = true;
    }

    /// The calls since the last part.
    pub fn next_part(&mut self) -> Result<CapturedPart, String> {
        let audio = self.audio.clone();
        let recorder = &audio.0.recorder;
        if !recorder.is_capturing.load(Relaxed) {
            return Err("the game has begun to record a scene of its own".into());
        }
        let end = audio.clock().min(recorder.end_frame.load(Relaxed));
        self.is_finishing |= end < audio.clock() && end == recorder.end_frame.load(Relaxed);
        self.open_plays();
        audio.take_pauses(&mut self.pauses);
        self.waiting.extend(std::iter::from_fn(|| recorder.events.pop()).take(MAX_PART));
        let is_settled = |(_, scheduled): &mut NotedCall| {
            scheduled.as_ref().is_none_or(|call| call.frame(&self.pauses).is_some_and(|frame| frame <= end))
        };
        let settled = self.waiting.extract_if(.., is_settled);
        self.ready.extend(settled.filter_map(|call| audio.put_back(call, &self.pauses)));
        let events = self.ready.drain(..self.ready.len().min(MAX_PART)).collect();
        let is_last = self.is_finishing && self.ready.is_empty() && recorder.events.is_empty();
        Ok(CapturedPart { events, length: audio.time_since_start(end), is_last })
    }

    /// Starts each held play of those that were under way, as it stands.
    fn open_plays(&mut self) {
        let is_read = |link: &mut Arc<PlayLink>| link.reading.is_full.load(Acquire) || link.has_ended();
        for link in self.under_way.extract_if(.., is_read) {
            let reading = &link.reading;
            let is_held = reading.is_full.load(Acquire) && reading.is_held.load(Relaxed);
            let Some(version) = link.cue.version.load_full().filter(|_| is_held) else { continue };
            let at = self.ready_at.entry(link.cue.index).or_default();
            self.ready.push(self.audio.opening_play(&link, &version, *at));
            if reading.is_paused.load(Relaxed) {
                self.ready.push(Command::Pause { at: Some(*at), on: None, id: link.serial.to_string() });
            }
            *at += self.audio.seconds(version.cooldown_frames);
        }
        self.audio.0.controls.wants_full_readings.store(!self.under_way.is_empty(), Relaxed);
    }
}

impl Drop for Capturing {
    fn drop(&mut self) {
        self.audio.0.controls.wants_full_readings.store(false, Relaxed);
        let recorder = &self.audio.0.recorder;
        if recorder.is_capturing.swap(false, Relaxed) {
            recorder.is_on.store(false, Relaxed);
            self.audio.0.sender.keeps_pauses.store(false, Relaxed);
            while recorder.events.pop().is_some() {}
        }
    }
}

impl Audio {
    /// The event that starts a play as its full reading has it.
    fn opening_play(&self, link: &PlayLink, version: &CueVersion, at: f64) -> Command {
        let reading = &link.reading;
        let mut event = self.play_event(link, version, at);
        #[rustfmt::skip]
        let Command::Play {
            on, params, gain, pan, pitch, position, velocity, bus, facing, occlusion, sends, from, fade_in,
            replaces, ..
        } = &mut event else { return event };

        // One that is left at its default, or to the voice's distance, then follows the edits.
        let given = version.plan.params().iter().filter_map(|(name, param)| {
            let cell = link.param(Key::of(name))?;
            let is_set = cell.first.is_some() || cell.reading.get() != param.default;
            let is_placed = name == "distance" && !reading.has_own_distance.load(Relaxed);
            (is_set && !is_placed).then(|| (name.clone(), param.written(cell.reading.get())))
        });
        *params = Some(Named(given.collect())).filter(|params| !params.0.is_empty());
        let names = self.0.names.load();
        let bus_name = |index: usize| Some(names.buses.get_index(index)?.0.clone());
        let sent = reading.sends.iter().map(|send| send.latest()).filter(|&[_, gain]| gain > 0.0);
        let sent = sent.filter_map(|[bus, gain]| Some((bus_name(bus as usize)?, gain)));
        *sends = Some(Box::new(Named(sent.collect()))).filter(|sends| !sends.0.is_empty());
        if reading.has_own_bus.load(Relaxed) {
            *bus = bus_name(link.bus.load(Relaxed));
        }
        *gain = Some(reading.gain.get()).filter(|&gain| gain != 1.0);
        *pan = Some(reading.pan.get()).filter(|&pan| pan != 0.0);
        *pitch = Some(reading.pitch.get()).filter(|&pitch| pitch != 0.0);
        *occlusion = Some(reading.occlusion.get()).filter(|&amount| amount > 0.0);
        *position = reading.position.get().map(Point);
        *velocity = reading.velocity.get().map(Point);
        *facing = reading.facing.get().map(Point);
        let since_start = self.time_since_start(self.clock());
        *from = link.stream.as_ref().map(|stream| (stream.playhead() - since_start + at).max(0.0));
        *fade_in = Some(OPENING_FADE);
        *on = None;
        *replaces = None;
        event
    }
}
