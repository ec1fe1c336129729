//! Plays clips.

use std::ops::Range;

use crate::dsp::is_seamless_tone;
use crate::prelude::*;

choices! {
    /// What happens at the end of the clip.
    pub enum Mode { Once, Loop }
}

choices! {
    /// Which way a clip is played.
    pub enum Direction { Forward, Reverse }
}

fields! {
    /// The clips. Each trigger picks one at random, never the one that it picked last. Unless a play is
    /// given a seed, it does not begin with the clip that the play before began with.
    SOURCES = Field::new("sources", Form::Clips);
    /// How often each clip is picked, against the others. One that is left out is 1. If they differ, a clip
    /// can be picked twice running.
    WEIGHTS = Field::signal("weights", 1.0).form(Form::Signals).range(0.0, 1000.0).slider(0.0, 4.0).once();
    /// Whether it plays to the end, or goes round the loop for ever. A file's own loop points are followed
    /// exactly, with no crossfade, unless `loop_start` or `loop_end` is moved.
    MODE = Field::choice::<Mode>("mode");
    /// `Reverse` plays from `end` back to `start`, and follows no loop points of the file's own.
    DIRECTION = Field::choice::<Direction>("direction");
    /// Changes the speed, as on a tape.
    PITCH = Field::semitones("pitch", 0.0);
    /// Where in the clip it starts.
    START = Field::fraction("start", 0.0).once();
    /// Where in the clip it ends, unless it loops.
    END = Field::fraction("end", 1.0).once();
    /// Where in the clip the loop begins.
    LOOP_START = Field::fraction("loop_start", 0.0).once();
    /// Where in the clip the loop ends.
    LOOP_END = Field::fraction("loop_end", 1.0).once();
    /// How much of the loop's end overlaps its start, up to half. Use 0 for a clip that loops already; a whole
    /// clip that is a tone and joins smoothly gets none by default.
    CROSSFADE = Field::seconds("crossfade", 0.05).slider(0.0, 1.0).once();
    /// Plays a clip, and fades out the one before. The velocity scales the level. It follows up to 2,000 a second.
    TRIGGER = Field::trigger("trigger");
    /// The level.
    GAIN = Field::level();
}

/// The `Sampler` kind.
pub static KIND: Kind = Kind::new::<Sampler>("Sampler", Category::Source, FIELDS)
    .doc("Plays one of several clips at any pitch, once or in a loop.");

const MAX_HEADS: usize = 16;
/// The fade at a start in mid-clip, at the clip's end, and under a new trigger.
const FADE_SECONDS: f64 = 0.003;
/// Triggers that come closer than this for long cannot be told apart, and some are dropped.
const CLOSEST_TRIGGERS_SECONDS: f64 = 0.0005;
/// Bounds the work that one block can take.
const SHORTEST_LOOP_SECONDS: f64 = 0.0005;

struct Sampler {
    clips: Clips,
    mode: Mode,
    is_reversed: bool,
    weights: Vec<[Port; 2]>,
    channels: usize,
    sinc: &'static Sinc,
}

#[derive(Clone, Copy, Default)]
struct State {
    /// The oldest first.
    heads: [Playhead; MAX_HEADS],
    count: usize,
    triggers: u64,
    last_source: Option<usize>,
    /// When the triggers so far would be through at their closest spacing, in seconds from the block's start.
    busy_until: f64,
}

impl State {
    /// The first frame from `from` on with a trigger that is not crowded out.
    fn next_trigger(&mut self, io: &Io, mut from: usize) -> Option<usize> {
        loop {
            let frame = io.input(TRIGGER).next_trigger(from)?;
            let now = frame as f64 * io.dt();
            if self.busy_until < now + FADE_SECONDS {
                self.busy_until = self.busy_until.max(now) + CLOSEST_TRIGGERS_SECONDS;
                return Some(frame);
            }
            from = frame + 1;
        }
    }

    /// Keeps a head for the next block. If there is no room, the one that has faded furthest goes.
    fn keep(&mut self, head: Playhead) {
        if self.count == MAX_HEADS {
            self.heads.copy_within(1.., 0);
            self.count -= 1;
        }
        self.heads[self.count] = head;
        self.count += 1;
    }
}

fn speed(clip: &Clip, io: &Io, frame: usize) -> f64 {
    f64::from(clip.rate()) * exp2_f64(f64::from(io.input(PITCH).frame(frame)) / 12.0)
}

