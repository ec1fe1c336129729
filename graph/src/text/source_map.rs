//! Where each part of a document is in its text. It is built on demand, so loading pays nothing.

use std::borrow::Cow;
use std::collections::HashMap;

use super::decode::normalize;
use super::syntax::Entry;
use super::tree;
use crate::Place;

/// The lines of a patch's or preset's nodes, fields and parameters.
pub struct SourceMap<'a> {
    lines: Lines<'a>,
    offsets: HashMap<Place, usize>,
}

impl<'a> SourceMap<'a> {
    /// Maps a file's content. If it does not parse, everything is on the first line.
    pub fn new(text: &'a str) -> Self {
        let text = normalize(text);
        let mut offsets = HashMap::new();
        if let Ok(root) = tree::parse(&text, None) {
            note(&root, &mut Vec::new(), &mut offsets);
        }
        Self { lines: Lines::new(text), offsets }
    }

    /// The line of a place, from 1. For a field that is not written it is the node's line, and for
    /// anything else that is not, the document's first.
    pub fn line(&self, place: &Place) -> usize {
        self.lines.split(self.offset(place)).0
    }

    pub(crate) fn offset(&self, place: &Place) -> usize {
        let node = || self.offsets.get(&Place::Node(place.node()?.to_owned()));
        self.offsets.get(place).or_else(node).or_else(|| self.offsets.get(&Place::File)).map_or(0, |&at| at)
    }

    pub(crate) fn lines(&self) -> &Lines<'a> {
        &self.lines
    }
}

fn note<'e>(entry: &'e Entry, keys: &mut Vec<&'e str>, offsets: &mut HashMap<Place, usize>) {
    offsets.entry(tree::place(keys.iter().copied())).or_insert(entry.at);
    if matches!(keys[..], [] | ["params" | "nodes"] | ["nodes", _]) {
        for child in &entry.children {
            keys.push(&child.key);
            note(child, keys, offsets);
            keys.pop();
        }
    }
}

/// A text and where its lines start.
pub(crate) struct Lines<'a> {
    text: Cow<'a, str>,
    starts: Vec<usize>,
}

impl<'a> Lines<'a> {
    pub fn new(text: impl Into<Cow<'a, str>>) -> Self {
        let text = text.into();
        let starts = [0].into_iter().chain(text.match_indices('\n').map(|(at, _)| at + 1)).collect();
        Self { text, starts }
    }

    /// The number of the line that holds `offset`, and its text before and from there.
    pub fn split(&self, offset: usize) -> (usize, &str, &str) {
        let offset = self.text.floor_char_boundary(offset);
        let line = self.starts.partition_point(|&start| start <= offset);
        let end = self.starts.get(line).map_or(self.text.len(), |next| next - 1);
        (line, &self.text[self.starts[line - 1]..offset], &self.text[offset..end])
    }
}
