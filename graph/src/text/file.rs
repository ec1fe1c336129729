//! RON files whose content is a `serde` type, such as mixers and scenes.

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::scan::Cursor;
use super::syntax::{Entry, Shape};
use super::take::{Fault, Taken};
use super::to_tree::to_tree;
use super::tree::{self, Streamed};
use crate::Report;

/// How far in the items of a long list are printed.
const ITEM_INDENT: usize = 8;

/// A versioned RON file, as [`decode_long_text`](crate::decode_long_text) gives it.
///
/// What is read from it holds neither comments nor positions. They stay in the text, which is parsed
/// again to [locate](Self::fault) a fault or to [write](Self::write) a changed value.
#[derive(Clone, Copy)]
pub struct RonFile<'a> {
    /// What errors call it.
    pub file: &'a str,
    /// Its content. For a value that has no file yet, it is empty.
    pub text: &'a str,
}

impl<'a> RonFile<'a> {
    /// The name that it starts with, such as `Scene`.
    pub fn kind(self) -> &'a str {
        let mut cursor = Cursor { text: self.text, at: 0 }.after_gaps();
        while cursor.skip_attribute() {
            cursor = cursor.after_gaps();
        }
        cursor.name()
    }

    /// Reads it. A newer version is named as such, whatever else is unknown in it.
    pub fn read<T: DeserializeOwned>(self) -> Result<T, Report> {
        self.read_root(None).map_err(|fault| self.report(fault))
    }

    /// Reads a file in which the field `list` may have millions of items. They come apart from the
    /// rest, in which that list is empty.
    pub fn read_long<T: DeserializeOwned, I: DeserializeOwned>(
        self,
        list: &str,
    ) -> Result<(T, Vec<I>), Report> {
        let mut items = Ok(Vec::new());
        let mut take = |entry: Entry| {
            if let Ok(read) = &mut items
                && let Err(fault) = I::deserialize(&entry).map(|item| read.push(item))
            {
                items = Err(fault.or_at(entry.at));
            }
        };
        let root = self.read_root(Some((list, &mut take)));
        root.and_then(|root| Ok((root, items?))).map_err(|fault| self.report(fault))
    }

    fn read_root<T: DeserializeOwned>(self, streamed: Option<Streamed<'_, 'a>>) -> Taken<T> {
        let root = tree::parse(self.text, streamed).map_err(|(fault, _)| fault)?;
        root.check_version()?;
        T::deserialize(&root)
    }

    /// A fault at the entry that `keys` lead to, or as near as they get. The field `list` may be long,
    /// and the key of its items is their index.
    pub fn fault(self, list: &str, keys: &[&str], message: impl Into<String>) -> Report {
        let index = keys.strip_prefix(&[list]).and_then(|rest| rest.first()?.parse().ok());
        let mut count = 0;
        let mut item_at = None;
        let mut take = |item: Entry| {
            item_at = item_at.or((index == Some(count)).then_some(item.at));
            count += 1;
        };
        let root = tree::parse(self.text, Some((list, &mut take))).unwrap_or_default();
        let nearest = keys.iter().fold(&root, |entry, key| entry.child(key).unwrap_or(entry));
        self.report(Fault::new(item_at.unwrap_or(nearest.at), message))
    }

    /// The text of a `kind` of file that holds `value`, with this file's comments and layout.
    pub fn write(self, kind: &str, value: &impl Serialize) -> Result<String, Report> {
        self.write_long(kind, value, "", &[(); 0])
    }

    /// As [`write`](Self::write), with `items` as a further field `list`. An item gets the comments of
    /// the one that had its index.
    pub fn write_long(
        self,
        kind: &str,
        value: &impl Serialize,
        list: &str,
        items: &[impl Serialize],
    ) -> Result<String, Report> {
        let mut lines = String::new();
        let mut items = items.iter();
        let mut outcome = Ok(());
        let mut print_next = |old: &Entry| {
            let item = items.next().map(to_tree)?;
            match item {
                Ok(item) => item.print_like(old, &mut lines, Some(&Shape::List), ITEM_INDENT),
                Err(fault) => outcome = Err(fault),
            }
            Some(())
        };
        let old = tree::parse(self.text, Some((list, &mut |old| _ = print_next(&old)))).unwrap_or_default();
        while print_next(&Entry::default()).is_some() {}

        let fields = outcome.and_then(|()| to_tree(value)).map_err(|fault| self.report(fault))?.children;
        let mut root = Entry { is_tall: true, ..Entry::new(Shape::Record(kind), fields) };
        if !list.is_empty() {
            let printed = Entry::new(Shape::Printed(lines), []);
            root.children.push(Entry {
                key: list.into(),
                is_tall: true,
                ..Entry::new(Shape::List, [printed])
            });
        }
        for field in &mut root.children {
            field.is_tall |= field.shape == Shape::Map && old.child(&field.key).is_none();
        }
        let mut text = String::new();
        root.print_like(&old, &mut text, None, 0);
        Ok(text)
    }

    fn report(self, fault: Fault) -> Report {
        fault.in_file(self.file, self.text).into()
    }
}