/// Moves a head at the speed that `pitch` gives on the frames of `note`. After those, `pitch` is
/// the next note's, so it keeps the speed that it had.
#[inline(always)]
fn follow_pitch<'a, S: Simd>(
    simd: S,
    head: &mut Playhead,
    clip: &Clip,
    io: &Io,
    note: Range<usize>,
    distances: &'a mut Option<[f64; BLOCK + 1]>,
) -> Travel<'a> {
    let pitch = io.input(PITCH);
    let first_step = head.speed * io.dt();
    if !note.is_empty() {
        head.speed = speed(clip, io, note.end - 1);
    }
    let last_step = head.speed * io.dt();
    if note.is_empty() || pitch.steady().is_some() {
        return Travel { step: last_step, distances: None };
    }
    let mut ratios = Block::SILENT;
    for i in 0..VECTORS {
        ratios.set(i, exp2(pitch.vector(simd, i) * (1.0 / 12.0)));
    }
    let own_step = f64::from(clip.rate()) * io.dt();
    let distances = distances.insert([0.0; _]);
    let mut top_step = 0.0;
    for (frame, &ratio) in ratios.frames().iter().enumerate() {
        let step = match frame {
            _ if frame < note.start => first_step,
            _ if frame < note.end => f64::from(ratio) * own_step,
            _ => last_step,
        };
        distances[frame + 1] = distances[frame] + step;
        top_step = step.max(top_step);
    }
    Travel { step: top_step, distances: Some(distances) }
}

impl Sampler {
    /// The source that a draw from 0 to 1 falls on, if the weights differ.
    fn weighted(&self, io: &Io, frame: usize, draw: f32) -> Option<usize> {
        let weight =
            |source: usize| self.weights.get(source).map_or(1.0, |[port, _]| io.input(*port).frame(frame));
        let mut sources = 0..self.clips.wires.len();
        if self.weights.is_empty() || sources.clone().all(|source| weight(source) == weight(0)) {
            return None;
        }
        let mark = draw * sources.clone().map(weight).sum::<f32>();
        let mut reached = 0.0;
        sources.find(|&source| {
            reached += weight(source);
            mark < reached
        })
    }

    /// The head that a trigger on `frame` starts.
    fn start(&self, state: &mut State, io: &Io, frame: usize) -> Option<Playhead> {
        let random = io.random().fork(state.triggers);
        let sources = self.clips.wires.len();
        let source = match (self.weighted(io, frame, random.unit(0)), state.last_source) {
            (Some(source), _) => source,
            (None, Some(last)) => (last + 1 + (random.unit(0) * (sources - 1) as f32) as usize) % sources,
            (None, None) => io.first_pick(sources, 1, |random| random.fork(0).unit(0)),
        };
        state.triggers += 1;
        state.last_source = Some(source);
        let entry = self.clips.pick(source, io, frame, random.fork(1));
        let clip = self.clips.get(entry)?;

        let read = |field: Field| f64::from(io.input(field).frame(frame));
        let frames = clip.frames() as f64;
        let speed = speed(clip, io, frame);
        let place = |field: Field| {
            libm::round(if self.is_reversed { 1.0 - read(field) } else { read(field) } * frames)
        };
        let [first, last] = if self.is_reversed { [END, START] } else { [START, END] };
        let short = FADE_SECONDS * speed;
        let has_plain_loop = read(LOOP_START) == 0.0 && read(LOOP_END) == 1.0 && !self.is_reversed;
        let own_loop = clip.loop_frames().filter(|_| has_plain_loop);
        let (latest_start, fall, repeat) = match (self.mode, own_loop) {
            (Mode::Once, _) => (place(last), last_fade(place(last).max(1.0), speed), Repeat::Never),
            (Mode::Loop, Some(own)) => (own.end as f64, Fade::step(f64::INFINITY, -1.0), Repeat::OwnLoop),
            (Mode::Loop, None) => {
                let from = place(LOOP_START).min(place(LOOP_END));
                let to = place(LOOP_START)
                    .max(place(LOOP_END))
                    .max(from + libm::ceil(SHORTEST_LOOP_SECONDS * speed));
                let overlap = libm::floor((read(CROSSFADE) * f64::from(clip.rate())).min((to - from) / 2.0));
                // Two stretches of one tone would swell or cancel as they crossfade.
                let is_whole = from == 0.0 && to == frames && read(CROSSFADE) == f64::from(CROSSFADE.default);
                if overlap > 0.0
                    && !(is_whole && clip.channels().iter().all(|side| is_seamless_tone(side.samples())))
                {
                    let rise = Fade { silent_at: from, length: overlap };
                    (to - overlap, Fade { silent_at: to, length: -overlap }, Repeat::Again(rise))
                } else {
                    (to, Fade::step(to, -1.0), Repeat::Again(Fade::step(from, 1.0)))
                }
            }
        };
        let start = place(first).min(latest_start);
        // The attack of a clip is its own.
        let has_own_attack = start == 0.0 && !self.is_reversed;
        Some(Playhead {
            clip: entry,
            position: start - frame as f64 * speed * io.dt(),
            speed,
            velocity: read(TRIGGER) as f32,
            is_reversed: self.is_reversed,
            rise: if has_own_attack {
                Fade::step(0.0, 1.0)
            } else {
                Fade { silent_at: start, length: short }
            },
            fall,
            cut: None,
            repeat,
        })
    }

