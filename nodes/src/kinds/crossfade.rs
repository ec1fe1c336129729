//! A continuous blend along a row of signals.

use crate::prelude::*;

choices! {
    /// What stays constant through the blend.
    pub enum Law { EqualPower, Linear }
}

fields! {
    /// The signals, spaced evenly along `amount`.
    INPUTS = Field::audio("inputs").form(Form::Signals);
    /// 0 is the first input and 1 the last. Between them the two nearest are blended.
    AMOUNT = Field::fraction("amount", 0.5);
    /// `EqualPower` keeps unrelated sounds equally loud. `Linear` suits controls, and sounds that are alike.
    LAW = Field::choice::<Law>("law");
}

/// The `Crossfade` kind.
pub static KIND: Kind = Kind::new::<Crossfade>("Crossfade", Category::Routing, FIELDS)
    .pure()
    .doc("Blends smoothly along a row of signals, such as drizzle, rain and downpour.");

struct Crossfade {
    inputs: Vec<[Port; 2]>,
    law: Law,
}

impl Crossfade {
    /// The gain of an input that is `distance` places from the amount.
    #[inline(always)]
    fn share<S: Simd>(&self, distance: Vector<S>) -> Vector<S> {
        let near = (-distance.abs() + 1.0).max(0.0);
        if self.law == Law::Linear {
            return near;
        }
        // The powers are a smoothstep and its mirror image, which sum to 1. Unlike a fused sine this
        // has the same bits on every processor, and is exactly 0 and 1 at the ends.
        (near * near * (near * -2.0 + 3.0)).sqrt()
    }
}

impl Kernel for Crossfade {
    type State = ();

    fn new(setup: &Setup) -> Result<Self, Problem> {
        Ok(Self { inputs: setup.signals(INPUTS).to_vec(), law: setup.choice(LAW) })
    }

    fn bounds(&self, setup: &Setup) -> Bounds {
        let most = if self.law == Law::Linear { 1.0 } else { std::f32::consts::SQRT_2 };
        setup.list_bounds(INPUTS).times(Bounds::new(1.0, most))
    }

    fn gain(&self, setup: &Setup, field: Field) -> f32 {
        if field == AMOUNT { setup.list_bounds(INPUTS).usual_peak() } else { 1.0 }
    }

    #[inline(always)]
    fn render<S: Simd>(&self, simd: S, (): &mut (), io: &mut Io) -> Life {
        let amount = io.input(AMOUNT);
        let last = self.inputs.len().saturating_sub(1) as f32;
        let mut sums = [Vector::splat(simd, 0.0); VECTORS];
        let mut is_steady = true;
        let mut is_settled = amount.is_settled;
        let mut life = Life::Finished;
        for (place, &[port, _]) in self.inputs.iter().enumerate() {
            let input = io.input(port);
            let place = place as f32;
            let is_near = amount.steady().is_none_or(|amount| (amount * last - place).abs() < 1.0);
            if is_near || !amount.is_settled {
                life = life.or(input.life);
                is_settled &= input.is_settled;
            }
            if is_near && !input.is_zero() {
                is_steady &= amount.steady().is_some() && input.steady().is_some();
                let mut gain = sums[0];
                for (i, sum) in sums.iter_mut().enumerate() {
                    if i == 0 || amount.steady().is_none() {
                        gain = self.share(amount.vector(simd, i) * last - place);
                    }
                    *sum += input.vector(simd, i) * gain;
                }
            }
        }
        if is_settled {
            io.set_settled(0, sums[0][0]);
        } else if is_steady {
            io.set_steady(0, sums[0][0]);
        } else {
            let out = io.output(0);
            for (i, &sum) in sums.iter().enumerate() {
                out.set(i, sum);
            }
        }
        life
    }
}
