//! The cue library passes, and a fault that is planted in one of its patches is found at its node.

use std::path::Path;
use std::sync::Arc;

use patchcue::graph::{Compiler, Document, Node, Param, Patch, Value};
use patchcue::{Disk, Registry};
use patchcue_tools::check::{Checker, Finding};
use patchcue_tools::{Play, Progress, Recording, Source, find_patches};
use rayon::prelude::*;

use super::{brief, patch};

/// The kind of finding, and the node that is planted on `sound`. It steps at `TIME`.
const FAULTS: [(&str, &str); 8] = [
    ("Click", r#"Envelope(input: "sound", start: 1, segments: [Hold(time: TIME), Step(to: 0)])"#),
    ("Click", r#"Envelope(input: "sound", start: 1, segments: [Hold(time: TIME), Step(to: 0.4)])"#),
    ("Click", r#"Gain(input: "sound", gain: "$planted")"#),
    ("Clipping", r#"Gain(input: "sound", gain: 100)"#),
    ("DcOffset", r#"Gain(input: ["sound", 0.3], gain: 0.5)"#),
    ("Silence", r#"Gain(input: "sound", gain: 0)"#),
    ("DeadParam", r#"Biquad(input: "sound", frequency: 20000, boost: "$planted")"#),
    ("Unused", r#"Gain(input: "sound")"#),
];

fn library() -> Vec<Source> {
    find_patches(Path::new("../patches")).unwrap()
}

#[test]
fn the_library_passes_with_few_allowances() {
    let sources = library();
    let findings = Checker::new(&Registry::default()).check_all(&sources, &Progress::default()).unwrap();
    assert!(findings.is_empty(), "{}", Vec::from_iter(findings.iter().map(Finding::to_string)).join("\n"));
    let allowances =
        |source: &Source| std::fs::read_to_string(&source.path).unwrap().matches("allow:").count();
    assert!(sources.iter().map(allowances).sum::<usize>() * 10 <= sources.len());
}

#[test]
fn a_fault_planted_in_each_patch_is_found_at_its_node() {
    assert_all_found(|patch, fault| patch % FAULTS.len() == fault);
}

#[test]
#[ignore = "takes a minute"]
fn every_fault_planted_in_every_patch_is_found_at_its_node() {
    assert_all_found(|_, _| true);
}

fn assert_all_found(is_planted: impl Fn(usize, usize) -> bool) {
    let registry = Registry::default();
    let sources = library();
    let pairs = (0..sources.len()).flat_map(|patch| (0..FAULTS.len()).map(move |fault| (patch, fault)));
    let pairs = Vec::from_iter(pairs.filter(|&(patch, fault)| is_planted(patch, fault)));
    let attempt = |&(index, fault): &(usize, usize)| {
        let (path, (kind, node)) = (&sources[index].path, FAULTS[fault]);
        let (document, id) = plant(path, kind, node)?;
        let found =
            brief(&Checker::new(&registry).check_document(&document, path, &Progress::default()).unwrap());
        Some(
            (!found.contains(&format!("{kind} {id}")))
                .then(|| format!("{path}: {id}: {node} gave {found:?}")),
        )
    };
    let outcomes: Vec<Option<String>> = pairs.par_iter().filter_map(attempt).collect();
    let missed = Vec::from_iter(outcomes.iter().flatten().cloned());
    println!("planted {}, missed {}", outcomes.len(), missed.len());
    assert!(outcomes.len() * 4 > pairs.len() * 3 && missed.is_empty(), "{}", missed.join("\n"));
}

/// Puts `node` after the loudest of the layers that the output sums or its one node reads, and gives its id.
/// Presets, effects, and patches that wait for a trigger get none.
fn plant(path: &str, kind: &str, node: &str) -> Option<(Document, String)> {
    let Document::Patch(mut own) = Document::parse(&std::fs::read_to_string(path).unwrap(), path).unwrap()
    else {
        return None;
    };
    let last = wires(&own.output).pop().filter(|_| own.nodes.values().all(|node| node.kind != "Input"))?;
    let mut layers = wires(&own.output);
    if layers.len() == 1 {
        layers = own.nodes[&last].fields.get("input").map_or(Vec::new(), wires);
    }
    layers.retain(|wire| own.nodes.contains_key(wire));
    layers.extend(layers.is_empty().then_some(last));
    let heard = layers.into_iter().map(|id| (loudest_moment(&own, path, &id), id));
    let ((_, time), id) =
        heard.max_by(|a, b| a.0.0.total_cmp(&b.0.0)).filter(|((power, _), _)| *power > 0.0)?;

    let text = patch("", &[&format!(r#""out": {}"#, node.replace("TIME", &time.to_string()))]);
    let mut planted = Patch::parse(&text, "").unwrap().nodes.swap_remove("out").unwrap();
    if node.contains("$planted") {
        own.params.insert("planted".into(), Param { default: 1.0, smooth: 0.0, ..Param::default() });
    }
    if kind == "Unused" {
        planted.fields.insert("input".into(), Value::Text(id));
        own.nodes.insert("planted".into(), planted);
        return Some((Document::Patch(own), "planted".into()));
    }
    let mut sound = own.nodes.insert(id.clone(), planted).unwrap();
    sound.seed.get_or_insert(id.clone());
    assert!(own.nodes.insert("the sound".into(), sound).is_none());
    rename(own.nodes[&id].fields.get_mut("input").unwrap());
    Some((Document::Patch(own), id))
}

fn rename(value: &mut Value) {
    match value {
        Value::Text(wire) => *wire = "the sound".into(),
        Value::List(items) => items.iter_mut().for_each(rename),
        _ => {}
    }
}

fn wires(value: &Value) -> Vec<String> {
    match value {
        Value::Text(wire) => vec![wire.clone()],
        Value::List(items) => items.iter().flat_map(wires).collect(),
        _ => Vec::new(),
    }
}

/// The power and the time of the moment at which most of a node is heard, both before and after.
fn loudest_moment(patch: &Patch, path: &str, id: &str) -> (f32, f32) {
    const SPAN: usize = 480;
    let render = |patch: Patch| {
        let plan = Compiler::new(&Registry::default(), &Disk, 48_000)
            .compile(&Document::Patch(Box::new(patch)), path);
        let heard =
            Recording::render(&Arc::new(plan.unwrap()), &Play::default(), 1.9, &Progress::default()).unwrap();
        Vec::from_iter(heard.channel(0).chain(std::iter::repeat(0.0)).take(190 * SPAN))
    };
    let mut muted = patch.clone();
    muted.nodes[id] = Node { kind: "Gain".into(), ..Node::default() };
    let part =
        Vec::from_iter(render(patch.clone()).iter().zip(render(muted)).map(|(whole, rest)| whole - rest));
    let alone = render(Patch { output: Value::Text(id.into()), ..patch.clone() });
    let power = |samples: &[f32], at: usize| samples[at * SPAN..][..SPAN].iter().map(|x| x * x).sum::<f32>();
    // An echo of it does not count.
    let heard = |at: usize| power(&part, at).min(100.0 * power(&alone, at));
    (1..190)
        .map(|at| (heard(at - 1).min(heard(at)), at as f32 / 100.0))
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .unwrap()
}
