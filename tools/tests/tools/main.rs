//! The authoring tools, through their public interface.

mod check;
mod edit;
mod import;
mod import_dialects;
mod matching;
mod project;
