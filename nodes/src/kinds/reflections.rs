//! The first echoes of a small space, as taps on one delay line.
//!
//! Twelve early taps are heard as they are. Twelve late ones are dulled again, and a second, short
//! line scatters each into five. Nothing feeds back, so nothing can ring.

use crate::prelude::*;

fields! {
    /// The sound in the space.
    INPUT = Field::audio("input");
    /// From wall to wall: 0.5 is a chest, 2 a car and 4 a room. The echoes last 23 ms for each metre.
    SIZE = Field::signal("size", 3.0).range(0.2, 15.0).log_slider(0.3, 12.0).unit(Unit::Metres);
    /// From 0 for tiles to 1 for carpets and curtains. The echoes are duller, and die sooner.
    DAMPING = Field::fraction("damping", 0.3);
    /// How much left and right differ. At 0 a mono sound stays mono, as suits one that has a position,
    /// and costs half as much.
    WIDTH = Field::fraction("width", 0.0);
    /// From 0 for the input alone to 1 for the echoes alone.
    MIX = Field::fraction("mix", 0.3);
}

/// The `Reflections` kind.
pub static KIND: Kind = Kind::new::<Reflections>("Reflections", Category::Effect, FIELDS).unvarying().doc(
    "Puts a sound among near walls, so that it is no longer dry. It has no tail that rings, and takes a small \
     part of a `Reverb`'s time and memory, so every voice can have one.",
);

/// A delay, as a part of the time that the echoes last, and a gain.
type Tap = (f32, f32);

// Together these are flat within 1.5 dB in every third of an octave, and keep the power of noise.
#[rustfmt::skip]
const EARLY: [Tap; 12] = [
    (0.0374, -0.384), (0.0659, -0.357), (0.1047, 0.324), (0.1307, -0.303), (0.1592, 0.282), (0.1715, -0.273),
    (0.2011, -0.254), (0.2461, -0.226), (0.2682, -0.214), (0.2983, 0.198), (0.3111, 0.192), (0.3541, -0.172),
];
#[rustfmt::skip]
const LATE: [Tap; 12] = [
    (0.3944, 0.155), (0.4282, 0.143), (0.4684, 0.129), (0.5424, -0.107), (0.5694, 0.100), (0.6196, 0.088),
    (0.6751, -0.076), (0.7094, -0.070), (0.7538, -0.063), (0.8385, -0.037), (0.8594, -0.031), (0.9063, 0.019),
];
const SCATTER: [Tap; 5] =
    [(0.0029, -0.550), (0.0142, 0.495), (0.0337, -0.440), (0.0449, -0.385), (0.0561, -0.330)];
/// What the taps are multiplied by in turn: for the middle, and for the difference of left and right.
const SIGNS: [[f32; 4]; 2] = [[1.0; 4], [1.0, -1.0, -1.0, 1.0]];

/// Sound crosses the space eight times.
const SECONDS_A_METRE: f32 = 8.0 / 343.0;
/// The space grows as a play's pitch falls, but only this far, which keeps its memory small.
const MOST_STRETCH: f32 = 1.5;
/// The taps move only once they are off by this share, since a Doppler shift never rests.
const UNHEARD_CHANGE: f32 = 0.02;
const MOVE_SECONDS: f32 = 0.03;
/// The corner of the walls' lowpass with no damping, and the octaves that damping takes off it.
const BRIGHTEST_HERTZ: f32 = 20_000.0;
const DAMPED_OCTAVES: f32 = 4.0;
/// The share of the late echoes that damping takes.
const DAMPED_LATE: f32 = 0.6;

struct Reflections {
    is_stereo: bool,
    highest_rate: f32,
    line_memory: usize,
    scatter_memory: usize,
}

#[derive(Clone, Copy, Default)]
struct State {
    first: Wall,
    /// For the middle and the difference.
    later: [Wall; 2],
    span: Span,
    late_gain: Option<f32>,
    tail: LineTail,
}

/// A lowpass into a delay line.
#[derive(Clone, Copy, Default)]
struct Wall {
    lowpass: f32,
    head: Head,
}

impl Wall {
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn take<'a, S: Simd>(
        &mut self,
        simd: S,
        sound: &Block,
        pole: f32,
        memory: &'a mut [f32],
    ) -> DelayLine<'a> {
        let mut line = DelayLine::advance(memory, &mut self.head);
        OnePole { pole, gain: 1.0 }.run(simd, &mut self.lowpass, sound.array(), line.open());
        line.close();
        line
    }
}

/// The frames that the echoes last. Taps do not glide to a new length, but fade over to it.
#[derive(Clone, Copy, Default)]
struct Span {
    frames: f32,
    old_frames: f32,
    /// How much of the fade is left, before and after this block.
    fade: [f32; 2],
}

impl Span {
    fn follow(&mut self, frames: f32, seconds: f32) {
        let mut left = self.fade[1];
        if left == 0.0 && (frames - self.frames).abs() > UNHEARD_CHANGE * frames {
            left = f32::from(self.frames > 0.0);
            self.old_frames = std::mem::replace(&mut self.frames, frames);
        }
        self.fade = [left, (left - seconds / MOVE_SECONDS).max(0.0)];
    }

