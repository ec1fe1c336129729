//! Playing on the system's sound device, whatever becomes of it.

mod apartment;
mod callback;
mod choice;
mod resample;
mod route;
mod silent_clock;
mod stream;
mod supervisor;

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, mpsc};
use std::{fmt, thread};

use arc_swap::{ArcSwap, ArcSwapOption};
pub use choice::Device;

use crate::{Audio, Error, Settings};

/// Where the sound goes.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Output {
    /// To a sound device.
    Device {
        /// What the system calls it.
        name: String,
        /// Its frames a second. The sound is resampled if that is not the rate of the settings.
        rate: u32,
    },
    /// Nowhere, for this reason. The clock runs and voices end, and a device is used when one appears.
    Silent(String),
    /// Nowhere until [`Audio::resume`]. The clock stands still.
    Suspended,
    /// To whoever pulls from the [`Renderer`](crate::Renderer).
    Pulled,
}

impl fmt::Display for Output {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Device { name, rate } => write!(f, "{name}, {rate} Hz"),
            Self::Silent(reason) => write!(f, "no audio device: {reason}"),
            Self::Suspended => f.write_str("suspended"),
            Self::Pulled => f.write_str("the host's own mixer"),
        }
    }
}

/// The game's side of the thread that keeps the device.
pub(crate) struct Remote {
    output: ArcSwap<Output>,
    is_suspended: AtomicBool,
    /// The id of the output that the game has chosen.
    choice: ArcSwapOption<String>,
    has_new_choice: AtomicBool,
    supervisor: thread::Thread,
}

impl Remote {
    fn new(output: Output) -> Arc<Self> {
        Arc::new(Self {
            output: ArcSwap::from_pointee(output),
            is_suspended: false.into(),
            choice: None.into(),
            has_new_choice: false.into(),
            supervisor: thread::current(),
        })
    }
}

impl Audio {
    /// Starts to play on the default device. It cannot fail: with no device the game runs silently,
    /// and [`output`](Self::output) says why.
    pub fn start() -> Self {
        Self::start_valid(Settings::default())
    }

    /// As [`start`](Self::start). It fails only if a setting is out of range.
    pub fn start_with(settings: Settings) -> Result<Self, Error> {
        settings.check()?;
        Ok(Self::start_valid(settings))
    }

    fn start_valid(settings: Settings) -> Self {
        let (sender, started) = mpsc::sync_channel(1);
        let fallback = settings.clone();
        // The device is opened there too: on Windows that sets up COM, which the game's window may not want.
        let spawned = thread::Builder::new()
            .name("patchcue device".into())
            .spawn(move || supervisor::run(settings, &sender));
        let audio = spawned
            .map_err(|error| error.to_string())
            .and_then(|_| started.recv().map_err(|error| error.to_string()));
        audio.unwrap_or_else(|reason| {
            let (audio, _) = Self::with_valid(fallback);
            audio
                .0
                .device
                .get_or_init(|| Remote::new(Output::Silent(format!("its thread could not start: {reason}"))));
            audio
        })
    }

    /// Where the sound goes now.
    pub fn output(&self) -> Output {
        self.0.device.get().map_or(Output::Pulled, |remote| Output::clone(&remote.output.load()))
    }

    /// Fades out, lets go of the device and holds the clock, as when an app leaves the screen.
    pub fn suspend(&self) {
        self.set_suspended(true);
    }

    /// Takes the device again, and fades in where the sound left off.
    pub fn resume(&self) {
        self.set_suspended(false);
    }

    fn set_suspended(&self, is_suspended: bool) {
        if let Some(remote) = self.0.device.get()
            && remote.is_suspended.swap(is_suspended, Relaxed) != is_suspended
        {
            remote.supervisor.unpark();
        }
    }
}
