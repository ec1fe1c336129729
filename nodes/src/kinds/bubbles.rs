//! Bubbles in water, after van den Doel, "Physically based models for liquid sounds" (2005).

use std::f32::consts::LOG2_E;
use std::ops::{Add, Mul};

use crate::prelude::*;

fields! {
    /// Sets the pitch: 3,260 Hz divided by this. A drip traps about 2 mm, a gulp 10 or more.
    RADIUS = Field::signal("radius", 4.0).range(0.15, 150.0).log_slider(0.5, 40.0).unit(Unit::Millimetres).once();
    /// The most that a bubble's pitch differs, up or down. Larger bubbles are louder.
    SCATTER = Field::semitones("scatter", 4.0).range(0.0, 48.0).slider(0.0, 24.0).once();
    /// How much the pitch rises as a bubble nears the surface.
    RISE = Field::fraction("rise", 0.3).once();
    /// Bubbles a second, at random times and depths. A denser stream is hardly a louder one.
    DENSITY = Field::signal("density", 0.0).range(0.0, 20_000.0).log_slider(0.5, 2000.0).unit(Unit::PerSecond);
    /// How far bubbles are panned at random. Anything but 0 makes the output stereo.
    SPREAD = Field::fraction("spread", 0.0).once();
    /// Makes one bubble, besides those of the stream.
    TRIGGER = Field::trigger("trigger");
    /// The level.
    GAIN = Field::level();
}

/// The `Bubbles` kind.
pub static KIND: Kind = Kind::new::<Bubbles>("Bubbles", Category::Source, FIELDS)
    .doc("Bubbles of air that ring in water: one drip, a boiling pot or a gurgle. For a splash or a stream, see `Water`.");

const MAX_BUBBLES: usize = 56;
/// A stream leaves this many places free for triggers.
const RESERVED: usize = 8;
/// Minnaert's resonance of air in water, in hertz times millimetres.
pub(super) const MINNAERT: f32 = 3260.0;
const LEVEL: f32 = 0.5;
/// A bubble lasts about this many of its time constants.
const LIFE_NEPERS: f32 = 8.0;

/// However much less later nodes leave of a bubble, it is rendered as far as this gain would need.
const LEAST_GAIN: f32 = 0.25;

/// The random draws of one bubble.
enum Draw {
    Wait,
    Depth,
    Pitch,
    Pan,
}

/// What heat and radiation take from a bubble, in nepers a second. It serves a number or a vector,
/// so it is given the square `root` of `hertz`.
#[inline(always)]
pub(super) fn loss<T: Mul<Output = T> + Mul<f32, Output = T> + Add<f32, Output = T>>(hertz: T, root: T) -> T {
    hertz * (root * 0.0014 + 0.043)
}

#[derive(Clone, Copy, Default)]
struct Bubble {
    /// Seconds from its birth to the first frame of the block.
    age: f32,
    hertz: f32,
    /// Half of the hertz that it gains in a second.
    chirp: f32,
    /// Halvings of its level in a second.
    fall: f32,
    gains: [f32; 2],
    /// The base-2 logarithm of its level at birth.
    octaves: f32,
}

impl Bubble {
    #[inline(always)]
    fn new<S: Simd>(simd: S, io: &Io, random: Random, onset: f32, velocity: f32) -> Self {
        let read = |field: Field| io.input(field).frame(onset as usize % BLOCK);
        let octaves = read(SCATTER) / 12.0 * random.bipolar(Draw::Pitch as u64);
        let ratio = exp2(Vector::splat(simd, octaves))[0];
        let hertz = MINNAERT / read(RADIUS) * ratio;
        let loss = loss(hertz, hertz.sqrt());
        let level = LEVEL * velocity / ratio.sqrt().max(0.7);
        let [left, right] = pan_gains(Vector::splat(simd, read(SPREAD) * random.bipolar(Draw::Pan as u64)));
        Self {
            age: -onset * io.dt() as f32,
            hertz,
            chirp: hertz * loss * read(RISE) / 6.0,
            fall: loss * LOG2_E,
            gains: [level * left[0], level * right[0]],
            octaves: libm::log2f(level),
        }
    }

