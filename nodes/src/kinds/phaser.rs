//! A chain of swept allpasses, with feedback.
//!
//! With `A = (1 - s) / (1 + s)`, the wet signal is `Aⁿ / (1 - feedback Aⁿ)`. That factors into one
//! two-pole filter for each pair of `n`th roots of the feedback. So there is no loop to run frame
//! by frame, and none to become unstable.

use std::f32::consts::PI;

use crate::prelude::*;

fields! {
    /// The signal to sweep.
    INPUT = Field::audio("input");
    /// How many notches there are. Each takes two allpass stages.
    NOTCHES = Field::signal("notches", 2.0).range(1.0, MOST_NOTCHES as f32).form(Form::Count);
    /// The centre of the notches, in the middle of the sweep.
    FREQUENCY = Field::hertz("frequency", 800.0).range(20.0, 24_000.0).log_slider(100.0, 8000.0);
    /// Sweeps a second. Each play starts in the middle, with the notches rising.
    RATE = Field::hertz("rate", 0.5).range(0.0, 100.0).log_slider(0.05, 10.0);
    /// How far the notches move: at 1, three octaves either way.
    DEPTH = Field::fraction("depth", 0.5);
    /// Raises a peak between each two notches.
    FEEDBACK = Field::gain("feedback", 0.4).range(0.0, 0.95);
    /// From 0 for the input alone to 1 for the allpasses alone. Notches are deepest near 0.5.
    MIX = Field::fraction("mix", 0.5);
}

/// The `Phaser` kind.
pub static KIND: Kind = Kind::new::<Phaser>("Phaser", Category::Effect, FIELDS)
    .doc("Sweeps a few wide notches through a sound: a softer swirl than a flanger's.");

const MOST_NOTCHES: usize = 6;
const OCTAVES: f32 = 3.0;
/// The highest centre, in turns a frame.
const TOP: f32 = 0.49;
/// A root rises steeply from zero, so it takes this long to follow the feedback.
const ROOT_SECONDS: f32 = 0.03;

struct Phaser {
    /// The sum and the product of each pair of roots of 1.
    root_pairs: Vec<(f32, f32)>,
    recall: Recall,
}

#[derive(Clone, Copy, Default)]
struct State {
    filters: [Svf; MOST_NOTCHES],
    root: CatchUp,
    root_target: Cached<(f32, usize), f32>,
    lfo: Lfo,
    tail: Tail,
    feed: Feed,
}

/// `(1 - s)² / ((1 + s)² - sum (1 - s²) + product (1 - s)²)`. Its tangent is a factor on the centre's.
#[inline(always)]
fn section<S: Simd>(sum: Vector<S>, product: Vector<S>) -> SvfShape<S> {
    let (low, high) = ((product + 1.0 - sum).recip(), (product + 1.0 + sum).recip());
    let mean = (low * high).sqrt();
    let one = Vector::splat(sum.simd, 1.0);
    let damping = (one - product) * mean * 2.0;
    SvfShape { tangent: (mean / low, one), damping, mix: [high, mean * -2.0 - damping * high, low - high] }
}

/// The time in which the power of its lowest ring falls by 1/e. Each allpass delays the bass by `1 / (π hertz)`.
#[inline(always)]
fn ring_seconds(notches: f32, hertz: f32, feedback: f32) -> f32 {
    2.0 * notches / (PI * hertz) * feedback.max(0.5) / (1.0 - feedback * feedback)
}

impl Kernel for Phaser {
    type State = State;

    fn new(setup: &Setup) -> Result<Self, Problem> {
        let notches = setup.number(NOTCHES);
        let conjugates =
            (1..notches as usize).map(|pair| (2.0 * libm::cosf(PI * pair as f32 / notches), 1.0));
        let seconds = ring_seconds(notches, setup.bounds(FREQUENCY).usual_min(), setup.bounds(FEEDBACK).max);
        Ok(Self { root_pairs: conjugates.chain([(0.0, -1.0)]).collect(), recall: Recall::of_ring(seconds) })
    }

