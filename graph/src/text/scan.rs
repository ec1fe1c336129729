//! RON's words, numbers, quoted texts and comments.

use std::borrow::Cow;

/// The type that may follow a number, as in Rust.
const NUMBER_TYPES: [&str; 10] = ["f32", "f64", "i8", "i16", "i32", "i64", "u8", "u16", "u32", "u64"];

/// A position in a text.
#[derive(Clone, Copy)]
pub(super) struct Cursor<'a> {
    pub text: &'a str,
    pub at: usize,
}

/// What may lie between any two tokens, apart from spaces.
pub(super) enum Gap<'a> {
    Comment(&'a str),
    Newline,
}

/// Why quoted text cannot be read.
pub(super) enum BadText {
    Unclosed,
    /// The byte of its `\`.
    Escape(usize),
}

impl<'a> Cursor<'a> {
    pub fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    pub fn peek(&self) -> Option<u8> {
        self.text.as_bytes().get(self.at).copied()
    }

    /// Passes `byte`, if it comes next.
    pub fn eat(&mut self, byte: u8) -> bool {
        let is_next = self.peek() == Some(byte);
        self.at += usize::from(is_next);
        is_next
    }

    fn take(&mut self, length: usize) -> &'a str {
        self.at += length;
        &self.text[self.at - length..self.at]
    }

    fn take_while(&mut self, is_part: impl Fn(char) -> bool) -> &'a str {
        self.take(self.rest().find(|c| !is_part(c)).unwrap_or(self.rest().len()))
    }

    /// The next comment or end of a line. It is `None` at a token, at a comment that is never closed,
    /// and at the end.
    pub fn next_gap(&mut self) -> Option<Gap<'a>> {
        loop {
            self.at += match self.text.as_bytes()[self.at..] {
                [b' ' | b'\t' | 0x0b | 0x0c, ..] => 1,
                [b'\n', ..] => {
                    self.at += 1;
                    return Some(Gap::Newline);
                }
                [b'/', b'/', ..] => return Some(Gap::Comment(self.take_while(|c| c != '\n').trim_end())),
                [b'/', b'*', ..] => return Some(Gap::Comment(self.take(block_length(self.rest())?))),
                [0x80..=0xff, ..] => self.rest().chars().next().filter(|&c| is_rare_space(c))?.len_utf8(),
                _ => return None,
            };
        }
    }

    /// Where the next token starts.
    pub fn after_gaps(mut self) -> Self {
        while self.next_gap().is_some() {}
        self
    }

    /// Passes an attribute such as `#![enable(implicit_some)]`, which changes nothing here.
    pub fn skip_attribute(&mut self) -> bool {
        let end = self.rest().strip_prefix("#!").filter(|rest| rest.trim_start().starts_with('['));
        end.and_then(|rest| rest.find(']')).map(|end| self.take(end + 3)).is_some()
    }

    /// A name, or nothing. After `r#` it may also hold `.`, `+` and `-`, and start with a digit.
    pub fn name(&mut self) -> &'a str {
        if self.rest().starts_with("r#") {
            self.at += 2;
            return self.word();
        }
        match self.peek() {
            Some(b'0'..=b'9') => "",
            _ => self.take_while(|c| c.is_alphanumeric() || c == '_'),
        }
    }

    /// All that could be meant as one number.
    pub fn word(&mut self) -> &'a str {
        self.take_while(|c| c.is_alphanumeric() || matches!(c, '_' | '.' | '+' | '-'))
    }

    pub fn at_text(&self) -> bool {
        self.peek() == Some(b'"') || self.raw_hashes().is_some()
    }

    /// How many `#` open a raw text such as `r#"a"#`.
    fn raw_hashes(&self) -> Option<usize> {
        let rest = self.rest().strip_prefix('r')?;
        let body = rest.trim_start_matches('#');
        body.starts_with('"').then_some(rest.len() - body.len())
    }

    /// The quoted text that it is [at](Self::at_text).
    pub fn quoted_text(&mut self) -> Result<Cow<'a, str>, BadText> {
        if let Some(hashes) = self.raw_hashes() {
            let closer = format!("\"{}", "#".repeat(hashes));
            let (text, _) = self.rest()[hashes + 2..].split_once(&closer).ok_or(BadText::Unclosed)?;
            self.at += hashes + 2 + text.len() + closer.len();
            return Ok(text.into());
        }
        self.at += 1;
        let mut text = Cow::Borrowed("");
        loop {
            text += self.take_while(|c| c != '"' && c != '\\');
            let escape_at = self.at;
            if self.eat(b'"') {
                return Ok(text);
            } else if self.eat(b'\\') {
                text.to_mut().push(self.escaped().ok_or(BadText::Escape(escape_at))?);
            } else {
                return Err(BadText::Unclosed);
            }
        }
    }

    /// The character that follows a `\`.
    fn escaped(&mut self) -> Option<char> {
        let letter = self.peek().filter(u8::is_ascii)?;
        self.at += 1;
        match letter {
            b'\'' | b'"' | b'\\' => Some(letter.into()),
            b'n' => Some('\n'),
            b'r' => Some('\r'),
            b't' => Some('\t'),
            b'0' => Some('\0'),
            b'x' => self.escaped_bytes(),
            b'u' if self.eat(b'{') => {
                let code = u32::from_str_radix(self.take_while(|c| c.is_ascii_hexdigit()), 16).ok()?;
                char::from_u32(code).filter(|_| self.eat(b'}'))
            }
            _ => None,
        }
    }

    /// One character of UTF-8, as `\xc3\xa9`, from after its first `\x`.
    fn escaped_bytes(&mut self) -> Option<char> {
        let mut bytes = Vec::new();
        while bytes.len() < char::MAX.len_utf8() {
            bytes.push(u8::from_str_radix(self.rest().get(..2)?, 16).ok()?);
            self.at += 2;
            if let Ok(text) = str::from_utf8(&bytes) {
                return text.chars().next();
            }
            (self.eat(b'\\') && self.eat(b'x')).then_some(())?;
        }
        None
    }
}

