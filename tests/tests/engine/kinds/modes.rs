use std::f64::consts::TAU;

use patchcue_tests::*;

/// A sine that starts at `from` and falls by 60 dB in `decay`.
fn ring(t: f64, from: f64, hertz: f64, decay: f64, level: f64) -> f64 {
    let age = (t - from).max(0.0);
    10_f64.powf(level / 20.0 - 3.0 * age / decay) * (TAU * hertz * age).sin()
}

#[test]
fn it_is_the_sum_of_its_decaying_sines_at_any_rate_size_and_stretch() {
    // More than one bank of sixteen, with delays that fall between frames.
    let modes: Vec<[f64; 4]> = (0..40)
        .map(f64::from)
        .map(|n| [150.0 + 83.0 * n, 0.3 / (1.0 + n), -12.0 - 0.5 * n, 0.003_17 * n])
        .collect();
    let written = modes.iter().map(|[frequency, decay, level, delay]| {
        format!("Late(frequency: {frequency}, decay: {decay}, level: {level}, delay: {delay})")
    });
    let list = written.collect::<Vec<_>>().join(", ");
    for (rate, size, stretch) in [(48_000, 1.0, 1.0), (8000, 2.0, 0.5), (96_000, 0.7, 1.6)] {
        let nodes = format!(r#""out": Modes(modes: [{list}], size: {size}, stretch: {stretch})"#);
        let expected = sampled(0.3, rate, |t| {
            let each = modes.iter().map(|&[hertz, decay, level, delay]| {
                ring(t, delay * stretch, hertz / size, decay * stretch, level)
            });
            each.sum()
        });
        assert_close(&Rig::nodes(&nodes).rate(rate).render(0.3), &expected, -65.0, &format!("{rate} Hz"));
    }
}

#[test]
fn an_attack_swells_each_mode_from_its_own_start() {
    let take = Rig::nodes(
        r#""out": Modes(attack: 0.006, stretch: 2, modes: [
            Mode(frequency: 330, decay: 0.1, level: -12), Late(frequency: 2900, decay: 0.02, level: -9, delay: 0.0301)])"#,
    )
    .render(0.2);
    let expected = sampled(0.2, 48_000, |t| {
        let swell = |from: f64| 1.0 - (-(t - from).max(0.0) / 0.004).exp();
        swell(0.0) * ring(t, 0.0, 330.0, 0.2, -12.0) + swell(0.0602) * ring(t, 0.0602, 2900.0, 0.04, -9.0)
    });
    assert_close(&take, &expected, -65.0, "two modes");
}

#[test]
fn strikes_add_up_and_the_voice_waits_for_a_late_mode() {
    let take = Rig::nodes(
        r#""beat": Clock(rate: 20, count: 3), "out": Modes(trigger: "beat", modes: [
            Mode(frequency: 330, decay: 0.2, level: -12), Late(frequency: 900, decay: 0.1, level: -20, delay: 0.6)])"#,
    )
    .take(1.2);
    let expected = sampled(1.2, 48_000, |t| {
        let strike = |at: f64| ring(t, at, 330.0, 0.2, -12.0) + ring(t, at + 0.6, 900.0, 0.1, -20.0);
        strike(0.0) + strike(0.05) + strike(0.1)
    });
    assert_close(&take.left, &expected, -60.0, "three strikes");
    assert!((0.79..0.83).contains(&take.ended.unwrap()), "{:?}", take.ended);
}

#[test]
fn variation_moves_a_level_by_up_to_12_db() {
    let level = |variation: f32, seed| {
        let mode = "Mode(frequency: 1000, decay: 60, level: -20)";
        let nodes = format!(r#""out": Modes(modes: [{mode}], variation: {variation})"#);
        db(peak(&Rig::nodes(&nodes).seed(seed).render(0.01))) + 20.0
    };
    let widest = |variation| (0..40).map(|seed| level(variation, seed).abs()).fold(0.0, f64::max);
    assert!(widest(0.0) < 0.05);
    assert!((10.0..12.1).contains(&widest(1.0)), "{}", widest(1.0));
}

#[test]
fn too_many_modes_are_refused() {
    let list = "Mode(frequency: 100, decay: 1, level: -40), ".repeat(65);
    let report = Rig::nodes(&format!(r#""out": Modes(modes: [{list}])"#)).try_plan().err().unwrap();
    assert!(report.to_string().contains("at most 64 modes"), "{report}");
}
