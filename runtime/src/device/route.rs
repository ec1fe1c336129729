//! Notices when the output that is wanted is no longer what a stream was opened for.
//!
//! CoreAudio and PulseAudio keep a stream alive through that, and convert it. One that was opened on a
//! headset in a call would stay mono at 16 kHz. Neither tells cpal of every such change, so they are asked.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::thread;
use std::time::Duration;

use cpal::traits::DeviceTrait;

use super::callback::CallbackHealth;

const POLL_INTERVAL: Duration = Duration::from_secs(1);

/// A device and its format.
#[derive(PartialEq)]
pub struct Route {
    device: Option<cpal::DeviceId>,
    rate: u32,
    channels: u16,
}

impl Route {
    pub fn new(device: &cpal::Device, config: &cpal::SupportedStreamConfig) -> Self {
        Self { device: device.id().ok(), rate: config.sample_rate(), channels: config.channels() }
    }

    fn wanted(host: &cpal::Host, choice: Option<&str>) -> Option<Self> {
        let device = super::choice::pick(host, choice)?;
        Some(Self::new(&device, &device.default_output_config().ok()?))
    }

    /// Marks the stream as rerouted once this is not the one that is wanted. It has a thread of its own, since a
    /// frozen server holds up the question.
    pub fn watch(self, host: Arc<cpal::Host>, choice: Option<Arc<String>>, health: Arc<CallbackHealth>) {
        // WASAPI and AAudio end the stream themselves, and to ask ALSA is to open the card.
        let stands_in =
            choice.as_deref().is_some_and(|id| self.device.as_ref().is_none_or(|own| own.to_string() != *id));
        let awaits_choice = stands_in && host.id().name() != "ALSA";
        if !awaits_choice && !matches!(host.id().name(), "CoreAudio" | "PulseAudio") {
            return;
        }
        let poll = move || {
            thread::sleep(POLL_INTERVAL);
            while !health.is_closing.load(Relaxed) {
                if Self::wanted(&host, choice.as_deref().map(String::as_str))
                    .is_some_and(|route| route != self)
                {
                    health.is_rerouted.store(true, Relaxed);
                }
                thread::sleep(POLL_INTERVAL);
            }
        };
        // Without it the sound still plays.
        _ = thread::Builder::new().name("patchcue route".into()).spawn(poll);
    }
}
