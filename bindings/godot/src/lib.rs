//! A Godot addon in which a `.ron` patch is an `AudioStream`.

#[cfg(feature = "audit")]
mod audit;
mod bank;
mod controls;
mod editor;
mod export;
mod files;
mod inspector;
mod loader;
mod output;
mod parameters;
mod patch;
mod playback;
mod playbacks;
mod saves;
mod slips;
mod stream;

use godot::prelude::*;

#[cfg(not(feature = "audit"))]
mod audit {
    pub fn watch<T>(work: impl FnOnce() -> T) -> T {
        work()
    }

    pub fn report() {}
}

struct Patchcue;

#[allow(unsafe_code, reason = "the entry point that Godot calls, with pointers that only it can vouch for")]
mod entry {
    use super::*;

    #[gdextension(entry_symbol = patchcue_init)]
    unsafe impl ExtensionLibrary for Patchcue {
        fn on_stage_init(stage: InitStage) {
            if stage == InitStage::Scene {
                audit::report();
                loader::register();
            }
        }

        fn on_main_loop_frame() {
            output::follow_server_speed();
            patch::reload_saved();
            audit::report();
        }

        fn on_stage_deinit(stage: InitStage) {
            if stage == InitStage::Scene {
                loader::unregister();
            }
        }
    }
}

/// Locks, even after a panic that Godot has already reported.
fn lock<T>(mutex: &std::sync::Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}
