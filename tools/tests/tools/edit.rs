//! Edits keep the sound, and refuse what the compiler would.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use indexmap::IndexSet;
use patchcue_graph::{Compiler, Patch, Scratch, Value, Voice};
use patchcue_nodes::Registry;
use patchcue_tools::edit::{
    NodeCatalog, NodeInput, Slot, clipboard, collapse, mutate, nodes, params, scaled, wires,
};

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
    let mut scratch = Scratch::new(&plan, patchcue_nodes::Level::new());
    let mut voice = Voice::new(plan);
    let mut samples = Vec::new();
    voice.start(7);
    while samples.len() < 9600 {
        samples.extend(voice.render(&mut scratch, 1.0, &[])[0].to_block().frames());
    }
    samples
}

fn render(text: &str) -> Vec<f32> {
    render_with(text, &[])
}

fn knock() -> (Patch, NodeCatalog) {
    (Patch::parse(KNOCK, "").unwrap(), NodeCatalog::default())
}

fn ids(ids: &[&str]) -> IndexSet<String> {
    ids.iter().map(|&id| id.into()).collect()
}

fn input(patch: &Patch, node: &str, label: &str) -> NodeInput {
    NodeCatalog::default().inputs(patch, node).into_iter().find(|input| input.label == label).unwrap()
}

