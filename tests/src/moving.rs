//! A kind that hides a steady value in a block. It is also proof that a kind can live outside the
//! nodes crate.

use patchcue_nodes::prelude::*;

fields! {
    /// What to write on every frame.
    INPUT = Field::signal("input", 0.0).peaks();
}

pub static KIND: Kind =
    Kind::new::<Moving>("Moving", Category::Control, FIELDS).doc("Its input, as a block.");

struct Moving;

impl Kernel for Moving {
    type State = ();

    fn new(_: &Setup) -> Result<Self, Problem> {
        Ok(Self)
    }

    fn bounds(&self, setup: &Setup) -> Bounds {
        setup.bounds(INPUT)
    }

    #[inline(always)]
    fn render<S: Simd>(&self, simd: S, (): &mut (), io: &mut Io) -> Life {
        let input = io.input(INPUT);
        for i in 0..VECTORS {
            io.output(0).set(i, input.vector(simd, i));
        }
        input.life.or(Life::Ending)
    }
}
