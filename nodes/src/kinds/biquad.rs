//! The two-pole filters of the Audio EQ Cookbook.

use std::f32::consts::{LOG2_10, TAU};

use crate::prelude::*;

choices! {
    /// The filter's response.
    pub enum Mode { Lowpass, Highpass, Bandpass, Notch, Allpass, Peak, LowShelf, HighShelf }
}

fields! {
    /// The signal to filter.
    INPUT = Field::audio("input");
    /// The response. `Bandpass` peaks at 0 dB.
    MODE = Field::choice::<Mode>("mode");
    /// The cutoff or centre. It is held just under half the sample rate.
    FREQUENCY = Field::hertz("frequency", 1000.0);
    /// Resonance: higher is narrower and rings longer.
    Q = Field::signal("q", DEFAULT_Q).range(0.05, 200.0).log_slider(0.3, 40.0);
    /// The gain of `Peak`, `LowShelf` and `HighShelf`.
    BOOST = Field::decibels("boost", 0.0);
}

/// The `Biquad` kind.
pub static KIND: Kind = Kind::new::<Biquad>("Biquad", Category::Filter, FIELDS)
    .unvarying()
    .doc("A two-pole filter (LPF, HPF, BPF) or one band of an EQ. It follows its inputs frame by frame, and is stable however they move.");

#[allow(clippy::approx_constant, reason = "the default is the number that people type")]
const DEFAULT_Q: f32 = 0.7071;
/// The highest cutoff, in turns a frame.
const TOP: f32 = 0.4995;

struct Biquad {
    mode: Mode,
    recall: Recall,
}

#[derive(Clone, Copy, Default)]
struct State {
    filter: Svf,
    tail: Tail,
    feed: Feed,
    steady: Cached<(Mode, [f32; 3]), SteadySvf>,
}

impl Mode {
    /// The time in which the power of its ring falls by 1/e.
    #[inline(always)]
    fn ring_seconds(self, hertz: f32, q: f32, boost_gain: f32) -> f32 {
        let q = if self == Self::Peak { q * boost_gain.sqrt() } else { q };
        q.max(0.25 / q) / (TAU * hertz)
    }

    /// The filter with this response, at a cutoff of `turns` a frame.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn shape<S: Simd>(self, turns: Vector<S>, q: Vector<S>, boost: Vector<S>) -> SvfShape<S> {
        let zero = Vector::splat(q.simd, 0.0);
        let one = Vector::splat(q.simd, 1.0);
        let (mut above, mut below) = tan_half_turns(lesser(turns, TOP));
        let mut k = q.recip();
        let mix = match self {
            Self::Lowpass => [zero, zero, one],
            Self::Highpass => [one, -k, -one],
            Self::Bandpass => [zero, k, zero],
            Self::Notch => [one, -k, zero],
            Self::Allpass => [one, k * -2.0, zero],
            Self::Peak | Self::LowShelf | Self::HighShelf => {
                // The cookbook's A is the square root of the gain.
                let root_a = exp2(boost * (LOG2_10 / 80.0));
                let a = root_a * root_a;
                if self == Self::Peak {
                    k /= a;
                    [one, k * (a * a - 1.0), zero]
                } else if self == Self::LowShelf {
                    below *= root_a;
                    [one, k * (a - 1.0), a * a - 1.0]
                } else {
                    above *= root_a;
                    [a * a, k * (one - a) * a, one - a * a]
                }
            }
        };
        SvfShape { tangent: (above, below), damping: k, mix }
    }

    fn steady_shape<S: Simd>(self, simd: S, [turns, q, boost]: [f32; 3]) -> SteadySvf {
        apart(
            simd,
            #[inline(always)]
            || SteadySvf::new(&self.shape(turns.simd_into(simd), q.simd_into(simd), boost.simd_into(simd))),
        )
    }

    /// Filters a block in which the frequency, the resonance or the boost moves, and leaves it as columns.
    #[inline(always)]
    fn filter_moving<S: Simd>(self, simd: S, filter: &mut Svf, io: &mut Io) {
        let dt = io.dt() as f32;
        let mut controls = [io.input(FREQUENCY), io.input(Q), io.input(BOOST)];
        let spares = io.spares::<3>();
        let signal = &mut Columns::within(simd, &io.input(INPUT), io.output(0));
        let [frequency, q, boost] = controls;
        if let (true, Some(q), Some(boost)) = (frequency.is_slow(), q.steady(), boost.steady())
            && let hertz = Lines::of(simd, &frequency)
            && is_straight(hertz, frequency.column(simd, LANES / 2), q, dt)
        {
            let first = self.shape(hertz.first * dt, q.simd_into(simd), boost.simd_into(simd));
            let last = self.shape(hertz.last * dt, q.simd_into(simd), boost.simd_into(simd));
            return filter.gliding(simd, signal, [first, last]);
        }
        for (control, spare) in controls.iter_mut().zip(spares) {
            *control = control.by_columns(simd, spare);
        }
        let [frequency, q, boost] = controls;
        filter.moving(
            simd,
            signal,
            #[inline(always)]
            |k| self.shape(frequency.vector(simd, k) * dt, q.vector(simd, k), boost.vector(simd, k)),
        );
    }
}

