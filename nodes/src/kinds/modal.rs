//! A struck or rubbed object, as the sum of its modes of vibration.

use crate::prelude::*;

choices! {
    /// What the object is made of, in a shape that is typical of it.
    pub enum Material { Wood, Metal, Glass, Stone, Membrane }
}

fields! {
    /// A sound that rubs, scrapes or shakes the object.
    INPUT = Field::audio("input");
    /// A plank, a plate, a goblet, a block or a drum head.
    MATERIAL = Field::choice::<Material>("material");
    /// The lowest mode, at a `size` of 1. It retunes what still rings.
    FREQUENCY = Field::hertz("frequency", 440.0).log_slider(40.0, 8000.0);
    /// Twice the size is an octave lower, and rings twice as long.
    SIZE = Field::signal("size", 1.0).range(0.05, 20.0).log_slider(0.25, 4.0);
    /// 0.5 is natural for the material. Each 0.125 more halves the time that it rings.
    DAMPING = Field::fraction("damping", 0.5);
    /// What hits it, from felt to steel. Harder is brighter, and so is a higher velocity.
    HARDNESS = Field::fraction("hardness", 0.6);
    /// How much the balance of the modes differs from strike to strike, as each lands on a new spot.
    VARIATION = Field::fraction("variation", 0.4).once();
    /// The force of a strike. At 0 only `input` is heard.
    STRIKE = Field::gain("strike", 1.0).once();
    /// Strikes it. What still rings goes on.
    TRIGGER = Field::trigger("trigger");
    /// The level.
    GAIN = Field::level();
}

/// The `Modal` kind.
pub static KIND: Kind = Kind::new::<Modal>("Modal", Category::Source, FIELDS).doc(
    "An object of wood, metal, glass, stone or skin that rings. A trigger strikes it, and a sound can rub it.",
);

/// The root of the summed squares of the partials' amplitudes.
const LEVEL: f32 = 0.2;
const LONGEST_SECONDS: f32 = 30.0;
/// How much softer a strike of no velocity is than a full one.
const SOFTENING: f32 = 0.3;

/// The modes of a shape, and how a material loses their energy.
struct Body {
    ratios: [f32; LANES],
    /// The time in which the lowest mode falls by 60 dB.
    seconds: f32,
    /// How much faster a mode dies for each further multiple of the lowest frequency.
    loss: f32,
}

impl Body {
    /// The time in which the lowest mode falls by 60 dB.
    fn ring_seconds(&self, size: f32, damping: f32) -> f32 {
        (self.seconds * size * libm::exp2f(4.0 - 8.0 * damping)).min(LONGEST_SECONDS)
    }
}

impl Material {
    #[rustfmt::skip]
    const fn body(self) -> &'static Body {
        match self {
            // A free bar bends at 1, 2.756, 5.404 and so on; between those it twists, and bends edgewise.
            Self::Wood => &Body { seconds: 0.2, loss: 0.55, ratios: [
                1.0, 2.13, 2.756, 3.37, 4.31, 5.404, 6.6, 7.9, 8.933, 10.2, 11.7, 13.34, 14.9, 16.6, 18.64, 21.3,
            ] },
            // A free disc. No real one is quite round, so modes split into pairs that beat.
            Self::Metal => &Body { seconds: 2.5, loss: 0.12, ratios: [
                1.0, 1.006, 1.73, 2.328, 2.341, 3.91, 4.11, 6.3, 6.71, 7.34, 10.07, 11.4, 13.92, 15.97, 18.24, 21.19,
            ] },
            // The rim of a goblet, in close pairs.
            Self::Glass => &Body { seconds: 1.2, loss: 0.35, ratios: [
                1.0, 1.003, 2.32, 2.329, 4.25, 4.268, 6.63, 6.66, 9.38, 9.42, 12.5, 12.56, 16.0, 16.07, 19.8, 19.9,
            ] },
            // A solid vibrates in three dimensions, so its modes crowd together.
            Self::Stone => &Body { seconds: 0.09, loss: 0.3, ratios: [
                1.0, 1.29, 1.52, 1.71, 1.97, 2.21, 2.38, 2.69, 2.94, 3.27, 3.61, 4.03, 4.52, 5.11, 5.83, 6.71,
            ] },
            // The zeros of the Bessel functions.
            Self::Membrane => &Body { seconds: 0.6, loss: 0.9, ratios: [
                1.0, 1.593, 2.136, 2.295, 2.653, 2.917, 3.155, 3.5, 3.598, 3.647, 4.059, 4.132, 4.23, 4.601, 4.61, 4.832,
            ] },
        }
    }
}

