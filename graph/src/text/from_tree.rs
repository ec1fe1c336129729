//! Tree to any type that `serde` can read. `Some(..)` and a record's name may be left out.

use std::fmt::Display;
use std::slice;

use serde::de::value::{BorrowedStrDeserializer, SeqDeserializer};
use serde::de::{self, DeserializeSeed, Deserializer, IntoDeserializer, Visitor};

use super::syntax::{Entry, Shape};
use super::take::{Fault, Taken};

impl de::Error for Fault {
    fn custom<T: Display>(message: T) -> Self {
        Self::unplaced(message.to_string())
    }

    fn unknown_field(name: &str, known: &'static [&'static str]) -> Self {
        Self::unknown("field", name, known)
    }

    fn unknown_variant(name: &str, known: &'static [&'static str]) -> Self {
        Self::unknown("name", name, known)
    }

    fn missing_field(name: &'static str) -> Self {
        Self::unplaced(format!("`{name}` is missing"))
    }

    fn duplicate_field(name: &'static str) -> Self {
        Self::unplaced(format!("`{name}` is used twice"))
    }
}

impl<'e> Entry<'e> {
    /// Places a fault here, unless something within has done so.
    fn placed<T>(&self, taken: Taken<T>) -> Taken<T> {
        taken.map_err(|fault| fault.or_at(self.at))
    }

    fn visit_entries<V: Visitor<'e>>(&'e self, visitor: V) -> Taken<V::Value> {
        let mut entries = Entries { rest: self.children.iter(), current: None };
        // A fault in the middle of the entries, such as a name used twice, is that of the last one read.
        visitor.visit_map(&mut entries).map_err(|fault| fault.or_at(entries.current.unwrap_or(self).at))
    }
}

macro_rules! whole_numbers {
    ($($method:ident $visit:ident)*) => {$(
        fn $method<V: Visitor<'e>>(self, visitor: V) -> Taken<V::Value> {
            self.placed(visitor.$visit(self.whole()?))
        }
    )*};
}

impl<'e> Deserializer<'e> for &'e Entry<'e> {
    type Error = Fault;

    fn deserialize_any<V: Visitor<'e>>(self, visitor: V) -> Taken<V::Value> {
        self.placed(match &self.shape {
            Shape::Number(_) => visitor.visit_f64(self.any_number()?),
            Shape::Text(text) => visitor.visit_borrowed_str(text),
            Shape::Name(name @ ("true" | "false")) => visitor.visit_bool(*name == "true"),
            Shape::Name(_) => visitor.visit_unit(),
            Shape::List | Shape::Tuple(_) => {
                SeqDeserializer::new(self.children.iter()).deserialize_any(visitor)
            }
            Shape::Map | Shape::Record(_) => self.visit_entries(visitor),
            Shape::Printed(_) => self.expected("a value"),
        })
    }

    whole_numbers! {
        deserialize_u8 visit_u8 deserialize_u16 visit_u16 deserialize_u32 visit_u32 deserialize_u64 visit_u64
        deserialize_i8 visit_i8 deserialize_i16 visit_i16 deserialize_i32 visit_i32 deserialize_i64 visit_i64
    }

    fn deserialize_f32<V: Visitor<'e>>(self, visitor: V) -> Taken<V::Value> {
        self.placed(visitor.visit_f32(self.any_number()?))
    }

    fn deserialize_f64<V: Visitor<'e>>(self, visitor: V) -> Taken<V::Value> {
        self.placed(visitor.visit_f64(self.any_number()?))
    }

    fn deserialize_bool<V: Visitor<'e>>(self, visitor: V) -> Taken<V::Value> {
        self.placed(visitor.visit_bool(self.flag()?))
    }

    fn deserialize_string<V: Visitor<'e>>(self, visitor: V) -> Taken<V::Value> {
        self.placed(visitor.visit_string(self.text()?))
    }

    fn deserialize_option<V: Visitor<'e>>(self, visitor: V) -> Taken<V::Value> {
        match (&self.shape, &self.children[..]) {
            (Shape::Name("None"), _) => visitor.visit_none(),
            (Shape::Tuple("Some"), [value]) => visitor.visit_some(value),
            _ => visitor.visit_some(self),
        }
    }

    fn deserialize_seq<V: Visitor<'e>>(self, visitor: V) -> Taken<V::Value> {
        self.expect_list()?;
        self.deserialize_any(visitor)
    }

    fn deserialize_map<V: Visitor<'e>>(self, visitor: V) -> Taken<V::Value> {
        self.expect_map()?;
        self.visit_entries(visitor)
    }

    fn deserialize_struct<V: Visitor<'e>>(
        self,
        name: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Taken<V::Value> {
        match self.shape {
            Shape::Record(other) if !other.is_empty() && other != name => {
                Err(self.fault(format!("this is a `{other}`, and a `{name}` is needed")))
            }
            _ => de::VariantAccess::struct_variant(self, fields, visitor),
        }
    }

    fn deserialize_enum<V: Visitor<'e>>(
        self,
        _: &'static str,
        names: &'static [&'static str],
        visitor: V,
    ) -> Taken<V::Value> {
        if self.shape.name().is_empty() {
            return self.expected(&format!("one of {}", names.join(", ")));
        }
        self.placed(visitor.visit_enum(self))
    }

    fn deserialize_newtype_struct<V: Visitor<'e>>(self, _: &'static str, visitor: V) -> Taken<V::Value> {
        visitor.visit_newtype_struct(self)
    }

    serde::forward_to_deserialize_any! {
        <W: Visitor<'e>> char str bytes byte_buf unit unit_struct tuple tuple_struct identifier ignored_any
    }
}

