//! Patchcue as a Bevy plugin: patches and audio files are assets that reload when saved, and emitters follow their
//! `Transform`.
//!
//! ```
//! # use bevy_asset::AssetServer;
//! # use bevy_ecs::prelude::*;
//! # use bevy_transform::prelude::*;
//! use patchcue_bevy::{Emitter, PatchPlayer, Voice};
//!
//! fn start(mut commands: Commands, assets: Res<AssetServer>) {
//!     let engine = PatchPlayer::new(assets.load("engine.ron")).with_param("rpm", 900);
//!     commands.spawn((engine, Emitter, Transform::from_xyz(30.0, 0.0, 5.0)));
//! }
//!
//! fn rev(engine: Single<&Voice>) -> Result {
//!     Ok(engine.set("rpm", 4000)?)
//! }
//! ```

mod asset;
mod audio_files;
mod bank;
mod events;
#[cfg(feature = "compiler")]
mod loader;
mod player;
mod space;
mod voice;

use std::ops::Deref;

pub use asset::Patch;
pub use bank::PatchBank;
use bevy_app::{App, Plugin, PostUpdate};
use bevy_asset::{AssetApp, AssetEventSystems};
use bevy_ecs::prelude::*;
use bevy_transform::TransformSystems;
pub use events::AudioEvent;
pub use patchcue;
use patchcue::Audio;
pub use player::PatchPlayer;
pub use space::{Directional, DopplerVelocity, Emitter, Jumped, Listener, Occlusion};
pub use voice::{Voice, VoiceEnded};

/// Add it after Bevy's `AssetPlugin`. With the `device` feature, the default plays on the sound device.
pub struct PatchcuePlugin {
    audio: Audio,
}

impl PatchcuePlugin {
    /// Plays on an [`Audio`] with the game's own settings, or on one whose samples the game pulls.
    pub fn new(audio: Audio) -> Self {
        Self { audio }
    }
}

#[cfg(feature = "device")]
impl Default for PatchcuePlugin {
    fn default() -> Self {
        Self::new(Audio::start())
    }
}

impl Plugin for PatchcuePlugin {
    fn build(&self, app: &mut App) {
        let systems = (
            asset::install,
            space::move_listener,
            voice::end,
            voice::start,
            events::forward,
            space::move_emitters,
            space::give_velocities,
            space::turn_emitters,
            space::occlude,
            space::forget_jumps,
        );
        app.insert_resource(Patchcue(self.audio.clone()))
            .init_asset::<Patch>()
            .init_asset::<PatchBank>()
            .register_asset_loader(bank::BankLoader::new(self.audio.settings()))
            .register_asset_loader(audio_files::RecordingLoader::new())
            .add_message::<AudioEvent>()
            .configure_sets(
                PostUpdate,
                PatchcueSystems.after(TransformSystems::Propagate).after(AssetEventSystems),
            )
            .add_systems(PostUpdate, systems.chain().in_set(PatchcueSystems));
        #[cfg(feature = "compiler")]
        app.register_asset_loader(loader::PatchLoader::new(self.audio.settings()));
    }
}

/// The whole runtime, for buses, global parameters, the clock and plays that need no entity.
#[derive(Resource, Clone, Debug)]
pub struct Patchcue(Audio);

impl Deref for Patchcue {
    type Target = Audio;

    fn deref(&self) -> &Audio {
        &self.0
    }
}

/// Holds the live link open, so that the editor can connect. Remove it to close the link.
///
/// ```no_run
/// # use bevy_ecs::prelude::*;
/// use patchcue_bevy::patchcue::live::Link;
/// use patchcue_bevy::{LiveLink, Patchcue};
///
/// fn open_link(mut commands: Commands, audio: Res<Patchcue>) -> Result {
///     commands.insert_resource(LiveLink(Link::open(&audio)?));
///     Ok(())
/// }
/// ```
#[cfg(feature = "link")]
#[derive(Resource, Debug)]
pub struct LiveLink(pub patchcue::live::Link);

/// The systems that start, move and end voices. They run in `PostUpdate`, after transforms propagate.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub struct PatchcueSystems;
