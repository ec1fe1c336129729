//! One open stream of cpal's.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use cpal::traits::{DeviceTrait, HostTrait, StreamTrait};
use cpal::{BufferSize, ErrorKind, SampleFormat, StreamConfig, SupportedBufferSize};

use super::callback::{Callback, CallbackHealth, FADE};
use super::route::Route;
use super::{Output, choice};
use crate::link::SharedControls;
use crate::{Renderer, Settings};

const OPEN_TIMEOUT: Duration = Duration::from_secs(2);
/// Checks without a callback after which a stream is dead. A wireless device is slow to start.
const PATIENCE: u32 = 50;
const FIRST_PATIENCE: u32 = 250;

/// AAudio grows its buffer by a burst for each underrun, with no gap, but only if it is given no size.
/// A game that asks for more than the usual buffer still gets that.
pub fn system_tunes_buffer(settings: &Settings) -> bool {
    cfg!(target_os = "android") && settings.buffer <= Settings::DEFAULT_BUFFER
}

/// Finds the device to play on.
#[derive(Default)]
pub struct Finder {
    /// A sound server that has been used. While it restarts, taking the card would lock it out.
    server: Option<cpal::HostId>,
    /// The connection to it. Each new one holds a thread and a socket until the server next speaks.
    connection: Option<Arc<cpal::Host>>,
}

pub struct Found {
    host: Arc<cpal::Host>,
    device: cpal::Device,
    config: cpal::SupportedStreamConfig,
    choice: Option<Arc<String>>,
}

impl Finder {
    pub fn host(&mut self) -> Result<Arc<cpal::Host>, String> {
        // ALSA would print the same complaints on every try. Each new handler drops those of the last.
        #[cfg(target_os = "linux")]
        let _ = alsa::Output::local_error_handler();
        let host = match self.connection.take().filter(|host| host.devices().is_ok()) {
            Some(host) => host,
            None => self
                .server
                .map_or_else(|| Ok(cpal::default_host()), cpal::host_from_id)
                .map(Arc::new)
                .map_err(|error| error.to_string())?,
        };
        if host.id().name() == "PulseAudio" {
            self.server = Some(host.id());
            self.connection = Some(host.clone());
        }
        Ok(host)
    }

    /// `choice` is the id of the output that the game wants.
    pub fn find(&mut self, choice: Option<Arc<String>>) -> Result<Found, String> {
        let host = self.host()?;
        let device = choice::pick(&host, choice.as_deref().map(String::as_str));
        let device = device.ok_or("the system has no default output")?;
        let config = device.default_output_config().map_err(|error| error.to_string())?;
        Ok(Found { host, device, config, choice })
    }
}

impl Found {
    pub fn rate(&self) -> u32 {
        self.config.sample_rate()
    }

    pub fn open(
        &self,
        renderer: &Arc<Mutex<Renderer>>,
        controls: &Arc<SharedControls>,
        settings: &Settings,
    ) -> Result<(Stream, Output), String> {
        // WASAPI takes the size of the whole buffer. The others take that of one of its two halves.
        let periods = if cfg!(windows) { 1.0 } else { 2.0 };
        let frames = (settings.buffer.as_secs_f64() * f64::from(self.rate()) / periods) as u32;
        let frames = match *self.config.buffer_size() {
            SupportedBufferSize::Range { min, max } if !cfg!(windows) => frames.min(max).max(min),
            _ => frames,
        };
        let health = Arc::new(CallbackHealth::default());
        let build = |buffer_size| {
            let callback = Callback::new(
                renderer.clone(),
                controls.clone(),
                health.clone(),
                settings.rate,
                &self.config,
            )?;
            self.build(StreamConfig { buffer_size, ..self.config.config() }, callback, health.clone())
        };
        let stream = match system_tunes_buffer(settings) {
            true => build(BufferSize::Default)?,
            false => build(BufferSize::Fixed(frames.max(1)))
                .or_else(|reason| build(BufferSize::Default).map_err(|_| reason))?,
        };
        stream.play().map_err(|error| error.to_string())?;
        Route::new(&self.device, &self.config).watch(self.host.clone(), self.choice.clone(), health.clone());
        let name = choice::name_of(&self.device);
        let stream = Stream {
            _stream: stream,
            health,
            callbacks: 0,
            patience: FIRST_PATIENCE,
            buffer: settings.buffer,
        };
        Ok((stream, Output::Device { name, rate: self.rate() }))
    }

    fn build(
        &self,
        config: StreamConfig,
        mut callback: Callback,
        health: Arc<CallbackHealth>,
    ) -> Result<cpal::Stream, String> {
        // This can be the audio thread, and ALSA can call it a million times a second.
        let on_error = move |error: cpal::Error| match error.kind() {
            ErrorKind::Xrun => health.has_underrun.store(true, Relaxed),
            ErrorKind::DeviceChanged => health.is_rerouted.store(true, Relaxed),
            ErrorKind::RealtimeDenied => {}
            _ => _ = health.error.set(error),
        };
        macro_rules! in_formats {
            ($($format:ident: $sample:ty),*) => {
                match self.config.sample_format() {
                    $(SampleFormat::$format => {
                        let fill = move |out: &mut [$sample], info: &_| callback.fill(out, info);
                        self.device.build_output_stream(config, fill, on_error, Some(OPEN_TIMEOUT))
                    })*
                    other => return Err(format!("the device takes only {other} samples")),
                }
            };
        }
        in_formats!(F32: f32, F64: f64, I8: i8, I16: i16, I24: cpal::I24, I32: i32, U8: u8, U16: u16, U24: cpal::U24, U32: u32)
            .map_err(|error| error.to_string())
    }
}

pub struct Stream {
    _stream: cpal::Stream,
    health: Arc<CallbackHealth>,
    callbacks: u64,
    patience: u32,
    buffer: Duration,
}

impl Stream {
    /// Why it is dead, if it is. Not every host says so, so it also has to keep asking for sound.
    pub fn failure(&mut self) -> Option<String> {
        let callbacks = self.health.callbacks.load(Relaxed);
        let is_alive = std::mem::replace(&mut self.callbacks, callbacks) != callbacks;
        self.patience = if is_alive {
            PATIENCE + self.buffer.as_millis() as u32 / 10
        } else {
            self.patience.saturating_sub(1)
        };
        let silence = || (self.patience == 0).then(|| "the device stopped asking for sound".to_owned());
        self.health.error.get().map(ToString::to_string).or_else(silence)
    }

    /// Whether it should be opened again, for the device that is now the default.
    pub fn is_rerouted(&self) -> bool {
        self.health.is_rerouted.load(Relaxed)
    }

    /// Fades out, and waits for that to be heard.
    pub fn close(self) {
        self.health.is_closing.store(true, Relaxed);
        std::thread::sleep(3 * FADE + 2 * self.buffer);
    }
}

impl Drop for Stream {
    /// A host that lets go of a callback late must not move the clock with it.
    fn drop(&mut self) {
        self.health.is_closing.store(true, Relaxed);
    }
}
