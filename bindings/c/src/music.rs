//! Recordings, fades and the tempo clock.

use std::ffi::{c_char, c_void};
use std::sync::Arc;

use patchcue::{Change, Handle, MixChange, Recording, Tempo};

use crate::arguments::{check_array, give, required, text};
use crate::handles::{PatchcueAudio, PatchcueVoice};
use crate::result::{Failure, PatchcueResult, c_string, guard};

/// The pace of the tempo clock.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct PatchcueTempo {
    /// Beats a minute, from 1 to 1,000.
    bpm: f64,
    /// Beats in a bar, from 1 to 64.
    beats: u32,
    /// The seconds that come before the first beat.
    offset: f64,
}

impl From<PatchcueTempo> for Tempo {
    fn from(PatchcueTempo { bpm, beats, offset }: PatchcueTempo) -> Self {
        Self { bpm, beats, offset }
    }
}

/// What an audio file's header says. Times are in seconds.
#[repr(C)]
pub struct PatchcueRecordingInfo {
    length: f64,
    /// What repeats when it loops: all of it, unless the file has loop points.
    loop_start: f64,
    loop_end: f64,
    rate: u32,
    channels: u32,
}

/// As `PatchcueTextCallback`, for a marker's name and its time in its recording.
pub type PatchcueMarkerCallback =
    Option<unsafe extern "C" fn(user: *mut c_void, name: *const c_char, seconds: f64)>;

unsafe fn recording(audio: PatchcueAudio, cue: *const c_char) -> Result<Arc<Recording>, PatchcueResult> {
    audio.read(|instance| {
        // SAFETY: the pointer is null or valid.
        let cue = unsafe { text("cue", cue) }?;
        let recording = instance.audio.cue(cue)?.recording();
        recording.ok_or_else(|| Failure::invalid(format!("`{cue}` is a patch, and not a recording")))
    })
}

/// Describes a cue that is an audio file.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn patchcue_recording_info(
    audio: PatchcueAudio,
    cue: *const c_char,
    info: *mut PatchcueRecordingInfo,
) -> PatchcueResult {
    // SAFETY: the pointer is null or valid.
    let recording = match unsafe { recording(audio, cue) } {
        Ok(recording) => recording,
        Err(result) => return result,
    };
    guard(|| {
        check_array("info", info, 1)?;
        let header = recording.info();
        let repeated = header.loop_frames.clone().unwrap_or(0..header.frames);
        let value = PatchcueRecordingInfo {
            length: recording.length(),
            loop_start: header.seconds(repeated.start),
            loop_end: header.seconds(repeated.end),
            rate: header.rate,
            channels: header.channels as u32,
        };
        // SAFETY: the pointer is valid.
        unsafe { give(info, value) };
        Ok(())
    })
}

/// Gives each marker of a cue that is an audio file, in order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn patchcue_each_marker(
    audio: PatchcueAudio,
    cue: *const c_char,
    callback: PatchcueMarkerCallback,
    user: *mut c_void,
) -> PatchcueResult {
    // SAFETY: the pointer is null or valid.
    let recording = match unsafe { recording(audio, cue) } {
        Ok(recording) => recording,
        Err(result) => return result,
    };
    guard(|| {
        let callback = required("callback", callback)?;
        let header = recording.info();
        for marker in &header.markers {
            // SAFETY: the host gave this function for this purpose.
            unsafe { callback(user, c_string(&marker.name).as_ptr(), header.seconds(marker.frame)) };
        }
        Ok(())
    })
}

/// Decodes what each playing recording needs next, and waits for that. A host that fills faster than
/// real time calls this before each tenth of a second. Never call it on an audio thread.
#[unsafe(no_mangle)]
pub extern "C" fn patchcue_read_ahead(audio: PatchcueAudio) -> PatchcueResult {
    audio.call(|instance| {
        instance.audio.read_ahead();
        Ok(())
    })
}

/// Starts the tempo clock afresh, with no play to follow.
#[unsafe(no_mangle)]
pub extern "C" fn patchcue_set_tempo(audio: PatchcueAudio, tempo: PatchcueTempo, at: f64) -> PatchcueResult {
    audio.change(at, || Ok(MixChange::Tempo("master", tempo.into())))
}

/// As `patchcue_set_tempo`, with a clock that stands still while this bus is paused.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn patchcue_bus_set_tempo(
    audio: PatchcueAudio,
    bus: *const c_char,
    tempo: PatchcueTempo,
    at: f64,
) -> PatchcueResult {
    // SAFETY: the pointer is null or valid.
    audio.change(at, || unsafe { Ok(MixChange::Tempo(text("bus", bus)?, tempo.into())) })
}

/// The beats since the tempo clock's first, with their fraction. NaN until it has been started.
#[unsafe(no_mangle)]
pub extern "C" fn patchcue_beat(audio: PatchcueAudio) -> f64 {
    audio.read(|instance| Ok(instance.audio.beat())).ok().flatten().unwrap_or(f64::NAN)
}

/// Fades it out at equal power, and ends it.
#[unsafe(no_mangle)]
pub extern "C" fn patchcue_voice_fade_out(voice: PatchcueVoice, seconds: f32, at: f64) -> PatchcueResult {
    voice.change(at, || Ok(Change::FadeOut(seconds)))
}

/// Crosses over to so many seconds into its recording.
#[unsafe(no_mangle)]
pub extern "C" fn patchcue_voice_seek(voice: PatchcueVoice, seconds: f64, at: f64) -> PatchcueResult {
    voice.change(at, || Ok(Change::Seek(seconds)))
}

/// How many seconds into its recording it is. -1 if it plays none, or has ended.
#[unsafe(no_mangle)]
pub extern "C" fn patchcue_voice_playhead(voice: PatchcueVoice) -> f64 {
    seconds_of(voice, Handle::playhead)
}

/// The seconds that its recording lasts. -1 if it plays none, or has ended.
#[unsafe(no_mangle)]
pub extern "C" fn patchcue_voice_length(voice: PatchcueVoice) -> f64 {
    seconds_of(voice, Handle::length)
}

/// An ended voice may be forgotten at any time, so it has no reading from the first.
fn seconds_of(voice: PatchcueVoice, reading: fn(&Handle) -> Option<f64>) -> f64 {
    voice.read(|handle| reading(handle).filter(|_| !handle.has_ended())).flatten().unwrap_or(-1.0)
}
