//! From a file's bytes to text.

use std::borrow::Cow;

use crate::{Diagnostic, FileFormat, Place, Report};

/// The size of the largest patch, preset or other RON file.
pub const MAX_FILE_BYTES: usize = 4 << 20;

/// The text of a file in UTF-8, or in UTF-16 with a byte order mark. It has no mark, and its lines
/// end in `\n`.
pub fn decode_text<'a>(bytes: &'a [u8], file: &str) -> Result<Cow<'a, str>, Report> {
    check_size(bytes.len(), file)?;
    decode_long_text(bytes, file)
}

/// As [`decode_text`], for a file that has a limit of its own, such as a scene.
pub fn decode_long_text<'a>(bytes: &'a [u8], file: &str) -> Result<Cow<'a, str>, Report> {
    if let Some(format) = FileFormat::of(bytes) {
        let diagnostic = Diagnostic::new(file, Place::File, format!("this is {format}, and not RON text"));
        return Err(match format {
            FileFormat::Other(_) => diagnostic.into(),
            _ => diagnostic.help("a patch plays an audio file through a `File` node").into(),
        });
    }
    let fault = |text: &str, at: usize, message: &str| {
        Report::from(Diagnostic::new(file, Place::File, message).help("save it as UTF-8").at_offset(text, at))
    };
    let utf16 = |rest: &[u8], unit: fn([u8; 2]) -> u16| {
        let (pairs, odd) = rest.as_chunks();
        let units: Vec<u16> = pairs.iter().copied().map(unit).collect();
        match String::from_utf16(&units) {
            Ok(text) if odd.is_empty() => Ok(Cow::Owned(normalize(&text).into_owned())),
            _ => Err(fault("", 0, "the file is not valid UTF-16")),
        }
    };
    let text = match bytes {
        [0xff, 0xfe, rest @ ..] => utf16(rest, u16::from_le_bytes)?,
        [0xfe, 0xff, rest @ ..] => utf16(rest, u16::from_be_bytes)?,
        _ if bytes.contains(&0) && str::from_utf8(bytes).is_err() => {
            return Err(
                Diagnostic::new(file, Place::File, "this is a binary file, and not UTF-8 text").into()
            );
        }
        _ => normalize(str::from_utf8(bytes).map_err(|error| {
            fault(&String::from_utf8_lossy(bytes), error.valid_up_to(), "the file is not UTF-8 text")
        })?),
    };
    match text.find('\0') {
        Some(at) => Err(fault(&text, at, "the file is not UTF-8 text: it holds a zero byte")),
        None => Ok(text),
    }
}

pub(super) fn check_size(bytes: usize, file: &str) -> Result<(), Report> {
    if bytes > MAX_FILE_BYTES {
        let message = format!("the file is larger than the limit of {} MiB", MAX_FILE_BYTES >> 20);
        return Err(Diagnostic::new(file, Place::File, message).into());
    }
    Ok(())
}

/// Drops a byte order mark, and ends every line in `\n`.
pub(super) fn normalize(text: &str) -> Cow<'_, str> {
    let text = text.trim_start_matches('\u{feff}');
    if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n").into() } else { text.into() }
}
