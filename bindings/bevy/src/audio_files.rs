//! Bevy's `load_folder` fails on a file that has no loader, and a folder of patches holds their audio files.

use std::sync::LazyLock;

use bevy_asset::io::Reader;
use bevy_asset::{Asset, AssetLoader, AssetServer, LoadContext};
use bevy_ecs::error::BevyError;
use bevy_reflect::TypePath;
use bevy_tasks::futures::now_or_never;
use patchcue::graph::AUDIO_EXTENSIONS;

/// Bevy tells capitals apart, and recorders write them.
static IN_CAPITALS: LazyLock<[String; AUDIO_EXTENSIONS.len()]> =
    LazyLock::new(|| AUDIO_EXTENSIONS.map(str::to_uppercase));

/// Stands for an audio file in a loaded folder.
#[derive(Asset, TypePath)]
pub(crate) struct AudioFile;

/// Passes over an audio file. The patch that names it reads it.
#[derive(TypePath)]
pub(crate) struct SkipAudioFiles(Vec<&'static str>);

impl SkipAudioFiles {
    /// For the formats that have no loader yet. A loader that is added later comes before this one.
    pub fn new(server: &AssetServer) -> Self {
        let is_free = |extension: &&str| {
            now_or_never(server.get_asset_loader_with_extension(extension))
                .is_some_and(|found| found.is_err())
        };
        let extensions = AUDIO_EXTENSIONS.into_iter().chain(IN_CAPITALS.iter().map(String::as_str));
        Self(extensions.filter(is_free).collect())
    }
}

impl AssetLoader for SkipAudioFiles {
    type Asset = AudioFile;
    type Settings = ();
    type Error = BevyError;

    async fn load(
        &self,
        _: &mut dyn Reader,
        _: &(),
        _: &mut LoadContext<'_>,
    ) -> Result<AudioFile, BevyError> {
        Ok(AudioFile)
    }

    fn extensions(&self) -> &[&str] {
        &self.0
    }
}
