use patchcue_nodes::prelude::*;

use super::effect::Effect;
use crate::Level;
use crate::bank::{BusDesign, DuckDesign};
use crate::render::Stereo;
use crate::render::meter::follow;
use crate::render::ramp::{Fader, Line};
use crate::render::timing::Timing;
use crate::render::voices::Context;

/// Ducking lasts this long after the last loud block, so that it does not pump between syllables.
const DUCK_HOLD_SECONDS: f32 = 0.1;

/// Turns a bus down while another sounds.
pub struct Duck {
    pub design: DuckDesign,
    level: Line,
    until: u64,
}

impl Duck {
    /// Lets go, if it was due to by `frame`. An idle bus does this late, to the same effect.
    #[inline(always)]
    fn recover(&mut self, frame: u64, timing: &Timing) {
        if self.until <= frame && self.level.to != 1.0 {
            self.level.turn(self.until, 1.0, timing.smooth_frames(self.design.release));
        }
    }

    /// Ducks from `frame`, which starts a block.
    pub fn press(&mut self, frame: u64, timing: &Timing) {
        self.recover(frame, timing);
        self.level.turn(frame, self.design.gain, timing.smooth_frames(self.design.attack));
        self.until = (frame + u64::from(timing.frames(DUCK_HOLD_SECONDS))).next_multiple_of(BLOCK as u64);
    }
}

/// One bus of a mixer. Other channels are named by their place in the mixer's order.
pub struct Channel {
    /// What other channels have added, and after rendering, its output.
    pub sum: Stereo,
    pub has_input: bool,
    pub bus: usize,
    pub parent: Option<usize>,
    pub gain: Fader,
    pub sends: Vec<(usize, Fader)>,
    pub effect: Option<Effect>,
    pub ducks: Vec<Duck>,
    /// The channel and the duck of each that it presses.
    pub presses: Vec<(usize, usize)>,
    pub peak: f32,
    /// Its peak as it would be without the player's volumes, where that differs. Ducking listens to it.
    pub unfaded_peak: Option<f32>,
    pub meter: f32,
}

impl Channel {
    pub fn new(design: &BusDesign, bus: usize, level: Level) -> Self {
        let duck = |&design| Duck { design, level: Line::flat(1.0), until: 0 };
        Self {
            sum: Stereo::default(),
            has_input: false,
            bus,
            parent: design.parent,
            gain: Fader::flat(design.gain),
            sends: design.sends.iter().map(|&(to, gain)| (to, Fader::flat(gain))).collect(),
            effect: design.effect.clone().map(|(plan, values)| Effect::new(plan, values, level)),
            ducks: design.ducks.iter().map(duck).collect(),
            presses: Vec::new(),
            peak: 0.0,
            unfaded_peak: None,
            meter: 0.0,
        }
    }

    /// Carries on from the same bus in the mixer before.
    pub fn adopt(&mut self, old: &mut Self) {
        self.meter = old.meter;
        if let (Some(effect), Some(old)) = (&mut self.effect, &mut old.effect) {
            effect.adopt(old);
        }
        for (duck, old) in self.ducks.iter_mut().zip(&old.ducks) {
            duck.level = old.level;
            duck.until = old.until;
        }
    }

    /// Leaves its output in `sum`. Gives whether it must be rendered again even with no input.
    #[inline(always)]
    pub fn render<S: Simd>(&mut self, simd: S, context: &Context) -> bool {
        let input = &context.bus_inputs.all[self.bus];
        let now = context.now;
        for (side, sum) in self.sum.iter_mut().enumerate() {
            let Some(voices) = input.block(side) else { continue };
            self.has_input = true;
            for (i, voices) in voices.as_chunks().0.iter().enumerate() {
                sum.set(i, sum.vector(simd, i) + Vector::load_array_ref(simd, voices));
            }
        }
        let is_ringing = match &mut self.effect {
            Some(effect) => effect.render(simd, &mut self.sum, self.has_input, input.onward_gain, context),
            None => false,
        };
        for duck in &mut self.ducks {
            duck.recover(now, &context.timing);
        }
        let mut last_gain = 0.0;
        for i in 0..VECTORS {
            let mut gain = self.gain.vector(simd, now, i);
            for duck in &self.ducks {
                gain *= duck.level.vector(simd, now, i);
            }
            for sum in &mut self.sum {
                sum.set(i, sum.vector(simd, i) * gain);
            }
            last_gain = gain[LANES - 1];
        }
        self.peak = self.sum_peak(simd);
        self.unfaded_peak = self.unfaded_peak.map(|from_children| self.peak.max(from_children * last_gain));
        if !input.fader.is_unity(now) {
            self.unfaded_peak.get_or_insert(self.peak);
            for sum in &mut self.sum {
                for i in 0..VECTORS {
                    sum.set(i, sum.vector(simd, i) * input.fader.vector(simd, now, i));
                }
            }
            self.peak = self.sum_peak(simd);
        }
        self.meter = follow(self.meter, self.peak.min(f32::MAX), context.timing.meter_decay);
        input.control.level.set(self.meter);
        is_ringing || self.meter > 0.0
    }

    #[inline(always)]
    fn sum_peak<S: Simd>(&self, simd: S) -> f32 {
        self.sum[0].peak(simd).max(self.sum[1].peak(simd))
    }

    /// Adds another channel's output, through a send's fader if there is one.
    #[inline(always)]
    pub fn receive<S: Simd>(&mut self, simd: S, from: &Stereo, fader: Option<&Fader>, now: u64) {
        self.has_input = true;
        for i in 0..VECTORS {
            let gain =
                if let Some(fader) = fader { fader.vector(simd, now, i) } else { Vector::splat(simd, 1.0) };
            for (sum, from) in self.sum.iter_mut().zip(from) {
                sum.set(i, from.vector(simd, i).mul_add(gain, sum.vector(simd, i)));
            }
        }
    }
}
