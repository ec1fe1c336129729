use std::collections::BTreeSet;
use std::sync::{Arc, MutexGuard, PoisonError};

#[cfg(feature = "compiler")]
use patchcue_graph::{Compiler, Files};
use patchcue_graph::{Plan, Planner};

use super::catalog::{BankEntry, Catalog, CueSource};
use crate::bank::{LoadedBank, MixerDesign};
use crate::{Audio, Bank, Cue, Error, Recording, Report};

impl Audio {
    /// Loads a [`Bank`], or the folder or `.cues` file at a path. Its cues hide those of the same
    /// name in earlier banks.
    ///
    /// Every good file is loaded, even if the error lists bad ones. Loading a bank again reloads what
    /// has changed in it: voices cross over, and a file that has gone bad keeps its last good sound.
    pub fn load(&self, bank: impl Into<Bank>) -> Result<(), Error> {
        let bank = bank.into();
        let identity = bank.identity();
        let mut catalog = self.catalog();
        let is_new = !catalog.banks.contains_key(&identity);
        let loaded = catalog.banks.entry(identity).or_insert_with(|| {
            Box::new(BankEntry {
                compiled: LoadedBank::default(),
                // First, so that a save during the load is not missed.
                #[cfg(feature = "watch")]
                _watcher: self.watch(&bank),
                bank: bank.clone(),
            })
        });
        let loaded = loaded.entry_mut();
        loaded.bank = bank;
        let mut names: BTreeSet<String> = loaded.compiled.names().collect();
        if let Err(report) = loaded.compiled.refresh(&loaded.bank, &self.0.settings, false) {
            if is_new {
                catalog.banks.pop();
            }
            return Err(report.into());
        }
        names.extend(loaded.compiled.names());
        let faults = loaded.compiled.faults(&loaded.bank);
        catalog.publish(names, &self.0);
        if faults.diagnostics.is_empty() { Ok(()) } else { Err(faults.into()) }
    }

    /// Unloads a bank, given itself, its folder or its name. The voices of its cues fade out, or cross over to the cues that it hid.
    pub fn unload(&self, bank: impl Into<Bank>) -> Result<(), Error> {
        let bank = bank.into();
        let mut catalog = self.catalog();
        let loaded =
            catalog.banks.shift_remove(&bank.identity()).or_else(|| catalog.banks.shift_remove(bank.name()));
        let loaded = loaded.ok_or_else(|| Error::unknown("bank", bank.name(), catalog.banks.keys()))?;
        catalog.publish(loaded.entry().compiled.names(), &self.0);
        self.0.feeder.forget();
        self.record_unloads();
        Ok(())
    }

    /// All that is wrong with the files of the loaded banks now.
    pub fn faults(&self) -> Report {
        let catalog = self.catalog();
        let entries = catalog.banks.values().map(|loaded| loaded.entry());
        let diagnostics = entries.flat_map(|loaded| loaded.compiled.faults(&loaded.bank).diagnostics);
        Report { diagnostics: diagnostics.collect() }
    }

    /// A compiler whose plans can be [installed](Self::install).
    #[cfg(feature = "compiler")]
    pub fn compiler<'a>(&'a self, files: &'a dyn Files) -> Compiler<'a> {
        Compiler::new(&self.0.settings.registry, files, self.0.settings.rate).with_input()
    }

    /// A planner of modules, whose plans can be [installed](Self::install).
    pub fn planner(&self) -> Planner<'_> {
        Planner::new(&self.0.settings.registry, self.0.settings.rate).with_input()
    }

    /// Makes `plan` the cue `name`, above all banks. Voices of that name cross over to it.
    pub fn install(&self, name: &str, plan: impl Into<Arc<Plan>>) -> Result<Cue, Error> {
        let plan = plan.into();
        check_rate(&plan, self.0.settings.rate)?;
        self.install_source(name, CueSource::Patch(plan))
    }

    /// Makes `recording` the cue `name`, above all banks. Voices of that name play on as they were.
    pub fn install_recording(&self, name: &str, recording: impl Into<Arc<Recording>>) -> Result<Cue, Error> {
        self.install_source(name, CueSource::Recording(recording.into()))
    }

    fn install_source(&self, name: &str, source: CueSource) -> Result<Cue, Error> {
        let mut catalog = self.catalog();
        catalog.installed.insert(name.to_owned(), source);
        catalog.publish([name.to_owned()], &self.0);
        self.cue(name)
    }

    /// Takes away what was [installed](Self::install) as `name`, if anything was.
    pub fn uninstall(&self, name: &str) {
        let mut catalog = self.catalog();
        catalog.installed.swap_remove(name);
        catalog.publish([name.to_owned()], &self.0);
        self.record_unloads();
    }

    /// Installs all that a scene needs, in one step.
    pub(crate) fn install_all(
        &self,
        cues: Vec<(String, CueSource)>,
        mixer: Option<MixerDesign>,
        buses: Vec<String>,
    ) {
        let mut catalog = self.catalog();
        let names: Vec<String> = cues.iter().map(|(name, _)| name.clone()).collect();
        catalog.installed.extend(cues);
        catalog.installed_mixer = mixer.map(Arc::new);
        catalog.extra_buses = buses;
        catalog.publish(names, &self.0);
    }

    pub(super) fn catalog(&self) -> MutexGuard<'_, Catalog> {
        self.0.catalog.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub fn check_rate(plan: &Plan, rate: u32) -> Result<(), Error> {
    if plan.rate() == rate {
        return Ok(());
    }
    Err(Error::Invalid(format!("the plan is for {} Hz, and this renders at {rate} Hz", plan.rate())))
}
