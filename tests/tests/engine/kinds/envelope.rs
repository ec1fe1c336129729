use patchcue_graph::Action;
use patchcue_tests::*;

fn envelope(fields: &str) -> Rig {
    Rig::new(&format!(
        r#"Patch(version: 1, triggers: ["hit"], nodes: {{"out": Envelope({fields})}}, output: "out")"#
    ))
}

fn hit(velocity: f32) -> Action {
    Action::Trigger { trigger: 0, velocity }
}

#[test]
fn segments_follow_their_formulas_at_every_rate() {
    let rig = envelope(
        "segments: [Exp(to: 2, time: 0.0101), Hold(time: 0.02), Line(to: 0.5, time: 0.03), Exp(to: -1, time: 0.01),
        Line(to: -0.5, time: 0), Exp(to: 0, time: 0.05), Step(to: 1), Decay(to: 0.25, tau: 0.02)]",
    );
    let level = |t: f64| match t + 1e-9 {
        now if now < 0.0101 => 1e-4 * 2e4f64.powf(t / 0.0101),
        now if now < 0.0301 => 2.0,
        now if now < 0.0601 => 2.0 - 1.5 * (t - 0.0301) / 0.03,
        now if now < 0.0701 => 0.5 - 1.5 * (t - 0.0601) / 0.01,
        now if now < 0.1201 => -0.5 * 2e-4f64.powf((t - 0.0701) / 0.05),
        _ => 0.25 + Some(0.75 * f64::exp((0.1201 - t) / 0.02)).filter(|left| *left > 1e-4).unwrap_or(0.0),
    };
    for rate in [8000, 44_100, 48_000, 192_000] {
        let best = rig.clone().rate(rate).render(0.4);
        assert_close(&best, &sampled(0.4, rate, level), -105.0, &format!("{rate} Hz"));
        for rig in rig.clone().rate(rate).at_every_level() {
            assert!(rig.render(0.4) == best, "a control has the same bits at every level");
        }
    }
}

#[test]
fn a_long_sweep_builds_up_no_error() {
    let samples = envelope("start: 4000, segments: [Exp(to: 200, time: 60)]").render(60.0);
    assert_close(&samples, &sampled(60.0, 48_000, |t| 4000.0 * 0.05f64.powf(t / 60.0)), -120.0, "sweep");
}

#[test]
fn release_runs_from_the_present_level_on_its_frame() {
    let take = envelope("segments: [Line(to: 1, time: 0.1)], release: [Line(to: 0, time: 0.02)]")
        .at(0.0505, Action::Release)
        .take(0.2);
    let level = |t: f64| if t < 0.0505 { t / 0.1 } else { 0.505 * (1.0 - (t - 0.0505) / 0.02).max(0.0) };
    assert_close(&take.left, &sampled(0.2, 48_000, level), -110.0, "release");
    assert!((0.0705..0.075).contains(&take.ended.unwrap()));
}

#[test]
fn without_a_release_the_segments_go_on() {
    let rig = envelope("start: 1, segments: [Line(to: 0, time: 0.3)]");
    assert_eq!(rig.clone().at(0.1, Action::Release).take(0.4), rig.take(0.4));
}

#[test]
fn a_release_can_sound_after_the_envelope_has_closed() {
    let rig = envelope(
        "start: 1, segments: [Line(to: 0, time: 0.01)], release: [Step(to: 1), Line(to: 0, time: 0.01)]",
    );
    let take = rig.at(0.5, Action::Release).take(1.0);
    assert_eq!((take.left[23_999], take.left[24_000]), (0.0, 1.0));
    assert!(take.ended.unwrap() < 0.52);
}

#[test]
fn a_segment_reads_its_numbers_as_it_begins() {
    let rig = Rig::nodes(
        r#""ramp": Envelope(segments: [Line(to: 1, time: 1)]),
        "out": Envelope(segments: [Hold(time: 0.25), Line(to: "ramp", time: 0.25)])"#,
    );
    assert!((rig.render(0.8)[38_000] - 0.25).abs() < 1e-6);
}

#[test]
fn a_retrigger_goes_on_from_the_present_level() {
    let rig = envelope(r#"trigger: "$hit", segments: [Line(to: 1, time: 0.01), Line(to: 0, time: 0.1)]"#);
    let take = rig.at(0.02, hit(1.0)).at(0.08, hit(0.8)).at(0.5, Action::Release).take(0.6);
    let level = |t: f64| match t {
        ..0.02 => 0.0,
        ..0.03 => (t - 0.02) / 0.01,
        ..0.08 => 1.0 - (t - 0.03) / 0.1,
        ..0.09 => 0.5 + 0.3 * (t - 0.08) / 0.01,
        _ => 0.8 * (1.0 - (t - 0.09) / 0.1).max(0.0),
    };
    assert_close(&take.left, &sampled(0.6, 48_000, level), -110.0, "retriggered");
    assert!((0.49..0.51).contains(&take.ended.unwrap()), "it waits for triggers until the release");
}

#[test]
fn a_retrigger_glides_to_a_start_that_is_not_zero() {
    let samples = envelope(r#"trigger: "$hit", start: 1, segments: [Decay(to: 0, tau: 0.01)]"#)
        .at(0.01, hit(1.0))
        .at(0.05, hit(1.0))
        .render(0.1);
    assert!(largest_step(&samples) < 0.022);
    assert!((samples[2400 + 48] - 1.0).abs() < 1e-4);
}

#[test]
fn the_steepest_rise_stays_within_its_ends() {
    for frames in [17, 18, 33, 34, 36] {
        let time = f64::from(frames) / 48_000.0;
        let rig =
            Rig::nodes(&format!(r#""out": Envelope(start: 2e-38, segments: [Exp(to: 1e6, time: {time})])"#));
        let levels = rig.render(0.01);
        assert!(levels.iter().all(|level| (0.0..=1e6).contains(level)), "{frames} frames: {levels:?}");
    }
}

#[test]
fn stretch_multiplies_every_time() {
    let samples = Rig::nodes(
        r#""out": Envelope(segments: [Line(to: 1, time: 0.02), Hold(time: 0.01), Line(to: 0, time: 0.04)], stretch: 2.5)"#,
    )
    .render(0.2);
    let expected = sampled(0.2, 48_000, |t| (t / 0.05).min((0.175 - t) / 0.1).clamp(0.0, 1.0));
    assert_close(&samples, &expected, -80.0, "stretched");
}

#[test]
fn a_bend_follows_its_formula_and_arrives_on_time() {
    for bend in [-1.0, -0.3, 0.01, 0.6] {
        let rig = envelope(&format!("start: 0.2, segments: [Bend(to: 0.9, time: 0.05, bend: {bend})]"));
        let share = |part: f64| (1.0 - f64::exp(-10.0 * bend * part)) / (1.0 - f64::exp(-10.0 * bend));
        let level = |t: f64| 0.2 + 0.7 * share((t / 0.05).min(1.0));
        for rate in [8000, 48_000] {
            let rendered = rig.clone().rate(rate).render(0.1);
            assert_close(&rendered, &sampled(0.1, rate, level), -90.0, &format!("{bend} at {rate} Hz"));
        }
    }
}
