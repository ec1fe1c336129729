//! Text in which sounds are looked for: one pasted call, or a game's whole source file.
//!
//! It is not parsed, since it may be JavaScript, HTML, Lua or a fragment. A sound is a list or an
//! object with no brackets inside it, so each format looks only at the innermost brackets.

use std::ops::Range;

use super::{ImportError, Imported};

/// How far before a sound its name is looked for.
const NAME_REACH: usize = 100;
/// Words that stand before a sound and do not name it.
const NOT_NAMES: &str = "add addsound bfxr buildsamples case const else export function http https if js jsfxr let \
    local me net new params play playsound push return setsettingsstring sfx sfxr sound sounds src static string this \
    toaudio var window www zzfx zzfxg zzfxp zzfxsound";

pub struct SourceCode<'a> {
    /// As it was given.
    pub text: &'a str,
    /// The text with spaces in place of its comments.
    pub code: String,
    comments: Vec<Range<usize>>,
}

/// What looks like a sound.
pub struct Candidate {
    pub span: Range<usize>,
    /// Whether it is surely meant as one, so that its failure is worth a word.
    pub is_sure: bool,
    pub read: Result<Recipe, ImportError>,
}

/// Builds the patch, which takes far longer than reading did.
pub type Recipe = Box<dyn FnOnce() -> Imported>;

/// What follows an opening bracket, up to the next bracket.
pub struct Group<'a> {
    /// With the brackets.
    pub span: Range<usize>,
    pub opener: u8,
    pub inside: &'a str,
    pub end: End,
}

#[derive(Clone, Copy, PartialEq)]
pub enum End {
    Closed,
    /// Another bracket opens first.
    Nested,
    /// The text ends first.
    CutShort,
}

impl<'a> SourceCode<'a> {
    pub fn new(text: &'a str) -> Self {
        let comments = find_comments(text);
        let mut code = text.as_bytes().to_vec();
        for comment in &comments {
            code[comment.clone()].fill(b' ');
        }
        Self { text, code: String::from_utf8_lossy(&code).into_owned(), comments }
    }

    pub fn groups(&self) -> Vec<Group<'_>> {
        let mut groups = Vec::new();
        let mut open = None;
        let group = |start: usize, stop: usize, end: End| Group {
            span: start..stop + usize::from(end == End::Closed),
            opener: self.code.as_bytes()[start],
            inside: &self.code[start + 1..stop],
            end,
        };
        for (at, byte) in self.code.bytes().enumerate() {
            match byte {
                b'(' | b'[' | b'{' => {
                    groups.extend(open.replace(at).map(|start| group(start, at, End::Nested)))
                }
                b')' | b']' | b'}' => groups.extend(open.take().map(|start| group(start, at, End::Closed))),
                _ => {}
            }
        }
        groups.extend(open.map(|start| group(start, self.code.len(), End::CutShort)));
        groups
    }

    pub fn line(&self, at: usize) -> usize {
        1 + self.text[..at].matches('\n').count()
    }

    /// The function, in lower case, whose argument or list of arguments starts at `at`.
    pub fn callee(&self, at: usize) -> Option<String> {
        let before = self.code[..at].trim_end_matches(|c: char| c.is_whitespace() || ".\"'`".contains(c));
        let before = if self.code[at..].starts_with('(') { before } else { before.strip_suffix('(')? };
        let name = before.trim_end().rsplit(|c: char| !(c.is_alphanumeric() || "._".contains(c))).next()?;
        Some(name.to_lowercase())
    }

    /// The comment that ends the line of `span`, or else fills the line above it.
    pub fn comment_by(&self, span: &Range<usize>) -> Option<String> {
        let next = self.comments.partition_point(|comment| comment.start < span.end);
        let beside = self
            .comments
            .get(next)
            .filter(|comment| self.text[span.end..comment.start].chars().all(|c| ")];, \t\"'".contains(c)));
        let previous = self.comments.partition_point(|comment| comment.end <= span.start).checked_sub(1);
        let above = previous.map(|index| &self.comments[index]).filter(|comment| {
            let has_own_line =
                self.text[..comment.start].chars().rev().take_while(|&c| c != '\n').all(char::is_whitespace);
            let between = self.text.get(comment.end..span.start).filter(|between| between.len() < NAME_REACH);
            has_own_line && between.is_some_and(|between| between.matches('\n').count() <= 1)
        });
        let comment = self.text[beside.or(above)?.clone()].trim_matches(|c| "*/`".contains(c));
        Some(comment.split_whitespace().collect::<Vec<_>>().join(" ")).filter(|words| !words.is_empty())
    }

    /// The key, variable or function that a sound is written under, or else its comment.
    pub fn name_of(&self, span: &Range<usize>) -> Option<String> {
        let reach = self.code.ceil_char_boundary(span.start.saturating_sub(NAME_REACH));
        let statement = self.code[reach..span.start].rsplit([';', ']', '}', '\n']).next()?;
        let is_name = |word: &&str| {
            let is_common = NOT_NAMES.split(' ').any(|common| word.eq_ignore_ascii_case(common));
            word.len() > 1 && word.starts_with(char::is_alphabetic) && !is_common
        };
        let word = statement.rsplit(|c: char| !(c.is_alphanumeric() || c == '_')).find(is_name);
        word.map(str::to_owned).or_else(|| self.comment_by(span))
    }
}

fn find_comments(text: &str) -> Vec<Range<usize>> {
    let bytes = text.as_bytes();
    let mut comments = Vec::new();
    let mut at = 0;
    while at < bytes.len() {
        let start = at;
        let find = |end: &str| text[start + 2..].find(end).map(|found| start + 2 + found);
        at = match bytes[at..] {
            // An escape, or the start of a link.
            [b'\\', ..] | [b':', b'/', b'/', ..] => at + 2,
            [b'/', b'/', ..] => find("\n").unwrap_or(text.len()),
            [b'/', b'*', ..] => find("*/").map_or(text.len(), |end| end + 2),
            [b'"' | b'\'', ..] => at + quoted_length(&bytes[at..]).unwrap_or(1),
            _ => at + 1,
        };
        if bytes[start] == b'/' && at > start + 1 {
            comments.push(start..at);
        }
    }
    comments
}

/// A quote that is not closed on its line is an apostrophe.
fn quoted_length(bytes: &[u8]) -> Option<usize> {
    let mut at = 1;
    while *bytes.get(at).filter(|&&byte| byte != b'\n')? != bytes[0] {
        at += if bytes[at] == b'\\' { 2 } else { 1 };
    }
    Some(at + 1)
}

/// One item of a list. It is `None` where JavaScript would use the default.
pub fn item(text: &str) -> Result<Option<f64>, std::num::ParseFloatError> {
    match text.trim() {
        "" | "undefined" | "void 0" | "nil" => Ok(None),
        number => number.parse().map(Some),
    }
}
