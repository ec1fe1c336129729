use patchcue_tests::*;

use super::biquad::cookbook;
use super::delay::fed;

/// The time to fall 60 dB in an octave, from the slope of Schroeder's curve between -5 and -35 dB.
fn decay_time(take: &Take, rate: u32, hertz: f64) -> f64 {
    let band = |side: &[f32]| {
        let once: Vec<_> =
            cookbook("Bandpass", hertz / f64::from(rate), 1.0, 0.0, side).iter().map(|&x| x as f32).collect();
        cookbook("Bandpass", hertz / f64::from(rate), 1.0, 0.0, &once)
    };
    let mut left: Vec<_> =
        band(&take.left).iter().zip(band(&take.right)).map(|(l, r)| l * l + r * r).collect();
    for n in (1..left.len()).rev() {
        left[n - 1] += left[n];
    }
    let time_to =
        |fall: f64| left.partition_point(|&energy| energy > left[0] * 10f64.powf(-fall / 10.0)) as f64;
    2.0 * (time_to(35.0) - time_to(5.0)) / f64::from(rate)
}

fn response(settings: &str, rate: u32, pitch: f32, seconds: f64) -> Take {
    fed(&format!("Reverb({settings}, mix: 1)"), &[30.0]).rate(rate).pitch_ratio(pitch).take(seconds)
}

#[test]
fn decay_time_is_within_a_tenth() {
    for (decay, size, rate, pitch) in [
        (0.3, 0.0, 48_000, 1.0),
        (0.5, 0.5, 48_000, 1.0),
        (1.5, 0.5, 8000, 1.0),
        (1.5, 0.0, 8000, 1.0),
        (1.5, 0.5, 44_100, 1.0),
        (1.5, 0.5, 192_000, 1.0),
        (1.5, 1.0, 48_000, 1.0),
        (1.0, 0.5, 48_000, 0.25),
        (2.0, 0.5, 48_000, 4.0),
        (10.0, 0.8, 22_050, 1.0),
    ] {
        let take =
            response(&format!("decay: {decay}, size: {size}"), rate, pitch as f32, decay / pitch + 0.3);
        let measured = decay_time(&take, rate, 700.0 * pitch) * pitch;
        assert!((measured / decay - 1.0).abs() < 0.1, "{measured} s for {decay} s, size {size}, {rate} Hz");
    }
}

#[test]
fn the_cutoff_dies_twice_as_fast_at_every_rate() {
    for rate in [22_050, 48_000, 96_000] {
        let dull = decay_time(&response("decay: 3, cutoff: 3000", rate, 1.0, 3.0), rate, 3000.0);
        let bright = decay_time(&response("decay: 3, cutoff: 24000", rate, 1.0, 3.0), rate, 8000.0);
        assert!((1.4..2.1).contains(&dull) && (bright / 3.0 - 1.0).abs() < 0.05, "{dull} and {bright} s");
    }
}

/// Abel and Huang's echo density: the share of samples outside one deviation, against noise's.
#[test]
fn the_tail_is_as_dense_as_noise_after_a_tenth_of_a_second() {
    let take = response("predelay: 0", 48_000, 1.0, 0.8);
    for window in take.left[4800..].chunks(1200) {
        let outside = window.iter().filter(|x| f64::from(x.abs()) > rms(window)).count();
        assert!(outside as f64 / window.len() as f64 / 0.3173 > 0.8);
    }
}

/// In noise the highest of these bins is 10 dB over the mean. In a comb's ring it is over 20 dB.
#[test]
fn no_mode_rings_over_the_rest() {
    let take = response("decay: 6, cutoff: 24000", 48_000, 1.0, 3.0);
    let bins: Vec<_> = spectrum(&take.left[48_000..])[200..8000].iter().map(|&x| x as f32).collect();
    assert!(db(peak(&bins) / rms(&bins)) < 14.0, "{} dB", db(peak(&bins) / rms(&bins)));
}

#[test]
fn the_sides_are_unrelated_and_as_loud_as_the_input() {
    for settings in ["decay: 0.5, size: 0.2", "decay: 1.5", "decay: 5, size: 1"] {
        let take = response(&format!("{settings}, cutoff: 24000"), 48_000, 1.0, 3.0);
        let dot = |a: &[f32], b: &[f32]| a.iter().zip(b).map(|(a, b)| f64::from(a * b)).sum::<f64>() / 900.0;
        for side in [&take.left, &take.right] {
            assert!(db(dot(side, side).sqrt()).abs() < 2.0, "{settings}: {}", dot(side, side));
        }
        assert!(dot(&take.left, &take.right).abs() < 0.1, "{settings}");
    }
}

#[test]
fn the_first_echoes_are_dulled_too() {
    let [dull, bright] =
        ["cutoff: 1000", "cutoff: 24000"].map(|cutoff| response(cutoff, 48_000, 1.0, 0.04).left);
    let loss = db(band_rms(&dull, 48_000, 3500.0, 4500.0) / band_rms(&bright, 48_000, 3500.0, 4500.0));
    assert!((loss + 12.2).abs() < 1.0, "{loss} dB two octaves over the cutoff");
}

#[test]
fn predelay_holds_the_reverb_back() {
    let [soon, late] =
        ["predelay: 0", "predelay: 0.1"].map(|settings| response(settings, 48_000, 1.0, 0.2).left);
    assert_eq!(peak(&late[..4800]), 0.0);
    assert_close(&late[4800..6400], &soon[..1600], -80.0, "the first echoes");
}
