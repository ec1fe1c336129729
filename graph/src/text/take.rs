//! Typed values out of tree entries, or the fault that prevents it.

use indexmap::IndexMap;

use super::syntax::{Entry, Shape};
use crate::{Diagnostic, Place, Value};

/// A diagnostic whose file and place follow from the byte that it points at.
pub(super) struct Fault {
    pub at: usize,
    pub diagnostic: Box<Diagnostic>,
}

impl Fault {
    pub fn help(self, text: impl Into<String>) -> Self {
        Self { diagnostic: Box::new(self.diagnostic.help(text)), ..self }
    }
}

pub(super) type Taken<T> = Result<T, Fault>;

impl Entry<'_> {
    pub fn fault(&self, message: impl Into<String>) -> Fault {
        Fault { at: self.at, diagnostic: Box::new(Diagnostic::new("", Place::File, message)) }
    }

    pub fn expected<T>(&self, what: &str) -> Taken<T> {
        let subject = if self.key.is_empty() { "this".to_owned() } else { format!("`{}`", self.key) };
        Err(self.fault(format!("{subject} must be {what}")))
    }

    /// The fault of a `name` that is none of `known`.
    pub fn unknown(&self, what: &str, name: &str, known: &[&str]) -> Fault {
        let fault =
            self.fault(format!("unknown {what} `{name}`")).help(format!("use one of {}", known.join(", ")));
        Fault { diagnostic: Box::new(fault.diagnostic.suggest(name, known.iter().copied())), ..fault }
    }

    fn twice(&self) -> Fault {
        self.fault(format!("`{}` is used twice", self.key))
    }

    /// Checks that it is a record with no fields but `known`, each at most once.
    pub fn record(&self, known: &[&str]) -> Taken<&Self> {
        if !matches!(self.shape, Shape::Record(_)) {
            return self.expected(&format!("fields in round brackets, as in `({}: ..)`", known[0]));
        }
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

    pub fn number(&self) -> Taken<f32> {
        let Shape::Number(number) = self.shape else { return self.expected("a number") };
        Ok(number)
    }

    pub fn whole<T: TryFrom<i64>>(&self) -> Taken<T> {
        let number = self.number()?;
        if number.fract() != 0.0 {
            return self.expected("a whole number");
        }
        T::try_from(number as i64)
            .map_err(|_| self.fault(format!("`{}` is out of range at {number}", self.key)))
    }

    pub fn text(&self) -> Taken<String> {
        let Shape::Text(text) = &self.shape else { return self.expected("text in quotes") };
        Ok(text.to_string())
    }

    pub fn name(&self) -> Taken<&str> {
        let Shape::Name(name) = self.shape else { return self.expected("a name without quotes") };
        Ok(name)
    }

    pub fn point(&self) -> Taken<[f32; 2]> {
        match (&self.shape, self.children.as_slice()) {
            (Shape::Tuple("") | Shape::List, [x, y]) => Ok([x.number()?, y.number()?]),
            _ => self.expected("two numbers, as in `(0, 0)`"),
        }
    }

    pub fn list<T>(&self, take: impl FnMut(&Self) -> Taken<T>) -> Taken<Vec<T>> {
        if self.shape != Shape::List {
            return self.expected("a list in square brackets");
        }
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
        if self.shape != Shape::Map {
            return self.expected("a map in curly brackets, as in `{\"name\": ..}`");
        }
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
            Shape::Number(number) => Value::Number(*number),
            Shape::Text(text) => Value::Text(text.to_string()),
            Shape::Name(name) => Value::Name((*name).to_owned()),
            Shape::List => Value::List(self.list(Self::value)?),
            Shape::Map => Value::Map(self.keyed(Self::value)?),
            Shape::Record("") => {
                self.record(&["min", "max"])?;
                Value::Range { min: self.required("min")?.number()?, max: self.required("max")?.number()? }
            }
            Shape::Record(kind) => Value::Item { kind: (*kind).to_owned(), fields: self.keyed(Self::value)? },
            Shape::Tuple("") => {
                let fault = self.fault("values in round brackets could be a sum or a range");
                return Err(fault.help("write a sum as `[2, 3]` and a range as `(min: 2, max: 3)`"));
            }
            Shape::Tuple(kind) => return Err(self.unnamed_fields(kind)),
        })
    }

    pub fn unnamed_fields(&self, kind: &str) -> Fault {
        self.fault(format!("the values of `{kind}` have no names"))
            .help(format!("write `{kind}(name: value)`"))
    }
}
