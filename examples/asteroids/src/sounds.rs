//! The game's audio.

use std::path::Path;

use patchcue::live::Link;
use patchcue::{Audio, Error, Handle, Notice};

use crate::cues;
use crate::world::{Happening, SIZE, World};

pub struct Sounds {
    audio: Audio,
    link: Option<Link>,
    thrust: Option<Handle>,
    pub is_muted: bool,
    pub volume: f32,
    /// The last reload or error.
    news: String,
}

impl Sounds {
    /// A patch that is at fault is reported, and the game goes on without it.
    pub fn new(folder: &Path) -> Self {
        let audio = Audio::start();
        let errors = ["arcade", "pickup"].iter().filter_map(|bank| audio.load(folder.join(bank)).err());
        let news = errors.map(|error| error.to_string()).collect();
        Self { audio, link: None, thrust: None, is_muted: false, volume: 1.0, news }
    }

    /// Lets the editor connect: at `address`, or with none from this machine.
    pub fn open_link(&mut self, address: &str) -> Result<&Link, Error> {
        let link = match address {
            "" => Link::open(&self.audio)?,
            address => Link::open_on(&self.audio, address, None)?,
        };
        Ok(self.link.insert(link))
    }

    /// Call it on every frame.
    pub fn follow(&mut self, world: &World, happenings: &[(Happening, egui::Vec2)]) {
        if let Err(error) = self.steer(world) {
            self.news = error.to_string();
        }
        for &(happening, place) in happenings {
            if let Err(error) = self.audio.sound(cue_of(happening)).pan(pan_of(place)).play() {
                self.news = error.to_string();
            }
        }
        let notices = self.audio.notices().into_iter();
        if let Some(notice) = notices.rev().find(|notice| !matches!(notice, Notice::Lost { .. })) {
            self.news = notice.to_string();
        }
    }

    fn steer(&mut self, world: &World) -> Result<(), Error> {
        let master = self.audio.bus("master")?;
        master.set_muted(self.is_muted);
        // Squared, the slider's travel is closer to how loudness is heard.
        master.set_gain(self.volume * self.volume);

        let pan = pan_of(world.ship.place);
        match &self.thrust {
            None if world.is_thrusting => {
                self.thrust = Some(self.audio.sound(cues::CUE_THRUST).pan(pan).play()?)
            }
            Some(thrust) if world.is_thrusting => thrust.set_pan(pan),
            _ => self.thrust.take().iter().for_each(Handle::release),
        }
        Ok(())
    }

    pub fn status(&self) -> String {
        let link = self.link.as_ref().map_or(String::new(), |link| format!("{link}; "));
        format!("{link}{}; {} voices. {}", self.audio.output(), self.audio.stats().voices, self.news)
    }
}

fn cue_of(happening: Happening) -> &'static str {
    match happening {
        Happening::Shot => cues::CUE_FIRE,
        Happening::RockBroke { size: 1 } => cues::CUE_BANG_SMALL,
        Happening::RockBroke { size: 2 } => cues::CUE_BANG_MEDIUM,
        Happening::RockBroke { .. } => cues::CUE_BANG_LARGE,
        Happening::ShieldHit => cues::CUE_THUD,
        Happening::ShipLost => cues::CUE_SHIP_DEATH,
        Happening::Jumped => cues::CUE_HYPERSPACE,
        Happening::WaveCleared => cues::CUE_WAVE_CLEAR,
        Happening::ExtraLife => cues::CUE_EXTRA_LIFE,
        Happening::Healed => "heal",
    }
}

fn pan_of(place: egui::Vec2) -> f32 {
    (place.x / SIZE.x - 0.5) * 1.4
}
