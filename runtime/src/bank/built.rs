//! A bank as one file: `patchcue build` writes it, and it loads with no compiler.
//!
//! It is an archive with the paths of the folder that it was built from. Each patch and the mixer
//! are modules there, and each audio file is as it was. So an opened one is a bank like any other,
//! and shares its limits, its clips and its reloading.

use std::collections::BTreeMap;
use std::io;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use indexmap::IndexMap;
use patchcue_graph::{Diagnostic, Place, Plan, Report, packed};
use serde::{Deserialize, Serialize};

use super::contents::Contents;
use super::loader::Loader;
use super::{Bank, LoadedBank, Origin, disk};
use crate::{Mixer, Settings};

pub(super) type Bytes = Arc<dyn AsRef<[u8]> + Send + Sync>;

#[derive(Serialize, Deserialize)]
struct Index {
    /// The path of each, by its name.
    cues: Vec<(String, String)>,
    mixer: Option<String>,
    /// The path and length of each.
    files: Vec<(String, usize)>,
}

/// All that a bank holds, ready to be [installed](crate::Audio::install) piece by piece.
pub struct Plans {
    /// By name.
    pub cues: BTreeMap<String, Arc<Plan>>,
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
        Self { name: name.to_owned(), origin: Origin::Built(Arc::new(bytes)) }
    }

    /// Makes all its plans, or gives all its faults.
    pub fn plans(&self, settings: &Settings) -> Result<Plans, Report> {
        let compiled = self.load_whole(settings)?;
        Ok(Plans {
            mixer: compiled.mixer.good.map(|design| Mixer { design, rate: settings.rate }),
            cues: compiled.cues.into_iter().filter_map(|(name, item)| Some((name, item.good?))).collect(),
        })
    }

    /// Compiles it into the bytes of one file, or gives all its faults. `settings` supplies the
    /// game's own kinds and limits; the result plays at any sample rate.
    #[cfg(feature = "compiler")]
    pub fn build(&self, settings: &Settings) -> Result<Vec<u8>, Report> {
        use patchcue_graph::Files;

        use super::MIXER_FILE;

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

        let index = Index {
            cues: compiled.cues.iter().map(|(name, item)| (name.clone(), item.path.clone())).collect(),
            mixer: mixer.map(|_| MIXER_FILE.into()),
            files: files.iter().map(|(&path, bytes)| (path.to_owned(), bytes.len())).collect(),
        };
        let data = Vec::from_iter(files.into_values()).concat();
        let bytes = packed::pack("bank", &(packed::pack("index", &index), data));
        // A built bank has limits on its bytes that a folder has not, so find out here and not in the game.
        Self::built(&self.name, bytes.clone()).load_whole(settings)?;
        Ok(bytes)
    }

    fn load_whole(&self, settings: &Settings) -> Result<LoadedBank, Report> {
        let mut compiled = LoadedBank::default();
        compiled.refresh(self, settings, false)?;
        let faults = compiled.faults(self);
        if faults.diagnostics.is_empty() { Ok(compiled) } else { Err(faults) }
    }

    /// What it holds, if it is built.
    pub(super) fn open_built(&self, settings: &Settings) -> Option<Result<Contents, Report>> {
        let limit = max_bytes(settings);
        let bytes = match &self.origin {
            Origin::Built(bytes) if (**bytes).as_ref().len() > limit => Err(disk::too_large(limit)),
            Origin::Built(bytes) => Ok(bytes.clone()),
            Origin::Folder(path) if Self::is_built(path) => {
                disk::read(path, limit).map(|bytes| Arc::new(bytes) as Bytes)
            }
            _ => return None,
        };
        let bytes = bytes.map_err(|cause| Diagnostic::new(&self.name, Place::File, cause).into());
        Some(bytes.and_then(|bytes| Ok(Archive::open(&self.name, bytes)?.into_contents(&self.name))))
    }
}

/// Room for tags, and for channels that are mixed down.
fn max_bytes(settings: &Settings) -> usize {
    settings.max_bank_bytes.saturating_mul(2).saturating_add(16 << 20)
}

/// The files in a built bank, for a host that decodes audio or plans in its own way.
pub struct Archive {
    bytes: Bytes,
    cues: Vec<(String, String)>,
    mixer: Option<String>,
    /// Where each file is among the bytes, by its path.
    ranges: IndexMap<String, Range<usize>>,
}

impl Archive {
    /// Checks what `patchcue build` wrote, and reads its index. An error calls it `name`.
    pub fn open(name: &str, bytes: Arc<dyn AsRef<[u8]> + Send + Sync>) -> Result<Self, Report> {
        Self::unpack(bytes).map_err(|cause| packed::unusable(name, cause).into())
    }

    /// The name of each cue, and the path of its [`Module`](patchcue_graph::Module).
    pub fn cues(&self) -> &[(String, String)] {
        &self.cues
    }

    /// The path of its [`MixerModule`](crate::MixerModule), if it has one.
    pub fn mixer(&self) -> Option<&str> {
        self.mixer.as_deref()
    }

    /// The bytes of a module or an audio file.
    pub fn file(&self, path: &str) -> Option<&[u8]> {
        Some(&(*self.bytes).as_ref()[self.ranges.get(path)?.clone()])
    }

    /// An error is the cause alone.
    fn unpack(bytes: Bytes) -> Result<Self, String> {
        let whole = (*bytes).as_ref();
        // The index is packed apart so that its size is known before it is read. The files follow, end to end.
        let (index, data): (&[u8], &[u8]) = packed::unpack("bank", whole)?;
        let index: Index = packed::unpack_small("index", index)?;
        let mut start = data.as_ptr().addr() - whole.as_ptr().addr();
        let mut left = data.len();
        let mut ranges = IndexMap::new();
        for (path, length) in index.files {
            left = left.checked_sub(length).ok_or("its index names more than it holds")?;
            ranges.insert(path, start..start + length);
            start += length;
        }
        Ok(Self { bytes, cues: index.cues, mixer: index.mixer, ranges })
    }

    fn into_contents(self, name: &str) -> Contents {
        let cues = self.cues.iter().cloned().collect();
        let mixer = self.mixer.clone();
        let read = move |path: &str| Ok(self.file(path).ok_or(io::ErrorKind::NotFound)?.to_vec());
        let archive = Some(Bank::reader(name, [""; 0], read));
        Contents { cues, mixer, loader: Loader::Modules, archive, faults: Vec::new() }
    }
}
