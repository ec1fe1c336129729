//! A stereo reverb: the controls and the tail of a [`Room`].

use crate::host::Pace;
use crate::prelude::*;

fields! {
    /// The sound in the room.
    INPUT = Field::audio("input").stereo();
    /// How long low and middle frequencies take to fall by 60 dB. A longer decay is no louder.
    DECAY = Field::seconds("decay", 1.5).range(0.05, 100.0).log_slider(0.2, 20.0);
    /// From 0 for a small room to 1 for a cathedral. A long decay is smoothest in a large one.
    /// Moving it bends the pitch of the tail.
    SIZE = Field::fraction("size", 0.5);
    /// The reverb is duller above this, and dies sooner: here, about twice as fast. At 24,000 it
    /// stays bright.
    CUTOFF = Field::hertz("cutoff", 6000.0).range(100.0, 24_000.0).log_slider(500.0, 24_000.0);
    /// A gap before the reverb begins, which keeps the sound itself close and clear.
    PREDELAY = Field::seconds("predelay", 0.01).range(0.0, 0.25).slider(0.0, 0.1);
    /// From 0 for the input alone to 1 for the reverb alone, as on a send.
    MIX = Field::fraction("mix", 0.3);
}

/// The `Reverb` kind.
pub static KIND: Kind = Kind::new::<Reverb>("Reverb", Category::Effect, FIELDS).doc(
    "Puts a sound in a room, a hall or a cave. The output is stereo. Where many sounds share a place, one \
     reverb on a bus costs less than one in every voice.",
);

/// The room grows as a play's pitch falls, but only this far, which halves its memory.
const MOST_STRETCH: f32 = 2.0;
/// How long the room takes to follow its size and predelay.
const RESIZE_SECONDS: f32 = 0.3;
/// The room follows a play's pitch only once that is off by this share: 5 cents. A room that moves costs three times
/// as much, and the Doppler shift of a passing sound never rests.
const UNHEARD_STRETCH: f64 = 0.003;
/// A tail is dense, so it is over once it has been quiet for this long.
const QUIET_SECONDS: f32 = 0.03;
/// A virtual voice fades the room only once it is this many halvings too loud, since that takes time.
const MOST_OWED: f32 = 0.25;

struct Reverb {
    inputs: [Port; 2],
    room: Room,
    highest_rate: f64,
}

#[derive(Clone, Copy, Default)]
struct State {
    room: RoomState,
    /// The time step that the room is tuned to.
    dt: f64,
    frame_rate: CatchUp,
    scale: CatchUp,
    predelay: CatchUp,
    arrivals: LineTail,
    tail: Tail,
    feed: Feed,
    /// The peak that it has, or may have once its input arrives.
    peak: f32,
    /// The halvings of its level that a virtual voice has put off until the room next runs.
    owed: f32,
}

/// The factor on the room's lengths, from 0.4 to 2.5.
#[inline(always)]
fn scale(size: f32) -> f32 {
    0.4 + size * (0.3 + size * 1.8)
}

impl Kernel for Reverb {
    type State = State;
    const NEEDS_ZEROED_MEMORY: bool = false;

    fn new(setup: &Setup) -> Result<Self, Problem> {
        let highest_rate = setup.rate * MOST_STRETCH;
        let frames = |seconds: f32| DelayLine::stable((seconds * highest_rate).ceil() as usize);
        let room =
            Room::new(frames(scale(setup.bounds(SIZE).max)), frames(setup.bounds(PREDELAY).max.max(0.03)));
        Ok(Self { inputs: setup.sides(INPUT), room, highest_rate: highest_rate.into() })
    }

    fn memory(&self) -> usize {
        self.room.memory()
    }

    fn is_stereo(&self) -> bool {
        true
    }

    fn recall(&self, _: &Setup) -> Recall {
        Recall::Long
    }

    fn calm_seconds(&self, state: &State) -> f32 {
        state.feed.calm_seconds()
    }

    #[inline(always)]
    fn render<S: Simd>(&self, simd: S, state: &mut State, io: &mut Io) -> Life {
        let inputs = [io.input(self.inputs[0]), io.input(self.inputs[1])];
        let is_zero = inputs[0].is_zero() && inputs[1].is_zero();
        let life = inputs[0].life.or(inputs[1].life);
        let decay = io.input(DECAY).frame(0);
        let storage = Storage::Room {
            seconds: 0.5 * decay / NEPERS_IN_60_DB,
            predelay: io.input(PREDELAY).frame(0) + 0.5 * Room::ONSET,
        };
        let fading = state.feed.follow(simd, io, &inputs, storage);
        if state.arrivals.is_asleep(is_zero || fading.is_some()) {
            io.silence();
            return life;
        }
        let mix = io.input(MIX);
        let memory = io.memory();
        let seconds = io.block_seconds();
        let heard = most_mix(mix) * io.later_gain();
        // With nothing going in and nobody to hear what comes out, it need not run between leaps either.
        if let Some(part) =
            fading.or((is_zero && !io.is_heard() && state.feed.calm_seconds() > 0.0).then_some(1.0))
        {
            state.owed += Room::halvings(part * seconds, decay);
            if state.feed.is_idle() && state.peak * libm::exp2f(-state.owed) * heard <= SILENCE {
                *state = State::default();
            }
            io.silence();
            return Tail::life(life);
        }
        if state.owed > if io.pace() == Pace::Heard { 0.0 } else { MOST_OWED } {
            self.room.fade(simd, &mut state.room, memory, state.owed);
            state.peak *= libm::exp2f(-std::mem::take(&mut state.owed));
        }
        let scale = state.scale.next(scale(io.input(SIZE).frame(0)).into(), seconds, RESIZE_SECONDS);
        let predelay = state.predelay.next(io.input(PREDELAY).frame(0).into(), seconds, RESIZE_SECONDS);
        if (state.dt / io.dt() - 1.0).abs() > UNHEARD_STRETCH {
            state.dt = io.dt();
        }
        let frame_rate = (1.0 / state.dt).min(self.highest_rate);
        let frame_rate = state.frame_rate.next(frame_rate, seconds, Room::MEAN_LAP * scale[1]);
        let shape = RoomShape {
            stretch: scale[1] * frame_rate[1],
            predelay: predelay[1] * frame_rate[1],
            is_moving: [scale, predelay, frame_rate].iter().any(|[before, after]| before != after),
            decay,
            cutoff: io.input(CUTOFF).frame(0),
            dt: state.dt as f32,
        };

        let wet = self.room.render(simd, &mut state.room, memory, &shape, &inputs);
        let mut arriving = 0.0f32;
        let mut leaving = 0.0f32;
        for (side, (wet, input)) in wet.iter().zip(inputs).enumerate() {
            let out = io.output(side);
            for (i, frames) in wet.as_chunks().0.iter().enumerate() {
                out.set(i, flushed(Vector::load_array_ref(simd, frames)));
            }
            leaving = leaving.max(out.peak(simd));
            arriving = arriving.max(input.peak(simd));
            mix_in_dry(simd, out, input, mix);
        }

        let has_arrived =
            state.arrivals.has_drained(arriving * heard, shape.predelay + shape.stretch * Room::ONSET);
        state.peak = if has_arrived { leaving } else { state.peak.max(leaving).max(arriving) };
        if state.tail.died_away(leaving * heard, seconds, QUIET_SECONDS) && has_arrived && is_zero {
            *state = State::default();
        }
        Tail::life(life)
    }
}
