use crate::prelude::*;

/// A delay line that feeds back through a lowpass: an echo when long, a comb filter when short.
#[derive(Clone, Copy, Debug, Default)]
pub struct Comb {
    head: Head,
    /// The frames of the latest block's longest delay.
    delay: usize,
    /// How many frames of its delay [`hand_over`](Self::hand_over) has left out of the line.
    shortening: f32,
    frame_rate: CatchUp,
    lowpass: f32,
    tail: LineTail,
    feed: Feed,
}

/// What a [`Comb`] reads for one block.
#[derive(Clone, Copy)]
pub struct CombInputs<'a> {
    /// The sound.
    pub input: Signal<'a>,
    /// The delay, in seconds.
    pub time: &'a Block,
    /// The gain round the loop.
    pub feedback: Signal<'a>,
    /// The corner of the lowpass, in hertz.
    pub cutoff: Signal<'a>,
    /// The part of the output that is delayed.
    pub mix: Signal<'a>,
}

/// The frames by which the loop's lowpass delays the bass, or none where it does next to nothing.
#[inline(always)]
fn lag_of<S: Simd>(cutoff: Vector<S>, dt: f32) -> Vector<S> {
    let lag = lowpass_lag(dullness(cutoff, dt));
    lag.simd_lt(0.011).select(Vector::splat(lag.simd, 0.0), lag)
}

impl Comb {
    /// See [`Kernel::SPARE_BLOCKS`].
    pub const SPARE_BLOCKS: usize = 2;

    /// The gain at its resonances.
    pub fn gain(feedback: Bounds, mix: Bounds) -> f32 {
        1.0 - mix.max + mix.max / (1.0 - feedback.usual_peak())
    }

    /// See [`Kernel::calm_seconds`].
    pub fn calm_seconds(&self) -> f32 {
        self.feed.calm_seconds()
    }

    /// Outputs silence and gives its life, if it is asleep or the voice is leaping. Otherwise it is to
    /// be [rendered](Self::render).
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn rest<S: Simd>(&mut self, simd: S, io: &mut Io, fields: [Field; 5]) -> Option<Life> {
        let [input, time, feedback, cutoff, mix] = fields;
        let input = io.input(input);
        let lap_seconds = io.input(time).frame(0);
        let feedback = io.input(feedback).frame(0);
        let fading = self.feed.follow(simd, io, &[input], Storage::Echo { lap_seconds, feedback });
        let is_asleep = self.tail.is_asleep(input.is_zero() || fading.is_some());
        if !is_asleep && fading? > 0.0 {
            let heard = most_mix(io.input(mix)) * io.later_gain();
            self.leap(simd, io, [lap_seconds, feedback, io.input(cutoff).frame(0)], heard);
        }
        io.silence();
        Some(if is_asleep { input.life } else { Tail::life(input.life) })
    }

    /// Takes the echoes round the loop for the blocks of a leap, by whole frames and with no input.
    #[inline(always)]
    fn leap<S: Simd>(&mut self, simd: S, io: &mut Io, [seconds, feedback, cutoff]: [f32; 3], heard: f32) {
        let memory = io.memory();
        let blocks = io.leap().unwrap_or(1);
        let dt = io.dt() as f32 / blocks as f32;
        let delay = (seconds / dt - self.shortening).max(2.0);
        // Laps that are shorter than a block are taken several at a time.
        let laps = libm::ceilf(BLOCK as f32 / delay);
        let lag = lowpass_lag(dullness(Vector::splat(simd, cutoff), dt) * laps)[0];
        let pole = lag / (lag + 1.0);
        let gain = libm::powf(feedback, laps) * (1.0 - pole);
        let lap = (delay * laps - lag + 0.5) as usize;
        let mut lowpass = PoleRun::with_pole(simd, pole, self.lowpass * feedback);
        for _ in 0..blocks {
            let mut line = DelayLine::advance(memory, &mut self.head);
            let (past, open) = line.block_and_open(lap);
            let mut peak = Vector::splat(simd, 0.0);
            for (past, open) in past.as_chunks().0.iter().zip(open.as_chunks_mut().0) {
                // The offset keeps the line out of the subnormal range.
                let echo = lowpass.next(Vector::load_array_ref(simd, past).mul_add(gain, 1e-15));
                peak = greater(peak, echo.abs());
                echo.store_array(open);
            }
            line.close();
            if self.tail.has_drained(peak.reduce_max() * heard, delay + 2.0) {
                *self = Self::default();
                return;
            }
        }
        self.lowpass = if feedback == 0.0 { 0.0 } else { flush(lowpass.last() / feedback) };
    }

