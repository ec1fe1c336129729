use patchcue_nodes::prelude::*;

/// Makes one channel of two, with the power that they had, so that all of a stereo sound can come from
/// one place. Their plain mean would lose 3 dB of a sound that is on one side, and all of one whose
/// channels are opposed.
#[derive(Clone, Copy, Default)]
pub struct Downmix {
    /// Running sums of left squared, right squared, and their product.
    powers: [f32; 3],
    /// Nothing before there has been any sound.
    weights: Option<[f32; 2]>,
}

impl Downmix {
    /// Writes the next block. `decay` is what is left after a block of all that it has measured.
    #[inline(always)]
    pub fn run<S: Simd>(&mut self, simd: S, [left, right]: [&Block; 2], decay: f32, out: &mut Block) {
        let mut sums = [Vector::splat(simd, 0.0); 3];
        for i in 0..VECTORS {
            let [l, r] = [left.vector(simd, i), right.vector(simd, i)];
            sums = [l.mul_add(l, sums[0]), r.mul_add(r, sums[1]), l.mul_add(r, sums[2])];
        }
        for (power, sum) in self.powers.iter_mut().zip(sums) {
            *power = flush(*power * decay + sum.reduce_sum());
        }
        let target = self.best_weights();
        let before = self.weights.or(target).unwrap_or([0.5; 2]);
        // Smoothed once more, or two tones would beat in the weights.
        self.weights =
            target.map(|to| [0, 1].map(|side| to[side] + (before[side] - to[side]) * decay)).or(self.weights);
        let after = self.weights.unwrap_or(before);
        let slopes = [0, 1].map(|side| (after[side] - before[side]) * (1.0 / BLOCK as f32));
        let mut frames = lane_numbers(simd) + 1.0;
        for i in 0..VECTORS {
            let from_left = left.vector(simd, i) * frames.mul_add(slopes[0], before[0]);
            out.set(i, right.vector(simd, i).mul_add(frames.mul_add(slopes[1], before[1]), from_left));
            frames += LANES as f32;
        }
    }

    #[inline(always)]
    fn best_weights(&self) -> Option<[f32; 2]> {
        let [left, right, product] = self.powers;
        let total = Some(left + right).filter(|&total| total > 1e-12)?;
        // The right channel is turned over as the two become opposed.
        let polarity = (2.2 + 8.0 * product / total).clamp(-1.0, 1.0);
        let mixed = left + polarity * (2.0 * product + polarity * right);
        let weight = (0.5 * total / mixed.max(0.25 * total)).sqrt();
        Some([weight, weight * polarity])
    }
}
