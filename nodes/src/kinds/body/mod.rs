//! An everyday object, with too many modes to list.

mod noise;
mod object;

use noise::{Bands, Wash};
use object::{BANKS, Bank, LEVEL, MOST_MODES, Object};

use crate::prelude::*;

fields! {
    /// A sound that rubs or shakes it, such as `Friction` or `Particles`.
    INPUT = Field::audio("input");
    /// Its lowest mode.
    LOWEST = Field::hertz("lowest", 120.0).range(20.0, 16_000.0).log_slider(30.0, 4000.0);
    /// Where it is loudest. Below this it falls by 6 dB an octave.
    PEAK = Field::hertz("peak", 600.0).log_slider(60.0, 12_000.0);
    /// Where its modes end. It is at least one and a half times `lowest`.
    HIGHEST = Field::hertz("highest", 10_000.0).log_slider(1000.0, 18_000.0);
    /// How much softer each octave above `peak` is than the one before. A soft strike is duller still.
    ROLLOFF = Field::decibels("rolloff", 4.0).range(0.0, 24.0).slider(0.0, 12.0);
    /// How far groups of neighbouring modes stand out or sink, which gives it a voice: at 1, by up to 18 dB.
    RIPPLE = Field::fraction("ripple", 0.6);
    /// About the time in which the modes up to `peak` fall by 60 dB.
    DECAY = Field::seconds("decay", 0.12).range(0.002, 20.0).log_slider(0.01, 3.0);
    /// How much sooner higher modes die: at 1, twice as soon for each octave above `peak`.
    DAMPING = Field::fraction("damping", 0.5);
    /// How many modes stand out. Each sixteen add to the cost.
    MODES = Field::signal("modes", 32.0).range(1.0, MOST_MODES as f32).form(Form::Count);
    /// Each whole number is another object of the same sort. A range gives a new one for each play.
    SHAPE = Field::signal("shape", 0.0).range(0.0, MAX_VALUE).slider(0.0, 100.0);
    /// How much of it is modes that lie too close to tell apart, and sound as noise. That noise follows the level
    /// of `input`, and not its pitch.
    DIFFUSION = Field::fraction("diffusion", 0.4);
    /// How many times longer that noise lasts. Faint and long, it is the floor and the room around the object.
    LINGER = Field::signal("linger", 1.0).range(0.05, 50.0).log_slider(0.25, 16.0);
    /// Twice the size is an octave lower, and rings twice as long. It retunes what still rings.
    SIZE = Field::signal("size", 1.0).range(0.05, 20.0).log_slider(0.25, 4.0);
    /// How much the balance of the modes differs from strike to strike: at 1, by up to 12 dB.
    VARIATION = Field::fraction("variation", 0.5).once();
    /// The force of a strike. At 0 only `input` is heard.
    STRIKE = Field::gain("strike", 1.0).once();
    /// Strikes it. What still rings goes on. Wire a `Bounce` here to drop it, or `Bumps` to roll it.
    TRIGGER = Field::trigger("trigger");
    /// The level.
    GAIN = Field::level();
}

/// The `Body` kind.
pub static KIND: Kind = Kind::new::<Body>("Body", Category::Source, FIELDS).doc(
    "An everyday object, with many modes that die fast: a door, a floor, a crate or a latch. A trigger strikes \
     it, and a sound can rub it.",
);

/// A strike of half the velocity loses this part of 6 dB for each octave above the peak.
const SOFTENING: f32 = 0.15;

struct Body {
    modes: usize,
    most_gain: f32,
    has_input: bool,
}

#[derive(Clone, Copy, Default)]
struct State {
    resonators: [Resonators; BANKS],
    wash: Wash,
    tuned: Cached<(Object, f32), ([Bank; BANKS], Bands)>,
    exciter: Exciter,
    highpass: DcFilter,
    /// The doublings of amplitude that the last strike loses for each octave above the peak.
    dullness: f32,
    variation: f32,
    blocks: u64,
    is_ringing: bool,
    is_washing: bool,
}

impl Body {
    #[inline(never)]
    fn object(&self, io: &Io, frame: usize) -> Object {
        let read = |field: Field| io.input(field).frame(frame);
        let size = read(SIZE);
        let lowest = read(LOWEST) / size;
        let highest = (read(HIGHEST) / size).max(1.5 * lowest);
        Object {
            lowest,
            highest,
            peak: (read(PEAK) / size).max(lowest).min(highest),
            rolloff: read(ROLLOFF),
            ripple: read(RIPPLE),
            decay: read(DECAY) * size,
            damping: read(DAMPING),
            linger: read(LINGER),
            modes: self.modes,
            shape: (read(SHAPE) + 0.5) as u32,
        }
    }
}

