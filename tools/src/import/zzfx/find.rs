//! Calls and arrays in a text, and which version of ZzFX they were written for.

use super::{ZzfxVersion, build, early, read};
use crate::import::source::{Candidate, End, Group, Recipe, SourceCode, item};
use crate::import::{ImportError, invalid};

/// The place of `shape`, which in 2019 was that of `noise`.
const SHAPE: usize = 6;
const SQUARE: f64 = 5.0;
/// The number of arguments in 2019.
const EARLY_ITEMS: usize = 9;

struct List<'a> {
    group: Group<'a>,
    items: Vec<&'a str>,
    /// Whether it is handed to ZzFX on the spot.
    is_called: bool,
}

pub fn find(source: &SourceCode, version: Option<ZzfxVersion>) -> Vec<Candidate> {
    let groups = source.groups();
    let is_alone = groups.iter().filter(|group| group.end != End::Nested).count() == 1;
    let names_zzfx = source.text.to_lowercase().contains("zzfx");
    let as_list = |group| {
        let list = List::new(source, group)?;
        let is_array = list.group.opener == b'[' && list.group.end != End::Nested;
        let is_in_table = list.has_a_sounds_ranges() && (names_zzfx || list.has_gaps());
        (list.is_called || is_array && (is_in_table || is_alone && list.starts_with_number())).then_some(list)
    };
    let lists: Vec<List> = groups.into_iter().filter_map(as_list).collect();

    // A file has one version, so one call can speak for all.
    let has_early_synthesizer = source.code.contains("zzfx_x");
    let is_early = has_early_synthesizer || lists.iter().any(|list| list.is_surely_early(source));
    let candidate = |list: List| Candidate {
        is_sure: list.is_called && (list.has_numbers() || list.items.len() > 1 && list.has_gaps()),
        read: list.read(source, version, is_early, is_alone),
        span: list.group.span,
    };
    lists.into_iter().map(candidate).collect()
}

impl<'a> List<'a> {
    fn new(source: &SourceCode, group: Group<'a>) -> Option<Self> {
        let callee = source.callee(group.span.start).unwrap_or_default();
        let is_zzfx = matches!(callee.rsplit('.').next()?, "zzfx" | "zzfxg" | "zzfxsound")
            || matches!(&*callee, "zzfx.play" | "zzfx.buildsamples" | "zzfx.z");
        let is_little_js = callee == "sound" && group.opener == b'[';
        let items = group.inside.trim_end().trim_end_matches(',').split(',').map(str::trim).collect();
        (group.opener != b'{').then_some(Self { items, is_called: is_zzfx || is_little_js, group })
    }

    fn number(&self, index: usize) -> Option<f64> {
        item(self.items.get(index)?).ok()?
    }

    fn has_numbers(&self) -> bool {
        (0..self.items.len()).any(|index| self.number(index).is_some())
    }

    fn has_gaps(&self) -> bool {
        self.items.iter().any(|text| item(text) == Ok(None))
    }

    fn starts_with_number(&self) -> bool {
        item(self.items[0]).is_ok() && !self.group.inside.trim().is_empty()
    }

    /// Tells a sound from a game's other arrays, and from the patterns of a song.
    fn has_a_sounds_ranges(&self) -> bool {
        let is_within = |index, least, most| self.number(index).is_none_or(|x| (least..=most).contains(&x));
        let has_fraction = (0..6).any(|index| self.number(index).is_some_and(|x| x.fract() != 0.0));
        (3..=read::PARAMETERS.len()).contains(&self.items.len())
            && self.items.iter().all(|text| item(text).is_ok())
            && is_within(0, 0.0, 10.0)
            && is_within(1, 0.0, 2.0)
            && is_within(2, if self.has_gaps() { 0.0 } else { 20.0 }, 30_000.0)
            && (3..6).all(|index| is_within(index, 0.0, 4.0))
            && has_fraction
            && (self.has_gaps() || self.items.len() > 4)
    }

    /// Calls of 2019 list their numbers in full, and not in an array.
    fn may_be_early(&self) -> bool {
        self.group.opener == b'(' && (3..=EARLY_ITEMS).contains(&self.items.len()) && !self.has_gaps()
    }

    /// A shape is a whole number and a release is not negative; that year's noise and slide are neither.
    /// Its designer also wrote `// ZzFX` and a seed after each call.
    fn is_surely_early(&self, source: &SourceCode) -> bool {
        let has_seed = || {
            let comment = source.comment_by(&self.group.span).unwrap_or_default();
            comment
                .strip_prefix("ZzFX ")
                .is_some_and(|seed| seed.split(' ').take(1).all(|seed| seed.parse::<u64>().is_ok()))
        };
        self.may_be_early()
            && (self.number(SHAPE).is_some_and(|shape| shape.fract() != 0.0)
                || self.number(SHAPE - 1).is_some_and(|release| release < 0.0)
                || self.items.len() == EARLY_ITEMS && has_seed())
    }

    fn read(
        &self,
        source: &SourceCode,
        given: Option<ZzfxVersion>,
        is_early_file: bool,
        is_alone: bool,
    ) -> Result<Recipe, ImportError> {
        if self.group.end == End::Nested {
            return match self.has_numbers() || self.items.len() > 1 {
                true => invalid("this ZzFX call computes one of its numbers: write the number"),
                false => Err(ImportError::Unrecognised),
            };
        }
        if self.group.end == End::CutShort {
            return invalid(format!(
                "this ZzFX sound is cut short: its `{}` is never closed",
                self.group.opener as char
            ));
        }
        if self.group.inside.trim().is_empty() && !is_alone {
            return Err(ImportError::Unrecognised);
        }
        let (version, doubts) = match given {
            Some(version) => (version, Vec::new()),
            None => self.guess_version(is_early_file),
        };
        let name = source.comment_by(&self.group.span);
        let recipe: Recipe = if version == ZzfxVersion::Of2019 {
            let sound = early::read(&self.items, name)?;
            Box::new(move || early::build(&sound))
        } else {
            let sound = read::read(&self.items, version, name)?;
            Box::new(move || build::build(&sound))
        };
        Ok(Box::new(move || {
            let mut imported = recipe();
            imported.losses.extend(doubts.into_iter().map(String::from));
            imported
        }))
    }

    /// The likeliest version, and a note for each other that would sound different.
    fn guess_version(&self, is_early_file: bool) -> (ZzfxVersion, Vec<&'static str>) {
        if is_early_file && self.items.len() <= EARLY_ITEMS && self.group.opener == b'(' {
            return (ZzfxVersion::Of2019, Vec::new());
        }
        let mut doubts = Vec::new();
        if self.may_be_early() {
            doubts.push("In 2019 ZzFX read these numbers in another order. For a call of then, import with `--zzfx 2019`.");
        }
        let shape = self.number(SHAPE).unwrap_or(0.0);
        if shape == SQUARE {
            doubts.push("Shape 5 is taken as a square. Before ZzFX 1.3.2 it was noise: for that, import with `--zzfx 2020`.");
        } else if shape > SQUARE - 1.0 {
            doubts.push("This shape is taken as noise, as it was before ZzFX 1.3.2. For a square, import with `--zzfx current`.");
            return (ZzfxVersion::Of2020, doubts);
        }
        (ZzfxVersion::Current, doubts)
    }
}
