use serde::de::{Error as _, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

/// Three numbers, in round or square brackets.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(transparent)]
pub struct Point(pub [f32; 3]);

impl<'de> Deserialize<'de> for Point {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match deserializer.is_human_readable() {
            true => deserializer.deserialize_any(Self([0.0; 3])),
            false => Deserialize::deserialize(deserializer).map(Self),
        }
    }
}

impl<'de> Visitor<'de> for Point {
    type Value = Self;

    fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("three numbers, as in `(0, 0, 0)`")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Self, A::Error> {
        match [items.next_element()?, items.next_element()?, items.next_element()?] {
            [Some(x), Some(y), Some(z)] if items.next_element::<f32>()?.is_none() => Ok(Self([x, y, z])),
            _ => Err(A::Error::custom("a position or direction is three numbers, as in `(0, 0, 0)`")),
        }
    }
}
