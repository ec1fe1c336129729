//! The pause menu, and the list of what is heard.

use egui::{Align2, Context, Ui, Vec2, Window};
use patchcue::{Audio, Device, Error, Speakers};

use crate::sounds::Sounds;
use crate::world::World;

#[derive(Default)]
pub struct Options {
    pub has_headphones: bool,
    pub is_music_muted: bool,
    /// The id of the output, unless it is the system's default.
    device: Option<String>,
    /// Listed as the menu opens, since that waits for the system.
    pub devices: Vec<Device>,
}

impl Options {
    pub fn apply(&self, audio: &Audio) -> Result<(), Error> {
        let speakers = if self.has_headphones { Speakers::Headphones } else { Speakers::Stereo };
        if speakers != audio.speakers() {
            audio.set_speakers(speakers);
        }
        audio.bus("music")?.set_muted(self.is_music_muted);
        Ok(())
    }

    pub fn show_menu(&mut self, context: &Context, audio: &Audio) {
        let menu = Window::new("Paused").collapsible(false).resizable(false);
        menu.anchor(Align2::CENTER_CENTER, Vec2::ZERO).show(context, |ui| {
            ui.checkbox(&mut self.has_headphones, "Headphones (H)");
            ui.checkbox(&mut self.is_music_muted, "Mute the music (M)");
            ui.separator();
            let mut is_chosen = ui.radio_value(&mut self.device, None, "The system's output").changed();
            for device in &self.devices {
                is_chosen |=
                    ui.radio_value(&mut self.device, Some(device.id.clone()), &device.name).changed();
            }
            if is_chosen {
                audio.set_device(self.device.as_deref());
            }
        });
    }
}

pub fn show_hearing(world: &World, sounds: &Sounds, ui: &mut Ui) {
    let sources = sounds.sources().map(|(source, voice)| (source.name, voice, world.occlusion(source.place)));
    for (name, voice, occlusion) in sources.into_iter().chain([("music", &sounds.music, 0.0)]) {
        ui.monospace(match voice.why_unheard() {
            Some(reason) => format!("{name:6} unheard: {reason}"),
            None => format!("{name:6} heard, with occlusion {occlusion:.1}"),
        });
    }
    let audio = &sounds.audio;
    ui.monospace(format!("cave {:.2}; {:?}; {}", world.cave_depth(), audio.speakers(), audio.output()));
}
