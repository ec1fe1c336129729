use patchcue_graph::Action;
use patchcue_tests::*;

fn pluck(fields: &str) -> Rig {
    Rig::nodes(&format!(r#""out": Pluck({fields})"#))
}

#[test]
fn the_pitch_is_within_a_fifth_of_a_cent_at_every_rate() {
    for rate in [8000, 44_100, 192_000] {
        for (hertz, ratio) in [(41.2, 1.0), (196.0, 1.0), (440.0, 1.37), (3520.0, 1.0)] {
            let rig = pluck(&format!("frequency: {hertz}, decay: 8, stiffness: 0.7, position: 0.5"));
            let found = strongest_hertz(&rig.rate(rate).pitch_ratio(ratio).render(1.0), rate);
            let cents = 1200.0 * (found / hertz / f64::from(ratio)).log2();
            assert!(cents.abs() < 0.2, "{hertz} Hz at {rate} Hz is {cents} cents out");
        }
    }
}

#[test]
fn the_fundamental_takes_its_decay_and_the_highs_go_first() {
    for rate in [8000, 192_000] {
        let take = pluck("decay: 0.8, stiffness: 0").rate(rate).take(2.0);
        let (before, after) = take.left[..rate as usize / 5].split_at(rate as usize / 10);
        let fall = |hertz| db(amplitude_at(before, rate, hertz) / amplitude_at(after, rate, hertz));
        assert!((fall(220.0) - 7.5).abs() < 0.05, "{}", fall(220.0));
        assert!(fall(1760.0) > 2.0 * fall(220.0));
        assert!((0.8..1.0).contains(&take.ended.unwrap()), "{:?}", take.ended);
    }
}

#[test]
fn partials_with_a_node_where_it_is_plucked_are_missing() {
    let samples = pluck("position: 0.25, stiffness: 0").render(0.2);
    let partial = |n: f64| db(amplitude_at(&samples, 48_000, 220.0 * n));
    assert!(partial(3.0) - partial(4.0) > 60.0 && partial(7.0) - partial(8.0) > 60.0);
}

#[test]
fn a_stiff_string_has_stretched_partials() {
    let samples = pluck("frequency: 100, stiffness: 1, damping: 0").render(0.5);
    let eighth = 800.0 * f64::sqrt((1.0 + 0.01 * 64.0) / 1.01);
    assert!(db(amplitude_at(&samples, 48_000, eighth) / amplitude_at(&samples, 48_000, 800.0)) > 30.0);
}

#[test]
fn a_new_pluck_takes_over_without_a_click() {
    let text = patch(r#""out": Pluck(hardness: 0, trigger: "$hit")"#);
    let hit = Action::Trigger { trigger: 0, velocity: 1.0 };
    let once = Rig::new(&text.replace("nodes:", r#"triggers: ["hit"], nodes:"#)).at(0.0, hit);
    let first = once.render(0.1);
    let twice = once.at(0.051, hit).render(0.151);
    assert!(first[2448].abs() > 0.1 && largest_step(&twice) < 1.2 * largest_step(&first));
    assert_close(&twice[2448 + 200..], &first[200..], -80.0, "the second pluck");
}
