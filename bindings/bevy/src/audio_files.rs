//! Loads an audio file as a cue. As Bevy's own audio does, it holds the file's bytes and decodes them as they play.

use std::sync::LazyLock;

use bevy_asset::io::Reader;
use bevy_asset::{AssetLoader, AssetPath, LoadContext};
use bevy_ecs::error::BevyError;
use bevy_reflect::TypePath;
use patchcue::graph::{AUDIO_EXTENSIONS, Diagnostic, Place};

use crate::Patch;
use crate::asset::{Content, cue_name};

/// Bevy tells capitals apart, and recorders write them.
static IN_CAPITALS: LazyLock<[String; AUDIO_EXTENSIONS.len()]> =
    LazyLock::new(|| AUDIO_EXTENSIONS.map(str::to_uppercase));

#[derive(TypePath)]
pub(crate) struct RecordingLoader {
    extensions: Vec<&'static str>,
}

impl RecordingLoader {
    pub fn new() -> Self {
        Self {
            extensions: AUDIO_EXTENSIONS.into_iter().chain(IN_CAPITALS.iter().map(String::as_str)).collect(),
        }
    }
}

impl AssetLoader for RecordingLoader {
    type Asset = Patch;
    type Settings = ();
    type Error = BevyError;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        _: &(),
        context: &mut LoadContext<'_>,
    ) -> Result<Patch, BevyError> {
        let mut bytes = Vec::new();
        reader.read_to_end(&mut bytes).await?;
        bytes.shrink_to_fit();
        let path = context.path().clone();
        // An error would fail a whole `load_folder`.
        let content = open(bytes).unwrap_or_else(|cause| {
            tracing::warn!("{path} is no cue: {cause}");
            Content::Other(Diagnostic::new(path.to_string(), Place::File, cause).into())
        });

        let extension = path.path().extension().unwrap_or_default().to_string_lossy();
        let mut name = cue_name(&path);
        if has_namesake(&path, &extension, context).await {
            name = format!("{name}.{extension}");
        }
        Ok(Patch { name, content })
    }

    fn extensions(&self) -> &[&str] {
        &self.extensions
    }
}

#[cfg(feature = "decode")]
fn open(bytes: Vec<u8>) -> Result<Content, String> {
    let recording = patchcue::Recording::open(patchcue::graph::opener_of_bytes(std::sync::Arc::new(bytes)))?;
    Ok(Content::Recording(recording.into()))
}

#[cfg(not(feature = "decode"))]
fn open(_: Vec<u8>) -> Result<Content, String> {
    Err("this build lacks the `decode` feature of `patchcue-bevy`".into())
}

/// Whether a patch or another audio file beside it would have the same name. Not every source can list a folder.
async fn has_namesake(path: &AssetPath<'_>, extension: &str, context: &mut LoadContext<'_>) -> bool {
    for other in ["ron"].into_iter().chain(AUDIO_EXTENSIONS) {
        let beside = AssetPath::from_path_buf(path.path().with_extension(other));
        let beside = beside.with_source(path.source().clone_owned());
        if !other.eq_ignore_ascii_case(extension) && context.read_asset_bytes(beside).await.is_ok() {
            return true;
        }
    }
    false
}
