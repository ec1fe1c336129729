//! The audio thread's side of a playback.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU32, AtomicU64};

use godot::classes::AudioServer;
use godot::obj::Singleton;
use patchcue::nodes::BLOCK;
use patchcue::{Handle, Renderer};

/// A voice is known to be over this many frames before its last has left the renderer, and then
/// the look-ahead of Godot's mixer.
const DRAIN_FRAMES: usize = 3 * BLOCK + 64;

static SERVER_SPEED: AtomicU32 = AtomicU32::new(1f32.to_bits());
/// 0 until it is known.
static MIX_RATE: AtomicU32 = AtomicU32::new(0);

/// Godot leaves it to each stream to follow `AudioServer.playback_speed_scale`, and a new device's rate.
pub fn follow_server_speed() {
    let server = AudioServer::singleton();
    SERVER_SPEED.store(server.get_playback_speed_scale().to_bits(), Relaxed);
    MIX_RATE.store(server.get_mix_rate() as u32, Relaxed);
}

/// How far into the patch a play is, in seconds.
#[derive(Default)]
pub struct Position(AtomicU64);

impl Position {
    pub fn get(&self) -> f64 {
        f64::from_bits(self.0.load(Relaxed))
    }

    fn set(&self, seconds: f64) {
        self.0.store(seconds.to_bits(), Relaxed);
    }
}

pub struct Output {
    renderer: Renderer,
    voice: Handle,
    rate: f64,
    position: Arc<Position>,
    speed: f32,
    /// The frames that are left once the voice has ended.
    drain: usize,
}

impl Output {
    pub fn new(renderer: Renderer, voice: Handle, rate: u32, position: Arc<Position>) -> Self {
        position.set(0.0);
        Self { renderer, voice, rate: rate.into(), position, speed: 1.0, drain: DRAIN_FRAMES }
    }

    pub fn is_over(&self) -> bool {
        self.drain == 0
    }

    pub fn stop(&mut self) {
        self.drain = 0;
    }

    /// Renders `seconds` unheard.
    pub fn skip(&mut self, seconds: f64) {
        let mut samples = [0.0; 2 * BLOCK];
        let mut frames = (seconds * self.rate).round() as usize;
        while frames > 0 && !self.is_over() {
            frames -= self.render(&mut samples[..2 * frames.min(BLOCK)]);
        }
    }

    /// Writes stereo frames, and gives how many: none once it is over.
    pub fn mix(&mut self, samples: &mut [f32], rate_scale: f32) -> usize {
        let stretch = match MIX_RATE.load(Relaxed) {
            0 => 1.0,
            rate => self.rate as f32 / rate as f32,
        };
        let speed = (stretch * rate_scale * f32::from_bits(SERVER_SPEED.load(Relaxed))).clamp(0.25, 4.0);
        if speed != self.speed && !speed.is_nan() {
            self.speed = speed;
            self.voice.set_pitch(12.0 * speed.log2());
        }
        self.render(samples)
    }

    fn render(&mut self, samples: &mut [f32]) -> usize {
        if self.is_over() {
            samples.fill(0.0);
            return 0;
        }
        let frames = samples.len() / 2;
        if self.voice.has_ended() {
            self.drain = self.drain.saturating_sub(frames);
        }
        self.renderer.fill(samples, 2);
        self.position.set(self.position.get() + frames as f64 * f64::from(self.speed) / self.rate);
        frames
    }
}
