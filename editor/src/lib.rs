//! The Patchcue editor: a node graph to wire sounds in, hear and see them, and save them as patches.
//!
//! A game that has node kinds of its own opens the editor with them:
//!
//! ```no_run
//! let registry = patchcue::Registry::default();
//! patchcue_editor::run(patchcue_editor::Options { registry, ..Default::default() })?;
//! # Ok::<(), patchcue_editor::Error>(())
//! ```
//!
//! The modules are in layers, and each imports only those in the rows below it:
//!
//! | Modules | Hold |
//! |---|---|
//! | `desktop` | the window, and the [`Host`](host::Host) that uses the disk and threads |
//! | `app` | the tabs, the dialogs, and what each command does |
//! | `canvas`, `inspector`, `panels` | the interface, which reads a tab and hands back commands |
//! | `widgets`, `sound`, `link` | shared controls; compiling, playing and drawing a tab; talking to a game |
//! | `command` | what the interface can ask for |
//! | `project` | the open folder: its index, its mixer, and its changes |
//! | `tab` | one open document, and all that follows from it |
//! | `diagram`, `files`, `worker` | where nodes lie; documents and folders; background jobs |
//! | `host`, and the small ones | what a host supplies; colours, axes, plots, numbers and words |
//!
//! The edits themselves are in [`patchcue_tools::edit`].

mod app;
mod axis;
mod canvas;
mod command;
mod desktop;
mod diagram;
mod files;
pub mod host;
mod inspector;
mod link;
mod notice;
mod options;
mod panels;
mod plot;
mod project;
mod quantity;
mod search;
mod sound;
mod tab;
#[cfg(test)]
mod tests;
mod theme;
mod widgets;
mod words;
mod worker;

pub use app::Editor;
pub use desktop::run;
pub use options::{Error, Options};