/// Whether the filter's coefficients are as good as a line wherever its frequency is one. A sharper filter
/// shows a smaller error.
#[inline(always)]
fn is_straight<S: Simd>(hertz: Lines<S>, middles: Vector<S>, q: f32, dt: f32) -> bool {
    const TOLERANCE: f32 = 5e-5;
    let Lines { first, last } = hertz;
    // The coefficients go as up to the square of the frequency, which bends by a quarter of this square.
    let error = hertz.sag(middles).abs() * first + (last - first) * (last - first) * 0.25;
    let is_in_range = first.simd_gt(2.0 * FREQUENCY.min) & first.simd_lt((0.4 / dt).min(0.9 * FREQUENCY.max));
    (is_in_range & error.simd_lt(first * first * (TOLERANCE / q.max(1.0)))).all_true()
}

impl Biquad {
    /// Keeps track of a long ring. In a virtual voice's leap it lets that fade, and gives the filter's life.
    #[inline(always)]
    fn follow_ring<S: Simd>(&self, simd: S, state: &mut State, io: &mut Io) -> Option<Life> {
        let input = io.input(INPUT);
        let boost = io.input(BOOST).frame(0);
        let boost_gain = if boost == 0.0 { 1.0 } else { libm::exp2f(boost * (LOG2_10 / 20.0)) };
        let seconds = self.mode.ring_seconds(io.input(FREQUENCY).frame(0), io.input(Q).frame(0), boost_gain);
        let part =
            state.feed.follow(simd, io, &[input], Storage::Resonance(seconds)).filter(|_| !io.is_heard())?;
        let left = state.filter.fade(part * io.block_seconds() / seconds) * boost_gain.max(1.0);
        io.silence();
        Some(if left * io.later_gain() > SILENCE { Tail::life(input.life) } else { input.life })
    }
}

impl Kernel for Biquad {
    type State = State;
    const SPARE_BLOCKS: usize = 3;

    fn new(setup: &Setup) -> Result<Self, Problem> {
        let mode: Mode = setup.choice(MODE);
        let lowest = setup.bounds(FREQUENCY).usual_min().max(0.25 * setup.bounds(FREQUENCY).usual_peak());
        let seconds = mode.ring_seconds(lowest, setup.bounds(Q).usual_peak(), setup.most_gain(BOOST));
        Ok(Self { mode, recall: Recall::of_ring(seconds) })
    }

    fn gain(&self, setup: &Setup, field: Field) -> f32 {
        let resonance = setup.bounds(Q).usual_peak().max(1.0);
        let boost = setup.most_gain(BOOST).max(1.0);
        match self.mode {
            _ if field != INPUT => 0.0,
            Mode::Lowpass | Mode::Highpass => resonance,
            Mode::Bandpass | Mode::Notch | Mode::Allpass => 1.0,
            Mode::Peak => boost,
            Mode::LowShelf | Mode::HighShelf => boost * resonance,
        }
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
        if self.recall == Recall::Long {
            let state = &mut *state;
            let life = io.apart(
                simd,
                #[inline(always)]
                move |io| self.follow_ring(simd, state, io),
            );
            if let Some(life) = life {
                return life;
            }
        }
        if state.tail.is_asleep(input.is_zero()) {
            io.silence();
            return input.life;
        }
        let dt = io.dt() as f32;
        let controls = [io.input(FREQUENCY).steady(), io.input(Q).steady(), io.input(BOOST).steady()];
        if let [Some(frequency), Some(q), Some(boost)] = controls {
            let settings = [frequency * dt, q, boost];
            let shape = state.steady.get((self.mode, settings), || self.mode.steady_shape(simd, settings));
            let mut signal = Columns::within(simd, &input, io.output(0));
            state.filter.steady(simd, &mut signal, shape);
        } else {
            let filter = &mut state.filter;
            io.apart(
                simd,
                #[inline(always)]
                move |io| self.mode.filter_moving(simd, filter, io),
            );
        }
        let out = Columns(io.output(0)).into_rows(simd);
        if input.is_zero() {
            let peak = out.peak(simd) * io.later_gain();
            // A ring passes through zero, so it has died only after half a quiet cycle.
            let longest_gap = (0.5 / io.input(FREQUENCY).frame(0)).min(0.04);
            if state.tail.died_away(peak, io.block_seconds(), longest_gap) {
                state.filter = Svf::default();
            }
        }
        Tail::life(input.life)
    }
}
