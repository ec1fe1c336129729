//! Starting the editor on a desktop.

use std::sync::Arc;

use patchcue::{Audio, Settings};

use super::Desktop;
use crate::app::Editor;
use crate::options::{Error, Options};

impl Editor {
    /// An editor that uses the disk and the system's file dialogs, and plays on the sound device.
    pub fn new(ctx: &egui::Context, options: Options) -> Result<Self, Error> {
        // A game's recorded scene can make thousands of calls in a moment.
        let settings = Settings { registry: options.registry.clone(), queue: 1 << 15, ..Settings::default() };
        let audio = Audio::start_with(settings).map_err(|error| Error(error.to_string()))?;
        Self::with_host(
            ctx,
            options,
            audio,
            Arc::new(Desktop { has_system_dialogs: true, ..Desktop::default() }),
        )
    }

    /// An editor that uses the disk, and plays through `audio`, which knows the same node kinds. It
    /// asks for files within its own window.
    pub fn with_audio(ctx: &egui::Context, options: Options, audio: Audio) -> Result<Self, Error> {
        Self::with_host(ctx, options, audio, Arc::new(Desktop::default()))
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
