//! A step sequencer.

use crate::prelude::*;

choices! {
    /// What follows the last step.
    pub enum Mode { Loop, Once }
}

fields! {
    /// Plays the next step. Wire a `Clock` here.
    TRIGGER = Field::trigger("trigger");
    /// What `out` holds from each step on, such as notes. Before the first step it holds the first.
    VALUES = Field::new("values", Form::Signals).slider(0.0, 127.0).once();
    /// Scales the velocity of each step. A step at 0 is a rest: it does not fire, and `out` stays.
    VELOCITIES = Field::fraction("velocities", 1.0).form(Form::Signals).once();
    /// After the last step, `Loop` goes round and `Once` stops.
    MODE = Field::choice::<Mode>("mode");
    /// Makes the first step the next.
    RESET = Field::trigger("reset");
}

/// The `Sequence` kind.
pub static KIND: Kind = Kind::new::<Sequence>("Sequence", Category::Time, FIELDS)
    .outputs(&[Output::signal("out"), Output::trigger("trigger")])
    .doc(
        "Steps through a melody or a rhythm, one step for each trigger. There are as many steps as the \
         longer list has items, and the shorter repeats. The output `trigger` fires on each step that is \
         not a rest.",
    );

struct Sequence {
    values: Vec<[Port; 2]>,
    velocities: Vec<[Port; 2]>,
    mode: Mode,
}

#[derive(Clone, Copy, Default)]
struct State {
    next_step: usize,
    value: f32,
}

fn read(list: &[[Port; 2]], step: usize, io: &Io, frame: usize) -> Option<f32> {
    Some(io.input(list[step.checked_rem(list.len())?][0]).frame(frame))
}

impl Sequence {
    #[inline(never)]
    fn play(&self, state: &mut State, io: &mut Io) {
        let trigger = io.input(TRIGGER);
        let reset = io.input(RESET);
        let steps = self.values.len().max(self.velocities.len()).max(1);
        if io.is_first_block() {
            state.value = read(&self.values, 0, io, 0).unwrap_or(0.0);
        }
        let mut values = Stairs::new(0, state.value);
        let mut notes = Firings::default();
        let mut resets = trigger_frames(reset).peekable();
        for frame in trigger_frames(trigger) {
            while resets.next_if(|&reset| reset <= frame).is_some() {
                state.next_step = 0;
            }
            if self.mode == Mode::Loop {
                state.next_step %= steps;
            } else if state.next_step >= steps {
                continue;
            }
            let velocity = read(&self.velocities, state.next_step, io, frame).unwrap_or(1.0);
            if velocity > 0.0 {
                values.jump(frame, read(&self.values, state.next_step, io, frame).unwrap_or(0.0), io);
                notes.fire(frame, velocity * trigger.frame(frame));
            }
            state.next_step += 1;
        }
        if resets.next().is_some() {
            state.next_step = 0;
        }
        state.value = values.value();

        let own_life = match self.mode {
            Mode::Loop => Life::Endless,
            Mode::Once if state.next_step < steps => Life::Ending,
            Mode::Once => Life::Finished,
        };
        let life = own_life.or(reset.life).and(trigger.life);
        values.finish(io, life == Life::Finished);
        notes.write(io, 1, life);
    }
}

impl Kernel for Sequence {
    type State = State;

    fn new(setup: &Setup) -> Result<Self, Problem> {
        let values = setup.signals(VALUES).to_vec();
        let velocities = setup.signals(VELOCITIES).to_vec();
        Ok(Self { values, velocities, mode: setup.choice(MODE) })
    }

    fn bounds(&self, setup: &Setup) -> Bounds {
        setup.list_bounds(VALUES).union(Bounds::new(0.0, 1.0))
    }

    #[inline(always)]
    fn render<S: Simd>(&self, _: S, state: &mut State, io: &mut Io) -> Life {
        self.play(state, io);
        Life::Endless
    }
}
