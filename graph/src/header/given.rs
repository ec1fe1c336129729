//! What a parameter is given, by a game, a file or a command line.

use std::fmt;

use indexmap::IndexMap;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::{Param, Plan, nearest};

/// What a parameter is set to. `Name` is a `&str` or a `String`. A number or a name converts to it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum NumberOrChoice<Name> {
    /// It is held to the parameter's range, and NaN is ignored. For a choice, it is the index.
    Number(f32),
    /// The name of one of the parameter's `choices`.
    Choice(Name),
}

/// In text it is a bare number or name. A binary format needs a tag: 0 for a number, 1 for a name.
impl<Name: Serialize> Serialize for NumberOrChoice<Name> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match (self, serializer.is_human_readable()) {
            (Self::Number(number), true) => number.serialize(serializer),
            (Self::Choice(name), true) => name.serialize(serializer),
            (Self::Number(number), false) => Ok::<_, &Name>(number).serialize(serializer),
            (Self::Choice(name), false) => Err::<f32, _>(name).serialize(serializer),
        }
    }
}

impl<'de, Name: Deserialize<'de>> Deserialize<'de> for NumberOrChoice<Name> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        #[serde(untagged, expecting = "expected a number, or the name of a choice in quotes")]
        enum Bare<Name> {
            Number(f32),
            Choice(Name),
        }
        if !deserializer.is_human_readable() {
            return Ok(Result::deserialize(deserializer)?.map_or_else(Self::Choice, Self::Number));
        }
        Ok(match Bare::deserialize(deserializer)? {
            Bare::Number(number) => Self::Number(number),
            Bare::Choice(name) => Self::Choice(name),
        })
    }
}

/// Why a parameter cannot be given a value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Misfit {
    /// Nothing has this name.
    Unknown {
        /// `parameter` or `choice`.
        what: &'static str,
        /// The name that was given.
        name: String,
        /// The name that was likely meant.
        near: Option<String>,
    },
    /// A parameter with no choices was given one.
    TakesNumber {
        /// Its name.
        param: String,
        /// What it was given.
        choice: String,
    },
}

impl<Name: AsRef<str>> NumberOrChoice<Name> {
    /// The index of the parameter `name` among `params`, and the number that this is for it.
    pub fn resolve(&self, name: &str, params: &IndexMap<String, Param>) -> Result<(usize, f32), Misfit> {
        let (index, _, param) =
            params.get_full(name).ok_or_else(|| unknown("parameter", name, params.keys()))?;
        let choice = match self {
            Self::Number(number) => return Ok((index, *number)),
            Self::Choice(choice) => choice.as_ref(),
        };
        match param.choice(choice) {
            Some(number) => Ok((index, number)),
            None if param.choices.is_empty() => {
                Err(Misfit::TakesNumber { param: name.into(), choice: choice.into() })
            }
            None => Err(unknown("choice", choice, param.choices.iter())),
        }
    }

    /// The error that giving it to a parameter of `plan` would cause, if any.
    pub fn check(&self, param: &str, plan: &Plan) -> Result<(), Misfit> {
        self.resolve(param, plan.params()).map(drop)
    }
}

fn unknown<'a>(what: &'static str, name: &str, known: impl Iterator<Item = &'a String>) -> Misfit {
    Misfit::Unknown {
        what,
        name: name.into(),
        near: nearest(name, known.map(String::as_str)).map(str::to_owned),
    }
}

impl Param {
    /// A value as people write it: a choice goes by its name, which outlasts edits to the list.
    pub fn written(&self, value: f32) -> NumberOrChoice<String> {
        self.choices
            .get(value as usize)
            .cloned()
            .map_or(NumberOrChoice::Number(value), NumberOrChoice::Choice)
    }
}

macro_rules! from_numbers {
    ($($number:ty),*) => {$(
        impl<Name> From<$number> for NumberOrChoice<Name> {
            fn from(number: $number) -> Self {
                Self::Number(number as f32)
            }
        }
    )*};
}
from_numbers!(f32, f64, i32, u32, usize);

impl<'a> From<&'a str> for NumberOrChoice<&'a str> {
    fn from(choice: &'a str) -> Self {
        Self::Choice(choice)
    }
}

impl<'a> From<&'a NumberOrChoice<String>> for NumberOrChoice<&'a str> {
    fn from(owned: &'a NumberOrChoice<String>) -> Self {
        match owned {
            NumberOrChoice::Number(number) => Self::Number(*number),
            NumberOrChoice::Choice(name) => Self::Choice(name),
        }
    }
}

impl From<NumberOrChoice<&str>> for NumberOrChoice<String> {
    fn from(borrowed: NumberOrChoice<&str>) -> Self {
        match borrowed {
            NumberOrChoice::Number(number) => Self::Number(number),
            NumberOrChoice::Choice(name) => Self::Choice(name.to_owned()),
        }
    }
}

impl<Name: fmt::Display> fmt::Display for NumberOrChoice<Name> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(f),
            Self::Choice(name) => name.fmt(f),
        }
    }
}
