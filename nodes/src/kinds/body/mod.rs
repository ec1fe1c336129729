//! An everyday object, with too many modes to list.

mod object;

use object::{BANKS, LEVEL, MOST_MODES, Object, Spectrum};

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
    MODES = Field::signal("modes", 48.0).range(1.0, MOST_MODES as f32).form(Form::Count);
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
/// Keeps a band's power out of the subnormal range.
const FLOOR: f32 = 1e-20;

struct Body {
    modes: usize,
    most_gain: f32,
    has_input: bool,
}

#[derive(Clone, Copy, Default)]
struct State {
    resonators: [Resonators; BANKS],
    spectrum: Cached<(Object, f32), Spectrum>,
    /// Of each band of noise, against that of a full strike.
    band_powers: [f32; LANES],
    exciter: Exciter,
    highpass: DcFilter,
    /// The doublings of amplitude that the last strike loses for each octave above the peak.
    dullness: f32,
    variation: f32,
    blocks: u64,
    is_ringing: bool,
}

impl Body {
    #[inline(never)]
    fn object(&self, io: &Io, frame: usize) -> Object {
        let read = |field: Field| io.input(field).frame(frame);
        let size = read(SIZE);
        Object {
            lowest: read(LOWEST) / size,
            highest: read(HIGHEST) / size,
            peak: read(PEAK) / size,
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
    const SPARE_BLOCKS: usize = 3;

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

        let [drive, hiss, ring] = io.spares();
        let mut frame = BLOCK / 2;
        if is_driven && let Some(strike) = state.exciter.strike(&trigger, &io.input(STRIKE), drive) {
            state.dullness = -SOFTENING * libm::log2f(trigger.peak(simd).max(0.05));
            state.variation = io.input(VARIATION).frame(strike);
            frame = strike;
        }
        let object = self.object(io, frame);
        let step = io.dt() as f32;
        let dt = step * fading.unwrap_or(1.0);
        let spectrum = state.spectrum.get(
            (object, dt),
            #[inline(always)]
            || object.spectrum(simd, dt),
        );

        // What each vector of frames adds to the power of the bands.
        let mut energies = [0.0; VECTORS];
        if is_driven {
            let coupling = Exciter::coupling(object.decay, step);
            // Above the reference rate, neighbouring frames of a sound push the same way.
            let oversampling = (1.0 / (step * REFERENCE_RATE)).max(1.0);
            for (i, energy) in energies.iter_mut().enumerate() {
                let strikes = drive.vector(simd, i);
                let rubbing = input.vector(simd, i) * coupling;
                // The offset keeps the square of a faint frame out of the subnormal range.
                let faint = rubbing + 1e-15;
                *energy = (strikes * strikes + faint * faint * oversampling).reduce_sum();
                drive.set(i, strikes + rubbing);
            }
        }

        let later_gain = ring_gain(io, &gain, self.most_gain);
        let diffusion = io.input(DIFFUSION).frame(frame);
        let lanes = Bits::from_fn(simd, |lane| lane as u32);
        let spot = state.exciter.spot(io);
        let mut left = 0.0;
        state.blocks += 1;
        *ring = Block::SILENT;
        for (index, bank) in spectrum.banks.iter().enumerate().take(object.banks()) {
            let mut weights = Vector::load_array_ref(simd, &bank.amplitudes);
            let dulling = Vector::load_array_ref(simd, &bank.treble) * -state.dullness;
            let mut source = None;
            if index == 0 {
                let was_heard = state.band_powers[0].sqrt() * LEVEL * diffusion * later_gain > SILENCE;
                if was_heard || is_driven && diffusion > 0.0 {
                    left += 1.0;
                    io.random().fork(state.blocks << 32).noise_from(simd, 0, hiss);
                    let taken = exp2(dulling * 2.0);
                    weights *= fade_bands(&mut state.band_powers, &spectrum.kept, taken, &energies, hiss);
                    source = (!gain.is_zero()).then_some((&*hiss, weights * diffusion));
                } else {
                    state.band_powers = [0.0; LANES];
                }
            } else if is_driven {
                // The last term keeps the mean power.
                let balance = spot.noise(lanes + (index * LANES) as u32) * 2.0 - 0.8 * state.variation;
                weights *= exp2(balance * state.variation + dulling) * (1.0 - diffusion * diffusion).sqrt();
                source = Some((&*drive, weights));
            }
            let heard = (!gain.is_zero()).then_some(&mut *ring);
            left += state.resonators[index].run(simd, &bank.tuning, None, source, heard, later_gain);
        }

        // Strikes all push one way, but an object radiates no offset.
        state.highpass.run(simd, 0.25 * object.lowest * step, ring);
        state.is_ringing =
            is_driven || left > SILENCE || ring.frames()[BLOCK - 1].abs() * later_gain > SILENCE;
        if !state.is_ringing {
            state.resonators = Default::default();
            state.highpass = DcFilter::default();
        }
        io.set_scaled(simd, 0, ring, gain);
        Tail::life(life).and(gain.life)
    }
}

/// Moves the bands' `powers` on by a block, in which they take up the part `taken` of each of the `energies`.
/// It gives `hiss` the level of the lowest band, which lasts longest, and returns each band's against that.
#[inline(always)]
fn fade_bands<S: Simd>(
    powers: &mut [f32; LANES],
    kept: &[f32; LANES],
    taken: Vector<S>,
    energies: &[f32; VECTORS],
    hiss: &mut Block,
) -> Vector<S> {
    let simd = taken.simd;
    let kept = Vector::load_array_ref(simd, kept);
    let mut power = Vector::load_array_ref(simd, powers) + FLOOR;
    let mut sum = Vector::splat(simd, 0.0);
    for (i, &energy) in energies.iter().enumerate() {
        power *= kept;
        sum += power;
        hiss.set(i, hiss.vector(simd, i) * power[0].sqrt());
        power = power * kept + (taken * energy + FLOOR);
    }
    *powers = *power;
    (sum * (1.0 / sum[0])).sqrt()
}
