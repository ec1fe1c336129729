//! Compiles a `.ron` file. The compiler cannot await a file, so all that it will read is fetched first.

use std::collections::{BTreeSet, HashMap};
use std::io;
use std::sync::Arc;

use bevy_asset::io::Reader;
use bevy_asset::{AssetLoader, AssetPath, LoadContext};
use bevy_ecs::error::BevyError;
use bevy_reflect::TypePath;
use patchcue::graph::{Compiler, RonFile, decode_long_text, path_beside};
use patchcue::{Bank, Mixer, Project, Report, Settings};

use crate::Patch;
use crate::asset::{Content, cue_name};

#[derive(TypePath)]
pub(crate) struct PatchLoader {
    settings: Settings,
}

/// One file that is being loaded.
struct Job<'a> {
    settings: &'a Settings,
    path: String,
    is_mixer: bool,
    /// Each file's bytes, or the reason that there are none.
    fetched: HashMap<String, Result<Arc<[u8]>, String>>,
}

impl PatchLoader {
    pub fn new(settings: &Settings) -> Self {
        Self { settings: settings.clone() }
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
        let path = path_beside("", &context.path().path().to_string_lossy());
        let mut bytes = Vec::new();
        reader.read_to_end(&mut bytes).await?;
        let text = decode_long_text(&bytes, &path).unwrap_or_default();
        let kind = RonFile { file: &path, text: &text }.kind().to_owned();
        let is_patch = kind == "Patch" || kind == "Preset";
        let is_mixer = !is_patch && context.path().path().file_stem().is_some_and(|stem| stem == "mixer");
        // An error fails a whole `load_folder`, so it is kept for a file that says it is ours.
        let is_ours = is_patch || (is_mixer && kind == "Mixer");

        let fetched = HashMap::from([(path.clone(), Ok(bytes.into()))]);
        let mut job = Job { settings: &self.settings, path, is_mixer, fetched };
        job.fetch_all(context).await;
        let content = match job.compile() {
            // The names of cues begin with their source, unless that is the default.
            Ok(Content::Mixer(mixer)) => {
                let source = AssetPath::from("").with_source(context.path().source()).to_string();
                Content::Mixer(mixer.for_cues_under(&source))
            }
            Err(report) if !is_ours => Content::Other(report),
            compiled => compiled?,
        };
        Ok(Patch { name: cue_name(context.path()), content })
    }

    fn extensions(&self) -> &[&str] {
        &["ron", "RON"]
    }
}

impl Job<'_> {
    /// Each round goes one subpatch deeper.
    async fn fetch_all(&mut self, context: &mut LoadContext<'_>) {
        loop {
            let missing = self.missing();
            if missing.is_empty() {
                return;
            }
            for file in missing {
                let source = context.path().source().clone_owned();
                let asset = AssetPath::from_path_buf(file.clone().into()).with_source(source);
                // This also makes a save of that file reload the patch.
                let bytes = context.read_asset_bytes(asset).await;
                self.fetched.insert(file, bytes.map(Arc::from).map_err(|error| error.to_string()));
            }
        }
    }

    /// The files that those fetched so far name, and that have not been fetched.
    fn missing(&self) -> BTreeSet<String> {
        let project = self.project();
        let needed = if self.is_mixer {
            project.files_of_mixer(&self.settings.registry, &self.path)
        } else {
            project.files_of_patch(&self.settings.registry, &self.path)
        };
        needed
            .texts
            .into_iter()
            .chain(needed.audio_files)
            .filter(|file| !self.fetched.contains_key(file) && !Bank::is_outside(file))
            .collect()
    }

    fn compile(&self) -> Result<Content, Report> {
        let project = self.project();
        if self.is_mixer {
            return Mixer::load(self.settings, &project, &self.path).map(Content::Mixer);
        }
        let compiler = Compiler::new(&self.settings.registry, &project, self.settings.rate).with_input();
        Ok(Content::Cue(Arc::new(compiler.load(&self.path)?)))
    }

    fn project(&self) -> Project<Bank> {
        let fetched = self.fetched.clone();
        Project::new(Bank::reader("", [&self.path], move |path| match fetched.get(path) {
            Some(Ok(bytes)) => Ok(bytes.to_vec()),
            Some(Err(cause)) => Err(io::Error::other(cause.clone())),
            None => Err(io::ErrorKind::NotFound.into()),
        }))
    }
}
