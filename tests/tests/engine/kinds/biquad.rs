use std::f64::consts::{PI, TAU};

use patchcue_tests::*;

const MODES: [&str; 8] =
    ["Lowpass", "Highpass", "Bandpass", "Notch", "Allpass", "Peak", "LowShelf", "HighShelf"];

/// The cookbook's filter, in direct form.
pub fn cookbook(mode: &str, turns: f64, q: f64, boost: f64, input: &[f32]) -> Vec<f64> {
    let ((sin, cos), a) = ((TAU * turns).sin_cos(), 10f64.powf(boost / 40.0));
    let alpha = sin / (2.0 * q);
    let poles = [1.0 + alpha, -2.0 * cos, 1.0 - alpha];
    let shelf = |c: f64, sign: f64| {
        let root = 2.0 * a.sqrt() * alpha;
        let top = a + 1.0 - (a - 1.0) * c;
        let bottom = a + 1.0 + (a - 1.0) * c;
        (
            [a * (top + root), sign * 2.0 * a * (a - 1.0 - (a + 1.0) * c), a * (top - root)],
            [bottom + root, -sign * 2.0 * (a - 1.0 + (a + 1.0) * c), bottom - root],
        )
    };
    let (zeros, poles) = match mode {
        "Lowpass" => ([(1.0 - cos) / 2.0, 1.0 - cos, (1.0 - cos) / 2.0], poles),
        "Highpass" => ([(1.0 + cos) / 2.0, -1.0 - cos, (1.0 + cos) / 2.0], poles),
        "Bandpass" => ([alpha, 0.0, -alpha], poles),
        "Notch" => ([1.0, -2.0 * cos, 1.0], poles),
        "Allpass" => ([poles[2], poles[1], poles[0]], poles),
        "Peak" => {
            ([1.0 + alpha * a, -2.0 * cos, 1.0 - alpha * a], [1.0 + alpha / a, -2.0 * cos, 1.0 - alpha / a])
        }
        "LowShelf" => shelf(cos, 1.0),
        _ => shelf(-cos, -1.0),
    };
    let (mut x, mut y) = ([0.0; 3], [0.0; 2]);
    let filtered = input.iter().map(|&sample| {
        x = [f64::from(sample), x[0], x[1]];
        y = [
            (zeros[0] * x[0] + zeros[1] * x[1] + zeros[2] * x[2] - poles[1] * y[0] - poles[2] * y[1])
                / poles[0],
            y[0],
        ];
        y[0]
    });
    filtered.collect()
}

fn hiss(rate: u32, seconds: f64) -> Vec<f32> {
    Rig::nodes(r#""out": Noise(seed: "hiss")"#).rate(rate).render(seconds)
}

/// An error 70 dB down is a response within 0.003 dB.
#[test]
fn every_mode_matches_the_cookbook_steady_and_moving() {
    for (rate, hertz, q, boost) in [
        (48_000, 1000.0, 0.7, 6.0),
        (48_000, 20.0, 30.0, -12.0),
        (48_000, 18_000.0, 8.0, 24.0),
        (8000, 3900.0, 0.05, -48.0),
        (192_000, 30.0, 200.0, 48.0),
    ] {
        let input = hiss(rate, 0.25);
        for mode in MODES {
            let expected = cookbook(mode, hertz / f64::from(rate), q, boost, &input);
            for frequency in [&hertz.to_string(), "\"block\""] {
                let rig = Rig::nodes(&format!(
                    r#""hiss": Noise(), "block": Moving(input: {hertz}),
                    "out": Biquad(input: "hiss", mode: {mode}, frequency: {frequency}, q: {q}, boost: {boost})"#
                ));
                for rig in rig.rate(rate).at_every_level() {
                    assert_close(
                        &rig.render(0.25),
                        &expected,
                        -70.0,
                        &format!("{mode} at {frequency}, {hertz} Hz"),
                    );
                }
            }
        }
    }
}

/// The trapezoidal filter, frame by frame, on the cutoff that these nodes give.
fn assert_follows(cutoff: &str, mode: &str, q: f64, decibels: f64) {
    let cutoffs = Rig::nodes(&format!(r#"{cutoff}, "out": Gain(input: "cutoff")"#)).render(0.5);
    let mut band_state = 0.0;
    let mut low_state = 0.0;
    let expected = hiss(48_000, 0.5).into_iter().zip(cutoffs).map(|(x, hertz)| {
        let g = (PI * f64::from(hertz) / 48_000.0).tan();
        let band = (band_state + g * (f64::from(x) - low_state)) / (1.0 + g * (g + 1.0 / q));
        let low = low_state + g * band;
        band_state = 2.0 * band - band_state;
        low_state = 2.0 * low - low_state;
        match mode {
            "Lowpass" => low,
            "Bandpass" => band / q,
            _ => f64::from(x) - band / q - low,
        }
    });
    let expected: Vec<f64> = expected.collect();
    let rig = Rig::nodes(&format!(
        r#"{cutoff}, "hiss": Noise(), "out": Biquad(input: "hiss", mode: {mode}, frequency: "cutoff", q: {q})"#
    ));
    for rig in rig.at_every_level() {
        assert_close(&rig.render(0.5), &expected, decibels, &format!("{mode}, q {q}, {cutoff}"));
    }
}

#[test]
fn it_follows_a_cutoff_that_jumps_on_every_frame() {
    let cutoff = r#""dice": Noise(), "cutoff": Map(input: "dice", from_min: -1, to_min: 20, to_max: 20000, curve: Exponential)"#;
    assert_follows(cutoff, "Lowpass", 30.0, -90.0);
}

/// A slow sweep takes a short cut. These lie on both sides of the fastest that does.
#[test]
fn it_follows_a_sweep_of_any_speed() {
    for (from, to) in [(18_000, 40), (100, 18_000)] {
        for seconds in [0.1, 0.2, 0.35, 0.6, 1.0, 2.0, 4.0] {
            let cutoff =
                format!(r#""cutoff": Envelope(start: {from}, segments: [Exp(to: {to}, time: {seconds})])"#);
            for (mode, q) in [("Highpass", 0.3), ("Lowpass", 1.0), ("Bandpass", 8.0), ("Lowpass", 100.0)] {
                assert_follows(&cutoff, mode, q, -80.0);
            }
        }
    }
}

#[test]
fn its_ring_is_heard_out_and_then_the_voice_ends() {
    for (hertz, q) in [(30, 20), (200, 100), (5000, 1)] {
        let tap = r#"Envelope(start: 1, segments: [Hold(time: 0.002), Step(to: 0)])"#;
        let take =
            Rig::nodes(&format!(r#""tap": {tap}, "out": Biquad(input: "tap", frequency: {hertz}, q: {q})"#))
                .take(3.0);
        let input = Rig::nodes(&format!(r#""out": {tap}"#)).render(3.0);
        let ideal = cookbook("Lowpass", f64::from(hertz) / 48_000.0, f64::from(q), 0.0, &input);
        let last_audible = ideal.iter().rposition(|x| x.abs() > 1e-4).unwrap() as f64 / 48_000.0;
        assert!(
            (0.0..0.05).contains(&(take.ended.unwrap() - last_audible)),
            "{hertz} Hz: {:?} for {last_audible}",
            take.ended
        );
    }
}
