use crate::prelude::*;

choices! {
    /// The shape of a grain's level.
    pub enum Window { Hann, Gaussian }
}

impl Window {
    /// The window is `(q P(q))²`, where `q` is the parabola that is 0 at both ends and 1 between.
    /// That is Hann within 2e-5, or within 0.013 a Gaussian cut at three deviations and brought to zero.
    const fn root(self) -> [f32; 3] {
        match self {
            Self::Hann => [0.785_574_7, 0.195_329_06, 0.019_096_257],
            Self::Gaussian => [0.748_065_8, -0.755_597_8, 1.007_532],
        }
    }

    /// The mean of the window's square.
    pub const fn power(self) -> f32 {
        match self {
            Self::Hann => 0.375,
            Self::Gaussian => 0.293,
        }
    }
}

/// A windowed piece of a clip that is sounding.
#[derive(Clone, Copy, Debug, Default)]
pub struct Grain {
    /// Its entry among the node's [`Clips`].
    pub clip: usize,
    /// The sample that it reads on the first frame of the block.
    pub position: f64,
    /// Samples a second.
    pub speed: f64,
    /// Its place in the window on that frame: -1 at the start and 1 at the end.
    pub progress: f64,
    /// How far that moves in a second.
    pub pace: f64,
    /// Its level on each channel.
    pub gains: [f32; 2],
}

impl Grain {
    /// Adds this block's part of the grain to one or two channels, and moves on. Returns the frame
    /// on which it is over, which may lie beyond the block.
    #[inline(always)]
    pub fn render<S: Simd>(
        &mut self,
        simd: S,
        clip: &Clip,
        window: Window,
        dt: f64,
        out: &mut [Block],
    ) -> usize {
        let (step, pace) = (self.speed * dt, self.pace * dt);
        let frames_per_unit = 1.0 / pace;
        let first = ((-1.0 - self.progress) * frames_per_unit) as usize;
        let end = ((1.0 - self.progress) * frames_per_unit + 0.999) as usize;
        let lanes = S::f32s::LEN;
        let (root, is_mono_clip) = (window.root(), clip.channels().len() == 1);
        let ahead = S::f32s::from_fn(simd, |lane| lane as f32);

        for (channel, octaves) in clip.channels().iter().enumerate() {
            let reader = octaves.reader(self.position, step);
            let sides = if is_mono_clip { 0..out.len() } else { channel..channel + 1 };
            for frame in (first / lanes * lanes..end.min(BLOCK)).step_by(lanes) {
                let place = (ahead + frame as f32).mul_add(pace as f32, self.progress as f32);
                let parabola = (-place).mul_add(place, 1.0).max(0.0);
                let level = polynomial(parabola, &root) * parabola;
                let value = reader.read(simd, frame) * (level * level);
                for side in sides.clone() {
                    let sum = &mut out[side].frames_mut()[frame..frame + lanes];
                    value.mul_add(self.gains[side], S::f32s::from_slice(simd, sum)).store_slice(sum);
                }
            }
        }
        self.position += step * BLOCK as f64;
        self.progress += pace * BLOCK as f64;
        end
    }
}
