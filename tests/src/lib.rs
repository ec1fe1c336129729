//! Tests across Patchcue's crates.
