use std::path::Path;

use bevy_app::Update;
use bevy_asset::{AssetServer, Handle};
use bevy_ecs::prelude::*;
use patchcue::{Bank, Ending, Event, Grid, Settings, Tempo};
use patchcue_bevy::{AudioEvent, PatchBank, PatchPlayer};

use crate::game::{Game, peak, repository, save, steady_wav};

/// Two recordings at half of full scale, of which the mixer halves `songs/calm`.
fn write_sounds(folder: &Path) {
    std::fs::create_dir_all(folder.join("songs")).unwrap();
    for name in ["songs/calm.wav", "radio.wav"] {
        std::fs::write(folder.join(name), steady_wav()).unwrap();
    }
    let radio =
        r#"Patch(version: 1, nodes: {"in": Input(), "less": Gain(input: "in", gain: 0.2)}, output: "less")"#;
    save(folder.join("radio.ron"), radio);
    save(folder.join("mixer.ron"), r#"Mixer(version: 1, buses: {"music": (gain: 0.5, folders: ["songs"])})"#);
}

fn names_and_routes_its_recordings(game: &mut Game) {
    let names = |game: &Game| Vec::from_iter(game.audio().cues().iter().map(|cue| cue.name().to_owned()));
    game.until(|game| names(game).len() == 3 && game.audio().bus("music").is_ok());
    assert_eq!(names(game), ["sounds/radio", "sounds/radio.wav", "sounds/songs/calm"]);
    game.audio().play("sounds/songs/calm").unwrap();
    assert!((game.level() - 0.25).abs() < 0.01);
}

#[test]
fn a_folders_audio_files_are_cues() {
    let assets = tempfile::tempdir().unwrap();
    write_sounds(&assets.path().join("sounds"));
    let mut game = Game::new(assets.path());
    let all = game.app.world().resource::<AssetServer>().load_folder("sounds");
    names_and_routes_its_recordings(&mut game);
    drop(all);
    game.until(|game| game.audio().cues().is_empty());
}

#[test]
fn a_built_banks_recordings_are_cues() {
    let assets = tempfile::tempdir().unwrap();
    write_sounds(&assets.path().join("source"));
    let built = Bank::folder(assets.path().join("source")).build(&Settings::default()).unwrap();
    std::fs::write(assets.path().join("sounds.cues"), built).unwrap();
    let mut game = Game::new(assets.path());
    let _bank: Handle<PatchBank> = game.app.world().resource::<AssetServer>().load("sounds.cues");
    names_and_routes_its_recordings(&mut game);
    let song = game.play(PatchPlayer::new(game.load("sounds.cues#songs/calm")));
    assert_eq!(game.voice(song).unwrap().length(), Some(1.0));
}

#[test]
fn a_recording_feeds_a_patch_from_an_offset_and_loops() {
    let assets = tempfile::tempdir().unwrap();
    write_sounds(assets.path());
    let mut game = Game::new(assets.path());
    let player = PatchPlayer::new(game.load("radio.ron")).with_input(game.load("songs/calm.wav"));
    let radio = game.play(player.starting_from(0.9).looping());
    game.hear(9600);
    assert!((game.level() - 0.1).abs() < 0.01);
    assert!((game.voice(radio).unwrap().playhead().unwrap() - 0.2).abs() < 0.02);

    save(assets.path().join("empty.wav"), "");
    game.play(PatchPlayer::new(game.load("empty.wav")));
    game.play(PatchPlayer::new(game.load("radio.ron")).with_input(game.load("lost.wav")));
    let errors = Vec::from_iter(game.endings().iter().map(|ending| ending.clone().unwrap_err().to_string()));
    assert!(errors[0].contains("empty.wav") && errors[1].contains("lost.wav"), "{errors:?}");
}

#[test]
fn a_song_gives_way_to_another_on_the_bar() {
    let assets = tempfile::tempdir().unwrap();
    write_sounds(assets.path());
    let mut game = Game::new(assets.path());
    let song = PatchPlayer::new(game.load("songs/calm.wav")).looping();
    let old = game.play(song.clone().with_tempo(Tempo::new(240, 2)));
    game.hear(4800);
    let new = game.play(song.with_gain(0.2).on(Grid::Bar).crossfade_from(old, 0.1));
    // The bar is at frame 24,000.
    assert!(game.hear(19_200).iter().all(|sample| (sample - 0.5).abs() < 1e-4));
    game.hear(4800);
    assert!((peak(&game.hear(2400)) - 0.1).abs() < 1e-3);
    assert!(!game.exists(old) && game.exists(new));
}

#[derive(Resource, Default)]
struct Heard(Vec<AudioEvent>);

#[test]
fn events_are_messages_that_name_their_entity() {
    let mut game = Game::new(&repository().join("bindings/rig/music"));
    let listen = |mut messages: MessageReader<AudioEvent>, mut heard: ResMut<Heard>| {
        heard.0.extend(messages.read().cloned());
    };
    game.app.init_resource::<Heard>().add_systems(Update, listen);
    let knock = game.play(PatchPlayer::new(game.load("knock.ron")).at(0.1));
    game.audio().set_tempo(Tempo::new(60, 4)).unwrap();
    game.hear(24_000);
    game.app.update();
    let heard = &game.app.world().resource::<Heard>().0;
    let [beat, struck, ended] = &heard[..] else { panic!("{heard:?}") };
    assert!(matches!(beat.event, Event::Beat { bar: 0, beat: 0, .. }));
    assert!(matches!(&struck.event, Event::Trigger { name, .. } if &**name == "struck"));
    assert!(matches!(ended.event, Event::Ended { ending: Ending::Finished, .. }));
    assert_eq!([beat.entity, struck.entity, ended.entity], [None, Some(knock), Some(knock)]);
}
