//! What scenes and mixers both write, and how a fault in either finds its line.

use std::fmt;
use std::marker::PhantomData;

use indexmap::IndexMap;
use patchcue_graph::{Diagnostic, FORMAT_VERSION, Place, Report, from_ron};
use ron::value::RawValue;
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
    Version,
    Length,
    MaxVoices,
    Event(usize),
    Bus(&'a str),
    Snapshot(&'a str),
}

/// The text of each part.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Spans<'a> {
    #[serde(borrow)]
    version: Option<&'a RawValue>,
    length: Option<&'a RawValue>,
    max_voices: Option<&'a RawValue>,
    events: Vec<&'a RawValue>,
    buses: Named<&'a RawValue>,
    snapshots: Named<&'a RawValue>,
}

/// A scene's or a mixer's file.
#[derive(Clone, Copy)]
pub struct Source<'a> {
    pub file: &'a str,
    pub text: &'a str,
}

impl<'a> Source<'a> {
    /// Reads it. A newer version is named as such, whatever else is unknown in it.
    pub fn parse<T: de::DeserializeOwned>(self, version: impl Fn(&T) -> u32) -> Result<T, Report> {
        let parsed = from_ron::<T>(self.text, self.file);
        let written = || self.span(Part::Version)?.parse().ok();
        match parsed.as_ref().ok().map(version).or_else(written) {
            Some(0) => Err(self.fault(Part::Version, "`version` must be 1 or more")),
            Some(newer) if newer > FORMAT_VERSION => {
                let message =
                    format!("version {newer} is newer than this program, which reads {FORMAT_VERSION}");
                Err(self.fault(Part::Version, message))
            }
            _ => parsed,
        }
    }

    /// Reads the file again to find the line, so that a good file pays nothing for that.
    pub fn fault(self, part: Part, message: impl fmt::Display) -> Report {
        let offset = self.span(part).map_or(0, |span| span.as_ptr().addr() - self.text.as_ptr().addr());
        let message = match part {
            Part::Bus(name) => format!("bus \"{name}\": {message}"),
            Part::Snapshot(name) => format!("snapshot \"{name}\": {message}"),
            _ => message.to_string(),
        };
        Diagnostic::new(self.file, Place::File, message).at_offset(self.text, offset).into()
    }

    fn span(self, part: Part) -> Option<&'a str> {
        let options =
            ron::Options::default().with_default_extension(ron::extensions::Extensions::IMPLICIT_SOME);
        // Without the file's own name, so that one shape fits both kinds.
        let body = self.text.get(kind_of(self.text).1..)?;
        let spans: Spans = options.from_str(body).ok()?;
        let raw = match part {
            Part::Version => spans.version,
            Part::Length => spans.length,
            Part::MaxVoices => spans.max_voices,
            Part::Event(index) => spans.events.get(index).copied(),
            Part::Bus(name) => spans.buses.0.get(name).copied(),
            Part::Snapshot(name) => spans.snapshots.0.get(name).copied(),
        };
        Some(raw?.trim().get_ron())
    }
}

/// The name that a RON file starts with, such as `Scene`, and the byte after it.
pub fn kind_of(text: &str) -> (&str, usize) {
    // `ron` passes comments and attributes as it opens a text.
    let rest = ron::Deserializer::from_str(text).map_or(text.len(), |ron| ron.remainder().len());
    let start = text.len() - rest;
    let length = text[start..].bytes().take_while(u8::is_ascii_alphabetic).count();
    (&text[start..start + length], start + length)
}
