//! How large a patch can be, once its subpatches are expanded.

/// Nodes.
pub const MAX_NODES: usize = 4096;
/// Sum items, segments, other list entries and parameters.
pub const MAX_ITEMS: usize = 65_536;
/// Subpatches within subpatches, and presets of presets.
pub const MAX_DEPTH: usize = 16;
/// Bytes of patch text, counting a subpatch each time it is used.
pub const MAX_EXPANDED_BYTES: usize = 64 << 20;
/// Captures.
pub const MAX_CAPTURES: usize = 256;
/// Seconds of all captures together.
pub const MAX_CAPTURE_SECONDS: f32 = 60.0;
/// Bytes of clips and of the state of all voices, sounding and fading.
pub const MAX_MEMORY_BYTES: usize = 256 << 20;
/// The sample rates that a patch compiles for.
pub const RATES: std::ops::RangeInclusive<u32> = 8000..=192_000;
