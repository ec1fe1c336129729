//! Writing a file whole or not at all.

use std::fs::{self, File, Metadata};
use std::hash::{BuildHasher, RandomState};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

/// As many as Linux follows.
const MAX_LINKS: usize = 40;
/// The waits between tries to replace a file that is in use, in milliseconds.
const WAITS: [u64; 9] = [5, 10, 20, 50, 100, 200, 400, 600, 600];

/// Replaces the file at `path` in one step, so a failure or a crash leaves what was there. A symbolic
/// link is followed, permissions are kept, and a read-only file is refused.
pub fn save(path: impl AsRef<Path>, bytes: impl AsRef<[u8]>) -> io::Result<()> {
    let (mut file, draft) = Draft::begin(path.as_ref())?;
    file.write_all(bytes.as_ref())?;
    unless_unsupported(file.sync_all())?;
    drop(file);
    draft.commit()
}

/// A hidden file that takes the place of another when it is committed, and is removed if it is
/// dropped. It is [`save`] for what is written piece by piece.
pub struct Draft {
    hidden: PathBuf,
    target: Target,
}

enum Target {
    New(PathBuf),
    Existing(PathBuf),
    /// A pipe or a device, which must be written to and not replaced.
    Stream(PathBuf),
}

impl Draft {
    /// Gives the file to write to, and the draft that will put it at `path`.
    pub fn begin(path: &Path) -> io::Result<(File, Self)> {
        let old = match fs::metadata(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => {
                return Self::create(Target::New(follow_links(path)));
            }
            old => old?,
        };
        if old.is_dir() {
            return Err(io::Error::other("it is a folder"));
        }
        if !old.is_file() {
            return Self::create(Target::Stream(path.to_owned()));
        }
        // A rename would ask only the folder for permission.
        let is_denied = |error: io::Error| error.kind() == ErrorKind::PermissionDenied;
        if old.permissions().readonly() || File::options().write(true).open(path).is_err_and(is_denied) {
            return Err(io::Error::new(ErrorKind::PermissionDenied, "it is read-only"));
        }
        let (file, draft) = Self::create(Target::Existing(follow_links(path)))?;
        keep_permissions(&file, &old)?;
        Ok((file, draft))
    }

    fn create(target: Target) -> io::Result<(File, Self)> {
        let name = format!(".patchcue-{:x}", RandomState::new().hash_one(std::process::id()));
        let hidden = match &target {
            Target::New(path) | Target::Existing(path) => path.with_file_name(name),
            Target::Stream(_) => std::env::temp_dir().join(name),
        };
        match File::create_new(&hidden) {
            Ok(file) => Ok((file, Self { hidden, target })),
            Err(error) if error.kind() == ErrorKind::NotFound => {
                Err(io::Error::new(error.kind(), "its folder does not exist"))
            }
            Err(error) => Err(error),
        }
    }

    /// Closes the file. If it is to replace another, it reaches the disk first.
    pub fn close(&self, file: File) -> io::Result<()> {
        if matches!(self.target, Target::Existing(_)) { unless_unsupported(file.sync_all()) } else { Ok(()) }
    }

    /// Puts the file, which has been closed, in its place.
    pub fn commit(self) -> io::Result<()> {
        match &self.target {
            Target::New(path) | Target::Existing(path) => replace(&self.hidden, path),
            Target::Stream(path) => {
                let mut stream = File::options().write(true).open(path)?;
                io::copy(&mut File::open(&self.hidden)?, &mut stream).map(drop)
            }
        }
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        _ = fs::remove_file(&self.hidden);
    }
}

/// Unlike `canonicalize`, it also follows a link to a file that does not exist yet.
fn follow_links(path: &Path) -> PathBuf {
    let next = |path: &PathBuf| Some(path.parent()?.join(fs::read_link(path).ok()?));
    std::iter::successors(Some(path.to_owned()), next).take(MAX_LINKS + 1).last().unwrap_or_default()
}

fn keep_permissions(file: &File, old: &Metadata) -> io::Result<()> {
    // Only a privileged user can give a file away, and only one would otherwise take it.
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        _ = fchown(file, Some(old.uid()), Some(old.gid()));
    }
    // Where all files have the same permissions, as on a memory card, setting them can fail.
    if file.metadata()?.permissions() == old.permissions() {
        return Ok(());
    }
    unless_unsupported(file.set_permissions(old.permissions()))
}

/// On Windows and on its shares, a file cannot be replaced while a virus scanner, an indexer or a
/// game is reading it. They soon let go.
fn replace(from: &Path, to: &Path) -> io::Result<()> {
    // Access denied, a sharing violation and a lock violation.
    let is_in_use = |error: &io::Error| {
        error.kind() == ErrorKind::ResourceBusy
            || cfg!(windows) && matches!(error.raw_os_error(), Some(5 | 32 | 33))
    };
    let mut waits = WAITS.into_iter();
    loop {
        match (fs::rename(from, to), waits.next()) {
            (Err(error), Some(wait)) if is_in_use(&error) => std::thread::sleep(Duration::from_millis(wait)),
            (Err(error), None) if is_in_use(&error) => {
                return Err(io::Error::new(
                    error.kind(),
                    format!("another program may have it open: {error}"),
                ));
            }
            (result, _) => return result,
        }
    }
}

/// Lets a call pass that this file system does not have. On macOS, `sync_all` asks the drive itself
/// to empty its cache, which no network share can do. A full disk is still an error.
fn unless_unsupported(result: io::Result<()>) -> io::Result<()> {
    // Those that have no `ErrorKind`: ENOTTY and ENOTSUP; ERROR_INVALID_FUNCTION and ERROR_NOT_SUPPORTED.
    let codes: &[i32] = match () {
        () if cfg!(target_vendor = "apple") => &[25, 45],
        () if cfg!(windows) => &[1, 50],
        () => &[],
    };
    match result {
        Err(error) if matches!(error.kind(), ErrorKind::Unsupported | ErrorKind::InvalidInput) => Ok(()),
        Err(error) if error.raw_os_error().is_some_and(|code| codes.contains(&code)) => Ok(()),
        other => other,
    }
}
