use patchcue_tests::*;

fn friction(fields: &str) -> Rig {
    Rig::nodes(&format!(r#""out": Friction({fields})"#))
}

/// The frames on which the pulses peak.
fn slips(samples: &[f32]) -> Vec<usize> {
    let is_peak = |&n: &usize| samples[n] > samples[n - 1] && samples[n] >= samples[n + 1];
    (1..samples.len() - 1).filter(is_peak).collect()
}

/// Slips a second, of a contact that is loaded at `rate` and shaken at 1,000 Hz. It is stepped in time, and
/// lets go at the first crest that is within half a cycle of its grip.
fn simulated(rate: f64) -> usize {
    let mut load = 0.0;
    let slips = (0..1000).filter(|_| {
        load += rate / 1000.0;
        let does_slip = load + 0.5 * rate / 1000.0 > 1.0;
        load = if does_slip { 0.0 } else { load };
        does_slip
    });
    slips.count()
}

#[test]
fn the_pitch_follows_the_speed_or_climbs_in_steps_to_the_resonance() {
    for rate in [37, 160, 300, 390, 420, 640, 700, 3000] {
        let count = |lock: u32| {
            let fields =
                format!("speed: 0.5, rate: {}, roughness: 0, resonance: 1000, lock: {lock}", 2 * rate);
            slips(&friction(&fields).render(1.0)).len()
        };
        assert!(count(0).abs_diff(rate) <= 1, "{} free slips at {rate}", count(0));
        assert!(count(1).abs_diff(simulated(rate as f64)) <= 1, "{} locked slips at {rate}", count(1));
    }
}

#[test]
fn a_squeal_has_the_harmonics_of_its_pulses_and_nothing_between_at_every_rate() {
    for rate in [44_100, 48_000, 96_000] {
        let squeal = friction("rate: 1130, roughness: 0, lock: 0").rate(rate).render(0.5);
        for hertz in [1130.0, 3390.0, 6780.0] {
            // The Fourier series of raised cosines that are 5/48,000 s long.
            let cycles = hertz * 5.0 / 48_000.0;
            let angle = std::f64::consts::PI * cycles;
            let expected = 1130.0 * 5.0 / 48_000.0 * angle.sin() / angle / (1.0 - cycles * cycles);
            assert!(db(amplitude_at(&squeal, rate, hertz) / expected).abs() < 0.2, "{hertz} Hz at {rate} Hz");
        }
        assert!(db(band_rms(&squeal, rate, 1200.0, 2200.0) / rms(&squeal)) < -45.0, "at {rate} Hz");
    }
}

#[test]
fn a_rough_grip_skips_between_whole_cycles() {
    let frames = slips(&friction("rate: 300, roughness: 0.7, resonance: 1000, lock: 1").render(1.0));
    let gaps = Vec::from_iter(frames.windows(2).map(|pair| pair[1] - pair[0]));
    assert!(gaps.iter().all(|gap| (gap + 1) % 48 <= 2), "{gaps:?}");
    assert!([2, 3, 4, 5].iter().all(|cycles| gaps.contains(&(48 * cycles))));
}

#[test]
fn it_ends_when_the_push_does() {
    Rig::nodes(
        r#""push": Envelope(start: 1, segments: [Line(to: 0, time: 0.2)]), "out": Friction(speed: "push")"#,
    )
    .assert_ends_at(0.2);
}
