//! A patch inside a patch.

use crate::prelude::*;

fields! {
    /// The patch or preset, relative to this patch.
    PATH = Field::new("path", Form::Path);
    /// What its `Input` nodes give.
    INPUT = Field::audio("input");
    /// An input for any of its parameters and triggers, by name. A choice also takes its name.
    PARAMS = Field::new("params", Form::Params);
}

/// The `Subpatch` kind.
pub static KIND: Kind = Kind::with_role("Subpatch", Category::Routing, FIELDS, Role::Subpatch)
    .doc("Another patch, with its parameters as inputs. It costs what its nodes would cost here.");