/// The number that `word` is, in a form that `str::parse` reads. It stays text, so that nothing is
/// rounded before its type is known.
pub(super) fn number(word: &str) -> Option<Cow<'_, str>> {
    if word.parse::<f64>().is_ok() {
        return Some(word.into());
    }
    let unsigned = word.strip_prefix(['+', '-']).unwrap_or(word);
    let sign = &word[..word.len() - unsigned.len()];
    let digits = unsigned.replace('_', "");
    let radix = [("0x", 16), ("0o", 8), ("0b", 2)].into_iter().find(|(prefix, _)| digits.starts_with(prefix));
    // In hexadecimal, `f32` is digits.
    let types = &NUMBER_TYPES[if radix.is_some() { 2 } else { 0 }..];
    let digits = types.iter().find_map(|name| digits.strip_suffix(name)).unwrap_or(&digits);
    let number = match radix {
        Some((prefix, radix)) => {
            format!("{sign}{}", u64::from_str_radix(&digits[prefix.len()..], radix).ok()?)
        }
        None => format!("{sign}{digits}"),
    };
    number.parse::<f64>().is_ok().then_some(number.into())
}

fn is_rare_space(c: char) -> bool {
    matches!(c, '\u{85}' | '\u{200e}' | '\u{200f}' | '\u{2028}' | '\u{2029}')
}

/// Block comments nest.
fn block_length(text: &str) -> Option<usize> {
    let mut depth = 1;
    let mut at = 2;
    while depth > 0 {
        let change = match *text.as_bytes()[at..].first_chunk()? {
            [b'/', b'*'] => 1,
            [b'*', b'/'] => -1,
            _ => 0,
        };
        depth += change;
        at += if change == 0 { 1 } else { 2 };
    }
    Some(at)
}
