use std::sync::{Arc, Mutex};

use godot::classes::{AudioStream, AudioStreamPlayback, AudioStreamPlaylist, IAudioStream};
use godot::prelude::*;
use patchcue::graph::Plan;

use crate::patch::Patch;
use crate::playbacks::Playbacks;
use crate::{lock, parameters};

pub const CLASS: &str = "AudioStreamPatchcue";

/// A Patchcue patch or preset, as `load` gives it for a `.ron` file, or a cue of a [PatchcueBank].
///
/// Its parameters are the player's `parameters/` properties. Triggers and release are on its
/// [AudioStreamPlaybackPatchcue].
#[derive(GodotClass)]
#[class(base = AudioStream, init, tool)]
pub struct AudioStreamPatchcue {
    /// The path of the `.ron` file, or of a cue in a bank, as in `res://game.cues#pickup/heal`.
    #[var(get = get_file, set = set_file, usage_flags = [STORAGE])]
    file: PhantomVar<GString>,
    patch: Option<Arc<Patch>>,
    playbacks: Option<Mutex<Playbacks>>,
    base: Base<AudioStream>,
}

impl AudioStreamPatchcue {
    pub fn of(patch: Arc<Patch>) -> Gd<Self> {
        let mut stream = Self::new_gd();
        stream.bind_mut().set_patch(patch);
        stream
    }

    pub fn plan(&self) -> Option<Arc<Plan>> {
        self.patch.as_ref().map(|patch| patch.plan())
    }

    fn set_patch(&mut self, patch: Arc<Patch>) {
        patch.add_stream(self.base().instance_id());
        self.playbacks = Some(Playbacks::new(patch.clone()).into());
        self.patch = Some(patch);
        self.ask_tempo_and_length();
    }

    /// An `AudioStreamInteractive` asks for these on the audio thread, and an object's first call of a
    /// method allocates. Only Godot can ask for the tempo, which a playlist does to find its length.
    fn ask_tempo_and_length(&mut self) {
        let mut playlist = AudioStreamPlaylist::new_gd();
        playlist.set_stream_count(1);
        playlist.set_list_stream(0, &self.to_gd());
        let _lets_godot_call_back = self.base_mut();
        playlist.get_length();
    }
}

#[godot_api]
impl AudioStreamPatchcue {
    #[func]
    fn get_file(&self) -> GString {
        self.patch.as_ref().map_or("", |patch| patch.path()).into()
    }

    #[func]
    fn set_file(&mut self, path: GString) {
        if path.is_empty() {
            self.patch = None;
            self.playbacks = None;
            return;
        }
        match Patch::open(&path.to_string()) {
            Ok(patch) => self.set_patch(patch),
            Err(report) => godot_error!("{report}"),
        }
    }

    /// The names that [method AudioStreamPlaybackPatchcue.trigger] takes.
    #[func]
    fn get_triggers(&self) -> PackedStringArray {
        self.plan().iter().flat_map(|plan| plan.triggers()).map(GString::from).collect()
    }
}

#[godot_api]
impl IAudioStream for AudioStreamPatchcue {
    fn instantiate_playback(&self) -> Option<Gd<AudioStreamPlayback>> {
        Some(lock(self.playbacks.as_ref()?).lend().upcast())
    }

    fn get_stream_name(&self) -> GString {
        self.get_file()
    }

    /// Not known before it is played.
    fn get_length(&self) -> f64 {
        0.0
    }

    fn is_monophonic(&self) -> bool {
        false
    }

    fn get_parameter_list(&self) -> Array<AnyDictionary> {
        let properties = self.plan().map(|plan| parameters::describe(&plan)).unwrap_or_default();
        properties.into_iter().map(VarDictionary::upcast_any_dictionary).collect()
    }
}
