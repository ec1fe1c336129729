//! `patchcue-compiler.wasm`, which prepares text for the player. `player.rs` says how they fit together.

#![expect(unsafe_code, reason = "JavaScript needs unmangled names; no pointer is followed")]

mod exchange;
mod parcel;
mod prepare;
mod store;
mod text;

use text::Text as Source;
