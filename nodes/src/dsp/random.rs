use crate::prelude::*;

/// A keyed family of random values. There is no running state: a value depends only on the key and
/// its index, so it is the same in any order and on any processor.
///
/// Saved patches depend on these hashes for their sound. They must never change.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Random(u64);

const GOLDEN: u32 = 0x9E37_79B9;

/// The SplitMix64 output function.
#[inline(always)]
const fn scramble(x: u64) -> u64 {
    let x = x.wrapping_add(0x9E37_79B9_7F4A_7C15);
    let x = (x ^ (x >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    let x = (x ^ (x >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
    x ^ (x >> 31)
}

impl Random {
    /// The values of one seed.
    pub const fn new(seed: u64) -> Self {
        Self(scramble(seed))
    }

    /// An unrelated family for each label.
    #[inline(always)]
    pub const fn fork(self, label: u64) -> Self {
        Self(scramble(self.0 ^ scramble(label)))
    }

    /// An unrelated family for each name.
    pub fn fork_named(self, name: &str) -> Self {
        let fnv = |hash: u64, byte: u8| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01B3);
        self.fork(name.bytes().fold(0xCBF2_9CE4_8422_2325, fnv))
    }

    /// 64 random bits.
    #[inline(always)]
    pub const fn bits(self) -> u64 {
        self.0
    }

    /// Value `index`, uniform from 0 up to but not including 1.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    #[cfg_attr(target_family = "wasm", inline(never))]
    pub fn unit(self, index: u64) -> f32 {
        (self.fork(index).0 >> 40) as f32 / (1 << 24) as f32
    }

    /// Value `index`, uniform between -1 and 1.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    #[cfg_attr(target_family = "wasm", inline(never))]
    pub fn bipolar(self, index: u64) -> f32 {
        self.unit(index) * 2.0 - 1.0
    }

    /// A value for each index, uniform between -1 and 1. Half of the key enters mid-hash, so two
    /// families are never one sequence at two offsets.
    #[inline(always)]
    pub fn noise<S: Simd>(self, indices: Bits<S>) -> Vector<S> {
        self.mixed(self.spread(indices))
    }

    /// Writes the [`noise`](Self::noise) of the indices from `first` on.
    #[inline(always)]
    pub(crate) fn noise_from<S: Simd>(self, simd: S, first: u32, out: &mut Block) {
        let mut spread = self.spread(Bits::from_fn(simd, |lane| lane as u32) + first);
        for i in 0..VECTORS {
            out.set(i, self.mixed(spread));
            spread += GOLDEN.wrapping_mul(LANES as u32);
        }
    }

    #[inline(always)]
    fn spread<S: Simd>(self, indices: Bits<S>) -> Bits<S> {
        indices * GOLDEN + self.0 as u32
    }

    #[inline(always)]
    fn mixed<S: Simd>(self, x: Bits<S>) -> Vector<S> {
        let x = (x ^ (x >> 16)) * 0x21F0_AAAD;
        let x = (x ^ (x >> 15) ^ (self.0 >> 32) as u32) * 0x735A_2D97;
        phase_half_turns(x)
    }
}
