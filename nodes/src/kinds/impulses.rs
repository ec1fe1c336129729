//! Triggers at random times.

use crate::prelude::*;

fields! {
    /// The mean number a second. A change acts at once.
    RATE = Field::signal("rate", 20.0).range(0.0, 20_000.0).log_slider(0.5, 5000.0).unit(Unit::PerSecond);
    /// The velocity of the hardest.
    VELOCITY = Field::fraction("velocity", 1.0).once();
    /// How much softer each may be, at random. At 0 all are alike.
    SCATTER = Field::fraction("scatter", 1.0).once();
}

/// The `Impulses` kind.
pub static KIND: Kind =
    Kind::new::<Impulses>("Impulses", Category::Time, FIELDS).outputs(&[Output::trigger("out")]).doc(
        "Fires at random times, as raindrops fall or a fire crackles. Each impulse is independent of the \
         last. Through a filter, each is a click.",
    );

struct Impulses;

#[derive(Clone, Copy, Default)]
struct State {
    next: Countdown,
    draws: u64,
}

impl State {
    fn draw_gap(&mut self, random: Random) {
        self.next.add_random_gap(random.unit(self.draws));
        self.draws += 2;
    }

    #[inline(never)]
    fn render(&mut self, io: &mut Io) {
        let rate = io.input(RATE);
        let velocity = io.input(VELOCITY);
        let scatter = io.input(SCATTER);
        let random = io.random();
        if self.draws == 0 {
            self.draw_gap(random);
        }
        let mut impulses = Firings::default();
        let mut from = 0;
        while let Some(frame) = self.next.run(&rate, io.dt(), from..BLOCK) {
            let softening = scatter.frame(frame) * random.unit(self.draws - 1);
            impulses.fire(frame, velocity.frame(frame) * (1.0 - softening));
            self.draw_gap(random);
            from = frame + 1;
        }
        impulses.write(io, 0, gate_life(&rate, io).and(gate_life(&velocity, io)));
    }
}

impl Kernel for Impulses {
    type State = State;

    fn new(_: &Setup) -> Result<Self, Problem> {
        Ok(Self)
    }

    fn bounds(&self, _: &Setup) -> Bounds {
        Bounds::new(0.0, 1.0)
    }

    fn calm_seconds(&self, state: &State) -> f32 {
        state.next.calm_seconds(40.0)
    }

    #[inline(always)]
    fn render<S: Simd>(&self, _: S, state: &mut State, io: &mut Io) -> Life {
        state.render(io);
        Life::Endless
    }
}
