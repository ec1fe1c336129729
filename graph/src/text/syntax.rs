//! A RON value with its keys, positions and comments.

use std::borrow::Cow;

use crate::patch::{Comment, Comments, Side};

/// One field, map entry or list item, or the whole document.
#[derive(Default)]
pub(super) struct Entry<'a> {
    /// Empty in a list or tuple.
    pub key: Cow<'a, str>,
    /// The byte at which it starts.
    pub at: usize,
    pub shape: Shape<'a>,
    pub children: Vec<Entry<'a>>,
    pub comments: Vec<(Side, &'a str)>,
    /// It is left out when printed.
    pub is_default: bool,
    /// Each child is printed on a line of its own.
    pub is_tall: bool,
}

#[derive(Default, PartialEq)]
pub(super) enum Shape<'a> {
    /// In a form that `str::parse` reads.
    Number(Cow<'a, str>),
    Text(Cow<'a, str>),
    Name(&'a str),
    #[default]
    List,
    Map,
    /// `Name(key: value)`, where the name may be empty.
    Record(&'a str),
    /// `Name(value)`, where the name may be empty.
    Tuple(&'a str),
    /// The lines of a list's items, when they are too many to hold as entries.
    Printed(String),
}

impl<'a> Shape<'a> {
    /// Empty if it has none.
    pub fn name(&self) -> &'a str {
        match *self {
            Self::Name(name) | Self::Record(name) | Self::Tuple(name) => name,
            _ => "",
        }
    }

    /// Those around its children, if it can have any.
    pub fn brackets(&self) -> Option<[u8; 2]> {
        match self {
            Self::List => Some(*b"[]"),
            Self::Map => Some(*b"{}"),
            Self::Record(_) | Self::Tuple(_) => Some(*b"()"),
            _ => None,
        }
    }
}

impl<'a> Entry<'a> {
    pub fn new(shape: Shape<'a>, children: impl IntoIterator<Item = Self>) -> Self {
        Self { shape, children: children.into_iter().collect(), ..Self::default() }
    }

    pub fn child(&self, key: &str) -> Option<&Self> {
        self.children.iter().find(|child| child.key == key)
    }

    pub fn has_keys(&self) -> bool {
        matches!(self.shape, Shape::Map | Shape::Record(_))
    }

    /// Its comments and those within it, but for the children of the field `except`.
    pub fn gather_comments(&self, except: Option<&str>) -> Comments {
        let mut found = Vec::new();
        self.gather(&mut Vec::new(), except, &mut found);
        Comments(found)
    }

    fn gather<'e>(
        &'e self,
        path: &mut Vec<Result<&'e str, usize>>,
        except: Option<&str>,
        found: &mut Vec<Comment>,
    ) {
        found.extend(self.comments.iter().map(|&(side, text)| Comment {
            path:
                path.iter().map(|step| step.map_or_else(|index| index.to_string(), str::to_owned)).collect(),
            side,
            text: text.to_owned(),
        }));
        if except.is_some_and(|except| *path == [Ok(except)]) {
            return;
        }
        for (index, child) in self.children.iter().enumerate() {
            path.push(if self.has_keys() { Ok(&child.key) } else { Err(index) });
            child.gather(path, except, found);
            path.pop();
        }
    }

    /// Takes over how `old` was written: its line breaks, its names, and the order of its fields.
    pub fn keep_layout(&mut self, old: &Self) {
        self.is_tall |= old.is_tall;
        match (&self.shape, &old.shape) {
            (Shape::Record(""), &Shape::Record(name)) => self.shape = Shape::Record(name),
            (Shape::Tuple(""), Shape::List) => self.shape = Shape::List,
            _ => {}
        }
        if matches!(self.shape, Shape::Record(_)) {
            let old_place = |key: &str| old.children.iter().position(|child| child.key == key);
            self.children.sort_by_cached_key(|child| old_place(&child.key).unwrap_or(usize::MAX));
        }
        let has_keys = self.has_keys();
        for (index, child) in self.children.iter_mut().enumerate() {
            if let Some(old) = if has_keys { old.child(&child.key) } else { old.children.get(index) } {
                child.keep_layout(old);
            }
        }
    }

    /// Puts gathered comments back. An entry with a comment is printed even if it is a default.
    pub fn with_comments(mut self, comments: &'a Comments) -> Self {
        for comment in &comments.0 {
            self.attach(&comment.path, comment);
        }
        self
    }

    fn attach(&mut self, path: &[String], comment: &'a Comment) {
        let is_blank = comment.text.is_empty();
        self.is_default &= is_blank;
        let Some((step, rest)) = path.split_first() else {
            let can_hold = self.shape.brackets().is_some();
            let side = if comment.side == Side::Inside && !can_hold { Side::Above } else { comment.side };
            self.is_tall |= side == Side::Inside;
            return self.comments.push((side, &comment.text));
        };
        let index = if self.has_keys() {
            self.children.iter().position(|child| child.key == **step)
        } else {
            step.parse().ok()
        };
        match index.and_then(|index| self.children.get_mut(index)) {
            Some(child) => {
                self.is_tall = true;
                child.attach(rest, comment);
            }
            None if is_blank => {}
            None => self.comments.push((Side::Above, &comment.text)),
        }
    }
}