impl<'e> IntoDeserializer<'e, Fault> for &'e Entry<'e> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

impl<'e> de::EnumAccess<'e> for &'e Entry<'e> {
    type Error = Fault;
    type Variant = Self;

    fn variant_seed<S: DeserializeSeed<'e>>(self, seed: S) -> Taken<(S::Value, Self)> {
        Ok((seed.deserialize(BorrowedStrDeserializer::<Fault>::new(self.shape.name()))?, self))
    }
}

impl<'e> de::VariantAccess<'e> for &'e Entry<'e> {
    type Error = Fault;

    fn unit_variant(self) -> Taken<()> {
        self.name().map(drop)
    }

    fn newtype_variant_seed<S: DeserializeSeed<'e>>(self, seed: S) -> Taken<S::Value> {
        match (&self.shape, &self.children[..]) {
            (Shape::Tuple(_), [value]) => seed.deserialize(value),
            _ => self.expected("a name and one value in round brackets"),
        }
    }

    fn tuple_variant<V: Visitor<'e>>(self, _: usize, visitor: V) -> Taken<V::Value> {
        self.deserialize_any(visitor)
    }

    fn struct_variant<V: Visitor<'e>>(self, fields: &'static [&'static str], visitor: V) -> Taken<V::Value> {
        self.expect_record(fields)?;
        self.visit_entries(visitor)
    }
}

struct Entries<'e> {
    rest: slice::Iter<'e, Entry<'e>>,
    /// The one whose key was read last. It is `None` again at the end.
    current: Option<&'e Entry<'e>>,
}

impl<'e> de::MapAccess<'e> for Entries<'e> {
    type Error = Fault;

    fn next_key_seed<S: DeserializeSeed<'e>>(&mut self, seed: S) -> Taken<Option<S::Value>> {
        self.current = self.rest.next();
        self.current.map(|entry| seed.deserialize(BorrowedStrDeserializer::new(&entry.key))).transpose()
    }

    fn next_value_seed<S: DeserializeSeed<'e>>(&mut self, seed: S) -> Taken<S::Value> {
        seed.deserialize(self.current.ok_or_else(|| Fault::unplaced("a value is missing"))?)
    }
}
