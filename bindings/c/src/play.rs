//! Starting a voice.

use std::ffi::c_char;
use std::mem::offset_of;
use std::ptr::null;

use patchcue::{ParamValue, Sound};

use crate::arguments::{array, give, optional_text, text};
use crate::handles::{Instance, PatchcueAudio, PatchcueVoice};
use crate::music::PatchcueTempo;
use crate::options::{Options, read_options};
use crate::result::{Failure, PatchcueResult};
use crate::when::{PATCHCUE_NOW, grid, time};

/// A place in metres, or a direction.
#[repr(C)]
#[derive(Clone, Copy, Default, PartialEq)]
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

/// A bus that also gets a play, at a linear gain.
#[repr(C)]
pub struct PatchcueSend {
    bus: *const c_char,
    gain: f32,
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
    /// The direction that it faces, for its patch's cone. With no length, it has no cone.
    facing: PatchcueVector,
    /// From 0 for a clear path to 1 for a thick wall.
    occlusion: f32,
    /// Up to four.
    sends: *const PatchcueSend,
    send_count: usize,
    /// A recording that feeds the patch's `Input` node, or null.
    input: *const c_char,
    /// How many seconds into its recording it starts.
    from: f64,
    /// Whether its recording repeats until it is released: by the file's loop points, or else whole.
    is_looping: bool,
    has_tempo: bool,
    /// The seconds over which it fades in, at equal power.
    fade_in: f32,
    /// A voice that fades out meanwhile and then ends, or zero.
    crossfade_from: PatchcueVoice,
    /// With `has_tempo`, the tempo clock follows this play from its start.
    tempo: PatchcueTempo,
    /// If `at` is a line of the tempo clock, it is the first from this time on.
    not_before: f64,
}

/// The play that null stands for: now, as the patch is, and different every time.
#[unsafe(no_mangle)]
pub extern "C" fn patchcue_default_play_2() -> PatchcuePlay {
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
        facing: PatchcueVector::default(),
        occlusion: 0.0,
        sends: null(),
        send_count: 0,
        input: null(),
        from: 0.0,
        is_looping: false,
        has_tempo: false,
        fade_in: 0.0,
        crossfade_from: PatchcueVoice::default(),
        tempo: PatchcueTempo::default(),
        not_before: PATCHCUE_NOW,
    }
}

impl Options for PatchcuePlay {
    const MAKER: &str = "patchcue_default_play";
    const FIRST_SIZE: usize = offset_of!(Self, has_seed) + size_of::<bool>();

    fn defaults() -> Self {
        patchcue_default_play_2()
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
        let play = read_options(play)?;
        let sound = instance.audio.sound(text("cue", cue)?);
        let sound = play.time(instance, play.place(play.shape(sound)?)?)?;
        // Kept even if the caller has no use for it, since an event may name it.
        give(voice, instance.keep(sound.play()?));
        Ok(())
    })
}

impl PatchcuePlay {
    /// Gives a sound what it plays. Each pointer must be null or valid.
    unsafe fn shape<'a>(&self, mut sound: Sound<'a>) -> Result<Sound<'a>, Failure> {
        // SAFETY: the caller's rule is the same.
        unsafe {
            for value in array("values", self.values, self.value_count)? {
                let choice = optional_text("choice", value.choice)?;
                let given = choice.map_or(ParamValue::Number(value.number), ParamValue::Choice);
                sound = sound.set(text("param", value.param)?, given);
            }
            if let Some(recording) = optional_text("input", self.input)? {
                sound = sound.input(recording);
            }
        }
        if self.has_seed {
            sound = sound.seed(self.seed);
        }
        if self.is_looping {
            sound = sound.looping();
        }
        Ok(sound.gain(self.gain).pitch(self.pitch).from(self.from))
    }

    /// Gives a sound its way to the listener. Each pointer must be null or valid.
    unsafe fn place<'a>(&self, mut sound: Sound<'a>) -> Result<Sound<'a>, Failure> {
        // SAFETY: the caller's rule is the same.
        unsafe {
            if let Some(bus) = optional_text("bus", self.bus)? {
                sound = sound.bus(bus);
            }
            for send in array("sends", self.sends, self.send_count)? {
                sound = sound.send(text("bus", send.bus)?, send.gain);
            }
        }
        if self.has_position {
            sound = sound.position(self.position);
        }
        if self.has_velocity {
            sound = sound.velocity(self.velocity);
        }
        if self.facing != PatchcueVector::default() {
            sound = sound.facing(self.facing);
        }
        Ok(sound.pan(self.pan).occlusion(self.occlusion))
    }

    /// Gives a sound its start, and its part in the music.
    fn time<'a>(&self, instance: &Instance, mut sound: Sound<'a>) -> Result<Sound<'a>, Failure> {
        if let Some(time) = time(self.at.max(self.not_before)) {
            sound = sound.at(time);
        }
        if let Some(grid) = grid(self.at) {
            sound = sound.on(grid);
        }
        if self.has_tempo {
            sound = sound.tempo(self.tempo.into());
        }
        Ok(match instance.handle("crossfade_from", self.crossfade_from)? {
            Some(old) => sound.crossfade_from(&old, self.fade_in),
            None => sound.fade_in(self.fade_in),
        })
    }
}
