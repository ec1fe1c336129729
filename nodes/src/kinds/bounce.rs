//! The contacts of something that bounces until it lies still.
//!
//! Each bounce keeps a part of the speed, and the time in the air goes as the speed. So both the
//! velocities and the gaps fall by that ratio.

use crate::prelude::*;

fields! {
    /// From the first contact to the second, after a trigger of full velocity. Under about 0.03 it is a rattle.
    TIME = Field::seconds("time", 0.2).range(0.0, 10.0).log_slider(0.003, 1.0).once();
    /// The part of its speed that it keeps in each bounce. At 0 it lands dead.
    ELASTICITY = Field::signal("elasticity", 0.6).range(0.0, 0.98).once();
    /// How uneven the bounces are, from a ball to a tumbling die.
    SCATTER = Field::fraction("scatter", 0.3).once();
    /// The velocity of the first contact, times that of the trigger. It leaves the times alone.
    VELOCITY = Field::fraction("velocity", 1.0).once();
    /// Drops it afresh, with a contact.
    TRIGGER = Field::trigger("trigger");
}

/// The `Bounce` kind.
pub static KIND: Kind =
    Kind::new::<Bounce>("Bounce", Category::Time, FIELDS).outputs(&[Output::trigger("out")]).doc(
        "Fires ever sooner and softer, as something bounces or rattles to rest. It stops at a hundredth of its \
         first speed.",
    );

const AT_REST: f32 = 0.01;
/// Closer contacts are one.
const SHORTEST_SECONDS: f32 = 0.0003;

struct Bounce;

#[derive(Clone, Copy, Default)]
struct State {
    /// Seconds from the start of this block to the next contact.
    wait: f64,
    /// Of the next contact, against that of the first. It is 0 at rest.
    speed: f32,
    time: f32,
    elasticity: f32,
    scatter: f32,
    velocity: f32,
    draws: u64,
}

impl State {
    /// Gives the velocity of the contact that is due, and plans the next.
    fn land(&mut self, random: Random) -> f32 {
        self.draws += 2;
        // What tumbles often lands on a corner, with a glancing blow.
        let glance = if self.speed < 1.0 { 0.8 * self.scatter * random.unit(self.draws) } else { 0.0 };
        let velocity = self.velocity * self.speed * (1.0 - glance);
        let flight = self.time * self.speed;
        self.wait += f64::from(flight * (1.0 + 0.8 * self.scatter * random.bipolar(self.draws + 1)));
        self.speed *= self.elasticity;
        if self.speed < AT_REST || flight < SHORTEST_SECONDS {
            self.speed = 0.0;
        }
        velocity
    }

    #[inline(never)]
    fn render(&mut self, io: &mut Io) {
        let trigger = io.input(TRIGGER);
        let dt = io.dt();
        let mut contacts = Firings::default();
        for end in trigger_frames(trigger).chain([BLOCK]) {
            while self.speed > 0.0
                && let frame = frame_at(self.wait / dt)
                && frame < end
            {
                contacts.fire(frame, self.land(io.random()));
            }
            if end < BLOCK {
                let read = |field: Field| io.input(field).frame(end);
                *self = Self {
                    wait: end as f64 * dt,
                    speed: 1.0,
                    time: read(TIME) * read(TRIGGER),
                    elasticity: read(ELASTICITY),
                    scatter: read(SCATTER),
                    velocity: read(VELOCITY) * read(TRIGGER),
                    draws: self.draws,
                };
            }
        }
        self.wait -= BLOCK as f64 * dt;
        contacts.write(io, 0, trigger.life.or(if self.speed > 0.0 { Life::Ending } else { Life::Finished }));
    }
}

impl Kernel for Bounce {
    type State = State;

    fn new(_: &Setup) -> Result<Self, Problem> {
        Ok(Self)
    }

    fn bounds(&self, _: &Setup) -> Bounds {
        Bounds::new(0.0, 1.0)
    }

    fn calm_seconds(&self, state: &State) -> f32 {
        if state.speed > 0.0 { state.wait as f32 } else { f32::INFINITY }
    }

    #[inline(always)]
    fn render<S: Simd>(&self, _: S, state: &mut State, io: &mut Io) -> Life {
        state.render(io);
        Life::Endless
    }
}
