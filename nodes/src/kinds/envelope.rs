//! A level that runs through segments.

use crate::prelude::*;

const TO: Field = Field::signal("to", 0.0).slider(0.0, 1.0).once().doc("The level to reach.");
const TIME: Field = Field::seconds("time", 0.1).once().doc("How long it takes.");
const TAU: Field = Field::seconds("tau", 0.1).once().doc("The time in which it covers 63% of what is left.");
const BEND: Field = Field::signal("bend", 0.3)
    .range(-1.0, 1.0)
    .once()
    .doc("Above 0 it sets off fast and slows down, below 0 the reverse, and at 0 it is a line.");

/// At a `bend` of 1, a segment's speed falls by this many nepers.
pub const FULL_BEND: f32 = 10.0;

const SEGMENT_KINDS: &[ItemKind] = &[
    ItemKind { name: "Line", doc: kept("Moves linearly."), fields: &[TO, TIME] },
    ItemKind {
        name: "Exp",
        doc: kept(
            "Moves by a constant ratio. An end that is 0 counts as 0.0001 on the way; between opposite signs \
              it is a line.",
        ),
        fields: &[TO, TIME],
    },
    ItemKind {
        name: "Decay",
        doc: kept("Approaches `to`, and arrives once within 0.0001."),
        fields: &[TO, TAU],
    },
    ItemKind { name: "Hold", doc: kept("Stays."), fields: &[TIME] },
    ItemKind { name: "Step", doc: kept("Jumps."), fields: &[TO] },
    ItemKind { name: "Bend", doc: kept("Moves along a curve."), fields: &[TO, TIME, BEND] },
];

fields! {
    /// What the level multiplies. Left at 1, the output is the level itself.
    INPUT = Field::signal("input", 1.0).flow(Flow::Audio);
    /// The level on the first frame.
    START = Field::signal("start", 0.0).slider(0.0, 1.0).once();
    /// What the level runs through. After the last it stays.
    SEGMENTS = Field::new("segments", Form::Items(SEGMENT_KINDS));
    /// What the level runs through, from wherever it is, when the voice is released.
    RELEASE = Field::new("release", Form::Items(SEGMENT_KINDS));
    /// Starts the segments; until then the level is 0. It goes on from the present level,
    /// and if `start` is not 0 it glides there in a millisecond.
    TRIGGER = Field::trigger("trigger");
    /// How much the trigger's velocity scales the levels.
    SENSITIVITY = Field::fraction("sensitivity", 1.0).once();
    /// Multiplies the time of every segment.
    STRETCH = Field::stretch().once();
}

/// The `Envelope` kind.
pub static KIND: Kind = Kind::new::<Envelope>("Envelope", Category::Time, FIELDS).unvarying().doc(
    "Shapes a sound or a control over time, as an ADSR does. It outputs `input` times a level that runs \
     through segments.",
);

const RETRIGGER_SECONDS: f32 = 0.001;
/// How fast a held level follows a live edit.
const EDIT_SECONDS: f32 = 0.02;

#[derive(Clone, Copy)]
struct Segment {
    slope: Slope,
    to: Option<Port>,
    time: Option<Port>,
    bend: Option<Port>,
}

impl Segment {
    fn new(item: &Item) -> Self {
        let port = |index: usize| item.ports.get(index).copied();
        let line = Self { slope: Slope::Line, to: port(0), time: port(1), bend: port(2) };
        match SEGMENT_KINDS[item.kind].name {
            "Exp" => Self { slope: Slope::Ratio, ..line },
            "Decay" => Self { slope: Slope::Decay, ..line },
            "Hold" => Self { to: None, time: port(0), ..line },
            _ => line,
        }
    }
}

struct Envelope {
    segments: Vec<Segment>,
    release: Vec<Segment>,
    /// The level at which `segments` come to rest.
    sustain: Port,
    /// The level at which `release` does, unless it only holds.
    last_level: Option<Port>,
    release_can_open: bool,
}

