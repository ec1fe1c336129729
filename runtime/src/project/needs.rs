//! Which files a sound needs, for a host that must fetch them before it can compile.
//!
//! A file that has not been fetched hides those that it names in turn. So the host fetches what is
//! listed and asks again, until the list holds nothing new.

use std::collections::BTreeSet;

use patchcue_graph::{Files, Resolved};

use super::Project;
use crate::Registry;
use crate::bank::effect_paths;

impl<F: Files> Project<F> {
    /// The paths of the patch or preset at `path`, and of the patches and audio files that it is known to use.
    pub fn files_of_patch(&self, registry: &Registry, path: &str) -> BTreeSet<String> {
        let graph = Resolved::load(registry, self, path);
        let module = graph.module();
        let audio_files = module.iter().flat_map(|module| module.audio_files());
        graph.files().chain(audio_files).map(str::to_owned).collect()
    }

    /// The paths of the mixer at `path`, and of all that its effects are known to use.
    pub fn files_of_mixer(&self, registry: &Registry, path: &str) -> BTreeSet<String> {
        let effects = effect_paths(self, path);
        let of_effects = effects.iter().flat_map(|effect| self.files_of_patch(registry, effect));
        of_effects.chain([path.to_owned()]).collect()
    }
}
