//! Two-pole filters in a row, which draw one curve.

use std::f32::consts::PI;

use super::biquad::Mode;
use crate::prelude::*;

const FREQUENCY: Field = Field::hertz("frequency", 1000.0).doc("Its centre or corner, at a `size` of 1.");
const BOOST: Field = Field::decibels("boost", 6.0).doc("How far it lifts or cuts.");
const Q: Field =
    Field::signal("q", 0.7).range(0.1, 40.0).log_slider(0.3, 20.0).doc("Higher is narrower, or steeper.");

const BAND_KINDS: &[ItemKind] = &[
    ItemKind { name: "Peak", doc: kept("Lifts or cuts around a frequency."), fields: &[FREQUENCY, Q, BOOST] },
    ItemKind {
        name: "LowShelf",
        doc: kept("Lifts or cuts all that is lower."),
        fields: &[FREQUENCY, Q, BOOST],
    },
    ItemKind {
        name: "HighShelf",
        doc: kept("Lifts or cuts all that is higher."),
        fields: &[FREQUENCY, Q, BOOST],
    },
    ItemKind {
        name: "Highpass",
        doc: kept("Removes what is lower, by 12 dB an octave."),
        fields: &[FREQUENCY, Q],
    },
    ItemKind {
        name: "Lowpass",
        doc: kept("Removes what is higher, by 12 dB an octave."),
        fields: &[FREQUENCY, Q],
    },
];
/// The response of each kind of band, in the order in which `bands` lists its kinds.
pub const BAND_MODES: [Mode; 5] =
    [Mode::Peak, Mode::LowShelf, Mode::HighShelf, Mode::Highpass, Mode::Lowpass];

fields! {
    /// The signal to shape.
    INPUT = Field::audio("input");
    /// Up to 16 bands, whose curves add up. Each is a `Biquad` of that mode.
    BANDS = Field::new("bands", Form::Items(BAND_KINDS));
    /// Twice the size moves the whole curve an octave down.
    SIZE = Field::signal("size", 1.0).range(0.05, 20.0).log_slider(0.25, 4.0);
    /// How much each `Peak` differs from play to play: at 1, by up to 6 dB.
    VARIATION = Field::fraction("variation", 0.0);
    /// Moves the whole curve up or down.
    LEVEL = Field::decibels("level", 0.0).range(-120.0, 48.0).slider(-48.0, 24.0);
}

/// The `Equaliser` kind.
pub static KIND: Kind = Kind::new::<Equaliser>("Equaliser", Category::Filter, FIELDS).doc(
    "An EQ: it gives a sound any curve of level over frequency, made of peaks, shelves and cuts. Its \
     controls move once in a block, and a `Biquad` is cheaper to sweep.",
);

/// The most bands in one node.
pub const MAX_BANDS: usize = 16;
const VARIED_DECIBELS: f32 = 6.0;

/// One band; see the fields of the same names.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
pub struct Band {
    pub mode: Mode,
    pub frequency: f32,
    pub q: f32,
    pub boost: f32,
}

impl Band {
    /// Where a frequency lies on the axis along which a filter at this sample rate has its analogue shape.
    pub fn warp(hertz: f32, rate: f32) -> f32 {
        libm::tanf(PI * (hertz / rate).min(0.4995))
    }

    /// What it multiplies power by, at a frequency from [`warp`](Self::warp).
    pub fn response(&self, rate: f32) -> impl Fn(f32) -> f32 + use<> {
        let a = libm::powf(10.0, self.boost / 40.0);
        let k = 1.0 / self.q;
        // The coefficients of 1, s and s², above and below the line.
        let [above, below] = match self.mode {
            Mode::Peak => [[1.0, k * a, 1.0], [1.0, k / a, 1.0]],
            Mode::LowShelf => [[a * a, k * a * a.sqrt(), a], [1.0, k * a.sqrt(), a]],
            Mode::HighShelf => [[a, k * a * a.sqrt(), a * a], [a, k * a.sqrt(), 1.0]],
            Mode::Highpass => [[0.0, 0.0, 1.0], [1.0, k, 1.0]],
            Mode::Lowpass => [[1.0, 0.0, 0.0], [1.0, k, 1.0]],
            Mode::Bandpass => [[0.0, k, 0.0], [1.0, k, 1.0]],
            Mode::Notch => [[1.0, 0.0, 1.0], [1.0, k, 1.0]],
            Mode::Allpass => [[1.0, -k, 1.0], [1.0, k, 1.0]],
        };
        let centre = Self::warp(self.frequency, rate);
        move |warped| {
            let x = warped / centre;
            let power = |[c0, c1, c2]: [f32; 3]| (c0 - c2 * x * x).powi(2) + (c1 * x).powi(2);
            power(above) / power(below)
        }
    }
}

struct Equaliser {
    /// The mode of each band, and the ports of its frequency, its q and any boost.
    bands: Vec<(Mode, Vec<Port>)>,
}

/// The turns a frame, the q, the boost and the mode of each band.
type Controls = [[f32; 4]; MAX_BANDS];

#[derive(Clone, Copy, Default)]
struct State {
    filters: [Svf; MAX_BANDS],
    shapes: [SteadySvf; MAX_BANDS],
    controls: Controls,
    /// The size, variation and time step that `controls` were read at, if the list cannot change.
    read_at: Option<[f32; 3]>,
    /// It sounded in the last block, through `shapes`.
    is_shaped: bool,
    /// How many of the shapes are in use. A live edit may have changed the number of bands.
    count: usize,
    gain: Cached<f32, f32>,
    last_gain: f32,
    tail: Tail,
}

