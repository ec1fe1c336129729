//! The recording that a patch is compared with, and how the patch names it.

use std::ops::Range;
use std::path::{Path, PathBuf};

use patchcue_tools::matching::MAX_RECORDING_SECONDS;

use super::Tab;
use crate::files::paths;

/// What comes between a file's name and the seconds of a part, as in `steps.wav#t=1.5,2`.
const PART: &str = "#t=";

#[derive(Clone, PartialEq)]
pub struct Reference {
    pub file: PathBuf,
    /// In seconds, if it is not the whole file.
    pub part: Option<Range<f64>>,
}

impl Reference {
    fn parse(written: &str, patch_file: &Path) -> Self {
        let with_part = written.rsplit_once(PART).and_then(|(name, seconds)| {
            let (from, to) = seconds.split_once(',')?;
            Some((name, Some(from.parse().ok()?..to.parse().ok()?)))
        });
        let (name, part) = with_part.unwrap_or((written, None));
        Self { file: paths::beside(patch_file, name), part }
    }

    pub fn written_in(&self, patch_file: &Path) -> String {
        let name = paths::relative(patch_file, &self.file);
        match &self.part {
            Some(part) => format!("{name}{PART}{},{}", part.start, part.end),
            None => name,
        }
    }

    /// The seconds that count. Of a long file with no part, they are its first.
    pub fn seconds(&self) -> Range<f64> {
        self.part.clone().unwrap_or(0.0..MAX_RECORDING_SECONDS)
    }

    pub fn title(&self) -> String {
        let name = self.file.file_name().unwrap_or_default().to_string_lossy();
        match &self.part {
            Some(part) => format!("{name} from {} to {} s", part.start, part.end),
            None => name.into_owned(),
        }
    }
}

impl Tab {
    pub fn reference(&self) -> Option<Reference> {
        let written = &self.patch.reference;
        (!written.is_empty()).then(|| Reference::parse(written, &self.patch_file()))
    }

    /// Unlike a file that it plays, a reference stays where it is: no game needs it.
    pub fn set_reference(&mut self, reference: Option<&Reference>) {
        let written = reference.map_or(String::new(), |reference| reference.written_in(&self.path));
        self.edit("Change the reference", |patch, _| patch.reference = written);
    }
}
