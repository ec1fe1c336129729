use std::f64::consts::TAU;

use patchcue_graph::Action;
use patchcue_tests::*;

fn bubbles(fields: &str) -> Rig {
    Rig::nodes(&format!(r#""out": Bubbles({fields})"#))
}

#[test]
fn a_bubble_rings_at_minnaerts_frequency_and_rises() {
    for rate in [8000, 48_000, 192_000] {
        for (radius, rise) in [(4.0, 0.0), (4.0, 0.3), (20.0, 1.0)] {
            // The spring is the air inside, and the mass is the water around it.
            let hertz = f64::sqrt(3.0 * 1.4 * 100_000.0 / 1000.0) / (TAU * radius / 1000.0);
            let loss = 0.043 * hertz + 0.0014 * hertz.powf(1.5);
            let expected = sampled(0.1, rate, |t| {
                let turns = hertz * t * (1.0 + rise / 3.0 * loss * t / 2.0);
                0.5 * f64::exp(-loss * t) * turns.min(1.0) * (TAU * turns).sin()
            });
            let take = bubbles(&format!("radius: {radius}, rise: {rise}, scatter: 0")).rate(rate).take(2.0);
            assert_close(
                &take.left[..expected.len()],
                &expected,
                -25.0,
                &format!("{radius} mm at {rate} Hz"),
            );
            assert!((take.ended.unwrap() - 8.5 / loss).abs() < 0.03, "{:?}", take.ended);
        }
    }
}

#[test]
fn a_trigger_makes_a_bubble_on_its_frame() {
    let text = patch(r#""out": Bubbles(scatter: 0, trigger: "$drip")"#);
    let rig = Rig::new(&text.replace("nodes:", r#"triggers: ["drip"], nodes:"#));
    let late = rig.at(0.0125, Action::Trigger { trigger: 0, velocity: 0.5 }).render(0.1125);
    assert_eq!(peak(&late[..600]), 0.0);
    assert_close(&late[600..], &bubbles("scatter: 0, gain: 0.5").render(0.1), -70.0, "the bubble");
}

#[test]
fn a_stream_has_its_density_and_random_gaps() {
    let samples = bubbles("radius: 0.5, scatter: 0, density: 10").render(60.0);
    let mut onsets = Vec::new();
    let mut last_sound = 0;
    for frame in (0..samples.len()).filter(|&frame| samples[frame] != 0.0) {
        if frame > last_sound + 10 {
            onsets.push(frame as f64 / 48_000.0);
        }
        last_sound = frame;
    }
    assert!((490..660).contains(&onsets.len()), "{}", onsets.len());
    let long = onsets.windows(2).filter(|pair| pair[1] - pair[0] > 0.2).count() as f64 / onsets.len() as f64;
    assert!((long - f64::exp(-2.0)).abs() < 0.05, "{long}");
}

#[test]
fn a_stream_is_as_loud_at_any_rate_and_any_high_density() {
    for (density, rate) in [(100, 48_000), (400, 8000), (400, 48_000), (400, 192_000), (20_000, 48_000)] {
        let level = db(rms(&bubbles(&format!("density: {density}")).rate(rate).render(3.0)));
        assert!((level + 20.0).abs() < 2.0, "{density} a second at {rate} Hz: {level} dB");
    }
}

#[test]
fn a_stream_too_dense_to_hold_does_not_pulse_with_the_blocks() {
    for rate in [8000, 48_000] {
        let samples = bubbles("radius: 1.5, scatter: 0, density: 10000").rate(rate).render(20.0);
        let quarter = |part: usize| {
            rms(&samples.chunks(64).skip(part).step_by(4).flatten().copied().collect::<Vec<_>>())
        };
        assert!((1..4).all(|part| (quarter(part) / quarter(0) - 1.0).abs() < 0.12), "{rate}");
    }
}
