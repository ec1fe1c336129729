use super::PlayState;

/// How many sounds there are, apart from those on their way out.
#[derive(Clone, Copy, Default)]
pub struct VoiceCounts {
    pub playing: usize,
    pub heard: usize,
    pub crowded_out: usize,
}

impl VoiceCounts {
    #[inline(always)]
    pub fn of(play: &PlayState) -> Self {
        let is_playing = play.ending.is_none();
        let is_crowded_out = is_playing & play.is_crowded_out & play.is_in_earshot;
        Self { playing: is_playing.into(), heard: play.is_heard().into(), crowded_out: is_crowded_out.into() }
    }

    /// Takes away one part, and adds another.
    #[inline(always)]
    pub fn replace(&mut self, old: Self, new: Self) {
        self.playing = self.playing + new.playing - old.playing;
        self.heard = self.heard + new.heard - old.heard;
        self.crowded_out = self.crowded_out + new.crowded_out - old.crowded_out;
    }
}
