//! Makes one file of a bank ready to play, whether it is text or a module.

use std::sync::Arc;

#[cfg(feature = "compiler")]
use patchcue_graph::Compiler;
use patchcue_graph::limits::MAX_MODULE_BYTES;
use patchcue_graph::{Files, Module, Plan, Planner, Report, packed};

use super::{MixerDesign, MixerModule};
use crate::Settings;

#[derive(Clone, Copy, Default)]
pub enum Loader {
    #[cfg(feature = "compiler")]
    Text,
    #[default]
    Modules,
}

impl Loader {
    pub fn cue(self, settings: &Settings, files: &dyn Files, path: &str) -> Result<Plan, Report> {
        match self {
            #[cfg(feature = "compiler")]
            Self::Text => Compiler::new(&settings.registry, files, settings.rate).with_input().load(path),
            Self::Modules => plan(Planner::new(&settings.registry, settings.rate).with_input(), files, path),
        }
    }

    pub fn mixer(self, settings: &Settings, files: &dyn Files, path: &str) -> Result<MixerDesign, Report> {
        match self {
            #[cfg(feature = "compiler")]
            Self::Text => MixerDesign::load(&settings.registry, files, settings.rate, path),
            Self::Modules => {
                let module = MixerModule::from_bytes(&read(files, path)?, path)?;
                let planner = Planner::new(&settings.registry, settings.rate).with_input();
                MixerDesign::of_module(module, path, &|effect| plan(planner, files, effect).map(Arc::new))
            }
        }
    }
}

fn plan(planner: Planner, files: &dyn Files, path: &str) -> Result<Plan, Report> {
    planner.plan(Module::from_bytes(&read(files, path)?, path)?, files)
}

fn read(files: &dyn Files, path: &str) -> Result<Vec<u8>, Report> {
    files.read(path, MAX_MODULE_BYTES).map_err(|cause| packed::unusable(path, cause).into())
}
