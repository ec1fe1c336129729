//! Moving water, as a crowd of bubbles and drops.
//!
//! The ear cannot tell two bubbles of nearly one size apart. So each class of size has one decaying sine, which
//! every new bubble of that class strikes, and which takes the pitch of the loudest. A lane of a vector holds a
//! class, and so the cost is the same at any density. A drop that traps no air is a sine that dies in a few cycles.

use std::f32::consts::PI;

use super::bubbles::{MINNAERT, loss};
use crate::prelude::*;

fields! {
    /// Bubbles a second. Once they overlap, more of them are no louder.
    DENSITY = Field::signal("density", 1500.0).range(0.0, 50_000.0).log_slider(10.0, 20_000.0).unit(Unit::PerSecond);
    /// The largest bubbles, which ring at 3,260 Hz divided by this: 2 for foam, 7 for a brook, 15 for a plunge.
    RADIUS = Field::signal("radius", 7.0).range(0.3, 150.0).log_slider(1.0, 40.0).unit(Unit::Millimetres);
    /// How far above those the smallest ring. Small ones are more common, so that each octave is equally loud.
    RANGE = Field::semitones("range", 48.0).range(0.0, 72.0);
    /// How much the pitch of a bubble rises as it nears the surface.
    RISE = Field::fraction("rise", 0.3);
    /// How many of them come in bursts: 0 for a steady fizz, and 1 for lapping and splashing.
    CLUMPING = Field::fraction("clumping", 0.5);
    /// The part of the power that is in the ticks of drops, from 1.5 to 12 kHz.
    SPRAY = Field::fraction("spray", 0.2);
    /// How far apart its left and right halves are. Anything but 0 makes the output stereo.
    SPREAD = Field::fraction("spread", 0.0);
    /// The level.
    GAIN = Field::level();
}

/// The `Water` kind.
pub static KIND: Kind = Kind::new::<Water>("Water", Category::Source, FIELDS).doc(
    "A crowd of small bubbles and spray: a splash, a brook, foam or rain on a pond. It costs the same at any \
     density. Its controls move once in a block.",
);

/// The root mean square of a dense crowd.
const LEVEL: f32 = 0.15;
/// With this many births of each class in its time constant, a crowd has half of that power.
const HALF_FULL: f32 = 0.25;
/// The lanes that hold bubbles. Each of the rest holds an octave of ticks.
const BUBBLE_LANES: f32 = 13.0;
const TICK_LANES: f32 = LANES as f32 - BUBBLE_LANES;
const LOWEST_TICK_HERTZ: f32 = 1500.0;
const TICK_Q: f32 = 2.5;
/// How much rarer ticks are than bubbles that died as fast would be.
const TICK_RARITY: f32 = 2.0;
/// A strike is the cube of a uniform value, since most bubbles are deep and faint. This is its mean square.
const MEAN_STRIKE: f32 = 1.0 / 7.0;
/// The time constant in which a burst gives up its bubbles.
const BURST_SECONDS: f32 = 0.008;

/// The random draws of one vector of frames.
enum Draw {
    Birth,
    Strike,
    Pitch,
    Burst,
}

/// What the inputs make of each class of size, for one block.
struct Classes<S: Simd> {
    is_bubble: <Vector<S> as SimdBase<S>>::Mask,
    lowest_hertz: Vector<S>,
    octaves: Vector<S>,
    /// Its births in one half, for each bubble of the whole crowd.
    births: Vector<S>,
    loudest: Vector<S>,
    rise: Vector<S>,
}

