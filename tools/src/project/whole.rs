//! Checking, exporting and building all of a project, as it is saved. Each gives its findings as one list.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use patchcue::{Bank, Project, Registry, Settings};
use patchcue_graph::{Compiler, Report};
use rayon::prelude::*;

use super::{Entry, EntryKind, Index, Storage};
use crate::check::{Checker, Finding, distinct, with_refusals};
use crate::export::Job;
use crate::files::paths;
use crate::{Error, Play, Progress, Source};

fn settings(registry: &Registry) -> Settings {
    Settings { registry: registry.clone(), ..Settings::default() }
}

fn findings_of(report: Report) -> Vec<Finding> {
    report.diagnostics.into_iter().map(Finding::invalid).collect()
}

/// Checks every cue, and that a game can load `bank`, which is the project's folder.
pub fn check(
    storage: &dyn Storage,
    index: &Index,
    bank: &Bank,
    registry: &Registry,
    progress: &Progress,
) -> Result<Vec<Finding>, Error> {
    let source = |entry: &Arc<Entry>| Source {
        name: entry.name().into(),
        path: paths::text(&index.locate(&entry.path)),
    };
    let sources = Vec::from_iter(index.entries().iter().filter(|entry| entry.is_compiled()).map(source));
    let findings = Checker::new(registry).with_files(&storage).check_all(&sources, progress)?;
    Ok(with_refusals(findings, findings_of(bank.faults(&settings(registry)))))
}

/// Writes `bank` as one file, unless there are findings.
pub fn build(
    storage: &dyn Storage,
    bank: &Bank,
    registry: &Registry,
    output: &Path,
    progress: &Progress,
) -> Result<Vec<Finding>, Error> {
    let built = bank.build(&settings(registry));
    progress.advance(1.0)?;
    match built {
        Ok(bytes) => storage.write(output, &bytes).map(|()| Vec::new()).map_err(Error::writing(output)),
        Err(report) => Ok(findings_of(report)),
    }
}

/// Each cue that an export renders, and its file below `folder`. Effects make no sound of their own.
pub fn exported_paths<'i>(index: &'i Index, folder: &Path) -> Vec<(&'i Entry, PathBuf)> {
    let is_heard = |entry: &&Entry| entry.is_compiled() && index.source_of(entry).kind != EntryKind::Effect;
    let cues = index.entries().iter().map(|entry| &**entry).filter(is_heard);
    cues.map(|entry| (entry, folder.join(format!("{}.wav", entry.name())))).collect()
}

/// Hands each cue to `write` as a job for `folder`. One that fails is a finding, and does not keep the others back.
/// Also gives how many were written.
pub fn export(
    storage: &dyn Storage,
    index: &Index,
    registry: &Registry,
    (folder, rate, play): (&Path, u32, &Play),
    progress: &Progress,
    write: impl Fn(Job, &Progress) -> Result<(), Error> + Sync,
) -> Result<(usize, Vec<Finding>), Error> {
    let cues = exported_paths(index, folder);
    let part = progress.part(cues.len().max(1));
    let files = Project::new(storage);
    let export_one = |(entry, output): (&Entry, PathBuf)| {
        progress.advance(0.0)?;
        let path = paths::text(&index.locate(&entry.path));
        let plan = Compiler::new(registry, &files, rate).load(&path).map_err(Error::from);
        match plan.and_then(|plan| write(Job { plan: Arc::new(plan), play: play.clone(), output }, &part)) {
            Ok(()) => Ok(Vec::new()),
            Err(Error::Files(report)) => Ok(findings_of(report)),
            Err(other) => Err(other),
        }
    };
    let findings = cues.into_par_iter().map(export_one).collect::<Result<Vec<_>, _>>()?;
    let written = findings.iter().filter(|findings| findings.is_empty()).count();
    Ok((written, distinct(findings.concat())))
}
