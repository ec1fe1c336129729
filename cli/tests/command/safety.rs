//! A failed command leaves no partial file, and harms no existing one.

use std::fs::{self, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::time::Duration;

use super::{Desk, TONE, patch};

#[test]
fn an_input_is_never_the_output_by_any_path() {
    let desk = Desk::new();
    desk.ok("patchcue render tone.ron -o clip.wav");
    desk.write("user.ron", &patch(r#""clip": File(path: "clip.wav"), "out": Sampler(sources: ["clip"])"#));
    symlink("tone.ron", desk.path("link.wav")).unwrap();
    let clip = desk.read("clip.wav");
    for arguments in ["tone.ron -o ./tone.ron", "tone.ron -o link.wav", "user.ron -o clip.wav"] {
        desk.fails(&format!("patchcue render {arguments}"), 2, "also an input");
    }
    assert!(desk.read("tone.ron") == TONE.as_bytes() && desk.read("clip.wav") == clip);
}

#[test]
fn an_import_replaces_only_a_patch_and_only_by_force() {
    let desk = Desk::new();
    desk.write("coin.txt", "zzfx(...[,,925,.04,,.3])");
    desk.write("notes.txt", "mine");
    desk.fails("patchcue import coin.txt -o notes.txt --force", 2, "is no patch");
    desk.fails("patchcue import coin.txt -o tone.ron", 2, "--force");
    assert!(desk.read("notes.txt") == b"mine" && desk.read("tone.ron") == TONE.as_bytes());
    desk.ok("patchcue import coin.txt -o tone.ron --force");
    assert_ne!(desk.read("tone.ron"), TONE.as_bytes());
}

#[test]
fn a_source_file_is_imported_whole_or_not_at_all() {
    let desk = Desk::new();
    desk.write("game.js", "zzfx(...[,,925]); // ../Big coin\nzzfx(...[,,500]);\nhit = zzfx(...[,,99]); hit = zzfx(...[,,f]);\nhit = zzfx(...[,,80])");
    desk.write("sounds/hit_2.ron", "mine");
    desk.fails("patchcue import game.js -o sounds", 2, "hit_2.ron exists");
    assert_eq!(desk.list("sounds"), ["hit_2.ron"]);
    assert!(desk.ok("patchcue import game.js -o new").err.contains("game.js:3: not imported"));
    assert_eq!(desk.list("new"), ["big_coin.ron", "hit.ron", "hit_2.ron", "line_2.ron"]);
}

#[test]
fn links_are_followed_permissions_kept_and_a_read_only_file_refused() {
    let desk = Desk::new();
    let mode = |name| fs::metadata(desk.path(name)).unwrap().permissions().mode() & 0o777;
    symlink("real.wav", desk.path("link.wav")).unwrap();
    desk.ok("patchcue render tone.ron -o link.wav");
    assert_eq!(mode("real.wav"), mode("tone.ron"));
    fs::set_permissions(desk.path("real.wav"), Permissions::from_mode(0o640)).unwrap();
    desk.ok("patchcue render tone.ron -o link.wav --rate 8000");
    assert!(desk.path("link.wav").is_symlink());
    assert_eq!((mode("real.wav"), desk.wav("real.wav").spec.sample_rate), (0o640, 8000));

    fs::set_permissions(desk.path("real.wav"), Permissions::from_mode(0o444)).unwrap();
    desk.fails("patchcue render tone.ron -o link.wav", 1, "read-only");
    assert_eq!(desk.wav("real.wav").spec.sample_rate, 8000);
    assert_eq!(desk.list(""), ["link.wav", "real.wav", "tone.ron"]);
}

#[test]
fn running_out_of_room_keeps_the_old_file() {
    let desk = Desk::new();
    desk.write("out.wav", "old");
    desk.fails(
        r#"sh -c 'ulimit -f 16; exec "$@"' sh patchcue render tone.ron -o out.wav"#,
        1,
        "cannot write out.wav",
    );
    assert_eq!(desk.read("out.wav"), b"old");
    assert_eq!(desk.list(""), ["out.wav", "tone.ron"]);
}

#[test]
fn a_pipe_is_written_to_and_not_replaced() {
    let desk = Desk::new();
    desk.ok("mkfifo pipe");
    let pipe = desk.path("pipe");
    let reader = std::thread::spawn(|| fs::read(pipe).unwrap());
    desk.ok("patchcue render tone.ron -o pipe");
    desk.ok("patchcue render tone.ron -o out.wav");
    assert!(reader.join().unwrap() == desk.read("out.wav") && !desk.path("pipe").is_file());
}

#[test]
fn an_interrupt_leaves_nothing_behind() {
    let desk = Desk::new();
    let mut child = desk
        .command("patchcue render tone.ron --hold 3000 --loudness -20 --variants 99 -o takes/a.wav")
        .spawn()
        .unwrap();
    while !desk.path("takes").is_dir() || desk.list("takes").is_empty() {
        assert!(child.try_wait().unwrap().is_none());
        std::thread::sleep(Duration::from_millis(5));
    }
    desk.ok(&format!("sh -c 'kill -INT {}'", child.id()));
    assert!(!child.wait().unwrap().success());
    assert_eq!(desk.list(""), ["tone.ron"]);
}

/// A library in front of the system's stands in for a network share.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[test]
fn a_share_that_cannot_sync_and_is_slow_to_let_go_is_saved_to() {
    let desk = Desk::new();
    let share = "#include <errno.h>\n#include <fcntl.h>\n#include <stdio.h>
        int fsync(int file) { errno = SYNC; return -1; }
        int rename(const char *from, const char *to) {
            static int tries;
            if (++tries < 4) { errno = EBUSY; return -1; }
            return renameat(AT_FDCWD, from, AT_FDCWD, to);
        }";
    desk.write("share.c", share);
    desk.write("out.wav", "old");
    let render = "env LD_PRELOAD=./share.so patchcue render tone.ron -o out.wav";
    desk.ok("cc -shared -fPIC -DSYNC=ENOSPC share.c -o share.so");
    desk.fails(render, 1, "cannot write out.wav");
    assert_eq!(desk.read("out.wav"), b"old");
    desk.ok("cc -shared -fPIC -DSYNC=ENOTSUP share.c -o share.so");
    desk.ok(render);
    assert!(!desk.wav("out.wav").samples.is_empty());
}
