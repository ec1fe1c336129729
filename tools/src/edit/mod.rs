//! Edits to a patch, as the editor makes them. Nothing here knows of a window or a file.
//!
//! An edit is a function that changes a [`Patch`](patchcue_graph::Patch). A [`NodeCatalog`] lists the
//! [`NodeInput`]s of each node, and a [`Slot`] is the address of one. What a wire carries, and whether
//! it would close a cycle, is asked of the compiler's [`Resolved`](patchcue_graph::Resolved) graph.
//! An edit that is refused may be half made, so make it on a copy, and give that to a [`History`].
//!
//! ```
//! use patchcue_graph::{Patch, Value};
//! use patchcue_tools::edit::{NodeCatalog, NodeInput, nodes, wires};
//!
//! let catalog = NodeCatalog::default();
//! let mut patch = Patch::default();
//! let id = nodes::add(&mut patch, catalog.registry.get("Noise").unwrap(), [0.0, 0.0]);
//! wires::connect(&mut patch, &catalog, &id, &NodeInput::output(), false)?;
//! assert_eq!(patch.output, Value::Text("noise".into()));
//! # Ok::<(), String>(())
//! ```

mod catalog;
pub mod clipboard;
pub mod collapse;
pub mod envelope;
mod faders;
mod history;
mod input;
pub mod layers;
pub mod locks;
pub mod mixer;
pub mod mutate;
pub mod nodes;
pub mod params;
pub mod recordings;
pub mod scaled;
mod slot;
pub mod switch;
pub mod timing;
pub mod travel;
mod units;
pub mod wires;

pub use catalog::NodeCatalog;
pub use faders::{Fader, Readers};
pub use history::{History, Undoable};
pub use input::NodeInput;
pub use slot::{OUTPUT, Slot, SlotStep};
pub use units::Units;

/// An edit's result, or why it is refused, in a sentence for the user.
pub type Outcome<T = ()> = Result<T, String>;

/// `wanted`, or failing that `wanted` with the lowest number that is not taken.
pub fn unique(wanted: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let stem = wanted.trim_end_matches(|c: char| c.is_ascii_digit());
    let numbered = (2..).map(|number| format!("{stem}{number}"));
    std::iter::once(wanted.to_owned()).chain(numbered).find(|name| !is_taken(name)).unwrap_or_default()
}

/// Checks the spelling of a node's id or a parameter's name.
fn check_name(name: &str) -> Outcome {
    match name {
        "" => Err("A name cannot be empty.".into()),
        _ if name.starts_with('$') || name.contains('.') => {
            Err("A name cannot hold a dot or start with $.".into())
        }
        _ => Ok(()),
    }
}
