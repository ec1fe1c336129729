//! A trigger that the game is told of.

use crate::prelude::*;

fields! {
    /// The trigger to tell of.
    TRIGGER = Field::trigger("trigger").flow(Flow::Audio);
}

/// The `Notify` kind.
pub static KIND: Kind = Kind::new::<Notify>("Notify", Category::Time, FIELDS)
    .outputs(&[Output::trigger("out")])
    .doc("Tells the game of each trigger, under this node's name, and passes it on. Nothing need read it.");

struct Notify;

#[inline(never)]
fn pass_on(io: &mut Io) {
    let trigger = io.input(TRIGGER);
    let mut passed = Firings::default();
    for frame in trigger_frames(trigger) {
        passed.fire(frame, trigger.frame(frame));
    }
    passed.write(io, 0, trigger.life);
}

impl Kernel for Notify {
    type State = ();

    fn new(_: &Setup) -> Result<Self, Problem> {
        Ok(Self)
    }

    fn bounds(&self, _: &Setup) -> Bounds {
        Bounds::new(0.0, 1.0)
    }

    #[inline(always)]
    fn render<S: Simd>(&self, _: S, (): &mut (), io: &mut Io) -> Life {
        pass_on(io);
        Life::Endless
    }
}