    fn gain(&self, setup: &Setup, field: Field) -> f32 {
        if field == INPUT { Comb::gain(setup.bounds(FEEDBACK), setup.bounds(MIX)) } else { 0.0 }
    }

    fn recall(&self, _: &Setup) -> Recall {
        self.recall
    }

    fn calm_seconds(&self, state: &State) -> f32 {
        state.feed.calm_seconds()
    }

    #[inline(always)]
    fn render<S: Simd>(&self, simd: S, state: &mut State, io: &mut Io) -> Life {
        let input = io.input(INPUT);
        let rate = io.input(RATE);
        if self.recall == Recall::Long {
            let notches = self.root_pairs.len() as f32;
            let seconds = ring_seconds(notches, io.input(FREQUENCY).frame(0), io.input(FEEDBACK).frame(0));
            if let Some(part) = state.feed.follow(simd, io, &[input], Storage::Resonance(seconds))
                && !io.is_heard()
            {
                let nepers = part * io.block_seconds() / seconds;
                let left: f32 = state.filters.iter_mut().map(|filter| filter.fade(nepers)).sum();
                state.lfo.skip(rate.sum(BLOCK) * io.dt());
                io.silence();
                return if left * io.later_gain() > SILENCE { Tail::life(input.life) } else { input.life };
            }
        }
        if state.tail.is_asleep(input.is_zero()) {
            state.lfo.skip(rate.sum(BLOCK) * io.dt());
            io.silence();
            return input.life;
        }
        let later_gain = io.later_gain();
        let frequency = io.input(FREQUENCY);
        let depth = io.input(DEPTH);
        let mix = io.input(MIX);
        let dt = io.dt() as f32;
        let seconds = io.block_seconds();
        let feedback = io.input(FEEDBACK).frame(0);
        let stages = 2 * self.root_pairs.len();
        let root = *state.root_target.get((feedback, stages), || libm::powf(feedback, 1.0 / stages as f32));
        let root = state.root.next(root.into(), seconds, ROOT_SECONDS);

        let mut turns = Block::SILENT;
        for i in 0..VECTORS {
            let sweep = Lfo::sine(state.lfo.next(rate.vector(simd, i), dt), 0) * depth.vector(simd, i);
            turns.set(i, (frequency.vector(simd, i) * exp2(sweep * OCTAVES) * dt).min(TOP));
        }
        let turns = Columns::from_rows(simd, &turns);
        let mut signal = Columns::within(simd, &input, io.output(0));
        let mut tangents = [(Vector::splat(simd, 0.0), Vector::splat(simd, 0.0)); VECTORS];
        for (k, tangent) in tangents.iter_mut().enumerate() {
            *tangent = tan_half_turns(turns.0.vector(simd, k));
        }
        let slope = (root[1] - root[0]) / BLOCK as f32;
        let first_roots = (lane_numbers(simd) * LANES as f32 + 1.0) * slope + root[0];
        for (&(sum, product), filter) in self.root_pairs.iter().zip(&mut state.filters) {
            let mut shape = None;
            filter.moving(
                simd,
                &mut signal,
                #[inline(always)]
                |k| {
                    let shape = match shape {
                        Some(steady) if slope == 0.0 => steady,
                        _ => {
                            let root = first_roots + slope * k as f32;
                            *shape.insert(section(root * sum, root * root * product))
                        }
                    };
                    SvfShape { tangent: (tangents[k].0 * shape.tangent.0, tangents[k].1), ..shape }
                },
            );
        }
        let out = signal.into_rows(simd);
        mix_in_dry(simd, out, input, mix);
        if input.is_zero() && state.tail.died_away(out.peak(simd) * later_gain, seconds, 0.025) {
            *state = State { lfo: state.lfo, ..State::default() };
        }
        Tail::life(input.life)
    }
}
