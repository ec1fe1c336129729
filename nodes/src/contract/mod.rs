//! What a node kind declares, and what it is given to render with.

mod block;
mod bounds;
mod clip;
mod field;
mod io;
mod kernel;
mod kind;
mod life;
mod pointwise;
mod recall;
mod registry;
mod selector;
mod setup;
mod signal;
mod vector_set;

pub use block::{BLOCK, Block, LANES, VECTORS, Vector};
pub use bounds::Bounds;
pub use clip::{Clip, ClipEntry, ClipTable, Clips};
pub use field::{Choice, Field, Flow, Form, ItemKind, MAX_VALUE, Scale, Unit};
pub use io::Io;
pub use kernel::{Kernel, Problem};
pub use kind::{Category, Kind, Output, PortType, Role};
pub use life::{Life, SILENCE, Tail};
pub use recall::Recall;
pub use registry::Registry;
pub use selector::Selector;
pub use setup::{Item, MAX_PITCH_RATIO, REFERENCE_RATE, Setting, Setup};
pub use signal::{Port, Signal};
pub use vector_set::VectorSet;

/// A build can ask to leave out what only an editor shows, as the browser's player does.
const HAS_DOCS: bool = option_env!("PATCHCUE_NO_DOCS").is_none();

/// A description, if the build has those.
pub(crate) const fn kept(doc: &'static str) -> &'static str {
    if HAS_DOCS { doc } else { "" }
}
