//! Asteroids, with every sound loaded from RON at run time. `sounds.rs` is all of its audio code.
//!
//! It loads the library, or a copy of it named as an argument. Save a patch while the game runs to
//! hear the change. `cues.rs` comes from `patchcue ids patches/arcade`.

mod cues;
mod draw;
mod sounds;
mod world;

use std::error::Error;
use std::path::PathBuf;

use egui::{Color32, Key, Slider, Ui};
use sounds::Sounds;
use world::{Pilot, World};

struct Game {
    world: World,
    sounds: Sounds,
}

impl eframe::App for Game {
    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        let (pilot, seconds) = ui.input(|input| {
            self.sounds.is_muted ^= input.key_pressed(Key::M);
            let pilot = Pilot {
                turn: f32::from(input.key_down(Key::ArrowRight)) - f32::from(input.key_down(Key::ArrowLeft)),
                thrusts: input.key_down(Key::ArrowUp),
                fires: input.key_down(Key::Space) || input.key_pressed(Key::Space),
                jumps: input.key_pressed(Key::H),
            };
            if input.key_pressed(Key::Enter) && self.world.lives == 0 {
                self.world = World::new();
            }
            (pilot, input.stable_dt.min(0.05))
        });
        let happenings = self.world.advance(&pilot, seconds);
        self.sounds.follow(&self.world, &happenings);

        egui::Panel::bottom("sound").show(ui, |ui| {
            ui.horizontal(|ui| {
                // The arrow keys and the space bar belong to the ship.
                ui.checkbox(&mut self.sounds.is_muted, "Mute (M)").surrender_focus();
                ui.add(Slider::new(&mut self.sounds.volume, 0.0..=1.0).show_value(false).text("Volume"))
                    .surrender_focus();
                ui.separator();
                ui.label("Arrows fly, Space fires, H jumps");
            });
            ui.monospace(self.sounds.status());
        });
        let space = egui::Frame::NONE.fill(Color32::BLACK);
        egui::CentralPanel::default().frame(space).show(ui, |ui| draw::draw(&self.world, ui));
        ui.request_repaint();
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let library = concat!(env!("CARGO_MANIFEST_DIR"), "/../../patches");
    let folder = std::env::args_os().nth(1).map_or(library.into(), PathBuf::from);
    let game = Game { world: World::new(), sounds: Sounds::new(&folder) };
    let viewport = egui::ViewportBuilder::default().with_inner_size([800.0, 650.0]);
    let options = eframe::NativeOptions { viewport, ..Default::default() };
    Ok(eframe::run_native("Asteroids", options, Box::new(|_| Ok(Box::new(game))))?)
}
