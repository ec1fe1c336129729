//! Starting a voice.

use std::ffi::c_char;
use std::ptr::null;

use patchcue::ParamValue;

use crate::arguments::{PATCHCUE_NOW, array, give, optional_text, options, text, time};
use crate::handles::{PatchcueAudio, PatchcueVoice};
use crate::result::PatchcueResult;

/// A place in metres, or a direction.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct PatchcueVector {
    x: f32,
    y: f32,
    z: f32,
}

impl From<PatchcueVector> for [f32; 3] {
    fn from(PatchcueVector { x, y, z }: PatchcueVector) -> Self {
        [x, y, z]
    }
}

/// A parameter's value from the first frame of a play.
#[repr(C)]
pub struct PatchcueValue {
    param: *const c_char,
    number: f32,
    /// The name of a choice, in place of the number; or null.
    choice: *const c_char,
}

/// How a play starts. Start from `patchcue_default_play`.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct PatchcuePlay {
    /// The size of this struct.
    size: u32,
    /// Linear, from 0 to 1,000.
    gain: f32,
    /// From -1 for left to 1 for right.
    pan: f32,
    /// Up to 24 semitones either way. As a tape's speed does, it changes times too.
    pitch: f32,
    at: f64,
    /// With `has_seed`, the same seed gives the same sound.
    seed: u64,
    /// A bus in place of the one that the patch names, or null.
    bus: *const c_char,
    values: *const PatchcueValue,
    value_count: usize,
    /// With `has_position`, where it is in the world.
    position: PatchcueVector,
    has_position: bool,
    has_seed: bool,
    has_velocity: bool,
    /// With `has_velocity`, its velocity in metres a second, for Doppler shift.
    velocity: PatchcueVector,
}

/// The play that null stands for: now, as the patch is, and different every time.
#[unsafe(no_mangle)]
pub extern "C" fn patchcue_default_play() -> PatchcuePlay {
    PatchcuePlay {
        size: size_of::<PatchcuePlay>() as u32,
        gain: 1.0,
        pan: 0.0,
        pitch: 0.0,
        at: PATCHCUE_NOW,
        seed: 0,
        bus: null(),
        values: null(),
        value_count: 0,
        position: PatchcueVector::default(),
        has_position: false,
        has_seed: false,
        has_velocity: false,
        velocity: PatchcueVector::default(),
    }
}

/// Plays a cue. `play` and `voice` may be null. After a failure the voice is zero.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn patchcue_play(
    audio: PatchcueAudio,
    cue: *const c_char,
    play: *const PatchcuePlay,
    voice: *mut PatchcueVoice,
) -> PatchcueResult {
    // SAFETY: the pointer is null or valid.
    unsafe { give(voice, PatchcueVoice::default()) };
    // SAFETY: each pointer is null or valid, those in the play too.
    audio.call(|instance| unsafe {
        let play = options(play, "patchcue_default_play")?.unwrap_or(patchcue_default_play());
        let mut sound =
            instance.audio.sound(text("cue", cue)?).gain(play.gain).pan(play.pan).pitch(play.pitch);
        for value in array("values", play.values, play.value_count)? {
            let choice = optional_text("choice", value.choice)?;
            let given = choice.map_or(ParamValue::Number(value.number), ParamValue::Choice);
            sound = sound.set(text("param", value.param)?, given);
        }
        if let Some(time) = time(play.at) {
            sound = sound.at(time);
        }
        if let Some(bus) = optional_text("bus", play.bus)? {
            sound = sound.bus(bus);
        }
        if play.has_position {
            sound = sound.position(play.position);
        }
        if play.has_velocity {
            sound = sound.velocity(play.velocity);
        }
        if play.has_seed {
            sound = sound.seed(play.seed);
        }
        let handle = sound.play()?;
        if !voice.is_null() {
            give(voice, instance.keep(handle));
        }
        Ok(())
    })
}
