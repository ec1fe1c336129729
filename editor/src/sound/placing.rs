//! Putting the front tab's plays where the space page has them, and flying them by.

use patchcue::{Audio, Sound};

use crate::tab::{Placement, Tab};

#[derive(Default)]
pub struct Placer {
    /// When the present fly-by began, on the audio clock.
    pub took_off: f64,
    /// What the voices were last told.
    sent: Option<Placement>,
}

impl Placer {
    /// Where the tab's sound is at a time, if it is placed.
    pub fn placement(&self, tab: &Tab, time: f64) -> Option<Placement> {
        let flown = (time - self.took_off).max(0.0) as f32;
        Some(tab.placement()?.after(flown - tab.pass_seconds() / 2.0))
    }

    /// Places a play that starts at `time`.
    pub fn place<'a>(&self, sound: Sound<'a>, tab: &Tab, time: f64) -> Sound<'a> {
        let Some(place) = self.placement(tab, time) else { return sound };
        sound
            .position(place.position())
            .velocity(place.velocity())
            .facing(place.facing())
            .occlusion(place.occlusion)
    }

    /// Moves the voices that are playing. With `repeats`, a fly-by that has ended begins again.
    pub fn steer(&mut self, audio: &Audio, tab: &Tab, repeats: bool) {
        let now = audio.now();
        let starts_over = repeats && now - self.took_off > f64::from(tab.pass_seconds());
        if starts_over {
            self.took_off = now;
        }
        let placement = self.placement(tab, now);
        let is_new = std::mem::replace(&mut self.sent, placement) != placement;
        let Some(place) = placement.filter(|_| is_new) else { return };
        let cue = tab.cue();
        for voice in audio.voices().iter().filter(|voice| voice.cue().name() == cue) {
            if starts_over {
                voice.jump_to(place.position())
            } else {
                voice.set_position(place.position())
            }
            voice.set_velocity(place.velocity());
            voice.set_facing(place.facing());
            voice.set_occlusion(place.occlusion);
        }
    }
}
