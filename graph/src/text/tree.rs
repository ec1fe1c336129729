//! Text to tree. `ron` reads each value, with the call that suits the token ahead: left to guess, it
//! drops bare names and cannot tell a tuple from a list.

use std::borrow::Cow;
use std::fmt;

use serde::de::{
    self, DeserializeSeed, Deserializer, EnumAccess, MapAccess, SeqAccess, VariantAccess, Visitor,
};

use super::decode::{explain, ron_report};
use super::scan::{Cursor, Gap, is_quoted};
use super::syntax::{Entry, Shape};
use crate::limits::MAX_ITEMS;
use crate::patch::Side;
use crate::{Diagnostic, Place, Report};

const MAX_DEPTH: usize = 32;
// Every fault and comment keeps the names that lead to it.
const MAX_NAME_BYTES: usize = 256;
const MAX_COMMENTS: usize = 16_384;

pub(super) fn parse<'a>(text: &'a str, file: &str) -> Result<Entry<'a>, Report> {
    let mut reader = Reader {
        cursor: Cursor::new(text),
        token_at: 0,
        keys: Vec::new(),
        comments: Vec::new(),
        comment_count: 0,
    };
    if reader.cursor.peek().is_none() {
        return Err(Diagnostic::new(file, Place::File, "the file is empty").at_offset(text, 0).into());
    }
    let mut ron = ron::Deserializer::from_str(text).map_err(|error| ron_report(&error, text, file))?;
    let result = reader.deserialize(&mut ron).and_then(|root| ron.end().map(|()| root));
    let mut root = result.map_err(|error| {
        let (error, at) = match error {
            ron::Error::Message(_) => (error, reader.token_at),
            _ if reader.cursor.peek().is_none() && ron.remainder().is_empty() => {
                (ron::Error::Eof, reader.token_at)
            }
            ron::Error::ExpectedComma | ron::Error::ExpectedMapColon => (error, reader.cursor.at),
            _ => (error, text.len() - ron.remainder().len()),
        };
        let mut diagnostic = explain(&error, file).at_offset(text, at);
        diagnostic.place = place(reader.keys.iter().map(|key| &**key));
        diagnostic
    })?;
    reader.gap(Some(&mut root));
    reader.hand_over(&mut root, Side::Below);
    Ok(root)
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

struct Reader<'a> {
    cursor: Cursor<'a>,
    token_at: usize,
    /// The keys of the entries being read. An error leaves them here.
    keys: Vec<Cow<'a, str>>,
    /// Those passed and not yet given to an entry.
    comments: Vec<&'a str>,
    comment_count: usize,
}

impl<'a> Reader<'a> {
    /// Passes the gap after `previous`, which gets the comments that end its line.
    fn gap(&mut self, previous: Option<&mut Entry<'a>>) {
        let keeps_blanks = previous.is_some() && self.keys.len() <= 1;
        let (mut beside, mut line_ended, mut line_is_blank) = (None, false, false);
        let comments = &mut self.comments;
        self.cursor.skip_gap(|gap| {
            match gap {
                Gap::Comment(text) => {
                    comments.push(text);
                    self.comment_count += 1;
                }
                Gap::Newline | Gap::Comma if !line_ended => beside = Some(comments.len()),
                Gap::Newline
                    if line_is_blank && comments.last().map_or(keeps_blanks, |last| !last.is_empty()) =>
                {
                    comments.push("");
                }
                _ => {}
            }
            line_is_blank = matches!(gap, Gap::Newline);
            line_ended |= line_is_blank;
        });
        if let Some(previous) = previous {
            let beside = beside.unwrap_or(comments.len());
            previous.comments.extend(comments.drain(..beside).map(|text| (Side::Beside, text)));
        }
    }

