use std::fmt;

use patchcue_graph::{Misfit, Report, nearest};

use crate::Cause;

/// Why a call did nothing, or did only part of its work.
#[derive(Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// Files are missing or wrong.
    #[error(transparent)]
    Files(#[from] Report),
    /// Nothing has this name.
    #[error("unknown {what} `{name}`{}", near.as_ref().map_or(String::new(), |near| format!("; did you mean `{near}`?")))]
    Unknown {
        /// What was asked for: `cue`, `parameter`, `choice`, `trigger`, `bus`, `snapshot` or `bank`.
        what: &'static str,
        /// The name that was given.
        name: String,
        /// The name that was likely meant.
        near: Option<String>,
    },
    /// There is no room for the call just now.
    #[error("refused: {0}")]
    Refused(Cause),
    /// An argument is outside what the call takes.
    #[error("{0}")]
    Invalid(String),
}

impl Error {
    pub(crate) fn unknown<'a>(
        what: &'static str,
        name: &str,
        known: impl IntoIterator<Item = &'a String>,
    ) -> Self {
        let near = nearest(name, known.into_iter().map(String::as_str)).map(str::to_owned);
        Self::Unknown { what, name: name.to_owned(), near }
    }

    pub(crate) fn takes_number(param: &str, choice: &str) -> Self {
        Self::Invalid(format!("parameter `{param}` takes a number, not `{choice}`"))
    }
}

impl From<Misfit> for Error {
    fn from(misfit: Misfit) -> Self {
        match misfit {
            Misfit::Unknown { what, name, near } => Self::Unknown { what, name, near },
            Misfit::TakesNumber { param, choice } => Self::takes_number(&param, &choice),
        }
    }
}

/// As `Display`, because this is what `?` in `main` prints.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
