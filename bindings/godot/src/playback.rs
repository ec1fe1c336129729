use std::sync::Arc;

use godot::classes::native::AudioFrame;
use godot::classes::{AudioStreamPlayback, IAudioStreamPlayback};
use godot::meta::conv::RawPtr;
use godot::prelude::*;
use patchcue::graph::Plan;
use patchcue::{Error, Player};

use crate::audit;
use crate::controls::{self, Controls};
use crate::output::{Output, Position};
use crate::patch::Patch;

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
    pub fn of(patch: &Arc<Patch>, plan: Arc<Plan>) -> Gd<Self> {
        let mut playback = Gd::from_init_fn(|base| Self { output: None, id: None, base });
        Self::call_each_method(playback.clone().upcast());

        let id = playback.instance_id();
        let rate = plan.rate();
        let position = Arc::<Position>::default();
        let (player, handle) = Player::new(plan, patch.picks());
        controls::add(id, patch.clone(), handle, position.clone());
        let mut this = playback.bind_mut();
        this.id = Some(id);
        this.output = Some(Output::new(player, rate, position));
        drop(this);
        playback
    }

    /// An object's first call of a method looks that up by name, which allocates. So these calls
    /// are made here, while it is still empty, and not first on the audio thread.
    fn call_each_method(mut playback: Gd<AudioStreamPlayback>) {
        playback.start();
        playback.seek();
        playback.mix_audio(1.0, 1);
        playback.is_playing();
        playback.get_playback_position();
        playback.get_loop_count();
        playback.stop();
    }

    /// Makes it as good as new.
    pub fn reset(&mut self) {
        if let Some(output) = &mut self.output {
            output.reset();
        }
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
    fn set_param(this: Gd<Self>, name: StringName, value: Variant) {
        Self::control(&this, |controls| controls.set(name, &value, 0.0));
    }

    /// Moves a parameter in a straight line over `seconds`, on the audio thread.
    #[func(gd_self)]
    fn glide_param(this: Gd<Self>, name: StringName, value: Variant, seconds: f32) {
        Self::control(&this, |controls| controls.set(name, &value, seconds));
    }

    /// Fires one of the patch's triggers, with a velocity up to 1.
    #[func(gd_self)]
    fn trigger(this: Gd<Self>, name: String, #[opt(default = 1.0)] velocity: f32) {
        Self::control(&this, |controls| controls.handle.trigger(&name, velocity));
    }

    /// Lets go: the patch's `release` segments run, its tails ring out, and the player emits `finished`.
    #[func(gd_self)]
    fn release(this: Gd<Self>) {
        Self::control(&this, |controls| {
            controls.handle.release();
            Ok(())
        });
    }

    /// The value of the player's `parameters/patchcue/seed` that gives this sound again.
    #[func(gd_self)]
    fn get_seed(this: Gd<Self>) -> i64 {
        Self::control(&this, |controls| Ok(controls.handle.seed().cast_signed())).unwrap_or(0)
    }
}

#[godot_api]
impl IAudioStreamPlayback for AudioStreamPlaybackPatchcue {
    fn start(&mut self, from_seconds: f64) {
        if from_seconds > MAX_START_SECONDS {
            self.stop();
            let error = Error::Invalid(format!("a play can start at most {MAX_START_SECONDS} seconds in"));
            self.id.and_then(|id| controls::with::<()>(id, |_| Err(error)));
        } else if let Some(output) = &mut self.output {
            audit::watch(|| output.start(from_seconds));
        }
    }

    fn seek(&mut self, seconds: f64) {
        self.start(seconds);
    }

    fn stop(&mut self) {
        if let Some(output) = &mut self.output {
            output.stop();
        }
    }

    fn is_playing(&self) -> bool {
        self.output.as_ref().is_some_and(Output::is_playing)
    }

    fn get_loop_count(&self) -> i32 {
        0
    }

    #[func(gd_self)]
    fn get_playback_position(this: Gd<Self>) -> f64 {
        controls::position(this.instance_id())
    }

    #[func(gd_self)]
    fn set_parameter(this: Gd<Self>, name: StringName, value: Variant) {
        Self::control(&this, |controls| controls.set_property(name, &value));
    }

    #[allow(unsafe_code, reason = "Godot hands over its buffer as a pointer")]
    unsafe fn mix_rawptr(&mut self, buffer: RawPtr<*mut AudioFrame>, rate_scale: f32, frames: i32) -> i32 {
        let Ok(frames @ 1..) = usize::try_from(frames) else { return 0 };
        // SAFETY: for this call Godot lends `frames` frames, each of which is two floats.
        let samples = unsafe { std::slice::from_raw_parts_mut(buffer.ptr().cast::<f32>(), 2 * frames) };
        match &mut self.output {
            Some(output) => audit::watch(|| output.mix(samples, rate_scale)) as i32,
            None => {
                samples.fill(0.0);
                0
            }
        }
    }
}

impl Drop for AudioStreamPlaybackPatchcue {
    fn drop(&mut self) {
        if let Some(id) = self.id {
            controls::remove(id);
        }
    }
}