    fn token(&mut self) -> &'a str {
        self.gap(None);
        if self.cursor.peek().is_some() {
            self.token_at = self.cursor.at;
        }
        self.cursor.token()
    }

    fn hand_over(&mut self, entry: &mut Entry<'a>, side: Side) {
        while side != Side::Above && self.comments.pop_if(|last| last.is_empty()).is_some() {}
        entry.comments.extend(self.comments.drain(..).map(|text| (side, text)));
    }

    /// Reads children with `next` up to the closing bracket.
    fn children<E: de::Error>(
        &mut self,
        entry: &mut Entry<'a>,
        mut next: impl FnMut(&mut Self) -> Result<Option<Entry<'a>>, E>,
    ) -> Result<(), E> {
        while let Some(child) = next(self)? {
            if entry.children.len() == MAX_ITEMS && !entry.has_keys() {
                return Err(E::custom(format!(
                    "this is past the limit of {MAX_ITEMS} sum items and segments"
                )));
            }
            entry.children.push(child);
            // A missing comma is reported where it belongs, not at the next entry.
            if self.cursor.at_comma() || matches!(self.cursor.peek(), Some(b')' | b']' | b'}')) {
                self.gap(entry.children.last_mut());
            }
        }
        self.token();
        if self.comment_count > MAX_COMMENTS {
            return Err(E::custom(format!("the file is past the limit of {MAX_COMMENTS} comments")));
        }
        self.hand_over(entry, Side::Inside);
        Ok(())
    }
}

impl<'a> DeserializeSeed<'a> for &mut Reader<'a> {
    type Value = Entry<'a>;

    fn deserialize<D: Deserializer<'a>>(self, ron: D) -> Result<Entry<'a>, D::Error> {
        let token = self.token();
        let mut entry = Entry { at: self.token_at, ..Entry::default() };
        self.hand_over(&mut entry, Side::Above);
        if self.keys.len() > MAX_DEPTH {
            return Err(de::Error::custom(format!("brackets are nested more than {MAX_DEPTH} deep")));
        }
        let is_word = token.starts_with(|c: char| c.is_alphabetic() || c == '_');
        entry.shape = match token {
            "[" => Shape::List,
            "{" => Shape::Map,
            "(" if self.cursor.at_named_fields() => Shape::Record(""),
            "(" => Shape::Tuple(""),
            _ if is_quoted(token) => Shape::Text("".into()),
            _ if is_word && !matches!(token, "inf" | "NaN") => Shape::Name(""),
            _ => check_number(token).map(|()| Shape::Number(0.0))?,
        };
        let fill = Fill { reader: self, entry: &mut entry };
        match fill.entry.shape {
            Shape::List => ron.deserialize_seq(fill),
            Shape::Map => ron.deserialize_map(fill),
            Shape::Record(_) => ron.deserialize_struct("", &[], fill),
            Shape::Tuple(_) => ron.deserialize_tuple(0, fill),
            Shape::Text(_) => ron.deserialize_str(fill),
            Shape::Name(_) => ron.deserialize_enum("", &[], fill),
            Shape::Number(_) => ron.deserialize_f32(fill),
        }?;
        Ok(entry)
    }
}

/// Names the slips that `ron` would report as a missing comma or number.
fn check_number<E: de::Error>(token: &str) -> Result<(), E> {
    let digits = token.trim_start_matches(['-', '+']).trim_end_matches("f32").trim_end_matches("f64");
    let problem = match digits.chars().next() {
        None if token.is_empty() => return Ok(()),
        _ if matches!(digits, "inf" | "NaN") => "is not a finite number",
        Some('0'..='9' | '.') if digits.bytes().all(|byte| b"0123456789.eE+-_".contains(&byte)) => {
            return Ok(());
        }
        Some('0'..='9' | '.') => "is not a number: write it with no unit, in seconds, hertz or linear gain",
        Some('$' | '\'' | '“' | '”' | '‘') => "is not a value: text goes in straight double quotes",
        _ => "is not a value",
    };
    Err(E::custom(format!("`{token}` {problem}")))
}

/// Completes an entry whose first token has been passed.
struct Fill<'r, 'a> {
    reader: &'r mut Reader<'a>,
    entry: &'r mut Entry<'a>,
}

