//! Turns sfxr, jsfxr and ZzFX sounds into patches of ordinary nodes.

mod contour;
mod graph;
mod sfxr;
mod zzfx;

use patchcue::graph::{Patch, decode_text};

/// The most bytes that [`import`] reads. One sound takes under a kilobyte.
pub const MAX_IMPORT_BYTES: usize = 64 << 10;

/// Both synthesizers count time in frames at this rate.
const RATE: f64 = 44_100.0;

/// A sound from another synthesizer.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Imported {
    /// The patch, laid out for the editor.
    pub patch: Patch,
    /// What was left out or only approximated, a sentence each.
    pub losses: Vec<String>,
}

/// Why something cannot be imported.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ImportError {
    /// It is in none of the formats.
    #[error(
        "this is not a sound that can be imported: give jsfxr's JSON, base-58 text or share link, an sfxr \
         settings file, or a ZzFX call or array"
    )]
    Unrecognised,
    /// It is in one of the formats, but damaged or out of range.
    #[error("{0}")]
    Invalid(String),
}

fn invalid<T>(message: impl Into<String>) -> Result<T, ImportError> {
    Err(ImportError::Invalid(message.into()))
}

/// Imports one sound from a file's bytes or from pasted text. The content tells the format.
///
/// ```
/// let imported = patchcue_tools::import::import(b"zzfx(...[,,925,.04,,.3]); // Pickup")?;
/// assert_eq!(imported.patch.about, "Pickup, imported from ZzFX.");
/// # Ok::<(), patchcue_tools::import::ImportError>(())
/// ```
pub fn import(bytes: &[u8]) -> Result<Imported, ImportError> {
    if bytes.len() > MAX_IMPORT_BYTES {
        return invalid("this is over the limit of 64 KiB, so it is not one sfxr, jsfxr or ZzFX sound");
    }
    if let Some(settings) = sfxr::read_binary(bytes)? {
        return Ok(sfxr::build(&settings));
    }
    let text = decode_text(bytes, "").or_else(|_| {
        invalid("this is neither an sfxr settings file nor UTF-8 text; if it is text, save it as UTF-8")
    })?;
    if let Some(settings) = sfxr::read_text(&text)? {
        return Ok(sfxr::build(&settings));
    }
    Ok(zzfx::build(&zzfx::read(&text)?))
}
