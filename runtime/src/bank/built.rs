//! A bank as one file: `patchcue build` writes it, and it loads with no compiler.
//!
//! It is an archive with the paths of the folder that it was built from. Each patch and the mixer
//! are modules there, and each audio file is as it was. So an opened one is a bank like any other,
//! and shares its limits, its clips and its reloading.

use std::collections::BTreeMap;
use std::io;
use std::path::Path;
use std::sync::Arc;

use patchcue_graph::{Diagnostic, Place, Plan, ReadSeek, Report, opener_of_bytes};

use super::contents::Contents;
use super::{Archive, Bank, LoadedBank, Origin, disk};
use crate::{Mixer, Recording, Settings};

/// All that a bank holds, ready to be [installed](crate::Audio::install) piece by piece.
pub struct Plans {
    /// By name.
    pub cues: BTreeMap<String, Arc<Plan>>,
    /// By name.
    pub recordings: BTreeMap<String, Arc<Recording>>,
    /// Its mixer, if it has one.
    pub mixer: Option<Mixer>,
}

impl Bank {
    /// The extension of a built bank's file.
    pub const BUILT_EXTENSION: &str = "cues";

    /// Whether `path` names a built bank, and not a folder.
    pub fn is_built(path: &Path) -> bool {
        path.extension().is_some_and(|found| found.eq_ignore_ascii_case(Self::BUILT_EXTENSION))
            && !path.is_dir()
    }

    /// The bytes of a file that `patchcue build` wrote, such as those of `include_bytes!`.
    pub fn built(name: &str, bytes: impl AsRef<[u8]> + Send + Sync + 'static) -> Self {
        Self { name: name.to_owned(), origin: Origin::Built(opener_of_bytes(Arc::new(bytes))) }
    }

    /// As [`built`](Self::built), for a file among the game's own assets. Its recordings are read as they
    /// play, so `open` is called off the audio thread for each play of one.
    pub fn built_streaming<File: ReadSeek + 'static>(
        name: &str,
        open: impl Fn() -> io::Result<File> + Send + Sync + 'static,
    ) -> Self {
        let open = move || Ok(Box::new(open()?) as Box<dyn ReadSeek>);
        Self { name: name.to_owned(), origin: Origin::Built(Arc::new(open)) }
    }

    /// Makes all its plans, or gives all its faults.
    pub fn plans(&self, settings: &Settings) -> Result<Plans, Report> {
        let compiled = self.load_whole(settings)?;
        Ok(Plans {
            mixer: compiled.mixer.good.map(|design| Mixer { design, rate: settings.rate }),
            cues: compiled.cues.into_iter().filter_map(|(name, item)| Some((name, item.good?))).collect(),
            recordings: compiled
                .recordings
                .into_iter()
                .filter_map(|(name, item)| Some((name, item.good?)))
                .collect(),
        })
    }

    /// Compiles it into the bytes of one file, or gives all its faults. `settings` supplies the
    /// game's own kinds and limits; the result plays at any sample rate.
    #[cfg(feature = "compiler")]
    pub fn build(&self, settings: &Settings) -> Result<Vec<u8>, Report> {
        use std::io::{Read, SeekFrom};

        use patchcue_graph::Files;

        use super::MIXER_FILE;
        use super::archive::Index;

        let compiled = self.load_whole(settings)?;
        let fault =
            |path: &str, cause| Report::from(self.name_file(Diagnostic::new(path, Place::File, cause)));
        let mixer = compiled.mixer.good.as_deref();
        let cues = compiled.cues.values().filter_map(|item| Some((&item.path, item.good.as_ref()?)));

        let mut files = BTreeMap::new();
        for (path, plan) in cues.chain(mixer.into_iter().flat_map(|mixer| &mixer.effects)) {
            files.insert(path.as_str(), plan.module().to_bytes());
            for path in plan.module().audio_files() {
                if !files.contains_key(path) {
                    files.insert(
                        path,
                        self.read(path, max_bytes(settings)).map_err(|cause| fault(path, cause))?,
                    );
                }
            }
        }
        if let Some(mixer) = mixer {
            files.insert(MIXER_FILE, mixer.module.to_bytes());
        }

        let mut streamed = Vec::new();
        for item in compiled.recordings.values().filter(|item| !files.contains_key(item.path.as_str())) {
            let length = self.open(&item.path).and_then(|mut file| file.seek(SeekFrom::End(0)));
            streamed
                .push((item.path.clone(), length.map_err(|error| fault(&item.path, disk::cause(error)))?));
        }
        let index = Index {
            cues: compiled.cues.iter().map(|(name, item)| (name.clone(), item.path.clone())).collect(),
            recordings: compiled
                .recordings
                .iter()
                .map(|(name, item)| (name.clone(), item.path.clone()))
                .collect(),
            mixer: mixer.map(|_| MIXER_FILE.into()),
            files: files.iter().map(|(&path, bytes)| (path.to_owned(), bytes.len() as u64)).collect(),
            streamed,
        };
        let bytes = Archive::write(&index, Vec::from_iter(files.into_values()).concat(), |bytes| {
            index.streamed.iter().try_for_each(|(path, length)| {
                let copied = self.open(path).and_then(|file| file.take(*length).read_to_end(bytes));
                copied.map(drop).map_err(|error| fault(path, disk::cause(error)))
            })
        })?;
        // A built bank has limits on its bytes that a folder has not, so find out here and not in the game.
        let bytes = Arc::new(bytes);
        Self { name: self.name.clone(), origin: Origin::Built(opener_of_bytes(bytes.clone())) }
            .load_whole(settings)?;
        Ok(Arc::unwrap_or_clone(bytes))
    }

    fn load_whole(&self, settings: &Settings) -> Result<LoadedBank, Report> {
        let mut compiled = LoadedBank::default();
        compiled.refresh(self, settings, false)?;
        let faults = compiled.faults(self);
        if faults.diagnostics.is_empty() { Ok(compiled) } else { Err(faults) }
    }

    /// What it holds, if it is built.
    pub(super) fn open_built(&self, settings: &Settings) -> Option<Result<Contents, Report>> {
        let opener = match &self.origin {
            Origin::Built(opener) => opener.clone(),
            Origin::Folder(path) if Self::is_built(path) => disk::opener(path.clone()),
            _ => return None,
        };
        let packed = Archive::read_packed(&opener, max_bytes(settings));
        let packed = packed.map_err(|cause| Diagnostic::new(&self.name, Place::File, cause).into());
        Some(
            packed
                .and_then(|packed| Ok(Archive::open(&self.name, packed)?.into_contents(&self.name, opener))),
        )
    }
}

/// Room for tags, and for channels that are mixed down.
fn max_bytes(settings: &Settings) -> usize {
    settings.max_bank_bytes.saturating_mul(2).saturating_add(16 << 20)
}
