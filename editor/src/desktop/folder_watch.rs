//! News that something has changed anywhere in a project.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use notify::{RecursiveMode, Watcher};

use crate::files::paths;
use crate::host::FolderNews;

pub fn watch(ctx: &egui::Context, folder: &Path) -> FolderNews {
    let has_news = Arc::new(AtomicBool::new(false));
    let raised = has_news.clone();
    let ctx = ctx.clone();
    // Some systems give the paths that links lead to.
    let root = folder.canonicalize().unwrap_or_else(|_| folder.to_owned());
    let watched = root.clone();
    // A log or a hidden draft must not wake the window. What has no extension may be a folder.
    let matters = move |path: &Path| {
        let is_hidden = |part: &std::ffi::OsStr| part.as_encoded_bytes().starts_with(b".");
        let may_be_folder = path.extension().is_none() || path.is_dir();
        !path.strip_prefix(&root).is_ok_and(|within| within.iter().any(is_hidden))
            && (paths::is_ron(path) || paths::is_audio(path) || may_be_folder)
    };
    let watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
        let is_news = |event: notify::Event| {
            event.need_rescan() || !event.kind.is_access() && event.paths.iter().any(|path| matters(path))
        };
        if event.is_ok_and(is_news) {
            raised.store(true, Ordering::Relaxed);
            ctx.request_repaint();
        }
    });
    let mut watcher = watcher.ok();
    watcher.take_if(|watcher| watcher.watch(&watched, RecursiveMode::Recursive).is_err());
    Box::new(move || watcher.is_some() && has_news.swap(false, Ordering::Relaxed))
}
