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

#[test]
fn a_clip_that_is_carried_in_parts_stands_in_for_a_capture() {
    let (left, right) = ([0.5, -0.25, 1.0], [0.0, 0.125, -1.0]);
    let parts: Vec<_> = Clip::new(48_000.0, &left, Some(&right)).parts().map(<[f32]>::to_vec).collect();
    assert!(Clip::from_parts(48_000.0, parts[..parts.len() - 1].to_vec()).is_none());

    let supplier = Supplier(RefCell::new(Clip::from_parts(48_000.0, parts)));
    let registry = Registry::default();
    let taps = ["clip".into()];
    let plan = Compiler::new(&registry, &supplier, 48_000).with_taps(&taps).load("a.ron").unwrap();
    let channels = plan.tapped_clip(0).unwrap().channels();
    assert_eq!([channels[0].samples(), channels[1].samples()], [left, right]);
}
