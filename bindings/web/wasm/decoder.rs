//! `patchcue-decoder.wasm`, which reads audio files. `player.rs` says how it fits with the others.

#![expect(unsafe_code, reason = "JavaScript needs unmangled names, and writes a file's bytes")]
#![expect(dead_code, reason = "it shares `exchange` and `piece` with the player, which uses more of them")]

mod decoding;
mod exchange;
mod page_file;
mod piece;
