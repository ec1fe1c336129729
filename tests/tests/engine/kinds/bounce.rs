use patchcue_tests::*;

#[test]
fn it_follows_a_ball_that_is_dropped() {
    // From a metre, a ball lands at √(2gh), and leaves at 0.7 of that for 2v/g seconds.
    let gravity = 9.81f64;
    let first = (2.0 * gravity).sqrt();
    let flight = |speed: f64| 2.0 * 0.7 * speed / gravity;
    for rate in [8000, 48_000] {
        let nodes = format!(
            r#""ball": Bounce(time: {}, elasticity: 0.7, scatter: 0), "out": Moving(input: "ball")"#,
            flight(first)
        );
        let fired = firings(&Rig::nodes(&nodes).rate(rate).render(3.0));
        let mut speed = first;
        let mut seconds = 0.0;
        for &(frame, velocity) in &fired {
            assert!((frame as f64 - seconds * f64::from(rate)).abs() < 1.01, "{frame} at {rate} Hz");
            assert!((f64::from(velocity) - speed / first).abs() < 1e-5);
            seconds += flight(speed);
            speed *= 0.7;
        }
        // 0.7¹³ is under a hundredth.
        assert_eq!(fired.len(), 13);
    }
}

#[test]
fn a_soft_drop_is_over_sooner_and_a_new_one_takes_over() {
    let nodes = r#""out": Bounce(time: 0.2, elasticity: 0.5, scatter: 0, velocity: 0.5, trigger: "$hit")"#;
    let fired = firings(&Rig::steered(nodes).hit(0.1, 1.0).hit(0.35, 0.5).render(0.51));
    assert_eq!(fired, [(4800, 0.5), (14_400, 0.25), (16_800, 0.25), (21_600, 0.125), (24_000, 0.0625)]);
    Rig::nodes(r#""out": Bounce(time: 0.2, elasticity: 0.5, scatter: 0)"#).assert_ends_at(0.394);
}

#[test]
fn scatter_moves_the_later_contacts_and_keeps_their_mean_time() {
    let rig = Rig::nodes(r#""out": Bounce(time: 0.01, scatter: 1)"#);
    let plays = Vec::from_iter((0..200).map(|seed| firings(&rig.clone().seed(seed).render(0.02))));
    assert!(plays.iter().all(|play| play[0] == (0, 1.0) && play[1].1 <= 0.6));
    let gaps = Vec::from_iter(plays.iter().map(|play| play[1].0));
    assert!((gaps.iter().sum::<usize>() / 200).abs_diff(480) < 40);
    assert!(gaps.iter().any(|&gap| gap < 200) && gaps.iter().any(|&gap| gap > 760));
}
