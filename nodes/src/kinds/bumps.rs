//! The contacts of something that moves over a rough surface.
//!
//! The bumps lie at random along the way. Both their rate and their velocity go as the speed, so the
//! power goes as its cube, as that of a wheel on a rail does.

use std::f32::consts::TAU;

use crate::prelude::*;

fields! {
    /// How fast it moves. Faster bumps are also harder, and at 0 it stands still.
    SPEED = Field::fraction("speed", 1.0);
    /// Bumps a second at full speed: tens for cobbles, and thousands for a scrape.
    RATE = Field::signal("rate", 400.0).range(0.0, 10_000.0).log_slider(10.0, 5000.0).unit(Unit::PerSecond);
    /// How much the bumps differ, one by one and in patches: at 1, by up to 48 dB.
    ROUGHNESS = Field::fraction("roughness", 0.4).once();
    /// Turns a second at full speed, for something that rolls.
    SPIN = Field::signal("spin", 4.0).range(0.0, 200.0).log_slider(0.3, 40.0).unit(Unit::PerSecond).once();
    /// How far it is from round, so that the bumps swell and fade with each turn. What slides has 0.
    WOBBLE = Field::fraction("wobble", 0.0).once();
}

/// The `Bumps` kind.
pub static KIND: Kind = Kind::new::<Bumps>("Bumps", Category::Time, FIELDS)
    .outputs(&[Output::trigger("out")])
    .doc("Fires as something rolls or scrapes over a rough surface. Strike a `Body` with it.");

/// How many bumps the patches of the surface are long, as powers of two.
const PATCHES: [u64; 2] = [3, 6];

struct Bumps;

#[derive(Clone, Copy, Default)]
struct State {
    /// It runs at `speed`, with a time step that `rate` scales.
    next: Countdown,
    rate: f32,
    /// The next bump's own height, from 0 to 1.
    height: f32,
    angle_turns: f32,
    count: u64,
}

impl State {
    /// Gives the velocity of the bump that is due, and draws the next.
    fn meet(&mut self, io: &Io, frame: usize) -> f32 {
        let read = |field: Field| io.input(field).frame(frame);
        let random = io.random();
        let patches: f32 = PATCHES.iter().map(|&size| random.fork(size).unit(self.count >> size)).sum();
        // Most are low, and a few stand out.
        let depth = 5.0 * (1.0 - self.height).sqrt() + 1.5 * patches;
        let lift = read(WOBBLE) * (0.5 - 0.5 * libm::cosf(TAU * self.angle_turns));
        // The first draw only places the first bump.
        let speed = if self.count > 0 { read(SPEED) } else { 0.0 };
        let velocity = speed * libm::exp2f(-read(ROUGHNESS) * depth) * (1.0 - lift);

        // It lands harder after a longer gap.
        self.count += 1;
        self.height = random.unit(self.count << 8);
        let gap = self.next.add_random_gap(self.height);
        let angle = self.angle_turns + gap * read(SPIN) / read(RATE).max(0.01);
        self.angle_turns = angle - libm::floorf(angle);
        velocity
    }

    #[inline(never)]
    fn render(&mut self, io: &mut Io) {
        let speed = io.input(SPEED);
        let rate = io.input(RATE);
        self.rate = rate.frame(BLOCK / 2);
        let mut bumps = Firings::default();
        let mut from = 0;
        while let Some(frame) = self.next.run(&speed, io.dt() * f64::from(self.rate), from..BLOCK) {
            bumps.fire(frame, self.meet(io, frame));
            from = frame + 1;
        }
        bumps.write(io, 0, gate_life(&speed, io).and(gate_life(&rate, io)));
    }
}

impl Kernel for Bumps {
    type State = State;

    fn new(_: &Setup) -> Result<Self, Problem> {
        Ok(Self)
    }

    fn bounds(&self, _: &Setup) -> Bounds {
        Bounds::new(0.0, 1.0)
    }

    fn calm_seconds(&self, state: &State) -> f32 {
        if state.rate > 0.0 { state.next.calm_seconds(40.0 / state.rate) / state.rate } else { f32::INFINITY }
    }

    #[inline(always)]
    fn render<S: Simd>(&self, _: S, state: &mut State, io: &mut Io) -> Life {
        state.render(io);
        Life::Endless
    }
}
