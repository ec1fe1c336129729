//! The authoring tools, through their public interface.

mod check;
mod import;
mod import_dialects;
