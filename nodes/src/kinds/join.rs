//! Two mono signals as a stereo one.

use crate::prelude::*;

fields! {
    /// The left channel. Of a stereo signal, its left.
    LEFT = Field::audio("left");
    /// The right channel. Of a stereo signal, its right.
    RIGHT = Field::audio("right");
}

/// The `Join` kind.
pub static KIND: Kind = Kind::new::<Join>("Join", Category::Routing, FIELDS).doc(
    "Makes a stereo signal of two others. Wired to a control, such as a delay's time, it gives each side \
     its own value.",
);

struct Join;

impl Kernel for Join {
    type State = ();

    fn new(_: &Setup) -> Result<Self, Problem> {
        Ok(Self)
    }

    fn is_stereo(&self) -> bool {
        true
    }

    fn bounds(&self, setup: &Setup) -> Bounds {
        setup.bounds(LEFT).union(setup.bounds(RIGHT))
    }

    #[inline(always)]
    fn render<S: Simd>(&self, simd: S, (): &mut (), io: &mut Io) -> Life {
        io.forward(simd, [LEFT.into(), RIGHT.into()])
    }
}
