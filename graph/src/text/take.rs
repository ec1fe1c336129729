//! Typed values out of tree entries, or the fault that prevents it.

use std::str::FromStr;

use indexmap::IndexMap;
use patchcue_nodes::Choice;

use super::FORMAT_VERSION;
use super::syntax::{Entry, Shape};
use crate::{Diagnostic, Place, Scaled, Value};

/// A diagnostic whose file and line follow from the byte that it points at.
#[derive(Debug, thiserror::Error)]
#[error("{}", diagnostic.message)]
pub(super) struct Fault {
    /// `serde` makes a fault before it is known where.
    at: Option<usize>,
    diagnostic: Box<Diagnostic>,
}

impl Fault {
    pub fn new(at: usize, message: impl Into<String>) -> Self {
        Self::unplaced(message).or_at(at)
    }

    pub fn unplaced(message: impl Into<String>) -> Self {
        Self { at: None, diagnostic: Box::new(Diagnostic::new("", Place::File, message)) }
    }

    /// That of a `name` that is none of `known`.
    pub fn unknown(what: &str, name: &str, known: &[&str]) -> Self {
        let fault = Self::unplaced(format!("unknown {what} `{name}`"))
            .help(format!("use one of {}", known.join(", ")));
        Self { diagnostic: Box::new(fault.diagnostic.suggest(name, known.iter().copied())), ..fault }
    }

    pub fn at(&self) -> usize {
        self.at.unwrap_or(0)
    }

    pub fn or_at(self, at: usize) -> Self {
        Self { at: self.at.or(Some(at)), ..self }
    }

    pub fn help(self, text: impl Into<String>) -> Self {
        Self { diagnostic: Box::new(self.diagnostic.help(text)), ..self }
    }

    pub fn in_file(self, file: &str, text: &str) -> Diagnostic {
        let at = self.at();
        let mut diagnostic = self.diagnostic.at_offset(text, at);
        file.clone_into(&mut diagnostic.file);
        diagnostic
    }
}

pub(super) type Taken<T> = Result<T, Fault>;

