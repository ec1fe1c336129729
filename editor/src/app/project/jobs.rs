//! Checking, exporting and building the whole project, in the background.

use std::path::PathBuf;

use patchcue::{Bank, Registry};
use patchcue_tools::check::Finding;
use patchcue_tools::edit::Outcome;
use patchcue_tools::project::{self, Index};
use patchcue_tools::{Error, Play, Progress, export};

use super::dialogs::ProjectQuestion;
use crate::app::Editor;
use crate::app::check::is_cancelled;
use crate::host::SharedHost;
use crate::project::Findings;
use crate::worker::Worker;

/// What was done, in a few words, and its findings.
type Done = Result<(String, Vec<Finding>), Error>;

/// Dropping it cancels it.
pub struct RunningJob {
    doing: &'static str,
    worker: Worker<Done>,
    progress: Progress,
}

impl Drop for RunningJob {
    fn drop(&mut self) {
        self.progress.cancel();
    }
}

fn count(number: usize, what: &str) -> String {
    format!("{number} {what}{}", if number == 1 { "" } else { "s" })
}

impl Editor {
    fn start_job(
        &mut self,
        doing: &'static str,
        work: impl FnOnce(&SharedHost, &Index, &Registry, &Progress) -> Done + Send + 'static,
    ) {
        let Some(project) = &self.project else { return };
        let mut job =
            RunningJob { doing, worker: Worker::new(&self.ctx, &self.host), progress: Progress::default() };
        let known = project.index.clone();
        let host = self.host.clone();
        let registry = self.registry.clone();
        let progress = job.progress.clone();
        let has_edits = self.tabs.iter().any(|tab| tab.path.starts_with(&project.root) && tab.is_edited());
        let note = if has_edits || project.mixer.is_edited() { " Unsaved edits are left out." } else { "" };
        job.worker.start(move || {
            let index = known.rescan(&host, &registry).map_err(Error::Call)?;
            let (done, findings) = work(&host, &index, &registry, &progress)?;
            let found =
                if findings.is_empty() { "no findings".into() } else { count(findings.len(), "finding") };
            Ok((format!("{done}, with {found}.{note}"), findings))
        });
        self.dialogs.project.job = Some(job);
    }

    pub(super) fn follow_job(&mut self) -> Outcome {
        let Some(mut job) = self.dialogs.project.job.take() else { return Ok(()) };
        match (job.worker.take(), &mut self.project) {
            (Some(Ok((summary, list))), Some(project)) => project.findings = Some(Findings { summary, list }),
            (Some(Err(error)), _) => return Err(error.to_string()),
            (None, _) if job.worker.is_busy() && !is_cancelled(&self.ctx, job.doing, &job.progress) => {
                self.dialogs.project.job = Some(job);
                return Ok(());
            }
            _ => {}
        }
        self.ctx.request_repaint();
        Ok(())
    }

    pub(super) fn check_project(&mut self) {
        self.start_job("Checking the project", |host, index, registry, progress| {
            let findings = project::check(host, index, &host.bank(index.root()), registry, progress)?;
            let cues = index.entries().iter().filter(|entry| entry.is_compiled()).count();
            Ok((format!("Checked {}", count(cues, "cue")), findings))
        });
    }

    pub(super) fn build_project(&mut self, mut file: PathBuf) -> Outcome {
        if !Bank::is_built(&file) {
            file.add_extension(Bank::BUILT_EXTENSION);
            if self.host.kind(&file).is_some() {
                return Err(format!("{} exists. To replace it, pick it by its whole name.", file.display()));
            }
        }
        self.start_job("Building", move |host, index, registry, progress| {
            let findings = project::build(host, &host.bank(index.root()), registry, &file, progress)?;
            let done = if findings.is_empty() {
                format!("Built {}", file.display())
            } else {
                "Built nothing".into()
            };
            Ok((done, findings))
        });
        Ok(())
    }

    pub(super) fn export_project(&mut self, folder: PathBuf, may_replace: bool) -> Outcome {
        let Some(open) = &self.project else { return Ok(()) };
        let outputs = project::exported_paths(&open.index, &folder);
        if outputs.iter().any(|(_, file)| file.starts_with(&open.root)) {
            return Err(
                "A game would load the files as cues of their own. Pick a folder outside the project.".into(),
            );
        }
        let options = self.dialogs.export.options.clone();
        let files = outputs.into_iter().flat_map(|(_, file)| match options.variants {
            Some(takes) => export::variant_paths(&file, takes).collect(),
            None => vec![file],
        });
        let taken = files.filter(|file| self.host.kind(file).is_some()).count();
        if taken > 0 && !may_replace {
            self.dialogs.project.ask(ProjectQuestion::ReplaceExports(folder, taken));
            return Ok(());
        }
        let play = Play { hold: self.dialogs.export.hold.into(), ..Play::default() };
        self.start_job("Exporting", move |host, index, registry, progress| {
            let write = |job, progress: &Progress| host.export(job, &options, progress).map(drop);
            let how = (&*folder, options.encoding.rate, &play);
            let (written, findings) = project::export(host, index, registry, how, progress, write)?;
            Ok((format!("Exported {} to {}", count(written, "cue"), folder.display()), findings))
        });
        Ok(())
    }
}
