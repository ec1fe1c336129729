//! Bevy's `load_folder` fails on a file that has no loader, and a folder of patches holds their audio files.

use bevy_asset::io::Reader;
use bevy_asset::{Asset, AssetLoader, AssetServer, LoadContext};
use bevy_ecs::error::BevyError;
use bevy_reflect::TypePath;
use bevy_tasks::futures::now_or_never;

const EXTENSIONS: [&str; 16] = [
    "wav", "WAV", "flac", "FLAC", "ogg", "OGG", "oga", "OGA", "opus", "OPUS", "mp3", "MP3", "aif", "AIF",
    "aiff", "AIFF",
];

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
        Self(EXTENSIONS.into_iter().filter(is_free).collect())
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