/// The inputs that decide what an object sounds like; see the fields of the same names.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
pub struct Object {
    pub material: Material,
    pub frequency: f32,
    pub size: f32,
    pub damping: f32,
    pub hardness: f32,
}

/// One mode of an object.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Partial {
    /// Its frequency.
    pub hertz: f32,
    /// Its amplitude after a full strike with no variation.
    pub amplitude: f32,
    /// The time in which it falls by 60 dB.
    pub seconds: f32,
    /// It starts by falling. Neighbours move opposite ways, or a strike would be one tall spike.
    pub is_inverted: bool,
}

impl Object {
    /// Its modes, from the lowest up.
    pub fn partials(&self) -> [Partial; LANES] {
        let body = self.material.body();
        let seconds = body.ring_seconds(self.size, self.damping);
        // A mallet stays in contact for a while, and so cannot excite what is much faster.
        let corner = libm::exp2f(6.0 * self.hardness - 1.5);
        let levels = body.ratios.map(|ratio| 1.0 / (corner * corner + ratio * ratio));
        let scale = LEVEL / levels.iter().map(|level| level * level).sum::<f32>().sqrt();
        let mut is_inverted = [false; LANES];
        for mode in 1..LANES {
            // The two halves of a split mode start together.
            is_inverted[mode] = is_inverted[mode - 1] ^ (body.ratios[mode] > 1.01 * body.ratios[mode - 1]);
        }
        std::array::from_fn(|mode| Partial {
            is_inverted: is_inverted[mode],
            hertz: self.frequency / self.size * body.ratios[mode],
            amplitude: levels[mode] * scale,
            seconds: seconds / (1.0 + body.loss * (body.ratios[mode] - 1.0)),
        })
    }
}

struct Modal {
    material: Material,
    most_gain: f32,
    has_input: bool,
}

#[derive(Clone, Copy, Default)]
struct Modes {
    tuning: Tuning,
    amplitudes: [f32; LANES],
    /// What `input` is scaled by.
    coupling: f32,
}

#[derive(Clone, Copy, Default)]
struct State {
    resonators: Resonators,
    modes: Cached<(Object, f32), Modes>,
    is_ringing: bool,
    exciter: Exciter,
    softening: f32,
    variation: f32,
}

impl Modes {
    #[inline(always)]
    fn new<S: Simd>(simd: S, object: &Object, dt: f32) -> Self {
        let partials = object.partials();
        let [hertz, seconds] = [partials.map(|mode| mode.hertz), partials.map(|mode| mode.seconds)];
        let nepers = Vector::splat(simd, NEPERS_IN_60_DB * dt) / Vector::load_array(simd, seconds);
        Self {
            tuning: Tuning::new(Vector::load_array(simd, hertz) * dt, nepers),
            amplitudes: partials.map(|mode| if mode.is_inverted { -mode.amplitude } else { mode.amplitude }),
            coupling: Exciter::coupling(seconds[0], dt),
        }
    }
}

impl Kernel for Modal {
    type State = State;
    const SPARE_BLOCKS: usize = 2;

    fn new(setup: &Setup) -> Result<Self, Problem> {
        Ok(Self {
            material: setup.choice(MATERIAL),
            most_gain: setup.most_gain(GAIN),
            has_input: setup.bounds(INPUT) != Bounds::ZERO,
        })
    }

