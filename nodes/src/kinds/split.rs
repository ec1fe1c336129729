//! A stereo signal as two mono ones.

use crate::prelude::*;

fields! {
    /// The signal to take apart. A mono one goes to both outputs.
    INPUT = Field::audio("input").stereo();
}

/// The `Split` kind.
pub static KIND: Kind = Kind::new::<Split>("Split", Category::Routing, FIELDS)
    .outputs(&[Output::signal("left"), Output::signal("right")])
    .doc("Gives each channel of a stereo signal its own output, to treat them differently.");

struct Split {
    sides: [Port; 2],
}

impl Kernel for Split {
    type State = ();

    fn new(setup: &Setup) -> Result<Self, Problem> {
        Ok(Self { sides: setup.sides(INPUT) })
    }

    fn bounds(&self, setup: &Setup) -> Bounds {
        setup.bounds(self.sides[0]).union(setup.bounds(self.sides[1]))
    }

    #[inline(always)]
    fn render<S: Simd>(&self, simd: S, (): &mut (), io: &mut Io) -> Life {
        io.forward(simd, self.sides)
    }
}
