//! Patchcue's patch document, its compiler, and the voice that runs what it compiles.

mod diagnostic;
mod patch;
mod text;

pub use diagnostic::*;
pub use patch::*;
pub use text::{FORMAT_VERSION, MAX_FILE_BYTES, SourceMap, decode_text, from_ron, ron_report};
