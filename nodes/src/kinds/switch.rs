//! One of several signals, with a short fade at each change.

use crate::prelude::*;

fields! {
    /// The signals to choose among. All of them keep running, unless `index` is fixed for the play and none has
    /// a release.
    INPUTS = Field::audio("inputs").form(Form::Signals);
    /// Which one passes, from 0, rounded. Wire a parameter with `choices` here. While this can change, the
    /// voice lasts as long as any input; through a `SampleHold` it ends with the chosen one.
    INDEX = Field::signal("index", 0.0).range(0.0, MAX_VALUE).slider(0.0, 8.0);
    /// How long a change takes.
    FADE = Field::seconds("fade", 0.02).log_slider(0.001, 2.0).once();
}

/// The `Switch` kind.
pub static KIND: Kind = Kind::new::<Switch>("Switch", Category::Routing, FIELDS).doc(
    "Passes one of several signals: a surface, a gear, a waveform. It fades straight from one to another \
     without a click, and those between stay silent.",
);

struct Switch {
    inputs: Vec<[Port; 2]>,
    selector: Option<Selector>,
}

/// The output is the chosen input, faded in over a mix whose weights are the node's memory. A change
/// during a fade freezes what is heard as that mix, so the weights always sum to 1.
#[derive(Clone, Copy, Default)]
struct State {
    chosen: usize,
    /// How much of the fade is left, from 1 to 0.
    left: f64,
    seconds: f32,
}

impl State {
    fn old_share(&self) -> f32 {
        (self.left * self.left * (3.0 - 2.0 * self.left)) as f32
    }

    fn choose(&mut self, index: usize, seconds: f32, weights: &mut [f32]) {
        let share = self.old_share();
        weights.iter_mut().for_each(|weight| *weight = flush(*weight * share));
        weights[self.chosen] += 1.0 - share;
        *self = Self { chosen: index, left: if seconds > 0.0 { 1.0 } else { 0.0 }, seconds };
    }
}

impl Switch {
    fn index(&self, value: f32) -> usize {
        self.selector.as_ref().map_or(0, |selector| selector.place(value))
    }

    /// Renders a block in which the choice changes or a fade runs.
    #[inline(never)]
    fn change(&self, state: &mut State, io: &mut Io) {
        let index = io.input(INDEX);
        let weights = io.memory();
        let mut out = Block::SILENT;
        let mut shares = Block::SILENT;
        let mut start = 0;
        while start < BLOCK {
            let chosen = self.index(index.frame(start));
            if chosen != state.chosen {
                state.choose(chosen, io.input(FADE).frame(start), weights);
            }
            let end =
                (start + 1..BLOCK).find(|&frame| self.index(index.frame(frame)) != chosen).unwrap_or(BLOCK);
            let step = io.dt() / f64::from(state.seconds);
            for share in &mut shares.frames_mut()[start..end] {
                state.left = (state.left - step).max(0.0);
                *share = state.old_share();
            }
            for (place, (&[port, _], &weight)) in self.inputs.iter().zip(&*weights).enumerate() {
                let target = f32::from(place == chosen);
                if weight + target > 0.0 {
                    let input = io.input(port);
                    for frame in start..end {
                        let gain = target + (weight - target) * shares.frames()[frame];
                        out.frames_mut()[frame] += input.frame(frame) * gain;
                    }
                }
            }
            start = end;
        }
        *io.output(0) = out;
    }

    #[inline(never)]
    fn longest_life(&self, io: &Io) -> Life {
        self.inputs.iter().fold(Life::Finished, |life, &[port, _]| life.or(io.input(port).life))
    }
}

impl Kernel for Switch {
    type State = State;

    fn new(setup: &Setup) -> Result<Self, Problem> {
        let inputs = setup.signals(INPUTS);
        Ok(Self { inputs: inputs.to_vec(), selector: Selector::new(INDEX, inputs) })
    }

    fn selector(&self) -> Option<Selector> {
        self.selector.clone()
    }

    fn memory(&self) -> usize {
        self.inputs.len()
    }

    fn bounds(&self, setup: &Setup) -> Bounds {
        setup.list_bounds(INPUTS)
    }

    #[inline(always)]
    fn render<S: Simd>(&self, simd: S, state: &mut State, io: &mut Io) -> Life {
        if self.inputs.is_empty() {
            return Life::Finished;
        }
        let index = io.input(INDEX);
        let mut lowest = index.vector(simd, 0);
        let mut highest = index.vector(simd, 0);
        for i in 1..if index.steady().is_some() { 1 } else { VECTORS } {
            lowest = lowest.min(index.vector(simd, i));
            highest = highest.max(index.vector(simd, i));
        }
        if io.is_first_block() {
            state.chosen = self.index(index.frame(0));
        }
        if state.left > 0.0
            || [lowest.reduce_min(), highest.reduce_max()].map(|end| self.index(end)) != [state.chosen; 2]
        {
            self.change(state, io);
            return self.longest_life(io);
        }
        let input = io.input(self.inputs[state.chosen][0]);
        match input.steady() {
            Some(value) if input.is_settled && index.is_settled => io.set_settled(0, value),
            Some(value) => io.set_steady(0, value),
            None => io.pass_on(simd, 0, input),
        }
        if index.is_settled { input.life } else { self.longest_life(io) }
    }
}
