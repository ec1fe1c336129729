//! Keeping an output from replacing an input.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use patchcue::Disk;
pub(crate) use patchcue::Draft;
pub use patchcue::save;

use crate::Error;

/// Fails if one of `outputs` is one of `inputs`, by whatever path.
pub fn refuse_input_as_output(
    inputs: impl IntoIterator<Item = impl AsRef<Path>>,
    outputs: impl IntoIterator<Item = impl AsRef<Path>>,
) -> Result<(), Error> {
    let inputs: HashSet<PathBuf> = inputs.into_iter().map(Disk::find).flat_map(fs::canonicalize).collect();
    match outputs.into_iter().find(|output| fs::canonicalize(output).is_ok_and(|real| inputs.contains(&real)))
    {
        Some(output) => Err(Error::Call(format!(
            "the output {} is also an input, and would be lost; choose another name",
            output.as_ref().display()
        ))),
        None => Ok(()),
    }
}
