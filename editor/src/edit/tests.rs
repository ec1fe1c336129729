use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use indexmap::IndexSet;
use patchcue_graph::{Compiler, Document, Patch, Scratch, Value, Voice};
use patchcue_nodes::Registry;
use proptest::prelude::*;

use super::*;
use crate::tab::Tab;

const KNOCK: &str = r#"Patch(version: 1, params: {"velocity": (default: 0.7, min: 0, max: 1)}, nodes: {
    "hiss": Noise(),
    "wobble": Oscillator(frequency: (min: 5, max: 50), gain: 100),
    // The body.
    "wood": Biquad(input: "hiss", mode: Bandpass, frequency: [400, "wobble"], q: (min: 2.5, max: 3.5)),
    "hit": Envelope(input: "wood", start: "$velocity", segments: [Exp(to: 0, time: 0.18)]),
}, output: "hit", layout: {"hiss": (0, 0)})"#;

fn render_with(text: &str, files: &[(&str, String)]) -> Vec<f32> {
    let files: HashMap<_, _> = files
        .iter()
        .cloned()
        .chain([("main.ron", text.into())])
        .map(|(name, text)| (name.to_owned(), text))
        .collect();
    let plan = Arc::new(Compiler::new(&Registry::default(), &files, 48_000).load("main.ron").unwrap());
    let (mut scratch, mut voice, mut samples) =
        (Scratch::new(&plan, patchcue_nodes::Level::new()), Voice::new(plan), Vec::new());
    voice.start(7);
    while samples.len() < 9600 {
        samples.extend(voice.render(&mut scratch, 1.0, &[])[0].to_block().frames());
    }
    samples
}

pub fn render(text: &str) -> Vec<f32> {
    render_with(text, &[])
}

fn knock() -> (Patch, Catalog) {
    (Patch::parse(KNOCK, "").unwrap(), Catalog::default())
}

fn ids(ids: &[&str]) -> IndexSet<String> {
    ids.iter().map(|&id| id.into()).collect()
}

fn input(patch: &Patch, node: &str, label: &str) -> Input {
    Catalog::default().inputs(patch, node).into_iter().find(|input| input.label == label).unwrap()
}

fn assert_sounds_like_knock(patch: &Patch, files: &[(&str, String)]) {
    let (before, after) = (render(KNOCK), render_with(&patch.to_text(&Registry::default()), files));
    assert!(before.iter().any(|sample| sample.abs() > 0.01));
    assert!(before.iter().zip(after).all(|(a, b)| (a - b).abs() < 1e-5));
}

#[test]
fn renaming_keeps_wires_comments_and_sound() {
    let (mut patch, catalog) = knock();
    for id in ["hiss", "wobble", "wood", "hit"] {
        nodes::rename(&mut patch, &catalog, id, &format!("é {id}")).unwrap();
    }
    params::rename(&mut patch, &catalog, "velocity", "force").unwrap();
    assert_sounds_like_knock(&patch, &[]);
    assert!(patch.to_text(&catalog.registry).contains("// The body.\n        \"é wood\""));
    assert!(nodes::rename(&mut patch, &catalog, "é hit", "é wood").is_err());
    nodes::rename(&mut patch, &catalog, "é hiss", "hiss").unwrap();
    assert_eq!((&patch.nodes["hiss"].seed, patch.layout["hiss"]), (&None, [0.0; 2]));
}

