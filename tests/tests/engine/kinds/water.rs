use std::f64::consts::TAU;

use patchcue_tests::*;

fn water(fields: &str) -> Rig {
    Rig::nodes(&format!(r#""out": Water({fields})"#))
}

/// Van den Doel's damping, in nepers a second.
fn loss(hertz: f64) -> f64 {
    0.043 * hertz + 0.0014 * hertz.powf(1.5)
}

/// The frames on which a sound begins after a silence.
fn onsets(samples: &[f32]) -> Vec<usize> {
    let is_onset = |at: &usize| samples[*at + 1] != 0.0 && samples[at - 8..=*at].iter().all(|&x| x == 0.0);
    (8..samples.len() - 1000).filter(is_onset).collect()
}

#[test]
fn sparse_bubbles_come_at_their_density_and_ring_as_minnaert_says() {
    let samples = water("density: 4, radius: 0.8, range: 0, rise: 0, clumping: 0, spray: 0").render(60.0);
    let onsets = onsets(&samples);
    // Of 240, with a deviation of 15, one in seven begins while another rings.
    assert!((160..255).contains(&onsets.len()), "{}", onsets.len());
    let hertz = f64::sqrt(3.0 * 1.4 * 100_000.0 / 1000.0) / (TAU * 0.0008);
    let bubble = sampled(0.004, 48_000, |t| f64::exp(-loss(hertz) * t) * (TAU * hertz * t).sin());
    let is_minnaerts = |&&at: &&usize| {
        let scale = f64::from(samples[at + 3]) / bubble[3];
        let expected = Vec::from_iter(bubble.iter().map(|x| x * scale));
        error_db(&samples[at..][..bubble.len()], &expected) < -30.0
    };
    assert!(onsets.iter().filter(is_minnaerts).count() * 10 > onsets.len() * 9);
}

#[test]
fn each_octave_has_an_equal_share_of_a_power_that_levels_off_at_every_rate() {
    let total_loss: f64 =
        (0..13).map(|class| loss(400.0 * 2f64.powf((class as f64 + 0.5) * 4.0 / 13.0))).sum();
    for (density, clumping) in [(1000.0, 0.0), (4000.0, 1.0), (50_000.0, 0.5)] {
        let overlap = density / total_loss;
        let expected = db(0.15 * f64::sqrt(overlap / (0.25 + overlap) / 4.0));
        for rate in [22_050, 48_000, 96_000] {
            let fields = format!("density: {density}, radius: 8.15, rise: 0, clumping: {clumping}, spray: 0");
            let samples = water(&fields).rate(rate).render(12.0);
            for low in [400.0, 800.0, 1600.0, 3200.0] {
                let found = db(band_rms(&samples, rate, low, 2.0 * low));
                assert!(
                    (found - expected).abs() < 1.5,
                    "{density}/s, {rate}, {low} Hz: {found}, not {expected}"
                );
            }
        }
    }
}

#[test]
fn spray_takes_its_share_of_the_power() {
    let samples = water("density: 20000, radius: 20, range: 24, rise: 0, spray: 0.5").render(8.0);
    let bubbles = db(band_rms(&samples, 48_000, 100.0, 800.0));
    let ticks = db(band_rms(&samples, 48_000, 800.0, 24_000.0));
    assert!((bubbles - ticks).abs() < 1.5, "{bubbles} and {ticks} dB");
}

#[test]
fn clumping_makes_the_level_uneven() {
    let unevenness = |clumping: f64| {
        let samples =
            water(&format!("density: 5000, radius: 2, range: 24, clumping: {clumping}")).render(6.0);
        let powers = Vec::from_iter(samples.chunks(480).map(|part| rms(part).powi(2) as f32));
        (rms(&powers) / rms(&samples).powi(2)).powi(2) - 1.0
    };
    assert!(unevenness(1.0) > 4.0 * unevenness(0.0), "{} and {}", unevenness(1.0), unevenness(0.0));
}

#[test]
fn spread_parts_the_channels_and_keeps_their_level() {
    let mono = rms(&water("density: 9000").render(4.0));
    let take = water("density: 9000, spread: 1").take(4.0);
    let difference = Vec::from_iter(take.left.iter().zip(&take.right).map(|(left, right)| left - right));
    for level in [rms(&take.left), rms(&take.right), rms(&difference) / 2f64.sqrt()] {
        assert!(db(level / mono).abs() < 0.7, "{level} and {mono}");
    }
}

#[test]
fn it_ends_once_its_largest_bubbles_have() {
    let take = Rig::nodes(
        r#""fall": Envelope(start: 2000, segments: [Hold(time: 0.2), Step(to: 0)]),
        "out": Water(density: "fall", radius: 16.3, range: 0)"#,
    )
    .take(2.0);
    // They fall from about -12 dB to -80.
    let expected = 0.2 + 68.0 / 8.686 / loss(200.0);
    assert!((take.ended.unwrap() - expected).abs() < 0.15, "{:?}, not {expected}", take.ended);
}
