//! A signal's value at each trigger.

use crate::prelude::*;

fields! {
    /// The signal to read. Wire the trigger here too to hold its velocity.
    INPUT = Field::signal("input", 0.0).once();
    /// Reads the input again.
    TRIGGER = Field::trigger("trigger");
}

/// The `SampleHold` kind.
pub static KIND: Kind = Kind::new::<SampleHold>("SampleHold", Category::Control, FIELDS).doc(
    "Holds the value that its input had at the last trigger, or on the first frame. With nothing wired to \
     `trigger` it fixes a parameter for the whole play.",
);

struct SampleHold {
    fires_once: bool,
}

#[inline(never)]
fn hold(held: &mut f32, fires_once: bool, io: &mut Io) -> Life {
    let input = io.input(INPUT);
    let trigger = io.input(TRIGGER);
    let mut values = Stairs::new(0, if io.is_first_block() { input.frame(0) } else { *held });
    for frame in trigger_frames(trigger) {
        values.jump(frame, input.frame(frame), io);
    }
    *held = values.value();
    let is_last = fires_once || trigger.life == Life::Finished;
    values.finish(io, is_last || (input.is_settled && input.frame(0) == *held));
    // Only triggers that keep coming are sure to catch the input's last zero.
    if trigger.life == Life::Endless { input.life.or(Life::Ending) } else { Life::Endless }
}

impl Kernel for SampleHold {
    type State = f32;

    fn new(setup: &Setup) -> Result<Self, Problem> {
        Ok(Self { fires_once: setup.fires_once(TRIGGER) })
    }

    fn bounds(&self, setup: &Setup) -> Bounds {
        setup.bounds(INPUT)
    }

    #[inline(always)]
    fn render<S: Simd>(&self, _: S, held: &mut f32, io: &mut Io) -> Life {
        hold(held, self.fires_once, io)
    }
}
