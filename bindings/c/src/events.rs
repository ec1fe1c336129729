//! What the game is told of as it happens.

use std::ffi::{c_char, c_void};
use std::ptr::null;
use std::sync::Arc;

use patchcue::{Ending, Event};

use crate::arguments::required;
use crate::handles::{Instance, PatchcueAudio, PatchcueVoice};
use crate::result::{PatchcueResult, c_string};

/// What has happened.
#[repr(C)]
pub enum PatchcueEventKind {
    /// A play is over.
    Ended = 0,
    /// The tempo clock has reached a beat.
    Beat = 1,
    /// A recording has reached one of its markers.
    Marker = 2,
    /// A patch's `Notify` node has fired.
    Trigger = 3,
}

/// How a play ended.
#[repr(C)]
pub enum PatchcueEnding {
    /// It ran its course.
    Finished = 0,
    /// The game stopped it.
    Stopped = 1,
    /// It gave its place to another.
    Stolen = 2,
    /// It never started.
    Refused = 3,
    /// Its cue was unloaded.
    Unloaded = 4,
    /// Its output was not finite, so it was silenced.
    NotFinite = 5,
}

impl From<Ending> for PatchcueEnding {
    fn from(ending: Ending) -> Self {
        match ending {
            Ending::Finished => Self::Finished,
            Ending::Stopped => Self::Stopped,
            Ending::Stolen(_) => Self::Stolen,
            Ending::Refused(_) => Self::Refused,
            Ending::Unloaded => Self::Unloaded,
            Ending::NotFinite => Self::NotFinite,
        }
    }
}

/// Something in the sound that a game may act on. The fields that its kind has no use for are zero.
#[repr(C)]
pub struct PatchcueEvent {
    kind: PatchcueEventKind,
    ending: PatchcueEnding,
    /// On the audio clock, which may be a few milliseconds ahead of what is heard.
    time: f64,
    /// As `patchcue_play` gave it: compare their `id`.
    voice: PatchcueVoice,
    /// That of the marker, the `Notify` node or the cue that ended. For a beat it is empty.
    name: *const c_char,
    /// Bars, and the beats in each, count from 0.
    bar: i64,
    beat: u32,
    /// That of a trigger.
    velocity: f32,
}

/// As `PatchcueTextCallback`, for an event.
pub type PatchcueEventCallback = Option<unsafe extern "C" fn(user: *mut c_void, event: *const PatchcueEvent)>;

/// An event without its name, and that name.
fn translate(instance: &Instance, event: Event) -> Option<(PatchcueEvent, Arc<str>)> {
    use PatchcueEventKind as Kind;
    let plain = |kind, time, voice| PatchcueEvent {
        kind,
        ending: PatchcueEnding::Finished,
        time,
        voice,
        name: null(),
        bar: 0,
        beat: 0,
        velocity: 0.0,
    };
    let of_play = |kind, time, play| plain(kind, time, instance.voice_of(play));
    Some(match event {
        Event::Ended { voice, cue, ending, time } => {
            (PatchcueEvent { ending: ending.into(), ..of_play(Kind::Ended, time, voice) }, cue)
        }
        Event::Beat { bar, beat, time } => {
            (PatchcueEvent { bar, beat, ..plain(Kind::Beat, time, PatchcueVoice::default()) }, Arc::default())
        }
        Event::Marker { voice, name, time } => (of_play(Kind::Marker, time, voice), name),
        Event::Trigger { voice, name, velocity, time } => {
            (PatchcueEvent { velocity, ..of_play(Kind::Trigger, time, voice) }, name)
        }
        _ => return None,
    })
}

/// Gives each event since the last call, oldest first. About the latest 4,096 are kept.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn patchcue_each_event(
    audio: PatchcueAudio,
    callback: PatchcueEventCallback,
    user: *mut c_void,
) -> PatchcueResult {
    let taken = audio.read(|instance| {
        let callback = required("callback", callback)?;
        let events = instance.audio.events().into_iter().filter_map(|event| translate(instance, event));
        Ok((callback, Vec::from_iter(events)))
    });
    let (callback, events) = match taken {
        Ok(taken) => taken,
        Err(result) => return result,
    };
    for (event, name) in events {
        let name = c_string(&name);
        // SAFETY: the host gave this function for this purpose.
        unsafe { callback(user, &PatchcueEvent { name: name.as_ptr(), ..event }) };
    }
    PatchcueResult::Ok
}