impl<'a> Visitor<'a> for Fill<'_, 'a> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a value")
    }

    fn visit_f32<E: de::Error>(self, number: f32) -> Result<(), E> {
        self.entry.shape = Shape::Number(number);
        number.is_finite().then_some(()).ok_or_else(|| E::custom("this number is too large to be finite"))
    }

    fn visit_borrowed_str<E>(self, text: &'a str) -> Result<(), E> {
        self.entry.shape = Shape::Text(text.into());
        Ok(())
    }

    fn visit_str<E>(self, text: &str) -> Result<(), E> {
        self.entry.shape = Shape::Text(text.to_owned().into());
        Ok(())
    }

    fn visit_seq<A: SeqAccess<'a>>(self, mut items: A) -> Result<(), A::Error> {
        self.reader.keys.push("".into());
        self.reader.children(self.entry, |reader| items.next_element_seed(reader))?;
        self.reader.keys.pop();
        Ok(())
    }

    fn visit_map<A: MapAccess<'a>>(self, mut entries: A) -> Result<(), A::Error> {
        let is_quoted = self.entry.shape == Shape::Map;
        self.reader.children(self.entry, |reader| {
            let Some(key) = entries.next_key_seed(Key { reader, is_quoted })? else { return Ok(None) };
            if key.len() > MAX_NAME_BYTES {
                return Err(de::Error::custom(format!(
                    "this name is past the limit of {MAX_NAME_BYTES} bytes"
                )));
            }
            let at = reader.token_at;
            reader.keys.push(key);
            let value = entries.next_value_seed(&mut *reader)?;
            Ok(reader.keys.pop().map(|key| Entry { key, at, ..value }))
        })
    }

    fn visit_enum<A: EnumAccess<'a>>(self, named: A) -> Result<(), A::Error> {
        let (name, body) = named.variant_seed(Identifier)?;
        if self.reader.cursor.at_comma() || self.reader.cursor.peek() != Some(b'(') {
            self.entry.shape = Shape::Name(name);
            return body.unit_variant();
        }
        if name == "Some" {
            return Err(de::Error::custom("write the value alone, without `Some(..)`"));
        }
        self.reader.token();
        if self.reader.cursor.at_named_fields() {
            self.entry.shape = Shape::Record(name);
            body.struct_variant(&[], self)
        } else {
            self.entry.shape = Shape::Tuple(name);
            body.tuple_variant(0, self)
        }
    }
}

struct Key<'r, 'a> {
    reader: &'r mut Reader<'a>,
    is_quoted: bool,
}

impl<'a> DeserializeSeed<'a> for Key<'_, 'a> {
    type Value = Cow<'a, str>;

    fn deserialize<D: Deserializer<'a>>(self, ron: D) -> Result<Self::Value, D::Error> {
        let token = self.reader.token();
        let problem = match (self.is_quoted, is_quoted(token)) {
            (true, true) => return <String as de::Deserialize>::deserialize(ron).map(Cow::Owned),
            _ if token.is_empty() => "the file ends before its brackets are closed".to_owned(),
            _ if matches!(token, ")" | "]" | "}") => {
                format!("syntax error: this `{token}` closes the wrong bracket")
            }
            (true, false) => format!("syntax error: expected a name in quotes, as in \"{token}\""),
            (false, true) => {
                format!("syntax error: expected `)` or a field's name, without quotes, before {token}")
            }
            _ if token.starts_with(|c: char| c.is_ascii_digit()) => {
                format!(
                    "syntax error: expected a field's name, not `{token}`; decimals take a point, as in 0.5"
                )
            }
            _ => return Identifier.deserialize(ron).map(Cow::Borrowed),
        };
        Err(de::Error::custom(problem))
    }
}

struct Identifier;

impl<'a> DeserializeSeed<'a> for Identifier {
    type Value = &'a str;

    fn deserialize<D: Deserializer<'a>>(self, ron: D) -> Result<&'a str, D::Error> {
        ron.deserialize_identifier(self)
    }
}

impl<'a> Visitor<'a> for Identifier {
    type Value = &'a str;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a name")
    }

    fn visit_borrowed_str<E>(self, name: &'a str) -> Result<&'a str, E> {
        Ok(name)
    }
}
