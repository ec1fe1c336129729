//! Distortion with little aliasing.
//!
//! It runs at four times the rate, and each sample is the mean of the curve between the last input
//! and this one. Each mean is in a form that stays exact as the two inputs meet.

use std::f32::consts::{LOG2_10, TAU};

use crate::prelude::*;

choices! {
    /// The shape that bends the signal.
    pub enum Curve { Soft, Hard, Tube, Fold }
}

fields! {
    /// The signal to distort.
    INPUT = Field::audio("input");
    /// `Soft` rounds off towards ±1 and `Hard` clips there. `Tube` is lopsided, which adds even
    /// harmonics. `Fold` turns back at ±1, for a bright, metallic sound.
    CURVE = Field::choice::<Curve>("curve");
    /// The gain into the curve: more is dirtier.
    DRIVE = Field::decibels("drive", 12.0).slider(-12.0, 36.0);
    /// From 0 for the input alone to 1 for the distorted sound alone. Both come out 15 frames late,
    /// so blend them here and not with a sum.
    MIX = Field::fraction("mix", 1.0);
}

/// The `Waveshaper` kind.
pub static KIND: Kind = Kind::new::<Waveshaper>("Waveshaper", Category::Effect, FIELDS)
    .doc("Distortion, from warmth to fuzz, with little aliasing.");

/// How far along the soft curve `Tube` rests, and the curve's height there.
const TUBE_BIAS: (f32, f32) = (5.0 / 12.0, 5.0 / 13.0);

struct Waveshaper {
    curve: Curve,
    oversampler: Oversampler,
}

#[derive(Clone, Copy, Default)]
struct State {
    history: OversamplerState,
    last: f32,
    dc: DcFilter,
    tail: Tail,
}

impl Curve {
    /// The mean of the curve from `a` to `b`.
    #[inline(always)]
    fn mean<S: Simd>(self, a: Vector<S>, b: Vector<S>) -> Vector<S> {
        match self {
            // x / √(1 + x²), whose integral is √(1 + x²).
            Self::Soft | Self::Tube => {
                let (bias, rest) = if self == Self::Tube { TUBE_BIAS } else { (0.0, 0.0) };
                let (a, b) = (a + bias, b + bias);
                (a + b) / (a.mul_add(a, 1.0).sqrt() + b.mul_add(b, 1.0).sqrt()) - rest
            }
            Self::Hard => {
                let (from, to) = (a.max(-1.0).min(1.0), b.max(-1.0).min(1.0));
                let area = (to - from) * (to + from) * 0.5 + ((b - to).abs() - (a - from).abs());
                (b - a).abs().simd_lt(1e-12).select(to, area / (b - a))
            }
            // sin x.
            Self::Fold => {
                let half = ((b - a).abs() * 0.5).max(1e-4);
                sin_turns((a + b) * (0.5 / TAU)) * sin_turns(half * (1.0 / TAU)) / half
            }
        }
    }
}

impl Kernel for Waveshaper {
    type State = State;

    fn new(setup: &Setup) -> Result<Self, Problem> {
        Ok(Self { curve: setup.choice(CURVE), oversampler: Oversampler::default() })
    }

    fn recall(&self, _: &Setup) -> Recall {
        Recall::Brief
    }

    #[inline(always)]
    fn render<S: Simd>(&self, simd: S, state: &mut State, io: &mut Io) -> Life {
        let input = io.input(INPUT);
        if state.tail.is_asleep(input.is_zero()) {
            io.silence();
            return input.life;
        }
        let later_gain = io.later_gain();
        let drive = io.input(DRIVE);
        let mix = io.input(MIX);
        let dt = io.dt() as f32;
        let seconds = io.block_seconds();
        let mut fast = self.oversampler.up(simd, &mut state.history, &Columns::of(simd, &input));
        let mut drives = None;
        let mut mixes = None;
        let drive = drive.by_columns(simd, &mut drives);
        let mix = mix.by_columns(simd, &mut mixes);
        let ends = fast[OVERSAMPLING - 1].0.vector(simd, VECTORS - 1);
        let mut a = delayed(Vector::splat(simd, std::mem::replace(&mut state.last, ends[LANES - 1])), ends);
        let mut gain = a;
        for i in 0..VECTORS {
            if i == 0 || drive.steady().is_none() {
                gain = exp2(drive.vector(simd, i) * (LOG2_10 / 20.0));
            }
            for Columns(block) in &mut fast {
                let b = block.vector(simd, i);
                let dry = (a + b) * 0.5;
                block.set(i, (self.curve.mean(a * gain, b * gain) - dry).mul_add(mix.vector(simd, i), dry));
                a = b;
            }
        }
        let out = io.output(0);
        self.oversampler.down(simd, &mut state.history, &fast, out);
        if self.curve == Curve::Tube {
            state.dc.run(simd, DcFilter::HERTZ * dt, out);
        }
        if input.is_zero() && state.tail.died_away(out.peak(simd) * later_gain, seconds, 0.0) {
            *state = State::default();
        }
        Tail::life(input.life)
    }
}
