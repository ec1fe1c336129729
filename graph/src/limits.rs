//! How large a patch can be, once its subpatches are expanded.

/// Nodes.
pub const MAX_NODES: usize = 4096;
/// Sum items, segments, other list entries and parameters.
pub const MAX_ITEMS: usize = 65_536;
/// Subpatches within subpatches, and presets of presets.
pub const MAX_DEPTH: usize = 16;
/// Bytes of patch text, counting a subpatch each time it is used.
pub const MAX_EXPANDED_BYTES: usize = 64 << 20;
/// Bytes of one module, as it is written.
pub const MAX_MODULE_BYTES: usize = 8 << 20;
/// Feedback loops.
pub const MAX_LOOPS: usize = 64;
/// Captures.
pub const MAX_CAPTURES: usize = 256;
/// Seconds of all captures together.
pub const MAX_CAPTURE_SECONDS: f32 = 60.0;
/// Bytes of clips and of the state of one voice, as [`nominal_bytes`] counts that.
pub const MAX_MEMORY_BYTES: usize = 256 << 20;
/// The sample rates that a patch compiles for.
pub const RATES: std::ops::RangeInclusive<u32> = 8000..=768_000;

/// What memory that grows with the sample rate counts for against a limit: no more than it would
/// take at 48 kHz. So a player's sound device does not decide what loads.
pub fn nominal_bytes(bytes: usize, rate: u32) -> usize {
    // Delay lines are rounded up by as much as a half.
    if rate <= 48_000 { bytes } else { (bytes as f64 * 48_000.0 / (1.5 * f64::from(rate))) as usize }
}
