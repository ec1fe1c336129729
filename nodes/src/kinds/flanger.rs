//! A swept comb filter.

use crate::prelude::*;

fields! {
    /// The signal to sweep.
    INPUT = Field::audio("input");
    /// The delay in the middle of the sweep. The lowest notch is at half its inverse.
    TIME = Field::seconds("time", 0.002).range(0.0, 0.01).log_slider(0.0003, 0.01);
    /// Sweeps a second. Each play starts in the middle, with the notches falling.
    RATE = Field::hertz("rate", 0.3).range(0.0, 100.0).log_slider(0.05, 10.0);
    /// How far the notches move: at 1, two octaves either way.
    DEPTH = Field::fraction("depth", 0.7);
    /// Sharpens the peaks between the notches. Below 0 the sound is hollow.
    FEEDBACK = Field::gain("feedback", 0.5).range(-0.99, 0.99).slider(-0.95, 0.95);
    /// What feeds back is duller above this. At 24,000 it stays bright.
    CUTOFF = Field::hertz("cutoff", 12_000.0).range(20.0, 24_000.0).log_slider(200.0, 24_000.0);
    /// From 0 for the input alone to 1 for the delayed sound alone. Notches are deepest near 0.5.
    MIX = Field::fraction("mix", 0.5);
}

/// The `Flanger` kind.
pub static KIND: Kind = Kind::new::<Flanger>("Flanger", Category::Effect, FIELDS)
    .doc("Sweeps a row of evenly spaced notches through a sound, like a jet going by.");

const OCTAVES: f32 = 2.0;

struct Flanger {
    frames: usize,
}

impl Kernel for Flanger {
    type State = (Comb, Lfo);
    const SPARE_BLOCKS: usize = Comb::SPARE_BLOCKS;
    const NEEDS_ZEROED_MEMORY: bool = false;

    fn new(setup: &Setup) -> Result<Self, Problem> {
        Ok(Self { frames: setup.most_frames(TIME.max * libm::exp2f(OCTAVES)) })
    }

    fn memory(&self) -> usize {
        DelayLine::memory(self.frames)
    }

    fn gain(&self, setup: &Setup, field: Field) -> f32 {
        if field == INPUT { Comb::gain(setup.bounds(FEEDBACK), setup.bounds(MIX)) } else { 0.0 }
    }

    fn recall(&self, _: &Setup) -> Recall {
        Recall::Long
    }

    fn calm_seconds(&self, (comb, _): &(Comb, Lfo)) -> f32 {
        comb.calm_seconds()
    }

    #[inline(always)]
    fn render<S: Simd>(&self, simd: S, (comb, lfo): &mut (Comb, Lfo), io: &mut Io) -> Life {
        let input = io.input(INPUT);
        let rate = io.input(RATE);
        if let Some(life) = comb.rest(simd, io, [INPUT, TIME, FEEDBACK, CUTOFF, MIX]) {
            lfo.skip(rate.sum(BLOCK) * io.dt());
            return life;
        }
        let time = &mut io.input(TIME).to_block(simd);
        let depth = io.input(DEPTH);
        for i in 0..VECTORS {
            let sweep = Lfo::sine(lfo.next(rate.vector(simd, i), io.dt() as f32), 0);
            time.set(i, time.vector(simd, i) * exp2(sweep * depth.vector(simd, i) * OCTAVES));
        }
        let feedback = io.input(FEEDBACK);
        let cutoff = io.input(CUTOFF);
        let mix = io.input(MIX);
        comb.render(simd, io, CombInputs { input, time, feedback, cutoff, mix })
    }
}
