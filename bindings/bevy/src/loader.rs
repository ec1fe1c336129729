use std::collections::{BTreeSet, HashMap};
use std::io;
use std::sync::{Arc, mpsc};

use bevy_asset::io::Reader;
use bevy_asset::{AssetLoader, AssetPath, LoadContext};
use bevy_ecs::error::BevyError;
use bevy_reflect::TypePath;
use patchcue::graph::{Compiler, RonFile, decode_long_text, path_beside};
use patchcue::{Bank, Mixer, Report, Settings};

use crate::Patch;
use crate::asset::Content;

/// Each file's bytes, or the reason that there are none.
type Fetched = HashMap<String, Result<Arc<[u8]>, String>>;

#[derive(TypePath)]
pub(crate) struct PatchLoader {
    settings: Settings,
}

impl PatchLoader {
    pub fn new(settings: &Settings) -> Self {
        Self { settings: settings.clone() }
    }

    /// Also gives the files that it asked for and that have not been fetched.
    fn compile(
        &self,
        path: &str,
        is_mixer: bool,
        fetched: Fetched,
    ) -> (Result<Content, Report>, BTreeSet<String>) {
        let (want, wanted) = mpsc::channel();
        let bank = Bank::reader("", [path], move |path| match fetched.get(path) {
            Some(file) => {
                file.as_deref().map(<[u8]>::to_vec).map_err(|cause| io::Error::other(cause.clone()))
            }
            None => {
                _ = want.send(path.to_owned());
                Err(io::ErrorKind::NotFound.into())
            }
        });
        let compiled = if is_mixer {
            Mixer::load(&self.settings, &bank, path).map(Content::Mixer)
        } else {
            let compiler = Compiler::new(&self.settings.registry, &bank, self.settings.rate);
            compiler.load(path).map(|plan| Content::Cue(Arc::new(plan)))
        };
        (compiled, wanted.try_iter().collect())
    }
}

impl AssetLoader for PatchLoader {
    type Asset = Patch;
    type Settings = ();
    type Error = BevyError;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        _: &(),
        context: &mut LoadContext<'_>,
    ) -> Result<Patch, BevyError> {
        let asset = context.path().clone();
        let path = path_beside("", &asset.path().to_string_lossy());
        let mut bytes = Vec::new();
        reader.read_to_end(&mut bytes).await?;
        let kind = RonFile { file: &path, text: &decode_long_text(&bytes, &path).unwrap_or_default() }
            .kind()
            .to_owned();
        let is_patch = kind == "Patch" || kind == "Preset";
        let is_mixer = !is_patch && asset.path().file_stem().is_some_and(|stem| stem == "mixer");
        // An error fails a whole `load_folder`, so it is kept for a file that says it is ours.
        let is_ours = is_patch || (is_mixer && kind == "Mixer");
        let mut fetched = Fetched::from([(path.clone(), Ok(bytes.into()))]);
        // The compiler cannot await a file, so each round fetches those that the last one lacked.
        loop {
            let (compiled, wanted) = self.compile(&path, is_mixer, fetched.clone());
            if wanted.is_empty() {
                let stem = path.strip_suffix(".ron").or(path.strip_suffix(".RON")).unwrap_or(&path);
                let name = AssetPath::from_path(stem.as_ref()).with_source(asset.source()).to_string();
                let content = if is_ours { compiled? } else { compiled.unwrap_or_else(Content::Other) };
                return Ok(Patch { name, content });
            }
            for file in wanted {
                let named =
                    AssetPath::from_path_buf(file.clone().into()).with_source(asset.source().clone_owned());
                // This also makes a save of that file reload the patch.
                let bytes = context.read_asset_bytes(named).await;
                fetched.insert(file, bytes.map(Arc::from).map_err(|error| error.to_string()));
            }
        }
    }

    fn extensions(&self) -> &[&str] {
        &["ron", "RON"]
    }
}
