//! Steering a voice, and reading it back.

use std::ffi::c_char;

use patchcue::{Change, Handle, State};

use crate::arguments::text;
use crate::handles::{PatchcueVoice, change_voice};
use crate::play::PatchcueVector;
use crate::result::PatchcueResult;

/// Where a play is in its life.
#[repr(C)]
pub enum PatchcueState {
    /// It is over, for any reason.
    Ended = 0,
    /// It has not started yet.
    Waiting = 1,
    /// It is being rendered.
    Playing = 2,
    /// It or its bus is paused.
    Paused = 3,
    /// It runs on unheard, and comes back when it matters again.
    Virtual = 4,
}

/// Moves a parameter over its `smooth` time. For a choice, the number is its index.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn patchcue_voice_set(
    voice: PatchcueVoice,
    param: *const c_char,
    number: f32,
    at: f64,
) -> PatchcueResult {
    // SAFETY: each pointer is null or valid.
    voice.change(at, || unsafe { Ok(Change::Set(text("param", param)?, number.into())) })
}

/// Sets a parameter to one of its choices.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn patchcue_voice_choose(
    voice: PatchcueVoice,
    param: *const c_char,
    choice: *const c_char,
    at: f64,
) -> PatchcueResult {
    // SAFETY: each pointer is null or valid.
    voice.change(at, || unsafe { Ok(Change::Set(text("param", param)?, text("choice", choice)?.into())) })
}

/// Moves a parameter in a straight line over `seconds`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn patchcue_voice_glide(
    voice: PatchcueVoice,
    param: *const c_char,
    number: f32,
    seconds: f32,
    at: f64,
) -> PatchcueResult {
    // SAFETY: each pointer is null or valid.
    voice.change(at, || unsafe { Ok(Change::Glide(text("param", param)?, number.into(), seconds)) })
}

/// Glides to another preset of the same patch.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn patchcue_voice_glide_to(
    voice: PatchcueVoice,
    preset: *const c_char,
    seconds: f32,
    at: f64,
) -> PatchcueResult {
    // SAFETY: each pointer is null or valid.
    voice.call(|audio, handle| {
        let preset = audio.cue(unsafe { text("preset", preset) }?)?;
        change_voice(handle, at, Change::Preset(&preset, seconds))
    })
}

/// Fires one of the patch's triggers, with a velocity up to 1.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn patchcue_voice_trigger(
    voice: PatchcueVoice,
    trigger: *const c_char,
    velocity: f32,
    at: f64,
) -> PatchcueResult {
    // SAFETY: each pointer is null or valid.
    voice.change(at, || unsafe { Ok(Change::Trigger(text("trigger", trigger)?, velocity)) })
}

/// Changes its linear gain over 20 ms.
#[unsafe(no_mangle)]
pub extern "C" fn patchcue_voice_set_gain(voice: PatchcueVoice, gain: f32, at: f64) -> PatchcueResult {
    voice.change(at, || Ok(Change::Gain(gain)))
}

/// Changes its linear gain over `seconds`. At 0 it runs on unheard.
#[unsafe(no_mangle)]
pub extern "C" fn patchcue_voice_fade(
    voice: PatchcueVoice,
    gain: f32,
    seconds: f32,
    at: f64,
) -> PatchcueResult {
    voice.change(at, || Ok(Change::Fade(gain, seconds)))
}

/// Pans it over 20 ms, from -1 for left to 1 for right.
#[unsafe(no_mangle)]
pub extern "C" fn patchcue_voice_set_pan(voice: PatchcueVoice, pan: f32, at: f64) -> PatchcueResult {
    voice.change(at, || Ok(Change::Pan(pan)))
}

/// Changes its pitch over 20 ms.
#[unsafe(no_mangle)]
pub extern "C" fn patchcue_voice_set_pitch(voice: PatchcueVoice, semitones: f32, at: f64) -> PatchcueResult {
    voice.change(at, || Ok(Change::Pitch(semitones)))
}

/// Moves it in the world. Doppler shift follows from moves that come one after another.
#[unsafe(no_mangle)]
pub extern "C" fn patchcue_voice_set_position(
    voice: PatchcueVoice,
    position: PatchcueVector,
    at: f64,
) -> PatchcueResult {
    voice.change(at, || Ok(Change::Move(position.into())))
}

/// Puts it somewhere else with no Doppler shift, as for a teleport.
#[unsafe(no_mangle)]
pub extern "C" fn patchcue_voice_jump_to(
    voice: PatchcueVoice,
    position: PatchcueVector,
    at: f64,
) -> PatchcueResult {
    voice.change(at, || Ok(Change::Jump(position.into())))
}

/// Gives its velocity in metres a second. From then on Doppler shift follows that, and not its moves.
#[unsafe(no_mangle)]
pub extern "C" fn patchcue_voice_set_velocity(
    voice: PatchcueVoice,
    velocity: PatchcueVector,
    at: f64,
) -> PatchcueResult {
    voice.change(at, || Ok(Change::Velocity(velocity.into())))
}

/// Fades it out in 10 ms and holds its time, or fades it back in.
#[unsafe(no_mangle)]
pub extern "C" fn patchcue_voice_set_paused(
    voice: PatchcueVoice,
    is_paused: bool,
    at: f64,
) -> PatchcueResult {
    voice.change(at, || Ok(if is_paused { Change::Pause } else { Change::Resume }))
}

/// Lets go of it: its `release` segments run and its tails ring out.
#[unsafe(no_mangle)]
pub extern "C" fn patchcue_voice_release(voice: PatchcueVoice, at: f64) -> PatchcueResult {
    voice.change(at, || Ok(Change::Release))
}

/// Fades it out in 10 ms and ends it. One that has not started never will.
#[unsafe(no_mangle)]
pub extern "C" fn patchcue_voice_stop(voice: PatchcueVoice, at: f64) -> PatchcueResult {
    voice.change(at, || Ok(Change::Stop))
}

/// Where it is in its life.
#[unsafe(no_mangle)]
pub extern "C" fn patchcue_voice_state(voice: PatchcueVoice) -> PatchcueState {
    match voice.read(Handle::state) {
        Some(State::Waiting) => PatchcueState::Waiting,
        Some(State::Playing) => PatchcueState::Playing,
        Some(State::Paused) => PatchcueState::Paused,
        Some(State::Virtual) => PatchcueState::Virtual,
        Some(State::Ended(_)) | None => PatchcueState::Ended,
    }
}

/// Its peak level, which falls with a time constant of 50 ms.
#[unsafe(no_mangle)]
pub extern "C" fn patchcue_voice_level(voice: PatchcueVoice) -> f32 {
    voice.read(Handle::level).unwrap_or(0.0)
}

/// The seed with which the same sound can be played again. Ask before it ends.
#[unsafe(no_mangle)]
pub extern "C" fn patchcue_voice_seed(voice: PatchcueVoice) -> u64 {
    voice.read(Handle::seed).unwrap_or(0)
}
