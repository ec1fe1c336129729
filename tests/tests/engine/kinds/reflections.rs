use patchcue_tests::*;
use realfft::RealFftPlanner;

use super::delay::fed;

fn response(settings: &str, rate: u32) -> Take {
    fed(&format!("Reflections({settings}, mix: 1)"), &[1.0]).rate(rate).take(1.0)
}

/// The power gain at each whole hertz of a response that lasts a second.
pub fn power_gains(response: &[f32]) -> Vec<f64> {
    let fft = RealFftPlanner::<f64>::new().plan_fft_forward(response.len());
    let mut bins = fft.make_output_vec();
    fft.process(&mut Vec::from_iter(response.iter().map(|&x| f64::from(x))), &mut bins).unwrap();
    bins.iter().map(|bin| bin.norm_sqr()).collect()
}

fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

#[test]
fn the_echoes_last_for_eight_crossings_at_any_rate_and_pitch() {
    for (size, rate, pitch) in [(0.5, 96_000, 1.0), (3.0, 8000, 1.0), (3.0, 48_000, 0.7), (12.0, 44_100, 2.0)]
    {
        let rig = fed(&format!("Reflections(size: {size}, damping: 0, mix: 1)"), &[1.0]);
        let out = rig.rate(rate).pitch_ratio(pitch as f32).render(0.3);
        let last = out.iter().rposition(|x| x.abs() > 1e-3).unwrap();
        let crossings = last as f64 / f64::from(rate) * pitch * 343.0 / size;
        assert!((7.5..8.0).contains(&crossings), "{crossings} crossings of {size} m");
    }
}

/// A comb with as long a tail peaks over 12 dB above its mean.
#[test]
fn no_band_is_coloured_and_no_pitch_rings() {
    for size in [1.5, 3.0, 8.0] {
        let gains = power_gains(&response(&format!("size: {size}, damping: 0"), 48_000).left);
        let edges =
            Vec::from_iter((0..15).map(|third| (250.0 * f64::powf(2.0, f64::from(third) / 3.0)) as usize));
        for band in edges.windows(2) {
            let level = db(mean(&gains[band[0]..band[1]]).sqrt());
            assert!(level.abs() < 2.5, "{level:.1} dB from {} Hz in {size} m", band[0]);
        }
        let highest = db(gains.iter().copied().fold(0.0, f64::max).sqrt());
        assert!(highest < 9.0, "{highest:.1} dB in {size} m");
    }
}

#[test]
fn full_damping_is_a_lowpass_at_1250_hertz() {
    for rate in [22_050, 48_000, 96_000] {
        let [dull, bright] =
            ["damping: 1", "damping: 0"].map(|walls| power_gains(&response(walls, rate).left));
        let loss = db((mean(&dull[2300..2700]) / mean(&bright[2300..2700])).sqrt());
        // The late echoes, a tenth of the power, are all but gone too.
        let expected = db((0.9f64 / (1.0 + 2.0 * 2.0)).sqrt());
        assert!((loss - expected).abs() < 0.7, "{loss} dB at {rate} Hz");
    }
}

#[test]
fn width_parts_the_sides_and_leaves_their_sum() {
    let is_stereo = |settings| {
        Rig::nodes(&format!(r#""in": Noise(), "out": Reflections(input: "in", {settings})"#))
            .voice()
            .0
            .plan()
            .is_stereo()
    };
    assert!(!is_stereo("size: 2") && is_stereo("width: 0.1"));

    let mono = response("damping: 0", 48_000).left;
    let Take { left, right, .. } = response("damping: 0, width: 1", 48_000);
    let sum = Vec::from_iter(left.iter().zip(&right).map(|(left, right)| (left + right) / 2f32.sqrt()));
    assert_close(&sum, &mono, -60.0, "the sum");
    let shared: f32 = left.iter().zip(&right).map(|(left, right)| left * right).sum();
    assert!(shared.abs() < 0.1, "{shared}");
    assert!([left, right].iter().all(|side| db(rms(side) / rms(&mono)).abs() < 1.0));
}
