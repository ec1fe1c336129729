use super::cloud::Sum;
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
    /// The frame on which it is over, which may lie beyond the block.
    #[inline(always)]
    pub fn end(&self, dt: f64) -> usize {
        ((1.0 - self.progress) / (self.pace * dt) + 0.999) as usize
    }

    /// Adds `N` samples of it, `dt` apart, to one or two channels.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub(super) fn add_to<S: Simd, const N: usize>(
        &self,
        simd: S,
        clip: &Clip,
        window: Window,
        dt: f64,
        sums: &mut [Sum<N>],
    ) {
        let step = self.speed * dt;
        let pace = self.pace * dt;
        let first = ((-1.0 - self.progress) / pace) as usize;
        let lanes = S::f32s::LEN;
        let vectors = first.min(N) / lanes..self.end(dt).min(N).div_ceil(lanes);
        let first_places = (S::f32s::from_fn(simd, |lane| lane as f32) + (vectors.start * lanes) as f32)
            * pace as f32
            + self.progress as f32;
        let root = window.root();
        let stride = (pace * lanes as f64) as f32;
        let is_spread = sums.len() > clip.channels().len();
        // At its own pitch and on whole samples, a grain is the clip as it is.
        let whole = libm::floor(self.position + 0.5);
        let is_plain = N == BLOCK && (step - 1.0).abs() < 1e-9 && (self.position - whole).abs() < 1e-4;

        for (channel, octaves) in clip.channels().iter().enumerate() {
            let Some(splines) = octaves.splines() else { break };
            let reader = splines.reader(self.position, step);
            let mut edge = None;
            let plain = is_plain.then(|| plain_block(octaves.samples(), whole as isize, &mut edge));
            let [own, others @ ..] = &mut sums[channel..] else { break };
            let mut other = others.first_mut().filter(|_| is_spread);
            let mut places = first_places;
            let gains = [self.gains[channel], self.gains[1]];
            for index in vectors.clone().map(|vector| (vector * lanes).min(N - lanes)) {
                let parabola = greater((-places).mul_add(places, 1.0), 0.0);
                let level = polynomial(parabola, &root) * parabola;
                let wave = match plain {
                    Some(samples) => S::f32s::from_slice(simd, &samples[index..index + lanes]),
                    None => reader.read(simd, index),
                };
                let value = wave * (level * level);
                add(value, gains[0], &mut own.0[index..index + lanes]);
                if let Some(other) = &mut other {
                    add(value, gains[1], &mut other.0[index..index + lanes]);
                }
                places += stride;
            }
        }
    }

    /// The same grain, some seconds later.
    #[inline(always)]
    pub fn later(&self, seconds: f64) -> Self {
        Self {
            position: self.position + self.speed * seconds,
            progress: self.progress + self.pace * seconds,
            ..*self
        }
    }
}

/// A block of the looped clip from sample `first` on. `edge` holds it if it crosses an end.
fn plain_block<'a>(samples: &'a [f32], first: isize, edge: &'a mut Option<[f32; BLOCK]>) -> &'a [f32; BLOCK] {
    let first = first.rem_euclid(samples.len() as isize) as usize;
    samples[first..].first_chunk().unwrap_or_else(|| {
        let mut looped = samples[first..].iter().chain(samples.iter().cycle());
        edge.insert(std::array::from_fn(|_| looped.next().copied().unwrap_or(0.0)))
    })
}

#[inline(always)]
fn add<S: Simd, V: SimdFloat<S, Element = f32>>(value: V, gain: f32, sum: &mut [f32]) {
    value.mul_add(gain, V::from_slice(value.token(), sum)).store_slice(sum);
}
