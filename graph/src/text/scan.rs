//! A cursor that moves in step with `ron`, which tells neither where a value is nor what comments
//! lie around it. It checks nothing: `ron` does that.

/// A position between tokens.
#[derive(Clone, Copy)]
pub(super) struct Cursor<'a> {
    text: &'a str,
    /// The end of the last token.
    pub at: usize,
}

/// What lies between two tokens.
#[derive(Clone, Copy)]
pub(super) enum Gap<'a> {
    Comment(&'a str),
    Newline,
    Comma,
    Colon,
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, at: 0 }
    }

    /// Moves to the start of the next token.
    pub fn skip_gap(&mut self, mut found: impl FnMut(Gap<'a>)) {
        loop {
            let rest = &self.text[self.at..];
            let (length, gap) = match rest.as_bytes() {
                [b' ' | b'\t', ..] => (1, None),
                [b'\n', ..] => (1, Some(Gap::Newline)),
                [b',', ..] => (1, Some(Gap::Comma)),
                [b':', ..] => (1, Some(Gap::Colon)),
                [b'/', second @ (b'/' | b'*'), ..] => {
                    let length = if *second == b'/' {
                        rest.find('\n').unwrap_or(rest.len())
                    } else {
                        block_length(rest)
                    };
                    (length, Some(Gap::Comment(rest[..length].trim_end())))
                }
                [b'#', ..] => (rest.find(']').map_or(rest.len(), |end| end + 1), None),
                _ => match rest.chars().next() {
                    Some(c) if is_space(c) => (c.len_utf8(), None),
                    _ => return,
                },
            };
            self.at += length;
            gap.map(&mut found);
        }
    }

    /// The next bracket, quoted text or word. It is empty at the end.
    pub fn token(&mut self) -> &'a str {
        self.skip_gap(|_| {});
        let rest = &self.text[self.at..];
        let length = if rest.starts_with('"') {
            let mut escaped = false;
            let is_end = |byte| {
                let is_end = byte == b'"' && !escaped;
                escaped = byte == b'\\' && !escaped;
                is_end
            };
            rest.bytes().skip(1).position(is_end).map_or(rest.len(), |end| end + 2)
        } else if let Some(hashes) = raw_hashes(rest) {
            let (start, close) = (hashes + 2, format!("\"{}", "#".repeat(hashes)));
            rest[start..].find(&close).map_or(rest.len(), |end| start + end + close.len())
        } else {
            let ends_word =
                |c| matches!(c, '(' | ')' | '[' | ']' | '{' | '}' | ',' | ':' | '"' | '/') || is_space(c);
            rest.find(ends_word).unwrap_or(rest.len()).max(usize::from(!rest.is_empty()))
        };
        self.at += length;
        &rest[..length]
    }

    /// The first byte of the next token.
    pub fn peek(mut self) -> Option<u8> {
        self.skip_gap(|_| {});
        self.text.as_bytes().get(self.at).copied()
    }

    /// Whether a comma comes before the next token.
    pub fn at_comma(mut self) -> bool {
        let mut has_comma = false;
        self.skip_gap(|gap| has_comma |= matches!(gap, Gap::Comma));
        has_comma
    }

    /// Whether the brackets that just opened hold `name: value` pairs, or nothing.
    pub fn at_named_fields(mut self) -> bool {
        let mut has_colon = self.token() == ")";
        self.skip_gap(|gap| has_colon |= matches!(gap, Gap::Colon));
        has_colon
    }
}

pub(super) fn is_quoted(token: &str) -> bool {
    token.starts_with('"') || raw_hashes(token).is_some()
}

fn is_space(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{200e}' | '\u{200f}')
}

/// How many `#` open a raw text such as `r#"a"#`.
fn raw_hashes(text: &str) -> Option<usize> {
    let rest = text.strip_prefix('r')?;
    let body = rest.trim_start_matches('#');
    body.starts_with('"').then_some(rest.len() - body.len())
}

/// Block comments nest.
fn block_length(text: &str) -> usize {
    let (mut depth, mut at) = (1, 2);
    while depth > 0 && at < text.len() {
        match text.as_bytes()[at..] {
            [b'/', b'*', ..] => (depth, at) = (depth + 1, at + 2),
            [b'*', b'/', ..] => (depth, at) = (depth - 1, at + 2),
            _ => at += 1,
        }
    }
    at
}
