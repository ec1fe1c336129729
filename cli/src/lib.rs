//! The patchcue command.
