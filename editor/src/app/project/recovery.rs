//! Finishing a change that a crash cut short. It may write thousands of files, so the window does not wait for it.

use std::path::{Path, PathBuf};

use patchcue_tools::edit::Outcome;
use patchcue_tools::project::{self, Recovered};

use crate::app::Editor;
use crate::worker::Worker;

pub struct RunningRecovery {
    root: PathBuf,
    /// What was asked for: the folder, or its mixer.
    opened: PathBuf,
    worker: Worker<Outcome<Option<Recovered>>>,
}

impl Editor {
    pub(super) fn start_recovery(&mut self, root: PathBuf, opened: &Path) {
        let mut worker = Worker::new(&self.ctx, &self.host);
        let host = self.host.clone();
        let folder = root.clone();
        worker.start(move || project::recover(&host, &folder));
        self.dialogs.project.recovery = Some(RunningRecovery { root, opened: opened.into(), worker });
    }

    /// Opens the project once its recovery has ended, however that went.
    pub(super) fn finish_recovery(&mut self) -> Outcome {
        let recovery = &mut self.dialogs.project.recovery;
        let outcome = recovery.as_mut().and_then(|running| running.worker.take());
        let Some(ended) = recovery.take_if(|running| !running.worker.is_busy()) else { return Ok(()) };
        let recovered = outcome.unwrap_or(Ok(None)).unwrap_or_else(|reason| {
            self.dialogs.fail(reason);
            None
        });
        self.start_project(&ended.root, recovered);
        self.ctx.request_repaint();
        self.open_project(&ended.opened)
    }
}
