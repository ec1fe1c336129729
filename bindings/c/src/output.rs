//! What the sound is heard on: the speakers, and the device.

use std::ffi::{c_char, c_void};

use patchcue::Speakers;

use crate::arguments::{optional_text, required};
use crate::handles::PatchcueAudio;
use crate::result::{Failure, PatchcueResult, guard};

/// What the sound is heard on. Channels are in WAV's order.
#[repr(C)]
pub enum PatchcueSpeakers {
    /// Left and right.
    Stereo = 0,
    /// Left and right, through a model of the head.
    Headphones = 1,
    /// Six channels.
    Surround51 = 2,
    /// Eight channels.
    Surround71 = 3,
}

impl From<Speakers> for PatchcueSpeakers {
    fn from(speakers: Speakers) -> Self {
        match speakers {
            Speakers::Stereo => Self::Stereo,
            Speakers::Headphones => Self::Headphones,
            Speakers::Surround51 => Self::Surround51,
            Speakers::Surround71 => Self::Surround71,
        }
    }
}

/// It comes as a number, since C can put any number in an enum.
pub fn speakers_of(number: u32) -> Result<Speakers, Failure> {
    let mut all = Speakers::NAMED.into_iter().map(|(_, speakers)| speakers);
    all.find(|&speakers| PatchcueSpeakers::from(speakers) as u32 == number)
        .ok_or_else(|| Failure::invalid(format!("`speakers` is {number}, and must be from 0 to 3")))
}

/// Changes to one of `PatchcueSpeakers`, with a gap of a few blocks.
#[unsafe(no_mangle)]
pub extern "C" fn patchcue_set_speakers(audio: PatchcueAudio, speakers: u32) -> PatchcueResult {
    audio.call(|instance| speakers_of(speakers).map(|speakers| instance.audio.set_speakers(speakers)))
}

/// What the sound is heard on now.
#[unsafe(no_mangle)]
pub extern "C" fn patchcue_speakers(audio: PatchcueAudio) -> PatchcueSpeakers {
    audio.read(|instance| Ok(instance.audio.speakers())).unwrap_or_default().into()
}

/// One of the system's outputs.
#[repr(C)]
#[cfg_attr(not(feature = "device"), allow(dead_code))]
pub struct PatchcueDevice {
    /// What to choose it by, and to keep in the game's options.
    id: *const c_char,
    name: *const c_char,
    channels: u32,
    is_default: bool,
}

/// As `PatchcueTextCallback`, for a device.
pub type PatchcueDeviceCallback =
    Option<unsafe extern "C" fn(user: *mut c_void, device: *const PatchcueDevice)>;

/// Gives each of the system's outputs, or none in a build without the `device` feature. It waits for
/// the system's answer, so call it when a menu opens.
#[unsafe(no_mangle)]
#[cfg_attr(not(feature = "device"), expect(unused_variables))]
pub unsafe extern "C" fn patchcue_each_device(
    callback: PatchcueDeviceCallback,
    user: *mut c_void,
) -> PatchcueResult {
    guard(|| {
        let callback = required("callback", callback)?;
        #[cfg(feature = "device")]
        for device in patchcue::Audio::devices()? {
            let id = crate::result::c_string(&device.id);
            let name = crate::result::c_string(&device.name);
            let device = PatchcueDevice {
                id: id.as_ptr(),
                name: name.as_ptr(),
                channels: device.channels as u32,
                is_default: device.is_default,
            };
            // SAFETY: the host gave this function for this purpose.
            unsafe { callback(user, &device) };
        }
        Ok(())
    })
}

/// Moves the sound to the output with this id, or with null to the default. While that output is
/// missing, the default plays. It does nothing to an audio that the host pulls.
#[unsafe(no_mangle)]
#[cfg_attr(not(feature = "device"), expect(unused_variables))]
pub unsafe extern "C" fn patchcue_set_device(audio: PatchcueAudio, id: *const c_char) -> PatchcueResult {
    audio.call(|instance| {
        // SAFETY: the pointer is null or valid.
        let id = unsafe { optional_text("id", id) }?;
        #[cfg(feature = "device")]
        instance.audio.set_device(id);
        Ok(())
    })
}
