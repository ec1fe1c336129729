//! Changes to many files at once, on a disk in memory that can fail or die at any step.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};

use patchcue::{Bank, Registry, Settings};
use patchcue_graph::Files;
use patchcue_nodes::Clip;
use patchcue_tools::edit::Outcome;
use patchcue_tools::edit::mixer::{self, MixerDocument};
use patchcue_tools::project::{Change, Index, Move, Operation, Storage, recover};

const ROOT: &str = "/game";

const ROOM: &str = r#"Patch(
    version: 1,
    params: {
        "size": (default: 0.5, min: 0, max: 1), // How large.
    },
    nodes: {
        "in": Input(),
        "out": Gain(input: "in", gain: "$size"),
    },
    output: "out",
)
"#;
const HIT: &str = "// Typed by hand.\r\nPatch(version: 1, nodes: {\"n\": Noise(), \"room\": Subpatch(path: \"./../Parts/room.ron\", \
    input: \"n\", params: {\"size\": 1})}, output: \"room\", bus: \"sfx\", reference: \"../parts/take.wav#t=1,2\")\r\n";
const MIXER: &str = r#"Mixer(
    version: 1,
    buses: {
        // All that happens.
        "sfx": (sends: {"hall": 0.2}, folders: ["sfx/hit", "parts"]),
        "hall": (effect: "parts/big.ron", params: {"size": 0.7}),
    },
    snapshots: {
        "cave": (buses: {"hall": (params: {"size": 1}), "sfx": (sends: {"hall": 0.5})}),
    },
)
"#;
const SCENE: &str = r#"Scene(version: 1, length: 1, events: [
    Play(at: 0, patch: "parts/big.ron", id: "a", params: {"size": 0.1}, bus: "sfx"),
    Set(at: 0.5, id: "a", param: "size", value: 0.2),
    BusSet(at: 0.5, bus: "hall", param: "size", value: 0.3),
    Snapshot(at: 0.6, name: "cave"), // Going in.
    Blend(at: 0.7, name: "cave", weight: 0.5),
])"#;

type Contents = BTreeMap<String, String>;

struct Memory {
    files: Mutex<Contents>,
    steps: AtomicUsize,
    /// The steps that fail. A range with no end is a crash.
    failing: std::ops::Range<usize>,
}

