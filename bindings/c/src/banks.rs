//! Loading patches, and recording scenes.

use std::ffi::{c_char, c_void};

use patchcue::Bank;

use crate::arguments::{array, text};
use crate::handles::PatchcueAudio;
use crate::result::{Failure, PatchcueResult};

/// A patch, a preset, `mixer.ron` or an audio file, in memory.
#[repr(C)]
pub struct PatchcueFile {
    /// Its path in its bank, such as `"pickup/heal.ron"`.
    path: *const c_char,
    data: *const c_void,
    size: usize,
}

/// Loads every patch and audio file below a folder, each as a cue named by its path without its
/// extension. Loading it again reloads what has changed. The path can also be that of a `.cues` file,
/// which `patchcue build` writes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn patchcue_load(audio: PatchcueAudio, folder: *const c_char) -> PatchcueResult {
    // SAFETY: the pointer is null or valid.
    audio.call(|instance| Ok(instance.audio.load(unsafe { text("folder", folder) }?)?))
}

/// Unloads a folder. The voices of its cues fade out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn patchcue_unload(audio: PatchcueAudio, folder: *const c_char) -> PatchcueResult {
    // SAFETY: the pointer is null or valid.
    audio.call(|instance| Ok(instance.audio.unload(unsafe { text("folder", folder) }?)?))
}

/// As `patchcue_load`, for files in memory, which are copied. They replace any bank of that name.
/// A `.cues` file is a whole bank, and so comes alone.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn patchcue_load_files(
    audio: PatchcueAudio,
    bank: *const c_char,
    files: *const PatchcueFile,
    count: usize,
) -> PatchcueResult {
    // SAFETY: each pointer is null or valid, those in the files too.
    audio.call(|instance| unsafe {
        let copy = |file: &PatchcueFile| {
            Ok((text("path", file.path)?, array("data", file.data.cast::<u8>(), file.size)?.to_vec()))
        };
        let files = array("files", files, count)?.iter().map(copy).collect::<Result<_, Failure>>()?;
        Ok(instance.audio.load(bank_of(text("bank", bank)?, files))?)
    })
}

fn bank_of(name: &str, mut files: Vec<(&str, Vec<u8>)>) -> Bank {
    match files[..] {
        [(path, _)] if Bank::is_built(path.as_ref()) => Bank::built(name, files.remove(0).1),
        _ => Bank::embedded(name, files),
    }
}

/// Unloads what `patchcue_load_files` or `patchcue_load_reader` loaded.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn patchcue_unload_files(audio: PatchcueAudio, bank: *const c_char) -> PatchcueResult {
    audio.call(|instance| {
        // SAFETY: the pointer is null or valid.
        let bank = unsafe { text("bank", bank) }?;
        Ok(instance.audio.unload(Bank::embedded::<&str, &[u8]>(bank, []))?)
    })
}

/// Starts to note every call, afresh.
#[unsafe(no_mangle)]
pub extern "C" fn patchcue_start_recording(audio: PatchcueAudio) -> PatchcueResult {
    audio.call(|instance| instance.recording().start(&instance.audio))
}

/// Saves the calls since `patchcue_start_recording` as a scene, for `patchcue replay`. If that fails,
/// the next call saves the same scene.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn patchcue_finish_recording(
    audio: PatchcueAudio,
    path: *const c_char,
) -> PatchcueResult {
    audio.call(|instance| {
        // SAFETY: the pointer is null or valid.
        let path = unsafe { text("path", path) }?;
        instance.recording().save(&instance.audio, path)
    })
}
