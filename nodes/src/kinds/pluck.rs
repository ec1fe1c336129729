//! A plucked string, as the sum of its partials. With no delay line to tune, its pitch and decay are
//! exact at every sample rate, and it bends freely.

use crate::prelude::*;

fields! {
    /// The pitch. It can bend while the string rings.
    FREQUENCY = Field::hertz("frequency", 220.0).log_slider(30.0, 4000.0);
    /// The time in which the fundamental falls by 60 dB.
    DECAY = Field::seconds("decay", 2.0).range(0.01, 30.0).log_slider(0.05, 10.0);
    /// How much sooner the highs die, from a steel string to a muted one.
    DAMPING = Field::fraction("damping", 0.4);
    /// Stretches the partials, from an ideal string to a thick wire.
    STIFFNESS = Field::fraction("stiffness", 0.1);
    /// What plucks it, from a thumb to a pick. Harder is brighter, and so is a higher velocity.
    HARDNESS = Field::fraction("hardness", 0.6).once();
    /// Where it is plucked: thin near the bridge at 0, hollow in the middle at 0.5.
    POSITION = Field::fraction("position", 0.18).range(0.0, 0.5).once();
    /// Stops the string and plucks it again.
    TRIGGER = Field::trigger("trigger");
    /// The level.
    GAIN = Field::level();
}

/// The `Pluck` kind.
pub static KIND: Kind = Kind::new::<Pluck>("Pluck", Category::Source, FIELDS)
    .doc("A plucked string: a harp, a guitar, a bowstring or a cable.");

const BANKS: usize = 4;
const PARTIALS: f32 = (BANKS * LANES) as f32;
/// The root of the summed squares of the partials' amplitudes.
const LEVEL: f32 = 0.25;

struct Pluck {
    most_gain: f32,
}

#[derive(Clone, Copy, Default)]
struct State {
    banks: [Resonators; BANKS],
    tunings: Cached<[f32; 5], [Tuning; BANKS]>,
    is_ringing: bool,
    declick: Declick,
}

/// The numbers of the partials in one bank, from 1.
#[inline(always)]
fn numbers<S: Simd>(simd: S, bank: usize) -> Vector<S> {
    lane_numbers(simd) + (bank * LANES + 1) as f32
}

#[inline(always)]
fn tune<S: Simd>(simd: S, [frequency, decay, damping, stiffness, dt]: [f32; 5]) -> [Tuning; BANKS] {
    let inharmonicity = 0.01 * stiffness * stiffness;
    // Friction inside the string grows with the square of frequency.
    let friction = 4e-5 * damping.powi(3) * frequency * frequency;
    let mut tunings = [Tuning::default(); BANKS];
    for (bank, tuning) in tunings.iter_mut().enumerate() {
        let n = numbers(simd, bank);
        let ratios = n * ((n * n * inharmonicity + 1.0) / (1.0 + inharmonicity)).sqrt();
        let nepers = (ratios * ratios - 1.0) * friction + (n * 0.1 + 0.9) * (NEPERS_IN_60_DB / decay);
        *tuning = Tuning::new(ratios * (frequency * dt), nepers * dt);
    }
    tunings
}

/// The force on the bridge: `sin(π n position) / n`, rounded off by the width of what plucks.
#[inline(always)]
fn amplitudes<S: Simd>(simd: S, hardness: f32, position: f32, velocity: f32) -> [Vector<S>; BANKS] {
    let width = libm::exp2f(-6.0 * (hardness - 0.3 * (1.0 - velocity)) - 0.5);
    let mut banks = [Vector::splat(simd, 0.0); BANKS];
    let mut power = 0.0;
    for (bank, amplitudes) in banks.iter_mut().enumerate() {
        let n = numbers(simd, bank);
        let taper = ((-n + (PARTIALS + 1.0)) * (1.0 / LANES as f32)).min(1.0);
        *amplitudes =
            sin_turns(n * (0.5 * position.max(0.02))) * taper / (n * (n * n * (width * width) + 1.0));
        power += (*amplitudes * *amplitudes).reduce_sum();
    }
    for amplitudes in &mut banks {
        *amplitudes *= velocity * LEVEL / power.sqrt();
    }
    banks
}

impl Kernel for Pluck {
    type State = State;

    fn new(setup: &Setup) -> Result<Self, Problem> {
        Ok(Self { most_gain: setup.most_gain(GAIN) })
    }

    #[inline(always)]
    fn render<S: Simd>(&self, simd: S, state: &mut State, io: &mut Io) -> Life {
        let trigger = io.input(TRIGGER);
        let gain = io.input(GAIN);
        let life = trigger.life.and(gain.life);
        let mut next = trigger.next_trigger(0);
        if next.is_none() && !state.is_ringing {
            io.silence();
            return life;
        }

        // One pass for what rings already, and one for each pluck.
        let mut wave = Block::SILENT;
        let later_gain = ring_gain(io, &gain, self.most_gain);
        let mut pluck = None;
        if !state.is_ringing {
            pluck = next;
            next = next.and_then(|frame| trigger.next_trigger(frame + 1));
        }
        loop {
            let (start, end) = (pluck.unwrap_or(0), next.unwrap_or(BLOCK));
            let read = |field: Field| io.input(field).frame((start + end) / 2);
            let key = [read(FREQUENCY), read(DECAY), read(DAMPING), read(STIFFNESS), io.dt() as f32];
            let tunings = state.tunings.get(
                key,
                #[inline(always)]
                || tune(simd, key),
            );
            let mut impulse = Block::SILENT;
            let mut weights = None;
            if pluck.is_some() {
                let [hardness, position] = [HARDNESS, POSITION].map(|field| io.input(field).frame(start));
                weights = Some(amplitudes(simd, hardness, position, trigger.frame(start)));
                impulse.frames_mut()[start] = 1.0;
                state.banks = Default::default();
                state.declick.jump(wave.frames()[start]);
            }

            let bend = Bend::of(io.input(FREQUENCY), None, start..end, (start + end) / 2);
            let mut stretch = Block::SILENT;
            let mut left = 0.0;
            for (bank, (resonators, tuning)) in state.banks.iter_mut().zip(tunings).enumerate() {
                let drive = weights.as_ref().map(|weights| (&impulse, weights[bank]));
                left += resonators.run(
                    simd,
                    tuning,
                    bend.as_ref(),
                    drive,
                    (!gain.is_zero()).then_some(&mut stretch),
                    later_gain,
                );
            }
            state.is_ringing = left > SILENCE || state.declick.life() != Life::Finished;
            wave.frames_mut()[start..].copy_from_slice(&stretch.frames()[start..]);
            state.declick.apply(&mut wave.frames_mut()[start..end], io.dt());
            let Some(frame) = next else { break };
            pluck = next;
            next = trigger.next_trigger(frame + 1);
        }
        io.set_scaled(simd, 0, &wave, gain);
        Tail::life(life).and(gain.life)
    }
}
