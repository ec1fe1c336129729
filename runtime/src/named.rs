//! What scenes and mixers both write, and how a fault in either finds its line.

use std::fmt;
use std::marker::PhantomData;

use indexmap::IndexMap;
use patchcue_graph::{Report, RonFile};
use serde::de::{self, MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// A map in the file's order, in which no name is used twice.
#[derive(Clone, Debug, PartialEq)]
pub struct Named<T>(pub IndexMap<String, T>);

impl<T> Named<T> {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl<T> Default for Named<T> {
    fn default() -> Self {
        Self(IndexMap::new())
    }
}

impl<T: Serialize> Serialize for Named<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(&self.0)
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Named<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(NamedVisitor(PhantomData))
    }
}

struct NamedVisitor<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de>> Visitor<'de> for NamedVisitor<T> {
    type Value = Named<T>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a map in curly brackets")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Named<T>, A::Error> {
        let mut map = IndexMap::new();
        while let Some(name) = entries.next_key::<String>()? {
            if map.contains_key(&name) {
                return Err(de::Error::custom(format!("`{name}` is used twice")));
            }
            map.insert(name, entries.next_value()?);
        }
        Ok(Named(map))
    }
}

/// A parameter's value as it is written.
pub type Written = patchcue_graph::NumberOrChoice<String>;

/// A part of a scene or a mixer.
#[derive(Clone, Copy)]
pub enum Part<'a> {
    Length,
    MaxVoices,
    Event(usize),
    Bus(&'a str),
    Snapshot(&'a str),
}

/// The field of a scene that may be too long to hold as a tree.
pub const EVENTS: &str = "events";

impl Part<'_> {
    /// A fault at its line. The file is read again to find that, so a good file pays nothing for it.
    pub fn fault(self, source: RonFile, message: impl fmt::Display) -> Report {
        let at = |keys: &[&str], prefix: &str| source.fault(EVENTS, keys, format!("{prefix}{message}"));
        match self {
            Self::Length => at(&["length"], ""),
            Self::MaxVoices => at(&["max_voices"], ""),
            Self::Event(index) => at(&[EVENTS, &index.to_string()], ""),
            Self::Bus(name) => at(&["buses", name], &format!("bus \"{name}\": ")),
            Self::Snapshot(name) => at(&["snapshots", name], &format!("snapshot \"{name}\": ")),
        }
    }
}
