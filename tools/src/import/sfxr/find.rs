//! The ways in which settings are written as text: lists, objects, base-58 text and links.

use super::read::{AS3SFXR_ORDER, read_base58, read_json, read_list};
use super::{Settings, bfxr, build};
use crate::import::source::{Candidate, End, Group, Recipe, SourceCode, item};
use crate::import::{ImportError, MAX_IMPORT_SOUNDS, invalid};

/// A longer word can only be meant as base-58 text, or as other data.
const LONGEST_NAME: usize = 48;
const BFXR_LINK: &str = "Bfxr~";

/// A key and its value, without their quotes.
pub type Pair<'a> = (&'a str, &'a str);

pub fn find(source: &SourceCode) -> Vec<Candidate> {
    let mut found = lists(source);
    // One too many is enough to refuse the file, and finding the line of each fault takes time.
    found
        .extend(source.groups().iter().filter_map(|group| object(source, group)).take(MAX_IMPORT_SOUNDS + 1));
    found.extend(base58_words(source));
    found.extend(bfxr_links(source));
    found
}

fn candidate(span: std::ops::Range<usize>, is_sure: bool, read: Result<Settings, ImportError>) -> Candidate {
    Candidate { span, is_sure, read: read.map(|settings| Box::new(move || build(&settings)) as Recipe) }
}

/// Runs of numbers and commas, whether in an array, in quotes or bare.
fn lists(source: &SourceCode) -> Vec<Candidate> {
    let code = source.code.as_str();
    let mut found = Vec::new();
    let mut start = 0;
    while let Some(skipped) = code[start..].find(|c: char| c.is_ascii_digit() || ",.-[".contains(c)) {
        start += skipped;
        let is_array = code[start..].starts_with('[');
        let first = start + usize::from(is_array);
        let is_in_run = |c: char| c.is_ascii_digit() || ",.-+eE \t".contains(c) || is_array && c == '\n';
        let end = code[first..].find(|c| !is_in_run(c)).map_or(code.len(), |length| first + length);
        let list = list(source, start, &code[first..end]);
        found.extend(list.map(|(is_sure, read)| candidate(start..end, is_sure, read)));
        start = end;
    }
    found
}

fn list(source: &SourceCode, at: usize, run: &str) -> Option<(bool, Result<Settings, ImportError>)> {
    if !run.contains(',') {
        return None;
    }
    let is_called =
        source.callee(at).is_some_and(|name| name.contains("fxr") || name.ends_with("settingsstring"));
    let is_broken = source.code[at..].starts_with('[') && !source.code[at + 1 + run.len()..].starts_with(']');
    let run = run.trim();
    let items = run.strip_suffix(',').unwrap_or(run).split(',').map(item);
    let numbers: Result<Vec<f64>, _> = items.map(|number| number.map(|x| x.unwrap_or(0.0))).collect();
    let Some(numbers) = numbers.ok().filter(|_| !is_broken) else {
        return is_called.then(|| (true, invalid("this list is cut short, or computes one of its numbers")));
    };
    // The first number is the wave, and the others are sliders.
    let sliders = &numbers[1..];
    let is_likely = sliders.iter().all(|x| x.abs() <= 1.0) && sliders.iter().any(|x| x.fract() != 0.0);
    let is_audible = |volume: usize, lowpass: usize| numbers[volume] > 0.0 && numbers[lowpass] > 0.0;
    let read = match sliders.len() {
        count if count == AS3SFXR_ORDER.len() && (is_called || is_likely && is_audible(23, 18)) => {
            read_list(&numbers)
        }
        count if count == bfxr::LIST_ORDER.len() && is_likely && is_audible(1, 25) => {
            bfxr::read_list(&numbers)
        }
        count if is_called && count > 3 || is_likely && run.contains(",,") && count > 20 => invalid(format!(
            "this list has {} numbers, but one of as3sfxr or jsfxr has 24, and one of Bfxr 32",
            numbers.len()
        )),
        _ => return None,
    };
    Some((is_called, read))
}

/// JSON, or an object as JavaScript writes it.
fn object(source: &SourceCode, group: &Group) -> Option<Candidate> {
    let has = |key| group.inside.contains(key);
    let read: fn(Vec<Pair>) -> _ = match group.opener {
        b'{' if has("wave_type") || has("p_base_freq") => read_json,
        b'{' if has("waveType") && has("frequency_start") => bfxr::read_named,
        _ => return None,
    };
    // The synthesizer's own code has these names too, but assigns to them.
    if has("=") || !has(":") || group.end == End::Nested {
        return None;
    }
    let settings = pairs(source, group).and_then(read);
    Some(candidate(group.span.clone(), true, settings))
}

fn pairs<'a>(source: &SourceCode, group: &Group<'a>) -> Result<Vec<Pair<'a>>, ImportError> {
    if group.end == End::CutShort {
        return invalid("these settings are cut short: their `{` is never closed");
    }
    // A collection holds each sound's JSON in a string, with its quotes escaped.
    let bare = |text: &'a str| text.trim_matches(|c: char| c.is_whitespace() || "\"'\\".contains(c));
    let mut at = group.span.start + 1;
    let mut pairs = Vec::new();
    for entry in group.inside.split(',') {
        match entry.split_once(':') {
            Some((key, value)) => pairs.push((bare(key), bare(value))),
            None if entry.trim().is_empty() => {}
            None => {
                let line = source.line(at + entry.len() - entry.trim_start().len());
                return invalid(format!("line {line}: `{}` is no setting: it needs a `:`", entry.trim()));
            }
        }
        at += entry.len() + 1;
    }
    Ok(pairs)
}

fn base58_words(source: &SourceCode) -> Vec<Candidate> {
    let mut found = Vec::new();
    let text = source.text;
    for word in text.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| word.len() > LONGEST_NAME) {
        let at = word.as_ptr().addr() - text.as_ptr().addr();
        found.push(candidate(at..at + word.len(), text[..at].ends_with("sfxr.me/#"), read_base58(word)));
    }
    if let (Some(at), []) = (text.find("sfxr.me"), &found[..]) {
        found.push(candidate(
            at..at,
            false,
            invalid("this jsfxr link has no sound after its `#`, or is cut short"),
        ));
    }
    found
}

fn bfxr_links(source: &SourceCode) -> Vec<Candidate> {
    let link = |(at, _): (usize, &str)| {
        // The name comes first, and may hold anything but a `~`.
        let (_, values) = source.text[at + BFXR_LINK.len()..].split_once('~')?;
        let values = values.split(|c: char| !(c.is_ascii_digit() || "~.-e".contains(c))).next()?;
        Some(candidate(at..at, true, bfxr::read_link(values)))
    };
    source.text.match_indices(BFXR_LINK).filter_map(link).collect()
}
