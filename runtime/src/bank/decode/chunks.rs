//! The chunks of WAV and AIFF files, and the loops in them.

use super::tags::Loop;

/// A file's name, size and form come before its chunks.
const FIRST_CHUNK: usize = 12;
/// Programs that write to a pipe cannot know the size, and put one of nearly 2 or 4 GiB.
pub const UNKNOWN_SIZES_FROM: usize = 0x7f00_0000;

pub fn little_u32(bytes: &[u8], at: usize) -> Option<u32> {
    Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?))
}

#[derive(Clone, Copy)]
pub struct Chunk<'a> {
    pub name: &'a [u8; 4],
    /// What the chunk says, which may be more than the file has.
    pub size: usize,
    /// From its body to the end of the file.
    pub onward: &'a [u8],
}

impl<'a> Chunk<'a> {
    pub fn body(self) -> &'a [u8] {
        self.onward.get(..self.size).unwrap_or(self.onward)
    }
}

pub fn starts_with_name(bytes: &[u8]) -> bool {
    bytes.first_chunk::<4>().is_some_and(|name| name.iter().all(|&c| c.is_ascii_graphic() || c == b' '))
}

/// Each chunk up to the file's real end, since the size in its header is so often wrong. `size`
/// reads the size of the chunk with that name.
pub fn chunks(file: &[u8], size: impl Fn(&[u8; 4], [u8; 4]) -> u32) -> impl Iterator<Item = Chunk<'_>> {
    let mut rest = file.get(FIRST_CHUNK..).unwrap_or_default();
    std::iter::from_fn(move || {
        let (name, after_name) = rest.split_first_chunk()?;
        let (size_bytes, onward) = after_name.split_first_chunk()?;
        let size = size(name, *size_bytes) as usize;
        rest = onward.get(size..).unwrap_or_default();
        // A byte of padding follows an odd size, but some writers forget it.
        if size % 2 == 1 && !starts_with_name(rest) {
            rest = rest.get(1..).unwrap_or_default();
        }
        Some(Chunk { name, size, onward })
    })
}

/// The first loop of a WAV's `smpl` chunk, which names the loop's last frame.
pub fn sampler_loop(body: &[u8]) -> Loop {
    let count = little_u32(body, 28)?;
    let first = little_u32(body, 44)? as usize;
    let last = little_u32(body, 48)? as usize;
    (count > 0 && first < last).then_some(first..last.saturating_add(1))
}

fn aiff_chunk<'a>(file: &'a [u8], name: &[u8; 4]) -> Option<Chunk<'a>> {
    chunks(file, |_, size| u32::from_be_bytes(size)).find(|chunk| chunk.name == name)
}

pub fn aiff_knows_its_size(file: &[u8]) -> bool {
    aiff_chunk(file, b"SSND").is_none_or(|sound| sound.size < UNKNOWN_SIZES_FROM)
}

/// An AIFF's sustain loop, which runs between two of its markers.
pub fn aiff_loop(file: &[u8]) -> Loop {
    let body = |name| aiff_chunk(file, name).map(Chunk::body);
    let [mode, begin, end] = *body(b"INST")?.get(8..)?.as_chunks::<2>().0.first_chunk()?;
    let position = |marker: [u8; 2]| {
        let mut rest = body(b"MARK")?.get(2..)?;
        loop {
            let [id @ .., a, b, c, d, name_length] = *rest.first_chunk::<7>()?;
            if id == marker {
                return Some(u32::from_be_bytes([a, b, c, d]) as usize);
            }
            rest = rest.get((7 + usize::from(name_length)).next_multiple_of(2)..)?;
        }
    };
    (mode != [0, 0]).then_some(position(begin)?..position(end)?)
}
