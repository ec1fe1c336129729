//! The engine, from patch text to the samples of one voice.

mod every_kind;
mod kinds;
