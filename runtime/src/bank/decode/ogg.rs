//! Ogg's pages, and what its decoders do not check.

use symphonia::core::checksum::Crc32;
use symphonia::core::io::Monitor;

use super::CUT_OFF;

const HEADER_BYTES: usize = 27;
const FIRST_PAGE: u8 = 2;
const LAST_PAGE: u8 = 4;

/// The bytes of the first link of a chain, which is a whole Ogg file. It fails on a bad page, which
/// the demuxer would skip.
pub fn link_bytes(bytes: &[u8]) -> Result<usize, String> {
    let mut at = 0;
    let mut last_flags = FIRST_PAGE;
    while at < bytes.len() {
        let rest = &bytes[at..];
        if !rest.starts_with(b"OggS") && last_flags & LAST_PAGE != 0 {
            break;
        }
        let page = page(rest).ok_or(CUT_OFF)?;
        if !is_intact(page) {
            return Err(format!("it is damaged at byte {at}"));
        }
        let flags = page[5];
        if flags & FIRST_PAGE != 0 && last_flags & FIRST_PAGE == 0 {
            break;
        }
        last_flags = flags;
        at += page.len();
    }
    Ok(at)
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
