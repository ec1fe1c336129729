//! The calls that reach all voices, or a bus.

use std::ffi::c_char;

use patchcue::{Listener, MixChange, Pose};

use crate::arguments::{optional_text, text};
use crate::handles::PatchcueAudio;
use crate::play::PatchcueVector;
use crate::result::PatchcueResult;

/// Sets a parameter of every voice and bus effect that has one of this name, now and from now on.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn patchcue_set_global(
    audio: PatchcueAudio,
    param: *const c_char,
    number: f32,
    at: f64,
) -> PatchcueResult {
    // SAFETY: each pointer is null or valid.
    audio.change(at, || unsafe { Ok(MixChange::Global(text("param", param)?, number.into())) })
}

/// As `patchcue_set_global`, to one of the parameter's choices.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn patchcue_choose_global(
    audio: PatchcueAudio,
    param: *const c_char,
    choice: *const c_char,
    at: f64,
) -> PatchcueResult {
    // SAFETY: each pointer is null or valid.
    audio.change(at, || unsafe {
        Ok(MixChange::Global(text("param", param)?, text("choice", choice)?.into()))
    })
}

/// Moves the listener, with no front or back. `right` is the direction of the right ear, of any length.
#[unsafe(no_mangle)]
pub extern "C" fn patchcue_set_listener(
    audio: PatchcueAudio,
    position: PatchcueVector,
    right: PatchcueVector,
    at: f64,
) -> PatchcueResult {
    audio.change(at, || Ok(MixChange::Listener(Listener { position: position.into(), right: right.into() })))
}

/// As `patchcue_set_listener`, with no Doppler shift, as for a camera cut.
#[unsafe(no_mangle)]
pub extern "C" fn patchcue_jump_listener(
    audio: PatchcueAudio,
    position: PatchcueVector,
    right: PatchcueVector,
    at: f64,
) -> PatchcueResult {
    let listener = Listener { position: position.into(), right: right.into() };
    audio.change(at, || Ok(MixChange::ListenerJump(listener)))
}

/// Moves the listener, with a front and a top. The three directions serve every convention of axes,
/// and may have any length.
#[unsafe(no_mangle)]
pub extern "C" fn patchcue_set_listener_pose(
    audio: PatchcueAudio,
    position: PatchcueVector,
    right: PatchcueVector,
    forward: PatchcueVector,
    up: PatchcueVector,
    at: f64,
) -> PatchcueResult {
    audio.change(at, || Ok(MixChange::Pose(pose([position, right, forward, up]))))
}

/// As `patchcue_set_listener_pose`, with no Doppler shift, as for a camera cut.
#[unsafe(no_mangle)]
pub extern "C" fn patchcue_jump_listener_pose(
    audio: PatchcueAudio,
    position: PatchcueVector,
    right: PatchcueVector,
    forward: PatchcueVector,
    up: PatchcueVector,
    at: f64,
) -> PatchcueResult {
    audio.change(at, || Ok(MixChange::PoseJump(pose([position, right, forward, up]))))
}

fn pose(vectors: [PatchcueVector; 4]) -> Pose {
    let [position, right, forward, up] = vectors.map(Into::into);
    Pose { position, right, forward, up }
}

/// Gives the listener's velocity in metres a second. From then on Doppler shift follows that,
/// and not its moves.
#[unsafe(no_mangle)]
pub extern "C" fn patchcue_set_listener_velocity(
    audio: PatchcueAudio,
    velocity: PatchcueVector,
    at: f64,
) -> PatchcueResult {
    audio.change(at, || Ok(MixChange::ListenerVelocity(velocity.into())))
}

/// Glides to one of the mixer's snapshots, or with null back to the mixer's own values.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn patchcue_set_snapshot(
    audio: PatchcueAudio,
    snapshot: *const c_char,
    at: f64,
) -> PatchcueResult {
    // SAFETY: each pointer is null or valid.
    audio.change(at, || unsafe { Ok(MixChange::Snapshot(optional_text("snapshot", snapshot)?)) })
}

/// Lays one of the mixer's snapshots over any others, with a weight from 0 to 1.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn patchcue_blend(
    audio: PatchcueAudio,
    snapshot: *const c_char,
    weight: f32,
    at: f64,
) -> PatchcueResult {
    // SAFETY: each pointer is null or valid.
    audio.change(at, || unsafe { Ok(MixChange::Blend(text("snapshot", snapshot)?, weight)) })
}

/// Stops every voice. With `PATCHCUE_NOW` it also cancels the plays that are scheduled.
#[unsafe(no_mangle)]
pub extern "C" fn patchcue_stop_all(audio: PatchcueAudio, at: f64) -> PatchcueResult {
    audio.change(at, || Ok(MixChange::StopAll))
}

/// Changes the linear gain of a bus, such as `"master"`, over 20 ms.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn patchcue_bus_set_gain(
    audio: PatchcueAudio,
    bus: *const c_char,
    gain: f32,
    at: f64,
) -> PatchcueResult {
    // SAFETY: each pointer is null or valid.
    audio.change(at, || unsafe { Ok(MixChange::BusGain(text("bus", bus)?, gain)) })
}

/// Silences a bus, or brings it back, over 20 ms. Its voices go on.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn patchcue_bus_set_muted(
    audio: PatchcueAudio,
    bus: *const c_char,
    is_muted: bool,
    at: f64,
) -> PatchcueResult {
    // SAFETY: each pointer is null or valid.
    audio.change(at, || unsafe { Ok(MixChange::BusMuted(text("bus", bus)?, is_muted)) })
}

/// Pauses or resumes the voices on a bus and on those below it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn patchcue_bus_set_paused(
    audio: PatchcueAudio,
    bus: *const c_char,
    is_paused: bool,
    at: f64,
) -> PatchcueResult {
    // SAFETY: each pointer is null or valid.
    audio.change(at, || unsafe { Ok(MixChange::BusPaused(text("bus", bus)?, is_paused)) })
}

/// Sets a parameter of one bus's effect.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn patchcue_bus_set(
    audio: PatchcueAudio,
    bus: *const c_char,
    param: *const c_char,
    number: f32,
    at: f64,
) -> PatchcueResult {
    // SAFETY: each pointer is null or valid.
    audio.change(at, || unsafe {
        Ok(MixChange::BusParam(text("bus", bus)?, text("param", param)?, number.into()))
    })
}

/// As `patchcue_bus_set`, to one of the parameter's choices.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn patchcue_bus_choose(
    audio: PatchcueAudio,
    bus: *const c_char,
    param: *const c_char,
    choice: *const c_char,
    at: f64,
) -> PatchcueResult {
    // SAFETY: each pointer is null or valid.
    audio.change(at, || unsafe {
        Ok(MixChange::BusParam(text("bus", bus)?, text("param", param)?, text("choice", choice)?.into()))
    })
}

/// Ends what rings in the effects of a bus and of those below it. `"master"` reaches them all.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn patchcue_bus_end_tails(
    audio: PatchcueAudio,
    bus: *const c_char,
    at: f64,
) -> PatchcueResult {
    // SAFETY: each pointer is null or valid.
    audio.change(at, || unsafe { Ok(MixChange::EndTails(text("bus", bus)?)) })
}

/// The peak level of a bus, which falls with a time constant of 50 ms. -1 after a failure.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn patchcue_bus_level(audio: PatchcueAudio, bus: *const c_char) -> f32 {
    // SAFETY: the pointer is null or valid.
    audio.read(|instance| Ok(instance.audio.bus(unsafe { text("bus", bus) }?)?.level())).unwrap_or(-1.0)
}
