//! The statistics of an object's modes, and a draw of those that stand out.
//!
//! They are spaced as a beam's are, evenly in the root of their frequency, and each is moved at random.

use std::f32::consts::LOG2_10;

use crate::prelude::*;

/// The root of the summed squares of the modes' amplitudes.
pub const LEVEL: f32 = 0.2;
/// The most modes that stand out.
pub const MOST_MODES: usize = 64;
pub const BANKS: usize = MOST_MODES / LANES;
/// The humps in an octave, of each wave that makes up the ripple. They never fall into step.
const RIPPLES: [f32; 3] = [0.43, 0.79, 1.27];

/// The inputs that decide what an object sounds like; see the fields of the same names. Its size is worked in.
#[derive(Clone, Copy, PartialEq)]
pub struct Object {
    pub lowest: f32,
    pub highest: f32,
    pub peak: f32,
    pub rolloff: f32,
    pub ripple: f32,
    pub decay: f32,
    pub damping: f32,
    pub linger: f32,
    pub modes: usize,
    pub shape: u32,
}

/// How an object sounds around some frequencies.
pub struct Response<S: Simd> {
    /// The power in an octave, but for a common factor.
    pub powers: Vector<S>,
    /// Nepers a second.
    pub losses: Vector<S>,
    /// How many octaves each is above the peak; 0 if it is not.
    pub treble: Vector<S>,
}

/// Sixteen modes.
#[derive(Clone, Copy, Default)]
pub struct Bank {
    pub tuning: Tuning,
    /// After a full strike.
    pub amplitudes: [f32; LANES],
    pub treble: [f32; LANES],
}

impl Object {
    /// Its response at `hertz`, averaged over so many octaves.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    #[cfg_attr(target_family = "wasm", inline(never))]
    pub fn response<S: Simd>(&self, hertz: Vector<S>, averaged_octaves: f32) -> Response<S> {
        let random = Random::new(self.shape.into());
        let octaves = log2(hertz * (1.0 / self.peak));
        let treble = greater(octaves, 0.0);
        let mut level = (octaves - treble) * 2.0 - treble * (self.rolloff * (LOG2_10 / 10.0));
        for (wave, humps) in (0..).zip(RIPPLES) {
            let depth = (1.0 - (humps * averaged_octaves).powi(2)).max(0.0);
            level += sin_turns(octaves * humps + random.unit(wave)) * (2.0 * self.ripple * depth);
        }
        let losses = exp2(treble * self.damping) * (NEPERS_IN_60_DB / self.decay);
        Response { powers: exp2(greater(level, -60.0)), losses, treble }
    }

    /// Its modes, tuned to a time step.
    #[inline(always)]
    pub fn banks<S: Simd>(&self, simd: S, dt: f32) -> [Bank; BANKS] {
        let random = Random::new(self.shape.into());
        let root_step = (self.highest.sqrt() - self.lowest.sqrt()) / self.modes as f32;
        let zero = Vector::splat(simd, 0.0);
        let mut banks = [Bank::default(); BANKS];
        let used = &mut banks[..self.modes.div_ceil(LANES)];
        let mut total_power = 0.0;
        for (index, bank) in used.iter_mut().enumerate() {
            let mut draws = [zero; 3];
            for (label, draw) in draws.iter_mut().enumerate() {
                let first = (3 * (index + 1) + label) * LANES;
                *draw = random.noise(Bits::from_fn(simd, |lane| (first + lane) as u32));
            }
            let [place, loudness, life] = draws;
            let numbers = lane_numbers(simd) + (index * LANES) as f32;
            let roots = (numbers + place * lesser(numbers, 0.45)) * root_step + self.lowest.sqrt();
            let response = self.response(roots * roots, 0.0);
            // A higher mode stands for less of an octave.
            let powers = response.powers * exp2(loudness.abs() * 5.0) / roots;
            let powers = numbers.simd_lt(self.modes as f32).select(powers, zero);
            total_power += powers.reduce_sum();
            *bank = Bank {
                tuning: Tuning::new(roots * roots * dt, response.losses * exp2(life * 0.6) * dt),
                amplitudes: *powers.sqrt().copysign(loudness),
                treble: *response.treble,
            };
        }
        for bank in used {
            bank.amplitudes =
                *(Vector::load_array_ref(simd, &bank.amplitudes) * (LEVEL / total_power.sqrt()));
        }
        banks
    }
}
