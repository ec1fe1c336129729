use std::f64::consts::TAU;

use patchcue_tests::*;

use super::{cue, falling, filtered_hiss, glide};

#[test]
fn the_blip_matches_its_recipe() {
    let expected = sampled(0.12, 48_000, |t| {
        let level = if t < 0.01 { glide(1e-4, 0.3, 0.01, t) } else { glide(0.3, 1e-4, 0.11, t - 0.01) };
        level * (TAU * 440.0 * t).sin()
    });
    assert_close(&cue("board/blip", "").render(0.12), &expected, -80.0, "blip");
}

#[test]
fn the_knock_matches_its_recipe_and_a_hard_one_is_louder_and_lower() {
    for (params, hertz, peak) in [("", 320.0, 0.4), (r#""velocity": 1"#, 260.0, 0.7)] {
        let expected = falling(&filtered_hiss(true, hertz, 3.0, 0.18), peak);
        assert_close(&cue("board/knock", params).render(0.18), &expected, -80.0, params);
    }
}

#[test]
fn the_knocks_of_a_die_come_closer_together_and_softer() {
    for seed in 0..8 {
        let samples = cue("board/dice", "").seed(seed).render(1.0);
        // Only the instant of a knock has sharp edges.
        let edges: Vec<_> = samples.chunks(96).map(largest_step).collect();
        let is_knock = |&n: &usize| edges[n] > 1e-3 && (n == 0 || edges[n] > 3.0 * edges[n - 1]);
        let mut knocks: Vec<_> = (0..edges.len() - 1).filter(is_knock).collect();
        knocks.dedup_by(|next, first| *next == *first + 1);
        assert_eq!(knocks.len(), 9, "{knocks:?}");
        let gaps: Vec<_> = knocks.windows(2).map(|pair| pair[1] - pair[0]).collect();
        assert!(gaps[0] > gaps[3] && gaps[3] > gaps[7] && gaps[0] > 2 * gaps[7], "{gaps:?}");
        let level = |knock: usize| rms(&samples[knocks[knock] * 96..][..960]);
        assert!(level(0) + level(1) > 2.0 * (level(7) + level(8)));
    }
}

#[test]
fn a_capture_rises_a_semitone_for_each_piece_of_lead() {
    for lead in [0, 5, 12] {
        let samples = cue("board/capture", &format!(r#""lead": {lead}"#)).render(0.3);
        let expected = 783.99 * f64::exp2(f64::from(lead) / 12.0);
        assert!((strongest_hertz(&samples[4800..], 48_000) - expected).abs() < 1.0, "{lead}");
    }
}

#[test]
fn a_ladder_goes_up_and_a_snake_goes_down() {
    let pitches = |name| {
        let samples = cue(name, "").render(0.5);
        [0, 19_200].map(|start| strongest_hertz(&samples[start..][..3600], 48_000))
    };
    let [bottom, top] = pitches("board/ladder");
    let [head, tail] = pitches("board/snake");
    assert!(top > 1.5 * bottom && head > 2.0 * tail, "{bottom} to {top}, {head} to {tail}");
}