    /// Adds a head, and the passes of its loop that follow, to `sums` unless that is empty. It has
    /// the frames of `note` to itself, and fades out under the trigger that ends them.
    #[inline(always)]
    fn play<S: Simd>(
        &self,
        simd: S,
        state: &mut State,
        io: &Io,
        mut head: Playhead,
        note: Range<usize>,
        sums: &mut [Block],
    ) {
        let Some(clip) = self.clips.get(head.clip) else { return };
        let note = if head.cut.is_some() { 0..0 } else { note };
        let mut distances = None;
        let travel = follow_pitch(simd, &mut head, clip, io, note.clone(), &mut distances);
        if note.end < BLOCK {
            let length = FADE_SECONDS * head.speed;
            head.cut.get_or_insert(Fade {
                silent_at: head.position + travel.at(note.end) + length,
                length: -length,
            });
        }
        let mut next = Some(head);
        while let Some(mut head) = next {
            let reading = head.seek(clip, travel);
            if !sums.is_empty() {
                head.play(simd, self.sinc, (clip, self.mode == Mode::Loop), reading, travel, sums);
            }
            next = head.hand_over(travel.at(BLOCK));
            head.position += travel.at(BLOCK);
            if head.position < head.end() {
                state.keep(head);
            }
        }
    }
}

/// The fade that ends at this place in a clip.
fn last_fade(end: f64, speed: f64) -> Fade {
    Fade { silent_at: end, length: -(FADE_SECONDS * speed).min(end / 2.0) }
}

impl Kernel for Sampler {
    type State = State;

    fn new(setup: &Setup) -> Result<Self, Problem> {
        let clips = setup.clips(SOURCES);
        let channels = 1 + usize::from(clips.is_stereo());
        Ok(Self {
            clips,
            mode: setup.choice(MODE),
            is_reversed: setup.choice::<Direction>(DIRECTION) == Direction::Reverse,
            weights: setup.signals(WEIGHTS).to_vec(),
            channels,
            sinc: Sinc::shared(),
        })
    }

    fn is_stereo(&self) -> bool {
        self.channels == 2
    }

    fn picks(&self) -> bool {
        self.clips.wires.len() > 1
    }

    fn adopt(&self, state: &mut State) {
        for head in &mut state.heads[..state.count] {
            let Some(clip) = self.clips.get(head.clip) else { continue };
            let is_own_loop = matches!(head.repeat, Repeat::OwnLoop);
            if self.mode == Mode::Once || is_own_loop && clip.loop_frames().is_none() {
                head.repeat = Repeat::Never;
                if is_own_loop {
                    head.fall = last_fade(clip.frames() as f64, head.speed);
                }
            }
        }
    }

    #[inline(always)]
    fn render<S: Simd>(&self, simd: S, state: &mut State, io: &mut Io) -> Life {
        let gain = io.input(GAIN);
        let life = io.input(TRIGGER).life;
        state.busy_until -= io.dt() * BLOCK as f64;
        let mut next = state.next_trigger(io, 0);
        if state.count == 0 && next.is_none() {
            io.silence();
            return life.and(gain.life);
        }
        let mut sums = [Block::SILENT; 2];
        let heard = if gain.is_zero() { 0 } else { self.channels };
        // The heads of earlier blocks come first, then one for each trigger.
        let heads = state.heads;
        let mut earlier = heads[..std::mem::take(&mut state.count)].iter();
        loop {
            let (head, first) = match (earlier.next(), next) {
                (Some(&head), _) => (Some(head), 0),
                (None, Some(frame)) => {
                    next = state.next_trigger(io, frame + 1);
                    (self.start(state, io, frame), frame)
                }
                (None, None) => break,
            };
            if let Some(head) = head {
                self.play(simd, state, io, head, first..next.unwrap_or(BLOCK), &mut sums[..heard]);
            }
        }
        for (channel, sum) in sums[..self.channels].iter().enumerate() {
            io.set_scaled(simd, channel, sum, gain);
        }
        let loops = |head: &Playhead| head.cut.is_none() && !matches!(head.repeat, Repeat::Never);
        let life = if state.heads[..state.count].iter().any(loops) { Life::Endless } else { life };
        Tail::life(life).and(gain.life)
    }
}
