//! How a voice reaches the listener: past what, on which buses, and whether at all.

use std::ffi::c_char;

use patchcue::{Change, Handle, Unheard};

use crate::arguments::text;
use crate::handles::PatchcueVoice;
use crate::play::PatchcueVector;
use crate::result::PatchcueResult;

/// Why a play is not heard.
#[repr(C)]
pub enum PatchcueUnheard {
    /// It is heard.
    None = 0,
    /// It is over.
    Ended = 1,
    /// Its time has not come.
    Waiting = 2,
    /// It or its bus is paused.
    Paused = 3,
    /// Its gain is 0.
    NoGain = 4,
    /// It is beyond its patch's `far`, or outside a cone that lets nothing through.
    TooFar = 5,
    /// Its bus, or one on the way to the output, is muted or has no gain.
    MutedBus = 6,
    /// Others of its cue fill the patch's `voices.limit`.
    Limit = 7,
    /// Others fill `max_voices`.
    Cap = 8,
    /// Louder voices take all of the `budget`.
    Budget = 9,
    /// Its recording has not come from the disk.
    Starved = 10,
}

/// Turns it to face a direction, for its patch's cone. One of no length takes the cone away.
#[unsafe(no_mangle)]
pub extern "C" fn patchcue_voice_set_facing(
    voice: PatchcueVoice,
    direction: PatchcueVector,
    at: f64,
) -> PatchcueResult {
    voice.change(at, || Ok(Change::Face(direction.into())))
}

/// Makes it quieter and duller over 0.1 s: from 0 for a clear path to 1 for a thick wall.
#[unsafe(no_mangle)]
pub extern "C" fn patchcue_voice_set_occlusion(voice: PatchcueVoice, amount: f32, at: f64) -> PatchcueResult {
    voice.change(at, || Ok(Change::Occlude(amount)))
}

/// Crosses it over to another bus.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn patchcue_voice_set_bus(
    voice: PatchcueVoice,
    bus: *const c_char,
    at: f64,
) -> PatchcueResult {
    // SAFETY: the pointer is null or valid.
    voice.change(at, || unsafe { Ok(Change::Bus(text("bus", bus)?)) })
}

/// Also sends it to this bus, or with a gain of 0 no longer does. A fifth send takes the place of
/// the quietest.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn patchcue_voice_set_send(
    voice: PatchcueVoice,
    bus: *const c_char,
    gain: f32,
    at: f64,
) -> PatchcueResult {
    // SAFETY: the pointer is null or valid.
    voice.change(at, || unsafe { Ok(Change::Send(text("bus", bus)?, gain)) })
}

/// Why it is not heard, unless it is.
#[unsafe(no_mangle)]
pub extern "C" fn patchcue_voice_why_unheard(voice: PatchcueVoice) -> PatchcueUnheard {
    match voice.read(Handle::why_unheard) {
        Some(None) => PatchcueUnheard::None,
        Some(Some(Unheard::Waiting)) => PatchcueUnheard::Waiting,
        Some(Some(Unheard::Paused)) => PatchcueUnheard::Paused,
        Some(Some(Unheard::NoGain)) => PatchcueUnheard::NoGain,
        Some(Some(Unheard::TooFar)) => PatchcueUnheard::TooFar,
        Some(Some(Unheard::MutedBus)) => PatchcueUnheard::MutedBus,
        Some(Some(Unheard::Limit)) => PatchcueUnheard::Limit,
        Some(Some(Unheard::Cap)) => PatchcueUnheard::Cap,
        Some(Some(Unheard::Budget)) => PatchcueUnheard::Budget,
        Some(Some(Unheard::Starved)) => PatchcueUnheard::Starved,
        Some(Some(_)) | None => PatchcueUnheard::Ended,
    }
}
