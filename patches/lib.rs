//! Patchcue's cues, embedded. A game loads them with `Bank::embedded("library", patchcue_library::files())`.

use include_dir::{Dir, include_dir};

static ROOT: Dir = include_dir!("$CARGO_MANIFEST_DIR");

/// The path and text of each patch and preset, such as `pickup/heal.ron`, and of `mixer.ron`.
pub fn files() -> impl Iterator<Item = (&'static str, &'static str)> {
    let files = ROOT.files().chain(ROOT.dirs().flat_map(Dir::files));
    files.filter_map(|file| {
        Some((file.path().to_str().filter(|path| path.ends_with(".ron"))?, file.contents_utf8()?))
    })
}
