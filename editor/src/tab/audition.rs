use std::collections::HashMap;
use std::sync::Arc;

use patchcue_graph::{Document, Plan};
use patchcue_tools::{Play, Setting};

/// When a picture, or a play that no key holds, is released.
pub const HOLD: f32 = 2.0;

/// How the patch is tried out. None of it is saved.
#[derive(Clone, Default, PartialEq)]
pub struct Audition {
    /// The parameters that have been moved off their defaults.
    pub params: HashMap<String, f32>,
    pub solo: Option<String>,
    /// The saved version is heard, not the edited one.
    pub hears_saved: bool,
    /// The reference is heard, not the patch.
    pub hears_reference: bool,
    /// The best so far of a match that is running. It is heard and drawn in place of the document.
    pub candidate: Option<Arc<Document>>,
    /// That of the last play, and of the pictures.
    pub seed: u64,
}

impl Audition {
    pub fn play(&self, plan: &Plan) -> Play {
        // Defaults are given too, or a global that a scene has set would stand in for them.
        let params = plan.params().iter().map(|(name, param)| {
            (name.clone(), Setting::Number(*self.params.get(name).unwrap_or(&param.default)))
        });
        Play { seed: self.seed, params: params.collect(), hold: HOLD.into(), ..Play::default() }
    }
}
