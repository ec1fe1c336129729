//! A random choice that does not repeat itself.

use crate::prelude::*;

fields! {
    /// Picks another value. Before the first trigger the output is the first value.
    TRIGGER = Field::trigger("trigger");
    /// What to pick from: notes, say, or 0, 1, 2 for a `Switch`.
    VALUES = Field::new("values", Form::Signals).slider(0.0, 127.0).once();
    /// How many of the latest picks it avoids, as far as the list is long enough.
    AVOID = Field::signal("avoid", 1.0).form(Form::Count).range(0.0, 1024.0).slider(0.0, 8.0);
}

/// The `Pick` kind.
pub static KIND: Kind = Kind::new::<Pick>("Pick", Category::Control, FIELDS).doc(
    "Picks one of a list of values at random on each trigger, without repeating itself. Unless a play is \
     given a seed, its first pick also avoids the first picks of the plays before.",
);

struct Pick {
    values: Vec<[Port; 2]>,
    avoid: usize,
    fires_once: bool,
}

#[derive(Clone, Copy, Default)]
struct State {
    picks: usize,
    value: f32,
}

impl Pick {
    /// `deck` is an order of the values, whose last `avoid` places are a ring of the latest picks.
    /// Each place holds its index less its own, so that zeroed memory is the plain order.
    fn draw(&self, deck: &mut [f32], picks: usize, io: &Io) -> usize {
        let choices = deck.len() - picks.min(self.avoid);
        let place = match picks {
            0 => io.first_pick(choices, self.avoid, |random| random.unit(0)),
            _ => ((io.random().unit(picks as u64) * choices as f32) as usize).min(choices - 1),
        };
        let index = deck[place] + place as f32;
        if let Some(turn) = picks.checked_rem(self.avoid) {
            let oldest = deck.len() - 1 - turn;
            deck[place] = deck[oldest] + oldest as f32 - place as f32;
            deck[oldest] = index - oldest as f32;
        }
        index as usize
    }

    #[inline(never)]
    fn play(&self, state: &mut State, io: &mut Io) {
        let trigger = io.input(TRIGGER);
        let deck = io.memory();
        let Some([first, _]) = self.values.first() else { return io.set_settled(0, 0.0) };
        let mut values =
            Stairs::new(0, if io.is_first_block() { io.input(*first).frame(0) } else { state.value });
        for frame in trigger_frames(trigger) {
            let index = self.draw(deck, state.picks, io);
            values.jump(frame, io.input(self.values[index][0]).frame(frame), io);
            state.picks = state.picks.wrapping_add(1);
        }
        state.value = values.value();
        values.finish(io, self.fires_once || trigger.life == Life::Finished);
    }
}

impl Kernel for Pick {
    type State = State;

    fn new(setup: &Setup) -> Result<Self, Problem> {
        let values = setup.signals(VALUES).to_vec();
        let avoid = (setup.number(AVOID) as usize).min(values.len().saturating_sub(1));
        Ok(Self { avoid, values, fires_once: setup.fires_once(TRIGGER) })
    }

    fn memory(&self) -> usize {
        self.values.len()
    }

    fn picks(&self) -> bool {
        self.avoid > 0
    }

    fn bounds(&self, setup: &Setup) -> Bounds {
        setup.list_bounds(VALUES)
    }

    #[inline(always)]
    fn render<S: Simd>(&self, _: S, state: &mut State, io: &mut Io) -> Life {
        self.play(state, io);
        Life::Endless
    }
}
