//! Paths whose case differs from their files'. A bank finds those, and a web server or a game engine's
//! export does not.

use std::path::{Path, PathBuf};

use patchcue::Disk;
use patchcue_graph::{Diagnostic, Place, path_beside};

use super::subject::Subject;
use super::{Fault, Finding};

pub fn find(subject: &Subject) -> Vec<Finding> {
    let own = PathBuf::from(path_beside("", subject.path));
    let misspelt = |file: &String| {
        let file = PathBuf::from(path_beside("", file));
        // The part that both paths share was typed on the command line, and is in no patch.
        let shared = own.ancestors().find(|folder| file.starts_with(folder))?;
        let written = file.strip_prefix(shared).ok()?;
        let real = Disk::respell(shared, written)?;
        let text = |path: &Path| path_beside("", &path.to_string_lossy());
        let message = format!("it uses `{}`, and the file is called `{}`", text(written), text(&real));
        let diagnostic = Diagnostic::new(subject.path, Place::File, message)
            .help("spell them alike, or a web page or an engine's export will not find it");
        Some(Finding { kind: Fault::Spelling, diagnostic, via: None, reproduce: None })
    };
    subject.plan.files().iter().filter_map(misspelt).collect()
}
