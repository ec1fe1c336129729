//! The audio that a patch is fed.

use crate::prelude::*;

/// The `Input` kind.
pub static KIND: Kind = Kind::with_role("Input", Category::Routing, &[], Role::Input)
    .doc("The audio that this patch is fed, as a subpatch or as a bus effect. Played alone, it is silent.");
