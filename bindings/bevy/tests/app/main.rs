//! The plugin in a headless Bevy app, whose samples the tests pull.

mod assets;
mod banks;
mod game;
#[cfg(feature = "link")]
mod link;
mod music;
mod players;
mod takes;
