//! Changes pitch and keeps time: the controls of a [`Splicer`].

use crate::prelude::*;

fields! {
    /// The signal to shift.
    INPUT = Field::audio("input").stereo();
    /// How far to shift it.
    PITCH = Field::semitones("pitch", 7.0).range(-24.0, 12.0);
    /// The length of the pieces that it repeats or leaves out, which is also about how late the sound is. It should be
    /// two cycles of the lowest pitch. A shorter one keeps hits tight, and a longer one chords smooth.
    WINDOW = Field::seconds("window", 0.03).range(0.01, 0.1).log_slider(0.01, 0.1).once();
    /// From 0 for the input alone to 1 for the shifted sound alone.
    MIX = Field::fraction("mix", 1.0);
}

/// The `PitchShifter` kind.
pub static KIND: Kind = Kind::new::<PitchShifter>("PitchShifter", Category::Effect, FIELDS).unvarying().doc(
    "Makes a sound higher or lower and no shorter or longer, with its harmonics still in tune. Where the length \
     may change too, a `Sampler`'s or a play's pitch is cleaner and cheaper.",
);

/// The window grows as a play's pitch falls, but only this far.
const MOST_STRETCH: f32 = 2.0;

struct PitchShifter {
    inputs: [Port; 2],
    top_speed: f32,
    highest_rate: f32,
    line_memory: usize,
}

#[derive(Clone, Copy, Default)]
struct State {
    heads: [Head; 2],
    splicer: Option<Splicer>,
    tail: LineTail,
}

impl Kernel for PitchShifter {
    type State = State;
    const NEEDS_ZEROED_MEMORY: bool = false;
    const SPARE_BLOCKS: usize = 1;

    fn new(setup: &Setup) -> Result<Self, Problem> {
        // So that the audio thread never builds its table.
        Sinc::shared();
        let highest_rate = setup.rate * MOST_STRETCH;
        Ok(Self {
            inputs: setup.sides(INPUT),
            top_speed: libm::exp2f(setup.bounds(PITCH).max / 12.0),
            highest_rate,
            line_memory: DelayLine::memory(Splicer::longest_delay(setup.bounds(WINDOW).max * highest_rate)),
        })
    }

    fn memory(&self) -> usize {
        self.line_memory * (1 + usize::from(self.is_stereo()))
    }

    fn is_stereo(&self) -> bool {
        self.inputs[0] != self.inputs[1]
    }

    fn recall(&self, _: &Setup) -> Recall {
        Recall::Brief
    }

    #[inline(always)]
    fn render<S: Simd>(&self, simd: S, state: &mut State, io: &mut Io) -> Life {
        let inputs = [io.input(self.inputs[0]), io.input(self.inputs[1])];
        let is_zero = inputs[0].is_zero() && inputs[1].is_zero();
        let life = inputs[0].life.or(inputs[1].life);
        // What is in the line would be out of date after a virtual voice's leap.
        if is_zero && io.leap().is_some() {
            *state = State::default();
        }
        if state.tail.is_asleep(is_zero) {
            io.silence();
            return life;
        }
        let pitch = io.input(PITCH);
        let mix = io.input(MIX);
        let [spare] = io.spares();
        for i in 0..VECTORS {
            spare.set(i, exp2(pitch.vector(simd, i) * (1.0 / 12.0)));
        }
        let speed = spare.peak(simd);
        let mut distances = [0.0; BLOCK + 1];
        for (frame, &speed) in spare.frames().iter().enumerate() {
            distances[frame + 1] = distances[frame] + f64::from(speed);
        }
        let travel = Travel { step: speed.into(), distances: Some(&distances) };

        let mut lines = [None, None];
        let mut loudest: f32 = 0.0;
        for (side, memory) in io.memory().chunks_exact_mut(self.line_memory).enumerate().take(2) {
            *spare = inputs[side].to_block(simd);
            lines[side].insert(DelayLine::advance(memory, &mut state.heads[side])).write_block(spare);
            loudest = loudest.max(spare.peak(simd));
        }
        let splicer = state.splicer.get_or_insert_with(|| {
            let window = io.input(WINDOW).frame(0) * (io.dt().recip() as f32).min(self.highest_rate);
            Splicer::new(window, speed, self.top_speed)
        });
        splicer.steer(simd, &lines, self.top_speed, spare);
        for (side, line) in lines.iter().flatten().enumerate() {
            let out = io.output(side);
            splicer.read(simd, line, travel, out, spare);
            mix_in_dry(simd, out, inputs[side], mix);
        }
        splicer.advance(distances[BLOCK]);

        let heard = loudest * most_mix(mix) * io.later_gain();
        if state.tail.has_drained(heard, splicer.lateness()) && is_zero {
            *state = State::default();
        }
        Tail::life(life)
    }
}
