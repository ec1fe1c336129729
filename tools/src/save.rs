//! Writing a file whole or not at all.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::{NamedTempFile, TempPath};

use crate::Error;

/// As many as Linux follows.
const MAX_LINKS: usize = 40;

/// Replaces the file at `path` in one step, so a failure or a crash leaves what was there. A symbolic
/// link is followed, permissions are kept, and a read-only file is refused.
pub fn save(path: impl AsRef<Path>, bytes: impl AsRef<[u8]>) -> io::Result<()> {
    let (mut file, draft) = Draft::begin(path.as_ref())?;
    file.write_all(bytes.as_ref())?;
    file.sync_all()?;
    drop(file);
    draft.commit()
}

/// Fails if one of `outputs` is one of `inputs`, by whatever path.
pub fn refuse_input_as_output(
    inputs: impl IntoIterator<Item = impl AsRef<Path>>,
    outputs: impl IntoIterator<Item = impl AsRef<Path>>,
) -> Result<(), Error> {
    let inputs: HashSet<PathBuf> = inputs.into_iter().flat_map(fs::canonicalize).collect();
    match outputs.into_iter().find(|output| fs::canonicalize(output).is_ok_and(|real| inputs.contains(&real)))
    {
        Some(output) => Err(Error::Call(format!(
            "the output {} is also an input, and would be lost; choose another name",
            output.as_ref().display()
        ))),
        None => Ok(()),
    }
}

/// A hidden file that takes the place of another when it is committed, and is removed if it is dropped.
pub(crate) struct Draft {
    temporary: TempPath,
    target: Target,
}

enum Target {
    New(PathBuf),
    Existing(PathBuf),
    /// A pipe or a device, which must be written to and not replaced.
    Stream(PathBuf),
}

impl Draft {
    pub fn begin(path: &Path) -> io::Result<(File, Self)> {
        let (file, target) = match fs::metadata(path) {
            Ok(old) if old.is_dir() => return Err(io::Error::other("it is a folder")),
            Ok(old) if !old.is_file() => (NamedTempFile::new()?, Target::Stream(path.to_owned())),
            Ok(old) if old.permissions().readonly() => {
                return Err(io::Error::new(io::ErrorKind::PermissionDenied, "it is read-only"));
            }
            Ok(old) => {
                // A rename asks only the folder for permission.
                File::options().write(true).open(path)?;
                let real = follow_links(path);
                let file = create_beside(&real)?;
                // Only a privileged user can give a file away, and only one would otherwise take it.
                #[cfg(unix)]
                {
                    use std::os::unix::fs::{MetadataExt, fchown};
                    _ = fchown(&file, Some(old.uid()), Some(old.gid()));
                }
                file.as_file().set_permissions(old.permissions())?;
                (file, Target::Existing(real))
            }
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                let real = follow_links(path);
                (create_beside(&real)?, Target::New(real))
            }
            Err(error) => return Err(error),
        };
        let (file, temporary) = file.into_parts();
        Ok((file, Self { temporary, target }))
    }

    /// Closes the file. If it is to replace another, it reaches the disk first.
    pub fn close(&self, file: File) -> io::Result<()> {
        if matches!(self.target, Target::Existing(_)) { file.sync_all() } else { Ok(()) }
    }

    pub fn commit(self) -> io::Result<()> {
        match self.target {
            Target::New(path) | Target::Existing(path) => Ok(self.temporary.persist(path)?),
            Target::Stream(path) => {
                io::copy(&mut File::open(&self.temporary)?, &mut File::options().write(true).open(path)?)
                    .map(drop)
            }
        }
    }
}

/// Unlike `canonicalize`, it also follows a link to a file that does not exist yet.
fn follow_links(path: &Path) -> PathBuf {
    let next = |path: &PathBuf| Some(path.parent()?.join(fs::read_link(path).ok()?));
    std::iter::successors(Some(path.to_owned()), next).take(MAX_LINKS + 1).last().unwrap_or_default()
}

/// With the permissions that any new file gets, and errors that do not name the hidden file.
fn create_beside(path: &Path) -> io::Result<NamedTempFile> {
    let folder = path.parent().unwrap_or(Path::new(""));
    let created =
        tempfile::Builder::new().prefix(".patchcue-").make_in(folder, |path| File::create_new(path));
    created.map_err(|error| match error.kind() {
        io::ErrorKind::NotFound => io::Error::new(error.kind(), "its folder does not exist"),
        _ => error,
    })
}
