//! Any type that `serde` can write, to tree. `None` and empty maps are left out of a record.

use std::fmt::Display;

use serde::ser::{self, Serialize, Serializer};

use super::syntax::{Entry, Shape};
use super::take::{Fault, Taken};

pub(super) fn to_tree<T: Serialize + ?Sized>(value: &T) -> Taken<Entry<'static>> {
    value.serialize(Builder(Entry::default()))
}

impl ser::Error for Fault {
    fn custom<T: Display>(message: T) -> Self {
        Self::unplaced(message.to_string())
    }
}

/// The entry so far.
struct Builder(Entry<'static>);

impl Builder {
    fn of(shape: Shape<'static>) -> Taken<Self> {
        Ok(Self(Entry::new(shape, [])))
    }

    fn leaf(shape: Shape<'static>) -> Taken<Entry<'static>> {
        Ok(Entry::new(shape, []))
    }

    fn push<T: Serialize + ?Sized>(&mut self, key: &'static str, value: &T) -> Taken<()> {
        let child = to_tree(value)?;
        let is_empty =
            child.shape == Shape::Name("None") || child.shape == Shape::Map && child.children.is_empty();
        self.0.children.push(Entry { key: key.into(), is_default: is_empty && !key.is_empty(), ..child });
        Ok(())
    }
}

macro_rules! numbers {
    ($($method:ident $type:ty),*) => {$(
        fn $method(self, number: $type) -> Taken<Self::Ok> {
            Self::leaf(Shape::Number(number.to_string().into()))
        }
    )*};
}

impl Serializer for Builder {
    type Ok = Entry<'static>;
    type Error = Fault;
    type SerializeSeq = Self;
    type SerializeTuple = Self;
    type SerializeTupleStruct = Self;
    type SerializeTupleVariant = Self;
    type SerializeMap = Self;
    type SerializeStruct = Self;
    type SerializeStructVariant = Self;

    numbers! {
        serialize_u8 u8, serialize_u16 u16, serialize_u32 u32, serialize_u64 u64, serialize_f32 f32,
        serialize_i8 i8, serialize_i16 i16, serialize_i32 i32, serialize_i64 i64, serialize_f64 f64
    }

    fn serialize_bool(self, flag: bool) -> Taken<Self::Ok> {
        Self::leaf(Shape::Name(if flag { "true" } else { "false" }))
    }

    fn serialize_char(self, c: char) -> Taken<Self::Ok> {
        self.collect_str(&c)
    }

    fn serialize_str(self, text: &str) -> Taken<Self::Ok> {
        Self::leaf(Shape::Text(text.to_owned().into()))
    }

    fn serialize_bytes(self, bytes: &[u8]) -> Taken<Self::Ok> {
        self.collect_seq(bytes)
    }

    fn serialize_none(self) -> Taken<Self::Ok> {
        Self::leaf(Shape::Name("None"))
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Taken<Self::Ok> {
        to_tree(value)
    }

    fn serialize_unit(self) -> Taken<Self::Ok> {
        Self::leaf(Shape::Record(""))
    }

    fn serialize_unit_struct(self, name: &'static str) -> Taken<Self::Ok> {
        Self::leaf(Shape::Name(name))
    }

    fn serialize_unit_variant(self, _: &str, _: u32, name: &'static str) -> Taken<Self::Ok> {
        Self::leaf(Shape::Name(name))
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, _: &str, value: &T) -> Taken<Self::Ok> {
        to_tree(value)
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &str,
        _: u32,
        name: &'static str,
        value: &T,
    ) -> Taken<Self::Ok> {
        Ok(Entry::new(Shape::Tuple(name), [to_tree(value)?]))
    }

    fn serialize_seq(self, _: Option<usize>) -> Taken<Self> {
        Self::of(Shape::List)
    }

    fn serialize_tuple(self, _: usize) -> Taken<Self> {
        Self::of(Shape::Tuple(""))
    }

    fn serialize_tuple_struct(self, _: &str, _: usize) -> Taken<Self> {
        Self::of(Shape::Tuple(""))
    }

    fn serialize_tuple_variant(self, _: &str, _: u32, name: &'static str, _: usize) -> Taken<Self> {
        Self::of(Shape::Tuple(name))
    }

    fn serialize_map(self, _: Option<usize>) -> Taken<Self> {
        Self::of(Shape::Map)
    }

    fn serialize_struct(self, _: &str, _: usize) -> Taken<Self> {
        Self::of(Shape::Record(""))
    }

    fn serialize_struct_variant(self, _: &str, _: u32, name: &'static str, _: usize) -> Taken<Self> {
        Self::of(Shape::Record(name))
    }
}

/// Each of `serde`'s kinds of collection takes its values in the same way.
macro_rules! collections {
    ($($kind:ident $method:ident $($key:ident)?),*) => {$(
        impl ser::$kind for Builder {
            type Ok = Entry<'static>;
            type Error = Fault;

            fn $method<T: Serialize + ?Sized>(&mut self, $($key: &'static str,)? value: &T) -> Taken<()> {
                self.push([$($key,)? ""][0], value)
            }

            fn end(self) -> Taken<Self::Ok> {
                Ok(self.0)
            }
        }
    )*};
}

collections! {
    SerializeSeq serialize_element, SerializeTuple serialize_element, SerializeTupleStruct serialize_field,
    SerializeTupleVariant serialize_field, SerializeStruct serialize_field key,
    SerializeStructVariant serialize_field key
}

impl ser::SerializeMap for Builder {
    type Ok = Entry<'static>;
    type Error = Fault;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Taken<()> {
        self.0.children.push(Entry { key: to_tree(key)?.text()?.into(), ..Entry::default() });
        Ok(())
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Taken<()> {
        let key = self.0.children.pop().unwrap_or_default().key;
        self.0.children.push(Entry { key, ..to_tree(value)? });
        Ok(())
    }

    fn end(self) -> Taken<Self::Ok> {
        Ok(self.0)
    }
}
