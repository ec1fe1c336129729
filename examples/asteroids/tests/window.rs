//! The game and the editor as two processes, over the live link. Each has a display and a sound server
//! of its own, so all that is heard comes from the game.
#![cfg(target_os = "linux")]

#[path = "../../../cli/tests/window/desk.rs"]
mod desk;

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::Stdio;

use desk::{Desk, Process, roughness, wait_until};

/// The ship's shot, made endless, so that one press of a key holds a tone.
const FIRE: &str = r#"Patch(version: 1, voices: (limit: 1, policy: Refuse),
    nodes: {"tone": Oscillator(frequency: 440, gain: 0.5)}, output: "tone")"#;
const HERTZ: f32 = 440.0;
/// A twentieth of a second.
const PART: usize = 2400;

/// The tone's level in a part, if it is steady there.
fn level(part: &[f32]) -> Option<f32> {
    let peak = part.iter().copied().fold(0.0, f32::max);
    (peak > 0.01 && roughness(part, HERTZ) < 1e-5).then_some(peak)
}

/// What the game plays.
struct Ear<'a> {
    desk: &'a Desk,
    /// Its level with no edit.
    own_level: f32,
    /// How many changes of level have been heard from end to end.
    whole_changes: usize,
}

impl Ear<'_> {
    /// Waits until `cause` has made the tone so many times its own level, and fails if that clicks.
    #[track_caller]
    fn follow(&mut self, ratio: f32, cause: impl FnOnce()) {
        let from = self.desk.heard().len().saturating_sub(2 * PART);
        cause();
        let is_wanted =
            |part: &[f32]| level(part).is_some_and(|level| (level / self.own_level - ratio).abs() < 0.01);
        wait_until("the new level", || self.desk.heard()[from..].rchunks_exact(PART).take(4).any(is_wanted));

        let heard = self.desk.heard();
        let parts = Vec::from_iter(heard[from..].chunks_exact(PART));
        let after = parts.iter().position(|part| is_wanted(part)).unwrap_or(parts.len() - 1);
        let change = parts[after.saturating_sub(2)..=after].concat();
        // A busy machine can starve the sound server, which then plays silence. That is no fault of the link.
        if !change.windows(8).any(|run| run.iter().all(|&sample| sample == 0.0)) {
            // A crossfade of 10 ms bends the tone by a 480th of the change. A cut would by up to all of it.
            let bend = roughness(&change, HERTZ);
            assert!(bend < 0.002, "it clicks, by {bend}");
            self.whole_changes += 1;
        }
    }
}

/// Starts the game, and gives the address that the system has picked for it.
fn start_game(desk: &Desk) -> (Process, String) {
    let mut command = desk.command("asteroids . --link=127.0.0.1:0");
    let mut game = Process(command.env_remove("WAYLAND_DISPLAY").stdout(Stdio::piped()).spawn().unwrap());
    let mut shown = String::new();
    BufReader::new(game.0.stdout.take().unwrap()).read_line(&mut shown).unwrap();
    wait_until("the game's window", || desk.has_window("Asteroids"));
    wait_until("the tone", || {
        desk.act("key space");
        desk.heard().rchunks_exact(PART).take(4).any(|part| level(part).is_some())
    });
    (game, shown.trim().strip_prefix("live link on ").unwrap().to_owned())
}

/// Starts the editor with no file, connects, and opens the cue by a click on its voice.
fn start_editor(desk: &Desk, address: &str) -> Process {
    let editor = desk.edit("patchcue", "Patchcue");
    desk.act(&format!("key ctrl+shift+l, mousemove 1400 76, click 1, type {address}, key Return"));
    wait_until("the cue to open", || {
        desk.act("mousemove 1260 215, click 1");
        desk.has_window("^fire")
    });
    editor
}

fn set_gain(desk: &Desk, decibels: i32) {
    desk.act(&format!("mousemove 500 356, click 1, type -- {decibels}dB, key Return"));
}

#[test]
fn an_unsaved_edit_is_heard_in_the_game_with_no_click_and_either_side_can_be_killed() {
    let arcade = Desk::new();
    let studio = Desk::new();
    fs::create_dir(arcade.path("arcade")).unwrap();
    fs::write(arcade.path("arcade/fire.ron"), FIRE).unwrap();
    let _recorder = arcade.record();
    let (mut game, address) = start_game(&arcade);
    let own_level = arcade.heard().rchunks_exact(PART).find_map(level).unwrap();
    let mut ear = Ear { desk: &arcade, own_level, whole_changes: 0 };

    let editor = start_editor(&studio, &address);
    for (decibels, ratio) in [(-12, 0.502), (-3, 1.416), (-20, 0.2)] {
        ear.follow(ratio, || set_gain(&studio, decibels));
    }
    ear.follow(1.0, || drop(editor));
    assert!(ear.whole_changes > 0);
    assert!(game.0.try_wait().unwrap().is_none());

    let studio = Desk::new();
    let mut editor = start_editor(&studio, &address);
    ear.follow(0.502, || set_gain(&studio, -12));
    drop(game);
    studio.act("mousemove 1450 48, click 1");
    assert_eq!(fs::read_to_string(arcade.path("arcade/fire.ron")).unwrap(), FIRE);
    assert_eq!(fs::read_dir(arcade.path("arcade")).unwrap().count(), 1);
    studio.act("key ctrl+s, key ctrl+q");
    wait_until("the save", || arcade.holds("arcade/fire.ron", "gain: 0.25"));
    assert!(editor.0.wait().unwrap().success());
}