    /// The age at which it has fallen to `faintest`.
    #[inline(always)]
    fn life_seconds(&self, faintest: f32) -> f32 {
        (self.octaves - faintest) / self.fall
    }

    /// Adds this block's part of the bubble to one channel or two, up to the age `end`.
    #[inline(always)]
    fn render<S: Simd>(&self, simd: S, dt: f32, end: f32, left: &mut Block, mut right: Option<&mut Block>) {
        let stride = dt * LANES as f32;
        let first = (-self.age / stride) as usize;
        let last = (((end - self.age) / stride) as usize).min(VECTORS - 1);
        let mut age = (lane_numbers(simd) + (first * LANES) as f32) * dt + self.age;
        // From one vector to the next the wave turns and shrinks by `leap`, which itself turns as the pitch rises.
        let mut wave = phasor((age * self.chirp + self.hertz) * age, lesser(age * -self.fall, 20.0));
        let mut leap = phasor(
            (age.mul_add(2.0, stride) * self.chirp + self.hertz) * stride,
            Vector::splat(simd, (-self.fall * stride).max(-12.0)),
        );
        let rise = phasor(Vector::splat(simd, 2.0 * self.chirp * stride * stride), Vector::splat(simd, 0.0));
        // It swells over its first cycle, and fades as it nears half the sample rate.
        let presence_at = |risen: f32| 50.0 * (0.5 - (self.hertz + 2.0 * risen) * dt);
        let is_full =
            self.age * self.hertz >= 1.0 && presence_at((self.age + dt * BLOCK as f32) * self.chirp) >= 1.0;
        for i in first..last + 1 {
            let mut heard = wave[1];
            if !is_full {
                let risen = age * self.chirp;
                let swell = greater(age, 0.0) * (risen + self.hertz);
                heard *=
                    lesser(greater(lesser(swell, risen.mul_add(-100.0 * dt, presence_at(0.0))), 0.0), 1.0);
                age += stride;
            }
            left.set(i, heard.mul_add(self.gains[0], left.vector(simd, i)));
            if let Some(right) = &mut right {
                right.set(i, heard.mul_add(self.gains[1], right.vector(simd, i)));
            }
            wave = times(wave, leap);
            leap = times(leap, rise);
        }
    }
}

/// The complex number at an angle of `turns`, whose magnitude is two to the power of `octaves`.
#[cfg_attr(not(target_family = "wasm"), inline(always))]
#[cfg_attr(target_family = "wasm", inline(never))]
fn phasor<S: Simd>(turns: Vector<S>, octaves: Vector<S>) -> [Vector<S>; 2] {
    let half_turns = wrap_turns(turns) * 2.0;
    let magnitude = exp2(octaves);
    [sin_half_turns(-half_turns.abs() + 0.5) * magnitude, sin_half_turns(half_turns) * magnitude]
}

struct Bubbles {
    channels: usize,
    most_gain: f32,
}

#[derive(Clone, Copy)]
struct State {
    bubbles: [Bubble; MAX_BUBBLES],
    count: usize,
    /// How many have been triggered.
    triggered: u64,
    /// The number of the stream's next bubble.
    streamed: u64,
    /// The integral of `density` that is still to pass before that one.
    wait: f32,
}

impl Default for State {
    fn default() -> Self {
        Self { bubbles: [Bubble::default(); _], count: 0, triggered: 0, streamed: 0, wait: 0.0 }
    }
}

