//! Procedural sound for games.
