//! Names that mean the same file on every system.
//!
//! Windows and macOS ignore the case of a name, and macOS may store `é` as `e` and an accent.
//! A folder that was made there has to sound the same on Linux, and in a game's own archive.

/// A name with its accents composed, as a keyboard types them.
#[cfg(not(target_family = "wasm"))]
pub fn composed(name: &str) -> String {
    unicode_normalization::UnicodeNormalization::nfc(name).collect()
}

/// A page composes names itself, which saves it the download of Unicode's tables.
#[cfg(target_family = "wasm")]
pub fn composed(name: &str) -> String {
    name.to_owned()
}

/// One spelling for all the paths that some system takes to be the same.
pub fn folded(path: &str) -> String {
    composed(&path.to_lowercase())
}

/// A path without its `.ron`, in either case, if it has that.
pub fn without_ron(path: &str) -> Option<&str> {
    path.rsplit_once('.').filter(|(_, extension)| extension.eq_ignore_ascii_case("ron")).map(|(stem, _)| stem)
}

/// A path without its extension, if that is an audio file's.
pub fn without_audio_extension(path: &str) -> Option<&str> {
    let (stem, extension) = path.rsplit_once('.')?;
    patchcue_graph::AUDIO_EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known)).then_some(stem)
}
