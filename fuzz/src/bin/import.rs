//! sfxr, jsfxr and ZzFX sounds.
#![no_main]

use patchcue::graph::Document;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(imported) = patchcue_tools::import::import(bytes) {
        assert!(patchcue_fuzz::save_and_play(&Document::Patch(imported.patch.into())), "an import compiles");
    }
});
