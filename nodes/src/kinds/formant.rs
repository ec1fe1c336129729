//! The resonances of a throat and mouth.

use std::f32::consts::PI;

use crate::prelude::*;

fields! {
    /// What the throat shapes: a saw for a voice, or noise for a whisper.
    INPUT = Field::audio("input");
    /// Glides through "oo" at 0, "aw" at 1, "ah" at 2, "eh" at 3 and "ee" at 4.
    VOWEL = Field::signal("vowel", 2.0).range(0.0, 4.0);
    /// The length of the throat: 1 is a man's, 0.75 a child's and 2 a bear's. It leaves the pitch alone.
    SIZE = Field::signal("size", 1.0).range(0.1, 10.0).log_slider(0.3, 4.0);
    /// From breathy and vague at 0 to ringing at 1.
    RESONANCE = Field::fraction("resonance", 0.5);
}

/// The `Formant` kind.
pub static KIND: Kind = Kind::new::<Formant>("Formant", Category::Filter, FIELDS)
    .unvarying()
    .doc("Makes a sound speak a vowel, through a throat of any size. Its controls move once in a block.");

const FORMANTS: usize = 5;
/// The frequencies of each vowel's formants. The first three are Peterson and Barney's means for men.
const HERTZ: [[f32; FORMANTS]; 5] = [
    [300.0, 870.0, 2240.0, 3300.0, 4200.0],
    [570.0, 840.0, 2410.0, 3300.0, 4200.0],
    [730.0, 1090.0, 2440.0, 3400.0, 4300.0],
    [530.0, 1840.0, 2480.0, 3500.0, 4400.0],
    [270.0, 2290.0, 3010.0, 3600.0, 4500.0],
];
/// The gains at their peaks, which make a saw about as loud in every vowel.
const GAINS: [[f32; FORMANTS]; 5] = [
    [1.7, 1.0, 0.25, 0.2, 0.1],
    [2.7, 2.0, 0.3, 0.3, 0.15],
    [3.6, 3.1, 1.0, 0.7, 0.35],
    [2.6, 2.4, 2.0, 1.0, 0.5],
    [1.5, 1.6, 2.2, 1.6, 0.7],
];
const BANDWIDTHS: [f32; FORMANTS] = [80.0, 100.0, 140.0, 200.0, 260.0];

struct Formant {
    recall: Recall,
}

#[derive(Clone, Copy, Default)]
struct State {
    resonators: Resonators,
    throat: Cached<[f32; 4], (Tuning, [f32; LANES])>,
    is_ringing: bool,
    feed: Feed,
}

#[inline(always)]
fn throat<S: Simd>(simd: S, [vowel, size, resonance, dt]: [f32; 4]) -> (Tuning, [f32; LANES]) {
    let before = (vowel as usize).min(HERTZ.len() - 2);
    let between = |table: &[[f32; FORMANTS]; 5], formant: usize| {
        let (from, to) = (table[before][formant], table[before + 1][formant]);
        from + (to - from) * (vowel - before as f32)
    };
    let width = libm::exp2f(2.0 - 4.0 * resonance);
    let mut turns = [0.0; LANES];
    let mut nepers = [0.0; LANES];
    let mut weights = [0.0; LANES];
    for formant in 0..FORMANTS {
        turns[formant] = between(&HERTZ, formant) / size * dt;
        nepers[formant] = PI * BANDWIDTHS[formant] * width / size * dt;
        // As in a real tube, neighbours are opposite in sign, so no notch opens between them.
        let sign = if formant % 2 == 0 { 1.0 } else { -1.0 };
        // A narrower peak is higher, and passes the same power.
        weights[formant] = sign * between(&GAINS, formant) * 2.0 * nepers[formant].min(0.3) / width.sqrt();
    }
    (Tuning::new(Vector::load_array(simd, turns), Vector::load_array(simd, nepers)), weights)
}

/// The time in which the power of the lowest formant falls by 1/e.
fn ring_seconds(size: f32, resonance: f32) -> f32 {
    size / (2.0 * PI * BANDWIDTHS[0] * libm::exp2f(2.0 - 4.0 * resonance))
}

impl Kernel for Formant {
    type State = State;

    fn new(setup: &Setup) -> Result<Self, Problem> {
        let seconds = ring_seconds(setup.bounds(SIZE).usual_peak(), setup.bounds(RESONANCE).max);
        Ok(Self { recall: Recall::of_ring(seconds) })
    }

    fn gain(&self, setup: &Setup, field: Field) -> f32 {
        // A narrower peak is higher.
        let loudest = GAINS.as_flattened().iter().copied().fold(0.0, f32::max);
        if field == INPUT { loudest * libm::exp2f(2.0 * setup.bounds(RESONANCE).max - 1.0) } else { 0.0 }
    }

    fn recall(&self, _: &Setup) -> Recall {
        self.recall
    }

    fn calm_seconds(&self, state: &State) -> f32 {
        state.feed.calm_seconds()
    }

    #[inline(always)]
    fn render<S: Simd>(&self, simd: S, state: &mut State, io: &mut Io) -> Life {
        let mut input = io.input(INPUT);
        let mut dt = io.dt() as f32;
        if self.recall == Recall::Long {
            let storage =
                Storage::Resonance(ring_seconds(io.input(SIZE).frame(0), io.input(RESONANCE).frame(0)));
            if let Some(part) = state.feed.follow(simd, io, &[input], storage).filter(|_| !io.is_heard()) {
                input = input.replaced(0.0);
                dt *= part;
            }
        }
        if input.is_zero() && !state.is_ringing {
            io.silence();
            return input.life;
        }
        let read = |field: Field| io.input(field).frame(BLOCK / 2);
        let key = [read(VOWEL), read(SIZE), read(RESONANCE), dt];
        let (tuning, weights) = state.throat.get(
            key,
            #[inline(always)]
            || throat(simd, key),
        );
        let mut spare = None;
        let breath = input.frames_in(&mut spare);
        let drive = (!input.is_zero()).then_some((breath, Vector::load_array_ref(simd, weights)));
        let later_gain = io.later_gain();
        let out = io.output(0);
        *out = Block::SILENT;
        state.is_ringing = state.resonators.run(simd, tuning, None, drive, Some(out), later_gain) > SILENCE
            || drive.is_some();
        if !state.is_ringing {
            state.resonators = Resonators::default();
        }
        Tail::life(input.life)
    }
}
