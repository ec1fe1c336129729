//! Patchcue's patch document, its compiler, and the voice that runs what it compiles.

mod diagnostic;
mod patch;

pub use diagnostic::*;
pub use patch::*;
