use std::fmt;

use patchcue_graph::Diagnostic;

/// A kind of finding.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Fault {
    /// The file does not compile, or a game would refuse it. It cannot be allowed.
    Invalid,
    /// A sound is cut short, or steps.
    Click,
    /// The output passes ±1, so the limiter has to act.
    Clipping,
    /// The output is not centred on zero.
    DcOffset,
    /// The patch, or a layer of it, makes no sound.
    Silence,
    /// The output is infinite or NaN.
    NotFinite,
    /// A node does not reach the output.
    Unused,
    /// A parameter or trigger changes nothing.
    DeadParam,
    /// A voice takes more of a core than the budget.
    Cost,
    /// It lasts longer than the budget.
    Length,
    /// It is louder than the budget.
    Loudness,
    /// A path's case differs from its file's, which some hosts' own files do not allow. It cannot be allowed.
    Spelling,
}

impl Fault {
    /// Those that a node's `allow` can name.
    pub const ALLOWABLE: [Self; 10] = [
        Self::Click,
        Self::Clipping,
        Self::DcOffset,
        Self::Silence,
        Self::NotFinite,
        Self::Unused,
        Self::DeadParam,
        Self::Cost,
        Self::Length,
        Self::Loudness,
    ];
}

/// Its name in `allow`.
impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Debug::fmt(self, f)
    }
}

/// One fault of one patch.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Finding {
    /// Its kind.
    pub kind: Fault,
    /// Its file, line and node, what is wrong, and as the help a likely remedy.
    pub diagnostic: Diagnostic,
    /// If it is within a subpatch, the node of the checked patch that brings that in.
    pub via: Option<String>,
    /// A command that renders it, for a POSIX shell.
    pub reproduce: Option<String>,
}

impl Finding {
    pub(crate) fn invalid(diagnostic: Diagnostic) -> Self {
        Self { kind: Fault::Invalid, diagnostic, via: None, reproduce: None }
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut diagnostic = self.diagnostic.clone();
        if self.kind != Fault::Invalid {
            diagnostic.message = format!("{}: {}", self.kind, diagnostic.message);
        }
        diagnostic.fmt(f)?;
        // A name must not steer the terminal.
        let command = self.reproduce.as_ref().map(|command| command.replace(char::is_control, "\u{fffd}"));
        command.map_or(Ok(()), |command| write!(f, "\n   hear: {command}"))
    }
}
