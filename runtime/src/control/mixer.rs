//! A mixer outside any bank, for a host that has its own way to load files.

use std::fmt;
use std::sync::Arc;

use indexmap::IndexMap;
#[cfg(feature = "compiler")]
use patchcue_graph::Files;
use patchcue_graph::{Diagnostic, Place, Plan};

use crate::bank::{MIXER_FILE, MixerDesign};
use crate::{Audio, Error, MixerModule, Report, Settings};

/// A compiled mixer file with its effects, which can be [installed](Audio::install_mixer).
#[derive(Clone)]
pub struct Mixer {
    pub(crate) design: Arc<MixerDesign>,
    pub(crate) rate: u32,
}

impl Mixer {
    /// Reads and compiles the mixer at `path`, for an [`Audio`] that has these settings.
    #[cfg(feature = "compiler")]
    pub fn load(settings: &Settings, files: &dyn Files, path: &str) -> Result<Self, Report> {
        let design = MixerDesign::load(&settings.registry, files, settings.rate, path)?;
        Ok(Self { design: Arc::new(design), rate: settings.rate })
    }

    /// Checks a module, and gives it its [`effects`](MixerModule::effects). Each of those is planned
    /// [`with_input`](patchcue_graph::Planner::with_input), at the rate of `settings`.
    pub fn new(
        settings: &Settings,
        module: MixerModule,
        effects: &IndexMap<String, Arc<Plan>>,
    ) -> Result<Self, Report> {
        let rate = settings.rate;
        let effect = |path: &str| {
            let missing =
                || Diagnostic::new(path, Place::File, format!("the mixer has no plan of it at {rate} Hz"));
            Ok(effects.get(path).filter(|plan| plan.rate() == rate).ok_or_else(missing)?.clone())
        };
        Ok(Self { design: Arc::new(MixerDesign::of_module(module, MIXER_FILE, &effect)?), rate })
    }

    /// The same mixer, for a host that installs its bank's cues with `prefix`, such as `"sounds/"`, before their names.
    pub fn for_cues_under(mut self, prefix: &str) -> Self {
        #[cfg(feature = "link")]
        Arc::make_mut(&mut self.design).prefix.insert_str(0, prefix);
        let folders = &mut Arc::make_mut(&mut self.design).folders;
        let moved = |(folder, bus): (String, String)| {
            let path = format!("{prefix}{folder}");
            (path.strip_suffix('/').unwrap_or(&path).to_owned(), bus)
        };
        *folders = std::mem::take(folders).into_iter().map(moved).collect();
        self
    }

    /// The bus that its `folders` give the cue of this name or path, if they give it one.
    pub fn bus_of(&self, cue: &str) -> Option<&str> {
        Some(self.design.bus_of(cue)).filter(|bus| !bus.is_empty())
    }

    /// It as plain data.
    pub fn module(&self) -> &MixerModule {
        &self.design.module
    }

    /// The plans of its effects, by path.
    pub fn effects(&self) -> &IndexMap<String, Arc<Plan>> {
        &self.design.effects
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
        let mut catalog = self.catalog();
        catalog.installed_mixer = mixer.map(|mixer| mixer.design.clone());
        catalog.publish([], &self.0);
        Ok(())
    }
}
