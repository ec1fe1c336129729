//! Which files a sound needs, for a host that must fetch them before it can compile.
//!
//! A file that has not been fetched hides those that it names in turn. So the host fetches what is
//! listed and asks again, until the list holds nothing new.

#[cfg(feature = "compiler")]
use patchcue_graph::{Files, Resolved};

#[cfg(feature = "compiler")]
use crate::{Project, Registry, bank::effect_paths};

/// The paths of the files that a sound is known to use. One may be listed twice.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Needs {
    /// Patches, presets and mixers.
    pub texts: Vec<String>,
    /// What `File` nodes read.
    pub audio_files: Vec<String>,
}

#[cfg(feature = "compiler")]
impl<F: Files> Project<F> {
    /// The patch or preset at `path`, and all that it is known to use.
    pub fn files_of_patch(&self, registry: &Registry, path: &str) -> Needs {
        let graph = Resolved::load(registry, self, path);
        let module = graph.module();
        Needs {
            texts: graph.files().map(str::to_owned).collect(),
            audio_files: module.iter().flat_map(|module| module.audio_files()).map(str::to_owned).collect(),
        }
    }

    /// The mixer at `path`, and all that its effects are known to use.
    pub fn files_of_mixer(&self, registry: &Registry, path: &str) -> Needs {
        let mut needs = Needs { texts: vec![path.to_owned()], ..Needs::default() };
        for effect in effect_paths(self, path) {
            let of_effect = self.files_of_patch(registry, &effect);
            needs.texts.extend(of_effect.texts);
            needs.audio_files.extend(of_effect.audio_files);
        }
        needs
    }
}
