//! A cloud of short pieces of a clip.

use crate::prelude::*;

fields! {
    /// The clip that grains are cut from.
    SOURCE = Field::new("source", Form::Clip);
    /// The length of a grain.
    SIZE = Field::seconds("size", 0.03).range(0.001, 1.0).log_slider(0.001, 1.0).once();
    /// Grains a second. At most 256 sound at once; a denser cloud is not a louder one.
    DENSITY = Field::signal("density", 100.0).range(0.0, 20_000.0).log_slider(1.0, 2000.0).unit(Unit::PerSecond);
    /// Where in the clip a grain begins.
    POSITION = Field::fraction("position", 0.5).once();
    /// How much a random place takes over from `position`.
    SCATTER = Field::fraction("scatter", 0.8).once();
    /// Clip lengths a second that `position` moves by. It wraps.
    DRIFT = Field::signal("drift", 0.0).unit(Unit::PerSecond);
    /// The pitch of the grains.
    PITCH = Field::semitones("pitch", 0.0).once();
    /// The most that a grain's pitch differs, up or down.
    PITCH_SCATTER = Field::semitones("pitch_scatter", 0.0).slider(0.0, 12.0).once();
    /// Delays each grain by up to this part of an interval.
    JITTER = Field::fraction("jitter", 0.0);
    /// How far grains are panned at random. Anything but 0 makes the output stereo.
    SPREAD = Field::fraction("spread", 0.0).once();
    /// The level.
    GAIN = Field::level().once();
    /// The shape of a grain. `Hann` grains that overlap by half sum to a constant.
    WINDOW = Field::choice::<Window>("window");
}

/// The `Grains` kind.
pub static KIND: Kind = Kind::new::<Grains>("Grains", Category::Source, FIELDS)
    .doc("Turns a short clip into an endless texture, made of overlapping grains.");

const MAX_GRAINS: usize = 256;
/// Times that are meant to fall on a frame miss it by less than this part of one.
const SLACK: f64 = 1e-6;

/// The random draws of one grain.
enum Draw {
    Delay,
    Place,
    Pitch,
    Pan,
    Clip,
}

struct Grains {
    clips: Clips,
    window: Window,
    channels: usize,
    rate: f32,
    decimator: &'static Decimator,
}

#[derive(Clone, Copy)]
struct State {
    grains: [Grain; MAX_GRAINS],
    count: usize,
    /// The number of the next grain.
    next: u64,
    /// The integral of `density`, less `next`.
    due: f64,
    /// The integral of `drift`.
    drifted: f64,
}

impl Default for State {
    fn default() -> Self {
        Self { grains: [Grain::default(); _], count: 0, next: 0, due: 0.0, drifted: 0.0 }
    }
}

impl State {
    /// When the next grain starts, in frames. `now` is the time up to which `due` has been
    /// integrated; it moves to the onset, or to the end of the block if there is none.
    #[inline(always)]
    fn next_onset(&mut self, io: &Io, random: Random, now: &mut f64) -> Option<f64> {
        let density = io.input(DENSITY);
        let jitter = io.input(JITTER);
        let delay = random.unit(Draw::Delay as u64);
        let is_steady = density.steady().is_some() && jitter.steady().is_some();
        while *now < BLOCK as f64 {
            let frame = *now as usize;
            let until = if is_steady { BLOCK } else { frame + 1 } as f64;
            let per_frame = f64::from(density.frame(frame)) * io.dt();
            let missing = (f64::from(jitter.frame(frame) * delay) - self.due).max(0.0);
            if missing < per_frame * (until - *now - SLACK) {
                *now += missing / per_frame;
                self.due += missing - 1.0;
                self.next += 1;
                return Some(*now);
            }
            self.due += per_frame * (until - *now);
            *now = until;
        }
        None
    }
}

