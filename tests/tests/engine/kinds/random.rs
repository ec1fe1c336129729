//! `Random`, `Pick` and `Wander`.

use patchcue_tests::*;

/// The values that a node holds between the ticks of a clock.
fn held(node: &str, seed: u64) -> Vec<f32> {
    let samples = Rig::nodes(&format!(r#""clock": Clock(rate: 4000), "out": {node}"#)).seed(seed).render(1.0);
    assert!(samples.chunks(12).all(|step| step.iter().all(|&value| value == step[0])));
    samples.into_iter().step_by(12).collect()
}

#[track_caller]
fn assert_uniform(values: &[f32], low: f32, parts: usize) {
    let count = |part| values.iter().filter(|&&value| (value - low).floor() == part as f32).count();
    let counts: Vec<_> = (0..parts).map(count).collect();
    assert_eq!(counts.iter().sum::<usize>(), values.len());
    assert!(counts.iter().all(|count| count.abs_diff(values.len() / parts) < 90), "{counts:?}");
}

#[test]
fn random_draws_uniformly_on_each_trigger() {
    let values = held(r#"Random(trigger: "clock", min: 2, max: 6)"#, 0);
    assert_uniform(&values, 2.0, 4);
    assert!(values.windows(2).all(|pair| pair[0] != pair[1]));
    let [first, second] = [0, 1].map(|seed| held("Random()", seed));
    assert!(first.iter().all(|&value| value == first[0]) && first[0] != second[0]);
}

#[test]
fn pick_avoids_exactly_its_latest_picks() {
    for (avoid, nearest_repeat) in [(0, 1), (1, 2), (3, 4), (99, 5)] {
        let values = held(&format!(r#"Pick(trigger: "clock", values: [0, 1, 2, 3, 4], avoid: {avoid})"#), 0);
        assert_uniform(&values, 0.0, 5);
        let repeats = |gap: &usize| values.windows(gap + 1).any(|run| run[0] == run[*gap]);
        assert_eq!((1..9).find(repeats), Some(nearest_repeat));
    }
    let rig = Rig::nodes(r#""out": Pick(values: [1, 2, 3])"#);
    let firsts: Vec<_> = (0..30).map(|seed| rig.clone().seed(seed).render(0.001)[0]).collect();
    assert!([1.0, 2.0, 3.0].iter().all(|value| firsts.contains(value)));
}

#[test]
fn wander_eases_between_the_values_that_it_would_step_through() {
    let rig =
        |smooth: f64| Rig::nodes(&format!(r#""out": Wander(rate: 100, min: 2, max: 6, smooth: {smooth})"#));
    let points: Vec<_> = rig(0.0).rate(8000).render(20.0).into_iter().skip(40).step_by(80).collect();
    assert_uniform(&points, 2.0, 4);
    for (smooth, rate) in [(1.0, 48_000), (0.25, 44_100)] {
        let expected = sampled(2.0, rate, |time| {
            let point = (time * 100.0) as usize;
            let part = (time * 100.0).fract();
            let glide = ((part - 1.0) / smooth + 1.0).max(0.0);
            f64::from(points[point])
                + f64::from(points[point + 1] - points[point]) * glide * glide * (3.0 - 2.0 * glide)
        });
        assert_close(&rig(smooth).rate(rate).render(2.0), &expected, -85.0, "wander");
        rig(smooth).assert_same_bits(0.2);
    }
}
