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
    Number(f32),
    Text(Cow<'a, str>),
    Name(&'a str),
    #[default]
    List,
    Map,
    /// `Name(key: value)`, where the name may be empty.
    Record(&'a str),
    /// `Name(value)`, where the name may be empty.
    Tuple(&'a str),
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
            let can_hold = !matches!(self.shape, Shape::Number(_) | Shape::Text(_) | Shape::Name(_));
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
