//! How fast an emitter or the listener moves, judged from the positions that a game gives.
//!
//! Positions are exact, but their times are not: they arrive a device buffer at a time, and a fixed
//! physics step sometimes falls twice in one frame or not at all. So the speed is the slope of a line
//! fitted through the distance travelled. A step that does not fit is held back. If the next is like
//! it, the body has really changed course; if not, it was a jump, such as a camera cut.

use crate::render::timing::Timing;

pub type Vec3 = [f32; 3];

/// After this many seconds, a step is not part of the motion before it.
const LONGEST_REST: f32 = 0.25;
/// How early or late, in seconds, a position may arrive.
const JITTER: f32 = 0.035;
/// A step that is off by no more metres than this always fits.
const SLACK: f32 = 0.1;
/// In metres a second. Whatever is faster is a run of jumps.
const FASTEST: f32 = 5000.0;
/// The seconds over which the fit forgets, and those once it lags by more than jitter can explain.
const MEMORY: f32 = 0.2;
const SHORT_MEMORY: f32 = 0.02;

pub fn dot(a: Vec3, b: Vec3) -> f32 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

pub fn difference(to: Vec3, from: Vec3) -> Vec3 {
    [0, 1, 2].map(|axis| to[axis] - from[axis])
}

pub fn length(offset: Vec3) -> f32 {
    dot(offset, offset).sqrt()
}

#[derive(Clone, Copy)]
struct Step {
    /// Of unit length.
    heading: Vec3,
    metres: f32,
    seconds: f32,
}

impl Step {
    fn resembles(&self, next: &Self) -> bool {
        let ratio = self.metres / next.metres;
        dot(self.heading, next.heading) > 0.7
            && (0.3..3.3).contains(&ratio)
            && next.metres < FASTEST * (next.seconds + JITTER)
    }
}

/// A least-squares line through distance against time, which gives old points ever less weight.
#[derive(Clone, Copy, Default)]
struct Pace {
    heading: Vec3,
    /// The usual seconds from one step to the next.
    interval: f32,
    weight: f32,
    /// How far the latest point lies beyond the mean of them all.
    lead_seconds: f32,
    lead_metres: f32,
    variance: f32,
    covariance: f32,
    speed: f32,
}

impl Pace {
    fn from_steps(first: &Step, second: &Step) -> Self {
        let mut pace = Self { weight: 1.0, interval: second.seconds, ..Self::default() };
        // The first may have begun at any time in a rest.
        if first.seconds < 2.0 * second.seconds + JITTER {
            pace.add(first);
        }
        pace.add(second);
        pace
    }

    fn expects(&self, step: &Step) -> bool {
        let expected = self.heading.map(|part| part * self.speed * step.seconds);
        let error = length(difference(step.heading.map(|part| part * step.metres), expected));
        error <= SLACK + self.speed * (JITTER + 0.5 * step.seconds)
    }

    fn add(&mut self, step: &Step) {
        let seconds = self.lead_seconds + step.seconds;
        let metres = self.lead_metres + step.metres;
        let lags = self.speed > 0.0 && (metres - self.speed * seconds).abs() > self.speed * JITTER;
        let memory = if lags { SHORT_MEMORY } else { MEMORY };
        let kept = memory / (memory + step.seconds);
        self.weight = self.weight * kept + 1.0;
        let share = 1.0 - 1.0 / self.weight;
        self.variance = self.variance * kept + seconds * seconds * share;
        self.covariance = self.covariance * kept + seconds * metres * share;
        self.lead_seconds = seconds * share;
        self.lead_metres = metres * share;
        self.speed = self.covariance / self.variance.max(1e-6);
        self.heading = step.heading;
        self.interval += 0.25 * (step.seconds - self.interval);
    }
}

/// Where a body is, and how fast it moves.
#[derive(Clone, Copy, Default)]
pub struct Motion {
    pub position: Vec3,
    /// As the game has given it, in place of any estimate.
    pub velocity: Option<Vec3>,
    moved_at: u64,
    pace: Option<Pace>,
    /// The frame from which the pace is too old to go by.
    pace_ends_at: u64,
    /// The last step, if it did not fit.
    held_back: Option<Step>,
}

impl Motion {
    pub fn new(position: Vec3, frame: u64) -> Self {
        Self { position, moved_at: frame, ..Self::default() }
    }

    /// In metres a second.
    pub fn speed(&self, frame: u64) -> f32 {
        self.velocity.map_or_else(|| self.pace(frame).map_or(0.0, |pace| pace.speed), length)
    }

    /// The direction of its last step, while it moves.
    pub fn heading(&self, frame: u64) -> Option<Vec3> {
        self.pace(frame).map(|pace| pace.heading)
    }

    fn pace(&self, frame: u64) -> Option<Pace> {
        self.pace.filter(|_| frame < self.pace_ends_at)
    }

    /// Takes on the pace of `other`, if it is about to move along with that. Two estimates of one
    /// speed would differ at first, and bend the pitch of what the listener carries.
    pub fn join(&mut self, other: &Self, position: Vec3, frame: u64, timing: &Timing) -> Option<f32> {
        let step = self.step_to(position, frame, timing).filter(|_| self.pace(frame).is_none())?;
        let pace = other.pace(frame)?;
        let goes_along = dot(step.heading, pace.heading) > 0.9
            && step.metres > 0.3 * pace.speed * pace.interval
            && pace.expects(&step);
        goes_along.then(|| {
            *self = Self { position, velocity: self.velocity, moved_at: frame, held_back: None, ..*other };
            step.metres
        })
    }

    /// Moves to `position`. Gives the metres travelled, or 0 if that was a jump or may be one.
    pub fn follow(&mut self, position: Vec3, jumps: bool, frame: u64, timing: &Timing) -> f32 {
        self.pace = self.pace(frame);
        let Some(step) = self.step_to(position, frame, timing) else {
            // A game whose physics is slower than its frames repeats positions while it moves.
            let rest = timing.seconds(self.moved_at, frame);
            self.pace = self.pace.filter(|pace| rest < 2.0 * pace.interval + JITTER);
            return 0.0;
        };
        self.position = position;
        self.moved_at = frame;
        let held_back = self.held_back.take();
        if jumps {
            return 0.0;
        }
        let pace = match (self.pace, held_back) {
            (Some(mut pace), _) if pace.expects(&step) => {
                pace.add(&step);
                pace
            }
            (_, Some(first)) if step.seconds < LONGEST_REST && first.resembles(&step) => {
                Pace::from_steps(&first, &step)
            }
            _ => {
                self.held_back = Some(step);
                return 0.0;
            }
        };
        self.pace = Some(pace);
        let patience = (0.5 * LONGEST_REST + 2.0 * pace.interval).min(LONGEST_REST);
        self.pace_ends_at = frame + u64::from(timing.frames(patience));
        step.metres
    }

    fn step_to(&self, position: Vec3, frame: u64, timing: &Timing) -> Option<Step> {
        let offset = difference(position, self.position);
        let metres = length(offset);
        let seconds = timing.seconds(self.moved_at, frame);
        (metres > 0.0).then(|| Step { heading: offset.map(|part| part / metres), metres, seconds })
    }
}
