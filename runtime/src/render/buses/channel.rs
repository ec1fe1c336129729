use patchcue_nodes::prelude::*;

use super::effect::Effect;
use crate::Level;
use crate::bank::{BusDesign, DistanceSend, DuckDesign};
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
    /// What other channels have added, and after rendering, its output: one for each pair of speakers.
    pub sum: Box<[Stereo]>,
    pub has_input: bool,
    pub bus: usize,
    pub parent: Option<usize>,
    pub gain: Fader,
    pub sends: Vec<(usize, Fader)>,
    /// None, or a copy of its effect for each pair.
    pub effects: Vec<Effect>,
    pub distance_send: Option<DistanceSend>,
    pub ducks: Vec<Duck>,
    /// The channel and the duck of each that it presses.
    pub presses: Vec<(usize, usize)>,
    pub peak: f32,
    /// Its peak as it would be without the player's volumes, where that differs. Ducking listens to it.
    pub unfaded_peak: Option<f32>,
    pub meter: f32,
}

impl Channel {
    pub fn new(design: &BusDesign, bus: usize, pairs: usize, level: Level) -> Self {
        let duck = |&design| Duck { design, level: Line::flat(1.0), until: 0 };
        let effect =
            |pair| design.effect.clone().map(|(plan, values)| Effect::new(plan, values, pair as u64, level));
        Self {
            sum: vec![Stereo::default(); pairs].into(),
            has_input: false,
            bus,
            parent: design.parent,
            gain: Fader::flat(design.gain),
            sends: design.sends.iter().map(|&(to, gain)| (to, Fader::flat(gain))).collect(),
            effects: (0..pairs).filter_map(effect).collect(),
            distance_send: design.distance_send,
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
        for (effect, old) in self.effects.iter_mut().zip(&mut old.effects) {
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
        for (channel, sum) in self.sum.as_flattened_mut().iter_mut().enumerate() {
            let Some(voices) = input.block(channel / 2, channel % 2) else { continue };
            self.has_input = true;
            for (i, voices) in voices.as_chunks().0.iter().enumerate() {
                sum.set(i, sum.vector(simd, i) + Vector::load_array_ref(simd, voices));
            }
        }
        let mut is_ringing = false;
        let is_surround = self.sum.len() > 1;
        for (effect, sum) in self.effects.iter_mut().zip(&mut self.sum) {
            let has_input = self.has_input && !(is_surround && *sum == Stereo::default());
            is_ringing |= effect.render(simd, sum, has_input, input.onward_gain, context);
        }
        for duck in &mut self.ducks {
            duck.recover(now, &context.timing);
        }
        let mut last_gain = 0.0;
        for i in 0..VECTORS {
            let mut gain = self.gain.vector(simd, now, i);
            for duck in &self.ducks {
                gain *= duck.level.vector(simd, now, i);
            }
            for sum in self.sum.as_flattened_mut() {
                sum.set(i, sum.vector(simd, i) * gain);
            }
            last_gain = gain[LANES - 1];
        }
        self.peak = self.sum_peak(simd);
        self.unfaded_peak = self.unfaded_peak.map(|from_children| self.peak.max(from_children * last_gain));
        if !input.fader.is_unity(now) {
            self.unfaded_peak.get_or_insert(self.peak);
            for sum in self.sum.as_flattened_mut() {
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
        let mut peak = 0.0f32;
        for block in self.sum.as_flattened() {
            peak = peak.max(block.peak(simd));
        }
        peak
    }

    /// The mixer's gain for it on a frame, ducking included.
    pub fn gain_at(&self, frame: u64) -> f32 {
        self.ducks.iter().fold(self.gain.at(frame), |gain, duck| gain * duck.level.at(frame))
    }

    /// Adds another channel's output, through a send's fader if there is one.
    #[inline(always)]
    pub fn receive<S: Simd>(&mut self, simd: S, from: &[Stereo], fader: Option<&Fader>, now: u64) {
        self.has_input = true;
        for i in 0..VECTORS {
            let gain =
                if let Some(fader) = fader { fader.vector(simd, now, i) } else { Vector::splat(simd, 1.0) };
            for (sum, from) in self.sum.as_flattened_mut().iter_mut().zip(from.as_flattened()) {
                sum.set(i, from.vector(simd, i).mul_add(gain, sum.vector(simd, i)));
            }
        }
    }
}
