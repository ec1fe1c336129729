//! A clip from an audio file.

use crate::prelude::*;

fields! {
    /// A WAV, AIFF, FLAC, Ogg Vorbis, Opus or MP3 file, relative to the patch.
    PATH = Field::new("path", Form::Path);
}

/// The `File` kind.
pub static KIND: Kind = Kind::with_role("File", Category::Clip, FIELDS, Role::File)
    .doc("A clip from an audio file. It keeps its true pitch, whatever its sample rate.");
