//! The resolved graph: what tools see of a patch, right or wrong.

use std::collections::HashMap;

use patchcue_graph::{Entry, Resolved};
use patchcue_nodes::{PortType, Registry};

const PART: &str = r#"Patch(version: 1, params: {"size": (default: 0.5, min: 0, max: 1)}, output: "out", nodes: {
    "in": Input(),
    "out": Gain(input: "in", gain: "$size"),
})"#;

fn resolve(files: &[(&str, &str)]) -> Resolved {
    let files = HashMap::from_iter(files.iter().map(|(path, text)| (path.to_string(), text.to_string())));
    Resolved::load(&Registry::default(), &files, "main.ron")
}

fn site(graph: &Resolved, path: &str) -> usize {
    (0..graph.sites().len()).find(|&site| graph.path(site) == path).expect(path)
}

/// The paths of the wires into a site.
fn sources(graph: &Resolved, path: &str) -> Vec<String> {
    let wires = graph.sites()[site(graph, path)].inlets.iter().flat_map(|inlet| &*inlet.wires);
    wires.map(|&wire| graph.wire_path(wire)).collect()
}

#[test]
fn subpatches_are_expanded_with_presets_paths_and_lines() {
    let main = r#"Patch(version: 1, output: "fx", nodes: {
        "hiss": Noise(),
        "sides": Split(input: "hiss"),
        "fx": Subpatch(path: "big.ron", input: "sides.right", params: {"size": [0.1, "hiss"]}),
    })"#;
    let big = r#"Preset(version: 1, parent: "part.ron", params: {"size": 0.9})"#;
    let graph = resolve(&[("main.ron", main), ("big.ron", big), ("part.ron", PART)]);
    assert_eq!(graph.faults().diagnostics, []);

    let fx = &graph.sites()[site(&graph, "fx")];
    assert_eq!(fx.subpatch().unwrap().params()["size"].default, 0.9);
    let given = fx.inlets.iter().find(|inlet| inlet.entry == Entry::Param("size".into())).unwrap();
    assert_eq!(given.constant, 0.1);
    assert_eq!(sources(&graph, "fx"), ["sides.right", "hiss", "fx..out"]);
    assert_eq!(sources(&graph, "fx..out"), ["fx..in", "fx..$size"]);
    assert_eq!(sources(&graph, "fx..in"), ["sides.right"]);
    assert_eq!(sources(&graph, "fx..$size"), ["hiss"]);

    let inner = site(&graph, "fx..out");
    assert_eq!(&*graph.sites()[inner].file, "part.ron");
    assert_eq!(graph.lines()[inner], Some(3));
    assert_eq!(graph.lines()[site(&graph, "fx")], Some(4));
    let way = ["hiss", "sides"].map(|id| site(&graph, id));
    assert_eq!(graph.route(way[0], way[1]).unwrap(), way);
    assert_eq!(graph.route(way[1], way[0]), None);
}

#[test]
fn a_patch_full_of_faults_still_has_a_graph() {
    let main = r#"Patch(version: 1, triggers: ["hit"], output: "a", nodes: {
        "a": Gain(input: ["b", "gone"], gain: "clip"),
        "b": Gain(input: "a", gain: "$hit"),
        "clip": File(path: "missing.wav"),
        "odd": Theremin(),
        "fx": Subpatch(path: "missing.ron", params: {"size": "b"}),
    })"#;
    let graph = resolve(&[("main.ron", main)]);
    let lines = Vec::from_iter(graph.faults().diagnostics.iter().map(|fault| fault.line.unwrap()));
    assert_eq!(lines, [2, 2, 5, 6, 2]);
    assert_eq!(sources(&graph, "a"), ["b", "clip"]);
    assert_eq!(sources(&graph, "fx"), ["b"]);
    assert_eq!(graph.wire("clip").unwrap().carries, PortType::Clip);
    assert_eq!(graph.wire("$hit").unwrap().carries, PortType::Trigger);
    assert_eq!(graph.wire("gone"), None);
    assert!(graph.files().any(|path| path == "missing.ron"));
}

#[test]
fn a_value_that_a_preset_may_not_give_is_left_out() {
    let main = r#"Preset(version: 1, parent: "part.ron", params: {"size": 3})"#;
    let graph = resolve(&[("main.ron", main), ("part.ron", PART)]);
    assert_eq!(graph.root().params()["size"].default, 0.5);
    assert!(graph.faults().to_string().contains("outside the parameter's range"));

    let orphan = resolve(&[("main.ron", main)]);
    assert!(orphan.root().patch().nodes.is_empty());
    assert_eq!(orphan.upstream(Resolved::OUTPUT, |_, _| true), [true]);
    assert_eq!(orphan.faults().diagnostics.len(), 1);
}
