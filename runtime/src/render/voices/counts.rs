use super::PlayState;
use crate::link::State;

/// How many sounds there are, apart from those on their way out.
#[derive(Clone, Copy, Default)]
pub struct VoiceCounts {
    pub playing: usize,
    pub heard: usize,
    pub crowded_out: usize,
    /// Those that are no longer heard, or are on their way out, and still render their fade.
    pub fading: usize,
}

impl VoiceCounts {
    #[inline(always)]
    pub fn of(play: &PlayState) -> Self {
        let is_playing = play.ending.is_none();
        let is_crowded_out = is_playing & play.is_crowded_out & play.is_in_earshot;
        let is_fading = (play.state == State::Playing) & !play.is_heard();
        Self {
            playing: is_playing.into(),
            heard: play.is_heard().into(),
            crowded_out: is_crowded_out.into(),
            fading: is_fading.into(),
        }
    }

    /// Takes away one part, and adds another.
    #[inline(always)]
    pub fn replace(&mut self, old: Self, new: Self) {
        self.playing = self.playing + new.playing - old.playing;
        self.heard = self.heard + new.heard - old.heard;
        self.crowded_out = self.crowded_out + new.crowded_out - old.crowded_out;
        self.fading = self.fading + new.fading - old.fading;
    }
}
