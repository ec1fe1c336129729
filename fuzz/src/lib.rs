//! What the fuzz targets share. `scripts/fuzz` runs them.

use patchcue::graph::{Compiler, Document, Plan};
use patchcue::{Bank, Change, Registry, Take};

/// The lowest, so that a few blocks cover many segments.
pub const RATE: u32 = 8000;

/// The files that an input can name, with itself as `main.ron`.
pub fn files(main: &[u8]) -> Bank {
    let frozen = |name: &'static str, text: &str| (name, text.as_bytes().to_vec());
    let files = [
        ("main.ron", main.to_vec()),
        frozen("dark.ron", include_str!("../../tests/frozen/1/dark.ron")),
        frozen("mixer.ron", include_str!("../../tests/frozen/1/mixer.ron")),
        frozen("muffle.ron", include_str!("../../tests/frozen/1/muffle.ron")),
        frozen("routes.ron", include_str!("../../tests/frozen/1/routes.ron")),
        frozen("waves.ron", include_str!("../../tests/frozen/1/waves.ron")),
        frozen("bodies.ron", include_str!("../../tests/frozen/1/bodies.ron")),
    ];
    Bank::embedded("", files)
}

/// Those files, as a bank with no fault.
pub fn honest_bank() -> Bank {
    files(br#"Preset(version: 1, parent: "waves.ron")"#)
}

/// Saves a document, reads that back and plays it. Gives whether it compiled.
pub fn save_and_play(document: &Document) -> bool {
    let registry = Registry::default();
    let text = document.to_text(&registry);
    let read_back = Document::parse(&text, "main.ron").expect("what is saved opens");
    assert_eq!(read_back.to_text(&registry), text);
    let compiled = Compiler::new(&registry, &files(text.as_bytes()), RATE).load("main.ron");
    let Ok(plan) = compiled.map_err(|report| report.to_string()) else { return false };
    play(plan);
    true
}

/// Plays and releases a plan.
pub fn play(plan: Plan) {
    let mut take = Take::new(plan, 0.3, |sound| sound).expect("a plan plays");
    take.handle().schedule(0.15, Change::Release).expect("a release never fails");
    assert!(take.read_to_end().iter().all(|sample| sample.abs() <= 1.0));
}
