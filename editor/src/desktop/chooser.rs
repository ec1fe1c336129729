//! The editor's own file dialog, for where the system has none.

use std::path::PathBuf;
use std::task::Poll;

use egui_file_dialog::{DialogState, FileDialog};

use crate::host::{FileAccess, FileChooser, FileQuestion};

pub fn open(question: &FileQuestion) -> FileDialog {
    let mut dialog = FileDialog::new()
        .title(question.title)
        .anchor(egui::Align2::CENTER_CENTER, [0.0; 2])
        .default_size([720.0, 420.0])
        .canonicalize_paths(false);
    if let Some(folder) = question.folder.clone().filter(|folder| folder.is_dir()) {
        dialog = dialog.initial_directory(folder);
    }
    match &question.access {
        FileAccess::Folder => dialog.pick_directory(),
        FileAccess::Open { sort, extensions } => {
            dialog = dialog.add_file_filter_extensions(sort, extensions.clone()).default_file_filter(sort);
            if question.takes_several { dialog.pick_multiple() } else { dialog.pick_file() }
        }
        FileAccess::Save { stem, extension } => {
            dialog = dialog
                .add_save_extension(extension, extension)
                .default_save_extension(extension)
                .default_file_name(&format!("{stem}.{extension}"));
            dialog.save_file();
        }
    }
    dialog
}

impl FileChooser for FileDialog {
    fn show(&mut self, ctx: &egui::Context) -> Poll<Option<PathBuf>> {
        match self.update(ctx).state() {
            DialogState::Open => Poll::Pending,
            DialogState::Picked(path) => Poll::Ready(Some(path.clone())),
            DialogState::PickedMultiple(paths) => Poll::Ready(paths.first().cloned()),
            _ => Poll::Ready(None),
        }
    }

    fn others(&self) -> Vec<PathBuf> {
        let DialogState::PickedMultiple(paths) = self.state() else { return Vec::new() };
        paths.iter().skip(1).cloned().collect()
    }
}
