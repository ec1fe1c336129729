//! Convolution with a clip: the controls and the tail of a [`Convolver`].

use crate::prelude::*;

fields! {
    /// The sound to play through it. Left goes through the response's left, and right through its right.
    INPUT = Field::audio("input").stereo();
    /// A recording of a click in the room or through the object, of up to 8 s. Its own level does not matter: noise
    /// comes out as loud as it went in. A `Morph` picks once for each play, and its clips share those 8 s.
    RESPONSE = Field::new("response", Form::Clip);
    /// From 0 for the input alone to 1 for the result alone, as on a send.
    MIX = Field::fraction("mix", 1.0);
}

/// The `Convolution` kind.
pub static KIND: Kind = Kind::new::<Convolution>("Convolution", Category::Effect, FIELDS).doc(
    "Plays a sound through a recorded room, speaker or object, with no delay. Its cost grows with the response's \
     length, so put a long one on a bus. The response does not follow a play's pitch.",
);

const MOST_SECONDS: f32 = 8.0;
/// The end of a clip is left off once it has this share of the energy left: -100 dB.
const FAINT: f64 = 1e-10;
/// Changing a response's rate makes it ring before it starts. It is made so many frames late, to keep that.
const LEAD_FRAMES: f64 = 16.0;

struct Convolution {
    inputs: [Port; 2],
    responses: PerClip<Response>,
    is_stereo: bool,
    channel_memory: usize,
}

struct Response {
    channels: Vec<Convolver>,
    frames: f32,
    /// The mean time of its energy.
    seconds: f32,
    /// How far its tail falls, on the whole, in the time that a convolver skips.
    skipped_gain: f32,
}

#[derive(Clone, Copy, Default)]
struct State {
    entry: Option<usize>,
    channels: [ConvolverState; 2],
    /// The memory that those were laid out in. A live edit may bring a response of another length.
    laid_out: usize,
    tail: LineTail,
    feed: Feed,
    /// The blocks by which a virtual voice has yet to move the tail on.
    owed: f32,
}

impl Response {
    /// It takes its length from `seconds_left`.
    fn new(clip: &Clip, rate: f32, seconds_left: &mut f32) -> Result<Self, Problem> {
        let table = clip.table(format!("response at {} Hz", rate as u32), &|| Self::table(clip, rate));
        let [length_seconds, frames, seconds] = [0, 1, 2].map(|index| table[0][index]);
        *seconds_left -= length_seconds;
        if *seconds_left < 0.0 {
            return Err(Problem::new(RESPONSE, "the response is over the limit of 8 seconds"));
        }
        let channels =
            (1..table.len()).step_by(Convolver::RUNS).map(|run| Convolver::new(&table, run)).collect();
        let skipped_seconds = (Convolver::SKIPPED_BLOCKS * BLOCK) as f32 / rate;
        let skipped_gain = libm::expf(-0.5 * skipped_seconds / seconds.max(1e-6));
        Ok(Self { channels, frames, seconds, skipped_gain })
    }

    /// First its length in seconds and in frames, and the mean time of its energy. Then the spectra of each
    /// channel, unless it is too long.
    fn table(clip: &Clip, rate: f32) -> Vec<Vec<f32>> {
        let power = |frame: usize| -> f64 {
            clip.channels().iter().map(|channel| f64::from(channel.samples()[frame]).powi(2)).sum()
        };
        let energy: f64 = (0..clip.frames()).map(power).sum();
        let mut length = 0;
        let mut later = energy;
        let mut moment = 0.0;
        while length < clip.frames() && later > FAINT * energy {
            // The mean time of the energy is the sum of what is left of it after each frame.
            later -= power(length);
            moment += later / energy;
            length += 1;
        }

        let step = f64::from(clip.rate()) / f64::from(rate);
        let lead = if step == 1.0 { 0 } else { (LEAD_FRAMES * step.max(1.0)) as usize };
        let frames = ((length + 2 * lead) as f64 / step) as usize;
        let length_seconds = length as f32 / clip.rate();
        let mut table = vec![vec![length_seconds, frames as f32, moment as f32 / clip.rate()]];
        if length_seconds > MOST_SECONDS {
            return table;
        }

        // The mean power gain that the clip has as a filter, over the band of the reference rate.
        let power_gain = energy / clip.channels().len() as f64 * f64::from(clip.rate() / REFERENCE_RATE);
        let gain = (step / power_gain.max(1e-30).sqrt()) as f32;
        for channel in clip.channels() {
            let samples = &channel.samples()[..length];
            let sample =
                |index: isize| samples.get((index - lead as isize) as usize).map_or(0.0, |x| x * gain);
            table.extend(Convolver::spectra(&resampled(&sample, step, frames)));
        }
        table
    }

