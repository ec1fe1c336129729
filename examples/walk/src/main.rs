//! A walk past a house with a radio, a talking guide and a cave, to music. `sounds.rs` has its audio code,
//! and `sounds/` its mixer and patches. Save one of those while the game runs to hear the change.

mod draw;
mod panels;
mod sounds;
mod studio;
#[cfg(test)]
mod tests;
mod world;

use std::error::Error;
use std::path::Path;

use egui::{Color32, Key, Ui};
use panels::Options;
use patchcue::Audio;
use sounds::Sounds;
use tempfile::TempDir;
use world::{Controls, World};

const LIBRARY: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../patches");
const SOUNDS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/sounds");

struct Game {
    world: World,
    sounds: Sounds,
    options: Options,
    /// The last notice or error.
    news: String,
    /// The songs and lines stream from here, for as long as the game runs.
    _recordings: TempDir,
}

impl Game {
    fn new(audio: Audio) -> Result<Self, Box<dyn Error>> {
        let recordings = tempfile::tempdir()?;
        studio::record(Path::new(LIBRARY), recordings.path())?;
        let world = World::new();
        let sounds = Sounds::new(audio, &world, [Path::new(LIBRARY), recordings.path(), Path::new(SOUNDS)])?;
        Ok(Self { world, sounds, options: Options::default(), news: String::new(), _recordings: recordings })
    }

    fn advance(&mut self, controls: &Controls, seconds: f32) -> Result<(), patchcue::Error> {
        let happenings = self.world.advance(controls, seconds);
        self.options.apply(&self.sounds.audio)?;
        self.sounds.follow(&self.world, &happenings)
    }

    fn toggle_pause(&mut self) {
        self.world.is_paused ^= true;
        if self.world.is_paused {
            match Audio::devices() {
                Ok(devices) => self.options.devices = devices,
                Err(error) => self.news = error.to_string(),
            }
        }
    }
}

impl eframe::App for Game {
    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        let (controls, seconds) = ui.input(|input| {
            self.options.has_headphones ^= input.key_pressed(Key::H);
            self.options.is_music_muted ^= input.key_pressed(Key::M);
            if input.key_pressed(Key::Escape) {
                self.toggle_pause();
            }
            let axis = |more, less| f32::from(input.key_down(more)) - f32::from(input.key_down(less));
            let controls = Controls {
                forward: axis(Key::ArrowUp, Key::ArrowDown),
                turn: axis(Key::ArrowRight, Key::ArrowLeft),
                claps: input.key_pressed(Key::Space),
            };
            (controls, input.stable_dt.min(0.1))
        });
        if let Err(error) = self.advance(&controls, seconds) {
            self.news = error.to_string();
        }
        if let Some(notice) = self.sounds.audio.notices().last() {
            self.news = notice.to_string();
        }

        egui::Panel::bottom("hearing").show(ui, |ui| {
            ui.label("Arrows walk and turn, Space claps, H is for headphones, M mutes the music, Esc pauses");
            panels::show_hearing(&self.world, &self.sounds, ui);
            ui.monospace(&self.news);
        });
        let night = egui::Frame::NONE.fill(Color32::BLACK);
        egui::CentralPanel::default().frame(night).show(ui, |ui| draw::draw(&self.world, &self.sounds, ui));
        if self.world.is_paused {
            self.options.show_menu(ui.ctx(), &self.sounds.audio);
        }
        ui.request_repaint();
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let game = Game::new(Audio::start())?;
    let viewport = egui::ViewportBuilder::default().with_inner_size([880.0, 660.0]);
    let options = eframe::NativeOptions { viewport, ..Default::default() };
    Ok(eframe::run_native("Walk", options, Box::new(|_| Ok(Box::new(game))))?)
}
