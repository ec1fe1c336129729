//! A bank of decaying sines, each listed by hand.

use std::f32::consts::LOG2_10;

use crate::prelude::*;

const FREQUENCY: Field = Field::hertz("frequency", 880.0).doc("Its pitch, at a `size` of 1.");
const DECAY: Field = Field::seconds("decay", 0.5)
    .range(0.0, 60.0)
    .log_slider(0.005, 10.0)
    .doc("The time in which it falls by 60 dB.");
const LEVEL: Field = Field::decibels("level", -18.0)
    .range(-120.0, 24.0)
    .slider(-60.0, 0.0)
    .once()
    .doc("Its level as it starts.");
const DELAY: Field = Field::seconds("delay", 0.05)
    .range(0.0, 60.0)
    .log_slider(0.001, 2.0)
    .once()
    .doc("How long after the strike it starts.");

const MODE_KINDS: &[ItemKind] = &[
    ItemKind { name: "Mode", doc: kept("Rings from the strike."), fields: &[FREQUENCY, DECAY, LEVEL] },
    ItemKind {
        name: "Late",
        doc: kept("Starts after the strike, as a bounce or a rattle does."),
        fields: &[FREQUENCY, DECAY, LEVEL, DELAY],
    },
];

fields! {
    /// Up to 64 modes, in any order.
    MODES = Field::new("modes", Form::Items(MODE_KINDS));
    /// Twice the size is an octave lower. It retunes what still rings.
    SIZE = Field::signal("size", 1.0).range(0.05, 20.0).log_slider(0.25, 4.0);
    /// Multiplies every decay and delay, and the attack.
    STRETCH = Field::stretch();
    /// The time in which each mode swells to 95%. At 0 it starts with a click, which spreads far below its pitch.
    ATTACK = Field::seconds("attack", 0.0).range(0.0, 10.0).log_slider(0.0002, 0.1);
    /// How much the balance of the modes differs from strike to strike: at 1, by up to 12 dB.
    VARIATION = Field::fraction("variation", 0.0).once();
    /// Strikes it. What still rings goes on. The late modes of at most 16 strikes wait at once.
    TRIGGER = Field::trigger("trigger");
    /// The level.
    GAIN = Field::level();
}

/// The `Modes` kind.
pub static KIND: Kind = Kind::new::<Modes>("Modes", Category::Source, FIELDS)
    .doc("Any object that rings, as a list of its modes: a bell, a blade or a pot. A trigger strikes it.");

/// The most modes in one node.
pub const MAX_MODES: usize = 64;
const MAX_WAITING: usize = 16;
/// How many time constants there are in an `attack`.
pub const NEPERS_IN_ATTACK: f32 = 3.0;

/// The ports of one mode.
struct Mode {
    frequency: Port,
    decay: Port,
    level: Port,
    delay: Option<Port>,
}

struct Modes {
    modes: Vec<Mode>,
    most_gain: f32,
}

/// Sixteen modes, with a lane for each.
#[derive(Clone, Copy, Default)]
struct Bank {
    /// The modes, and for an attack their opposites, which cancel them at first and then die quickly.
    resonators: [Resonators; 2],
    tunings: [Tuning; 2],
    has_attack: bool,
    hertz: [f32; LANES],
    decays: [f32; LANES],
    levels: [f32; LANES],
    delays: [f32; LANES],
}

/// A strike whose modes have not all started.
#[derive(Clone, Copy, Default)]
struct Strike {
    /// Seconds from it to the start of this block.
    age: f64,
    velocity: f32,
    variation: f32,
    stretch: f32,
    random: Random,
    /// A bit for each mode that is still to start.
    waiting: u64,
}

#[derive(Clone, Copy, Default)]
struct State {
    banks: [Bank; MAX_MODES / LANES],
    strikes: [Strike; MAX_WAITING],
    strike_count: usize,
    /// The size, stretch, attack and time step that the banks are tuned to, if the list cannot change.
    tuned: Option<[f32; 4]>,
    is_ringing: bool,
}

impl Modes {
    /// Reads the list into the banks, and tells whether it has settled.
    #[inline(never)]
    fn read(&self, state: &mut State, io: &Io) -> bool {
        let mut is_settled = true;
        let mut read = |port: Port| {
            let input = io.input(port);
            is_settled &= input.is_settled;
            input.frame(BLOCK / 2)
        };
        for (index, mode) in self.modes.iter().enumerate() {
            let bank = &mut state.banks[index / LANES];
            bank.hertz[index % LANES] = read(mode.frequency);
            bank.decays[index % LANES] = read(mode.decay);
            bank.levels[index % LANES] = read(mode.level);
            bank.delays[index % LANES] = mode.delay.map_or(0.0, &mut read);
        }
        is_settled
    }

    /// A bit for each mode.
    fn all(&self) -> u64 {
        u64::MAX.checked_shr(64 - self.modes.len() as u32).unwrap_or(0)
    }
}

