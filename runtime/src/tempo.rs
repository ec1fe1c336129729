//! Musical time.

use serde::{Deserialize, Serialize};

use crate::Error;

/// The pace of the tempo clock.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Tempo {
    /// Beats a minute, from 1 to 1,000.
    pub bpm: f64,
    /// Beats in a bar, from 1 to 64.
    #[serde(default = "common_time")]
    pub beats: u32,
    /// The seconds that come before the first beat of the first bar.
    #[serde(default)]
    pub offset: f64,
}

fn common_time() -> u32 {
    4
}

impl Tempo {
    /// So many beats a minute, and in a bar.
    pub fn new(bpm: impl Into<f64>, beats: u32) -> Self {
        Self { bpm: bpm.into(), beats, offset: 0.0 }
    }

    pub(crate) fn checked(self) -> Result<Self, Error> {
        let fault = match self {
            _ if !(1.0..=1000.0).contains(&self.bpm) => "`bpm` must be from 1 to 1000",
            _ if !(1..=64).contains(&self.beats) => "`beats` must be from 1 to 64",
            _ if !(-1e6..=1e6).contains(&self.offset) => "`offset` must be within a million seconds",
            _ => return Ok(self),
        };
        Err(Error::Invalid(fault.into()))
    }
}

/// The lines of the tempo clock, of which a call waits for the next.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Grid {
    /// Each beat.
    Beat,
    /// The first beat of each bar.
    Bar,
    /// Every so many beats, counted from the first: 0.5 for each half, or 16 for a phrase.
    Beats(f32),
}

impl Grid {
    pub(crate) fn checked(self) -> Result<Self, Error> {
        match self {
            Self::Beats(beats) if !(0.01..=1e4).contains(&beats) => {
                Err(Error::Invalid("`Beats` must be from 0.01 to 10000".into()))
            }
            _ => Ok(self),
        }
    }

    /// The beats from one line to the next.
    pub(crate) fn beats(self, tempo: Tempo) -> f64 {
        match self {
            Self::Beat => 1.0,
            Self::Bar => tempo.beats.into(),
            Self::Beats(beats) => beats.into(),
        }
    }
}
