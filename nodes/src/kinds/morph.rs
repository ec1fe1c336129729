//! A choice among clips.

use crate::prelude::*;

fields! {
    /// The clips to pick from.
    SOURCES = Field::new("sources", Form::Clips);
    /// 0 always picks the first clip, 1 the last, and values between pick the two nearest in proportion.
    AMOUNT = Field::fraction("amount", 0.0).once();
}

/// The `Morph` kind.
pub static KIND: Kind = Kind::with_role("Morph", Category::Clip, FIELDS, Role::Morph)
    .doc("Picks one of several clips afresh for each grain. A grain is never a blend.");
