//! What the live link is told of the open files, and what it hands back.

use std::sync::Arc;

use super::Editor;
use crate::command::EditorCommand;
use crate::link::{Captured, OpenFiles, Source};
use crate::notice;
use crate::tab::Tab;

impl Editor {
    /// Call it once a frame, after all edits.
    pub(super) fn follow_link(&mut self) {
        if self.link.is_on() {
            let files = self.open_files();
            self.link.follow(files);
        }
        if let Some(Captured { scene, left_out }) = self.link.take_capture() {
            let news = format!("Captured {:.1} s.", scene.length());
            match left_out.first() {
                None => notice::tell(&self.ctx, format!("{news} Loop plays it with your edits.")),
                Some(first) => notice::refuse(
                    &self.ctx,
                    format!("{news} Left out, with no file here: {first} ({} in all).", left_out.len()),
                ),
            }
            self.monitor.scene.replace(scene);
        }
        if self.monitor.scene.take_next_round() {
            self.commands.push(EditorCommand::PlayScene);
            self.ctx.request_repaint();
        }
    }

    fn open_files(&self) -> OpenFiles {
        let source = |tab: &Tab| {
            let saved = Some(&tab.saved).filter(|_| tab.audition.hears_saved);
            let version = [tab.id, tab.revision, saved.map_or(0, |saved| Arc::as_ptr(saved).addr() as u64)];
            (
                tab.path.clone(),
                Source::Document { document: saved.unwrap_or(tab.history.now()).clone(), version },
            )
        };
        let tabs = self.tabs.iter().filter(|tab| !self.home.holds(&tab.path)).map(source);
        // A new one whose every edit is undone has to be sent once more, to take those back.
        let mixer = self
            .project
            .as_ref()
            .map(|project| &project.mixer)
            .filter(|mixer| mixer.exists() || self.link.follows(&mixer.path));
        let mixer = mixer.map(|mixer| (mixer.path.clone(), Source::Text(mixer.text().to_owned())));
        OpenFiles {
            project: self.project.as_ref().map(|project| project.root.clone()),
            scans: self.project.as_ref().map_or(0, |project| project.scans),
            sources: tabs.chain(mixer).collect(),
        }
    }
}
