//! The Patchcue editor: a node graph to wire sounds in, hear and see them, and save them as patches.
//!
//! A game that has node kinds of its own opens the editor with them:
//!
//! ```no_run
//! let registry = patchcue::Registry::default();
//! patchcue_editor::run(patchcue_editor::Options { registry, ..Default::default() })?;
//! # Ok::<(), patchcue_editor::Error>(())
//! ```

mod app;
mod canvas;
mod command;
mod edit;
mod files;
mod inspector;
mod notice;
mod panels;
mod plot;
mod quantity;
mod search;
mod sound;
mod tab;
mod theme;
mod widgets;
mod worker;

use std::path::PathBuf;

pub use app::Editor;

/// How the editor starts.
#[derive(Default)]
pub struct Options {
    /// The node kinds that patches may use.
    pub registry: patchcue::Registry,
    /// Files to open, each in a tab. A patch that does not exist yet is made by the first save. With
    /// none, a cue of the library opens.
    pub open: Vec<PathBuf>,
    /// Where the editor keeps recent files and unsaved work, in place of the user's data folder.
    pub home: Option<PathBuf>,
}

/// Why the editor did not start.
#[derive(thiserror::Error)]
#[error("{0}")]
pub struct Error(String);

/// As `Display`, because this is what `?` in `main` prints.
impl std::fmt::Debug for Error {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(&self.0)
    }
}

/// Opens the editor's window, and returns when it is closed. Call it on the main thread.
pub fn run(options: Options) -> Result<(), Error> {
    let window = egui::ViewportBuilder::default()
        .with_app_id("patchcue")
        .with_inner_size([1500.0, 900.0])
        .with_min_inner_size([860.0, 520.0]);
    let native = eframe::NativeOptions {
        viewport: window,
        // The system's own Quit would take Cmd+Q, and ask about nothing.
        #[cfg(target_os = "macos")]
        event_loop_builder: Some(Box::new(|builder| {
            winit::platform::macos::EventLoopBuilderExtMacOS::with_default_menu(builder, false);
        })),
        // winit reports no dropped files on Wayland, so the window goes through XWayland if that is there.
        #[cfg(target_os = "linux")]
        event_loop_builder: Some(Box::new(|builder| {
            if std::env::var_os("DISPLAY").is_some_and(|display| !display.is_empty()) {
                winit::platform::x11::EventLoopBuilderExtX11::with_x11(builder);
            }
        })),
        ..Default::default()
    };
    let create: eframe::AppCreator =
        Box::new(|creation| Ok(Box::new(Editor::new(&creation.egui_ctx, options)?)));
    eframe::run_native("Patchcue", native, create).map_err(|error| match error {
        eframe::Error::AppCreation(cause) => Error(cause.to_string()),
        other => Error(format!("cannot open a window: {other}")),
    })
}
