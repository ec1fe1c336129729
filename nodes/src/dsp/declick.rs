use crate::prelude::*;

/// Hides a jump in a signal: adds the size of the jump back, and eases that to zero.
#[derive(Clone, Copy, Debug, Default)]
pub struct Declick {
    offset: f32,
    /// How much of the easing is left, from 1 to 0.
    left: f32,
}

impl Declick {
    /// How long a jump takes to ease away.
    pub const SECONDS: f32 = 0.003;

    /// Notes that the signal falls by `fall` on the next frame.
    #[inline(always)]
    pub fn jump(&mut self, fall: f32) {
        *self = Self { offset: self.current() + fall, left: 1.0 };
    }

    /// Adds the correction to consecutive frames.
    #[inline(always)]
    pub fn apply(&mut self, frames: &mut [f32], dt: f64) {
        if self.left > 0.0 {
            let step = dt as f32 / Self::SECONDS;
            for frame in frames {
                *frame += self.current();
                self.left = (self.left - step).max(0.0);
            }
        }
    }

    /// The life of the correction.
    #[inline(always)]
    pub fn life(&self) -> Life {
        if self.left > 0.0 { Life::Ending } else { Life::Finished }
    }

    #[inline(always)]
    fn current(&self) -> f32 {
        self.offset * self.left * self.left * (3.0 - 2.0 * self.left)
    }
}