impl Entry<'_> {
    pub fn fault(&self, message: impl Into<String>) -> Fault {
        Fault::new(self.at, message)
    }

    pub fn expected<T>(&self, what: &str) -> Taken<T> {
        if self.shape == Shape::Tuple("Some") {
            return Err(self.unnamed_fields("Some"));
        }
        let subject = if self.key.is_empty() { "this".to_owned() } else { format!("`{}`", self.key) };
        Err(self.fault(format!("{subject} must be {what}")))
    }

    /// The fault of a `name` that is none of `known`.
    pub fn unknown(&self, what: &str, name: &str, known: &[&str]) -> Fault {
        Fault::unknown(what, name, known).or_at(self.at)
    }

    /// It comes before any other check, since a newer file may have fields that are unknown here.
    pub fn check_version(&self) -> Taken<()> {
        let Some(entry) = self.child("version") else { return Ok(()) };
        match entry.whole::<u64>()? {
            0 => entry.expected("1 or more"),
            version if version > FORMAT_VERSION.into() => {
                let message =
                    format!("version {version} is newer than this program, which reads {FORMAT_VERSION}");
                Err(entry.fault(message).help("update Patchcue"))
            }
            _ => Ok(()),
        }
    }

    pub fn expect_record(&self, fields: &[&str]) -> Taken<()> {
        match self.shape {
            Shape::Record(_) => Ok(()),
            _ => self.expected(&format!(
                "fields in round brackets, as in `({}: ..)`",
                fields.first().unwrap_or(&"name")
            )),
        }
    }

    pub fn expect_list(&self) -> Taken<()> {
        if self.shape == Shape::List { Ok(()) } else { self.expected("a list in square brackets") }
    }

    pub fn expect_map(&self) -> Taken<()> {
        match self.shape {
            Shape::Map => Ok(()),
            _ => self.expected("a map in curly brackets, as in `{\"name\": ..}`"),
        }
    }

    fn twice(&self) -> Fault {
        self.fault(format!("`{}` is used twice", self.key))
    }

    /// Checks that it is a record with no fields but `known`, each at most once.
    pub fn record(&self, known: &[&str]) -> Taken<&Self> {
        self.expect_record(known)?;
        for (index, child) in self.children.iter().enumerate() {
            if !known.contains(&&*child.key) {
                return Err(child.unknown("field", &child.key, known));
            }
            if self.children[..index].iter().any(|earlier| earlier.key == child.key) {
                return Err(child.twice());
            }
        }
        Ok(self)
    }

    pub fn required(&self, key: &str) -> Taken<&Self> {
        self.child(key).ok_or_else(|| self.fault(format!("`{key}` is missing")))
    }

    pub fn optional<T>(&self, key: &str, default: T, take: impl FnOnce(&Self) -> Taken<T>) -> Taken<T> {
        self.child(key).map_or(Ok(default), take)
    }

    /// It may be infinite, or not a number.
    pub fn any_number<T: FromStr>(&self) -> Taken<T> {
        let Shape::Number(digits) = &self.shape else { return self.expected("a number") };
        digits.parse().or_else(|_| self.expected("a number"))
    }

    pub fn number(&self) -> Taken<f32> {
        let number: f32 = self.any_number()?;
        if number.is_finite() { Ok(number) } else { self.expected("a finite number") }
    }

    pub fn whole<T: TryFrom<i128>>(&self) -> Taken<T> {
        let whole = match (self.any_number::<i128>(), self.any_number::<f64>()?) {
            (Ok(exact), _) => exact,
            (_, number) if number.fract() == 0.0 => number as i128,
            _ => return self.expected("a whole number"),
        };
        T::try_from(whole).map_err(|_| self.fault(format!("`{}` is out of range at {whole}", self.key)))
    }

    pub fn flag(&self) -> Taken<bool> {
        match self.shape {
            Shape::Name(name @ ("true" | "false")) => Ok(name == "true"),
            _ => self.expected("`true` or `false`"),
        }
    }

    pub fn text(&self) -> Taken<String> {
        let Shape::Text(text) = &self.shape else { return self.expected("text in quotes") };
        Ok(text.to_string())
    }

    pub fn name(&self) -> Taken<&str> {
        let Shape::Name(name) = self.shape else { return self.expected("a name without quotes") };
        Ok(name)
    }

    /// `what` is the word for such a choice.
    pub fn choice<C: Choice>(&self, what: &str) -> Taken<C> {
        let name = self.name()?;
        let index = C::NAMES.iter().position(|known| *known == name);
        index.map(|index| C::ALL[index]).ok_or_else(|| self.unknown(what, name, C::NAMES))
    }

    pub fn point(&self) -> Taken<[f32; 2]> {
        match (&self.shape, self.children.as_slice()) {
            (Shape::Tuple("") | Shape::List, [x, y]) => Ok([x.number()?, y.number()?]),
            _ => self.expected("two numbers, as in `(0, 0)`"),
        }
    }

    pub fn list<T>(&self, take: impl FnMut(&Self) -> Taken<T>) -> Taken<Vec<T>> {
        self.expect_list()?;
        self.children.iter().map(take).collect()
    }

    /// A list of texts that all differ.
    pub fn distinct_texts(&self) -> Taken<Vec<String>> {
        let mut seen = std::collections::BTreeSet::new();
        self.list(|item| {
            let text = item.text()?;
            if seen.insert(text.clone()) {
                Ok(text)
            } else {
                Err(item.fault(format!("`{text}` is used twice")))
            }
        })
    }

    pub fn map<T>(&self, take: impl Fn(&Self) -> Taken<T>) -> Taken<IndexMap<String, T>> {
        self.expect_map()?;
        self.keyed(take)
    }

    pub fn keyed<T>(&self, take: impl Fn(&Self) -> Taken<T>) -> Taken<IndexMap<String, T>> {
        let mut map = IndexMap::with_capacity(self.children.len());
        for child in &self.children {
            if map.insert(child.key.to_string(), take(child)?).is_some() {
                return Err(child.twice());
            }
        }
        Ok(map)
    }

    pub fn value(&self) -> Taken<Value> {
        Ok(match &self.shape {
            Shape::Number(_) => Value::Number(self.number()?),
            Shape::Text(text) => Value::Text(text.to_string()),
            Shape::Name(name) => Value::Name((*name).to_owned()),
            Shape::List => Value::List(self.list(Self::value)?),
            Shape::Map => Value::Map(self.keyed(Self::value)?),
            Shape::Record("") if self.children.iter().any(|child| !matches!(&*child.key, "min" | "max")) => {
                self.scaled()?.into()
            }
            Shape::Record("") => {
                let [min, max] = self.range()?;
                Value::Range { min, max }
            }
            Shape::Record(kind) => Value::Item { kind: (*kind).to_owned(), fields: self.keyed(Self::value)? },
            Shape::Tuple("") => {
                let fault = self.fault("values in round brackets could be a sum or a range");
                return Err(fault.help("write a sum as `[2, 3]` and a range as `(min: 2, max: 3)`"));
            }
            Shape::Tuple(kind) => return Err(self.unnamed_fields(kind)),
            Shape::Printed(_) => return self.expected("a value"),
        })
    }

    fn range(&self) -> Taken<[f32; 2]> {
        self.record(&["min", "max"])?;
        Ok([self.required("min")?.number()?, self.required("max")?.number()?])
    }

    fn scaled(&self) -> Taken<Scaled> {
        self.record(&["by", "min", "max", "over", "curve"])?;
        let by = self.required("by").and_then(Self::text);
        Ok(Scaled {
            by: by.map_err(|fault| {
                fault.help("name one parameter or wire, as in `(by: \"$size\", min: 1, max: 2)`")
            })?,
            ends: [self.required("min")?.value()?, self.required("max")?.value()?],
            over: self.child("over").map(Self::range).transpose()?,
            curve: self.child("curve").map(|curve| curve.choice("curve")).transpose()?,
        })
    }

    pub fn unnamed_fields(&self, kind: &str) -> Fault {
        if kind == "Some" {
            return self.fault("write the value alone, without `Some(..)`");
        }
        self.fault(format!("the values of `{kind}` have no names"))
            .help(format!("write `{kind}(name: value)`"))
    }
}
