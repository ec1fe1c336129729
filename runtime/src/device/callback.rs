//! What runs on the device's thread.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::{Duration, Instant};

use cpal::{FromSample, OutputCallbackInfo, SizedSample, StreamInstant};
use patchcue_nodes::BLOCK;

use super::resample::Resampler;
use crate::Renderer;
use crate::link::SharedControls;

/// How long the sound takes to come and go with a stream.
pub const FADE: Duration = Duration::from_millis(10);
/// The time over which the load is averaged.
const LOAD_SECONDS: f32 = 0.5;
/// Not every integer format can hold 1, and resampling can overshoot.
const FULL_SCALE: f32 = 0.9999;

/// How a stream is doing.
#[derive(Default)]
pub struct CallbackHealth {
    pub callbacks: AtomicU64,
    pub has_underrun: AtomicBool,
    pub is_closing: AtomicBool,
    /// The system has another default device, or the same one in another format.
    pub is_rerouted: AtomicBool,
    pub error: OnceLock<cpal::Error>,
}

pub struct Callback {
    renderer: Arc<Mutex<Renderer>>,
    controls: Arc<SharedControls>,
    health: Arc<CallbackHealth>,
    resampler: Option<Resampler>,
    rate: f32,
    channels: usize,
    frames: Vec<f32>,
    level: f32,
    /// When the device will have played all that it has been given.
    runs_out: Option<StreamInstant>,
}

impl Callback {
    pub fn new(
        renderer: Arc<Mutex<Renderer>>,
        controls: Arc<SharedControls>,
        health: Arc<CallbackHealth>,
        rate: u32,
        device: &cpal::SupportedStreamConfig,
    ) -> Result<Self, String> {
        let channels = usize::from(device.channels()).max(1);
        Ok(Self {
            resampler: (device.sample_rate() != rate)
                .then(|| Resampler::new(rate, device.sample_rate(), channels))
                .transpose()?,
            level: 0.0,
            renderer,
            controls,
            health,
            rate: device.sample_rate() as f32,
            channels,
            frames: vec![0.0; BLOCK * channels],
            runs_out: None,
        })
    }

    pub fn fill<T: SizedSample + FromSample<f32>>(&mut self, out: &mut [T], info: &OutputCallbackInfo) {
        let began = Instant::now();
        let step =
            if self.health.is_closing.load(Relaxed) { -1.0 } else { 1.0 } / (FADE.as_secs_f32() * self.rate);
        let mut renderer = self.renderer.try_lock().ok();
        // Only a stream that joins sound in progress fades in, so that no play's attack is dulled.
        let is_at_rest =
            |renderer: &Renderer| self.controls.voices.load(Relaxed) == 0 && renderer.was_silent();
        if step > 0.0 && self.level < 1.0 && renderer.as_deref().is_some_and(is_at_rest) {
            self.level = 1.0;
        }
        for out in out.chunks_mut(self.frames.len()) {
            let frames = &mut self.frames[..out.len()];
            match (renderer.as_mut().filter(|_| self.level + step > 0.0), &mut self.resampler) {
                (Some(renderer), Some(resampler)) => resampler.fill(renderer, frames, self.channels),
                (Some(renderer), None) => renderer.fill(frames, self.channels),
                (None, _) => frames.fill(0.0),
            }
            for (out, frame) in out.chunks_mut(self.channels).zip(frames.chunks(self.channels)) {
                self.level = (self.level + step).clamp(0.0, 1.0);
                for (out, sample) in out.iter_mut().zip(frame) {
                    *out = T::from_sample((sample * self.level).clamp(-FULL_SCALE, FULL_SCALE));
                }
            }
        }
        drop(renderer);
        self.measure((out.len() / self.channels) as f32 / self.rate, began, info);
    }

    fn measure(&mut self, seconds: f32, began: Instant, info: &OutputCallbackInfo) {
        let time = info.timestamp();
        let spent = began.elapsed();
        let is_first = self.health.callbacks.fetch_add(1, Relaxed) == 0;
        // PulseAudio reports no underruns, so a delivery after the last one ran out counts too.
        let is_late = time
            .callback
            .checked_add(spent)
            .zip(self.runs_out)
            .is_some_and(|(delivered, runs_out)| delivered > runs_out);
        let knows_latency = !is_first && time.playback > time.callback;
        self.runs_out = time.playback.checked_add(Duration::from_secs_f32(seconds)).filter(|_| knows_latency);
        if self.health.has_underrun.swap(false, Relaxed) || is_late {
            self.controls.underruns.fetch_add(1, Relaxed);
        }
        let load = self.controls.load.get();
        self.controls.load.set(load + (spent.as_secs_f32() - load * seconds) / (LOAD_SECONDS + seconds));
    }
}
