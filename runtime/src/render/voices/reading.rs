use std::sync::atomic::Ordering::{Relaxed, Release};

use super::{ActiveVoice, Context};
use crate::link::CueVersion;

impl ActiveVoice {
    /// Writes down where the game has put it, or is taking it, for an editor.
    #[inline(never)]
    pub(super) fn give_reading(&self, version: &CueVersion, context: &Context) {
        let Some(link) = &self.link else { return };
        for &(key, index) in &version.params {
            if let Some((cell, glide)) = link.param(key).zip(self.voice.params().get(index)) {
                cell.reading.set(glide.target());
            }
        }
        let play = &self.play;
        let reading = &link.reading;
        reading.position.set(play.emitter.as_ref().map(|emitter| emitter.motion.position));
        reading.distance.set(play.bearing().distance);
        if context.controls.wants_full_readings.load(Relaxed) {
            reading.gain.set(play.gain());
            reading.pan.set(play.pan);
            reading.pitch.set(play.semitones.to);
            reading.occlusion.set(play.occlusion.amount());
            reading.velocity.set(play.velocity);
            reading.facing.set(Some(play.facing).filter(|&facing| facing != [0.0; 3]));
            for (cell, (bus, gain)) in reading.sends.iter().zip(self.outlets.sends()) {
                cell.post([bus as f32, gain]);
            }
            let awaits_calls = self.stream.is_some() || !version.triggers.is_empty();
            let is_held = self.voice.is_held() || awaits_calls && !play.is_released;
            let is_leaving = play.ending.is_some() || play.strip.faded_out_at() != u64::MAX;
            reading.is_held.store(is_held && !is_leaving, Relaxed);
            reading.is_paused.store(play.is_paused, Relaxed);
            reading.has_own_bus.store(play.has_own_bus, Relaxed);
            reading.has_own_distance.store(play.has_own_distance, Relaxed);
            reading.is_full.store(true, Release);
        }
        reading.is_taken.store(true, Release);
    }
}
