use super::When;
use crate::Tempo;

/// How many buses the game can have one play send to.
pub const MAX_SENDS: usize = 4;

/// How a play begins.
#[derive(Clone, Copy, Debug)]
pub struct Start {
    pub when: When,
    pub seed: u64,
    pub gain: f32,
    pub pan: f32,
    pub pitch: f32,
    pub position: Option<[f32; 3]>,
    pub velocity: Option<[f32; 3]>,
    pub facing: Option<[f32; 3]>,
    pub occlusion: f32,
    /// A bus in place of the patch's.
    pub bus: Option<usize>,
    /// The index of a bus and a gain, which is 0 where there is no send.
    pub sends: [(u16, f32); MAX_SENDS],
    /// In seconds.
    pub fade_in: Option<f32>,
    /// The index of the cue and the serial of a play that fades out as this fades in.
    pub replaces: Option<(usize, u64)>,
    /// The tempo clock follows it, at this pace.
    pub tempo: Option<Tempo>,
    /// It has started its cue's cooldown already, on the game's thread.
    pub has_passed_cooldown: bool,
    /// Its bus's time when it starts depends on a pause that may be under way on its frame.
    pub needs_lining_up: bool,
}

impl Default for Start {
    fn default() -> Self {
        Self {
            when: When::Now,
            seed: 0,
            gain: 1.0,
            pan: 0.0,
            pitch: 0.0,
            position: None,
            velocity: None,
            facing: None,
            occlusion: 0.0,
            bus: None,
            sends: [(0, 0.0); MAX_SENDS],
            fade_in: None,
            replaces: None,
            tempo: None,
            has_passed_cooldown: false,
            needs_lining_up: true,
        }
    }
}
