//! Ogg's pages, and what its decoders do not check.

use patchcue_graph::FileFormat;
use symphonia::core::checksum::Crc32;
use symphonia::core::io::Monitor;

use super::layout::{Care, Container, Survey};
use super::span::Span;
use super::{CUT_OFF, tags};

const HEADER_BYTES: usize = 27;
const MAX_PAGE_BYTES: usize = HEADER_BYTES + 255 + 255 * 255;
const FIRST_PAGE: u8 = 2;
const LAST_PAGE: u8 = 4;
/// A smaller file is read whole even by a quick survey.
const SMALL_BYTES: u64 = 4 * MAX_PAGE_BYTES as u64;

/// A chain's links play one after another. The first one's comments give the loop and the markers.
pub fn survey(file: &Span, survey: &mut Survey) -> Result<(), String> {
    let is_trusted = survey.care == Care::Quick && file.len() > SMALL_BYTES && ends_as_it_begins(file)?;
    let mut rest = file.clone();
    while FileFormat::of(&rest.head(4)?) == Some(FileFormat::Ogg) {
        let link = if is_trusted { rest.clone() } else { first_link(&rest)? };
        let mut track = survey.open(Container::Ogg, &link)?;
        if link.bytes.start == file.bytes.start {
            track.read_comments(survey);
        }
        let frames = track.stated_frames().filter(|_| is_trusted);
        survey.add(track, &link, frames)?;
        rest = tags::skip_leading(&rest.after(link.len()))?;
    }
    Ok(())
}

/// Whether the file ends with the last page of the stream that it begins with.
fn ends_as_it_begins(file: &Span) -> Result<bool, String> {
    let serial = &file.head(HEADER_BYTES)?[14..18];
    let tail = file.tail(MAX_PAGE_BYTES)?;
    let is_last_page = |rest: &[u8]| {
        rest.starts_with(b"OggS")
            && page(rest) == Some(rest)
            && rest[5] & LAST_PAGE != 0
            && &rest[14..18] == serial
            && is_intact(rest)
    };
    Ok((0..tail.len()).rev().any(|at| is_last_page(&tail[at..])))
}

/// The first link of a chain, which is a whole Ogg file. It fails on a bad page, which the demuxer would skip.
fn first_link(file: &Span) -> Result<Span, String> {
    let mut length = 0;
    let mut last_flags = FIRST_PAGE;
    let mut read = Vec::new();
    let mut taken = 0;
    while length < file.len() {
        if page(&read[taken..]).is_none() {
            read = file.after(length).head(SMALL_BYTES as usize)?;
            taken = 0;
        }
        let rest = &read[taken..];
        if !rest.starts_with(b"OggS") && last_flags & LAST_PAGE != 0 {
            break;
        }
        let page = page(rest).ok_or(CUT_OFF)?;
        if !is_intact(page) {
            return Err(format!("it is damaged at byte {length}"));
        }
        let flags = page[5];
        if flags & FIRST_PAGE != 0 && last_flags & FIRST_PAGE == 0 {
            break;
        }
        last_flags = flags;
        taken += page.len();
        length += page.len() as u64;
    }
    Ok(file.first(length))
}

fn page(bytes: &[u8]) -> Option<&[u8]> {
    let segments = usize::from(*bytes.get(HEADER_BYTES - 1)?);
    let sizes = bytes[HEADER_BYTES..].get(..segments)?;
    let body: usize = sizes.iter().copied().map(usize::from).sum();
    bytes.get(..HEADER_BYTES + segments + body)
}

/// The checksum covers the page with zeros in its own place.
fn is_intact(page: &[u8]) -> bool {
    let mut sum = Crc32::new(0);
    for part in [&page[..22], &[0; 4], &page[26..]] {
        sum.process_buf_bytes(part);
    }
    page[22..26] == sum.crc().to_le_bytes()
}

/// The decoder limits each Vorbis codebook but not their sum, so 10 kB can ask it for 4 GiB. Each
/// starts, on any bit, with a mark, its dimensions in 16 bits and its entries in 24.
pub fn has_huge_codebooks(header: &[u8]) -> bool {
    const MARK: u64 = 0x56_4342;
    let windows =
        header.windows(9).map(|bytes| bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u128::from(byte)));
    let heads = windows.flat_map(|bits| (0..8).map(move |shift| (bits >> shift) as u64));
    let sizes = heads.filter(|head| head & 0xFF_FFFF == MARK).map(|head| (head >> 24 & 0xFFFF, head >> 40));
    // The decoder refuses a larger one itself, so here that is a mark by chance.
    let values = sizes.filter(|&(dimensions, entries)| dimensions <= 32 && entries <= 1 << 17);
    values.map(|(dimensions, entries)| dimensions * entries).sum::<u64>() > 1 << 23
}

#[cfg(test)]
mod tests {
    #[test]
    fn codebooks_count_together_on_any_bit() {
        let largest = |shift: u32| ((0x56_4342u128 | 32 << 24 | 1 << 57) << shift).to_le_bytes();
        assert!(!super::has_huge_codebooks([largest(0), largest(7)].as_flattened()));
        assert!(super::has_huge_codebooks([largest(0), largest(7), largest(3)].as_flattened()));
    }
}
