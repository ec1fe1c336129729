use std::path::{Path, PathBuf};
use std::{fmt, io};

use patchcue_graph::{Diagnostic, Place, Plan, Report};

/// Why a tool did not do its work.
#[derive(thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// Files are missing or wrong.
    #[error(transparent)]
    Files(#[from] Report),
    /// What was asked for makes no sense, or names what the patch does not have.
    #[error("{0}")]
    Call(String),
    /// A recording cannot be matched.
    #[error("{problem}")]
    Recording {
        /// Its index among those that were given.
        take: usize,
        /// What is wrong with it.
        problem: String,
    },
    /// A file could not be written. What was at its path is unharmed.
    #[error("cannot write {}: {cause}", path.display())]
    Write {
        /// The file.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// [`Progress::cancel`](crate::Progress::cancel) was called.
    #[error("cancelled")]
    Cancelled,
}

impl Error {
    /// A fault of a file as a whole.
    pub fn in_file(file: impl Into<String>, message: impl Into<String>) -> Self {
        Self::Files(Diagnostic::new(file, Place::File, message).into())
    }

    /// What turns a failure to write `path` into an error.
    pub fn writing(path: &Path) -> impl Fn(io::Error) -> Self {
        |cause| Self::Write { path: path.to_owned(), cause }
    }

    pub(crate) fn too_long(plan: &Plan) -> Self {
        Self::in_plan(plan, "it lasts longer than the limit of an hour; release it sooner, or shorten it")
    }

    pub(crate) fn in_plan(plan: &Plan, message: impl Into<String>) -> Self {
        Self::in_file(plan.files().first().cloned().unwrap_or_default(), message)
    }
}

impl From<patchcue::Error> for Error {
    fn from(error: patchcue::Error) -> Self {
        match error {
            patchcue::Error::Files(report) => Self::Files(report),
            other => Self::Call(other.to_string()),
        }
    }
}

/// As `Display`, because this is what `?` in `main` prints.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// Every value, or the faults of all the bad files at once.
pub(crate) fn gather<T>(results: Vec<Result<T, Error>>) -> Result<Vec<T>, Error> {
    let mut values = Vec::new();
    let mut faults = Report::default();
    for result in results {
        match result {
            Ok(value) => values.push(value),
            Err(Error::Files(report)) => faults.diagnostics.extend(report.diagnostics),
            Err(other) => return Err(other),
        }
    }
    faults.diagnostics.dedup();
    if faults.diagnostics.is_empty() { Ok(values) } else { Err(faults.into()) }
}
