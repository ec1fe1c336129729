//! What a file is, by its first bytes.

use std::fmt;

/// How the names of the audio files that `File` nodes read usually end.
pub const AUDIO_EXTENSIONS: [&str; 12] =
    ["wav", "wave", "bwf", "rf64", "aif", "aiff", "aifc", "flac", "ogg", "oga", "opus", "mp3"];

/// A format that is not RON. It displays as, for example, "a WAV file".
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileFormat {
    /// WAV, or its long forms RF64 and BW64.
    Wav,
    /// AIFF or AIFF-C.
    Aiff,
    /// FLAC.
    Flac,
    /// Ogg, with any codec.
    Ogg,
    /// MP3, from a frame on.
    Mp3,
    /// One that nothing here reads, by a name that follows "it is".
    Other(&'static str),
}

/// How each format starts. A `?` is any byte.
const SIGNATURES: [(&[u8], FileFormat); 20] = [
    (b"RIFX", FileFormat::Other("a big-endian WAV (RIFX) file")),
    (b"RIFF????WAVE", FileFormat::Wav),
    (b"RF64", FileFormat::Wav),
    (b"BW64", FileFormat::Wav),
    (b"FORM????AIFF", FileFormat::Aiff),
    (b"FORM????AIFC", FileFormat::Aiff),
    (b"fLaC", FileFormat::Flac),
    (b"OggS", FileFormat::Ogg),
    (b"\0???ftyp", FileFormat::Other("an MP4 or M4A file")),
    (b"caff", FileFormat::Other("a CAF file")),
    (b"riff\x2e\x91", FileFormat::Other("a Wave64 file")),
    (b"\x1a\x45\xdf\xa3", FileFormat::Other("a WebM or Matroska file")),
    (b"\x30\x26\xb2\x75", FileFormat::Other("a WMA file")),
    (b"wvpk", FileFormat::Other("a WavPack file")),
    (b".snd", FileFormat::Other("an AU file")),
    (b"MThd", FileFormat::Other("a MIDI file")),
    (b"\x89PNG", FileFormat::Other("a PNG picture")),
    (b"PK\x03\x04", FileFormat::Other("a ZIP archive")),
    (b"{\\rtf", FileFormat::Other("a rich text (RTF) document")),
    (b"version https://git-lfs", FileFormat::Other("a Git LFS pointer, whose file `git lfs pull` fetches")),
];

impl FileFormat {
    /// The format of a file that starts with these bytes, if it is a known one.
    pub fn of(bytes: &[u8]) -> Option<Self> {
        let starts_with = |signature: &[u8]| {
            let matches = |(&expected, &found)| expected == b'?' || expected == found;
            bytes.len() >= signature.len() && signature.iter().zip(bytes).all(matches)
        };
        let signed = SIGNATURES.into_iter().find(|(signature, _)| starts_with(signature));
        signed.map(|(_, format)| format).or(match bytes {
            // Eleven bits mark an MPEG frame. Its version and layer follow.
            [0xff, 0xf0 | 0xf1 | 0xf8 | 0xf9, ..] => Some(Self::Other("an AAC file")),
            [0xff, 0xf4 | 0xf5 | 0xfc | 0xfd, ..] => Some(Self::Other("an MP2 file")),
            [0xff, 0xe2 | 0xe3 | 0xf2 | 0xf3 | 0xfa | 0xfb, ..] | [b'I', b'D', b'3', 2..=4, ..] => {
                Some(Self::Mp3)
            }
            _ => None,
        })
    }
}

impl fmt::Display for FileFormat {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Wav => "a WAV file",
            Self::Aiff => "an AIFF file",
            Self::Flac => "a FLAC file",
            Self::Ogg => "an Ogg file",
            Self::Mp3 => "an MP3 file",
            Self::Other(name) => name,
        })
    }
}
