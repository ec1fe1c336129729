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

struct TriggerDelay {
    most_waiting: usize,
}

/// A trigger that waits in the voice's memory: the two halves of its time's bits, and its velocity.
type Waiting = [f32; 3];

fn stored(time: f64, velocity: f32) -> Waiting {
    [f32::from_bits((time.to_bits() >> 32) as u32), f32::from_bits(time.to_bits() as u32), velocity]
}

fn time_of([high, low, _]: Waiting) -> f64 {
    f64::from_bits(u64::from(high.to_bits()) << 32 | u64::from(low.to_bits()))
}

#[derive(Clone, Copy)]
struct State {
    /// The time of the block's first frame.
    now: f64,
    /// No waiting trigger is due before this.
    earliest: f64,
    waiting: usize,
}

impl Default for State {
    fn default() -> Self {
        Self { now: 0.0, earliest: f64::INFINITY, waiting: 0 }
    }
}

impl State {
    #[inline(never)]
    fn render(&mut self, io: &mut Io) {
        let trigger = io.input(TRIGGER);
        let now = self.now;
        let dt = io.dt();
        let queue: &mut [Waiting] = io.memory().as_chunks_mut().0;
        for frame in trigger_frames(trigger).take(queue.len() - self.waiting) {
            let time = now + frame as f64 * dt + f64::from(io.input(TIME).frame(frame));
            queue[self.waiting] = stored(time, trigger.frame(frame));
            (self.waiting, self.earliest) = (self.waiting + 1, self.earliest.min(time));
        }
        let mut delayed = Firings::default();
        self.now += dt * BLOCK as f64;
        if self.earliest < self.now {
            self.earliest = f64::INFINITY;
            for index in (0..self.waiting).rev() {
                let frame = frame_at((time_of(queue[index]) - now) / dt);
                if frame < BLOCK {
                    delayed.fire(frame, queue[index][2]);
                    self.waiting -= 1;
                    queue[index] = queue[self.waiting];
                } else {
                    self.earliest = self.earliest.min(time_of(queue[index]));
                }
            }
        }
        delayed.write(io, 0, trigger.life.or(if self.waiting > 0 { Life::Ending } else { Life::Finished }));
    }
}

impl Kernel for TriggerDelay {
    type State = State;

    fn new(setup: &Setup) -> Result<Self, Problem> {
        Ok(Self { most_waiting: if setup.fires_once(TRIGGER) { 1 } else { MAX_WAITING } })
    }

    fn memory(&self) -> usize {
        self.most_waiting * size_of::<Waiting>() / size_of::<f32>()
    }

    fn bounds(&self, _: &Setup) -> Bounds {
        Bounds::new(0.0, 1.0)
    }

    fn calm_seconds(&self, state: &State) -> f32 {
        (state.earliest - state.now) as f32
    }

    #[inline(always)]
    fn render<S: Simd>(&self, _: S, state: &mut State, io: &mut Io) -> Life {
        state.render(io);
        Life::Endless
    }
}
