//! A run of bytes in an open file, which is read only as far as it is looked at.

use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;
use std::sync::{Arc, Mutex, PoisonError};

use patchcue_graph::ReadSeek;
use symphonia::core::io::{MediaSource, MediaSourceStream};

use crate::bank::disk::cause;

#[derive(Clone)]
pub struct Span {
    file: Arc<Mutex<Box<dyn ReadSeek>>>,
    /// Its place in the file.
    pub bytes: Range<u64>,
}

impl Span {
    pub fn new(mut file: Box<dyn ReadSeek>) -> Result<Self, String> {
        let end = file.seek(SeekFrom::End(0)).map_err(cause)?;
        Ok(Self { file: Arc::new(Mutex::new(file)), bytes: 0..end })
    }

    pub fn len(&self) -> u64 {
        self.bytes.end - self.bytes.start
    }

    /// Whether the file still ends where this does.
    pub fn ends_file(&self) -> Result<bool, String> {
        let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        Ok(file.seek(SeekFrom::End(0)).map_err(cause)? == self.bytes.end)
    }

    /// Another place in the same file.
    pub fn at(&self, bytes: Range<u64>) -> Self {
        Self { file: self.file.clone(), bytes }
    }

    /// Its first bytes, or as many as it has.
    pub fn first(&self, count: u64) -> Self {
        self.at(self.bytes.start..self.bytes.start + count.min(self.len()))
    }

    /// What follows those.
    pub fn after(&self, count: u64) -> Self {
        self.at(self.bytes.start + count.min(self.len())..self.bytes.end)
    }

    /// Reads its first bytes, or as many as it has.
    pub fn head(&self, count: usize) -> Result<Vec<u8>, String> {
        let mut bytes = vec![0; self.len().min(count as u64) as usize];
        self.source(&[], false).read_exact(&mut bytes).map_err(cause)?;
        Ok(bytes)
    }

    /// Reads its last bytes, or as many as it has.
    pub fn tail(&self, count: usize) -> Result<Vec<u8>, String> {
        self.after(self.len().saturating_sub(count as u64)).head(count)
    }

    /// It as a demuxer's input, with `header` before it.
    pub fn stream(&self, header: &[u8], is_seekable: bool) -> MediaSourceStream<'static> {
        MediaSourceStream::new(Box::new(self.source(header, is_seekable)), Default::default())
    }

    fn source(&self, header: &[u8], is_seekable: bool) -> Source {
        Source { header: header.to_vec(), span: self.clone(), position: 0, is_seekable }
    }
}

struct Source {
    header: Vec<u8>,
    span: Span,
    position: u64,
    is_seekable: bool,
}

impl Source {
    fn len(&self) -> u64 {
        self.header.len() as u64 + self.span.len()
    }
}

impl Read for Source {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let count = match self.position.checked_sub(self.header.len() as u64) {
            None => (&self.header[self.position as usize..]).read(out)?,
            Some(passed) => {
                let rest = self.span.after(passed);
                let mut file = rest.file.lock().unwrap_or_else(PoisonError::into_inner);
                file.seek(SeekFrom::Start(rest.bytes.start))?;
                (&mut *file).take(rest.len()).read(out)?
            }
        };
        self.position += count as u64;
        Ok(count)
    }
}

impl Seek for Source {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.position = crate::bank::seek_target(to, self.position, self.len())?;
        Ok(self.position)
    }
}

impl MediaSource for Source {
    fn is_seekable(&self) -> bool {
        self.is_seekable
    }

    fn byte_len(&self) -> Option<u64> {
        self.is_seekable.then(|| self.len())
    }
}
