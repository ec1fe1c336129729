use patchcue::Bank;
use patchcue::live::{Client, Link};
use patchcue_bevy::{LiveLink, PatchPlayer};

use crate::game::{Game, save};

#[test]
fn an_edit_is_heard_in_place_of_an_asset_until_the_link_is_removed() {
    let steady = |level: f32| format!("Patch(version: 1, nodes: {{}}, output: {level})");
    let folder = tempfile::tempdir().unwrap();
    save(folder.path().join("hum.ron"), &steady(0.5));
    let mut game = Game::new(folder.path());
    let link = Link::open_on(game.audio(), "127.0.0.1:0", None).unwrap();
    let mut editor = Client::connect(link.address(), None).unwrap();
    game.app.insert_resource(LiveLink(link));
    game.play(PatchPlayer::new(game.load("hum.ron")));

    let listed = &editor.listing().unwrap().cues[0];
    let files = Bank::embedded("", [("hum.ron", steady(0.25))]);
    let plan = game.audio().compiler(&files).load(&listed.file).unwrap();
    editor.edit_cue(&listed.name, &plan, &files).unwrap();
    assert_eq!(game.level(), 0.25);
    game.app.world_mut().remove_resource::<LiveLink>();
    assert_eq!(game.level(), 0.5);
}
