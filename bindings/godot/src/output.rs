//! The audio thread's side of a playback.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU32, AtomicU64};

use godot::classes::AudioServer;
use godot::obj::Singleton;
use patchcue::Player;
use patchcue::nodes::BLOCK;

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
    player: Player,
    rate: f64,
    position: Arc<Position>,
    speed: f32,
}

impl Output {
    pub fn new(player: Player, rate: u32, position: Arc<Position>) -> Self {
        Self { player, rate: rate.into(), position, speed: 1.0 }
    }

    pub fn is_playing(&self) -> bool {
        self.player.is_playing()
    }

    /// Plays from `seconds` in. What comes before is rendered unheard.
    pub fn start(&mut self, seconds: f64) {
        self.player.start();
        self.position.set(0.0);
        self.speed = 1.0;
        let mut samples = [0.0; 2 * BLOCK];
        let mut frames = (seconds * self.rate).round() as usize;
        while frames > 0 && self.is_playing() {
            frames -= self.render(&mut samples[..2 * frames.min(BLOCK)]);
        }
    }

    pub fn stop(&mut self) {
        self.player.stop();
    }

    /// Forgets the last play, and all that the game did to it.
    pub fn reset(&mut self) {
        self.player.reset();
        self.position.set(0.0);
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
            self.player.set_pitch(12.0 * speed.log2());
        }
        self.render(samples)
    }

    fn render(&mut self, samples: &mut [f32]) -> usize {
        let frames = if self.is_playing() { samples.len() / 2 } else { 0 };
        self.player.fill(samples, 2);
        self.position.set(self.position.get() + frames as f64 * f64::from(self.speed) / self.rate);
        frames
    }
}
