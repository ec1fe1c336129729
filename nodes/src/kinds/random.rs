//! A new random value for each trigger.

use crate::prelude::*;

fields! {
    /// Draws a new value.
    TRIGGER = Field::trigger("trigger");
    /// One end of the range.
    MIN = Field::signal("min", 0.0).once();
    /// The other end.
    MAX = Field::signal("max", 1.0).once();
}

/// The `Random` kind.
pub static KIND: Kind = Kind::new::<Draw>("Random", Category::Control, FIELDS).doc(
    "Holds a random value, and draws another on each trigger. With nothing wired to `trigger` it is one \
     value for the play, which several nodes can share.",
);

struct Draw {
    fires_once: bool,
}

#[derive(Clone, Copy, Default)]
struct State {
    draws: u64,
    value: f32,
}

impl State {
    #[inline(never)]
    fn render(&mut self, fires_once: bool, io: &mut Io) {
        let trigger = io.input(TRIGGER);
        let mut values = Stairs::new(0, self.value);
        for frame in io.is_first_block().then_some(0).into_iter().chain(trigger_frames(trigger)) {
            let (min, max) = (io.input(MIN).frame(frame), io.input(MAX).frame(frame));
            values.jump(frame, min + (max - min) * io.random().unit(self.draws), io);
            self.draws += 1;
        }
        self.value = values.value();
        values.finish(io, fires_once || trigger.life == Life::Finished);
    }
}

impl Kernel for Draw {
    type State = State;

    fn new(setup: &Setup) -> Result<Self, Problem> {
        Ok(Self { fires_once: setup.fires_once(TRIGGER) })
    }

    fn bounds(&self, setup: &Setup) -> Bounds {
        setup.bounds(MIN).union(setup.bounds(MAX))
    }

    #[inline(always)]
    fn render<S: Simd>(&self, _: S, state: &mut State, io: &mut Io) -> Life {
        state.render(self.fires_once, io);
        Life::Endless
    }
}
