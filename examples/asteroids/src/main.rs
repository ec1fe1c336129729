//! Asteroids, with every sound loaded from RON at run time. `sounds.rs` is all of its audio code.
//!
//! It loads the library, or a copy of it named as an argument. Save a patch while the game runs to
//! hear the change. `cues.rs` comes from `patchcue ids patches/arcade`.
//!
//! With `--link` the editor can connect from this machine, and with `--link=0.0.0.0:7283` from any.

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
    let mut folder = PathBuf::from(library);
    let mut link = None;
    for argument in std::env::args_os().skip(1) {
        match argument.to_str().map(|text| text.split_once('=').unwrap_or((text, ""))) {
            Some(("--link", address)) => link = Some(address.to_owned()),
            _ => folder = argument.into(),
        }
    }
    let mut sounds = Sounds::new(&folder);
    if let Some(address) = link {
        println!("{}", sounds.open_link(&address)?);
    }
    let game = Game { world: World::new(), sounds };
    let viewport = egui::ViewportBuilder::default().with_inner_size([800.0, 650.0]);
    let options = eframe::NativeOptions { viewport, ..Default::default() };
    Ok(eframe::run_native("Asteroids", options, Box::new(|_| Ok(Box::new(game))))?)
}
