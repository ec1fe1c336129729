//! The file of a built bank.
//!
//! It begins with a packed part, which is read whole and checked: an index, the modules, and the audio
//! files that patches use. The other recordings follow as they were, to be streamed from where they lie.
//! If there are any, the file ends with [`TAIL_MARK`] and the length of the packed part.

use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;
use std::sync::Arc;

use indexmap::IndexMap;
use patchcue_graph::{Opener, ReadSeek, Report, opener_of_bytes, packed};
use serde::{Deserialize, Serialize};

use super::contents::Contents;
use super::loader::Loader;
use super::{Bank, disk};

const TAIL_MARK: [u8; 8] = *b"streamed";
const TRAILER_BYTES: usize = 16;

#[derive(Serialize, Deserialize)]
pub(super) struct Index {
    /// The path of each, by its name.
    pub cues: Vec<(String, String)>,
    pub recordings: Vec<(String, String)>,
    pub mixer: Option<String>,
    /// The path and length of each file in the packed part, and of each after it.
    pub files: Vec<(String, u64)>,
    pub streamed: Vec<(String, u64)>,
}

/// The files in a built bank, for a host that decodes audio or plans in its own way.
pub struct Archive {
    packed: Arc<Vec<u8>>,
    cues: Vec<(String, String)>,
    recordings: Vec<(String, String)>,
    mixer: Option<String>,
    /// Where each file is in the whole, by its path.
    ranges: IndexMap<String, Range<u64>>,
}

impl Archive {
    /// Checks the packed part of what `patchcue build` wrote, and reads its index. An error calls it `name`.
    ///
    /// If the file's last 16 bytes are `streamed` and a little-endian number, that is the length of the
    /// part. Otherwise it is all of the file.
    pub fn open(name: &str, packed: Vec<u8>) -> Result<Self, Report> {
        Self::unpack(packed).map_err(|cause| packed::unusable(name, cause).into())
    }

    /// The name of each patch, and the path of its [`Module`](patchcue_graph::Module).
    pub fn cues(&self) -> &[(String, String)] {
        &self.cues
    }

    /// The name of each recording, and where its bytes are in the file.
    pub fn recordings(&self) -> impl Iterator<Item = (&str, Range<u64>)> {
        self.recordings
            .iter()
            .filter_map(|(name, path)| Some((name.as_str(), self.ranges.get(path)?.clone())))
    }

    /// The path of its [`MixerModule`](crate::MixerModule), if it has one.
    pub fn mixer(&self) -> Option<&str> {
        self.mixer.as_deref()
    }

    /// The bytes of a module, or of an audio file that one uses.
    pub fn file(&self, path: &str) -> Option<&[u8]> {
        let range = self.ranges.get(path)?;
        self.packed.get(usize::try_from(range.start).ok()?..usize::try_from(range.end).ok()?)
    }

    /// An error is the cause alone.
    fn unpack(packed: Vec<u8>) -> Result<Self, String> {
        // The index is packed apart so that its size is known before it is read. The files follow, end to end.
        let (index, data): (&[u8], &[u8]) = packed::unpack("bank", &packed)?;
        let index: Index = packed::unpack_small("index", index)?;
        let data_start = (data.as_ptr().addr() - packed.as_ptr().addr()) as u64;
        let mut ranges = IndexMap::new();
        let parts = [
            (index.files, data_start..data_start + data.len() as u64),
            (index.streamed, packed.len() as u64..u64::MAX),
        ];
        for (files, mut room) in parts {
            for (path, length) in files {
                let end = room.start.checked_add(length).filter(|&end| end <= room.end);
                let end = end.ok_or("its index names more than it holds")?;
                ranges.insert(path, std::mem::replace(&mut room.start, end)..end);
            }
        }
        Ok(Self {
            packed: Arc::new(packed),
            cues: index.cues,
            recordings: index.recordings,
            mixer: index.mixer,
            ranges,
        })
    }

