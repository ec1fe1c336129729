//! `patchcue-compiler.wasm`, which prepares text for the player. `player.rs` says how they fit together.

#![expect(unsafe_code, reason = "JavaScript needs unmangled names; no pointer is followed")]
#![expect(dead_code, reason = "it shares modules with the player, which uses more of them")]

mod exchange;
mod parcel;
mod piece;
mod prepare;
mod store;
mod text;

use text::Text as Source;
