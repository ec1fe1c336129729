//! Triggers, later.

use crate::prelude::*;

fields! {
    /// The trigger to delay.
    TRIGGER = Field::trigger("trigger").flow(Flow::Audio);
    /// How long each waits.
    TIME = Field::seconds("time", 0.1).once();
}

/// The `TriggerDelay` kind.
pub static KIND: Kind =
    Kind::new::<TriggerDelay>("TriggerDelay", Category::Time, FIELDS).outputs(&[Output::trigger("out")]).doc(
        "Passes each trigger on after a time, with its velocity. At most 256 wait at once, and further ones \
         are skipped.",
    );

const MAX_WAITING: usize = 256;

struct TriggerDelay;

#[derive(Clone, Copy)]
struct State {
    /// The time of the block's first frame.
    now: f64,
    /// No waiting trigger is due before this.
    earliest: f64,
    waiting: usize,
    times: [f64; MAX_WAITING],
    velocities: [f32; MAX_WAITING],
}

impl Default for State {
    fn default() -> Self {
        Self { now: 0.0, earliest: f64::INFINITY, waiting: 0, times: [0.0; _], velocities: [0.0; _] }
    }
}

impl State {
    #[inline(never)]
    fn render(&mut self, io: &mut Io) {
        let (trigger, now, dt) = (io.input(TRIGGER), self.now, io.dt());
        for frame in trigger_frames(trigger).take(MAX_WAITING - self.waiting) {
            let time = now + frame as f64 * dt + f64::from(io.input(TIME).frame(frame));
            (self.times[self.waiting], self.velocities[self.waiting]) = (time, trigger.frame(frame));
            (self.waiting, self.earliest) = (self.waiting + 1, self.earliest.min(time));
        }
        let mut delayed = Firings::default();
        self.now += dt * BLOCK as f64;
        if self.earliest < self.now {
            self.earliest = f64::INFINITY;
            for index in (0..self.waiting).rev() {
                let frame = frame_at((self.times[index] - now) / dt);
                if frame < BLOCK {
                    delayed.fire(frame, self.velocities[index]);
                    self.waiting -= 1;
                    self.times[index] = self.times[self.waiting];
                    self.velocities[index] = self.velocities[self.waiting];
                } else {
                    self.earliest = self.earliest.min(self.times[index]);
                }
            }
        }
        delayed.write(io, 0, trigger.life.or(if self.waiting > 0 { Life::Ending } else { Life::Finished }));
    }
}

impl Kernel for TriggerDelay {
    type State = State;

    fn new(_: &Setup) -> Result<Self, Problem> {
        Ok(Self)
    }

    fn bounds(&self, _: &Setup) -> Bounds {
        Bounds::new(0.0, 1.0)
    }

    #[inline(always)]
    fn render<S: Simd>(&self, _: S, state: &mut State, io: &mut Io) -> Life {
        state.render(io);
        Life::Endless
    }
}
