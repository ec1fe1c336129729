//! A mixer outside any bank, for a host that has its own way to load files.

use std::fmt;
use std::sync::Arc;

use patchcue_graph::Files;

use crate::bank::MixerDesign;
use crate::{Audio, Error, Report, Settings};

/// A compiled mixer file with its effects, which can be [installed](Audio::install_mixer).
#[derive(Clone)]
pub struct Mixer {
    design: Arc<MixerDesign>,
    rate: u32,
}

impl Mixer {
    /// Reads and compiles the mixer at `path`, for an [`Audio`] that has these settings.
    pub fn load(settings: &Settings, files: &dyn Files, path: &str) -> Result<Self, Report> {
        let design = MixerDesign::load(&settings.registry, files, settings.rate, path)?;
        Ok(Self { design: Arc::new(design), rate: settings.rate })
    }
}

impl fmt::Debug for Mixer {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_tuple("Mixer").field(&self.design.path).finish()
    }
}

impl Audio {
    /// Makes this the mixer, above those of all banks. `None` takes it away again.
    pub fn install_mixer(&self, mixer: Option<&Mixer>) -> Result<(), Error> {
        let rate = self.0.settings.rate;
        if let Some(other) = mixer.map(|mixer| mixer.rate).filter(|&other| other != rate) {
            return Err(Error::Invalid(format!(
                "the mixer is for {other} Hz, and this renders at {rate} Hz"
            )));
        }
        let mut library = self.library();
        library.installed_mixer = mixer.map(|mixer| mixer.design.clone());
        library.publish([], &self.0);
        Ok(())
    }
}
