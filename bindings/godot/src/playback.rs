use std::sync::Arc;

use godot::classes::native::AudioFrame;
use godot::classes::{AudioStreamPlayback, IAudioStreamPlayback};
use godot::meta::conv::RawPtr;
use godot::prelude::*;
use patchcue::Error;

use crate::controls::{self, Controls};
use crate::output::Output;
use crate::parameters::{self, SEED, Value};
use crate::patch::Patch;
use crate::slips;

/// To start part of the way in, all before that is rendered, while the caller waits.
const MAX_START_SECONDS: f64 = 60.0;

/// One play of an [AudioStreamPatchcue], from the player's `get_stream_playback()`.
#[derive(GodotClass)]
#[class(base = AudioStreamPlayback, no_init, tool)]
pub struct AudioStreamPlaybackPatchcue {
    output: Option<Output>,
    /// Its key among the controls.
    id: Option<InstanceId>,
    base: Base<AudioStreamPlayback>,
}

impl AudioStreamPlaybackPatchcue {
    pub fn of(patch: Arc<Patch>) -> Gd<Self> {
        let mut playback = Gd::from_init_fn(|base| Self { output: None, id: None, base });
        let id = playback.instance_id();
        controls::add(id, patch);
        playback.bind_mut().id = Some(id);
        playback
    }

    fn control<T>(this: &Gd<Self>, call: impl FnOnce(&mut Controls) -> Result<T, Error>) -> Option<T> {
        controls::with(this.instance_id(), call)
    }
}

#[godot_api]
impl AudioStreamPlaybackPatchcue {
    /// Sets a parameter of this play alone: to a number, to the name of a choice, or with `null` to
    /// the patch's default.
    #[func(gd_self)]
    fn set_param(this: Gd<Self>, name: String, value: Variant) {
        Self::control(&this, |controls| controls.set(&name, Value::of(&name, &value)?, None));
    }

    /// Moves a parameter in a straight line over `seconds`, on the audio thread.
    #[func(gd_self)]
    fn glide_param(this: Gd<Self>, name: String, value: Variant, seconds: f32) {
        Self::control(&this, |controls| controls.set(&name, Value::of(&name, &value)?, Some(seconds)));
    }

    /// Fires one of the patch's triggers, with a velocity up to 1.
    #[func(gd_self)]
    fn trigger(this: Gd<Self>, name: String, #[opt(default = 1.0)] velocity: f32) {
        Self::control(&this, |controls| controls.voice()?.trigger(&name, velocity));
    }

    /// Lets go: the patch's `release` segments run, its tails ring out, and the player emits `finished`.
    #[func(gd_self)]
    fn release(this: Gd<Self>) {
        Self::control(&this, |controls| controls.voice().map(|voice| voice.release()));
    }

    /// The value of the player's `parameters/patchcue/seed` that gives this sound again.
    #[func(gd_self)]
    fn get_seed(this: Gd<Self>) -> i64 {
        Self::control(&this, |controls| Ok(controls.voice()?.seed().cast_signed())).unwrap_or(0)
    }
}

#[godot_api]
impl IAudioStreamPlayback for AudioStreamPlaybackPatchcue {
    fn start(&mut self, from_seconds: f64) {
        let start = |controls: &mut Controls| match from_seconds > MAX_START_SECONDS {
            true => Err(Error::Invalid(format!("a play can start at most {MAX_START_SECONDS} seconds in"))),
            false => controls.start(),
        };
        self.output = self.id.and_then(|id| controls::with(id, start)).flatten();
        self.output.iter_mut().for_each(|output| output.skip(from_seconds));
    }

    fn seek(&mut self, seconds: f64) {
        self.start(seconds);
    }

    fn stop(&mut self) {
        self.output.iter_mut().for_each(Output::stop);
    }

    fn is_playing(&self) -> bool {
        self.output.as_ref().is_some_and(|output| !output.is_over())
    }

    fn get_loop_count(&self) -> i32 {
        0
    }

    #[func(gd_self)]
    fn get_playback_position(this: Gd<Self>) -> f64 {
        Self::control(&this, |controls| Ok(controls.position.get())).unwrap_or(0.0)
    }

    #[func(gd_self)]
    fn set_parameter(this: Gd<Self>, name: StringName, value: Variant) {
        let name = name.to_string();
        Self::control(&this, |controls| {
            if name == SEED {
                controls.seed = parameters::seed(&value)?;
            } else if controls.plan().params().contains_key(&name) {
                controls.set(&name, Value::of(&name, &value)?, None)?;
            } else if !value.is_nil() {
                // Not every other name is wrong: a player also passes on those of its earlier streams.
                slips::check(&name, &controls.plan())?;
            }
            Ok(())
        });
    }

    #[allow(unsafe_code, reason = "Godot hands over its buffer as a pointer")]
    unsafe fn mix_rawptr(&mut self, buffer: RawPtr<*mut AudioFrame>, rate_scale: f32, frames: i32) -> i32 {
        let Ok(frames @ 1..) = usize::try_from(frames) else { return 0 };
        // SAFETY: for this call Godot lends `frames` frames, each of which is two floats.
        let samples = unsafe { std::slice::from_raw_parts_mut(buffer.ptr().cast::<f32>(), 2 * frames) };
        audited(|| match &mut self.output {
            Some(output) => output.mix(samples, rate_scale) as i32,
            None => {
                samples.fill(0.0);
                0
            }
        })
    }
}

impl Drop for AudioStreamPlaybackPatchcue {
    fn drop(&mut self) {
        self.id.into_iter().for_each(controls::remove);
    }
}

#[cfg(not(feature = "audit"))]
fn audited(mix: impl FnOnce() -> i32) -> i32 {
    mix()
}

#[cfg(feature = "audit")]
fn audited(mix: impl FnOnce() -> i32) -> i32 {
    let frames = assert_no_alloc::assert_no_alloc(mix);
    if assert_no_alloc::violation_count() > 0 {
        assert_no_alloc::reset_violation_count();
        godot_error!("mixing allocated or freed memory");
    }
    frames
}