    /// Writes the sum of some taps of a line.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn read<S: Simd>(
        &self,
        simd: S,
        line: &DelayLine,
        taps: &[Tap],
        signs: &[f32; 4],
        blocks: [&mut Block; 2],
    ) {
        let [out, old] = blocks;
        let is_fading = self.fade[0] > 0.0;
        let passes = [(self.frames, &mut *out), (self.old_frames, &mut *old)];
        for (frames, sum) in passes.into_iter().take(1 + usize::from(is_fading)) {
            let mut echoes = [(&[0.0; BLOCK], 0.0); EARLY.len()];
            for (index, (echo, (delay, gain))) in echoes.iter_mut().zip(taps).enumerate() {
                *echo = (line.block((delay * frames + 0.5) as u32 as usize), gain * signs[index % 4]);
            }
            *sum = Block::SILENT;
            add_weighted(simd, echoes[..taps.len()].iter().copied(), sum);
        }
        if is_fading {
            for i in 0..VECTORS {
                let share = across_block(simd, self.fade, i);
                let new = out.vector(simd, i);
                out.set(i, (old.vector(simd, i) - new).mul_add(share, new));
            }
        }
    }
}

impl Kernel for Reflections {
    type State = State;
    const NEEDS_ZEROED_MEMORY: bool = false;
    const SPARE_BLOCKS: usize = 2;

    fn new(setup: &Setup) -> Result<Self, Problem> {
        let highest_rate = setup.rate * MOST_STRETCH;
        let frames = setup.bounds(SIZE).max * SECONDS_A_METRE * highest_rate;
        let memory = |taps: &[Tap]| DelayLine::memory((taps[taps.len() - 1].0 * frames) as usize + 1);
        Ok(Self {
            is_stereo: setup.bounds(WIDTH).max > 0.0,
            highest_rate,
            line_memory: memory(&LATE),
            scatter_memory: memory(&SCATTER),
        })
    }

    fn memory(&self) -> usize {
        self.line_memory + self.scatter_memory * (1 + usize::from(self.is_stereo))
    }

    fn is_stereo(&self) -> bool {
        self.is_stereo
    }

    fn recall(&self, _: &Setup) -> Recall {
        Recall::Brief
    }

    #[inline(always)]
    fn render<S: Simd>(&self, simd: S, state: &mut State, io: &mut Io) -> Life {
        let input = io.input(INPUT);
        if state.tail.is_asleep(input.is_zero()) {
            io.silence();
            return input.life;
        }
        let mix = io.input(MIX);
        let dt = io.dt() as f32;
        let seconds = io.input(SIZE).frame(0) * SECONDS_A_METRE;
        state.span.follow(seconds * dt.recip().min(self.highest_rate), io.block_seconds());
        let damping = io.input(DAMPING).frame(0);
        let cutoff = exp2(Vector::splat(simd, -DAMPED_OCTAVES * damping)) * BRIGHTEST_HERTZ;
        let pole = lowpass_pole(dullness(cutoff, dt))[0];
        let late_gain = 1.0 - DAMPED_LATE * damping;
        let late_gains = [state.late_gain.replace(late_gain).unwrap_or(late_gain), late_gain];

        let (memory, scatter_memory) = io.memory().split_at_mut(self.line_memory);
        let [late, spare] = io.spares();
        *spare = input.to_block(simd);
        let line = state.first.take(simd, spare, pole, memory);
        let loudest = spare.peak(simd).max(state.first.lowpass.abs());
        for (side, memory) in scatter_memory.chunks_exact_mut(self.scatter_memory).enumerate().take(2) {
            state.span.read(simd, &line, &LATE, &SIGNS[side], [late, spare]);
            let scatter = state.later[side].take(simd, late, pole, memory);
            state.span.read(simd, &scatter, &SCATTER, &SIGNS[0], [late, spare]);
            let out = io.output(side);
            state.span.read(simd, &line, &EARLY, &SIGNS[side], [out, spare]);
            for i in 0..VECTORS {
                let late_gain = across_block(simd, late_gains, i);
                out.set(i, late.vector(simd, i).mul_add(late_gain, out.vector(simd, i)));
            }
        }
        if self.is_stereo {
            let width = io.input(WIDTH);
            spread(simd, width, io.stereo_output());
        }
        for side in 0..=usize::from(self.is_stereo) {
            mix_in_dry(simd, io.output(side), input, mix);
        }

        let longest =
            state.span.frames.max(if state.span.fade[1] > 0.0 { state.span.old_frames } else { 0.0 });
        if state.tail.has_drained(loudest * most_mix(mix) * io.later_gain(), longest) && input.is_zero() {
            *state = State::default();
        }
        Tail::life(input.life)
    }
}

/// Turns a middle and a difference into left and right, at the same power.
#[inline(always)]
fn spread<S: Simd>(simd: S, width: Signal, [left, right]: [&mut Block; 2]) {
    for i in 0..VECTORS {
        let width = width.vector(simd, i);
        // Within 0.05 dB of 1 / √(1 + width²).
        let level = polynomial(width * width, &[1.0, -0.4467, 0.1538]);
        let middle = left.vector(simd, i) * level;
        let difference = right.vector(simd, i) * (width * level);
        left.set(i, middle + difference);
        right.set(i, middle - difference);
    }
}
