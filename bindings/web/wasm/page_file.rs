//! A file that the page holds, read a little at a time.

use std::io::{self, BufRead, Cursor, Read, Seek, SeekFrom};

/// Each call to the browser is slow, whatever its size.
const CHUNK_BYTES: u64 = 128 << 10;

#[cfg(target_family = "wasm")]
#[link(wasm_import_module = "page")]
unsafe extern "C" {
    /// Writes `length` bytes of a file to `out`, and gives whether it could.
    fn read_file(file: u32, start: f64, out: *mut u8, length: usize) -> bool;
}

#[cfg(not(target_family = "wasm"))]
unsafe fn read_file(_: u32, _: f64, _: *mut u8, _: usize) -> bool {
    false
}

pub struct PageFile {
    /// The page's number for it.
    number: u32,
    length: u64,
    /// The bytes that were last read, with a place that may lie past them.
    chunk: Cursor<Vec<u8>>,
    chunk_start: u64,
}

impl PageFile {
    pub fn new(number: u32, length: u64) -> Self {
        Self { number, length, chunk: Cursor::default(), chunk_start: 0 }
    }

    fn position(&self) -> u64 {
        self.chunk_start + self.chunk.position()
    }

    fn read_chunk(&mut self) -> io::Result<()> {
        let position = self.position();
        let start = position - position % CHUNK_BYTES;
        let mut bytes = vec![0; CHUNK_BYTES.min(self.length - start) as usize];
        // SAFETY: the page writes only within the length that it is given.
        if !unsafe { read_file(self.number, start as f64, bytes.as_mut_ptr(), bytes.len()) } {
            return Err(io::Error::other("the browser can no longer read it"));
        }
        self.chunk = Cursor::new(bytes);
        self.chunk.set_position(position - start);
        self.chunk_start = start;
        Ok(())
    }
}

impl Read for PageFile {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        if self.chunk.fill_buf()?.is_empty() && self.position() < self.length {
            self.read_chunk()?;
        }
        self.chunk.read(out)
    }
}

impl Seek for PageFile {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let target = match to {
            SeekFrom::Start(offset) => Some(offset),
            SeekFrom::Current(offset) => self.position().checked_add_signed(offset),
            SeekFrom::End(offset) => self.length.checked_add_signed(offset),
        };
        let target = target.ok_or(io::ErrorKind::InvalidInput)?;
        if target < self.chunk_start {
            self.chunk = Cursor::default();
            self.chunk_start = 0;
        }
        self.chunk.set_position(target - self.chunk_start);
        Ok(target)
    }
}
