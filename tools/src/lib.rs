//! Render, analyse, check, export and import Patchcue patches.

pub mod import;
