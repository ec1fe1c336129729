//! Lists and text, which go to a callback so that the host has nothing to free.

use std::ffi::{c_char, c_void};
use std::sync::Arc;

use patchcue::Audio;
use patchcue::graph::Plan;

use crate::arguments::{required, text};
use crate::handles::PatchcueAudio;
use crate::result::{Failure, PatchcueResult, c_string, guard};

/// Takes a text that lasts until it returns. It may call any function, and must not throw.
pub type PatchcueTextCallback = Option<unsafe extern "C" fn(user: *mut c_void, text: *const c_char)>;

/// As `PatchcueTextCallback`, for a parameter.
pub type PatchcueParamCallback = Option<unsafe extern "C" fn(user: *mut c_void, param: *const PatchcueParam)>;

/// One of a cue's parameters.
#[repr(C)]
pub struct PatchcueParam {
    name: *const c_char,
    /// The names that it is set by, if it is a choice.
    choices: *const *const c_char,
    choice_count: usize,
    default_value: f32,
    min: f32,
    max: f32,
}

/// Calls back once the audio is let go of, so that the callback can even destroy it.
unsafe fn each_text(
    audio: PatchcueAudio,
    callback: PatchcueTextCallback,
    user: *mut c_void,
    list: impl FnOnce(&Audio) -> Result<Vec<String>, Failure>,
) -> PatchcueResult {
    match audio.read(|instance| Ok((required("callback", callback)?, list(&instance.audio)?))) {
        // SAFETY: the host gave this function for this purpose.
        Ok((callback, texts)) => {
            texts.iter().for_each(|text| unsafe { callback(user, c_string(text).as_ptr()) })
        }
        Err(result) => return result,
    }
    PatchcueResult::Ok
}

fn plan(audio: &Audio, cue: &str) -> Result<Arc<Plan>, Failure> {
    audio.cue(cue)?.plan().ok_or_else(|| Failure(PatchcueResult::Unknown, format!("`{cue}` was unloaded")))
}

/// Gives the name of each cue that is loaded, in order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn patchcue_each_cue(
    audio: PatchcueAudio,
    callback: PatchcueTextCallback,
    user: *mut c_void,
) -> PatchcueResult {
    let list = |audio: &Audio| Ok(audio.cues().iter().map(|cue| cue.name().into()).collect());
    // SAFETY: the callback is null or valid.
    unsafe { each_text(audio, callback, user, list) }
}

/// Gives the name of each bus, the master first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn patchcue_each_bus(
    audio: PatchcueAudio,
    callback: PatchcueTextCallback,
    user: *mut c_void,
) -> PatchcueResult {
    let list = |audio: &Audio| Ok(audio.buses().iter().map(|bus| bus.name().into()).collect());
    // SAFETY: the callback is null or valid.
    unsafe { each_text(audio, callback, user, list) }
}

/// Gives a line for a log about each play that was lost and each file that was reloaded or broken
/// since the last call. Only the latest 256 are kept.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn patchcue_each_notice(
    audio: PatchcueAudio,
    callback: PatchcueTextCallback,
    user: *mut c_void,
) -> PatchcueResult {
    let list = |audio: &Audio| Ok(audio.notices().iter().map(ToString::to_string).collect());
    // SAFETY: the callback is null or valid.
    unsafe { each_text(audio, callback, user, list) }
}

/// Gives the name of each of a cue's triggers.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn patchcue_each_trigger(
    audio: PatchcueAudio,
    cue: *const c_char,
    callback: PatchcueTextCallback,
    user: *mut c_void,
) -> PatchcueResult {
    // SAFETY: each pointer is null or valid.
    unsafe {
        each_text(audio, callback, user, |audio| Ok(plan(audio, text("cue", cue)?)?.triggers().to_vec()))
    }
}

/// Gives each of a cue's parameters.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn patchcue_each_param(
    audio: PatchcueAudio,
    cue: *const c_char,
    callback: PatchcueParamCallback,
    user: *mut c_void,
) -> PatchcueResult {
    // SAFETY: the pointer is null or valid.
    let plan = match audio.read(|instance| plan(&instance.audio, unsafe { text("cue", cue) }?)) {
        Ok(plan) => plan,
        Err(result) => return result,
    };
    guard(|| {
        let callback = required("callback", callback)?;
        for (name, param) in plan.params() {
            let name = c_string(name);
            let choices: Vec<_> = param.choices.iter().map(|choice| c_string(choice)).collect();
            let pointers: Vec<_> = choices.iter().map(|choice| choice.as_ptr()).collect();
            let param = PatchcueParam {
                name: name.as_ptr(),
                choices: pointers.as_ptr(),
                choice_count: pointers.len(),
                default_value: param.default,
                min: param.min,
                max: param.max,
            };
            // SAFETY: the host gave this function for this purpose.
            unsafe { callback(user, &param) };
        }
        Ok(())
    })
}

/// Gives one line that says where the sound goes: the device's name, or why there is none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn patchcue_output(
    audio: PatchcueAudio,
    callback: PatchcueTextCallback,
    user: *mut c_void,
) -> PatchcueResult {
    #[cfg(feature = "device")]
    let list = |audio: &Audio| Ok(vec![audio.output().to_string()]);
    #[cfg(not(feature = "device"))]
    let list = |_: &Audio| Ok(vec!["the host's own mixer".into()]);
    // SAFETY: the callback is null or valid.
    unsafe { each_text(audio, callback, user, list) }
}

/// Whether the audio is playing on a sound device of its own just now.
#[unsafe(no_mangle)]
#[cfg_attr(not(feature = "device"), expect(unused_variables))]
pub extern "C" fn patchcue_has_device(audio: PatchcueAudio) -> bool {
    #[cfg(feature = "device")]
    return matches!(audio.read(|instance| Ok(instance.audio.output())), Ok(patchcue::Output::Device { .. }));
    #[cfg(not(feature = "device"))]
    false
}