#[derive(Clone, Copy, Default)]
struct State {
    ramp: Ramp,
    is_running: bool,
    is_released: bool,
    was_edited: bool,
    next_segment: usize,
    /// What the last trigger scales levels by; 0 before the first.
    scale: f32,
    remainder: Option<Remainder>,
}

impl Envelope {
    fn levels(&self, setup: &Setup) -> Bounds {
        let targets = self.segments.iter().chain(&self.release).filter_map(|segment| segment.to);
        targets.chain([START.into()]).fold(Bounds::ZERO, |all, level| all.union(setup.bounds(level)))
    }

    /// Acts on a trigger, the ends of segments and a release on `frame`, in that order. Returns the
    /// next frame on which there may be one.
    #[inline(always)]
    fn turn<S: Simd>(
        &self,
        simd: S,
        state: &mut State,
        io: &Io,
        frame: usize,
        release_frame: usize,
    ) -> usize {
        let trigger = io.input(TRIGGER);
        let is_released = frame >= release_frame;
        let velocity = trigger.frame(frame);
        // The ramp to begin next, as (to, slope, time).
        let mut next = None;
        if velocity > 0.0 && !state.is_released {
            state.scale = 1.0 + (velocity - 1.0) * io.input(SENSITIVITY).frame(frame);
            state.is_running = true;
            state.next_segment = 0;
            let start = io.input(START).frame(frame) * state.scale;
            state.ramp.interrupt();
            if frame == 0 && io.is_first_block() {
                state.ramp.rest(start);
            } else if start.abs() > SILENCE {
                next = Some((start, Slope::Line, RETRIGGER_SECONDS));
            }
        } else if state.was_edited && !state.is_running {
            state.was_edited = false;
            // A level that came from a moving input was read once, and stays.
            let sustain = io.input(self.sustain);
            if sustain.is_settled && !state.is_released {
                state.is_running = true;
                state.next_segment = self.segments.len();
                next = Some((sustain.frame(0) * state.scale, Slope::Line, EDIT_SECONDS));
            }
        }
        loop {
            if let Some((to, slope, time)) = next.take() {
                state.ramp.head_for(simd, to, slope, time);
            }
            if state.is_running && state.ramp.frames_left(io.dt()) == 0 {
                let list = if state.is_released { &self.release } else { &self.segments };
                let Some(segment) = list.get(state.next_segment) else {
                    state.is_running = false;
                    let level = state.ramp.target();
                    state.ramp.rest(if level.abs() > SILENCE { level } else { 0.0 });
                    continue;
                };
                state.next_segment += 1;
                let to = segment.to.map_or(state.ramp.target(), |to| io.input(to).frame(frame) * state.scale);
                let time = segment.time.map_or(0.0, |time| io.input(time).frame(frame));
                let bent = |bend: Port| Slope::Bend(io.input(bend).frame(frame) * FULL_BEND);
                next = Some((
                    to,
                    segment.bend.map_or(segment.slope, bent),
                    time * io.input(STRETCH).frame(frame),
                ));
            } else if is_released && !state.is_released {
                state.is_released = true;
                state.is_running = true;
                state.next_segment = 0;
                state.ramp.interrupt();
            } else {
                break;
            }
        }
        let end = trigger.next_trigger(frame + 1).unwrap_or(BLOCK);
        let end = if state.is_released { end } else { end.min(release_frame) };
        if state.is_running { end.min(frame + state.ramp.frames_left(io.dt())) } else { end }
    }

