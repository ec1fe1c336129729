use patchcue_graph::Action;
use patchcue_nodes::BLOCK;
use patchcue_tests::*;

#[test]
fn ticks_keep_time_at_every_rate_and_pitch() {
    for (rate, pitch) in [(8000, 1.0), (44_100, 1.0), (48_000, 2.0), (192_000, 0.25)] {
        for source in ["7", "\"block\""] {
            let rig = Rig::nodes(&format!(
                r#""block": Moving(input: 7), "ticks": Clock(rate: {source}), "out": Moving(input: "ticks")"#
            ));
            let frames = fired_frames(&rig.rate(rate).pitch_ratio(pitch).render(4.0));
            let interval = f64::from(rate) / 7.0 / f64::from(pitch);
            let expected: Vec<_> = (0..(28.0 * pitch) as u32)
                .map(|k| (f64::from(k) * interval - 1e-6).ceil() as usize)
                .collect();
            assert_eq!(frames, expected, "{rate} Hz at pitch {pitch}");
        }
    }
}

#[test]
fn a_rate_acts_at_once_even_from_zero() {
    let rig = Rig::steered(r#""out": Clock(rate: "$x")"#).set(0.1, 1.0).set(0.6, 0.0).set(1.0, 100.0);
    // Half an interval was left when it stopped.
    assert_eq!(fired_frames(&rig.render(1.02)), [4800, 48_240, 48_720]);
}

#[test]
fn a_rising_rate_ticks_where_its_integral_is_whole() {
    let rig = Rig::nodes(r#""up": Envelope(segments: [Line(to: 200, time: 1)]), "out": Clock(rate: "up")"#);
    let frames = fired_frames(&rig.render(0.999));
    assert_eq!(frames.len(), 100);
    for (k, &frame) in frames.iter().enumerate() {
        assert!((frame as f64 - 48_000.0 * (k as f64 / 100.0).sqrt()).abs() < 2.0, "tick {k} at {frame}");
    }
}

#[test]
fn a_counted_clock_ends_the_voice() {
    let rig = Rig::nodes(r#""out": Clock(rate: 10, count: 3, velocity: 0.5)"#);
    assert_eq!(firings(&rig.render(1.0)), [(0, 0.5), (4800, 0.5), (9600, 0.5)]);
    let burst = Rig::nodes(
        r#""clock": Clock(rate: 10, count: 3), "hiss": Noise(),
           "out": Envelope(input: "hiss", trigger: "clock", start: 1, segments: [Line(to: 0, time: 0.05)])"#,
    );
    burst.assert_ends_at(0.25);
    burst.at(0.01, Action::Release).assert_ends_at(0.25);
}

#[test]
fn a_stopped_clock_does_not_outlive_a_release() {
    Rig::steered(r#""out": Clock(rate: "$x", count: 3)"#).at(0.5, Action::Release).assert_ends_at(0.51);
    let fading =
        r#""fall": Envelope(start: 50, segments: [Line(to: 0, time: 0.3)]), "out": Clock(rate: "fall")"#;
    Rig::nodes(fading).assert_ends_at(0.3);
}

#[test]
fn a_trigger_restarts_it_with_its_velocity() {
    let rig =
        Rig::steered(r#""out": Clock(rate: 10, count: 2, trigger: "$hit")"#).hit(0.01, 1.0).hit(0.05, 0.25);
    assert_eq!(firings(&rig.render(1.0)), [(480, 1.0), (2400, 0.25), (7200, 0.25)]);
}

#[test]
fn jitter_delays_each_tick_within_its_own_interval() {
    let frames = fired_frames(&Rig::nodes(r#""out": Clock(rate: 100, jitter: 0.5)"#).render(10.0));
    let delays: Vec<_> = frames.iter().enumerate().map(|(k, &frame)| frame - k * 480).collect();
    assert_eq!((delays.len(), delays[0]), (1000, 0));
    assert!(delays.iter().all(|&delay| delay <= 240));
    assert!((delays.iter().sum::<usize>() as f64 / 1000.0 - 120.0).abs() < 8.0);
}

#[test]
fn a_virtual_voice_keeps_time_and_count() {
    let rig = Rig::nodes(r#""out": Clock(rate: 7000, count: 7000)"#);
    let (mut voice, mut scratch) = rig.voice();
    for _ in 0..10 {
        voice.skip(&mut scratch, 1.0, 16, &[]);
    }
    let rest = rig.resume(&mut voice, &mut scratch, 1.0).left;
    let whole = rig.render(1.1);
    // Ticks that fell in the last long frame come at once, as one.
    assert_eq!(fired_frames(&rest[1..]), fired_frames(&whole[160 * BLOCK + 1..]));
}
