//! The widths of vector that the renderer can be held to.

use clap::ValueEnum;
use patchcue::Level;

use crate::Result;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Vectors {
    Avx512,
    Avx2,
    #[value(name = "128")]
    Bits128,
}

impl Vectors {
    pub fn available() -> Vec<Self> {
        Self::value_variants().iter().copied().filter(|vectors| vectors.level().is_ok()).collect()
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Avx512 => "AVX-512",
            Self::Avx2 => "AVX2",
            Self::Bits128 => "128-bit",
        }
    }

    pub fn level(self) -> Result<Level> {
        let best = Level::new();
        #[cfg(target_arch = "x86_64")]
        let level = match self {
            Self::Avx512 => best.as_avx512().map(Level::Avx512),
            Self::Avx2 => best.as_avx2().map(Level::Avx2),
            Self::Bits128 => best.as_sse4_2().map(Level::Sse4_2),
        };
        #[cfg(not(target_arch = "x86_64"))]
        let level = (self == Self::Bits128).then_some(best);
        level.ok_or_else(|| format!("this processor has no {} vectors", self.name()).into())
    }
}
