//! Tree to text.

use std::fmt::{self, Write};

use super::syntax::{Entry, Shape};
use crate::patch::Side;

impl Entry<'_> {
    pub fn print(&self) -> String {
        let mut out = String::new();
        self.print_into(&mut out, None, 0);
        out
    }

    /// Prints it with the comments and the layout of the entry that it replaces.
    pub fn print_like(self, old: &Entry, out: &mut String, parent: Option<&Shape>, indent: usize) {
        let comments = old.gather_comments(None);
        let mut entry: Entry = self;
        entry.keep_layout(old);
        entry.with_comments(&comments).print_into(out, parent, indent);
    }

    fn print_into(&self, out: &mut String, parent: Option<&Shape>, indent: usize) {
        // Writing to a `String` cannot fail.
        let _ = self.line(out, parent, indent).and_then(|()| self.comment_lines(out, Side::Below, indent));
    }

    fn line(&self, out: &mut String, parent: Option<&Shape>, indent: usize) -> fmt::Result {
        if let Shape::Printed(lines) = &self.shape {
            return out.write_str(lines);
        }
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
        match &self.shape {
            Shape::Number(number) => out.push_str(number),
            Shape::Text(text) => quote(out, text)?,
            shape => identifier(out, shape.name())?,
        }
        let Some([open, close]) = self.shape.brackets() else { return Ok(()) };
        out.push(open.into());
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
        out.write_char(close.into())
    }
}

fn identifier(out: &mut String, name: &str) -> fmt::Result {
    let is_raw = name.starts_with(|c: char| c.is_ascii_digit())
        || name.contains(['.', '+', '-'])
        || matches!(name, "inf" | "NaN");
    write!(out, "{}{name}", if is_raw { "r#" } else { "" })
}

/// This leaves apostrophes and combining marks as they were typed.
fn quote(out: &mut String, text: &str) -> fmt::Result {
    out.push('"');
    for c in text.chars() {
        if c.is_control() || matches!(c, '"' | '\\') { out.extend(c.escape_default()) } else { out.push(c) }
    }
    out.write_char('"')
}
