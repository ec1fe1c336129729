//! The game's gain on one sound: set over a short glide, or faded over a time of its choosing.

use super::Context;
use super::active::ActiveVoice;
use super::strip::Knob;
use crate::render::FRAMES;

/// A fade that waits for a glide to arrive, since the game has set the gain from which it starts.
#[derive(Clone, Copy)]
pub struct NextFade {
    pub gain: f32,
    from: u64,
    frames: u32,
}

impl ActiveVoice {
    pub(super) fn set_gain(&mut self, gain: f32, frame: u64, frames: u32, context: &mut Context) {
        self.play.next_fade = None;
        self.play.fade_frames = 0;
        self.turn(Knob::Gain, gain, frame, frames, context);
    }

    pub(super) fn fade(&mut self, gain: f32, frame: u64, frames: u32, context: &mut Context) {
        let play = &mut self.play;
        let glide_left =
            if play.fade_frames == 0 { play.strip.end(Knob::Gain).saturating_sub(frame) } else { 0 };
        let wait = if 2 * glide_left <= u64::from(frames) { glide_left } else { 0 };
        play.next_fade = Some(NextFade { gain, from: frame + wait, frames: frames - wait as u32 });
        self.start_fade_before(frame + 1, context);
    }

    /// Starts the fade that is waiting, if it is due before `frame`.
    pub(super) fn start_fade_before(&mut self, frame: u64, context: &mut Context) {
        match self.play.next_fade {
            Some(NextFade { gain, from, frames }) if from < frame => {
                self.play.next_fade = None;
                self.play.fade_frames = frames;
                self.turn(Knob::Gain, gain, from, frames, context);
            }
            Some(NextFade { from, .. }) => self.play.wake_at = self.play.wake_at.min(from),
            None => {}
        }
    }

    /// Keeps its fades where they are through a block of pause.
    pub(super) fn hold_fades(&mut self) {
        let play = &mut self.play;
        for (knob, most) in [(Knob::Gain, play.fade_frames), (Knob::Swell, u32::MAX)] {
            let left = play.strip.end(knob).saturating_sub(play.position).min(most.into());
            if left > 0 {
                play.strip.set_end(knob, play.position + FRAMES + left);
            }
        }
    }
}
