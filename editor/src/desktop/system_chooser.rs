//! The system's file dialog. A Linux desktop may have none, and the editor's own then takes over.

use std::path::PathBuf;
use std::pin::Pin;
use std::task::{Context, Poll, Waker};
use std::time::{Duration, Instant};

use egui::{Id, Modal};
use rfd::{AsyncFileDialog, FileHandle};

use super::chooser;
use crate::host::{FileAccess, FileChooser, FileQuestion};
use crate::{theme, widgets};

/// A dialog that cannot open answers as if it was cancelled, but sooner than a person could.
const QUICKEST_CANCEL: Duration = Duration::from_millis(500);

pub struct SystemChooser {
    question: FileQuestion,
    answer: Pin<Box<dyn Future<Output = Vec<FileHandle>> + Send>>,
    /// How long it is known to have been open. A slow frame must not add to that.
    open_until: Duration,
    asked: Option<Instant>,
    chosen: Vec<PathBuf>,
    own: Option<egui_file_dialog::FileDialog>,
}

impl SystemChooser {
    pub fn open(question: FileQuestion) -> Self {
        let mut dialog = AsyncFileDialog::new().set_title(question.title);
        if let Some(folder) = question.folder.as_ref().filter(|folder| folder.is_dir()) {
            dialog = dialog.set_directory(folder);
        }
        let answer: Pin<Box<dyn Future<Output = _> + Send>> = match &question.access {
            FileAccess::Folder => Box::pin(async { Vec::from_iter(dialog.pick_folder().await) }),
            FileAccess::Open { sort, extensions } => {
                // Some systems match by case, and recorders write `.WAV`.
                let both =
                    extensions.iter().flat_map(|extension| [extension.to_string(), extension.to_uppercase()]);
                let dialog = dialog.add_filter(*sort, &Vec::from_iter(both));
                match question.takes_several {
                    true => Box::pin(async { dialog.pick_files().await.unwrap_or_default() }),
                    false => Box::pin(async { Vec::from_iter(dialog.pick_file().await) }),
                }
            }
            FileAccess::Save { stem, extension } => {
                let dialog =
                    dialog.add_filter(*extension, &[*extension]).set_file_name(format!("{stem}.{extension}"));
                Box::pin(async { Vec::from_iter(dialog.save_file().await) })
            }
        };
        Self { question, answer, open_until: Duration::ZERO, asked: None, chosen: Vec::new(), own: None }
    }
}

impl FileChooser for SystemChooser {
    fn show(&mut self, ctx: &egui::Context) -> Poll<Option<PathBuf>> {
        if let Some(own) = &mut self.own {
            return own.show(ctx);
        }
        ctx.request_repaint_after_secs(0.1);
        let wants_own = match self.answer.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
            Poll::Ready(files) if files.is_empty() && self.open_until < QUICKEST_CANCEL => true,
            Poll::Ready(files) => {
                self.chosen = files.iter().map(|file| file.path().to_owned()).collect();
                return Poll::Ready(self.chosen.first().cloned());
            }
            Poll::Pending => {
                self.open_until = self.asked.get_or_insert_with(Instant::now).elapsed();
                let modal = Modal::new(Id::new("system dialog")).frame(theme::dialog()).show(ctx, |ui| {
                    ui.label(format!("{}: the dialog is in a window of its own.", self.question.title));
                    ui.add_space(8.0);
                    widgets::dialog_button(ui, "Choose here instead", false)
                });
                modal.inner
            }
        };

        self.own = wants_own.then(|| chooser::open(&self.question));
        Poll::Pending
    }

    fn others(&self) -> Vec<PathBuf> {
        self.own.as_ref().map_or_else(|| self.chosen.iter().skip(1).cloned().collect(), FileChooser::others)
    }
}