impl Strike {
    /// Starts those modes of bank `index` that are due in this block.
    #[inline(always)]
    fn land<S: Simd>(&mut self, simd: S, index: usize, bank: &mut Bank, dt: f64, out: &mut Block) {
        let waiting = (self.waiting >> (index * LANES)) as u16;
        if waiting == 0 {
            return;
        }
        let delays = Vector::load_array_ref(simd, &bank.delays) * self.stretch;
        let frames = greater((delays - self.age as f32) * (1.0 / dt as f32), 0.0);
        let due = waiting & frames.simd_lt(BLOCK as f32).to_bitmask() as u16;
        if due == 0 {
            return;
        }
        self.waiting &= !(u64::from(due) << (index * LANES));
        let spot = self.random.noise(Bits::from_fn(simd, |lane| (index * LANES + lane) as u32));
        let levels = Vector::load_array_ref(simd, &bank.levels) * (LOG2_10 / 20.0);
        let amplitudes = exp2(levels + spot * (2.0 * self.variation)) * self.velocity;
        for (part, sign) in [1.0, -1.0].into_iter().enumerate().take(1 + usize::from(bank.has_attack)) {
            for lane in (0..LANES).filter(|lane| due >> lane & 1 == 1) {
                let amplitude = sign * amplitudes[lane];
                bank.resonators[part].start(simd, &bank.tunings[part], lane, frames[lane], amplitude, out);
            }
        }
    }
}

impl Kernel for Modes {
    type State = State;

    fn new(setup: &Setup) -> Result<Self, Problem> {
        let items = setup.items(MODES);
        if items.len() > MAX_MODES {
            return Err(Problem::new(MODES, "it takes at most 64 modes; put the rest in a second node"));
        }
        let mode = |Item { ports, .. }: &Item| Mode {
            frequency: ports[0],
            decay: ports[1],
            level: ports[2],
            delay: ports.get(3).copied(),
        };
        Ok(Self { modes: items.iter().map(mode).collect(), most_gain: setup.most_gain(GAIN) })
    }

    fn adopt(&self, state: &mut State) {
        state.tuned = None;
        for strike in &mut state.strikes {
            strike.waiting &= self.all();
        }
    }

    #[inline(always)]
    fn render<S: Simd>(&self, simd: S, state: &mut State, io: &mut Io) -> Life {
        let trigger = io.input(TRIGGER);
        let gain = io.input(GAIN);
        let stretch = io.input(STRETCH);
        let life = trigger.life.and(gain.life);
        let dt = io.dt();
        for frame in trigger_frames(trigger) {
            state.strikes[state.strike_count % MAX_WAITING] = Strike {
                age: -(frame as f64) * dt,
                velocity: trigger.frame(frame),
                variation: io.input(VARIATION).frame(frame),
                stretch: stretch.frame(frame),
                random: io.random().fork(state.strike_count as u64),
                waiting: self.all(),
            };
            state.strike_count = state.strike_count.wrapping_add(1);
            state.is_ringing = true;
        }
        if !state.is_ringing {
            io.silence();
            return life;
        }

        let read = |field: Field| io.input(field).frame(BLOCK / 2);
        let key = [read(SIZE), read(STRETCH), read(ATTACK), dt as f32];
        let is_stale = state.tuned != Some(key);
        if is_stale {
            state.tuned = self.read(state, io).then_some(key);
        }
        let [size, stretch, attack, step] = key;
        let swell = NEPERS_IN_ATTACK * step / (attack * stretch).max(1e-9);
        let later_gain = ring_gain(io, &gain, self.most_gain);
        let strikes = &mut state.strikes[..state.strike_count.min(MAX_WAITING)];
        let mut ring = Block::SILENT;
        let mut left = 0.0;
        for (index, bank) in state.banks.iter_mut().enumerate().take(self.modes.len().div_ceil(LANES)) {
            bank.has_attack = attack > 0.0;
            for (part, faster) in [0.0, swell].into_iter().enumerate() {
                if is_stale && (part == 0 || bank.has_attack) {
                    let turns = Vector::load_array_ref(simd, &bank.hertz) * (step / size);
                    let decays = greater(Vector::load_array_ref(simd, &bank.decays) * stretch, 1e-6);
                    let nepers = Vector::splat(simd, NEPERS_IN_60_DB * step) / decays;
                    bank.tunings[part] = Tuning::new(turns, nepers + faster);
                }
                let tuning = &bank.tunings[part];
                left += bank.resonators[part].run(simd, tuning, None, None, Some(&mut ring), later_gain);
            }
            for strike in strikes.iter_mut() {
                // A mode that starts now is measured in the next block.
                left += f32::from(strike.waiting != 0);
                strike.land(simd, index, bank, dt, &mut ring);
            }
        }
        for strike in strikes {
            strike.age += dt * BLOCK as f64;
        }
        state.is_ringing = left > SILENCE;
        if !state.is_ringing {
            state.banks.iter_mut().for_each(|bank| bank.resonators = Default::default());
        }
        io.set_scaled(simd, 0, &ring, gain);
        Tail::life(life).and(gain.life)
    }
}