    /// Renders a block as the stretches between events and the ends of segments. If the level stays put
    /// through all of it, that is returned instead.
    #[inline(always)]
    fn render_stretches<S: Simd>(
        &self,
        simd: S,
        state: &mut State,
        io: &mut Io,
        has_events: bool,
        release_frame: usize,
    ) -> Option<f32> {
        let input = io.input(INPUT);
        let dt = io.dt();
        let mut steady_level = None;
        let mut jump = None;
        let mut curves = if input.steady().is_some() { VectorSet::NONE } else { VectorSet::ALL };
        let mut frame = 0;
        while frame < BLOCK {
            let mut end = BLOCK;
            if has_events || (state.is_running && state.ramp.frames_left(dt) < BLOCK) {
                let (before, octaves) = state.ramp.curve();
                end = self.turn(simd, state, io, frame, release_frame);
                jump = Remainder::of_jump(frame, [before, state.ramp.level()], octaves).or(jump);
                if frame > 0 {
                    curves.add_frame(frame);
                }
            }
            if !state.ramp.is_slow(dt) {
                curves = VectorSet::ALL;
            }
            if end - frame == BLOCK && state.ramp.is_flat() {
                steady_level = Some(state.ramp.target());
            } else if !input.is_zero() {
                let out = io.output(0);
                state.ramp.levels(simd, dt).write(&mut out.frames_mut()[frame..], end - frame);
                if end == BLOCK {
                    input.scale(simd, out);
                    io.set_curves(0, curves);
                }
            }
            if state.is_running {
                state.ramp.advance(simd, dt, end - frame);
            }
            frame = end;
        }
        if jump.is_some() || state.remainder.is_some() {
            add_remainder(simd, &mut state.remainder, jump, &mut steady_level, io);
        }
        steady_level
    }

    /// The life of the level, whether it has settled for good, and where it will if it is on its way.
    #[inline(always)]
    fn fate(&self, state: &State, io: &Io, trigger: Life) -> (Life, bool, Option<f32>) {
        let trigger = if state.is_released { Life::Finished } else { trigger };
        let last = if state.is_released { self.last_level } else { Some(self.sustain) };
        let resting_level = match last {
            Some(port) if state.is_running && !self.is_on_last_ramp(state) => {
                io.input(port).frame(0) * state.scale
            }
            _ => state.ramp.target(),
        };
        let is_closed = resting_level.abs() <= SILENCE;
        let release_can_move =
            !state.is_released && !self.release.is_empty() && (self.release_can_open || !is_closed);
        let is_settled = !state.is_running && trigger == Life::Finished && !release_can_move;
        let life = match (is_closed, is_settled) {
            (false, _) => Life::Endless,
            (true, false) => Life::Ending.or(trigger),
            (true, true) => Life::Finished,
        };
        let is_on_its_way = !is_closed && trigger != Life::Endless && !release_can_move;
        (life, is_settled, is_on_its_way.then_some(resting_level))
    }

    #[inline(always)]
    fn is_on_last_ramp(&self, state: &State) -> bool {
        state.next_segment >= if state.is_released { self.release.len() } else { self.segments.len() }
    }
}

/// Renders a block that lies within one segment, as nearly all do.
#[inline(always)]
fn render_ramp<S: Simd>(simd: S, ramp: &mut Ramp, input: Signal, io: &mut Io) {
    let dt = io.dt();
    let mut levels = ramp.levels(simd, dt);
    let out = io.output(0);
    if ramp.has_line() {
        for i in 0..VECTORS {
            out.set(i, levels.take() * input.vector(simd, i));
        }
    } else {
        for i in 0..VECTORS {
            out.set(i, levels.take_curve() * input.vector(simd, i));
        }
    }
    if input.steady().is_some() && ramp.is_slow(dt) {
        io.set_curves(0, VectorSet::NONE);
    }
}

