//! No pick repeats from one play to the next.

use std::collections::HashSet;

use patchcue_graph::PickHistory;
use patchcue_nodes::Clip;
use patchcue_nodes::dsp::Random;
use patchcue_tests::*;

/// The output early in each of 600 unseeded plays.
fn outputs(rig: &Rig) -> Vec<u32> {
    let (mut voice, mut scratch) = rig.voice();
    let history = PickHistory::default();
    let play = |index| {
        voice.start(history.next_seed(voice.plan(), Random::new(index).bits()));
        rig.resume(&mut voice, &mut scratch, 0.001).left[20].round() as u32
    };
    (0..600).map(play).collect()
}

fn assert_avoids(picks: &[u32], avoid: usize) {
    for run in picks.windows(avoid + 1) {
        assert!(!run[..avoid].contains(&run[avoid]), "{run:?}");
    }
}

#[test]
fn a_sampler_uses_every_clip_and_none_twice_running() {
    let rig = Rig::nodes(
        r#""0": File(path: "0"), "1": File(path: "1"), "2": File(path: "2"),
        "out": Sampler(sources: ["0", "1", "2"])"#,
    );
    let rig =
        (0..3u8).fold(rig, |rig, n| rig.clip(&n.to_string(), Clip::new(48_000.0, &[n.into(); 999], None)));
    let picks = outputs(&rig);
    assert_avoids(&picks, 1);
    assert!((0..3).all(|clip| picks.iter().filter(|&&pick| pick == clip).count() > 150));
    assert!(picks.windows(3).filter(|run| run[0] == run[2]).count() > 60, "it only goes round");
}

#[test]
fn a_pick_avoids_as_many_plays_as_it_is_told_to() {
    for avoid in 0..=7 {
        let picks =
            outputs(&Rig::nodes(&format!(r#""out": Pick(values: [0, 1, 2, 3, 4, 5, 6], avoid: {avoid})"#)));
        assert_avoids(&picks, avoid.min(6));
        assert_eq!(HashSet::<&u32>::from_iter(&picks).len(), 7);
        assert!(picks.windows(avoid.min(6) + 2).any(|run| run.first() == run.last()), "it avoids more");
    }
}

/// One seed in sixteen million would do by chance.
#[test]
fn none_of_two_dozen_picks_in_subpatches_repeats() {
    let part = |bit: u32| format!(r#""{bit}": Subpatch(path: "{bit}.ron"),"#);
    let parts: String = (0..24).map(part).collect();
    let names: Vec<_> = (0..24).map(|bit| bit.to_string()).collect();
    let rig = Rig::nodes(&format!(r#"{parts} "out": Gain(input: {names:?})"#));
    let coin = |bit: u32| patch(&format!(r#""out": Pick(values: [0, {}])"#, 1 << (bit % 12)));
    let sums = outputs(&(0..24).fold(rig, |rig, bit| rig.file(&format!("{bit}.ron"), &coin(bit))));
    assert!(sums.windows(2).all(|pair| pair[0] + pair[1] == 2 * 4095), "{sums:?}");
}

#[test]
fn the_rest_of_the_sound_is_new_each_time_and_a_patch_with_no_picks_keeps_its_seeds() {
    let rig = Rig::nodes(r#""a": Pick(values: [0, 1]), "out": Gain(input: ["a", (min: 0, max: 900000)])"#);
    assert!(HashSet::<u32>::from_iter(outputs(&rig)).len() > 595);
    let plan = Rig::nodes(r#""out": Noise()"#).try_plan().unwrap();
    assert_eq!(PickHistory::default().next_seed(&plan, u64::MAX - 7), u64::MAX - 7);
}
