//! Echoes and comb filters.

use crate::prelude::*;

fields! {
    /// The signal to delay.
    INPUT = Field::audio("input");
    /// From one echo to the next; under 0.02 they merge into a pitch of 1 / `time`. Moving it bends
    /// the pitch, as on a tape. A wire whose range cannot be told reaches 2 s, or as little as 0.5 s
    /// in a play that is pitched down: pass it through a `Map` for more.
    TIME = Field::seconds("time", 0.25).range(0.0, 10.0).log_slider(0.0002, 2.0);
    /// The level of each echo against the one before. Below 0 a comb is hollow, and an octave lower.
    FEEDBACK = Field::gain("feedback", 0.4).range(-0.999, 0.999).slider(-0.95, 0.95);
    /// Each echo after the first is duller above this. At 24,000 they stay bright.
    CUTOFF = Field::hertz("cutoff", 5000.0).range(20.0, 24_000.0).log_slider(200.0, 24_000.0);
    /// From 0 for the input alone to 1 for the echoes alone.
    MIX = Field::fraction("mix", 0.35);
}

/// The `Delay` kind.
pub static KIND: Kind = Kind::new::<Delay>("Delay", Category::Effect, FIELDS)
    .unvarying()
    .doc("Echoes that fade and dull. With a short time it is a comb filter, for pipes, tanks and robots.");

/// A larger bound than any time only says that the true one cannot be told.
const KNOWN_TIME: f32 = 3600.0;
/// The seconds that an unbounded time can count on at the lowest pitch.
const UNBOUNDED_TIME: f32 = 0.5;

struct Delay {
    frames: usize,
}

impl Kernel for Delay {
    type State = Comb;

    fn new(setup: &Setup) -> Result<Self, Problem> {
        let longest = setup.port_bounds[TIME.index].max;
        let seconds = if longest <= KNOWN_TIME { longest.clamp(0.01, TIME.max) } else { UNBOUNDED_TIME };
        Ok(Self { frames: DelayLine::stable(setup.most_frames(seconds)) })
    }

    fn memory(&self) -> usize {
        DelayLine::memory(self.frames)
    }

    #[inline(always)]
    fn render<S: Simd>(&self, simd: S, comb: &mut Comb, io: &mut Io) -> Life {
        let input = io.input(INPUT);
        if comb.is_asleep(input) {
            io.silence();
            return input.life;
        }
        let time = &io.input(TIME).to_block(simd);
        let (feedback, cutoff, mix) = (io.input(FEEDBACK), io.input(CUTOFF), io.input(MIX));
        comb.render(simd, io, CombInputs { input, time, feedback, cutoff, mix })
    }
}
