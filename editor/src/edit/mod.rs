//! Edits as operations on the document. Nothing here knows of a window.

pub mod clipboard;
pub mod collapse;
mod history;
mod inputs;
pub mod mutate;
pub mod nodes;
pub mod params;
mod slot;
#[cfg(test)]
pub mod tests;
pub mod wires;

pub use history::History;
pub use inputs::{Catalog, Input, Interface};
pub use slot::{OUTPUT, Slot, Step};

/// An edit's result, or why it is refused, in words for the status bar.
pub type Outcome<T = ()> = Result<T, String>;

/// `wanted`, or failing that `wanted` with the lowest number that is not taken.
pub fn unique(wanted: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let stem = wanted.trim_end_matches(|c: char| c.is_ascii_digit());
    let numbered = (2..).map(|number| format!("{stem}{number}"));
    std::iter::once(wanted.to_owned()).chain(numbered).find(|name| !is_taken(name)).unwrap_or_default()
}

/// Checks the spelling of a node's id or a parameter's name.
pub fn check_name(name: &str) -> Outcome {
    match name {
        "" => Err("A name cannot be empty.".into()),
        _ if name.starts_with('$') || name.contains('.') => {
            Err("A name cannot hold a dot or start with $.".into())
        }
        _ => Ok(()),
    }
}