impl<S: Simd> Classes<S> {
    #[inline(always)]
    fn new(simd: S, io: &Io) -> Self {
        let read = |field: Field| io.input(field).frame(BLOCK / 2);
        let lanes = lane_numbers(simd);
        let is_bubble = lanes.simd_lt(BUBBLE_LANES);
        let zero = Vector::splat(simd, 0.0);
        let octaves = is_bubble.select(zero + read(RANGE) / (12.0 * BUBBLE_LANES), zero + 1.0);
        let first = is_bubble.select(zero + MINNAERT / read(RADIUS), zero + LOWEST_TICK_HERTZ);
        let lowest_hertz = first * exp2(is_bubble.select(lanes, lanes - BUBBLE_LANES) * octaves);
        let rise = is_bubble.select(zero + read(RISE) / 3.0, zero);
        let mut classes = Self { is_bubble, lowest_hertz, octaves, births: zero, loudest: zero, rise };

        // Births go as the loss, so every class sounds for the same share of the time.
        let losses = classes.losses(lowest_hertz * exp2(octaves * 0.5));
        let total: f32 = losses.as_array()[..BUBBLE_LANES as usize].iter().sum();
        classes.births = is_bubble.select(losses, losses / TICK_RARITY) * (0.5 / total);
        // By Campbell's theorem, a class has the power `rate * amplitude² / (4 * loss)`.
        let spray = read(SPRAY);
        let shares =
            is_bubble.select(zero + (1.0 - spray) / BUBBLE_LANES, zero + spray * TICK_RARITY / TICK_LANES);
        let crowding = HALF_FULL + read(DENSITY) / total;
        classes.loudest = (shares * (4.0 / (crowding * MEAN_STRIKE))).sqrt() * LEVEL;
        classes
    }

    /// In nepers a second.
    #[inline(always)]
    fn losses(&self, hertz: Vector<S>) -> Vector<S> {
        self.is_bubble.select(loss(hertz, hertz.sqrt()), hertz * (PI / TICK_Q))
    }
}

/// One sine for each class.
#[derive(Clone, Copy, Default)]
struct Half {
    /// Each is heard as the imaginary part of a complex number that turns and shrinks.
    real: [f32; LANES],
    imaginary: [f32; LANES],
    hertz: [f32; LANES],
    losses: [f32; LANES],
    /// Hertz gained in a second.
    chirps: [f32; LANES],
    /// The bubbles that bursts have still to give up.
    pending: f32,
}

impl Half {
    /// The mean number of bubbles that the crowd has in the next `seconds`, as this half feels its bursts.
    #[inline(always)]
    fn due(&mut self, random: Random, density: f32, clumping: f32, seconds: f32) -> f32 {
        // A denser crowd has both more bursts and larger ones.
        let root = density.sqrt();
        let draw = random.unit(Draw::Burst as u64) / (root * seconds).max(1e-12);
        if draw < 1.0 {
            self.pending += 3.0 * draw * draw * root;
        }
        self.pending = self.pending.min(8.0 * root);
        let released = self.pending * (seconds / BURST_SECONDS).min(1.0);
        self.pending = flush(self.pending - released);
        (1.0 - clumping) * density * seconds + clumping * released
    }

    /// Starts new bubbles. Their signs are random, so their falling on the first frame of a vector adds no tone.
    #[inline(always)]
    fn strike<S: Simd>(&mut self, simd: S, classes: &Classes<S>, random: Random, due: f32) {
        let lanes = Bits::from_fn(simd, |lane| lane as u32);
        let chances = classes.births * due;
        let is_born = random.noise(lanes + Draw::Birth as u32 * LANES as u32).abs().simd_lt(chances);
        if !is_born.any_true() {
            return;
        }
        let depths = random.noise(lanes + Draw::Strike as u32 * LANES as u32);
        // A class that is due several gets the energy of them all.
        let strikes = depths * depths * depths * classes.loudest * greater(chances, 1.0).sqrt();
        let strikes = is_born.select(strikes, Vector::splat(simd, 0.0));
        let real = Vector::load_array_ref(simd, &self.real);
        let imaginary = Vector::load_array_ref(simd, &self.imaginary);
        let is_loudest = (strikes * strikes).simd_gt(real * real + imaginary * imaginary);
        self.real = *(real + strikes);

        let places = random.noise(lanes + Draw::Pitch as u32 * LANES as u32).abs();
        let hertz = classes.lowest_hertz * exp2(places * classes.octaves);
        let losses = classes.losses(hertz);
        let chirps = hertz * losses * classes.rise * depths.abs();
        for (old, new) in [(&mut self.hertz, hertz), (&mut self.losses, losses), (&mut self.chirps, chirps)] {
            *old = *is_loudest.select(new, Vector::load_array_ref(simd, old));
        }
    }

