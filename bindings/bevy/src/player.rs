use bevy_asset::Handle;
use bevy_ecs::prelude::*;
use patchcue::{Grid, OwnedValue, ParamValue, Sound, Tempo};

use crate::Patch;

/// Plays a patch or a recording as soon as it has loaded, and gives the entity a [`Voice`](crate::Voice).
///
/// When the sound ends the entity is despawned, unless it is [kept](Self::keep_entity). To despawn it
/// or remove this stops the sound; to insert another plays that in its place.
#[derive(Component, Clone, Debug)]
#[must_use]
pub struct PatchPlayer {
    pub(crate) patch: Handle<Patch>,
    pub(crate) input: Option<Handle<Patch>>,
    /// The player that fades out as this fades in, and the seconds that takes.
    pub(crate) crossfade: Option<(Entity, f32)>,
    pub(crate) keeps_entity: bool,
    options: Vec<PlayOption>,
}

#[derive(Clone, Debug)]
enum PlayOption {
    Param(String, OwnedValue),
    Gain(f32),
    Pan(f32),
    Pitch(f32),
    Seed(u64),
    Bus(String),
    Send(String, f32),
    At(f64),
    On(Grid),
    From(f64),
    Looping,
    FadeIn(f32),
    Tempo(Tempo),
}

impl PatchPlayer {
    /// Plays the patch as it is.
    pub fn new(patch: Handle<Patch>) -> Self {
        Self { patch, input: None, crossfade: None, keeps_entity: false, options: Vec::new() }
    }

    /// Gives a parameter a number or a choice, from the first frame.
    pub fn with_param<'v>(self, param: &str, value: impl Into<ParamValue<'v>>) -> Self {
        let value: ParamValue = value.into();
        self.with(PlayOption::Param(param.into(), value.into()))
    }

    /// Linear, from 0 to 1,000.
    pub fn with_gain(self, gain: f32) -> Self {
        self.with(PlayOption::Gain(gain))
    }

    /// From -1 for left to 1 for right.
    pub fn with_pan(self, pan: f32) -> Self {
        self.with(PlayOption::Pan(pan))
    }

    /// Up to 24 semitones either way.
    pub fn with_pitch(self, semitones: f32) -> Self {
        self.with(PlayOption::Pitch(semitones))
    }

    /// The same seed gives the same sound. Without one, each play differs.
    pub fn with_seed(self, seed: u64) -> Self {
        self.with(PlayOption::Seed(seed))
    }

    /// Plays it on this bus, in place of the one that its patch names.
    pub fn with_bus(self, name: &str) -> Self {
        self.with(PlayOption::Bus(name.into()))
    }

    /// Starts it at a time on the [audio clock](patchcue::Audio::now).
    pub fn at(self, time: f64) -> Self {
        self.with(PlayOption::At(time))
    }

    /// Starts it on the tempo clock's next line after it has loaded, or at once if there is no tempo.
    pub fn on(self, grid: Grid) -> Self {
        self.with(PlayOption::On(grid))
    }

    /// Also sends it to this bus, at a linear gain. It can have four sends.
    pub fn with_send(self, bus: &str, gain: f32) -> Self {
        self.with(PlayOption::Send(bus.into(), gain))
    }

    /// Feeds a recording to the patch's `Input` node, as for a radio.
    pub fn with_input(self, recording: Handle<Patch>) -> Self {
        Self { input: Some(recording), ..self }
    }

    /// Starts so many seconds into its recording.
    pub fn starting_from(self, seconds: f64) -> Self {
        self.with(PlayOption::From(seconds))
    }

    /// Repeats its recording until it is released: by the file's loop points, or else whole.
    pub fn looping(self) -> Self {
        self.with(PlayOption::Looping)
    }

    /// Has the tempo clock follow it from its start.
    pub fn with_tempo(self, tempo: Tempo) -> Self {
        self.with(PlayOption::Tempo(tempo))
    }

    /// Fades it in, at equal power with a fade out of the same length.
    pub fn fade_in(self, seconds: f32) -> Self {
        self.with(PlayOption::FadeIn(seconds))
    }

    /// Fades it in, and from the same frame fades out and ends the player on another entity.
    pub fn crossfade_from(self, old: Entity, seconds: f32) -> Self {
        Self { crossfade: Some((old, seconds)), ..self.fade_in(seconds) }
    }

    /// When the sound ends, removes only this and the voice. For an entity that is more than a sound.
    pub fn keep_entity(self) -> Self {
        Self { keeps_entity: true, ..self }
    }

    fn with(mut self, option: PlayOption) -> Self {
        self.options.push(option);
        self
    }

    pub(crate) fn prepare<'a>(&self, sound: Sound<'a>) -> Sound<'a> {
        self.options.iter().fold(sound, |sound, option| match option {
            PlayOption::Param(param, value) => sound.set(param, value),
            PlayOption::Gain(gain) => sound.gain(*gain),
            PlayOption::Pan(pan) => sound.pan(*pan),
            PlayOption::Pitch(semitones) => sound.pitch(*semitones),
            PlayOption::Seed(seed) => sound.seed(*seed),
            PlayOption::Bus(name) => sound.bus(name),
            PlayOption::At(time) => sound.at(*time),
            PlayOption::Send(bus, gain) => sound.send(bus, *gain),
            PlayOption::On(grid) => sound.on(*grid),
            PlayOption::From(seconds) => sound.from(*seconds),
            PlayOption::Looping => sound.looping(),
            PlayOption::FadeIn(seconds) => sound.fade_in(*seconds),
            PlayOption::Tempo(tempo) => sound.tempo(*tempo),
        })
    }
}
