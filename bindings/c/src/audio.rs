//! An audio's life, its device and its readings.

use std::mem::offset_of;
use std::time::Duration;

use patchcue::{Audio, Budget, Settings};

use crate::arguments::{check_array, give};
use crate::handles::PatchcueAudio;
use crate::options::{Options, read_options};
use crate::output::{PatchcueSpeakers, speakers_of};
use crate::result::{Failure, PatchcueResult, guard};

/// What is fixed when an audio is made. Start from `patchcue_default_settings`.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct PatchcueSettings {
    /// The size of this struct.
    size: u32,
    /// Frames a second, from 8,000 to 768,000. With a device, that device's rate comes first.
    rate: u32,
    /// How many voices are heard at once.
    max_voices: u32,
    /// How many more may run on unheard.
    max_virtual: u32,
    /// How many plays, triggers and scheduled calls may wait for their time.
    queue: u32,
    /// How much audio the device holds, from 0 to 1 second.
    buffer_seconds: f32,
    /// With `has_seed`, it makes the plays that have no seed of their own the same on every run.
    seed: u64,
    has_seed: bool,
    /// Whether the files of a folder are loaded again when they are saved.
    hot_reload: bool,
    /// One of `PatchcueSpeakers`.
    speakers: u32,
    /// The share of real time that rendering may take before the least audible voices go virtual: from
    /// 0.01 to 1, or `INFINITY`. 0 stands for 0.7 on a device, and for no limit when the host pulls.
    budget: f32,
}

/// The renderer's counts and readings.
#[repr(C)]
pub struct PatchcueStats {
    /// Plays that got a voice.
    voices_started: u64,
    /// Voices that gave their place to another.
    voices_stolen: u64,
    /// Plays that got no voice.
    voices_refused: u64,
    /// Times that a voice or a bus effect was silenced because its output was not finite.
    faults: u64,
    /// Times that the device ran out of sound.
    underruns: u64,
    /// Voices now, counting those that are virtual or fading out.
    voices: u32,
    /// Those that are virtual now.
    voices_virtual: u32,
    /// The most voices that there have been at once.
    voices_peak: u32,
    /// The frames a second that it renders at.
    rate: u32,
    /// The master limiter's gain: 1 unless the mix is too loud.
    limiter_gain: f32,
    /// The share of the device's time that rendering has lately taken. 0 when the host pulls.
    load: f32,
}

/// The settings that null stands for.
#[unsafe(no_mangle)]
pub extern "C" fn patchcue_default_settings_2() -> PatchcueSettings {
    let settings = Settings::default();
    PatchcueSettings {
        size: size_of::<PatchcueSettings>() as u32,
        rate: settings.rate,
        max_voices: settings.max_voices as u32,
        max_virtual: settings.max_virtual as u32,
        queue: settings.queue as u32,
        buffer_seconds: settings.buffer.as_secs_f32(),
        seed: 0,
        has_seed: false,
        hot_reload: settings.hot_reload,
        speakers: PatchcueSpeakers::from(settings.speakers) as u32,
        budget: 0.0,
    }
}

impl Options for PatchcueSettings {
    const MAKER: &str = "patchcue_default_settings";
    const FIRST_SIZE: usize = offset_of!(Self, hot_reload) + size_of::<bool>();

    fn defaults() -> Self {
        patchcue_default_settings_2()
    }
}

unsafe fn make(
    settings: *const PatchcueSettings,
    audio: *mut PatchcueAudio,
    maker: impl FnOnce(Settings) -> Result<PatchcueAudio, Failure>,
) -> PatchcueResult {
    // SAFETY: each pointer is null or valid.
    guard(|| unsafe {
        check_array("audio", audio, 1)?;
        give(audio, PatchcueAudio::default());
        let given = read_options(settings)?;
        if !(0.0..=1.0).contains(&given.buffer_seconds) {
            return Err(Failure::invalid("`buffer_seconds` must be from 0 to 1"));
        }
        let settings = Settings {
            rate: given.rate,
            max_voices: given.max_voices as usize,
            max_virtual: given.max_virtual as usize,
            queue: given.queue as usize,
            buffer: Duration::from_secs_f32(given.buffer_seconds),
            seed: given.has_seed.then_some(given.seed),
            hot_reload: given.hot_reload,
            speakers: speakers_of(given.speakers)?,
            budget: match given.budget {
                0.0 => Budget::Auto,
                f32::INFINITY => Budget::Unlimited,
                share => Budget::Share(share),
            },
            ..Settings::default()
        };
        give(audio, maker(settings)?);
        Ok(())
    })
}

/// Makes an audio with no device, from which the host pulls with `patchcue_fill`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn patchcue_create(
    settings: *const PatchcueSettings,
    audio: *mut PatchcueAudio,
) -> PatchcueResult {
    let maker = |settings| {
        let (audio, renderer) = Audio::new(settings)?;
        PatchcueAudio::new(audio, Some(renderer))
    };
    // SAFETY: each pointer is null or valid.
    unsafe { make(settings, audio, maker) }
}

/// Makes an audio that plays on the default device. With no device it runs silently until there is
/// one, and `patchcue_output` says why.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn patchcue_start(
    settings: *const PatchcueSettings,
    audio: *mut PatchcueAudio,
) -> PatchcueResult {
    #[cfg(feature = "device")]
    let maker = |settings| PatchcueAudio::new(Audio::start_with(settings)?, None);
    #[cfg(not(feature = "device"))]
    let maker = |_| Err(Failure::invalid("this build lacks the `device` feature: use `patchcue_create`"));
    // SAFETY: each pointer is null or valid.
    unsafe { make(settings, audio, maker) }
}

/// Ends an audio and all its voices. It waits for the calls that other threads are making on it.
#[unsafe(no_mangle)]
pub extern "C" fn patchcue_destroy(audio: PatchcueAudio) -> PatchcueResult {
    guard(|| audio.destroy())
}

/// Fades out, lets go of the device and holds the clock, as when an app leaves the screen; or undoes
/// that. It does nothing to an audio that the host pulls.
#[unsafe(no_mangle)]
#[cfg_attr(not(feature = "device"), expect(unused_variables))]
pub extern "C" fn patchcue_set_suspended(audio: PatchcueAudio, is_suspended: bool) -> PatchcueResult {
    audio.call(|instance| {
        #[cfg(feature = "device")]
        if is_suspended {
            instance.audio.suspend()
        } else {
            instance.audio.resume()
        }
        Ok(())
    })
}

/// The audio clock in seconds: the earliest time that a play made now can start. 0 if it is stale.
#[unsafe(no_mangle)]
pub extern "C" fn patchcue_now(audio: PatchcueAudio) -> f64 {
    audio.read(|instance| Ok(instance.audio.now())).unwrap_or(0.0)
}

/// Counts and readings, as of the last block.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn patchcue_stats(audio: PatchcueAudio, stats: *mut PatchcueStats) -> PatchcueResult {
    audio.call(|instance| {
        check_array("stats", stats, 1)?;
        let now = instance.audio.stats();
        let value = PatchcueStats {
            voices_started: now.voices_started,
            voices_stolen: now.voices_stolen,
            voices_refused: now.voices_refused,
            faults: now.faults,
            underruns: now.underruns,
            voices: now.voices as u32,
            voices_virtual: now.voices_virtual as u32,
            voices_peak: now.voices_peak as u32,
            rate: instance.audio.settings().rate,
            limiter_gain: now.limiter_gain,
            load: now.load,
        };
        // SAFETY: the pointer is valid.
        unsafe { give(stats, value) };
        Ok(())
    })
}
