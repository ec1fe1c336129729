//! Plays the game with no window, and measures what comes out.

use egui::pos2;
use patchcue::{Audio, Renderer, Settings};

use crate::Game;
use crate::world::Controls;

/// The level of the next so many tenths of a second, in decibels.
fn listen(game: &mut Game, renderer: &mut Renderer, tenths: usize) -> f32 {
    let mut samples = vec![0.0f32; 9600 * tenths];
    for tenth in samples.chunks_mut(9600) {
        game.advance(&Controls::default(), 0.1).unwrap();
        game.sounds.audio.read_ahead();
        renderer.fill(tenth, 2);
    }
    10.0 * (samples.iter().map(|sample| sample * sample).sum::<f32>() / samples.len() as f32).log10()
}

/// The level from 0.5 to 1 s after a clap.
fn echo(game: &mut Game, renderer: &mut Renderer) -> f32 {
    listen(game, renderer, 50);
    game.sounds.audio.play("clap").unwrap();
    listen(game, renderer, 5);
    listen(game, renderer, 5)
}

#[test]
fn the_wall_the_cave_and_the_pause_are_heard() {
    let (audio, mut renderer) = Audio::new(Settings { seed: Some(1), ..Settings::default() }).unwrap();
    let mut game = Game::new(audio).unwrap();
    game.options.is_music_muted = true;
    game.sounds.audio.bus("talk").unwrap().set_muted(true);
    let [_, _, (_, fire)] = game.sounds.sources();
    fire.stop();

    // A step to either side of the house's wall, for one round of the radio's song.
    let [inside, outside] = [10.2, 11.5].map(|x| {
        game.world.walker = pos2(x, 12.0);
        listen(&mut game, &mut renderer, 5);
        listen(&mut game, &mut renderer, 64)
    });
    assert!(outside < inside - 10.0, "{inside} dB inside, and {outside} outside");

    let [(_, radio), _, _] = game.sounds.sources();
    radio.stop();
    let [open, mouth, deep] = [25.0, 28.0, 33.0].map(|x| {
        game.world.walker = pos2(x, 12.0);
        echo(&mut game, &mut renderer)
    });
    assert!(open < mouth - 20.0 && mouth < deep - 6.0, "{open}, {mouth} and {deep} dB");

    game.world.is_paused = true;
    let paused = echo(&mut game, &mut renderer);
    game.world.is_paused = false;
    let resumed = echo(&mut game, &mut renderer);
    assert!(paused < deep - 10.0 && (resumed - deep).abs() < 3.0, "{deep}, {paused} and {resumed} dB");
}
