//! The chunks of WAV and AIFF files.

use super::span::Span;

/// A file's name, size and form come before its chunks.
const FIRST_CHUNK: u64 = 12;
/// Programs that write to a pipe cannot know the size, and put one of nearly 2 or 4 GiB.
pub const UNKNOWN_SIZES_FROM: u64 = 0x7f00_0000;
/// After a wrong size, samples are taken for chunks. This ends that walk.
const MAX_CHUNKS: usize = 1024;
/// The most that is read of a chunk that is not audio.
const MAX_BODY_BYTES: usize = 1 << 20;

pub fn little_u32(bytes: &[u8], at: usize) -> Option<u32> {
    Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?))
}

pub struct Chunk {
    pub name: [u8; 4],
    /// What the chunk says, which may be more than the file has.
    pub size: u64,
    /// From its body to the end of the file.
    pub onward: Span,
}

impl Chunk {
    pub fn body(&self) -> Result<Vec<u8>, String> {
        self.onward.first(self.size).head(MAX_BODY_BYTES)
    }
}

pub struct Chunks(Vec<Chunk>);

impl Chunks {
    /// Each chunk up to the file's real end, since the size in its header is so often wrong. `size`
    /// reads the size of the chunk with that name.
    pub fn of(file: &Span, size: impl Fn(&[u8; 4], [u8; 4]) -> u32) -> Result<Self, String> {
        let mut chunks = Vec::new();
        let mut rest = file.after(FIRST_CHUNK);
        while chunks.len() < MAX_CHUNKS
            && let &[name, size_bytes] = rest.head(8)?.as_chunks::<4>().0
        {
            let chunk = Chunk { name, size: size(&name, size_bytes).into(), onward: rest.after(8) };
            rest = chunk.onward.after(chunk.size);
            // A byte of padding follows an odd size, but some writers forget it.
            if chunk.size % 2 == 1 && !starts_with_name(&rest)? {
                rest = rest.after(1);
            }
            chunks.push(chunk);
        }
        Ok(Self(chunks))
    }

    pub fn named(&self, name: &'static [u8; 4]) -> impl Iterator<Item = &Chunk> {
        self.0.iter().filter(move |chunk| chunk.name == *name)
    }

    /// The body of the first with this name, or no bytes.
    pub fn body(&self, name: &'static [u8; 4]) -> Result<Vec<u8>, String> {
        self.named(name).next().map_or(Ok(Vec::new()), Chunk::body)
    }
}

pub fn starts_with_name(bytes: &Span) -> Result<bool, String> {
    let name = bytes.head(4)?;
    Ok(name.len() == 4 && name.iter().all(|&c| c.is_ascii_graphic() || c == b' '))
}

/// A marker's name. Older programs write Latin-1.
pub fn label(bytes: &[u8]) -> String {
    let bytes = bytes.split(|&byte| byte == 0).next().unwrap_or_default();
    str::from_utf8(bytes).map_or_else(|_| bytes.iter().copied().map(char::from).collect(), str::to_owned)
}
