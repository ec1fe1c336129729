//! Evenly spaced triggers.

use crate::prelude::*;

fields! {
    /// Ticks a second. A change acts at once, and at 0 the clock waits.
    RATE = Field::signal("rate", 4.0).range(0.0, 20_000.0).log_slider(0.5, 200.0).unit(Unit::PerSecond);
    /// How many ticks it makes before it stops, rounded. 0 is endless.
    COUNT = Field::signal("count", 0.0).range(0.0, MAX_VALUE).slider(0.0, 32.0).once();
    /// Delays each tick after the first at random, at 1 by up to a whole interval. The mean rate stays.
    JITTER = Field::fraction("jitter", 0.0).once();
    /// The velocity of each tick, times that of the trigger.
    VELOCITY = Field::fraction("velocity", 1.0).once();
    /// Starts the clock and its count afresh, with a tick.
    TRIGGER = Field::trigger("trigger");
}

/// The `Clock` kind.
pub static KIND: Kind = Kind::new::<Clock>("Clock", Category::Time, FIELDS)
    .outputs(&[Output::trigger("out")])
    .doc("Fires at a rate, for ever or a number of times. The first tick comes as it starts.");

struct Clock;

#[derive(Clone, Copy, Default)]
struct State {
    next: Countdown,
    /// The part of an interval by which jitter delays the next tick.
    delay: f32,
    /// Infinite for an endless clock.
    ticks_left: f64,
    draws: u64,
    /// The velocity of the trigger that started it.
    scale: f32,
}

impl State {
    fn tick(&mut self, io: &Io, frame: usize, times: &mut Ticks) -> f32 {
        times.per_second = io.input(RATE).frame(frame);
        let step = f64::from(times.per_second) * io.dt();
        let overdue = -self.next.cycles - step;
        times.set_lateness(frame, overdue / step);
        // A virtual voice's frames are so long that one can hold many ticks.
        let ticks = (overdue as u64).saturating_add(1);
        self.draws = self.draws.wrapping_add(ticks);
        let delay = io.input(JITTER).frame(frame) * io.random().unit(self.draws);
        self.next.cycles += ticks as f64 + f64::from(delay) - f64::from(self.delay);
        self.delay = delay;
        self.ticks_left -= ticks as f64;
        io.input(VELOCITY).frame(frame) * self.scale
    }

    #[inline(never)]
    fn render(&mut self, io: &mut Io) {
        let rate = io.input(RATE);
        let trigger = io.input(TRIGGER);
        let mut ticks = Firings::default();
        let mut times = None;
        let mut from = 0;
        for end in trigger_frames(trigger).chain([BLOCK]) {
            while self.ticks_left > 0.0
                && let Some(frame) = self.next.run(&rate, io.dt(), from..end)
            {
                ticks.fire(frame, self.tick(io, frame, times.get_or_insert_default()));
                from = frame + 1;
            }
            if end < BLOCK {
                let count = f64::from(io.input(COUNT).frame(end)).round();
                let ticks_left = if count > 0.0 { count } else { f64::INFINITY };
                *self = Self { ticks_left, scale: trigger.frame(end), draws: self.draws, ..Self::default() };
                from = end;
            }
        }
        let own_life = match self.ticks_left {
            ..=0.0 => Life::Finished,
            ..f64::INFINITY if rate.frame(BLOCK - 1) > 0.0 => Life::Ending,
            _ => Life::Endless,
        };
        let gates = gate_life(&rate, io).and(gate_life(&io.input(VELOCITY), io));
        ticks.write(io, 0, own_life.or(trigger.life).and(gates));
        if let Some(times) = &times {
            io.set_ticks(0, times);
        }
    }
}

impl Kernel for Clock {
    type State = State;

    fn new(_: &Setup) -> Result<Self, Problem> {
        Ok(Self)
    }

    fn bounds(&self, _: &Setup) -> Bounds {
        Bounds::new(0.0, 1.0)
    }

    fn calm_seconds(&self, state: &State) -> f32 {
        match state.ticks_left {
            ..=0.0 => f32::INFINITY,
            ..100.0 => state.next.calm_seconds(RATE.max),
            _ => state.next.calm_seconds(30.0),
        }
    }

    #[inline(always)]
    fn render<S: Simd>(&self, _: S, state: &mut State, io: &mut Io) -> Life {
        state.render(io);
        Life::Endless
    }
}
