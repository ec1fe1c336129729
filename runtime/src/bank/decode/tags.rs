//! Tags: those that only stand in the way, and those that give a loop or markers.

use std::ops::Range;

use symphonia::core::meta::{ChapterGroup, ChapterGroupItem, StandardTag, Tag};

use super::chunks::little_u32;
use super::span::Span;
use crate::Marker;

/// The frames that a file says to repeat, if any. They may run past its end.
pub type Loop = Option<Range<u64>>;

const ID3V1_BYTES: usize = 128;
const APE_FOOTER_BYTES: usize = 32;

/// Passes ID3 and APE tags, and the zeros that pad them.
pub fn skip_leading(file: &Span) -> Result<Span, String> {
    let mut rest = file.clone();
    loop {
        let is_after_tag = rest.len() < file.len();
        let bytes = rest.head(512)?;
        let length = match &bytes[..] {
            [b'I', b'D', b'3', _, _, flags, a, b, c, d, ..] => {
                let body = [a, b, c, d].iter().fold(0, |size, &&byte| size << 7 | usize::from(byte));
                let footer = if flags & 0x10 != 0 { 10 } else { 0 };
                10 + body + footer
            }
            [b'T', b'A', b'G', ..] => ID3V1_BYTES,
            [0, ..] if is_after_tag => bytes.iter().take_while(|&&byte| byte == 0).count(),
            _ => match ape_bytes(&bytes) {
                Some(length) => length,
                None => return Ok(rest),
            },
        };
        rest = rest.after(length as u64);
    }
}

/// Leaves off an ID3v1 tag, and an APE tag before it.
pub fn drop_trailing(file: &Span) -> Result<Span, String> {
    let without = |span: &Span, bytes: usize| span.first(span.len().saturating_sub(bytes as u64));
    let has_id3 = file.len() >= ID3V1_BYTES as u64 && file.tail(ID3V1_BYTES)?.starts_with(b"TAG");
    let rest = without(file, if has_id3 { ID3V1_BYTES } else { 0 });
    Ok(without(&rest, ape_bytes(&rest.tail(APE_FOOTER_BYTES)?).unwrap_or(0)))
}

/// The size of the APE tag whose header or footer this starts with.
fn ape_bytes(bytes: &[u8]) -> Option<usize> {
    let fields = bytes.strip_prefix(b"APETAGEX")?;
    let has_header = little_u32(fields, 12)? >> 31 == 1;
    let without_header = (little_u32(fields, 4)? as usize).max(APE_FOOTER_BYTES);
    Some(without_header.saturating_add(if has_header { APE_FOOTER_BYTES } else { 0 }))
}

/// `LOOPSTART` with `LOOPLENGTH` or `LOOPEND`, which is the first frame after the loop. Engines
/// differ in case, and in a `_` or `-` after `LOOP`.
pub fn commented_loop(tags: &[Tag], rate: u32) -> Loop {
    let frames = |name: &str| {
        let tag = tags.iter().find(|tag| tag.raw.key.replace(['_', '-'], "").eq_ignore_ascii_case(name))?;
        parse_frames(tag.raw.value.to_string().trim(), rate)
    };
    let start = frames("LOOPSTART");
    let length = frames("LOOPLENGTH").filter(|&length| length > 0);
    let end = match length {
        Some(length) => Some(start.unwrap_or(0).saturating_add(length)),
        None => frames("LOOPEND").filter(|&end| end > 0),
    };
    start.or(end).map(|_| start.unwrap_or(0)..end.unwrap_or(u64::MAX))
}

/// A whole number counts frames. Anything else is a time, such as `1.5` or `1:02.5`.
fn parse_frames(text: &str, rate: u32) -> Option<u64> {
    text.parse().ok().or_else(|| {
        let mut parts = text.split(':').map(str::parse::<f64>);
        let seconds = parts.try_fold(0.0, |sum, part| Some(sum * 60.0 + part.ok()?))?;
        (seconds >= 0.0).then(|| (seconds * f64::from(rate)).round() as u64)
    })
}

/// The start of each chapter, which `CHAPTER001` and `CHAPTER001NAME` comments give.
pub fn chapter_markers(chapters: &ChapterGroup, rate: u32) -> Vec<Marker> {
    let marker = |(number, item): (usize, &ChapterGroupItem)| {
        let ChapterGroupItem::Chapter(chapter) = item else { return None };
        let title = chapter.tags.iter().find_map(|tag| match &tag.std {
            Some(StandardTag::ChapterTitle(title)) => Some(title.to_string()),
            _ => None,
        });
        let frame = (chapter.start_time.as_secs_f64() * f64::from(rate)).round() as u64;
        Some(Marker { frame, name: title.unwrap_or_else(|| number.to_string()) })
    };
    (1..).zip(&chapters.items).filter_map(marker).collect()
}
