use std::fmt;

use super::Diagnostic;

/// How many diagnostics are printed in full.
const MAX_SHOWN: usize = 20;

/// Everything that is wrong with a file and those it uses.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Report {
    /// The faults, in the order found.
    pub diagnostics: Vec<Diagnostic>,
}

impl From<Diagnostic> for Report {
    fn from(diagnostic: Diagnostic) -> Self {
        Self { diagnostics: vec![diagnostic] }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for (index, diagnostic) in self.diagnostics.iter().take(MAX_SHOWN).enumerate() {
            write!(f, "{}{diagnostic}", if index == 0 { "" } else { "\n" })?;
        }
        match self.diagnostics.len().saturating_sub(MAX_SHOWN) {
            0 => Ok(()),
            rest => write!(f, "\nand {rest} more"),
        }
    }
}

/// As `Display`, because this is what `?` in `main` and `expect` print.
impl fmt::Debug for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Report {}
