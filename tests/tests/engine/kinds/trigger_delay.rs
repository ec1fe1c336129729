use patchcue_tests::*;

#[test]
fn each_trigger_waits_the_time_that_it_read() {
    let rig = Rig::steered(r#""out": TriggerDelay(trigger: "$hit", time: "$x")"#);
    let rig = rig.hit(0.001, 1.0).set(0.01, 0.5).hit(0.02, 0.25).set(0.03, 0.1).hit(0.04, 0.5);
    assert_eq!(firings(&rig.render(1.0)), [(48, 1.0), (6720, 0.5), (24_960, 0.25)]);
}

#[test]
fn unwired_it_fires_once_and_ends() {
    for (rate, pitch, frame) in [(48_000, 1.0, 14_400), (8000, 1.0, 2400), (44_100, 2.0, 6615)] {
        let rig = Rig::nodes(r#""late": TriggerDelay(time: 0.3), "out": Moving(input: "late")"#)
            .rate(rate)
            .pitch_ratio(pitch);
        assert_eq!(firings(&rig.render(1.0)), [(frame, 1.0)]);
    }
    Rig::nodes(r#""out": TriggerDelay(time: 0.3)"#).assert_ends_at(0.3);
}

#[test]
fn many_wait_at_once_up_to_the_limit() {
    for (count, passed) in [(200, 200), (300, 256)] {
        let nodes = format!(
            r#""c": Clock(rate: 1000, count: {count}), "out": TriggerDelay(trigger: "c", time: 0.5)"#
        );
        let expected: Vec<_> = (0..passed).map(|k| 24_000 + 48 * k).collect();
        assert_eq!(fired_frames(&Rig::nodes(&nodes).render(1.0)), expected);
    }
}
