//! Recording a game's calls as a scene, which takes the `compiler` feature.

use patchcue::Audio;

use crate::result::Failure;

#[derive(Default)]
pub struct Recording {
    /// A finished scene that could not be saved.
    #[cfg(feature = "compiler")]
    unsaved: Option<patchcue::Scene>,
}

#[cfg(feature = "compiler")]
impl Recording {
    pub fn start(&mut self, audio: &Audio) -> Result<(), Failure> {
        self.unsaved = None;
        audio.start_recording();
        Ok(())
    }

    pub fn save(&mut self, audio: &Audio, path: &str) -> Result<(), Failure> {
        let saved = self.unsaved.get_or_insert_with(|| audio.finish_recording()).save(path);
        saved.map_err(|error| Failure(crate::result::PatchcueResult::Files, format!("{path}: {error}")))?;
        self.unsaved = None;
        Ok(())
    }
}

#[cfg(not(feature = "compiler"))]
impl Recording {
    const REFUSAL: &str = "this build records no scenes: it lacks the `compiler` feature";

    pub fn start(&mut self, _: &Audio) -> Result<(), Failure> {
        Err(Failure::invalid(Self::REFUSAL))
    }

    pub fn save(&mut self, _: &Audio, _: &str) -> Result<(), Failure> {
        Err(Failure::invalid(Self::REFUSAL))
    }
}
