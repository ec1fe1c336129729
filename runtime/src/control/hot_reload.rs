use std::collections::BTreeSet;
use std::sync::Arc;

use patchcue_graph::{Diagnostic, Place};

use crate::{Audio, Bank, Notice};

impl Audio {
    pub(super) fn watch(&self, bank: &Bank) -> Option<crate::bank::Watcher> {
        let root = bank.root().filter(|root| self.0.settings.hot_reload && root.is_dir())?;
        let shared = Arc::downgrade(&self.0);
        let identity = bank.identity();
        let reload = move || {
            if let Some(shared) = shared.upgrade() {
                Self(shared).reload(&identity);
            }
        };
        let tell = |error: &notify::Error| {
            let fault =
                Diagnostic::new(bank.name(), Place::File, format!("saves will not be noticed: {error}"));
            self.0.sender.notices.force_push(Notice::Broken(fault.into()));
        };
        crate::bank::watch(root, reload).inspect_err(tell).ok()
    }

    fn reload(&self, identity: &str) {
        let mut catalog = self.catalog();
        let Some(loaded) = catalog.banks.get_mut(identity).map(|loaded| loaded.entry_mut()) else { return };
        let known: Vec<_> =
            loaded.compiled.stray_buses(&loaded.bank).map(|fault| (fault.file, fault.message)).collect();
        let mut names: BTreeSet<String> = loaded.compiled.names().collect();
        let mut faults =
            loaded.compiled.refresh(&loaded.bank, &self.0.settings, true).unwrap_or_else(|report| report);
        let strays = loaded.compiled.stray_buses(&loaded.bank);
        faults
            .diagnostics
            .extend(strays.filter(|fault| !known.contains(&(fault.file.clone(), fault.message.clone()))));
        names.extend(loaded.compiled.names());
        let reloaded = catalog.publish(names, &self.0).into_iter().map(Notice::Reloaded);
        for notice in reloaded.chain((!faults.diagnostics.is_empty()).then_some(Notice::Broken(faults))) {
            self.0.sender.notices.force_push(notice);
        }
    }
}
