//! A coin toss for each trigger.

use crate::prelude::*;

fields! {
    /// The trigger to pass on.
    TRIGGER = Field::trigger("trigger").flow(Flow::Audio);
    /// How likely each is to leave by `out`.
    PROBABILITY = Field::fraction("probability", 0.5).once();
}

/// The `Chance` kind.
pub static KIND: Kind = Kind::new::<Chance>("Chance", Category::Time, FIELDS)
    .outputs(&[Output::trigger("out"), Output::trigger("else")])
    .doc("Lets each trigger through by chance. The others leave by `else`.");

struct Chance;

#[inline(never)]
fn toss(tosses: &mut u64, io: &mut Io) {
    let trigger = io.input(TRIGGER);
    let probability = io.input(PROBABILITY);
    let mut passed = Firings::default();
    let mut refused = Firings::default();
    for frame in trigger_frames(trigger) {
        let passes = io.random().unit(*tosses) < probability.frame(frame);
        if passes { &mut passed } else { &mut refused }.fire(frame, trigger.frame(frame));
        *tosses += 1;
    }
    passed.write(io, 0, trigger.life.and(gate_life(&probability, io)));
    let never_refuses =
        probability.steady() == Some(1.0) && (probability.is_settled || io.released_from().is_some());
    refused.write(io, 1, if never_refuses { Life::Finished } else { trigger.life });
}

impl Kernel for Chance {
    type State = u64;

    fn new(_: &Setup) -> Result<Self, Problem> {
        Ok(Self)
    }

    fn bounds(&self, _: &Setup) -> Bounds {
        Bounds::new(0.0, 1.0)
    }

    #[inline(always)]
    fn render<S: Simd>(&self, _: S, tosses: &mut u64, io: &mut Io) -> Life {
        toss(tosses, io);
        Life::Endless
    }
}
