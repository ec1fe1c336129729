//! Captures that are made in one place and carried to another, as in a browser.

use std::cell::RefCell;
use std::sync::Arc;

use patchcue_graph::{Compiler, Files};
use patchcue_nodes::{Clip, Registry};

const PATCH: &str = r#"Patch(version: 1, output: "out", nodes: {
    "hiss": Noise(), "clip": Capture(input: "hiss"), "out": Grains(source: "clip")})"#;

struct Supplier(RefCell<Option<Clip>>);

impl Files for Supplier {
    fn read(&self, _: &str, _: usize) -> Result<Vec<u8>, String> {
        Ok(PATCH.into())
    }

    fn read_clip(&self, _: &str, _: usize) -> Result<Arc<Clip>, String> {
        Err("no such file".into())
    }

    fn capture(&self, _: &dyn Fn() -> Clip) -> Arc<Clip> {
        Arc::new(self.0.take().unwrap())
    }
}

fn parts_of(clip: &Clip) -> Vec<Vec<f32>> {
    clip.parts().map(<[f32]>::to_vec).collect()
}

#[test]
fn a_carried_clip_has_the_copies_for_its_loop_and_its_grains() {
    for frames in [1, 2, 63, 1001] {
        let samples: Vec<f32> = (0..frames).map(|frame| (frame as f32).cos()).collect();
        let looped = Clip::new(48_000.0, &samples, Some(&samples)).with_loop(frames / 2..frames);
        let supplier = Supplier(RefCell::new(Some(looped)));
        let plan = Compiler::new(&Registry::default(), &supplier, 48_000).load("a.ron").unwrap();
        let clip = &plan.clips()[0];
        let parts = parts_of(clip);
        assert!(parts.iter().all(|part| !part.is_empty()));

        let carried = Clip::from_parts(48_000.0, 2, clip.loop_frames(), parts.clone()).unwrap();
        assert_eq!(parts_of(&carried), parts);
        for short in 0..parts.len() {
            let mut parts = parts.clone();
            parts[short].pop();
            assert!(Clip::from_parts(48_000.0, 2, clip.loop_frames(), parts).is_none());
        }
    }
}

#[test]
fn a_clip_that_is_carried_in_parts_stands_in_for_a_capture() {
    let (left, right) = ([0.5, -0.25, 1.0], [0.0, 0.125, -1.0]);
    let parts = parts_of(&Clip::new(48_000.0, &left, Some(&right)));
    assert!(Clip::from_parts(48_000.0, 2, None, parts[..parts.len() - 1].to_vec()).is_none());

    let supplier = Supplier(RefCell::new(Clip::from_parts(48_000.0, 2, None, parts)));
    let registry = Registry::default();
    let taps = ["clip".into()];
    let plan = Compiler::new(&registry, &supplier, 48_000).with_taps(&taps).load("a.ron").unwrap();
    let channels = plan.tapped_clip(0).unwrap().channels();
    assert_eq!([channels[0].samples(), channels[1].samples()], [left, right]);
}
