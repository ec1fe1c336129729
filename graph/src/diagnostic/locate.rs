//! Finding a fault's line in a text.

use super::{Diagnostic, Excerpt, Report, shown};
use crate::text::{Lines, SourceMap};

/// How many characters of a source line are shown on each side of the fault.
const EXCERPT_REACH: usize = 100;

impl Diagnostic {
    /// Finds its place in `text`, the file's content. For many, [`Report::locate`] is quicker.
    #[must_use]
    pub fn locate(mut self, text: &str) -> Self {
        self.locate_in(&SourceMap::new(text));
        self
    }

    /// Finds its place in a file that is already mapped, unless it has a line.
    pub fn locate_in(&mut self, map: &SourceMap) {
        if self.line.is_none() {
            self.point_at(map.lines(), map.offset(&self.place));
        }
    }

    /// Points it at a byte of `text`.
    #[must_use]
    pub fn at_offset(mut self, text: &str, offset: usize) -> Self {
        self.point_at(&Lines::new(text), offset);
        self
    }

    fn point_at(&mut self, lines: &Lines, offset: usize) {
        let (line, before, after) = lines.split(offset);
        let first = before.char_indices().rev().take(EXCERPT_REACH).last().map_or(0, |(at, _)| at);
        let before = shown(before[first..].trim_start(), EXCERPT_REACH);
        let before = if first > 0 { format!("…{before}") } else { before };
        self.line = Some(line);
        self.excerpt = Some(Box::new(Excerpt { before, after: shown(after, EXCERPT_REACH) }));
    }
}

impl Report {
    /// Finds the lines of the diagnostics about `file`, whose content is `text`.
    pub fn locate(&mut self, file: &str, text: &str) {
        let mut map = None;
        for diagnostic in self.diagnostics.iter_mut().filter(|one| one.line.is_none() && one.file == file) {
            diagnostic.locate_in(map.get_or_insert_with(|| SourceMap::new(text)));
        }
    }
}
