//! Plays clips.

use crate::prelude::*;

choices! {
    /// What happens at the end of the clip.
    pub enum Mode { Once, Loop }
}

fields! {
    /// The clips. Each trigger picks one at random, never the one that it picked last. Unless a play is
    /// given a seed, it does not begin with the clip that the play before began with.
    SOURCES = Field::new("sources", Form::Clips);
    /// Whether it plays to the end, or goes round the loop for ever. A file's own loop points are followed
    /// exactly, with no crossfade, unless `loop_start` or `loop_end` is moved.
    MODE = Field::choice::<Mode>("mode");
    /// Changes the speed, as on a tape. It moves once in a block.
    PITCH = Field::semitones("pitch", 0.0);
    /// Where in the clip it starts.
    START = Field::fraction("start", 0.0).once();
    /// Where in the clip the loop begins.
    LOOP_START = Field::fraction("loop_start", 0.0).once();
    /// Where in the clip the loop ends.
    LOOP_END = Field::fraction("loop_end", 1.0).once();
    /// How much of the loop's end overlaps its start, up to half. Use 0 for a clip that loops already.
    CROSSFADE = Field::seconds("crossfade", 0.05).slider(0.0, 1.0).once();
    /// Plays a clip, and fades out the one before. The velocity scales the level.
    TRIGGER = Field::trigger("trigger");
    /// The level.
    GAIN = Field::level();
}

/// The `Sampler` kind.
pub static KIND: Kind = Kind::new::<Sampler>("Sampler", Category::Source, FIELDS)
    .doc("Plays one of several clips at any pitch, once or in a loop.");

const MAX_HEADS: usize = 8;
/// The fade at a start in mid-clip, at the clip's end, and under a new trigger.
const FADE_SECONDS: f64 = 0.003;
/// Bounds the work that one block can take.
const SHORTEST_LOOP_SECONDS: f64 = 0.0005;

/// A quarter sine from 0 to 1, over places in a clip.
#[derive(Clone, Copy, Default)]
struct Fade {
    silent_at: f64,
    /// Samples from there to the full level; negative for a fade out.
    length: f64,
}

impl Fade {
    /// A fade too short to hear, placed just before `place` so that a sample there is on its far side.
    fn step(place: f64, direction: f64) -> Self {
        Self { silent_at: place - 1e-3, length: direction * 1e-6 }
    }

    /// How far through the fade the block starts, and how far a frame moves it; none if it is over.
    #[inline(always)]
    fn course(self, position: f64, step: f64) -> Option<(f64, f64)> {
        let (from, pace) = ((position - self.silent_at) / self.length, step / self.length);
        (from.min(from + pace * BLOCK as f64) < 1.0).then_some((from, pace))
    }
}

/// One pass through a clip, or through its loop.
#[derive(Clone, Copy, Default)]
struct Head {
    clip: usize,
    /// The sample that it reads on the first frame of the block.
    position: f64,
    /// Samples a second.
    speed: f64,
    velocity: f32,
    rise: Fade,
    fall: Fade,
    /// The fade that a later trigger began.
    cut: Option<Fade>,
    /// The rise of the loop's next pass, until that has begun.
    again: Option<Fade>,
}

impl Head {
    #[inline(always)]
    fn end(&self) -> f64 {
        self.cut.map_or(self.fall.silent_at, |cut| cut.silent_at.min(self.fall.silent_at))
    }

    /// The loop's next pass, if it begins within `samples` from now.
    #[inline(always)]
    fn hand_over(&mut self, samples: f64) -> Option<Self> {
        let (rise, handover) = (self.again?, self.fall.silent_at + self.fall.length);
        if self.position + samples <= handover || self.end() < handover {
            return None;
        }
        let period = libm::round(handover - rise.silent_at);
        let cut = self.cut.map(|cut| Fade { silent_at: cut.silent_at - period, ..cut });
        let next = Self { position: self.position - period, rise, cut, ..*self };
        self.again = None;
        Some(next)
    }
}

