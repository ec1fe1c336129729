use patchcue_nodes::BLOCK;
use patchcue_nodes::dsp::libm;

/// How long a stop, steal, pause or reload takes.
const FADE_SECONDS: f32 = 0.01;
/// How long a change of gain, pan or pitch takes.
const GLIDE_SECONDS: f32 = 0.02;
/// The time constant with which a meter falls.
const METER_SECONDS: f32 = 0.05;
/// The time constant of each of the stages that smooth a Doppler shift.
const TRACKING_SECONDS: f32 = 0.03;

/// The renderer's times, at its rate.
#[derive(Clone, Copy)]
pub struct Timing {
    pub rate: f32,
    pub fade: u32,
    pub glide: u32,
    /// What a meter keeps of its reading from one block to the next.
    pub meter_decay: f32,
    /// The share of its way that such a stage makes up in a block.
    pub tracking: f32,
}

impl Timing {
    pub fn new(rate: u32) -> Self {
        let bare = Self { rate: rate as f32, fade: 0, glide: 0, meter_decay: 0.0, tracking: 0.0 };
        Self {
            fade: bare.frames(FADE_SECONDS),
            glide: bare.frames(GLIDE_SECONDS),
            meter_decay: bare.decay(METER_SECONDS),
            tracking: 1.0 - bare.decay(TRACKING_SECONDS),
            ..bare
        }
    }

    pub fn frames(&self, seconds: f32) -> u32 {
        (seconds * self.rate).round() as u32
    }

    /// As [`frames`](Self::frames), but long enough that a change of level does not click.
    pub fn smooth_frames(&self, seconds: f32) -> u32 {
        self.frames(seconds).max(self.fade / 2)
    }

    /// The seconds from one frame to a later one.
    pub fn seconds(&self, from: u64, to: u64) -> f32 {
        to.saturating_sub(from) as f32 / self.rate
    }

    pub fn block_seconds(&self) -> f32 {
        BLOCK as f32 / self.rate
    }

    /// What is left after a block of something that dies away with this time constant.
    pub fn decay(&self, seconds: f32) -> f32 {
        libm::expf(-self.block_seconds() / seconds)
    }
}
