//! Tree to text.

use std::fmt::{self, Write};

use super::syntax::{Entry, Shape};
use crate::patch::Side;

impl Entry<'_> {
    pub fn print(&self) -> String {
        let mut out = String::new();
        // Writing to a `String` cannot fail.
        let _ = self.line(&mut out, None, 0).and_then(|()| self.comment_lines(&mut out, Side::Below, 0));
        out
    }

    fn line(&self, out: &mut String, parent: Option<&Shape>, indent: usize) -> fmt::Result {
        self.comment_lines(out, Side::Above, indent)?;
        write!(out, "{:indent$}", "")?;
        self.keyed_value(out, parent, indent)?;
        out.extend(parent.map(|_| ','));
        for text in self.comments_on(Side::Beside) {
            write!(out, " {text}")?;
        }
        writeln!(out)
    }

    fn comments_on(&self, side: Side) -> impl Iterator<Item = &str> {
        self.comments.iter().filter(move |comment| comment.0 == side).map(|comment| comment.1)
    }

    fn comment_lines(&self, out: &mut String, side: Side, indent: usize) -> fmt::Result {
        self.comments_on(side)
            .try_for_each(|text| writeln!(out, "{:1$}{text}", "", if text.is_empty() { 0 } else { indent }))
    }

    fn keyed_value(&self, out: &mut String, parent: Option<&Shape>, indent: usize) -> fmt::Result {
        match parent {
            Some(Shape::Map) => quote(out, &self.key).and_then(|()| out.write_str(": "))?,
            Some(Shape::Record(_)) => identifier(out, &self.key).and_then(|()| out.write_str(": "))?,
            _ => {}
        }
        let (name, open, close) = match &self.shape {
            Shape::Number(number) => return write!(out, "{number}"),
            Shape::Text(text) => return quote(out, text),
            Shape::Name(name) => return identifier(out, name),
            Shape::List => ("", '[', ']'),
            Shape::Map => ("", '{', '}'),
            Shape::Record(name) | Shape::Tuple(name) => (*name, '(', ')'),
        };
        identifier(out, name)?;
        out.push(open);
        let children = self.children.iter().filter(|child| !child.is_default);
        if self.is_tall {
            out.push('\n');
            for child in children {
                child.line(out, Some(&self.shape), indent + 4)?;
            }
            self.comment_lines(out, Side::Inside, indent + 4)?;
            write!(out, "{:indent$}", "")?;
        } else {
            for (index, child) in children.enumerate() {
                out.push_str(if index == 0 { "" } else { ", " });
                child.keyed_value(out, Some(&self.shape), indent)?;
            }
        }
        out.write_char(close)
    }
}

fn identifier(out: &mut String, name: &str) -> fmt::Result {
    let is_raw = name.starts_with(|c: char| c.is_ascii_digit())
        || name.contains(['.', '+', '-'])
        || matches!(name, "inf" | "NaN");
    write!(out, "{}{name}", if is_raw { "r#" } else { "" })
}

/// Unlike `ron`'s own escaping, this leaves apostrophes and combining marks as they were typed.
fn quote(out: &mut String, text: &str) -> fmt::Result {
    out.push('"');
    for c in text.chars() {
        if c.is_control() || matches!(c, '"' | '\\') { out.extend(c.escape_default()) } else { out.push(c) }
    }
    out.write_char('"')
}
