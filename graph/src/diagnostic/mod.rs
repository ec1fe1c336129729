//! What is wrong with a file, and where.

mod decimal;
#[cfg(feature = "compiler")]
mod locate;
mod report;

use std::fmt;

pub use decimal::Decimal;
pub use report::Report;

/// Longer names get no suggestion, so that comparing them stays cheap.
const MAX_SUGGESTED_BYTES: usize = 128;
/// How many characters of a name, message or help are shown.
const MAX_SHOWN_CHARS: usize = 1000;

/// A part of a document.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub enum Place {
    /// The file as a whole.
    #[default]
    File,
    /// A field of the patch or preset itself, such as `output` or `parent`.
    Top(String),
    /// A parameter, by name.
    Param(String),
    /// A node, by id.
    Node(String),
    /// A field of a node.
    Field {
        /// The node's id.
        node: String,
        /// The field's name.
        field: String,
    },
}

impl Place {
    /// The id of the node that it is in.
    pub fn node(&self) -> Option<&str> {
        match self {
            Self::Node(node) | Self::Field { node, .. } => Some(node),
            _ => None,
        }
    }
}

/// One fault in a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    /// The file's path, as its source names it.
    pub file: String,
    /// The part at fault.
    pub place: Place,
    /// What is wrong.
    pub message: String,
    /// A way out, such as the name that was meant.
    pub help: Option<String>,
    /// The line, from 1, once it is located in a text.
    pub line: Option<usize>,
    excerpt: Option<Box<Excerpt>>,
}

/// A source line, split at the fault.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Excerpt {
    before: String,
    after: String,
}

impl Diagnostic {
    /// A fault with no line yet.
    pub fn new(file: impl Into<String>, place: Place, message: impl Into<String>) -> Self {
        Self { file: file.into(), place, message: message.into(), help: None, line: None, excerpt: None }
    }

    /// Sets the way out.
    #[must_use]
    pub fn help(self, text: impl Into<String>) -> Self {
        Self { help: Some(text.into()), ..self }
    }

    /// If one of `known` is near `name`, makes it the help.
    #[must_use]
    pub fn suggest<'a>(self, name: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        match nearest(name, known) {
            Some(meant) => self.help(format!("did you mean `{meant}`?")),
            None => self,
        }
    }
}

/// The one of `known` that `name` is most likely a slip for, ignoring case and a folder left out.
pub fn nearest<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    if name.len() > MAX_SUGGESTED_BYTES {
        return None;
    }
    let name = name.to_ascii_lowercase();
    let allowed = (name.chars().count() / 3).clamp(1, 3);
    let distance = |candidate: &str| {
        let candidate = candidate.to_ascii_lowercase();
        if candidate.rsplit_once('/').is_some_and(|(_, without_folder)| without_folder == name) {
            return 0;
        }
        let shorter = name.len().min(candidate.len());
        if shorter >= 3 && name != candidate && (candidate.starts_with(&name) || name.starts_with(&candidate))
        {
            return name.len().abs_diff(candidate.len()).min(allowed);
        }
        strsim::osa_distance(&name, &candidate)
    };
    known
        .into_iter()
        .filter(|candidate| candidate.len() <= MAX_SUGGESTED_BYTES)
        .map(|candidate| (distance(candidate), candidate))
        .filter(|&(distance, _)| distance <= allowed && distance < name.chars().count())
        .min_by_key(|&(distance, _)| distance)
        .map(|(_, candidate)| candidate)
}

/// `text` cut to a length, with nothing in it that would steer a terminal.
fn shown(text: &str, max_chars: usize) -> String {
    let mut chars = text.chars().map(|c| match c {
        '\t' | '\n' | '\r' => ' ',
        c if c.is_control() => char::REPLACEMENT_CHARACTER,
        c => c,
    });
    let mut kept: String = chars.by_ref().take(max_chars).collect();
    kept.extend(chars.next().map(|_| '…'));
    kept
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let show = |text: &str| shown(text, MAX_SHOWN_CHARS);
        f.write_str(&show(&self.file))?;
        if let Some(line) = self.line {
            write!(f, ":{line}")?;
        }
        match &self.place {
            Place::File => {}
            Place::Top(field) => write!(f, ": `{}`", show(field))?,
            Place::Param(name) => write!(f, ": parameter \"{}\"", show(name))?,
            Place::Node(id) => write!(f, ": node \"{}\"", show(id))?,
            Place::Field { node, field } => write!(f, ": node \"{}\", `{}`", show(node), show(field))?,
        }
        write!(f, ": {}", show(&self.message))?;
        if let (Some(line), Some(excerpt)) = (self.line, &self.excerpt) {
            let Excerpt { before, after } = &**excerpt;
            let column = before.chars().count();
            write!(f, "\n{line:>7} | {before}{}\n        | {:column$}^", after.trim_end(), "")?;
        }
        self.help.as_ref().map_or(Ok(()), |help| write!(f, "\n   help: {}", show(help)))
    }
}

impl std::error::Error for Diagnostic {}
