//! RON text. Every kind of file, in both directions, passes through one tree, [`syntax::Entry`].
//!
//! `tree` parses text into it and `print` writes it out. `read` and `write` turn it into a patch or a
//! preset and back; `from_tree` and `to_tree` do the same for any `serde` type.

mod decode;
mod file;
mod from_tree;
mod print;
mod read;
mod scan;
mod slips;
mod source_map;
mod syntax;
mod take;
#[cfg(test)]
mod tests;
mod to_tree;
mod tree;
mod write;

pub use decode::{MAX_FILE_BYTES, decode_long_text, decode_text};
pub use file::RonFile;
pub(crate) use source_map::Lines;
pub use source_map::SourceMap;

/// The `version` that is written, and the newest that is read.
pub const FORMAT_VERSION: u32 = 1;