    /// The packed part of a file. An error is the cause alone.
    pub(super) fn read_packed(opener: &Opener, max_bytes: usize) -> Result<Vec<u8>, String> {
        let mut file = opener().map_err(disk::cause)?;
        let length = file.seek(SeekFrom::End(0)).map_err(disk::cause)?;
        let mut trailer = [[0; 8]; 2];
        if let Some(start) = length.checked_sub(TRAILER_BYTES as u64) {
            let read =
                file.seek(SeekFrom::Start(start)).and_then(|_| file.read_exact(trailer.as_flattened_mut()));
            read.map_err(disk::cause)?;
        }
        let end = if trailer[0] == TAIL_MARK { u64::from_le_bytes(trailer[1]).min(length) } else { length };
        disk::read_all(&mut Window { file, bytes: 0..end, position: 0 }, max_bytes)
    }

    /// The bytes of a whole file. `add_streamed` appends those files that `index` lists as streamed.
    pub(super) fn write<E>(
        index: &Index,
        data: Vec<u8>,
        add_streamed: impl FnOnce(&mut Vec<u8>) -> Result<(), E>,
    ) -> Result<Vec<u8>, E> {
        let mut bytes = packed::pack("bank", &(packed::pack("index", index), data));
        let trailer = [TAIL_MARK, (bytes.len() as u64).to_le_bytes()];
        if !index.streamed.is_empty() {
            add_streamed(&mut bytes)?;
            bytes.extend(trailer.as_flattened());
        }
        Ok(bytes)
    }

    /// `opener` opens the whole file.
    pub(super) fn into_contents(self, name: &str, opener: Opener) -> Contents {
        // Only the load holds the packed part. A play of a recording goes back to the file.
        let packed = Arc::downgrade(&self.packed);
        let packed_length = self.packed.len() as u64;
        let ranges = self.ranges;
        let streamed_end = ranges.values().map(|bytes| bytes.end).max().filter(|&end| end > packed_length);
        let length = streamed_end.map_or(packed_length, |end| end.saturating_add(TRAILER_BYTES as u64));
        let reopen = move || {
            let mut file = opener()?;
            match file.seek(SeekFrom::End(0))? == length {
                true => Ok(file),
                false => Err(io::Error::other(disk::CHANGED)),
            }
        };
        let open = move |path: &str| {
            let bytes = ranges.get(path).ok_or(io::ErrorKind::NotFound)?.clone();
            let file = match packed.upgrade().filter(|_| bytes.end <= packed_length) {
                Some(packed) => opener_of_bytes(packed)()?,
                None => reopen()?,
            };
            Ok(Window { file, bytes, position: 0 })
        };
        Contents {
            cues: self.cues.into_iter().collect(),
            recordings: self.recordings.into_iter().collect(),
            mixer: self.mixer,
            loader: Loader::Modules,
            archive: Some((Bank::streaming(name, [""; 0], open), self.packed)),
            faults: Vec::new(),
        }
    }
}

/// One file within another.
struct Window {
    file: Box<dyn ReadSeek>,
    bytes: Range<u64>,
    position: u64,
}

impl Read for Window {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let start = self.bytes.start.saturating_add(self.position).min(self.bytes.end);
        self.file.seek(SeekFrom::Start(start))?;
        let count = (&mut self.file).take(self.bytes.end - start).read(out)?;
        self.position += count as u64;
        Ok(count)
    }
}

impl Seek for Window {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.position = seek_target(to, self.position, self.bytes.end - self.bytes.start)?;
        Ok(self.position)
    }
}

/// Where a seek from `position` lands in a file of this `length`.
pub fn seek_target(to: SeekFrom, position: u64, length: u64) -> io::Result<u64> {
    let target = match to {
        SeekFrom::Start(offset) => Some(offset),
        SeekFrom::Current(offset) => position.checked_add_signed(offset),
        SeekFrom::End(offset) => length.checked_add_signed(offset),
    };
    target.ok_or_else(|| io::ErrorKind::InvalidInput.into())
}