impl Kernel for Body {
    type State = State;
    const SPARE_BLOCKS: usize = 2;

    fn new(setup: &Setup) -> Result<Self, Problem> {
        Ok(Self {
            modes: setup.number(MODES) as usize,
            most_gain: setup.most_gain(GAIN),
            has_input: setup.bounds(INPUT) != Bounds::ZERO,
        })
    }

    fn gain(&self, setup: &Setup, field: Field) -> f32 {
        if field != INPUT {
            return setup.assumed_gain(field);
        }
        let seconds = setup.bounds(DECAY).usual_peak() * setup.bounds(SIZE).usual_peak();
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
            let seconds = io.input(DECAY).frame(0) * io.input(SIZE).frame(0);
            fading = state.exciter.follow(simd, io, &input, &trigger, seconds);
        }
        let input = if fading.is_some() { input.replaced(0.0) } else { input };
        let life = input.life.or(trigger.life).and(gain.life);
        let is_driven = trigger.next_trigger(0).is_some() || !input.is_zero();
        if !is_driven && !state.is_ringing {
            io.silence();
            return life;
        }

        let [drive, ring] = io.spares();
        let mut frame = BLOCK / 2;
        if is_driven && let Some(strike) = state.exciter.strike(&trigger, &io.input(STRIKE), drive) {
            state.dullness = -SOFTENING * libm::log2f(trigger.peak(simd).max(0.05));
            state.variation = io.input(VARIATION).frame(strike);
            frame = strike;
        }
        let object = self.object(io, frame);
        let step = io.dt() as f32;
        let dt = step * fading.unwrap_or(1.0);
        let (banks, bands) = state.tuned.get(
            (object, dt),
            #[inline(always)]
            || (object.banks(simd, dt), Bands::new(simd, &object, dt)),
        );
        let later_gain = ring_gain(io, &gain, self.most_gain);
        let diffusion = io.input(DIFFUSION).frame(frame);
        if is_driven {
            let coupling = Exciter::coupling(object.decay, step);
            if diffusion > 0.0 {
                state.wash.take_up(simd, drive, &input, coupling, step);
                state.is_washing = true;
            }
            for i in 0..VECTORS {
                drive.set(i, input.vector(simd, i).mul_add(coupling, drive.vector(simd, i)));
            }
        }

        let lanes = Bits::from_fn(simd, |lane| lane as u32);
        state.blocks += 1;
        if state.is_washing {
            let draws = io.random().fork(state.blocks << 32).noise(lanes);
            let left = state.wash.run(bands, draws, diffusion, state.dullness, ring);
            state.is_washing = is_driven || left * later_gain > SILENCE;
            if !state.is_washing {
                state.wash = Wash::default();
            }
        } else {
            *ring = Block::SILENT;
        }

        let mut left = 0.0;
        for (index, bank) in banks.iter().enumerate().take(self.modes.div_ceil(LANES)) {
            let mut source = None;
            if is_driven {
                let spot = state.exciter.spot(io).noise(lanes + ((index + 1) * LANES) as u32);
                // The last term keeps the mean power.
                let balance = (spot * 2.0 - 0.8 * state.variation) * state.variation;
                let changes = exp2(balance - Vector::load_array_ref(simd, &bank.treble) * state.dullness);
                let weights = Vector::load_array_ref(simd, &bank.amplitudes) * changes;
                source = Some((&*drive, weights * (1.0 - diffusion * diffusion).sqrt()));
            }
            let heard = (!gain.is_zero()).then_some(&mut *ring);
            left += state.resonators[index].run(simd, &bank.tuning, None, source, heard, later_gain);
        }

        // Strikes all push one way, but an object radiates no offset.
        state.highpass.run(simd, 0.25 * object.lowest * step, ring);
        left += ring.frames()[BLOCK - 1].abs() * later_gain;
        state.is_ringing = is_driven || state.is_washing || left > SILENCE;
        if !state.is_ringing {
            state.resonators = Default::default();
            state.highpass = DcFilter::default();
        }
        io.set_scaled(simd, 0, ring, gain);
        Tail::life(life).and(gain.life)
    }
}
