/// A value that moves to each new target in a straight line.
#[derive(Clone, Copy, Debug, Default)]
pub struct Glide {
    target: f32,
    /// How far the value is from the target, for each second that is left.
    per_second: f64,
    seconds_left: f64,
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
        }
    }

    /// The value on the last frame.
    pub fn value(&self) -> f32 {
        (f64::from(self.target) + self.per_second * self.seconds_left) as f32
    }

    /// Where it is heading.
    pub fn target(&self) -> f32 {
        self.target
    }

    /// Whether it has yet to arrive.
    #[inline]
    pub fn is_moving(&self) -> bool {
        self.seconds_left > 0.0
    }

    /// Writes the next frames, `dt` seconds apart. The first has already moved.
    pub fn fill(&mut self, frames: &mut [f32], dt: f64) {
        let (distance, step) = ((self.per_second * self.seconds_left) as f32, (self.per_second * dt) as f32);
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
    }
}
