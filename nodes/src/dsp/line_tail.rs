use crate::prelude::*;

/// Tells when a delay has nothing more to say. It watches what goes into the line, so it need not
/// wait out a silent lap after the last echo, as a [`Tail`] that watched the output would.
#[derive(Clone, Copy, Debug, Default)]
pub struct LineTail {
    is_awake: bool,
    quiet_frames: f32,
}

impl LineTail {
    /// Whether the line is empty and nothing arrives in this block.
    #[inline(always)]
    pub fn is_asleep(&mut self, input_is_zero: bool) -> bool {
        self.is_awake |= !input_is_zero;
        !self.is_awake
    }

    /// Notes how loud the block just written will be when it comes out. True once all that was
    /// louder than [`SILENCE`] has had `delay` frames to do so.
    #[inline(always)]
    pub fn has_drained(&mut self, peak: f32, delay: f32) -> bool {
        self.quiet_frames = if peak > SILENCE { 0.0 } else { self.quiet_frames + BLOCK as f32 };
        self.quiet_frames > delay
    }
}
