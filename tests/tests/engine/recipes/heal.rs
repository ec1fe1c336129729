use std::f64::consts::TAU;

use patchcue_tests::*;

use super::cue;

const PARTIALS: [(f64, f64); 4] = [(523.25, 1.0), (659.25, 0.5), (783.99, 0.35), (1046.5, 0.2)];

fn level(t: f64) -> f64 {
    0.45 * if t < 0.006 { t / 0.006 } else { f64::exp(-(t - 0.006) / 0.057) }
}

/// The frequency of each partial, from the chime with its decay undone.
fn tuning(samples: &[f32], rate: u32) -> [f64; 4] {
    let seconds = |frame: usize| frame as f64 / f64::from(rate);
    let steady: Vec<_> = (1..samples.len()).map(|n| samples[n] / level(seconds(n)) as f32).collect();
    PARTIALS.map(|(hertz, _)| {
        let [below, at, above] =
            [-2.0, 0.0, 2.0].map(|offset| amplitude_at(&steady, rate, hertz + offset).ln());
        hertz + (below - above) / (below - 2.0 * at + above)
    })
}

#[test]
fn the_chime_is_its_four_sines_at_every_mix_rate() {
    let mut roots = Vec::new();
    for (seed, rate) in [(0, 48_000), (1, 44_100), (2, 22_050), (3, 96_000)] {
        let take = cue("pickup/heal", "").seed(seed).rate(rate).take(1.0);
        let samples = &take.left[..rate as usize / 5];
        let tuning = tuning(samples, rate);
        let expected = sampled(0.2, rate, |t| {
            let sines =
                PARTIALS.iter().zip(tuning).map(|(partial, hertz)| partial.1 * (TAU * hertz * t).sin());
            level(t) * sines.sum::<f64>()
        });
        assert_close(samples, &expected, -50.0, &format!("{rate} Hz"));
        for (hertz, (nominal, _)) in tuning.iter().zip(PARTIALS) {
            assert!((1200.0 * (hertz / nominal).log2()).abs() < 6.05, "{hertz}");
        }
        assert!((take.ended.unwrap() - (0.006 + 0.057 * f64::ln(1e4))).abs() < 0.025);
        roots.push(tuning[0]);
    }
    assert!(roots.windows(2).all(|pair| (pair[0] - pair[1]).abs() > 0.02), "{roots:?}");
}

#[test]
fn the_variants_change_only_the_top_partial() {
    let [plain, shimmer, low] =
        ["", "_shimmer", "_low"].map(|end| cue(&format!("pickup/heal{end}"), "").render(0.4));
    let top = |samples: &[f32]| band_rms(samples, 48_000, 950.0, 1150.0);
    assert!(db(top(&low) / top(&plain)) < -50.0);
    for variant in [shimmer, low] {
        let change: Vec<_> = variant.iter().zip(&plain).map(|(a, b)| a - b).collect();
        assert!(
            top(&change) > 0.3 * top(&plain) && band_rms(&change, 48_000, 400.0, 850.0) < 0.01 * top(&plain)
        );
    }
}
