//! Sounds of other synthesizers, alone or in a source file.
#![no_main]

use patchcue::graph::Document;
use patchcue_tools::import::import_all;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for imported in import_all(bytes, None).into_iter().flatten().flat_map(|found| found.sound) {
        assert!(patchcue_fuzz::save_and_play(&Document::Patch(imported.patch.into())), "an import compiles");
    }
});