    /// See [`Kernel::hand_over`]. It keeps only the part of the line that is about to come out.
    pub fn hand_over(&mut self, taken: &mut [f32], spare: &mut [f32]) {
        /// On each side of the delay: longer than a fade at any rate.
        const KEPT_BLOCKS: usize = 128;
        let old = std::mem::take(&mut self.head);
        let held = old.filled().min(taken.len() - BLOCK) / BLOCK;
        let newest = (self.delay / BLOCK).saturating_sub(KEPT_BLOCKS);
        for blocks in (newest..held.min(newest + 2 * KEPT_BLOCKS)).rev() {
            let mut line = DelayLine::advance(spare, &mut self.head);
            *line.open() = *DelayLine::past_block(taken, old, blocks);
            line.close();
        }
        // If it kept nothing, no echo is due during the fade, and the delay can stay.
        if newest < held {
            self.shortening += (newest * BLOCK) as f32;
        }
    }

    /// Renders output 0, with the voice's memory as its [`DelayLine`].
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn render<S: Simd>(&mut self, simd: S, io: &mut Io, inputs: CombInputs) -> Life {
        let CombInputs { input, time, feedback, cutoff, mix } = inputs;
        let memory = io.memory();
        let dt = io.dt() as f32;
        let mut line = DelayLine::advance(memory, &mut self.head);
        let frame_rate = self.frame_rate.next(1.0 / io.dt(), io.block_seconds(), time.frames()[0]);
        let heard = most_mix(mix) * io.later_gain();
        let [laps, echoes] = io.spares();
        let out = io.output(0);

        // The output's block holds the delay of each frame, until the line is read there.
        let upcoming = [line.upcoming(self.delay), line.upcoming(0)];
        let zero = Vector::splat(simd, 0.0);
        let mut lag = lag_of(cutoff.vector(simd, 0), dt);
        let mut longest = zero;
        let mut shortest_lap = Vector::splat(simd, f32::MAX);
        for i in 0..VECTORS {
            upcoming.iter().for_each(|frames| frames.fetch(i));
            let delay = time.vector(simd, i) * across_block(simd, frame_rate, i);
            let delay = lesser(delay, line.longest() as f32) - self.shortening;
            if cutoff.steady().is_none() {
                lag = lag_of(cutoff.vector(simd, i), dt);
            }
            // The lowpass is part of the lap, so a comb stays in tune as it is dulled.
            let lap = greater(greater(delay - lag, delay * 0.5), 2.0);
            out.set(i, delay);
            laps.set(i, lap);
            longest = greater(longest, delay);
            shortest_lap = lesser(shortest_lap, lap);
        }

        // With laps longer than the block, all that comes round is known before any of it is written.
        let shortest_lap = shortest_lap.reduce_min() as usize;
        let is_known = shortest_lap > BLOCK + 1;
        if is_known && !feedback.is_zero() {
            line.read_block(simd, laps);
        }
        // A lap shorter than a vector feeds on that vector. Each pass gets more of it right.
        let passes = LANES.div_ceil(shortest_lap.clamp(2, LANES + 1) - 1);
        let mut through = zero;
        let mut lowpass = MovingPole::new(zero);
        let mut peak = zero;
        let is_dulled = is_known && cutoff.steady().is_some() && !feedback.is_zero();
        if is_dulled {
            let lowpass = OnePole { pole: lag[0] / (lag[0] + 1.0), gain: 1.0 };
            lowpass.run(simd, &mut self.lowpass, laps.array(), echoes.array_mut());
        }
        for i in 0..VECTORS {
            let x = input.vector(simd, i);
            let mut written = x;
            if feedback.is_zero() {
                line.write(i, x);
            } else if is_dulled {
                written += limited(flushed(echoes.vector(simd, i) * feedback.vector(simd, i)));
                line.write(i, written);
            } else {
                if i == 0 || cutoff.steady().is_none() {
                    let lag = lag_of(cutoff.vector(simd, i), dt);
                    through = (lag + 1.0).recip();
                    lowpass = MovingPole::new(lag * through);
                }
                let mut dulled = zero;
                for _ in 0..passes {
                    let echo =
                        if is_known { laps.vector(simd, i) } else { line.read(i, laps.vector(simd, i)) };
                    dulled = lowpass.run(self.lowpass, echo * through);
                    written = limited(flushed(dulled * feedback.vector(simd, i))) + x;
                    line.write(i, written);
                }
                self.lowpass = flush(dulled[LANES - 1]);
            }
            peak = greater(peak, written.abs());
        }
        line.read_block(simd, out);
        mix_in_dry(simd, out, input, mix);

        self.delay = longest.reduce_max() as usize;
        let has_drained = self.tail.has_drained(peak.reduce_max() * heard, longest.reduce_max() + 2.0);
        if has_drained && input.is_zero() {
            *self = Self::default();
        }
        Tail::life(input.life)
    }
}