fn assert_sounds_like_knock(patch: &Patch, files: &[(&str, String)]) {
    let before = render(KNOCK);
    let after = render_with(&patch.to_text(&Registry::default()), files);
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
    // Neither end of a feedback loop compiles alone.
    for kind in catalog.registry.iter().filter(|kind| kind.is_unvarying && !kind.name.starts_with("Feedback"))
    {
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
    let refusal = wires::check(&catalog.resolve(&patch), "hit", &input(&patch, "hiss", "gain")).unwrap_err();
    assert_eq!(
        refusal,
        "That would make a cycle: hiss > wood > hit > hiss. Use a FeedbackSend and a Feedback."
    );
    let clip = nodes::add(&mut patch, catalog.registry.get("Capture").unwrap(), [0.0; 2]);
    assert!(
        wires::check(&catalog.resolve(&patch), &clip, &NodeInput::output())
            .unwrap_err()
            .contains("gives a clip")
    );
}

#[test]
fn deleting_heals_and_inserting_restores() {
    let (mut patch, catalog) = knock();
    nodes::delete(&mut patch, &catalog, &ids(&["wood", "hit"]), true);
    assert_eq!(patch.output, Value::Text("hiss".into()));
    let gain = nodes::add(&mut patch, catalog.registry.get("Gain").unwrap(), [0.0; 2]);
    wires::insert(&mut patch, &catalog, "hiss", &NodeInput::output(), &gain).unwrap();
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
    assert_eq!(input(&patch, "wood2", "input").references(&patch), ["air2"]);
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
fn wires_are_followed_through_a_kind_that_is_unknown() {
    let mut patch = Patch::parse(&KNOCK.replace("Biquad", "Later"), "").unwrap();
    let catalog = NodeCatalog::default();
    let gain = input(&patch, "hiss", "gain");
    let refusal = wires::connect(&mut patch, &catalog, "hit", &gain, false).unwrap_err();
    assert_eq!(
        refusal,
        "That would make a cycle: hiss > wood > hit > hiss. Use a FeedbackSend and a Feedback."
    );
    wires::connect(&mut patch, &catalog, "wood", &NodeInput::output(), false).unwrap();
}

#[test]
fn a_subpatch_offers_the_defaults_that_the_compiler_gives_it() {
    let preset =
        |velocity| format!(r#"Preset(version: 1, parent: "knock.ron", params: {{"velocity": {velocity}}})"#);
    let text = r#"Patch(version: 1, output: [], nodes: {"a": Subpatch(path: "soft.ron"), "b": Subpatch(path: "over.ron")})"#;
    let files = [("x/knock.ron", KNOCK.to_owned()), ("x/soft.ron", preset(0.2)), ("x/over.ron", preset(5.0))];
    let files = HashMap::from(files.map(|(path, text)| (path.to_owned(), text)));
    let patch = Patch::parse(text, "").unwrap();
    let mut catalog = NodeCatalog::default();
    catalog.read_subpatches(&patch, "x/main.ron", &files);
    let default =
        |id| catalog.inputs(&patch, id).iter().find(|input| input.label == "velocity").unwrap().field.default;
    assert_eq!([default("a"), default("b")], [0.2, 0.7]);
}

const SIZED: &str = r#"Patch(version: 1, params: {"size": (default: 15, min: 10, max: 20)}, nodes: {
    "hiss": Noise(),
    "sway": Oscillator(frequency: 20),
    "soft": Gain(input: "sway", gain: 1),
    "wood": Biquad(input: "hiss", frequency: (by: "$size", min: 400, max: 1600), q: (by: "soft", min: 1, max: (by: "$size", min: 2, max: 6))),
    "out": Gain(input: "wood", gain: (by: "$size", min: (min: 0.2, max: 0.4), max: (min: 0.6, max: 1))),
}, output: "out")"#;

fn sized() -> (Patch, NodeCatalog) {
    (Patch::parse(SIZED, "").unwrap(), NodeCatalog::default())
}

#[track_caller]
fn assert_sounds_as_sized(patch: &Patch, files: &[(&str, String)]) {
    let before = render(SIZED);
    let after = render_with(&patch.to_text(&Registry::default()), files);
    assert!(before.iter().any(|sample| sample.abs() > 0.01));
    assert!(before.iter().zip(after).all(|(a, b)| (a - b).abs() < 1e-4));
}

#[test]
fn scaled_inputs_follow_renames_and_healed_wires() {
    let (mut patch, catalog) = sized();
    params::rename(&mut patch, &catalog, "size", "bulk").unwrap();
    nodes::rename(&mut patch, &catalog, "out", "last").unwrap();
    nodes::rename(&mut patch, &catalog, "soft", "gentle").unwrap();
    assert_sounds_as_sized(&patch, &[]);
    nodes::delete(&mut patch, &catalog, &ids(&["gentle"]), true);
    assert_sounds_as_sized(&patch, &[]);
    assert!(wires::connect(&mut patch, &catalog, "last", &input(&sized().0, "sway", "gain"), false).is_err());
}

#[test]
fn a_scaled_input_keeps_its_value_when_its_source_goes() {
    let (mut patch, catalog) = sized();
    params::remove(&mut patch, &catalog, "size");
    assert_eq!(patch.nodes["wood"].fields["frequency"], Value::Number(800.0));
    assert_eq!(patch.nodes["out"].fields["gain"], Value::Range { min: 0.4, max: 0.7 });
    assert_sounds_as_sized(&patch, &[]);
    nodes::delete(&mut patch, &catalog, &ids(&["soft"]), false);
    assert_eq!(patch.nodes["wood"].fields["q"], Value::Number(2.5));
}

#[test]
fn scaled_inputs_are_copied_and_collapsed_with_their_sources() {
    let (mut patch, catalog) = sized();
    assert!(clipboard::copy(&patch, &catalog, &ids(&["out"])).params.contains_key("size"));
    let part = collapse::collapse(&mut patch, &catalog, &ids(&["wood", "out"]), "part", "part.ron").unwrap();
    assert_sounds_as_sized(&patch, &[("part.ron", part.to_text(&catalog.registry))]);
}

#[test]
fn a_mutation_moves_both_ends_of_a_scaled_input_alike() {
    let (patch, catalog) = sized();
    let mutant = mutate::mutate(&patch, &catalog, &HashSet::new(), 1.0, 1);
    let [min, max] = input(&patch, "wood", "frequency").ends(&patch, 0).map(|end| end.nominal(&mutant));
    assert!(min != 400.0 && (max / min - 4.0).abs() < 0.05, "{min} to {max}");
}

#[test]
fn a_value_that_is_made_to_follow_a_parameter_stays_as_it_was_at_the_default() {
    let (mut patch, catalog) = sized();
    for (node, label, value) in [("wood", "frequency", 20_000.0), ("wood", "q", 3.0), ("out", "gain", 0.1)] {
        for default in [10.0, 12.0, 20.0] {
            patch.params["size"].default = default;
            let input = input(&patch, node, label);
            let field = input.field;
            input.set_terms(&mut patch, &catalog.registry, vec![Value::Number(value)]);
            scaled::scale_by(&mut patch, &catalog, &input, "$size", None);
            let Some(Value::Scaled(made)) = input.slot.get(&patch) else { panic!("{patch:?}") };
            let scaling = made.scaling(&patch.params, field.unit);
            let [min, max] = scaling.ends;
            assert!(field.min <= min && min < max && max <= field.max, "{made:?}");
            assert!((scaling.at(default) / value - 1.0).abs() < 0.002, "{made:?}");
        }
    }
}

#[test]
fn a_wire_is_added_to_a_scaled_input() {
    let (mut patch, catalog) = sized();
    let scaled = patch.nodes["wood"].fields["frequency"].clone();
    let frequency = input(&patch, "wood", "frequency");
    wires::connect(&mut patch, &catalog, "sway", &frequency, false).unwrap();
    assert_eq!(
        patch.nodes["wood"].fields["frequency"],
        Value::List(vec![scaled, Value::Text("sway".into())])
    );
}
