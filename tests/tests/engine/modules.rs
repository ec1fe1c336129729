//! A module, written and read back, is its text; and a damaged or lying one does no harm.

use std::collections::BTreeSet;
use std::pin::pin;
use std::sync::Arc;
use std::task::{Context, Poll, Waker};

use patchcue_graph::{Module, Plan, Planner, Report, Scratch, Voice, packed};
use patchcue_nodes::dsp::Random;
use patchcue_nodes::{Clip, Registry, Role};
use patchcue_tests::*;
use rayon::prelude::*;
use serde_json::json;

use crate::any_graph::any_graph;
use crate::recipes::{LIBRARY, cue};

fn bytes_of(rig: &Rig) -> Vec<u8> {
    rig.try_plan().unwrap().module().to_bytes()
}

fn plan_of(bytes: &[u8], rig: &Rig) -> Result<Plan, Report> {
    Planner::new(&Registry::default(), rig.rate).plan(Module::from_bytes(bytes, "a.cue")?, rig)
}

fn play(plan: Plan, rig: &Rig, seconds: f64) -> Take {
    let mut scratch = Scratch::new(&plan, rig.level);
    let mut voice = Voice::new(Arc::new(plan));
    without_allocating(|| voice.start(rig.seed));
    rig.resume(&mut voice, &mut scratch, seconds)
}

/// Whether it sounds. The module is compiled at another rate than it is played at.
fn assert_same_as_text(rig: &Rig, name: &str) -> bool {
    let plan = plan_of(&bytes_of(&rig.clone().rate(8000)), rig).unwrap();
    let from_text = rig.take(0.2);
    assert!(play(plan, rig, 0.2) == from_text, "{name}");
    peak(&from_text.left) > 0.0
}

#[test]
fn the_library_sounds_as_its_text() {
    let sounding = LIBRARY.par_iter().filter(|(name, _)| assert_same_as_text(&cue(name, "").seed(7), name));
    assert!(sounding.count() > LIBRARY.len() * 3 / 4);
}

#[test]
fn random_graphs_sound_as_their_text() {
    let registry = Registry::default();
    let heard_kinds = |seed| {
        let graph = any_graph(seed);
        let module = serde_json::to_value(&**graph.rig.try_plan().expect(&graph.text).module()).unwrap();
        let kinds = module["nodes"].as_array().unwrap().iter().filter_map(|node| {
            let kind = node["body"]["Node"]["kind"].as_u64()?;
            Some(module["kinds"][kind as usize]["name"].as_str()?.to_owned())
        });
        let sounds = assert_same_as_text(&graph.rig, &graph.text);
        Vec::from_iter(kinds.filter(|_| sounds))
    };
    let heard: BTreeSet<_> = (0..400).into_par_iter().flat_map_iter(heard_kinds).collect();
    let kinds = registry.iter().filter(|kind| !matches!(kind.role, Role::Subpatch | Role::Input));
    assert_eq!(heard, kinds.map(|kind| kind.name.to_owned()).collect());
}

#[test]
fn a_plan_takes_the_clips_of_another() {
    let rig = Rig::nodes(
        r#""file": File(path: "a.wav"), "again": File(path: "a.wav"), "hiss": Noise(),
        "take": Capture(input: "hiss", length: 0.1), "either": Morph(sources: ["file", "again", "take"], amount: 0.8),
        "out": Grains(source: "either")"#,
    )
    .clip("a.wav", Clip::new(48_000.0, &[0.25; 900], None));
    let first = rig.try_plan().unwrap();
    let registry = Registry::default();
    let with =
        |clips: &[Arc<Clip>]| Planner::new(&registry, 48_000).plan_with_clips(first.module().clone(), clips);

    let second = with(first.clips()).unwrap();
    assert_eq!(first.clips().len(), 2);
    assert!(first.clips().iter().zip(second.clips()).all(|(a, b)| Arc::ptr_eq(a, b)));
    assert_eq!(play(second, &rig, 0.2), rig.take(0.2));
    assert!(with(&first.clips()[..1]).unwrap_err().to_string().contains("needs 2 clips, and was given 1"));
}

