use std::f64::consts::TAU;

use patchcue_graph::Action;
use patchcue_nodes::{BLOCK, Clip};
use patchcue_tests::*;

const HIT: Action = Action::Trigger { trigger: 0, velocity: 1.0 };

fn samples(rate: u32, seconds: f64, wave: impl FnMut(f64) -> f64) -> Vec<f32> {
    sampled(seconds, rate, wave).iter().map(|&x| x as f32).collect()
}

fn clip(rate: u32, seconds: f64, wave: impl FnMut(f64) -> f64) -> Clip {
    Clip::new(rate as f32, &samples(rate, seconds, wave), None)
}

fn sampler(fields: &str, clips: impl IntoIterator<Item = Clip>) -> Rig {
    let clips: Vec<_> = clips.into_iter().collect();
    let files: String = (0..clips.len()).map(|n| format!(r#""{n}": File(path: "{n}.wav"), "#)).collect();
    let sources: Vec<_> = (0..clips.len()).map(|n| n.to_string()).collect();
    let text = patch(&format!(r#"{files} "out": Sampler(sources: {sources:?}, {fields})"#));
    let rig = Rig::new(&text.replace("nodes:", r#"triggers: ["hit"], nodes:"#));
    clips.into_iter().enumerate().fold(rig, |rig, (n, clip)| rig.clip(&format!("{n}.wav"), clip))
}

#[test]
fn at_its_own_rate_a_stereo_clip_comes_out_as_it_went_in() {
    let [left, right] = [900.0, 23_000.0].map(|hertz| samples(48_000, 0.1, |t| (TAU * hertz * t).cos()));
    let take = sampler("", [Clip::new(48_000.0, &left, Some(&right))]).take(0.2);
    assert_close(&take.left[..4600], &left[..4600], -120.0, "left");
    assert_close(&take.right[..4600], &right[..4600], -120.0, "right");
    assert!(largest_step(&take.left[4600..]) < 0.12 && (0.099..0.106).contains(&take.ended.unwrap()));
}

#[test]
fn pitch_and_start_are_right_at_every_rate() {
    let wave = |t: f64| (TAU * (100.0 * t + 200.0 * t * t)).sin();
    for rate in [8000, 48_000, 192_000] {
        for semitones in [0.0, -19.0, 7.0, 26.0] {
            let rig = sampler(&format!("pitch: {semitones}, start: 0.25"), [clip(44_100, 1.0, wave)]);
            let expected = sampled(0.1, rate, |t| {
                wave(0.25 + t * f64::exp2(semitones / 12.0)) * (TAU / 4.0 * (t / 0.003).min(1.0)).sin()
            });
            assert_close(&rig.rate(rate).render(0.1), &expected, -70.0, &format!("{semitones} at {rate} Hz"));
        }
    }
}

#[test]
fn aliases_stay_70_db_down_and_the_band_is_flat_to_12_khz() {
    for semitones in [-24.0, -5.0, 0.0, 1.6, 7.0, 11.9, 12.1, 13.0, 19.0, 24.1, 31.0] {
        for hertz in (1..20).map(|n| f64::from(n) * 1013.0) {
            let source = clip(48_000, 1.0, |t| (TAU * hertz * t).sin());
            let out = sampler(&format!("pitch: {semitones}"), [source]).render(0.11).split_off(480);
            let wanted = hertz * f64::exp2(semitones / 12.0);
            let what = format!("{hertz} Hz by {semitones}");
            let bins = spectrum(&out).into_iter().take(2000).enumerate();
            let strays = bins.filter(|(bin, _)| (*bin as f64 * 10.0 - wanted).abs() > 60.0);
            let worst = db(strays.map(|(_, amplitude)| amplitude).fold(0.0, f64::max));
            assert!(worst < -70.0, "{what}: {worst} dB");
            assert!(wanted > 12_000.0 || db(amplitude_at(&out, 48_000, wanted)).abs() < 0.1, "{what}");
        }
    }
}

#[test]
fn the_attack_does_not_wrap_round_to_the_end() {
    for semitones in [3, 20, 30] {
        let source = clip(48_000, 0.5, |t| f64::exp(-t / 0.005));
        let out = sampler(&format!("pitch: {semitones}"), [source]).render(0.5);
        assert!(peak(&out[3000..]) < 0.005, "{semitones}: {}", peak(&out[3000..]));
    }
}

#[test]
fn a_clip_that_loops_already_has_no_seam() {
    for (seconds, semitones) in [(0.05, 0.0), (0.05, -7.0), (0.001, 5.0)] {
        let source = clip(48_000, seconds, |t| (TAU * 1000.0 * t).cos());
        let out = sampler(&format!("mode: Loop, crossfade: 0, pitch: {semitones}"), [source]).render(0.5);
        let expected = sampled(0.5, 48_000, |t| (TAU * 1000.0 * t * f64::exp2(semitones / 12.0)).cos());
        assert_close(&out, &expected, -65.0, &format!("{seconds} s by {semitones}"));
    }
}

#[test]
fn a_loop_crossfades_with_constant_power_until_it_is_released() {
    let wave = |t: f64| (TAU * 217.0 * t).sin();
    let rig =
        sampler("mode: Loop, loop_start: 0.2, loop_end: 0.6, crossfade: 0.1", [clip(44_100, 1.0, wave)]);
    let expected = sampled(1.5, 48_000, |t| {
        let into = (t - 0.5).rem_euclid(0.3);
        let (rise, fall) = (TAU / 4.0 * (into / 0.1).min(1.0)).sin_cos();
        if t < 0.5 { wave(t) } else { rise * wave(0.2 + into) + fall * wave(0.5 + into) }
    });
    let take = rig.clone().at(1.5, Action::Release).take(2.0);
    assert_close(&take.left[..72_000], &expected, -70.0, "the loop");
    assert!((1.5..1.53).contains(&take.ended.unwrap()));

    let (mut voice, mut scratch) = rig.voice();
    (0..13).for_each(|_| voice.skip(&mut scratch, 1.0, 16, &[]));
    let resumed = rig.resume(&mut voice, &mut scratch, 0.1).left;
    assert_close(&resumed, &expected[13 * 16 * BLOCK..][..4800], -70.0, "after being virtual");
}

#[test]
fn triggers_pick_every_clip_and_never_one_twice_running() {
    let clips = [1.0, 2.0, 3.0].map(|level| clip(48_000, 0.1, move |_| level));
    let rig = (0..60).fold(sampler(r#"trigger: "$hit""#, clips), |rig, n| rig.at(f64::from(n) * 0.01, HIT));
    let picks: Vec<_> = rig.render(0.6).iter().skip(400).step_by(480).map(|x| x.round() as u8).collect();
    assert!(picks.windows(2).all(|pair| pair[0] != pair[1]), "{picks:?}");
    assert!((1..=3).all(|clip| picks.iter().filter(|&&pick| pick == clip).count() > 12), "{picks:?}");
    assert!(picks.windows(3).any(|run| run[0] == run[2]), "it only goes round");
}

#[test]
fn a_retrigger_lands_on_its_frame_without_a_click() {
    let rig = sampler(r#"trigger: "$hit""#, [clip(48_000, 0.5, |t| (TAU * 100.0 * t).sin())]);
    let out = rig.at(0.0, HIT).at(0.0525, HIT).render(0.1525);
    assert!(out[2519] > 0.99 && largest_step(&out) < 0.025);
    assert_close(
        &out[2520 + 150..],
        &sampled(0.1, 48_000, |t| (TAU * 100.0 * t).sin())[150..],
        -80.0,
        "again",
    );
}

#[test]
fn a_clip_with_loop_points_plays_its_intro_once_and_then_exactly_its_loop() {
    let ramp: Vec<f32> = (0..3000u16).map(f32::from).collect();
    let looped = || [Clip::new(48_000.0, &ramp, None).with_loop(700..1901)];
    let expected: Vec<_> =
        ramp[..700].iter().chain(ramp[700..1901].iter().cycle()).take(9600).copied().collect();
    assert_close(&sampler("mode: Loop", looped()).render(0.2), &expected, -110.0, "its own loop");
    assert_close(&sampler("", looped()).render(0.05), &ramp[..2400], -110.0, "played once");
    let moved = sampler("mode: Loop, loop_start: 0.5, crossfade: 0", looped()).render(0.1);
    assert_close(&moved[3000..4500], &ramp[1500..], -110.0, "a loop that the patch gives");
}

#[test]
fn its_own_loop_has_no_seam_at_any_pitch_whatever_lies_around_it() {
    // One period is 63 samples. The intro ends in another tone, and the clip goes on in a third.
    for periods in [1, 101] {
        let frames = 4000..4000 + 63 * periods;
        let sample = |n: usize| {
            (TAU * (n as f64 - 4000.0) / if frames.contains(&n) { 63.0 } else { 17.0 }).cos() as f32
        };
        let source: Vec<f32> = (0..frames.end + 300).map(sample).collect();
        for semitones in [0.0, -7.0, 5.0, 19.0, 38.0] {
            let looped = Clip::new(44_100.0, &source, None).with_loop(frames.clone());
            let out = sampler(&format!("mode: Loop, pitch: {semitones}"), [looped]).render(1.0);
            let speed = 44_100.0 * f64::exp2(semitones / 12.0);
            let expected = sampled(1.0, 48_000, |t| (TAU * (t * speed - 4000.0) / 63.0).cos());
            let out = &out[9600..];
            let expected = &expected[9600..];
            let errors: Vec<_> = out.iter().zip(expected).map(|(&x, y)| x - *y as f32).collect();
            assert!(db(peak(&errors)) < -65.0, "{periods} by {semitones}: {} dB", db(peak(&errors)));
        }
    }
}

#[test]
fn a_moving_pitch_is_followed_on_every_frame() {
    let sweep: fn(f64) -> f64 = |t| 48.0 * t;
    for (node, semitones) in [
        ("Envelope(segments: [Line(to: 24, time: 0.5)])", sweep),
        ("Oscillator(frequency: 6)", |t| (TAU * 6.0 * t).sin()),
        ("Oscillator(frequency: 90, gain: 7)", |t| 7.0 * (TAU * 90.0 * t).sin()),
    ] {
        let nodes =
            format!(r#""p": {node}, "a": File(path: "a"), "out": Sampler(sources: ["a"], pitch: "p")"#);
        let rig = Rig::nodes(&nodes).clip("a", clip(48_000, 2.0, |t| (TAU * 1000.0 * t).sin()));
        let mut turns = 0.0;
        let expected = sampled(0.5, 48_000, |t| {
            let value = f64::sin(TAU * turns);
            turns += 1000.0 * f64::exp2(semitones(t) / 12.0) / 48_000.0;
            value
        });
        assert_close(&rig.render(0.5)[99..], &expected[99..], -70.0, node);
    }
}

#[test]
fn dense_triggers_all_sound_at_every_rate() {
    // Each trigger plays a bump of 2 ms, of which the next trigger fades the second half.
    let bump = |t: f64| if (0.0..0.002).contains(&t) { (TAU * 250.0 * t).sin().powi(4) } else { 0.0 };
    let expected = |t: f64| bump(t) + bump(t + 0.001) * (TAU / 4.0 * t / 0.003).cos();
    for rate in [8000, 48_000, 96_000] {
        let nodes =
            r#""c": Clock(rate: 1000), "a": File(path: "a"), "out": Sampler(sources: ["a"], trigger: "c")"#;
        let out = Rig::nodes(nodes).clip("a", clip(rate, 0.1, bump)).rate(rate).render(0.2);
        let period = sampled(0.001, rate, expected);
        for found in out.chunks(period.len()).skip(1) {
            assert_close(found, &period, -80.0, &format!("{rate} Hz"));
        }
    }
}

#[test]
fn by_default_a_tone_that_joins_smoothly_loops_whole_and_one_that_does_not_is_crossfaded() {
    let tone = |hertz: f64| move |t: f64| 0.2 * (TAU * hertz * t).sin();
    for hertz in [220.0, 230.0] {
        let looped = sampler("mode: Loop", [clip(48_000, 0.5, tone(hertz))]).render(1.2);
        assert_close(&looped, &sampled(1.2, 48_000, tone(hertz)), -80.0, "a whole number of cycles");
    }
    let cut = sampler("mode: Loop", [clip(48_000, 0.5, tone(220.5))]).render(1.2);
    assert!(largest_step(&cut) < 0.01);
}

#[test]
fn a_trimmed_clip_plays_only_that_part_either_way() {
    let wave = |t: f64| (TAU * (100.0 * t + 200.0 * t * t)).sin();
    for semitones in [0.0, -7.0, 26.0] {
        let speed = f64::exp2(semitones / 12.0);
        let seconds = 0.5 / speed;
        // The last sample of the part is one before its end.
        for (direction, from, way) in [("Forward", 0.25, 1.0), ("Reverse", 0.75 - 1.0 / 44_100.0, -1.0)] {
            let fields = format!("direction: {direction}, pitch: {semitones}, start: 0.25, end: 0.75");
            let take = sampler(&fields, [clip(44_100, 1.0, wave)]).take(1.0);
            let expected = sampled(seconds, 48_000, |t| wave(from + way * speed * t));
            let unfaded = 200..expected.len() - 200;
            assert_close(&take.left[unfaded.clone()], &expected[unfaded], -60.0, &fields);
            assert!(take.left[0].abs() < 0.01 && largest_step(&take.left) < 0.06 * speed, "{fields}");
            assert!((seconds - 0.001..seconds + 0.012).contains(&take.ended.unwrap()), "{fields}");
        }
    }
}

#[test]
fn weights_give_each_clip_its_share_of_the_plays() {
    let rig = sampler("weights: [3, 0]", [0.1, 0.2, 0.3].map(|level| clip(48_000, 0.02, |_| level)));
    let mut plays = [0; 3];
    for seed in 0..400 {
        plays[(rig.clone().seed(seed).render(0.005)[100] * 10.0).round() as usize - 1] += 1;
    }
    assert!(matches!(plays, [270..330, 0, 70..130]), "{plays:?}");
}