#[test]
fn a_rename_sets_a_seed_only_where_the_sound_needs_it() {
    let (mut patch, catalog) = knock();
    for id in ["hiss", "wood", "hit"] {
        nodes::rename(&mut patch, &catalog, id, &format!("my {id}")).unwrap();
    }
    assert_eq!(Vec::from_iter(patch.nodes.values().flat_map(|node| &node.seed)), ["hiss", "wood"]);
    for kind in catalog.registry.iter().filter(|kind| kind.is_unvarying) {
        let input = kind.through().map_or(String::new(), |field| format!(r#"{}: "hiss""#, field.name));
        let named = |id| {
            render(&format!(
                r#"Patch(version: 1, nodes: {{"hiss": Noise(), "{id}": {}({input})}}, output: "{id}")"#,
                kind.name
            ))
        };
        assert!(named("a") == named("b"), "{}", kind.name);
    }
}

#[test]
fn any_selection_that_collapses_sounds_the_same() {
    let mut collapsed = 0;
    for mask in 1..16 {
        let (mut patch, catalog) = knock();
        let chosen = patch
            .nodes
            .keys()
            .enumerate()
            .filter(|(bit, _)| mask >> bit & 1 == 1)
            .map(|(_, id)| id.clone())
            .collect();
        if let Ok(part) = collapse::collapse(&mut patch, &catalog, &chosen, "part", "part.ron") {
            assert_sounds_like_knock(&patch, &[("part.ron", part.to_text(&catalog.registry))]);
            collapsed += 1;
        }
    }
    // The rest have two wires leaving.
    assert_eq!(collapsed, 11);
}

#[test]
fn a_parameter_starts_at_the_value_that_it_replaces_and_leaves_it_behind() {
    let (mut patch, catalog) = knock();
    for (node, label) in [("wood", "frequency"), ("hit", "segment 1 time"), ("hiss", "gain")] {
        let input = input(&patch, node, label);
        let name = params::expose(&mut patch, &catalog, &input);
        assert_sounds_like_knock(&patch, &[]);
        params::remove(&mut patch, &catalog, &name);
    }
    assert_eq!(patch, knock().0);
}

#[test]
fn cycles_and_wrong_types_are_refused_with_the_reason() {
    let (mut patch, catalog) = knock();
    let refusal = wires::check(&patch, &catalog, "hit", &input(&patch, "hiss", "gain")).unwrap_err();
    assert_eq!(refusal, "That would make a cycle: hiss > wood > hit > hiss.");
    let clip = nodes::add(&mut patch, catalog.registry.get("Capture").unwrap(), [0.0; 2]);
    assert!(wires::check(&patch, &catalog, &clip, &Input::output()).unwrap_err().contains("gives a clip"));
}

#[test]
fn deleting_heals_and_inserting_restores() {
    let (mut patch, catalog) = knock();
    nodes::delete(&mut patch, &catalog, &ids(&["wood", "hit"]), true);
    assert_eq!(patch.output, Value::Text("hiss".into()));
    let gain = nodes::add(&mut patch, catalog.registry.get("Gain").unwrap(), [0.0; 2]);
    wires::insert(&mut patch, &catalog, "hiss", &Input::output(), &gain).unwrap();
    assert_eq!(
        (&patch.output, &patch.nodes[&gain].fields["input"]),
        (&Value::Text(gain.clone()), &Value::Text("hiss".into()))
    );
}

#[test]
fn a_paste_is_wired_within_itself_and_draws_its_own_noise() {
    let (mut patch, catalog) = knock();
    nodes::rename(&mut patch, &catalog, "hiss", "air").unwrap();
    let part = clipboard::copy(&patch, &catalog, &ids(&["air", "wood", "hit"]));
    assert_eq!(
        clipboard::paste(&mut patch, &catalog, part.clone(), [0.0; 2]),
        ids(&["air2", "wood2", "hit2"])
    );
    assert_eq!(wires::into(&patch, &input(&patch, "wood2", "input")), ["air2"]);
    assert_eq!(
        (&patch.nodes["air2"].seed, &patch.nodes["wood2"].fields["frequency"]),
        (&None, &Value::Number(400.0))
    );
    let mut other = Patch::default();
    clipboard::paste(&mut other, &catalog, part, [0.0; 2]);
    assert!(other.params.contains_key("velocity"));
}

#[test]
fn mutation_spares_locks_zeros_and_wires() {
    let (patch, catalog) = knock();
    let locks = HashSet::from([Slot::new("wood", "q")]);
    let mutant = mutate::mutate(&patch, &catalog, &locks, 1.0, 3);
    let same = |node, label| {
        input(&patch, node, label).slot.get(&patch) == input(&patch, node, label).slot.get(&mutant)
    };
    assert!(same("wood", "q") && same("hit", "segment 1 to") && same("wood", "input"));
    assert!(!same("wood", "frequency") && !same("hit", "segment 1 time"));
    assert_eq!(mutate::mutate(&patch, &catalog, &locks, 0.0, 3), patch);
}

#[test]
fn no_two_nodes_or_frames_of_the_library_overlap_as_they_come_or_once_tidied() {
    let home = tempfile::tempdir().unwrap();
    for cue in crate::files::Home::open(Some(home.path().into())).unwrap().library {
        let document = crate::files::read(&cue.path).unwrap().0;
        let mut tab = Tab::new(&egui::Context::default(), &Registry::default(), cue.path, document, None);
        let held = |tab: &Tab| {
            let within =
                |frame| Vec::from_iter(tab.graph.within(crate::canvas::graph::frame_rect(frame)).cloned());
            Vec::from_iter(tab.patch.frames.iter().map(within))
        };
        let framed = held(&tab);
        for _ in 0..2 {
            let rects: Vec<_> = tab.graph.nodes.values().map(|node| node.rect).collect();
            assert!(
                rects.iter().enumerate().all(|(index, a)| rects[..index].iter().all(|b| !a.intersects(*b))),
                "{}",
                cue.name
            );
            tab.tidy();
        }
        let frames = Vec::from_iter(tab.patch.frames.iter().map(crate::canvas::graph::frame_rect));
        let are_apart =
            frames.iter().enumerate().all(|(index, a)| frames[..index].iter().all(|b| !a.intersects(*b)));
        assert!(are_apart && held(&tab) == framed, "{}", cue.name);
        tab.edit("Unframe", |patch, _| patch.frames.clear());
        tab.tidy();
        assert!(
            tab.graph.wires.iter().map(|wire| tab.graph.ends(wire)).all(|[from, to]| from.x < to.x),
            "{}",
            cue.name
        );
    }
}

fn apply(tab: &mut Tab, (action, a, b): (u8, usize, usize)) {
    let (id, inputs) =
        (tab.graph.nodes.keys()[a % tab.graph.nodes.len()].clone(), tab.catalog.all_inputs(&tab.patch));
    let (input, kinds) = (&inputs[b % inputs.len()], Vec::from_iter(tab.catalog.registry.iter()));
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
        9 => tab.add_frame(),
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
        let mut tab = Tab::new(&egui::Context::default(), &registry, "/a.ron".into(), Document::parse(KNOCK, "").unwrap(), None);
        let text = |tab: &Tab| tab.history.now().to_text(&registry);
        let mut states = vec![text(&tab)];
        for edit in edits {
            apply(&mut tab, edit);
            prop_assert_eq!(&Document::parse(&text(&tab), "").unwrap(), &**tab.history.now());
            let all = tab.catalog.all_inputs(&tab.patch);
            for (input, wire) in all.iter().flat_map(|input| wires::into(&tab.patch, input).into_iter().map(move |wire| (input, wire))) {
                prop_assert!(wire.starts_with('$') || wires::check(&tab.patch, &tab.catalog, wire, input).is_ok());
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
