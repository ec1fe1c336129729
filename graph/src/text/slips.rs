//! The usual causes of a syntax error: merges, word processors and the habits of other formats.

use std::ops::Range;

use super::take::Fault;

const CONFLICT_MARKERS: [&str; 4] = ["<<<<<<<", "|||||||", "=======", ">>>>>>>"];
const CURLY_QUOTES: [char; 7] = ['“', '”', '„', '‘', '’', '«', '»'];

/// The cause of a syntax error at byte `at`, if it is a usual one. `last_text` is where the latest
/// quoted text lies.
pub(super) fn usual_cause(text: &str, at: usize, last_text: Range<usize>) -> Option<Fault> {
    let runaway = (last_text.end == at).then(|| runaway_text(text, last_text)).flatten();
    runaway.or_else(|| stray(&text[at..]).map(|(message, help)| Fault::new(at, message).help(help)))
}

/// Quoted text that has missed its end, and so has run on to the next quote or to the file's end.
pub(super) fn runaway_text(text: &str, quoted: Range<usize>) -> Option<Fault> {
    let first_line = text[quoted.clone()].lines().next()?;
    match first_line.rfind(CURLY_QUOTES) {
        Some(curly) => {
            let fault = Fault::new(quoted.start + curly, "this text ends in a curly quote");
            Some(fault.help("text goes in straight double quotes"))
        }
        None if first_line.len() < quoted.len() => Some(unclosed_text(quoted.start)),
        None => None,
    }
}

pub(super) fn unclosed_text(at: usize) -> Fault {
    Fault::new(at, "syntax error: this text has no closing `\"`")
}

/// What is wrong with the start of `rest`, and the way out.
fn stray(rest: &str) -> Option<(String, &'static str)> {
    let first = rest.chars().next()?;
    let starts_with = |marks: &[&str]| marks.iter().any(|mark| rest.starts_with(mark));
    let (message, help) = match first {
        _ if starts_with(&CONFLICT_MARKERS) => {
            ("this is a merge conflict marker".into(), "keep one side, and delete the lines that mark them")
        }
        _ if starts_with(&["/*"]) => ("this comment is never closed".into(), "end it with `*/`"),
        _ if starts_with(&["```"]) => ("this is a Markdown code fence".into(), "delete its line"),
        '#' => ("`#` does not start a comment".into(), "a comment starts with `//`"),
        _ if starts_with(&["-- "]) => ("`--` does not start a comment".into(), "a comment starts with `//`"),
        _ if CURLY_QUOTES.contains(&first) => {
            (format!("`{first}` is a curly quote"), "text goes in straight double quotes")
        }
        '\'' | '$' => (format!("`{first}` does not start a value"), "text goes in straight double quotes"),
        '\u{a0}' | '\u{2007}' | '\u{202f}' => {
            (format!("this is a no-break space ({})", code_point(first)), "type a plain space")
        }
        '\u{ad}' | '\u{200b}'..='\u{200d}' | '\u{202a}'..='\u{202e}' | '\u{2060}' | '\u{feff}' => {
            (format!("there is an invisible character here ({})", code_point(first)), "delete it")
        }
        _ if first.is_whitespace() => {
            (format!("this is not a plain space ({})", code_point(first)), "type a plain space")
        }
        '\u{1b}' => ("this is a terminal's colour code".into(), "delete it"),
        _ if first.is_control() => {
            (format!("there is a control character here ({})", code_point(first)), "delete it")
        }
        '−' | '–' | '—' | '‐' | '‑' => {
            (format!("`{first}` is a typographic dash"), "type a plain `-`")
        }
        '\u{ff01}'..='\u{ff5e}' => (format!("`{first}` is a full-width character"), "type its plain form"),
        '=' => ("`=` does not give a value".into(), "write `name: value`"),
        ';' => ("`;` neither ends an entry nor starts a comment".into(), "use `,` or `//`"),
        '%' => ("a number takes no `%`".into(), "write 50% as 0.5"),
        _ => return None,
    };
    Some((message, help))
}

fn code_point(c: char) -> String {
    format!("U+{:04X}", u32::from(c))
}
