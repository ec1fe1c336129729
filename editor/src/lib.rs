//! The Patchcue editor.
