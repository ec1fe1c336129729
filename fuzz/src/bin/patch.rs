//! Patches and presets.
#![no_main]

use patchcue::graph::{Document, decode_text};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let parsed = decode_text(bytes, "main.ron").and_then(|text| Document::parse(&text, "main.ron"));
    if let Ok(document) = parsed.map_err(|report| report.to_string()) {
        patchcue_fuzz::save_and_play(&document);
    }
});