    /// The next vector of frames. Its state decides later pitches, so it takes no fused multiply-add.
    #[inline(always)]
    fn ring<S: Simd>(&mut self, simd: S, dt: f32) -> Vector<S> {
        let hertz = Vector::load_array_ref(simd, &self.hertz);
        let turns = lesser(hertz * dt, 0.5);
        let [cos, sin] = pole(turns, lesser(Vector::load_array_ref(simd, &self.losses) * dt, 2.0));
        let cos = Vector::load_array_ref(simd, &cos);
        let sin = Vector::load_array_ref(simd, &sin);
        let mut real = Vector::load_array_ref(simd, &self.real);
        let mut imaginary = Vector::load_array_ref(simd, &self.imaginary);
        let mut frames = [presence(turns); LANES];
        for frame in &mut frames {
            *frame *= imaginary;
            (real, imaginary) = (real * cos - imaginary * sin, real * sin + imaginary * cos);
        }
        self.real = *flushed(real);
        self.imaginary = *flushed(imaginary);
        self.hertz = *(hertz + Vector::load_array_ref(simd, &self.chirps) * (dt * LANES as f32));
        sum_of_each(frames)
    }

    /// No later frame exceeds this, until a bubble is born.
    #[inline(always)]
    fn level(&self) -> f32 {
        self.real.iter().chain(&self.imaginary).map(|part| part.abs()).sum()
    }
}

struct Water {
    is_stereo: bool,
    most_gain: f32,
}

#[derive(Clone, Copy, Default)]
struct State {
    halves: [Half; 2],
    draws: u64,
}

impl Kernel for Water {
    type State = State;
    const SPARE_BLOCKS: usize = 2;

    fn new(setup: &Setup) -> Result<Self, Problem> {
        Ok(Self { is_stereo: setup.bounds(SPREAD) != Bounds::ZERO, most_gain: setup.most_gain(GAIN) })
    }

    fn is_stereo(&self) -> bool {
        self.is_stereo
    }

    #[inline(always)]
    fn render<S: Simd>(&self, simd: S, state: &mut State, io: &mut Io) -> Life {
        let density = io.input(DENSITY);
        let gain = io.input(GAIN);
        let births = gate_life(&density, io);
        let is_ringing = || {
            let level: f32 = state.halves.iter().map(Half::level).sum();
            level * ring_gain(io, &gain, self.most_gain) > SILENCE
        };
        if gain.is_zero() || (density.is_zero() && !is_ringing()) {
            // A crowd fills up again within a few time constants.
            state.halves = Default::default();
            io.silence();
            return births.and(gain.life);
        }

        let classes = Classes::new(simd, io);
        let density = density.frame(BLOCK / 2);
        let clumping = io.input(CLUMPING).frame(BLOCK / 2);
        let dt = io.dt() as f32;
        let mut sums = io.spares::<2>();
        for (half, sum) in state.halves.iter_mut().zip(&mut sums) {
            for i in 0..VECTORS {
                state.draws += 1;
                let random = io.random().fork(state.draws);
                let due = half.due(random, density, clumping, dt * LANES as f32);
                half.strike(simd, &classes, random, due);
                sum.set(i, half.ring(simd, dt) * gain.vector(simd, i));
            }
        }
        let [far, near] = pan_gains(Vector::splat(simd, io.input(SPREAD).frame(BLOCK / 2)));
        for channel in 0..=usize::from(self.is_stereo) {
            let out = io.output(channel);
            for i in 0..VECTORS {
                out.set(i, sums[channel].vector(simd, i) * near + sums[1 - channel].vector(simd, i) * far);
            }
        }
        Tail::life(births).and(gain.life)
    }
}