impl Grains {
    /// The grain that starts `onset` frames into the block, unless it would be silent.
    #[inline(always)]
    fn spawn<S: Simd>(&self, simd: S, io: &Io, random: Random, onset: f64, drifted: f64) -> Option<Grain> {
        let frame = ((onset + SLACK) as usize).min(BLOCK - 1);
        let read = |field: Field| io.input(field).frame(frame);
        let size = read(SIZE);
        let gain = read(GAIN);
        if gain == 0.0 {
            return None;
        }
        let entry = self.clips.pick(0, io, frame, random.fork(Draw::Clip as u64));
        let clip = self.clips.get(entry)?;

        let semitones = read(PITCH) + read(PITCH_SCATTER) * random.bipolar(Draw::Pitch as u64);
        let speed = f64::from(clip.rate() * exp2(Vector::splat(simd, semitones / 12.0))[0]);
        let mut place = f64::from(read(POSITION)) + drifted + io.input(DRIFT).sum(frame) * io.dt();
        if !(0.0..=1.0).contains(&place) {
            place -= place.floor();
        }
        place += f64::from(read(SCATTER)) * (f64::from(random.unit(Draw::Place as u64)) - place);
        let length = clip.frames() as f64;
        let span = f64::from(size) * speed;
        // On a whole sample, a grain at normal pitch needs no interpolation.
        let start =
            libm::floor(place * if span <= length + 0.5 { (length - span).max(0.0) } else { length } + 0.499);

        let overlap = (read(DENSITY) * size).min(MAX_GRAINS as f32);
        let gain = gain / (overlap * self.window.power()).max(1.0).sqrt();
        let [left, right] = pan_gains(Vector::splat(simd, read(SPREAD) * random.bipolar(Draw::Pan as u64)));
        let wait = onset * io.dt();
        let pace = 2.0 / f64::from(size);
        Some(Grain {
            clip: entry,
            position: start - wait * speed,
            speed,
            progress: -1.0 - wait * pace,
            pace,
            gains: [gain * left[0], gain * right[0]],
        })
    }
}

impl Kernel for Grains {
    type State = State;

    fn new(setup: &Setup) -> Result<Self, Problem> {
        let clips = setup.clips(SOURCE);
        for clip in (0..clips.entries.len()).filter_map(|entry| clips.get(entry)) {
            clip.channels().iter().for_each(Octaves::make_splines);
        }
        let is_stereo = clips.is_stereo() || setup.bounds(SPREAD) != Bounds::ZERO;
        Ok(Self {
            clips,
            window: setup.choice(WINDOW),
            channels: 1 + usize::from(is_stereo),
            rate: setup.rate,
            decimator: Decimator::shared(),
        })
    }

    fn is_stereo(&self) -> bool {
        self.channels == 2
    }

    #[inline(always)]
    fn render<S: Simd>(&self, simd: S, state: &mut State, io: &mut Io) -> Life {
        // How many grains are over from each frame on, to count those that sound at an onset.
        let mut endings = [0u16; BLOCK + 1];
        let mut sounding = state.count;
        let mut counted_to = 0;
        let mut cloud = Cloud::new(self.channels, self.rate);
        let earlier = std::mem::take(&mut state.count);
        let mut taken = 0;
        let random = io.random();
        let dt = io.dt();
        let mut now = 0.0;
        loop {
            // The grains of earlier blocks come first, then the new ones in order.
            let grain = if taken < earlier {
                taken += 1;
                state.grains[taken - 1]
            } else {
                let random = random.fork(state.next);
                let Some(onset) = state.next_onset(io, random, &mut now) else { break };
                while sounding >= MAX_GRAINS && counted_to as f64 <= onset + SLACK && counted_to < BLOCK {
                    sounding -= usize::from(std::mem::take(&mut endings[counted_to]));
                    counted_to += 1;
                }
                if sounding >= MAX_GRAINS {
                    continue;
                }
                let Some(grain) = self.spawn(simd, io, random, onset, state.drifted) else { continue };
                sounding += 1;
                grain
            };
            let clip = self.clips.get(grain.clip);
            if let Some(clip) = clip {
                cloud.add(simd, &grain, clip, self.window, dt);
            }
            let end = clip.map_or(0, |_| grain.end(dt));
            if end <= BLOCK {
                endings[end.max(counted_to)] += 1;
            } else {
                state.grains[state.count] = grain.later(dt * BLOCK as f64);
                state.count += 1;
            }
        }
        state.drifted += io.input(DRIFT).sum(BLOCK) * dt;

        let life = io.input(DENSITY).life.and(io.input(GAIN).life);
        if cloud.is_empty() {
            io.silence();
            return life;
        }
        for channel in 0..self.channels {
            cloud.write(simd, self.decimator, channel, io.output(channel));
        }
        life.or(Life::Ending)
    }
}