impl Memory {
    fn new() -> Self {
        let files = [
            ("parts/room.ron", ROOM),
            ("parts/big.ron", r#"Preset(version: 1, parent: "room.ron", params: {"size": 0.9})"#),
            ("sfx/hit.ron", HIT),
            ("sfx/other.ron", r#"Patch(version: 1, nodes: {"n": Noise()}, output: "n")"#),
            ("mixer.ron", MIXER),
            ("walk.ron", SCENE),
        ];
        Self::holding(files.into_iter().map(|(path, text)| (path.into(), text.into())).collect(), 0..0)
    }

    fn holding(files: Contents, failing: std::ops::Range<usize>) -> Self {
        Self { files: Mutex::new(files), steps: 0.into(), failing }
    }

    fn contents(&self) -> Contents {
        self.files.lock().unwrap().clone()
    }

    fn put(&self, path: &str, text: &str) {
        self.files.lock().unwrap().insert(path.into(), text.into());
    }

    fn step(&self, change: impl FnOnce(&mut Contents)) -> io::Result<()> {
        if self.failing.contains(&self.steps.fetch_add(1, Relaxed)) {
            return Err(io::Error::other("the disk is full"));
        }
        change(&mut self.files.lock().unwrap());
        Ok(())
    }

    fn index(&self) -> Index {
        Index::empty(ROOT.as_ref()).rescan(self, &Registry::default()).unwrap()
    }

    fn run(&self, operation: Operation) -> Outcome<Change> {
        let change = Change::plan(self, &self.index(), &Registry::default(), operation)?;
        change.carry_out(self, ROOT.as_ref()).map(|()| change)
    }

    fn undo(&self, change: &Change) -> Change {
        let undo = change.plan_undo(self, &self.index(), &Registry::default()).unwrap();
        undo.carry_out(self, ROOT.as_ref()).unwrap();
        undo
    }

    #[track_caller]
    fn assert_has(&self, path: &str, part: &str) {
        let text = &self.contents()[path];
        assert!(text.contains(part), "no {part} in\n{text}");
    }

    #[track_caller]
    fn assert_loads(&self) {
        assert_eq!(Bank::embedded("game", self.contents()).faults(&Settings::default()).diagnostics, []);
    }
}

fn name(path: impl AsRef<Path>) -> String {
    path.as_ref().strip_prefix(ROOT).unwrap().to_string_lossy().replace('\\', "/")
}

impl Files for Memory {
    fn read(&self, path: &str, _: usize) -> Result<Vec<u8>, String> {
        // A journal is not text, so each byte is held as a character.
        let text = self.files.lock().unwrap().get(&name(path)).cloned().ok_or("no such file")?;
        Ok(text.chars().map(|letter| letter as u8).collect())
    }

    fn read_clip(&self, _: &str, _: usize) -> Result<Arc<Clip>, String> {
        Err("no such file".into())
    }
}

impl Storage for Memory {
    fn entries(&self, folder: &Path) -> Vec<(PathBuf, bool)> {
        let child = |path: &String| {
            let rest = Path::new(path).strip_prefix(name(folder)).ok()?;
            Some((folder.join(rest.iter().next()?), rest.iter().count() > 1))
        };
        BTreeMap::from_iter(self.contents().keys().filter_map(child)).into_iter().collect()
    }

    fn write(&self, path: &Path, bytes: &[u8]) -> io::Result<()> {
        self.step(|files| drop(files.insert(name(path), bytes.iter().copied().map(char::from).collect())))
    }

    fn rename(&self, from: &Path, to: &Path) -> io::Result<()> {
        let moved = |(path, text): (String, String)| match Path::new(&path).starts_with(name(from)) {
            true => (path.replacen(&name(from), &name(to), 1), text),
            false => (path, text),
        };
        self.step(|files| *files = std::mem::take(files).into_iter().map(moved).collect())
    }

    fn remove(&self, path: &Path) -> io::Result<()> {
        self.step(|files| drop(files.remove(&name(path))))
    }
}

fn moving(pairs: &[(&str, &str)]) -> Operation {
    Operation::Move(pairs.iter().map(|&(from, to)| Move { from: from.into(), to: to.into() }).collect())
}

fn rename_size() -> Operation {
    let family = Memory::new().index().with_presets("parts/room.ron");
    Operation::RenameParam { family, old: "size".into(), new: "space".into() }
}

fn operations() -> [Operation; 8] {
    let both = ["sfx/hit.ron", "sfx/other.ron"].map(String::from);
    [
        moving(&[("parts", "stock/fx")]),
        moving(&[("parts/room.ron", "parts/Room.ron")]),
        moving(&[
            ("sfx/hit.ron", "hit.ron"),
            ("parts/big.ron", "fx/big.ron"),
            ("walk.ron", "scenes/walk.ron"),
        ]),
        rename_size(),
        Operation::RenameBus { old: "sfx".into(), new: "world".into() },
        Operation::SetBus(both.clone().map(|path| (path, "hall".into())).into()),
        Operation::SetLimit(both.map(|path| (path, 3)).into()),
        Operation::RenameSnapshot { old: "cave".into(), new: "mine".into() },
    ]
}

#[test]
fn the_index_knows_who_uses_a_file_however_it_is_spelt() {
    let index = Memory::new().index();
    let users = |path| Vec::from_iter(index.users(path).map(|user| user.path.as_str()));
    assert_eq!(users("parts/room.ron"), ["parts/big.ron", "sfx/hit.ron"]);
    assert_eq!(users("parts/big.ron"), ["mixer.ron", "walk.ron"]);
    assert_eq!(users("parts/take.wav"), ["sfx/hit.ron"]);
}

#[test]
fn every_operation_leaves_a_bank_that_loads_and_undoes_and_redoes_to_the_byte() {
    for operation in operations() {
        let disk = Memory::new();
        let before = disk.contents();
        let change = disk.run(operation).unwrap();
        let after = disk.contents();
        assert_ne!(before, after);
        disk.assert_loads();
        let undo = disk.undo(&change);
        assert_eq!(disk.contents(), before);
        disk.undo(&undo);
        assert_eq!(disk.contents(), after);
    }
}

#[test]
fn all_that_name_a_moved_file_follow_it() {
    let disk = Memory::new();
    let [folder, _, files, ..] = operations();
    disk.run(folder).unwrap();
    disk.assert_has("sfx/hit.ron", "// Typed by hand.\r\n");
    disk.assert_has("sfx/hit.ron", r#"path: "../stock/fx/room.ron""#);
    disk.assert_has("sfx/hit.ron", "../stock/fx/take.wav#t=1,2");
    disk.assert_has("walk.ron", "stock/fx/big.ron");
    assert_eq!(disk.contents()["mixer.ron"], MIXER.replace("parts", "stock/fx"));
    assert_eq!(disk.contents()["stock/fx/big.ron"], Memory::new().contents()["parts/big.ron"]);

    let disk = Memory::new();
    disk.run(files).unwrap();
    disk.assert_has("mixer.ron", r#"folders: ["hit", "parts"]"#);
    disk.assert_has("fx/big.ron", "../parts/room.ron");
    disk.assert_has("scenes/walk.ron", r#"mixer: "../mixer.ron""#);
}

#[test]
fn all_that_give_a_parameter_a_value_follow_its_name() {
    let disk = Memory::new();
    disk.run(rename_size()).unwrap();
    assert_eq!(disk.contents()["parts/room.ron"], ROOM.replace("size", "space"));
    assert_eq!(disk.contents()["mixer.ron"], MIXER.replace("size", "space"));
    assert_eq!(disk.contents()["walk.ron"].matches("space").count(), 3);
    assert!(disk.contents().values().all(|text| !text.contains("size")));
}

#[test]
fn a_scene_follows_a_snapshots_name() {
    let disk = Memory::new();
    let [.., snapshot] = operations();
    disk.run(snapshot).unwrap();
    assert_eq!(disk.contents()["mixer.ron"], MIXER.replace("cave", "mine"));
    assert_eq!(disk.contents()["walk.ron"].matches("\"mine\"").count(), 2);
    disk.assert_has("walk.ron", "// Going in.");
}

#[test]
fn undoing_leaves_a_value_that_has_been_set_again_since() {
    let [.., bus, limit, _] = operations();
    for (operation, set, later) in [(bus, "\"hall\"", "\"master\""), (limit, "limit: 3", "limit: 5")] {
        let disk = Memory::new();
        let change = disk.run(operation).unwrap();
        disk.put("sfx/hit.ron", &disk.contents()["sfx/hit.ron"].replace(set, later));
        disk.undo(&change);
        disk.assert_has("sfx/hit.ron", later);
        assert_eq!(disk.contents()["sfx/other.ron"], Memory::new().contents()["sfx/other.ron"]);
    }
}

#[test]
fn a_crash_at_any_step_even_of_the_recovery_is_finished_on_opening() {
    for operation in operations() {
        let whole = Memory::new();
        let before = whole.contents();
        whole.run(operation.clone()).unwrap();
        for crash in 0..whole.steps.load(Relaxed) {
            let dying = Memory::holding(before.clone(), crash..usize::MAX);
            let _ = dying.run(operation.clone());
            let dying_again = Memory::holding(dying.contents(), 1..usize::MAX);
            let _ = recover(&dying_again, ROOT.as_ref());
            let disk = Memory::holding(dying_again.contents(), 0..0);
            let recovered = recover(&disk, ROOT.as_ref()).unwrap();
            assert!(recovered.is_none_or(|recovered| recovered.passed_over.is_empty()));
            assert_eq!(
                disk.contents(),
                if crash == 0 { before.clone() } else { whole.contents() },
                "{crash}"
            );
        }
    }
}

#[test]
fn a_step_that_fails_takes_the_others_back() {
    for operation in operations() {
        let whole = Memory::new();
        let before = whole.contents();
        whole.run(operation.clone()).unwrap();
        // The last step only removes the journal.
        for failure in 0..whole.steps.load(Relaxed) - 1 {
            let disk = Memory::holding(before.clone(), failure..failure + 1);
            assert!(disk.run(operation.clone()).err().unwrap().contains("the disk is full"));
            assert_eq!(disk.contents(), before);
        }
    }
}

#[test]
fn a_file_that_was_edited_after_a_crash_is_left_alone_and_named() {
    let dying = Memory::holding(Memory::new().contents(), 1..usize::MAX);
    assert!(dying.run(rename_size()).is_err());
    let disk = Memory::holding(dying.contents(), 0..0);
    disk.put("sfx/hit.ron", "// Mine.");
    assert_eq!(recover(&disk, ROOT.as_ref()).unwrap().unwrap().passed_over, ["sfx/hit.ron"]);
    assert_eq!(disk.contents()["sfx/hit.ron"], "// Mine.");
}

#[test]
fn a_journal_that_is_outdated_or_damaged_changes_no_file() {
    let dying = Memory::holding(Memory::new().contents(), 1..usize::MAX);
    assert!(dying.run(moving(&[("parts/room.ron", "parts/hall.ron")])).is_err());
    let journal = &dying.contents()[".patchcue-journal"];
    let cut_off = String::from_iter(journal.chars().take(200));
    for (path, text, reason) in
        [("parts/hall.ron", ROOM, "another file by now"), (".patchcue-journal", &cut_off, "damaged")]
    {
        let disk = Memory::holding(dying.contents(), 0..0);
        disk.put(path, text);
        assert!(recover(&disk, ROOT.as_ref()).err().unwrap().contains(reason));
        let now = disk.contents();
        assert!(Memory::new().contents().iter().all(|(path, text)| now[path] == *text));
    }
}

#[test]
fn undoing_keeps_what_was_saved_since_and_leaves_what_named_the_new_path_before() {
    let disk = Memory::new();
    let dangling = r#"Preset(version: 1, parent: "parts/hall.ron")"#;
    disk.put("early.ron", dangling);
    let change = disk.run(moving(&[("parts/room.ron", "parts/hall.ron")])).unwrap();
    disk.put("late.ron", dangling);
    disk.put("sfx/hit.ron", &disk.contents()["sfx/hit.ron"].replace("by hand", "again"));
    disk.undo(&change);
    assert_eq!(disk.contents()["early.ron"], dangling);
    disk.assert_has("late.ron", "parts/room.ron");
    disk.assert_has("sfx/hit.ron", "Typed again");
    disk.assert_has("sfx/hit.ron", "../parts/room.ron");
}

#[test]
fn a_move_that_would_lose_or_break_something_is_refused_with_its_reason() {
    let disk = Memory::new();
    disk.put("broken.ron", r#"Preset(parent: "sfx/other.ron""#);
    disk.put("take.wav", "one");
    disk.put("Take.wav", "another");
    let before = disk.contents();
    for (from, to, reason) in [
        ("sfx/hit.ron", "sfx/OTHER.ron", "exists already"),
        ("sfx/hit.ron", "../hit.ron", "outside"),
        ("sfx/hit.ron", ".old/hit.ron", "start with a dot"),
        ("sfx/hit.ron", "what?.ron", "cannot hold"),
        ("sfx/hit.ron", "Parts/hit.ron", "spelt parts"),
        ("parts", "parts/deeper", "into a folder that moves"),
        ("mixer.ron", "mix.ron", "knows its mixer"),
        ("take.wav", "first.wav", "differ only in case"),
        ("sfx/hit.ron", "walk.ron/hit.ron", "not a folder"),
        ("gone.ron", "here.ron", "not there"),
        ("sfx/other.ron", "other.ron", "broken.ron: it may have to follow"),
    ] {
        let error = disk.run(moving(&[(from, to)])).err().unwrap();
        assert!(error.contains(reason), "{error}");
    }
    assert_eq!(disk.contents(), before);
}

#[test]
fn edits_to_a_mixer_keep_its_comments_and_leave_no_name_dangling() {
    let disk = Memory::new();
    let document = MixerDocument::parse(MIXER.as_bytes(), "").unwrap();
    let renamed = document.with_bus_renamed("sfx", "world").unwrap();
    assert_eq!(renamed.text(), MIXER.replace("\"sfx\"", "\"world\""));
    assert!(document.edited(|file| mixer::add_send(file, "hall", "sfx", 1.0)).is_err());
    let without = document.edited(|file| mixer::remove_bus(file, "hall")).unwrap();
    assert!(!without.text().contains("hall") && without.text().contains("// All that happens."));
    disk.put("mixer.ron", without.text());
    disk.assert_loads();
}