impl State {
    /// Starts this block's bubbles: the triggered ones, then those of the stream.
    #[inline(always)]
    fn spawn<S: Simd>(&mut self, simd: S, io: &Io) {
        let trigger = io.input(TRIGGER);
        let density = io.input(DENSITY);
        let seconds = io.block_seconds();
        let hertz = MINNAERT / io.input(RADIUS).frame(0);
        let loss = loss(hertz, hertz.sqrt());
        // Places are freed between blocks. More bubbles than they can hold would bunch at each start.
        let most = (MAX_BUBBLES - RESERVED) as f32 * seconds / (LIFE_NEPERS / loss + seconds) * 0.85;
        let due = ((density.sum(BLOCK) * io.dt()) as f32).min(most);
        // So many overlap, in time constants.
        let thinning = 1.0 / (due / seconds / loss).max(1.0).sqrt();
        let mut next = trigger.next_trigger(0);
        loop {
            let (random, onset, velocity, room) = if let Some(frame) = next {
                next = trigger.next_trigger(frame + 1);
                self.triggered += 1;
                (io.random().fork(!self.triggered), frame as f32, trigger.frame(frame), MAX_BUBBLES)
            } else if self.wait < due {
                let random = io.random().fork(self.streamed);
                let onset = self.wait / due * BLOCK as f32;
                self.streamed += 1;
                self.wait += interval(io.random().fork(self.streamed));
                let depth = random.unit(Draw::Depth as u64);
                (random, onset, (0.1 + 0.9 * depth * depth) * thinning, MAX_BUBBLES - RESERVED)
            } else {
                break;
            };
            if self.count < room {
                self.bubbles[self.count] = Bubble::new(simd, io, random, onset, velocity);
                self.count += 1;
            }
        }
        self.wait -= due;
    }
}

/// The gap before a bubble of a Poisson stream of one a second.
#[inline(always)]
fn interval(random: Random) -> f32 {
    -libm::logf(1.0 - random.unit(Draw::Wait as u64))
}

impl Kernel for Bubbles {
    type State = State;
    const SPARE_BLOCKS: usize = 2;

    fn new(setup: &Setup) -> Result<Self, Problem> {
        Ok(Self {
            channels: 1 + usize::from(setup.bounds(SPREAD) != Bounds::ZERO),
            most_gain: setup.most_gain(GAIN),
        })
    }

    fn is_stereo(&self) -> bool {
        self.channels == 2
    }

    #[inline(always)]
    fn render<S: Simd>(&self, simd: S, state: &mut State, io: &mut Io) -> Life {
        if io.is_first_block() {
            state.wait = interval(io.random().fork(0));
        }
        let gain = io.input(GAIN);
        let life = io.input(TRIGGER).life.or(io.input(DENSITY).life).and(gain.life);
        // A stream that is turned off can wait, but a virtual voice may come back while a bubble rings.
        if !gain.is_zero() || !io.is_heard() {
            state.spawn(simd, io);
        }
        if state.count == 0 {
            io.silence();
            return life;
        }
        let mut sums = io.spares::<2>();
        for sum in &mut sums[..self.channels] {
            **sum = Block::SILENT;
        }
        let later_gain = ring_gain(io, &gain, self.most_gain);
        let faintest = libm::log2f(SILENCE / later_gain.max(LEAST_GAIN));
        // A faint bubble keeps its place as long as a loud one would, so a level cannot change which find room.
        let last_halving = libm::log2f(LEVEL * later_gain.max(1.0) / SILENCE);
        for index in 0..std::mem::take(&mut state.count) {
            let mut bubble = state.bubbles[index];
            let end = bubble.life_seconds(faintest);
            if !gain.is_zero() && bubble.age < end {
                let [left, right] = &mut sums;
                bubble.render(simd, io.dt() as f32, end, left, self.is_stereo().then_some(right));
            }
            bubble.age += io.block_seconds();
            if bubble.age * bubble.fall < last_halving {
                state.bubbles[state.count] = bubble;
                state.count += 1;
            }
        }
        for (channel, sum) in sums[..self.channels].iter().enumerate() {
            io.set_scaled(simd, channel, sum, gain);
        }
        Tail::life(life).and(gain.life)
    }
}
