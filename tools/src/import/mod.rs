//! Turns sfxr, jsfxr, as3sfxr, Bfxr and ZzFX sounds into patches of ordinary nodes.

mod contour;
mod graph;
mod sfxr;
mod source;
mod zzfx;

use patchcue::graph::{MAX_FILE_BYTES, Patch, decode_text};
pub use zzfx::ZzfxVersion;

use source::{Candidate, SourceCode};

/// The most bytes that are read.
pub const MAX_IMPORT_BYTES: usize = MAX_FILE_BYTES;
/// The most sounds that one file may hold.
pub const MAX_IMPORT_SOUNDS: usize = 1000;

/// All these synthesizers count time in frames at this rate.
const RATE: f64 = 44_100.0;

/// A sound from another synthesizer.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Imported {
    /// The patch, laid out for the editor.
    pub patch: Patch,
    /// What was left out, approximated or guessed, a sentence each.
    pub losses: Vec<String>,
}

/// One of the sounds in a file.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Found {
    /// The line that it starts on, from 1.
    pub line: usize,
    /// The key, variable or comment that it is written with.
    pub name: Option<String>,
    /// Its patch, or why it has none.
    pub sound: Result<Imported, ImportError>,
}

/// Why something cannot be imported.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ImportError {
    /// It is in none of the formats.
    #[error(
        "this is not a sound that can be imported: give the settings, file or link of a sound from sfxr, jsfxr, \
         as3sfxr or Bfxr, or a ZzFX call or array"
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
    let several = "this holds several sounds; `patchcue import FILE -o FOLDER` makes a patch of each";
    import_up_to(1, several, bytes, None)?.remove(0).sound
}

/// Imports every sound in a file, such as a game's source, in their order. At least one of them has
/// a patch. Without a version of ZzFX, the calls themselves tell which it is.
pub fn import_all(bytes: &[u8], zzfx: Option<ZzfxVersion>) -> Result<Vec<Found>, ImportError> {
    let too_many = format!("this is over the limit of {MAX_IMPORT_SOUNDS} sounds");
    import_up_to(MAX_IMPORT_SOUNDS, &too_many, bytes, zzfx)
}

fn import_up_to(
    most: usize,
    too_many: &str,
    bytes: &[u8],
    zzfx: Option<ZzfxVersion>,
) -> Result<Vec<Found>, ImportError> {
    if bytes.len() > MAX_IMPORT_BYTES {
        return invalid(format!("this is over the limit of {} MiB", MAX_IMPORT_BYTES >> 20));
    }
    if let Some(settings) = sfxr::read_binary(bytes)? {
        return Ok(vec![Found { line: 1, name: None, sound: Ok(sfxr::build(&settings)) }]);
    }
    let text = decode_text(bytes, "").or_else(|_| {
        invalid("this is neither an sfxr settings file nor UTF-8 text; if it is text, save it as UTF-8")
    })?;
    let source = SourceCode::new(&text);
    let mut candidates = sfxr::find(&source);
    candidates.extend(zzfx::find(&source, zzfx));
    // Of two readings of one place, the one that works comes first and stays.
    candidates.sort_by_key(|candidate| (candidate.span.start, candidate.read.is_err()));
    candidates.dedup_by_key(|candidate| candidate.span.start);

    if candidates.iter().all(|candidate| candidate.read.is_err()) {
        let likeliest = candidates.into_iter().min_by_key(|candidate| {
            (!candidate.is_sure, matches!(candidate.read, Err(ImportError::Unrecognised)))
        });
        return Err(likeliest
            .and_then(|candidate| candidate.read.err())
            .unwrap_or(ImportError::Unrecognised));
    }
    candidates.retain(|candidate| candidate.is_sure || candidate.read.is_ok());
    if candidates.len() > most {
        return invalid(too_many);
    }
    let build = |Candidate { span, read, .. }| Found {
        line: source.line(span.start),
        name: source.name_of(&span),
        sound: read.map(|recipe| recipe()),
    };
    Ok(candidates.into_iter().map(build).collect())
}
