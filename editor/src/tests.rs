//! A tab with no interface: its layout and its history.

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::Arc;

use patchcue_graph::Document;
use patchcue_nodes::Registry;
use patchcue_tools::edit::{mutate, nodes, params, wires};
use proptest::prelude::*;

use crate::desktop::Desktop;

use crate::files::{self, EditorHome};
use crate::host::SharedHost;
use crate::tab::Tab;

const WHISTLE: &str = r#"Patch(version: 1, params: {"breath": (default: 0.4, min: 0, max: 1)}, nodes: {
    "air": Noise(gain: "$breath"),
    "waver": Oscillator(frequency: (min: 4, max: 7), gain: 30),
    // The pipe.
    "pipe": Biquad(input: "air", mode: Bandpass, frequency: [1800, "waver"], q: (min: 20, max: 30)),
    "puff": Envelope(input: "pipe", segments: [Line(to: 1, time: 0.05), Exp(to: 0, time: 0.4)]),
}, output: "puff", layout: {"air": (0, 0)})"#;

fn host() -> SharedHost {
    SharedHost(Arc::new(Desktop::default()))
}

fn open(path: PathBuf, document: Document) -> Tab {
    Tab::new(&egui::Context::default(), &host(), &Registry::default(), path, document, None)
}

#[test]
fn no_nodes_frames_or_wires_of_the_library_overlap_as_they_come_or_once_tidied() {
    let home = tempfile::tempdir().unwrap();
    for cue in EditorHome::open(&host(), Some(home.path())).unwrap().library {
        let document = files::read(&host(), &cue.path).unwrap().0;
        let mut tab = open(cue.path, document);
        let held = |tab: &Tab| {
            let within = |frame| Vec::from_iter(tab.diagram.within(frame).cloned());
            Vec::from_iter(tab.diagram.frames.iter().copied().map(within))
        };
        let framed = held(&tab);
        for _ in 0..2 {
            let rects: Vec<_> = tab.diagram.nodes.values().map(|node| node.rect).collect();
            assert!(
                rects.iter().enumerate().all(|(index, a)| rects[..index].iter().all(|b| !a.intersects(*b))),
                "{}",
                cue.name
            );
            for wire in &tab.diagram.wires {
                let path = tab.diagram.path(wire, 1.0);
                let mut along = path
                    .windows(2)
                    .flat_map(|pair| (0..20).map(|step| pair[0].lerp(pair[1], step as f32 / 20.0)));
                let is_under_a_node =
                    along.any(|point| rects.iter().any(|rect| rect.shrink(2.0).contains(point)));
                assert!(!is_under_a_node, "{} in {}", wire.name, cue.name);
            }
            tab.tidy();
        }
        let frames = tab.diagram.frames.clone();
        let are_apart =
            frames.iter().enumerate().all(|(index, a)| frames[..index].iter().all(|b| !a.intersects(*b)));
        assert!(are_apart && held(&tab) == framed, "{}", cue.name);
        tab.edit("Unframe", |patch, _| patch.frames.clear());
        tab.tidy();
        assert!(
            tab.diagram.wires.iter().map(|wire| tab.diagram.ends(wire)).all(|[from, to]| from.x < to.x),
            "{}",
            cue.name
        );
    }
}

#[test]
fn a_body_shows_its_main_controls_and_what_is_driven() {
    let text = r#"Patch(version: 1, params: {"size": (default: 1, min: 0.5, max: 2)}, output: "door",
        nodes: {"door": Body(lowest: 50, ripple: 0.3, shape: (min: 0, max: 9), size: "$size")})"#;
    let tab = open("/a.ron".into(), Document::parse(text, "").unwrap());
    let rows = Vec::from_iter(tab.diagram.nodes["door"].rows.iter().map(|row| row.field.name));
    assert_eq!(rows, ["input", "peak", "decay", "size", "trigger", "gain"]);
}

#[test]
fn a_node_of_an_unknown_kind_keeps_its_wires_on_the_canvas() {
    let tab = open("/a.ron".into(), Document::parse(&WHISTLE.replace("Biquad", "Later"), "").unwrap());
    let names = Vec::from_iter(tab.diagram.wires.iter().map(|wire| wire.name.as_str()));
    assert_eq!(names, ["air", "waver", "pipe", "puff"]);
    assert!(tab.diagram.nodes.values().all(|node| node.is_heard));
}

fn apply(tab: &mut Tab, (action, a, b): (u8, usize, usize)) {
    let id = tab.diagram.nodes.keys()[a % tab.diagram.nodes.len()].clone();
    let inputs = tab.catalog.all_inputs(&tab.patch);
    let input = &inputs[b % inputs.len()];
    let kinds = Vec::from_iter(tab.catalog.registry.iter());
    tab.selection = [id.clone(), input.slot.node.clone()].into();
    match action {
        0 => tab.edit("add", |patch, _| drop(nodes::add(patch, kinds[a % kinds.len()], [b as f32, 0.0]))),
        1 | 2 => drop(
            tab.arrange("connect", |patch, catalog| wires::connect(patch, catalog, &id, input, action == 2)),
        ),
        3 => tab.delete(b % 2 == 0),
        4 => tab.rename(&id, &format!("n{}", b % 5)),
        5 => tab.duplicate(),
        6 => tab.edit("bypass", |patch, _| nodes::toggle_bypass(patch, &[id].into())),
        7 => tab.edit("mutate", |patch, catalog| {
            *patch = mutate::mutate(patch, catalog, &HashSet::new(), 0.5, a as u64)
        }),
        8 => tab.tidy(),
        9 => _ = tab.add_frame(egui::Pos2::ZERO),
        _ if input.field.form == patchcue_nodes::Form::Signal => {
            tab.edit("expose", |patch, catalog| drop(params::expose(patch, catalog, input)))
        }
        _ => {}
    }
    tab.history.end_gesture();
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 100, rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn any_run_of_edits_undoes_and_redoes_exactly(edits in prop::collection::vec((0..11_u8, 0..999_usize, 0..999_usize), 1..30)) {
        let registry = Registry::default();
        let mut tab = open("/a.ron".into(), Document::parse(WHISTLE, "").unwrap());
        let text = |tab: &Tab| tab.history.now().to_text(&registry);
        let mut states = vec![text(&tab)];
        for edit in edits {
            apply(&mut tab, edit);
            prop_assert_eq!(&Document::parse(&text(&tab), "").unwrap(), &**tab.history.now());
            let all = tab.catalog.all_inputs(&tab.patch);
            for (input, wire) in all.iter().flat_map(|input| input.references(&tab.patch).into_iter().map(move |wire| (input, wire))) {
                prop_assert!(wire.starts_with('$') || wires::check(&tab.resolved, wire, input).is_ok());
            }
            states.push(text(&tab));
        }
        states.dedup();
        for state in states.iter().rev() {
            prop_assert_eq!(&text(&tab), state);
            tab.history.undo();
        }
        prop_assert!(!tab.is_edited());
        for state in &states {
            prop_assert_eq!(&text(&tab), state);
            tab.history.redo();
        }
    }
}
