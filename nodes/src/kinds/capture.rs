//! A clip rendered from a signal.

use crate::prelude::*;

fields! {
    /// The signal to record.
    INPUT = Field::signal("input", 0.0);
    /// How much of it to record.
    LENGTH = Field::seconds("length", 0.5).form(Form::Number);
}

/// The `Capture` kind.
pub static KIND: Kind = Kind::with_role("Capture", Category::Clip, FIELDS, Role::Capture).doc(
    "Records a signal into a clip. It does so once, at load, with seed 0 and parameters at their defaults.",
);
