//! Text to tree: the one parser of every RON file.
//!
//! A comment goes to the entry whose line it ends, or else to the next entry. One list may be
//! streamed: each of its items is handed over as it is read and then dropped, so that a long scene
//! is never a tree all at once.

use std::borrow::Cow;
use std::ops::Range;

use super::scan::{BadText, Cursor, Gap, number};
use super::slips::{runaway_text, unclosed_text, usual_cause};
use super::syntax::{Entry, Shape};
use super::take::{Fault, Taken};
use crate::Place;
use crate::limits::MAX_ITEMS;
use crate::patch::Side;

const MAX_DEPTH: usize = 32;
// Every fault and comment keeps the names that lead to it.
const MAX_NAME_BYTES: usize = 256;
const MAX_COMMENTS: usize = 16_384;
/// The most entries and comments held at once. A file of 4 MiB cannot have more.
const MAX_HELD: usize = 1 << 21;
/// Blank lines are kept between a file's fields, and between the entries of those.
const DEEPEST_BLANK_LINE: usize = 1;

/// A field of the file, and what takes each item of its list.
pub(super) type Streamed<'s, 'a> = (&'s str, &'s mut dyn FnMut(Entry<'a>));

/// A failure, and the part of a patch that it is in.
pub(super) type Parsed<'a> = Result<Entry<'a>, (Fault, Place)>;

pub(super) fn parse<'a>(text: &'a str, streamed: Option<Streamed<'_, 'a>>) -> Parsed<'a> {
    let mut parser = Parser {
        cursor: Cursor { text, at: 0 },
        streamed,
        keys: Vec::new(),
        comments: Vec::new(),
        last_text: 0..0,
        content_end: text.len(),
        held: 0,
        comment_count: 0,
    };
    parser.document().map_err(|fault| (fault, place(parser.keys.iter().map(|key| &**key))))
}

/// The part of a document that these keys lead into.
pub(super) fn place<'k>(mut keys: impl Iterator<Item = &'k str>) -> Place {
    match (keys.next(), keys.next(), keys.next()) {
        (Some("nodes"), Some(node), Some(field)) => Place::Field { node: node.into(), field: field.into() },
        (Some("nodes"), Some(node), None) => Place::Node(node.into()),
        (Some("params"), Some(name), _) => Place::Param(name.into()),
        (Some(field), ..) => Place::Top(field.into()),
        (None, ..) => Place::File,
    }
}

struct Parser<'s, 'a> {
    cursor: Cursor<'a>,
    streamed: Option<Streamed<'s, 'a>>,
    /// The keys of the entries being read, which are empty in a list. An error leaves them here.
    keys: Vec<Cow<'a, str>>,
    /// Those passed and not yet given to an entry. An empty one is a blank line.
    comments: Vec<&'a str>,
    last_text: Range<usize>,
    /// Where the file's last token ends, once that has been passed.
    content_end: usize,
    held: usize,
    comment_count: usize,
}