#[test]
fn a_large_module_is_carried_in_pieces_and_planned_in_steps() {
    const NODES: usize = 500;
    let chain = (1..NODES).map(|node| format!(r#""n{node}": Biquad(input: "n{}"),"#, node - 1));
    let last = NODES - 1;
    let rig =
        Rig::nodes(&format!(r#""n0": Noise(), {} "out": Gain(input: "n{last}")"#, String::from_iter(chain)));
    let module = rig.try_plan().unwrap().module().clone();
    let pieces = Vec::from_iter(module.to_pieces());
    assert!(pieces.iter().all(|piece| piece.len() < module.to_bytes().len() / 4));
    let joined = pieces.iter().fold(None, |so_far, piece| Module::join(so_far, piece)).unwrap();
    assert_eq!(joined, *module);

    let registry = Registry::default();
    let planner = Planner::new(&registry, rig.rate);
    let mut planning = pin!(planner.plan_in_steps(joined, &[]));
    let mut polls = 0;
    let plan = loop {
        match planning.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
            Poll::Ready(plan) => break plan.unwrap(),
            Poll::Pending => polls += 1,
        }
    };
    assert!(polls > NODES);
    assert_eq!(play(plan, &rig, 0.05), rig.take(0.05));
}

#[test]
fn steps_keep_their_paths() {
    let rig = Rig::nodes(r#""motor": Subpatch(path: "motor.ron"), "out": Gain(input: ["motor", "motor"])"#)
        .file("motor.ron", &patch(r#""hiss": Noise(), "out": Biquad(input: "hiss")"#));
    let plan = plan_of(&bytes_of(&rig), &rig).unwrap();
    assert_eq!(Vec::from_iter(plan.step_paths()), ["motor..hiss", "motor..out", "out", "out"]);
}

#[test]
fn damage_and_other_releases_say_to_build_again() {
    let rig = Rig::nodes(r#""out": Oscillator()"#);
    let good = bytes_of(&rig);
    let refusal = |bytes: &[u8]| plan_of(bytes, &rig).unwrap_err().to_string();
    for at in 0..good.len() {
        let mut flipped = good.clone();
        flipped[at] ^= 1;
        assert!(refusal(&flipped).contains("build it again"));
        assert!(refusal(&good[..at]).contains("build it again"));
    }
    let mut newer = good.clone();
    newer["Patchcue ".len()] += 1;
    assert!(refusal(&newer).contains("another release"));
}

#[test]
fn each_lie_is_named() {
    let rig = Rig::new(
        r#"Patch(version: 1, params: {"c": (choices: ["a", "b"])}, output: "out", nodes: {
            "clip": File(path: "a.wav"), "hiss": Noise(), "out": Sampler(sources: ["clip"], gain: "hiss")})"#,
    )
    .clip("a.wav", Clip::new(48_000.0, &[0.25; 900], None));
    let honest = serde_json::to_value(&**rig.try_plan().unwrap().module()).unwrap();
    let registry = Registry::default();
    let field = |node: usize, kind: &str, name: &str| {
        format!("/nodes/{node}/body/Node/fields/{}", registry.get(kind).unwrap().field(name).unwrap().index)
    };
    let wire = |node: usize, output: usize| json!({"Wire": {"node": node, "output": output}});
    let gain = field(2, "Sampler", "gain") + "/Input";
    let deep_sum = Vec::from_iter([wire(1, 0)].into_iter().chain(vec![json!({"Sum": 1}); 70_000]));
    for (place, lie, said) in [
        (gain.clone(), json!([wire(2, 0)]), "no earlier node"),
        (gain.clone(), json!([wire(1, 1)]), "no output"),
        (gain.clone(), json!([{"Control": 1}]), "no parameter"),
        (gain.clone(), json!([{"Constant": 1e30}]), "out of range"),
        (gain.clone(), json!([{"Draw": {"min": 1, "max": 0, "key": 0}}]), "per-play range"),
        (gain.clone(), json!([]), "not one signal"),
        (gain.clone(), json!([wire(1, 0), {"Sum": 2}]), "lacks items"),
        (gain, json!(deep_sum), "over the limit"),
        (field(2, "Sampler", "trigger") + "/Input", json!([wire(1, 0)]), "wired to a trigger"),
        (field(2, "Sampler", "sources") + "/Inputs", json!([[wire(1, 0)]]), "no clip"),
        (field(2, "Sampler", "sources") + "/Inputs", json!([]), "wrong sort"),
        (field(1, "Noise", "color") + "/Number", json!(99), "choice is unknown"),
        ("/nodes/1/body/Node/fields".into(), json!([]), "number of fields"),
        ("/nodes/1/instance".into(), json!(1), "in no patch"),
        ("/nodes".into(), json!(vec![&honest["nodes"][1]; 4097]), "over the limit"),
        ("/instances/0/within".into(), json!([0, "self"]), "in no patch"),
        ("/kinds/0/shape".into(), json!(0), "has changed since it was built"),
        ("/kinds/0/name".into(), json!("Theremin"), "unknown kind `Theremin`"),
        ("/header/voices/limit".into(), json!(0), "`limit` is 0"),
        ("/header/params/c/max".into(), json!(5), "not those of its choices"),
    ] {
        let mut lying = honest.clone();
        *lying.pointer_mut(&place).expect(&place) = lie;
        let bytes = serde_json::from_value::<Module>(lying).unwrap().to_bytes();
        let error = plan_of(&bytes, &rig).expect_err(&place).to_string();
        assert!(error.contains(said) && error.contains("build it again"), "{place}: {error}");
    }
}

/// A mutant has a true checksum, so only the checks stand between it and the audio thread.
#[test]
fn mutants_are_refused_or_play_safely() {
    const MUTANTS: u64 = 60;
    let played_of = |seed| {
        let rig = any_graph(seed).rig.rate(8000);
        let good = bytes_of(&rig);
        let plays = |&mutant: &u64| {
            let random = Random::new(seed).fork(mutant);
            let mut bytes = good[..good.len() - 8].to_vec();
            for change in 0..=mutant % 3 {
                let bits = random.fork(change).bits();
                let at = (bits >> 16) as usize % bytes.len();
                bytes[at] =
                    [bits as u8, bits as u8 % 8, bytes[at] ^ (1 << (bits % 8))][(bits >> 8) as usize % 3];
            }
            bytes.extend(packed::checksum(&bytes));
            let Ok(plan) = plan_of(&bytes, &rig) else { return false };
            let take = play(plan, &rig, 0.15);
            assert!(take.left.iter().chain(&take.right).all(|sample| sample.is_finite()), "{seed}, {mutant}");
            true
        };
        (0..MUTANTS).filter(plays).count()
    };
    let played: usize = (0..100).into_par_iter().map(played_of).sum();
    assert!((600..5400).contains(&played), "{played} of 6000 played");
}