    fn channel(&self, side: usize) -> &Convolver {
        &self.channels[side.min(self.channels.len() - 1)]
    }
}

impl Kernel for Convolution {
    type State = State;
    const NEEDS_ZEROED_MEMORY: bool = false;
    const SPARE_BLOCKS: usize = 1;

    fn new(setup: &Setup) -> Result<Self, Problem> {
        let clips = setup.clips(RESPONSE);
        let inputs = setup.sides(INPUT);
        let is_stereo = clips.is_stereo() || inputs[0] != inputs[1];
        let mut seconds_left = MOST_SECONDS;
        let responses = PerClip::new(clips, |clip| Response::new(clip, setup.rate, &mut seconds_left))?;
        let channel_memory =
            responses.iter().fold(LANES, |most, response| most.max(response.channel(0).memory()));
        Ok(Self { inputs, responses, is_stereo, channel_memory })
    }

    fn memory(&self) -> usize {
        self.channel_memory * (1 + usize::from(self.is_stereo))
    }

    fn table_floats(&self) -> usize {
        self.responses.iter().flat_map(|response| &response.channels).map(Convolver::memory).sum()
    }

    fn is_stereo(&self) -> bool {
        self.is_stereo
    }

    fn recall(&self, _: &Setup) -> Recall {
        Recall::Long
    }

    fn calm_seconds(&self, state: &State) -> f32 {
        state.feed.calm_seconds()
    }

    #[inline(always)]
    fn render<S: Simd>(&self, simd: S, state: &mut State, io: &mut Io) -> Life {
        let Some(response) = self.responses.pick(&mut state.entry, io) else { return Life::Finished };
        let inputs = [io.input(self.inputs[0]), io.input(self.inputs[1])];
        let is_zero = inputs[0].is_zero() && inputs[1].is_zero();
        let life = inputs[0].life.or(inputs[1].life);
        let fading =
            state.feed.follow(simd, io, &inputs, Storage::Room { seconds: response.seconds, predelay: 0.0 });
        io.silence();
        if state.tail.is_asleep(is_zero || fading.is_some()) {
            return life;
        }
        let needed = response.channel(0).memory();
        if std::mem::replace(&mut state.laid_out, needed) != needed {
            state.channels = Default::default();
        }

        let memory = io.memory();
        let mut has_drained = false;
        if let Some(part) = fading {
            state.owed += part * io.leap().unwrap_or(1) as f32;
            while state.owed >= Convolver::SKIPPED_BLOCKS as f32 {
                state.owed -= Convolver::SKIPPED_BLOCKS as f32;
                for (side, memory) in memory.chunks_exact_mut(self.channel_memory).enumerate().take(2) {
                    response.channel(side).skip(&mut state.channels[side], memory, response.skipped_gain);
                }
                for _ in 0..Convolver::SKIPPED_BLOCKS {
                    has_drained = state.tail.has_drained(0.0, response.frames);
                }
            }
        } else {
            let mix = io.input(MIX);
            let [dry] = io.spares();
            let mut loudest: f32 = 0.0;
            for (side, memory) in memory.chunks_exact_mut(self.channel_memory).enumerate().take(2) {
                for i in 0..VECTORS {
                    dry.set(i, flushed(inputs[side].vector(simd, i)));
                }
                let peak = dry.peak(simd);
                loudest = loudest.max(peak);
                let out = io.output(side);
                response.channel(side).render(
                    simd,
                    &mut state.channels[side],
                    memory,
                    (peak != 0.0).then_some(dry),
                    out,
                );
                mix_in_dry(simd, out, inputs[side], mix);
            }
            has_drained =
                state.tail.has_drained(loudest * most_mix(mix) * io.later_gain(), response.frames) && is_zero;
        }
        if has_drained {
            *state = State { entry: state.entry, ..State::default() };
        }
        Tail::life(life)
    }
}
