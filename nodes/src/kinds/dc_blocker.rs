//! Removes an offset.

use crate::prelude::*;

fields! {
    /// The signal to centre.
    INPUT = Field::audio("input");
    /// The corner. A higher one settles sooner, and thins the bass.
    FREQUENCY = Field::hertz("frequency", DcFilter::HERTZ).range(1.0, 200.0).log_slider(2.0, 100.0);
}

/// The `DcBlocker` kind.
pub static KIND: Kind = Kind::new::<DcBlocker>("DcBlocker", Category::Filter, FIELDS)
    .doc("Centres a signal on zero. An offset, as from a narrow pulse wave, wastes headroom and thumps.");

struct DcBlocker;

impl Kernel for DcBlocker {
    type State = (DcFilter, Tail);

    fn new(_: &Setup) -> Result<Self, Problem> {
        Ok(Self)
    }

    fn recall(&self, _: &Setup) -> Recall {
        Recall::Brief
    }

    #[inline(always)]
    fn render<S: Simd>(&self, simd: S, (filter, tail): &mut (DcFilter, Tail), io: &mut Io) -> Life {
        let input = io.input(INPUT);
        if tail.is_asleep(input.is_zero()) {
            io.silence();
            return input.life;
        }
        let later_gain = io.later_gain();
        let turns = io.input(FREQUENCY).frame(0) * io.dt() as f32;
        let seconds = io.block_seconds();
        let out = io.output(0);
        *out = input.to_block(simd);
        filter.run(simd, turns, out);
        if input.is_zero() && tail.died_away(out.peak(simd) * later_gain, seconds, 0.0) {
            *filter = DcFilter::default();
        }
        Tail::life(input.life)
    }
}