/// Renders what is left of earlier jumps to zero and of this block's `jump`, while that can be heard.
/// The output is then no longer steady.
#[inline(always)]
fn add_remainder<S: Simd>(
    simd: S,
    remainder: &mut Option<Remainder>,
    jump: Option<Remainder>,
    steady_level: &mut Option<f32>,
    io: &mut Io,
) {
    let input = io.input(INPUT);
    let dt = io.dt() as f32;
    // The peak of an input of ordinary size depends more on its phase than on its level.
    let peak = input.peak(simd);
    let gain = io.later_gain_of(if peak > 2.0 { peak } else { 1.0 }) / LEAST_AMPLIFIED;
    for mut part in [remainder.take(), jump].into_iter().flatten().filter(|part| part.is_heard(gain)) {
        let out = io.output(0);
        if let Some(level) = steady_level.take().or(input.is_zero().then_some(0.0)) {
            *out = Block::filled(level);
            input.scale(simd, out);
        }
        part.render(simd, input, dt, out);
        part.join(remainder.unwrap_or_default());
        *remainder = Some(part);
    }
}

impl Kernel for Envelope {
    type State = State;

    fn new(setup: &Setup) -> Result<Self, Problem> {
        let list = |field| setup.items(field).iter().map(Segment::new).collect::<Vec<_>>();
        let last_level = |list: &[Segment]| list.iter().rev().find_map(|segment| segment.to);
        let segments = list(SEGMENTS);
        let release = list(RELEASE);
        Ok(Self {
            sustain: last_level(&segments).unwrap_or(START.into()),
            last_level: last_level(&release),
            release_can_open: release
                .iter()
                .filter_map(|segment| segment.to)
                .any(|to| setup.bounds(to).peak() > SILENCE),
            segments,
            release,
        })
    }

    fn bounds(&self, setup: &Setup) -> Bounds {
        self.levels(setup).times(setup.bounds(INPUT))
    }

    fn gain(&self, setup: &Setup, field: Field) -> f32 {
        if field == INPUT { self.levels(setup).usual_peak() } else { 0.0 }
    }

    fn awaits_release(&self, state: &State) -> bool {
        !self.release.is_empty() && (!state.is_released || state.is_running)
    }

    fn adopt(&self, state: &mut State) {
        state.was_edited = true;
    }

    fn calm_seconds(&self, state: &State) -> f32 {
        if state.is_running { state.ramp.calm_seconds() } else { f32::INFINITY }
    }

    #[inline(always)]
    fn render<S: Simd>(&self, simd: S, state: &mut State, io: &mut Io) -> Life {
        let input = io.input(INPUT);
        let trigger = io.input(TRIGGER);
        let dt = io.dt();
        let release_frame = io.released_from().filter(|_| !self.release.is_empty()).unwrap_or(BLOCK);
        let has_events =
            !trigger.is_zero() || (release_frame < BLOCK && !state.is_released) || state.was_edited;
        let turns = has_events || (state.is_running && state.ramp.ends_in_block(dt));

        let mut steady_level = None;
        if turns || state.remainder.is_some() {
            let state = &mut *state;
            steady_level = io.apart(
                simd,
                #[inline(always)]
                move |io| self.render_stretches(simd, state, io, has_events, release_frame),
            );
        } else {
            if state.ramp.is_flat() {
                steady_level = Some(state.ramp.target());
            } else if !input.is_zero() {
                render_ramp(simd, &mut state.ramp, input, io);
            }
            if state.is_running {
                state.ramp.advance(simd, dt, BLOCK);
            }
        }

        let (life, is_settled, rest) = self.fate(state, io, trigger.life);
        match (input.steady(), steady_level) {
            (Some(value), Some(level)) if is_settled && input.is_settled => io.set_settled(0, value * level),
            (Some(value), Some(level)) => io.set_steady(0, value * level),
            (Some(0.0), _) | (_, Some(0.0)) => io.silence(),
            (None, Some(level)) => {
                let out = io.output(0);
                for i in 0..VECTORS {
                    out.set(i, input.vector(simd, i) * level);
                }
                io.set_curves(0, input.curves);
            }
            (_, None) => {}
        }
        if let Some(rest) = rest.filter(|_| input.is_settled) {
            io.set_rest(0, rest * input.frame(0));
        }
        // A level that closed during this block has finished only from the next.
        input.life.and(if steady_level.is_some() { life } else { life.or(Life::Ending) })
    }
}
