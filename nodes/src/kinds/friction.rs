//! Two surfaces that stick and slip.
//!
//! A push loads the contact until its grip fails, and the slip lets go of that load as a pulse. The
//! object's own ringing shakes the contact loose, so slips tend to come a whole number of its cycles
//! apart. That is why a creak climbs in steps, and ends as a squeal that no push can raise.

use crate::prelude::*;

fields! {
    /// How fast it is pushed. At 0 it sticks.
    SPEED = Field::fraction("speed", 1.0);
    /// Slips a second at full speed, if nothing locks them: tens tick, hundreds creak and more squeal.
    RATE = Field::signal("rate", 120.0).range(0.0, 10_000.0).log_slider(10.0, 3000.0).unit(Unit::PerSecond);
    /// How uneven the grip is, which makes the pitch wander and then break up.
    ROUGHNESS = Field::fraction("roughness", 0.3).once();
    /// The pitch at which it squeals.
    RESONANCE = Field::hertz("resonance", 1000.0).log_slider(100.0, 5000.0).once();
    /// How strongly the slips keep to `resonance`, or to a half or a third of it and so on. At 0 the pitch glides.
    LOCK = Field::fraction("lock", 0.5).once();
    /// The level.
    GAIN = Field::level();
}

/// The `Friction` kind.
pub static KIND: Kind = Kind::new::<Friction>("Friction", Category::Source, FIELDS).doc(
    "The pulses of something that sticks and slips: a creaking board, a squeaking hinge or a skidding tyre. \
     Wire it to the `input` of a `Body`.",
);

/// Half the length of a pulse, which is a raised cosine.
const HALF_SECONDS: f32 = 2.5 / REFERENCE_RATE;
/// A pulse fills one vector, and peaks on this frame of it.
const MIDDLE: f32 = (LANES / 2) as f32;

struct Friction;

#[derive(Clone, Copy, Default)]
struct State {
    /// It runs at `speed`, with a time step that `rate` scales.
    next: Countdown,
    /// What the next slip lets go of, against the usual grip.
    load: f32,
    /// The slow part of the grip's unevenness.
    drift: f32,
    draws: u64,
    /// The end of the last block's pulses.
    spill: Option<[f32; LANES]>,
}

impl State {
    /// Sticks again after a slip on `frame`. Gives the slip's height, and the part of a frame by which it is late.
    #[inline(never)]
    fn slip(&mut self, io: &Io, frame: usize, rate: f32) -> (f32, f32) {
        let read = |field: Field| io.input(field).frame(frame);
        let random = io.random();
        let roughness = read(ROUGHNESS);
        let per_second = f64::from(rate) * f64::from(read(SPEED));
        let lateness = -self.next.cycles / (per_second * io.dt()) - 1.0;
        self.draws += 3;
        let height = self.load.min(2.0) * (1.0 - 0.8 * roughness * random.unit(self.draws));

        self.drift = 0.95 * self.drift + 0.3 * random.bipolar(self.draws + 1);
        let unevenness = 0.6 * self.drift + roughness * random.bipolar(self.draws + 2);
        let grip = f64::from(libm::exp2f(roughness * unevenness));
        let load_in_cycle = per_second / f64::from(read(RESONANCE));
        let locked = (grip / load_in_cycle).round().max(1.0) * load_in_cycle;
        let load = grip + (locked - grip) * f64::from(read(LOCK));
        self.next.add_gap(load);
        self.load = load as f32;
        (height, (lateness as f32).min(1.0))
    }
}

impl Kernel for Friction {
    type State = State;

    fn new(_: &Setup) -> Result<Self, Problem> {
        Ok(Self)
    }

    #[inline(always)]
    fn render<S: Simd>(&self, simd: S, state: &mut State, io: &mut Io) -> Life {
        let speed = io.input(SPEED);
        let gain = io.input(GAIN);
        let life = gate_life(&speed, io).and(gate_life(&io.input(RATE), io)).and(gain.life);
        let rate = io.input(RATE).frame(BLOCK / 2);
        let step = io.dt() * f64::from(rate);
        let mut next = if gain.is_zero() { None } else { state.next.run(&speed, step, 0..BLOCK) };
        if next.is_none() && state.spill.is_none() {
            io.silence();
            return life;
        }

        // A pulse has the same area at every rate, and lies between frames so that a squeal is clean.
        let half_frames = HALF_SECONDS / io.dt() as f32;
        let reach = half_frames.clamp(2.0, MIDDLE - 1.0);
        let mut frames = [0.0; BLOCK + LANES];
        frames[..LANES].copy_from_slice(&state.spill.unwrap_or_default());
        while let Some(frame) = next {
            let (height, lateness) = state.slip(io, frame, rate);
            let distances = (lane_numbers(simd) + (lateness - MIDDLE)).abs();
            let root = sin_half_turns(greater(distances * (-0.5 / reach) + 0.5, 0.0));
            let sum = &mut frames[frame..][..LANES];
            (root * root * (height * half_frames / reach) + Vector::from_slice(simd, sum)).store_slice(sum);
            next = state.next.run(&speed, step, frame + 1..BLOCK);
        }
        state.spill = frames.last_chunk().copied().filter(|spill| *spill != [0.0; LANES]);
        let out = io.output(0);
        out.frames_mut().copy_from_slice(&frames[..BLOCK]);
        gain.scale(simd, out);
        Tail::life(life).and(gain.life)
    }
}
