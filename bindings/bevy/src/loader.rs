use std::collections::{BTreeSet, HashMap};
use std::io;
use std::sync::{Arc, mpsc};

use bevy_asset::io::Reader;
use bevy_asset::{AssetLoader, AssetPath, LoadContext};
use bevy_ecs::error::BevyError;
use bevy_reflect::TypePath;
use patchcue::graph::{Compiler, Plan, path_beside};
use patchcue::{Bank, Registry, Report, Settings};

use crate::Patch;

/// Each file's bytes, or the reason that there are none.
type Fetched = HashMap<String, Result<Arc<[u8]>, String>>;

#[derive(TypePath)]
pub(crate) struct PatchLoader {
    registry: Registry,
    rate: u32,
}

impl PatchLoader {
    pub fn new(settings: &Settings) -> Self {
        Self { registry: settings.registry.clone(), rate: settings.rate }
    }

    /// Also gives the files that it asked for and that have not been fetched.
    fn compile(&self, path: &str, fetched: Fetched) -> (Result<Plan, Report>, BTreeSet<String>) {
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
        (Compiler::new(&self.registry, &bank, self.rate).load(path), wanted.try_iter().collect())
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
        let mut fetched = Fetched::from([(path.clone(), Ok(bytes.into()))]);
        // The compiler cannot await a file, so each round fetches those that the last one lacked.
        loop {
            let (compiled, wanted) = self.compile(&path, fetched.clone());
            if wanted.is_empty() {
                let name = AssetPath::from_path(path.trim_end_matches(".ron").as_ref())
                    .with_source(asset.source())
                    .to_string();
                return Ok(Patch { name, plan: Arc::new(compiled?) });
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
        &["ron"]
    }
}
