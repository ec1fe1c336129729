//! What a game can ask for, and how each request is checked and held to its range.

use patchcue_graph::Plan;

use crate::link::{Key, KeyedValue, Op};

use crate::{Audio, Cue, Error, Listener, Pose, Tempo};

/// 60 dB.
const MAX_GAIN: f32 = 1000.0;
const MAX_SEMITONES: f32 = 24.0;
const MAX_METRES: f32 = 1e9;
const MAX_SECONDS: f32 = 3600.0;

/// What a parameter is set to. A number or a name converts to it.
pub type ParamValue<'a> = patchcue_graph::NumberOrChoice<&'a str>;

/// A change to a voice, for [`Handle::schedule`](crate::Handle::schedule). Each is also a method of
/// [`Handle`](crate::Handle), which says more.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Change<'a> {
    /// A parameter and its value.
    Set(&'a str, ParamValue<'a>),
    /// A parameter, its value and the seconds to reach that in.
    Glide(&'a str, ParamValue<'a>, f32),
    /// A preset and the seconds to reach it in.
    Preset(&'a Cue, f32),
    /// A trigger and its velocity.
    Trigger(&'a str, f32),
    /// A linear gain.
    Gain(f32),
    /// A linear gain and the seconds to reach it in.
    Fade(f32, f32),
    /// From -1 for left to 1 for right.
    Pan(f32),
    /// Semitones.
    Pitch(f32),
    /// A position in metres.
    Move([f32; 3]),
    /// A position in metres, reached with no Doppler shift.
    Jump([f32; 3]),
    /// Metres a second along each axis.
    Velocity([f32; 3]),
    /// The direction that it faces, for its cone.
    Face([f32; 3]),
    /// From 0 for a clear path to 1 for a thick wall.
    Occlude(f32),
    /// Another bus to play on.
    Bus(&'a str),
    /// A bus that also gets it, and the linear gain of that.
    Send(&'a str, f32),
    /// Seconds into its recording.
    Seek(f64),
    /// The seconds over which it fades out at equal power, and then ends.
    FadeOut(f32),
    /// Fades it out and holds its time.
    Pause,
    /// Undoes a pause.
    Resume,
    /// Runs its `release` segments.
    Release,
    /// Fades it out and ends it.
    Stop,
}

/// A change to the mix, for [`Audio::schedule`](crate::Audio::schedule). Each is also a method of
/// [`Audio`](crate::Audio) or [`Bus`](crate::Bus), which says more.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum MixChange<'a> {
    /// A global parameter and its value.
    Global(&'a str, ParamValue<'a>),
    /// Where sounds are heard from.
    Listener(Listener),
    /// The same, reached with no Doppler shift.
    ListenerJump(Listener),
    /// Where sounds are heard from, with a front and a top.
    Pose(Pose),
    /// The same, reached with no Doppler shift.
    PoseJump(Pose),
    /// The listener's metres a second along each axis.
    ListenerVelocity([f32; 3]),
    /// A bus, a parameter of its effect, and the value.
    BusParam(&'a str, &'a str, ParamValue<'a>),
    /// Silences what rings in the effects of this bus, and of those below it.
    EndTails(&'a str),
    /// A bus and its linear gain.
    BusGain(&'a str, f32),
    /// A bus and whether it is muted.
    BusMuted(&'a str, bool),
    /// A bus and whether it is paused.
    BusPaused(&'a str, bool),
    /// A snapshot, or none for the mixer's own values.
    Snapshot(Option<&'a str>),
    /// A snapshot and its weight, on top of any others.
    Blend(&'a str, f32),
    /// Starts the tempo clock, in the time of this bus.
    Tempo(&'a str, Tempo),
    /// Stops every voice that has started by then.
    StopAll,
}

impl Change<'_> {
    /// What it asks of a voice of `plan`: nothing if a number is NaN, or if it names a preset or a bus.
    pub(crate) fn op(self, plan: &Plan) -> Result<Option<Op>, Error> {
        let set = |name, value: ParamValue, seconds| {
            let (_, value) = value.resolve(name, plan.params())?;
            let op = Op::Set { key: Key::of(name), amount: KeyedValue::Number(value), seconds };
            Ok::<_, Error>((!value.is_nan()).then_some(op))
        };
        Ok(match self {
            Self::Set(name, value) => set(name, value, None)?,
            Self::Glide(name, value, time) => set(name, value, seconds(time))?,
            Self::Preset(preset, _) => check_preset(plan, preset).map(|()| None)?,
            Self::Trigger(name, _) if !plan.triggers().iter().any(|known| known == name) => {
                return Err(Error::unknown("trigger", name, plan.triggers()));
            }
            Self::Trigger(name, velocity) => {
                within(velocity, 0.0, 1.0).map(|velocity| Op::Trigger { key: Key::of(name), velocity })
            }
            Self::Gain(level) => gain(level).map(|gain| Op::Gain { gain, seconds: None }),
            Self::Fade(level, time) => gain(level).map(|gain| Op::Gain { gain, seconds: seconds(time) }),
            Self::Pan(side) => pan(side).map(Op::Pan),
            Self::Pitch(semitones) => pitch(semitones).map(Op::Pitch),
            Self::Move(place) => position(place).map(Op::Move),
            Self::Jump(place) => position(place).map(Op::Jump),
            Self::Velocity(velocity) => position(velocity).map(Op::Velocity),
            Self::Face(towards) => direction(towards).map(Op::Face),
            Self::Occlude(amount) => share(amount).map(Op::Occlude),
            Self::Bus(_) | Self::Send(..) => None,
            Self::Seek(seconds) => (!seconds.is_nan()).then_some(Op::Seek { seconds, waits: false }),
            Self::FadeOut(time) => Some(Op::FadeOut(seconds(time).unwrap_or(0.0))),
            Self::Pause => Some(Op::Pause(true)),
            Self::Resume => Some(Op::Pause(false)),
            Self::Release => Some(Op::Release),
            Self::Stop => Some(Op::Stop),
        })
    }
}

impl Audio {
    /// As [`Change::op`], with its buses looked up.
    pub(crate) fn voice_op(&self, change: Change, plan: &Plan) -> Result<Option<Op>, Error> {
        match change {
            Change::Bus(name) => Ok(Some(Op::Route(self.bus_control(name)?.index))),
            Change::Send(name, level) => {
                let bus = self.bus_control(name)?.index;
                Ok(gain(level).map(|gain| Op::Send { bus, gain }))
            }
            _ => change.op(plan),
        }
    }
}

fn check_preset(plan: &Plan, preset: &Cue) -> Result<(), Error> {
    match preset.version()?.plan.params().keys().eq(plan.params().keys()) {
        true => Ok(()),
        false => {
            Err(Error::Invalid(format!("`{}` is not a preset of the patch that is playing", preset.name())))
        }
    }
}

fn within(value: f32, min: f32, max: f32) -> Option<f32> {
    (!value.is_nan()).then(|| value.clamp(min, max))
}

pub(super) fn gain(gain: f32) -> Option<f32> {
    // Zero below -200 dB, so that nothing subnormal reaches the mix.
    within(gain, 0.0, MAX_GAIN).map(|gain| if gain < 1e-10 { 0.0 } else { gain })
}

pub(super) fn share(share: f32) -> Option<f32> {
    within(share, 0.0, 1.0)
}

pub(super) fn pan(pan: f32) -> Option<f32> {
    within(pan, -1.0, 1.0)
}

pub(crate) fn pitch(semitones: f32) -> Option<f32> {
    within(semitones, -MAX_SEMITONES, MAX_SEMITONES)
}

/// The length of a glide. With none, the usual one is taken, since a jump would click.
pub(crate) fn seconds(seconds: f32) -> Option<f32> {
    within(seconds, 0.0, MAX_SECONDS).filter(|&seconds| seconds > 0.0)
}

pub(super) fn position(position: [f32; 3]) -> Option<[f32; 3]> {
    let [x, y, z] = position.map(|metres| within(metres, -MAX_METRES, MAX_METRES));
    Some([x?, y?, z?])
}

/// Of unit length, or of none.
pub(super) fn direction(towards: [f32; 3]) -> Option<[f32; 3]> {
    let towards = position(towards)?;
    let length = towards.iter().map(|part| part * part).sum::<f32>().sqrt();
    Some(if length > 0.0 { towards.map(|part| part / length) } else { [0.0; 3] })
}

pub(super) fn pose(pose: Pose) -> Option<Pose> {
    Some(Pose {
        position: position(pose.position)?,
        right: direction(pose.right)?,
        forward: direction(pose.forward)?,
        up: direction(pose.up)?,
    })
}
