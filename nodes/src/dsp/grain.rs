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
    /// Adds this block's part of the grain to one or two channels. Returns the frame
    /// on which it is over, which may lie beyond the block.
    #[inline(always)]
    pub fn render<S: Simd>(
        &self,
        simd: S,
        clip: &Clip,
        window: Window,
        dt: f64,
        out: &mut [&mut Block],
    ) -> usize {
        let (step, pace) = (self.speed * dt, self.pace * dt);
        let frames_per_unit = 1.0 / pace;
        let first = ((-1.0 - self.progress) * frames_per_unit) as usize;
        let end = ((1.0 - self.progress) * frames_per_unit + 0.999) as usize;
        let lanes = S::f32s::LEN;
        let frames = first.min(BLOCK) / lanes..end.min(BLOCK).div_ceil(lanes);
        let first_places = (S::f32s::from_fn(simd, |lane| lane as f32) + (frames.start * lanes) as f32)
            * pace as f32
            + self.progress as f32;
        let (root, stride) = (window.root(), (pace * lanes as f64) as f32);
        let is_spread = out.len() > clip.channels().len();

        for (channel, octaves) in clip.channels().iter().enumerate() {
            let reader = octaves.reader(self.position, step);
            let [own, others @ ..] = &mut out[channel..] else { break };
            let mut other = others.first_mut().filter(|_| is_spread);
            let (mut places, gains) = (first_places, [self.gains[channel], self.gains[1]]);
            for frame in frames.clone().map(|vector| vector * lanes % BLOCK) {
                let parabola = (-places).mul_add(places, 1.0).max(0.0);
                let level = polynomial(parabola, &root) * parabola;
                let value = reader.read(simd, frame) * (level * level);
                add(value, gains[0], &mut own.frames_mut()[frame..frame + lanes]);
                if let Some(other) = &mut other {
                    add(value, gains[1], &mut other.frames_mut()[frame..frame + lanes]);
                }
                places += stride;
            }
        }
        end
    }

    /// The same grain, a block later.
    #[inline(always)]
    pub fn later(&self, dt: f64) -> Self {
        let after = |now: f64, rate: f64| now + rate * dt * BLOCK as f64;
        Self {
            position: after(self.position, self.speed),
            progress: after(self.progress, self.pace),
            ..*self
        }
    }
}

#[inline(always)]
fn add<S: Simd, V: SimdFloat<S, Element = f32>>(value: V, gain: f32, sum: &mut [f32]) {
    value.mul_add(gain, V::from_slice(value.token(), sum)).store_slice(sum);
}
