//! The plugin in a headless Bevy app, whose samples the tests pull.

mod assets;
mod banks;
mod game;
mod music;
mod players;
mod takes;
