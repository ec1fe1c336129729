//! A wavefolder: the whole of a node kind.

use patchcue::nodes::prelude::*;

fields! {
    /// The signal to fold.
    INPUT = Field::audio("input");
    /// How often a full-scale signal folds back.
    FOLDS = Field::signal("folds", 1.0).range(0.0, 16.0);
}

pub static KIND: Kind =
    Kind::new::<Fold>("Fold", Category::Effect, FIELDS).pure().doc("Folds a signal back on itself.");

struct Fold;

impl Kernel for Fold {
    type State = ();

    fn new(_: &Setup) -> Result<Self, Problem> {
        Ok(Self)
    }

    #[inline(always)]
    fn render<S: Simd>(&self, simd: S, (): &mut (), io: &mut Io) -> Life {
        let inputs = [io.input(INPUT), io.input(FOLDS)];
        io.pointwise(
            simd,
            inputs,
            #[inline(always)]
            |[input, folds]| sin_turns(input * (folds * 0.5 + 0.25)),
        )
    }
}
