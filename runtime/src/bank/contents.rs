//! Which of a bank's files are its cues, and which is its mixer.

use std::collections::BTreeMap;
use std::sync::Arc;

use patchcue_graph::{Diagnostic, Place, Report};

use super::Bank;
use super::loader::Loader;
use crate::Settings;

pub const MIXER_FILE: &str = "mixer.ron";

#[derive(Default)]
pub struct Contents {
    /// The path of each, by its name.
    pub cues: BTreeMap<String, String>,
    /// The same of each audio file that is a cue.
    pub recordings: BTreeMap<String, String>,
    pub mixer: Option<String>,
    pub loader: Loader,
    /// The files within a built bank, which the paths here name, and the bytes that were read of it.
    pub archive: Option<(Bank, Arc<Vec<u8>>)>,
    /// Why something that was meant to be here is not.
    pub faults: Vec<Diagnostic>,
}

impl Bank {
    pub(super) fn contents(&self, settings: &Settings) -> Result<Contents, Report> {
        let listed =
            || self.list_texts().map_err(|cause| Diagnostic::new(self.name(), Place::File, cause).into());
        self.open_built(settings).unwrap_or_else(listed)
    }

    #[cfg(not(feature = "compiler"))]
    fn list_texts(&self) -> Result<Contents, String> {
        Err("this build loads only what `patchcue build` writes: it lacks the `compiler` feature of `patchcue`".into())
    }

    /// Names the fault's file as the user would find it.
    pub(super) fn name_file(&self, mut fault: Diagnostic) -> Diagnostic {
        if !self.name.is_empty() {
            fault.file = format!("{}/{}", self.name.trim_end_matches(['/', '\\']), fault.file);
        }
        fault
    }
}