impl Equaliser {
    /// Reads the bands, and tells whether they have changed.
    #[inline(never)]
    fn read(&self, state: &mut State, io: &Io) -> bool {
        let key = [io.input(SIZE).frame(BLOCK - 1), io.input(VARIATION).frame(BLOCK - 1), io.dt() as f32];
        if state.read_at.replace(key) == Some(key) {
            return false;
        }
        let [size, variation, dt] = key;
        let mut controls = Controls::default();
        for (index, ((mode, ports), values)) in self.bands.iter().zip(&mut controls).enumerate() {
            for (&port, value) in ports.iter().zip(values.iter_mut()) {
                let input = io.input(port);
                *value = input.frame(BLOCK - 1);
                state.read_at = state.read_at.filter(|_| input.is_settled);
            }
            values[0] *= dt / size;
            values[3] = f32::from(*mode as u8);
            if *mode == Mode::Peak {
                values[2] += VARIED_DECIBELS * variation * io.random().bipolar(index as u64);
            }
        }
        // A Doppler shift changes a little in every block. That can wait until it adds up to 3 cents.
        let is_near = |(new, old): (&[f32; 4], &[f32; 4])| {
            (new[0] - old[0]).abs() <= 0.002 * old[0] && new[1..] == old[1..]
        };
        let has_changed = !state.is_shaped || !controls.iter().zip(&state.controls).all(is_near);
        if has_changed {
            state.controls = controls;
        }
        has_changed
    }
}

impl Kernel for Equaliser {
    type State = State;

    fn new(setup: &Setup) -> Result<Self, Problem> {
        let items = setup.items(BANDS);
        if items.len() > MAX_BANDS {
            return Err(Problem::new(BANDS, "it takes at most 16 bands; put the rest in a second node"));
        }
        Ok(Self { bands: items.iter().map(|item| (BAND_MODES[item.kind], item.ports.clone())).collect() })
    }

    fn gain(&self, setup: &Setup, field: Field) -> f32 {
        // Shelves add up. Peaks and resonances seldom lie on each other, so only the highest counts.
        let mut shelves = 1.0;
        let mut peak = 1_f32;
        for (mode, ports) in &self.bands {
            let boost = ports.get(2).map_or(0.0, |&boost| setup.bounds(boost).max.max(0.0));
            if *mode == Mode::Peak {
                peak = peak.max(amplitude(boost + VARIED_DECIBELS * setup.bounds(VARIATION).max));
            } else {
                shelves *= amplitude(boost);
                peak = peak.max(setup.bounds(ports[1]).max);
            }
        }
        if field == INPUT { (shelves * peak * setup.most_gain(LEVEL)).min(MAX_VALUE) } else { 0.0 }
    }

    fn recall(&self, _: &Setup) -> Recall {
        Recall::Brief
    }

    fn adopt(&self, state: &mut State) {
        state.read_at = None;
    }

    #[inline(always)]
    fn render<S: Simd>(&self, simd: S, state: &mut State, io: &mut Io) -> Life {
        let input = io.input(INPUT);
        if state.tail.is_asleep(input.is_zero()) {
            io.silence();
            return input.life;
        }
        let has_changed = self.read(state, io);
        let level = io.input(LEVEL).frame(BLOCK - 1);
        let gain = *state.gain.get(level, || amplitude(level));
        let gains = [if state.is_shaped { state.last_gain } else { gain }, gain];
        // After a change the block also goes through the old curve, and crosses over from that.
        let is_crossing = has_changed && state.is_shaped;
        state.last_gain = gain;
        state.is_shaped = true;

        let later_gain = io.later_gain();
        let seconds = io.block_seconds();
        let out = io.output(0);
        let mut old = None;
        for is_old in [true, false].into_iter().skip(usize::from(!is_crossing)) {
            let mut filters = state.filters;
            let mut signal = Columns::within(simd, &input, out);
            let count = if is_old { state.count } else { self.bands.len() };
            for (index, filter) in filters.iter_mut().enumerate().take(count) {
                if has_changed && !is_old {
                    let mode = self.bands[index].0;
                    let [turns, q, boost, _] = state.controls[index];
                    let shape = mode.shape(turns.simd_into(simd), q.simd_into(simd), boost.simd_into(simd));
                    state.shapes[index] = SteadySvf::new(&shape);
                }
                filter.steady(simd, &mut signal, &state.shapes[index]);
            }
            signal.into_rows(simd);
            if is_old {
                old = Some(*out);
            } else {
                state.filters = filters;
                state.count = self.bands.len();
            }
        }
        for i in 0..VECTORS {
            let mut frames = out.vector(simd, i);
            if let Some(old) = &old {
                frames += (old.vector(simd, i) - frames) * across_block(simd, [1.0, 0.0], i);
            }
            // Many boosts on top of each other could pass any bound.
            out.set(i, lesser(greater(frames * across_block(simd, gains, i), -MAX_VALUE), MAX_VALUE));
        }
        if input.is_zero() && state.tail.died_away(out.peak(simd) * later_gain, seconds, 0.02) {
            state.filters = Default::default();
            // The next sound starts on the curve and the level of its own time, and does not glide to them.
            state.is_shaped = false;
        }
        Tail::life(input.life)
    }
}

fn amplitude(decibels: f32) -> f32 {
    libm::powf(10.0, decibels / 20.0)
}