struct Sampler {
    clips: Clips,
    mode: Mode,
    channels: usize,
    sinc: &'static Sinc,
}

#[derive(Clone, Copy, Default)]
struct State {
    heads: [Head; MAX_HEADS],
    count: usize,
    triggers: u64,
    last_source: Option<usize>,
}

fn speed(clip: &Clip, io: &Io, frame: usize) -> f64 {
    f64::from(clip.rate()) * libm::exp2(f64::from(io.input(PITCH).frame(frame)) / 12.0)
}

impl Sampler {
    /// The head that a trigger on `frame` starts.
    fn start(&self, state: &mut State, io: &Io, frame: usize) -> Option<Head> {
        let (random, sources) = (io.random().fork(state.triggers), self.clips.wires.len());
        let source = match state.last_source {
            Some(last) => (last + 1 + (random.unit(0) * (sources - 1) as f32) as usize) % sources,
            None => io.first_pick(sources, 1, |random| random.fork(0).unit(0)),
        };
        (state.triggers, state.last_source) = (state.triggers + 1, Some(source));
        let entry = self.clips.pick(source, io, frame, random.fork(1));
        let clip = self.clips.get(entry)?;

        let read = |field: Field| f64::from(io.input(field).frame(frame));
        let (frames, speed) = (clip.frames() as f64, speed(clip, io, frame));
        let place = |field: Field| libm::round(read(field) * frames);
        let (mut start, short) = (place(START), FADE_SECONDS * speed);
        let (mut fall, mut again) = (Fade { silent_at: frames, length: -short.min(frames / 2.0) }, None);
        if self.mode == Mode::Loop {
            let (from, to, crossfade) = match clip.loop_frames() {
                Some(own) if read(LOOP_START) == 0.0 && read(LOOP_END) == 1.0 => {
                    (own.start as f64, own.end as f64, 0.0)
                }
                _ => (
                    place(LOOP_START).min(place(LOOP_END)),
                    place(LOOP_START).max(place(LOOP_END)),
                    read(CROSSFADE),
                ),
            };
            let to = to.max(from + libm::ceil(SHORTEST_LOOP_SECONDS * speed));
            let overlap = libm::floor((crossfade * f64::from(clip.rate())).min((to - from) / 2.0));
            (fall, again) = if overlap > 0.0 {
                (Fade { silent_at: to, length: -overlap }, Some(Fade { silent_at: from, length: overlap }))
            } else {
                (Fade::step(to, -1.0), Some(Fade::step(from, 1.0)))
            };
            start = start.min(to - overlap);
        }
        Some(Head {
            clip: entry,
            position: start - frame as f64 * speed * io.dt(),
            speed,
            velocity: read(TRIGGER) as f32,
            // The attack of a clip is its own.
            rise: if start == 0.0 { Fade::step(0.0, 1.0) } else { Fade { silent_at: start, length: short } },
            fall,
            cut: None,
            again,
        })
    }

    /// Follows `pitch`, and acts on this block's triggers.
    fn steer(&self, state: &mut State, io: &Io) {
        let trigger = io.input(TRIGGER);
        let mut next = trigger.next_trigger(0);
        // Under a new trigger `pitch` is the next note's, so the old one keeps its own.
        for head in state.heads[..state.count].iter_mut().filter(|head| head.cut.is_none() && next.is_none())
        {
            head.speed = self.clips.get(head.clip).map_or(head.speed, |clip| speed(clip, io, BLOCK / 2));
        }
        while let Some(frame) = next {
            next = trigger.next_trigger(frame + 1);
            // Triggers too close to tell apart are dropped; two places stay free for loops.
            if state.count + 2 >= MAX_HEADS {
                continue;
            }
            for head in &mut state.heads[..state.count] {
                let silent_at = head.position + head.speed * (frame as f64 * io.dt() + FADE_SECONDS);
                head.cut.get_or_insert(Fade { silent_at, length: -FADE_SECONDS * head.speed });
            }
            if let Some(head) = self.start(state, io, frame) {
                state.heads[state.count] = head;
                state.count += 1;
            }
        }
    }

