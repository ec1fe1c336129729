use patchcue_tests::*;

#[test]
fn gaps_are_exponential_and_velocities_uniform() {
    let fired =
        firings(&Rig::nodes(r#""out": Impulses(rate: 500, velocity: 0.8, scatter: 0.5)"#).render(20.0));
    let count = fired.len() as f64;
    assert!((count - 10_000.0).abs() < 300.0, "{count} impulses");
    for means in [0.25, 1.0, 3.0] {
        let longer = fired.windows(2).filter(|pair| (pair[1].0 - pair[0].0) as f64 > 96.0 * means).count();
        assert!((longer as f64 / count - f64::exp(-means)).abs() < 0.015, "gaps over {means} means");
    }
    assert!(fired.iter().all(|firing| (0.4..=0.8).contains(&firing.1)));
    let soft = fired.iter().filter(|firing| firing.1 < 0.5).count();
    assert!((soft as f64 / count - 0.25).abs() < 0.015);
}

#[test]
fn a_seed_gives_the_same_times_at_every_rate() {
    let rig = Rig::nodes(r#""drops": Impulses(rate: 30), "out": Moving(input: "drops")"#);
    let [slow, fast] = [8000, 96_000].map(|rate| firings(&rig.clone().rate(rate).render(2.0)));
    assert_eq!(slow.len(), fast.len());
    assert!(
        slow.iter().zip(&fast).all(|(slow, fast)| (slow.0 * 12).abs_diff(fast.0) <= 24 && slow.1 == fast.1)
    );
    assert_ne!(firings(&rig.seed(1).rate(8000).render(2.0)), slow);
}

#[test]
fn it_follows_its_rate_and_ends_with_it() {
    let fired = fired_frames(&Rig::steered(r#""out": Impulses(rate: "$x")"#).set(0.5, 5000.0).render(0.6));
    assert!((24_000..24_100).contains(&fired[0]) && fired.len().abs_diff(500) < 70);
    Rig::nodes(
        r#""fall": Envelope(start: 900, segments: [Line(to: 0, time: 0.2)]), "out": Impulses(rate: "fall")"#,
    )
    .assert_ends_at(0.2);
}
