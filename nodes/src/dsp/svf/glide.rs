//! A filter whose cutoff moves slowly.

use super::span::{Pair, Span, Tuning};
use crate::prelude::*;

/// Frames in half of a lane.
const HALF: usize = VECTORS / 2;

/// A tuning that runs straight through each lane.
struct Glide<S: Simd> {
    /// At the start of each half.
    starts: [Tuning<Vector<S>>; 2],
    slope: Tuning<Vector<S>>,
}

impl<S: Simd> Glide<S> {
    /// Takes the state of each half from its start to its end. With a mix, it also writes the output.
    /// It takes as many lanes at once as the processor does, so that all stays in registers.
    #[inline(always)]
    fn run(
        &self,
        mut states: [Pair<S>; 2],
        signal: &mut Columns<&mut Block>,
        mix: Option<[f32; 3]>,
    ) -> [Pair<S>; 2] {
        let simd = self.slope.loss.simd;
        let width = S::f32s::LEN;
        for left in (0..LANES).step_by(width) {
            let slope = self.slope.part(left);
            let [first, second] = &states;
            let mut halves = [
                (self.starts[0].part(left), [part(&first[0], left), part(&first[1], left)]),
                (self.starts[1].part(left), [part(&second[0], left), part(&second[1], left)]),
            ];
            for k in 0..HALF {
                for (half, (tuning, s)) in halves.iter_mut().enumerate() {
                    let frames = &mut signal.0.frames_mut()[(half * HALF + k) * LANES + left..][..width];
                    let x = S::f32s::from_slice(simd, frames);
                    let next = tuning.step(*s, s[0], x - s[1]);
                    if let Some([dry, band, low]) = mix {
                        (s[0] + next[0])
                            .mul_add(band * 0.5, (s[1] + next[1]).mul_add(low * 0.5, x * dry))
                            .store_slice(frames);
                    }
                    (*s, *tuning) = (next, tuning.plus(1.0, &slope));
                }
            }
            for (state, (_, end)) in states.iter_mut().zip(&halves) {
                end[0].store_slice(&mut state[0].as_mut_slice()[left..][..width]);
                end[1].store_slice(&mut state[1].as_mut_slice()[left..][..width]);
            }
        }
        states
    }
}

impl Svf {
    /// As [`moving`](Self::moving), for a cutoff whose tuning runs straight from the first column to the last.
    /// The damping and the mix are the same on every frame.
    ///
    /// Frames that differ only in cutoff commute, so the `D` of a few is that of the middle one, over
    /// and over. A lane goes as two halves, which do not wait for each other.
    #[inline(always)]
    pub(crate) fn gliding<S: Simd>(
        &mut self,
        simd: S,
        signal: &mut Columns<&mut Block>,
        [first, last]: [SvfShape<S>; 2],
    ) {
        let start = Tuning::new(&first);
        let slope = Tuning::new(&last).with(
            &start,
            #[inline(always)]
            |last, first| (last - first) * (1.0 / (VECTORS - 1) as f32),
        );
        let glide = Glide { starts: [start, start.plus(HALF as f32, &slope)], slope };
        let mut halves = [Span { damping: Some(first.damping), ..Span::empty(simd) }; 2];
        for (half, start) in halves.iter_mut().zip(&glide.starts) {
            half.d = start.plus((HALF - 1) as f32 / 2.0, &slope).d();
            for _ in 0..HALF.ilog2() {
                half.d = half.after(half).d;
            }
        }
        [halves[0].drive, halves[1].drive] = glide.run([halves[0].drive; 2], signal, None);
        let s = self.pass(halves[1].after(&halves[0]));
        glide.run([s, halves[0].carry(s)], signal, Some([first.mix[0][0], first.mix[1][0], first.mix[2][0]]));
    }
}

impl<V: Copy> Tuning<V> {
    #[inline(always)]
    fn with<W>(&self, other: &Self, combine: impl Fn(V, V) -> W) -> Tuning<W> {
        Tuning {
            loss: combine(self.loss, other.loss),
            band: combine(self.band, other.band),
            low: combine(self.low, other.low),
        }
    }

    /// Each coefficient plus so many of that in `other`.
    #[inline(always)]
    fn plus<S: Simd>(&self, times: f32, other: &Self) -> Self
    where
        V: SimdFloat<S, Element = f32>,
    {
        self.with(
            other,
            #[inline(always)]
            |own, other| own + other * times,
        )
    }
}

impl<S: Simd> Tuning<Vector<S>> {
    #[inline(always)]
    fn part(&self, left: usize) -> Tuning<S::f32s> {
        Tuning { loss: part(&self.loss, left), band: part(&self.band, left), low: part(&self.low, left) }
    }
}

/// The lanes from `left` on that fill one of the processor's own vectors.
#[inline(always)]
fn part<S: Simd>(vector: &Vector<S>, left: usize) -> S::f32s {
    S::f32s::from_slice(vector.simd, &vector.as_slice()[left..][..S::f32s::LEN])
}
