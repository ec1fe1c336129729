//! The races, and their targets.

use crate::vectors::Vectors;

/// Some sounds, and by how much Patchcue should lead the fastest stock peer on them.
pub struct Race {
    pub title: &'static str,
    pub folder: &'static str,
    /// Their paths in the folder, without `.ron`.
    pub sounds: &'static [&'static str],
    /// The voices of each sound. If left out, as many as its limit.
    pub voices: Option<usize>,
    pub varied: &'static [VariedParam],
    pub mean_leads: &'static [(Vectors, f64)],
    /// With AVX-512, on every sound. It holds against Faust written by hand too.
    pub least_lead: Option<f64>,
}

/// A parameter that each voice of a sound has its own value of. Voices that were all alike would beat
/// together, and would let a peer's compiler work the parameter into its code.
pub struct VariedParam {
    pub sound: &'static str,
    pub name: &'static str,
    pub low: f32,
    pub high: f32,
}

pub const WORKLOADS: Race = Race {
    title: "The five workloads",
    folder: "bench/workloads",
    sounds: &["chime", "bang", "laser", "whoosh", "cloud"],
    voices: None,
    varied: &[],
    mean_leads: &[(Vectors::Avx512, 8.0), (Vectors::Avx2, 5.0), (Vectors::Bits128, 2.5)],
    least_lead: Some(3.0),
};

pub const UNTUNED: Race = Race {
    title: "Six other sounds",
    folder: "bench/untuned",
    sounds: &["bell", "wobble", "whisper", "clang", "hall", "drizzle"],
    mean_leads: &[(Vectors::Avx512, 5.0)],
    ..WORKLOADS
};

/// The folder holds copies of the released library's files, so that an edit to the library leaves it alone.
pub const CUES: Race = Race {
    title: "Three cues of the library",
    folder: "bench/cues",
    sounds: &["weapon/machine_gun", "vehicle/engine", "ambience/rain"],
    voices: Some(64),
    varied: &[
        VariedParam { sound: "machine_gun", name: "rate", low: 8.0, high: 14.0 },
        VariedParam { sound: "engine", name: "rpm", low: 1500.0, high: 4000.0 },
        VariedParam { sound: "rain", name: "intensity", low: 0.4, high: 0.6 },
    ],
    mean_leads: &[],
    least_lead: None,
};

/// These show whether a gain is general, which they can only while nothing is tuned to them.
pub const FRESH: Race = Race {
    title: "Five fresh sounds",
    folder: "bench/fresh",
    sounds: &["harp", "bass", "pad", "snare", "siren"],
    ..UNTUNED
};
