//! A bank whose files the game reads, as from its own archive.

use std::ffi::{c_char, c_void};
use std::io::{self, Read, Seek, SeekFrom};
use std::sync::Arc;

use patchcue::Bank;

use crate::arguments::{array, required, text};
use crate::handles::PatchcueAudio;
use crate::result::{PatchcueResult, c_string};

/// The game's way to read its files. Its functions are called from any thread but the audio thread,
/// several at once for different files. They must not throw, nor call Patchcue.
#[repr(C)]
pub struct PatchcueReader {
    /// Passed to each of them.
    user: *mut c_void,
    /// Opens a file by its path in the bank, and writes its size. Gives null if it cannot.
    /// One path may be open several times at once.
    open: Option<unsafe extern "C" fn(user: *mut c_void, path: *const c_char, size: *mut u64) -> *mut c_void>,
    /// Reads up to `count` bytes from `offset` on, and gives how many, or -1 for a failure.
    read: Option<
        unsafe extern "C" fn(
            user: *mut c_void,
            file: *mut c_void,
            offset: u64,
            bytes: *mut u8,
            count: usize,
        ) -> i64,
    >,
    /// Closes what `open` gave. It may be null.
    close: Option<unsafe extern "C" fn(user: *mut c_void, file: *mut c_void)>,
    /// Called once, when none of the others will be again, even if the load fails. It may be null.
    release: Option<unsafe extern "C" fn(user: *mut c_void)>,
}

// SAFETY: the header says that its functions are called from any thread.
unsafe impl Send for PatchcueReader {}
// SAFETY: and from several at once.
unsafe impl Sync for PatchcueReader {}

/// Releases a reader when its bank, its recordings and its files are all gone.
struct SharedReader(PatchcueReader);

impl Drop for SharedReader {
    fn drop(&mut self) {
        if let Some(release) = self.0.release {
            // SAFETY: the host gave this function for this purpose.
            unsafe { release(self.0.user) }
        }
    }
}

struct File {
    reader: Arc<SharedReader>,
    handle: *mut c_void,
    size: u64,
    offset: u64,
}

// SAFETY: as for its reader.
unsafe impl Send for File {}
// SAFETY: nothing uses the handle through a shared reference.
unsafe impl Sync for File {}

impl File {
    fn open(reader: &Arc<SharedReader>, path: &str) -> io::Result<Self> {
        let mut size = 0;
        // SAFETY: the host gave this function for this purpose.
        let handle =
            reader.0.open.map(|open| unsafe { open(reader.0.user, c_string(path).as_ptr(), &mut size) });
        let handle = handle.filter(|handle| !handle.is_null());
        let handle = handle.ok_or_else(|| io::Error::other("the game's reader cannot open it"))?;
        Ok(Self { reader: reader.clone(), handle, size, offset: 0 })
    }
}

impl Read for File {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        let wanted = self.size.saturating_sub(self.offset).min(bytes.len() as u64) as usize;
        if wanted == 0 {
            return Ok(0);
        }
        let PatchcueReader { user, read, .. } = self.reader.0;
        // SAFETY: the host gave this function for this purpose, and there is room for `wanted` bytes.
        let count =
            read.map(|read| unsafe { read(user, self.handle, self.offset, bytes.as_mut_ptr(), wanted) });
        let count = count.and_then(|count| usize::try_from(count).ok()).filter(|&count| count <= wanted);
        let count = count.ok_or_else(|| io::Error::other("the game's reader failed"))?;
        self.offset += count as u64;
        Ok(count)
    }
}

impl Seek for File {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let offset = match to {
            SeekFrom::Start(offset) => Some(offset),
            SeekFrom::End(by) => self.size.checked_add_signed(by),
            SeekFrom::Current(by) => self.offset.checked_add_signed(by),
        };
        self.offset = offset.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.offset)
    }
}

impl Drop for File {
    fn drop(&mut self) {
        if let Some(close) = self.reader.0.close {
            // SAFETY: the host gave this function for this purpose.
            unsafe { close(self.reader.0.user, self.handle) }
        }
    }
}

/// As `patchcue_load_files`, for files that the game reads. Recordings are read a little at a time as
/// they play, those in a `.cues` file too. The reader is copied, so keep only its `user` valid, until its
/// `release`. That comes some time after `patchcue_unload_files`, or else with `patchcue_destroy`: within
/// that call if the host pulls, and shortly after it on a device.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn patchcue_load_reader(
    audio: PatchcueAudio,
    bank: *const c_char,
    paths: *const *const c_char,
    count: usize,
    reader: *const PatchcueReader,
) -> PatchcueResult {
    // SAFETY: the pointer is null or valid.
    let reader = (!reader.is_null()).then(|| Arc::new(SharedReader(unsafe { reader.read() })));
    // SAFETY: each pointer is null or valid, the paths too.
    audio.call(|instance| unsafe {
        let reader = required("reader", reader)?;
        required("open", reader.0.open)?;
        required("read", reader.0.read)?;
        let name = text("bank", bank)?;
        let paths = array("paths", paths, count)?.iter().map(|&path| text("path", path));
        let paths = paths.collect::<Result<Vec<_>, _>>()?;
        let bank = match paths[..] {
            [path] if Bank::is_built(path.as_ref()) => {
                let path = path.to_owned();
                Bank::built_streaming(name, move || File::open(&reader, &path))
            }
            _ => Bank::streaming(name, paths, move |path| File::open(&reader, path)),
        };
        Ok(instance.audio.load(bank)?)
    })
}
