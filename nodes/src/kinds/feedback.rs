//! The end of a feedback loop where the sound comes back.
//!
//! The voice keeps what the loop's `FeedbackSend` was given in one block, and hands it to this kernel in the
//! next. So no wire runs backwards, and a delay line makes up the rest of the time.

use crate::prelude::*;

choices! {
    /// What a loop carries.
    pub enum Channels { Mono, Stereo }
}

fields! {
    /// How long after it was sent a sound comes back. It is never under 257 frames; for a shorter loop use
    /// `Delay`. Moving it bends the pitch, as on a tape.
    TIME = Field::seconds("time", 0.25).range(0.006, 4.0).log_slider(0.006, 1.0);
    /// What the sound is multiplied by. If a whole lap gains more than 1, the loop howls until the voice is released.
    GAIN = Field::gain("gain", 0.5).range(-4.0, 4.0).slider(-1.2, 1.2);
    /// The output never passes this. It is rounded off from 70% of it.
    CEILING = Field::signal("ceiling", 1.0).range(0.001, 1000.0).log_slider(0.05, 4.0);
    /// The longest that the loop rings once the voice is released. It fades out over this time.
    TAIL = Field::seconds("tail", 4.0).range(0.01, 600.0).log_slider(0.1, 30.0);
    /// It must be `Stereo` if what is sent is stereo, as a bus's input is.
    CHANNELS = Field::choice::<Channels>("channels");
}

/// The `Feedback` kind.
pub static KIND: Kind = Kind::new::<Feedback>("Feedback", Category::Routing, FIELDS)
    .unvarying()
    .outputs(&[Output::signal("out"), Output { name: "loop", carries: PortType::Loop }])
    .doc(
        "Brings back what a `FeedbackSend` is given, a moment later, so that a sound can go round through any \
         nodes. Wire its `loop` to the send. It takes out any offset.",
    );

/// The port on which the voice gives it what was sent. It follows those of the fields.
pub const SENT: Field = Field::signal("", 0.0).at(FIELDS.len());
/// The index of the setting that is one of [`Channels`].
pub const CHANNELS_INDEX: usize = CHANNELS.index;

/// The part of the ceiling up to which the sound is untouched.
const KNEE: f32 = 0.7;

struct Feedback {
    frames: usize,
    most_gain: f32,
}

#[derive(Clone, Copy, Default)]
struct State {
    ring: Ring,
    /// How much of the tail has passed, from 0 to 1.
    tail_part: f32,
}

/// All that is forgotten when the loop falls silent.
#[derive(Clone, Copy, Default)]
struct Ring {
    head: Head,
    frame_rate: CatchUp,
    dc: DcFilter,
    tail: LineTail,
    is_awake: bool,
    /// The recent power into the line and out of it. Their ratio is the gain of a lap.
    powers: [f32; 2],
    /// The power that left the line in the last block, and has now come round.
    last_power: f32,
    /// The halvings by which a virtual voice's leaps have yet to fade the loop.
    owed: f32,
}

impl Ring {
    /// The loop waits out a leap, and then loses what it would have.
    fn leap(&mut self, laps: f32) {
        let [entering, leaving] = self.powers;
        if entering < leaving {
            self.owed += 0.5 * laps * libm::log2f(leaving / entering);
        }
    }

    /// Fades the line by what is owed, and gives the gain of that.
    fn settle(&mut self, memory: &mut [f32], frames: usize) -> f32 {
        let gain = libm::exp2f(-std::mem::take(&mut self.owed).min(30.0));
        DelayLine::rework(memory, self.head, frames, |block| *block = block.map(|frame| flush(frame * gain)));
        gain
    }
}

/// A straight line up to the knee, and then a curve that nears the ceiling.
#[inline(always)]
fn rounded<S: Simd>(x: Vector<S>, ceiling: Vector<S>) -> Vector<S> {
    let knee = ceiling * KNEE;
    let room = ceiling - knee;
    let over = greater(x.abs() - knee, 0.0);
    (lesser(knee, x.abs()) + over * room / (over + room)).copysign(x)
}

impl Kernel for Feedback {
    type State = State;
    const NEEDS_ZEROED_MEMORY: bool = false;

    fn new(setup: &Setup) -> Result<Self, Problem> {
        let frames = DelayLine::stable(setup.most_frames(setup.bounds(TIME).max));
        Ok(Self { frames, most_gain: setup.most_gain(GAIN) })
    }

    fn memory(&self) -> usize {
        DelayLine::memory(self.frames)
    }

    fn bounds(&self, setup: &Setup) -> Bounds {
        Bounds::new(-1.0, 1.0).times(setup.bounds(CEILING))
    }

    fn recall(&self, _: &Setup) -> Recall {
        Recall::Long
    }

    fn calm_seconds(&self, state: &State) -> f32 {
        if state.ring.is_awake { 0.0 } else { f32::INFINITY }
    }

    #[inline(always)]
    fn render<S: Simd>(&self, simd: S, State { ring, tail_part }: &mut State, io: &mut Io) -> Life {
        if *tail_part >= 1.0 {
            return Life::Finished;
        }
        let seconds = io.block_seconds();
        let part_before = *tail_part;
        if io.released_from().is_some() {
            *tail_part = (part_before + seconds / io.input(TAIL).frame(0)).min(1.0);
        }
        let sent = io.input(SENT);
        let time = io.input(TIME);
        let heard = self.most_gain * io.later_gain();
        let sent_peak = sent.peak(simd);
        io.silence();
        if io.leap().is_some() {
            ring.leap(seconds / time.frame(0));
            return Life::Ending;
        }
        ring.is_awake |= sent_peak * heard > SILENCE;
        if !ring.is_awake {
            return sent.life.and(Life::Dormant);
        }

        let memory = io.memory();
        let dt = io.dt();
        let frame_rate = ring.frame_rate.next(1.0 / dt, seconds, time.frame(0));
        let lap_frames = time.peak(simd) * frame_rate[0].max(frame_rate[1]);
        let sent_gain = if ring.owed > 0.0 { ring.settle(memory, lap_frames as usize) } else { 1.0 };
        let gain = io.input(GAIN);
        let ceiling = io.input(CEILING);
        let out = io.output(0);
        for i in 0..VECTORS {
            out.set(i, flushed(sent.vector(simd, i) * sent_gain));
        }
        ring.dc.run(simd, DcFilter::HERTZ * dt as f32, out);
        let mut line = DelayLine::advance(memory, &mut ring.head);
        line.write_block(out);
        let entering = out.power(simd);
        let loudest = out.peak(simd).max(sent_peak);

        for i in 0..VECTORS {
            out.set(i, time.vector(simd, i) * across_block(simd, frame_rate, i) - BLOCK as f32);
        }
        line.read_block(simd, out);
        let share = (2.0 * seconds / time.frame(0)).min(0.25);
        let left = std::mem::replace(&mut ring.last_power, out.power(simd)) * sent_gain * sent_gain;
        for (mean, power) in ring.powers.iter_mut().zip([entering, left]) {
            *mean = flush(*mean + (power - *mean) * share);
        }
        let fade = [part_before, *tail_part].map(|part| 1.0 - part * part);
        for i in 0..VECTORS {
            let echo = rounded(out.vector(simd, i) * gain.vector(simd, i), ceiling.vector(simd, i));
            out.set(i, echo * across_block(simd, fade, i));
        }
        if ring.tail.has_drained(loudest * heard, lap_frames) {
            *ring = Ring::default();
        }
        Life::Ending
    }
}