    fn gain(&self, setup: &Setup, field: Field) -> f32 {
        if field != INPUT {
            return setup.assumed_gain(field);
        }
        let seconds =
            self.material.body().ring_seconds(setup.bounds(SIZE).usual_peak(), setup.bounds(DAMPING).min);
        Exciter::resonant_gain(seconds) * LEVEL * self.most_gain
    }

    fn recall(&self, _: &Setup) -> Recall {
        if self.has_input { Recall::Long } else { Recall::None }
    }

    fn calm_seconds(&self, state: &State) -> f32 {
        if self.has_input { state.exciter.calm_seconds() } else { f32::INFINITY }
    }

    #[inline(always)]
    fn render<S: Simd>(&self, simd: S, state: &mut State, io: &mut Io) -> Life {
        let input = io.input(INPUT);
        let trigger = io.input(TRIGGER);
        let gain = io.input(GAIN);
        let mut fading = None;
        if self.has_input {
            let seconds =
                self.material.body().ring_seconds(io.input(SIZE).frame(0), io.input(DAMPING).frame(0));
            fading = state.exciter.follow(simd, io, &input, &trigger, seconds);
        }
        let input = if fading.is_some() { input.replaced(0.0) } else { input };
        let life = input.life.or(trigger.life).and(gain.life);
        let is_driven = trigger.next_trigger(0).is_some() || !input.is_zero();
        if !is_driven && !state.is_ringing {
            io.silence();
            return life;
        }

        // Inputs are read once in a block: on its last strike, so that a new note starts in tune.
        let [drive, ring] = io.spares();
        let mut frame = BLOCK / 2;
        if is_driven && let Some(strike) = state.exciter.strike(&trigger, &io.input(STRIKE), drive) {
            state.softening = SOFTENING * (1.0 - trigger.frame(strike));
            state.variation = io.input(VARIATION).frame(strike);
            frame = strike;
        }
        let object = Object {
            material: self.material,
            // A steady input waits during a leap, so the phase of what it keeps ringing must too.
            frequency: if fading.is_some_and(|part| part < 0.5) {
                0.0
            } else {
                io.input(FREQUENCY).frame(frame)
            },
            size: io.input(SIZE).frame(frame),
            damping: io.input(DAMPING).frame(frame),
            hardness: io.input(HARDNESS).frame(frame) - state.softening,
        };
        let dt = io.dt() as f32 * fading.unwrap_or(1.0);
        let modes = state.modes.get(
            (object, dt),
            #[inline(always)]
            || Modes::new(simd, &object, dt),
        );

        let mut weights = Vector::load_array_ref(simd, &modes.amplitudes);
        if is_driven {
            for i in 0..VECTORS {
                drive.set(i, input.vector(simd, i).mul_add(modes.coupling, drive.vector(simd, i)));
            }
            let spot = state.exciter.spot(io).noise(Bits::from_fn(simd, |lane| lane as u32));
            weights *= exp2(spot * (2.0 * state.variation));
            weights *= LEVEL / (weights * weights).reduce_sum().sqrt();
        }
        let note = if trigger.frame(frame) > 0.0 { frame..BLOCK } else { 0..BLOCK };
        let bend = Bend::of(io.input(FREQUENCY), Some(io.input(SIZE)), note, frame);
        *ring = Block::SILENT;
        let heard = (!gain.is_zero()).then_some(&mut *ring);
        let drive = is_driven.then_some((&*drive, weights));
        let later_gain = ring_gain(io, &gain, self.most_gain);
        let left = state.resonators.run(simd, &modes.tuning, bend.as_ref(), drive, heard, later_gain);
        state.is_ringing = is_driven || left > SILENCE;
        if !state.is_ringing {
            state.resonators = Resonators::default();
        }
        io.set_scaled(simd, 0, ring, gain);
        Tail::life(life).and(gain.life)
    }
}