impl<'a> Parser<'_, 'a> {
    fn document(&mut self) -> Taken<Entry<'a>> {
        self.gap(None)?;
        while self.cursor.skip_attribute() {
            self.gap(None)?;
        }
        if self.cursor.peek().is_none() {
            return Err(Fault::new(0, "the file is empty"));
        }
        let mut root = self.value()?;
        if self.gap(Some(&mut root))? || self.cursor.peek().is_some() {
            let more = Fault::new(self.cursor.at, "syntax error: more follows the last closing bracket");
            return Err(usual_cause(self.cursor.text, self.cursor.at, self.last_text.clone()).unwrap_or(more));
        }
        self.hand_over(&mut root, Side::Below);
        Ok(root)
    }

    /// Moves to the next token. After an entry, it also passes a comma and says so, and `previous`
    /// gets the comments that end its line.
    fn gap(&mut self, previous: Option<&mut Entry<'a>>) -> Taken<bool> {
        let start = self.cursor.at;
        let keeps_blanks = previous.is_some() && self.keys.len() <= DEEPEST_BLANK_LINE;
        let mut has_comma = false;
        let mut line_has_ended = false;
        let mut line_is_blank = false;
        let mut beside = None;
        loop {
            let gap = self.cursor.next_gap();
            match gap {
                Some(Gap::Comment(text)) => {
                    self.comment_count += 1;
                    self.hold()?;
                    self.comments.push(text);
                }
                Some(Gap::Newline) if !line_has_ended => beside = Some(self.comments.len()),
                Some(Gap::Newline) => {
                    if line_is_blank && self.comments.last().map_or(keeps_blanks, |last| !last.is_empty()) {
                        self.comments.push("");
                    }
                }
                None if previous.is_some() && !has_comma && self.cursor.eat(b',') => {
                    has_comma = true;
                    beside = if line_has_ended { beside } else { Some(self.comments.len()) };
                }
                None => break,
            }
            line_is_blank = matches!(gap, Some(Gap::Newline));
            line_has_ended |= line_is_blank;
        }
        if self.cursor.peek().is_none() {
            self.content_end = self.content_end.min(start);
        }
        if let Some(previous) = previous {
            let beside = beside.unwrap_or(self.comments.len());
            previous.comments.extend(self.comments.drain(..beside).map(|text| (Side::Beside, text)));
        }
        Ok(has_comma)
    }

    fn hand_over(&mut self, entry: &mut Entry<'a>, side: Side) {
        while side != Side::Above && self.comments.pop_if(|last| last.is_empty()).is_some() {}
        entry.comments.extend(self.comments.drain(..).map(|text| (side, text)));
    }

    /// Counts one more entry or comment.
    fn hold(&mut self) -> Taken<()> {
        self.held += 1;
        let limit = match self.streamed {
            None if self.comment_count > MAX_COMMENTS => format!("{MAX_COMMENTS} comments"),
            _ if self.held > MAX_HELD => format!("{MAX_HELD} values and comments in one place"),
            _ => return Ok(()),
        };
        Err(Fault::new(self.cursor.at, format!("the file is past the limit of {limit}")))
    }

    fn value(&mut self) -> Taken<Entry<'a>> {
        let mut entry = Entry { at: self.cursor.at, ..Entry::default() };
        self.hold()?;
        self.hand_over(&mut entry, Side::Above);
        entry.shape = match self.cursor.peek() {
            Some(b'[') => Shape::List,
            Some(b'{') => Shape::Map,
            Some(b'(') => self.round_brackets(""),
            Some(b'0'..=b'9' | b'.' | b'+' | b'-') => Shape::Number(self.number()?),
            _ if self.cursor.at_text() => Shape::Text(self.text()?),
            _ => self.named()?,
        };
        if let Some([_, closer]) = entry.shape.brackets() {
            self.children(&mut entry, closer)?;
        }
        Ok(entry)
    }

    fn number(&mut self) -> Taken<Cow<'a, str>> {
        let start = self.cursor;
        let word = self.cursor.word();
        number(word).ok_or_else(|| {
            let message =
                format!("`{word}` is not a number: write it with no unit, in seconds, hertz or linear gain");
            usual_cause(start.text, start.at, self.last_text.clone())
                .unwrap_or_else(|| Fault::new(start.at, message))
        })
    }

    fn text(&mut self) -> Taken<Cow<'a, str>> {
        let Cursor { text: all, at: start } = self.cursor;
        let text = self.cursor.quoted_text().map_err(|bad| match bad {
            BadText::Unclosed => runaway_text(all, start..all.len()).unwrap_or_else(|| unclosed_text(start)),
            BadText::Escape(at) => Fault::new(at, "a `\\` in this text starts no known escape")
                .help("in a path write `/` or `\\\\`, as in \"sfx/wood.wav\""),
        })?;
        self.last_text = start..self.cursor.at;
        Ok(text)
    }

    /// A name alone, or up to its brackets.
    fn named(&mut self) -> Taken<Shape<'a>> {
        let is_raw = self.cursor.rest().starts_with("r#");
        match self.cursor.name() {
            "" => Err(self.unexpected(self.cursor.at, "expected a value")),
            word @ ("inf" | "NaN") if !is_raw => Ok(Shape::Number(word.into())),
            name if self.cursor.after_gaps().peek() == Some(b'(') => {
                self.gap(None)?;
                Ok(self.round_brackets(name))
            }
            name => Ok(Shape::Name(name)),
        }
    }

    /// Looks into the brackets ahead. They are a record if they hold `name: value` pairs, or nothing.
    fn round_brackets(&self, name: &'a str) -> Shape<'a> {
        let mut ahead = Cursor { at: self.cursor.at + 1, ..self.cursor }.after_gaps();
        let is_empty = ahead.peek() == Some(b')');
        // Quotes and `=` are mistakes, which are best explained as those of a record.
        let has_key = if ahead.at_text() { ahead.quoted_text().is_ok() } else { !ahead.name().is_empty() };
        let has_colon = has_key && matches!(ahead.after_gaps().peek(), Some(b':' | b'='));
        if is_empty || has_colon { Shape::Record(name) } else { Shape::Tuple(name) }
    }

    /// Reads from an opening bracket to its `closer`.
    fn children(&mut self, parent: &mut Entry<'a>, closer: u8) -> Taken<()> {
        if self.keys.len() >= MAX_DEPTH {
            return Err(parent.fault(format!("brackets are nested more than {MAX_DEPTH} deep")));
        }
        let is_streamed = parent.shape == Shape::List
            && self.streamed.as_ref().is_some_and(|(field, _)| self.keys == [*field]);
        self.cursor.at += 1;
        let opened = self.cursor.at;
        let held = self.held;
        self.gap(None)?;
        parent.is_tall = self.cursor.text[opened..self.cursor.at].contains('\n');
        while !self.cursor.eat(closer) {
            if let Some(other @ (b')' | b']' | b'}')) = self.cursor.peek() {
                let problem = format!("this `{}` closes the wrong bracket", char::from(other));
                return Err(self.unexpected(self.cursor.at, &problem));
            }
            let mut child = self.child(&parent.shape)?;
            let end = self.cursor.at;
            if !self.gap(Some(&mut child))? && !matches!(self.cursor.peek(), Some(b')' | b']' | b'}')) {
                return Err(self.unexpected(end, "expected a comma or a closing bracket"));
            }
            match &mut self.streamed {
                Some((_, take)) if is_streamed => {
                    take(child);
                    self.held = held + self.comments.len();
                }
                _ if parent.children.len() == MAX_ITEMS && !parent.has_keys() => {
                    return Err(
                        child.fault(format!("this is past the limit of {MAX_ITEMS} sum items and segments"))
                    );
                }
                _ => parent.children.push(child),
            }
        }
        self.hand_over(parent, Side::Inside);
        Ok(())
    }

    fn child(&mut self, parent: &Shape) -> Taken<Entry<'a>> {
        let at = self.cursor.at;
        let has_key = matches!(parent, Shape::Map | Shape::Record(_));
        let key = if has_key { self.key(*parent == Shape::Map)? } else { "".into() };
        self.keys.push(key);
        if has_key {
            let end = self.cursor.at;
            self.gap(None)?;
            if !self.cursor.eat(b':') {
                return Err(self.unexpected(end, "expected a `:` after this name"));
            }
            self.gap(None)?;
        }
        let value = self.value()?;
        Ok(Entry { key: self.keys.pop().unwrap_or_default(), at, ..value })
    }

    fn key(&mut self, is_quoted: bool) -> Taken<Cow<'a, str>> {
        let start = self.cursor;
        let has_quotes = start.at_text();
        let key = if has_quotes { self.text()? } else { self.cursor.name().into() };
        let problem = match (is_quoted, has_quotes) {
            _ if key.len() > MAX_NAME_BYTES => {
                return Err(Fault::new(
                    start.at,
                    format!("this name is past the limit of {MAX_NAME_BYTES} bytes"),
                ));
            }
            (true, true) => return Ok(key),
            (false, false) if !key.is_empty() => return Ok(key),
            (false, true) => format!("expected `)` or a field's name, without quotes, before {key:?}"),
            _ if start.peek().is_some_and(|first| first.is_ascii_digit()) => {
                let word = { start }.word();
                format!("expected a name, not `{word}`; decimals take a point, as in 0.5")
            }
            (true, false) if !key.is_empty() => format!("expected a name in quotes, as in \"{key}\""),
            _ => "expected a name".to_owned(),
        };
        self.cursor = start;
        Err(self.unexpected(start.at, &problem))
    }

    /// The fault of meeting what the cursor is at. With no better cause, it is `problem` at byte `at`.
    fn unexpected(&self, at: usize, problem: &str) -> Fault {
        let Cursor { text, at: here } = self.cursor;
        usual_cause(text, here, self.last_text.clone()).unwrap_or_else(|| match self.cursor.peek() {
            None => Fault::new(self.content_end, "the file ends too early")
                .help("look for a bracket that is not closed"),
            Some(_) => Fault::new(at, format!("syntax error: {problem}")),
        })
    }
}
