/// A glide that follows a [`set`](Glide::set) within this many seconds starts from where that ends.
const JUST_SET_SECONDS: f64 = 0.012;

/// A value that moves to each new target in a straight line.
#[derive(Clone, Copy, Debug, Default)]
pub struct Glide {
    target: f32,
    /// How far the value is from the target, for each second that is left.
    per_second: f64,
    seconds_left: f64,
    /// It has just been set while more than this many seconds are left.
    just_set_above: Option<f32>,
    /// The target and seconds of a glide that waits for it to arrive.
    next: Option<(f32, f32)>,
}

impl Glide {
    /// At rest on `value`.
    pub fn new(value: f32) -> Self {
        Self { target: value, ..Self::default() }
    }

    /// Heads for `target`, or jumps there if `seconds` is not above zero.
    pub fn set(&mut self, target: f32, seconds: f32) {
        let distance = f64::from(self.value()) - f64::from(target);
        *self = Self::new(target);
        if seconds > 0.0 && seconds.is_finite() && distance != 0.0 {
            self.seconds_left = f64::from(seconds);
            self.per_second = distance / self.seconds_left;
            self.just_set_above = Some((self.seconds_left - JUST_SET_SECONDS).max(0.0) as f32);
        }
    }

    /// Reaches `target` in `seconds`, by way of a value that has just been set.
    pub fn glide(&mut self, target: f32, seconds: f32) {
        let left = self.seconds_left as f32;
        if self.just_set_above.is_some_and(|above| left > above) && seconds >= 2.0 * left {
            self.next = Some((target, seconds - left));
        } else {
            self.set(target, seconds);
            self.just_set_above = None;
        }
    }

    /// The value on the last frame.
    pub fn value(&self) -> f32 {
        (f64::from(self.target) + self.per_second * self.seconds_left) as f32
    }

    /// Where it is heading.
    pub fn target(&self) -> f32 {
        self.next.map_or(self.target, |(target, _)| target)
    }

    /// Whether it has yet to arrive.
    #[inline]
    pub fn is_moving(&self) -> bool {
        self.seconds_left > 0.0
    }

    /// How long it goes on in the same line.
    pub(crate) fn seconds_left(&self) -> f64 {
        self.seconds_left
    }

    /// Writes the next frames, `dt` seconds apart. The first has already moved.
    pub fn fill(&mut self, frames: &mut [f32], dt: f64) {
        let until_next = self.next.map_or(usize::MAX, |_| (self.seconds_left / dt).ceil() as usize);
        let (first, second) = frames.split_at_mut(until_next.min(frames.len()));
        self.fill_line(first, dt);
        if !second.is_empty() {
            self.fill_line(second, dt);
        }
    }

    fn fill_line(&mut self, frames: &mut [f32], dt: f64) {
        let distance = (self.per_second * self.seconds_left) as f32;
        let step = (self.per_second * dt) as f32;
        let moving = ((self.seconds_left / dt) as usize).min(frames.len());
        for (count, frame) in frames[..moving].iter_mut().enumerate() {
            *frame = self.target + (distance - step * (count as i32 + 1) as f32);
        }
        frames[moving..].fill(self.target);
        self.advance(dt * frames.len() as f64);
    }

    /// Moves on by some time.
    pub fn advance(&mut self, seconds: f64) {
        self.seconds_left = (self.seconds_left - seconds).max(0.0);
        if let Some((target, seconds)) = self.next.filter(|_| self.seconds_left == 0.0) {
            self.glide(target, seconds);
        }
    }
}
