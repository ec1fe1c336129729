//! Documents as RON text. Both directions pass through one tree, [`syntax::Entry`].

mod decode;
mod print;
mod read;
mod scan;
mod source_map;
mod syntax;
mod take;
#[cfg(test)]
mod tests;
mod tree;
mod write;

pub use decode::{MAX_FILE_BYTES, decode_long_text, decode_text, from_ron};
pub(crate) use source_map::Lines;
pub use source_map::SourceMap;

/// The `version` that is written, and the newest that is read.
pub const FORMAT_VERSION: u32 = 1;
