//! The authoring tools, through their public interface.

mod import;
