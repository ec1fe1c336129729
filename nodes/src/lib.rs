//! The node contract, vector DSP primitives and node kinds of Patchcue.
//!
//! A kind is one file: its [`Field`]s, a [`Kind`] that describes it, and a [`Kernel`] that renders
//! it. The file format, validation, the editor and the reference manual all read that description.
//! A game adds its own kinds through the same contract, with [`Registry::add`].

mod contract;
pub mod dsp;
#[doc(hidden)]
pub mod host;
pub mod kinds;

pub use contract::*;
pub use fearless_simd::Level;

/// What the file of a node kind needs.
pub mod prelude {
    pub use fearless_simd::prelude::*;

    pub use crate::contract::*;
    pub use crate::dsp::*;
    pub use crate::{choices, fields};
}