    /// Adds this block's part of one head to the output channels.
    #[inline(always)]
    fn play<S: Simd>(&self, simd: S, head: &Head, clip: &Clip, step: f64, sums: &mut [Block]) {
        let frame_of = |place: f64| (((place - head.position) / step) as usize).min(BLOCK);
        let vectors = frame_of(head.rise.silent_at) / LANES..(frame_of(head.end()) / LANES + 1).min(VECTORS);
        let mut levels = Block::filled(head.velocity);
        for fade in [Some(head.rise), Some(head.fall), head.cut].into_iter().flatten() {
            let Some((from, pace)) = fade.course(head.position, step) else { continue };
            for i in vectors.clone() {
                let mut part = [0.0; LANES];
                for (lane, part) in part.iter_mut().enumerate() {
                    *part = (from + pace * f64::from((i * LANES + lane) as u16)) as f32;
                }
                let part = Vector::load_array(simd, part).max(0.0).min(1.0);
                levels.set(i, levels.vector(simd, i) * sin_half_turns(part * 0.5));
            }
        }
        let (mut wave, wraps) = (Block::SILENT, self.mode == Mode::Loop);
        for (channel, sum) in sums.iter_mut().enumerate() {
            if let Some(samples) = clip.channels().get(channel) {
                self.sinc.read(simd, (samples, wraps), (head.position, step), vectors.clone(), &mut wave);
            }
            for i in vectors.clone() {
                sum.set(i, wave.vector(simd, i).mul_add(levels.vector(simd, i), sum.vector(simd, i)));
            }
        }
    }
}

impl Kernel for Sampler {
    type State = State;

    fn new(setup: &Setup) -> Result<Self, Problem> {
        let clips = setup.clips(SOURCES);
        let channels = 1 + usize::from(clips.is_stereo());
        Ok(Self { clips, mode: setup.choice(MODE), channels, sinc: Sinc::shared() })
    }

    fn is_stereo(&self) -> bool {
        self.channels == 2
    }

    fn picks(&self) -> bool {
        self.clips.wires.len() > 1
    }

    fn adopt(&self, state: &mut State) {
        if self.mode == Mode::Once {
            state.heads.iter_mut().for_each(|head| head.again = None);
        }
    }

    #[inline(always)]
    fn render<S: Simd>(&self, simd: S, state: &mut State, io: &mut Io) -> Life {
        self.steer(state, io);
        let gain = io.input(GAIN);
        let mut life = io.input(TRIGGER).life;
        if state.count == 0 {
            io.silence();
            return life.and(gain.life);
        }
        let mut sums = [Block::SILENT; 2];
        let heads = state.heads;
        // The newest goes first, so that it is never the one to find no room.
        for &head in heads[..std::mem::take(&mut state.count)].iter().rev() {
            let Some(clip) = self.clips.get(head.clip) else { continue };
            let step = head.speed * io.dt();
            let mut next = Some(head);
            while let Some(mut head) = next {
                if !gain.is_zero() {
                    self.play(simd, &head, clip, step, &mut sums[..self.channels]);
                }
                next = head.hand_over(step * BLOCK as f64);
                head.position += step * BLOCK as f64;
                if head.position < head.end() && state.count < MAX_HEADS {
                    state.heads[state.count] = head;
                    state.count += 1;
                    if head.again.is_some() && head.cut.is_none() {
                        life = Life::Endless;
                    }
                }
            }
        }
        state.heads[..state.count].reverse();
        for (channel, sum) in sums[..self.channels].iter().enumerate() {
            io.set_scaled(simd, channel, sum, gain);
        }
        Tail::life(life).and(gain.life)
    }
}
