use patchcue_nodes::Clip;
use patchcue_tests::*;

use super::delay::hiss;
use super::reflections::power_gains;

fn through(clip: Clip, left: &[f32], right: &[f32]) -> Rig {
    Rig::nodes(
        r#""in": Input(), "clip": File(path: "a.wav"), "out": Convolution(input: "in", response: "clip")"#,
    )
    .clip("a.wav", clip)
    .feed(left, right)
}

fn convolved(input: &[f32], response: &[f32], gain: f64, frames: usize) -> Vec<f64> {
    let mut sums = vec![0.0; frames];
    for (start, &x) in input.iter().enumerate().filter(|(_, x)| **x != 0.0) {
        for (sum, &tap) in sums[start..].iter_mut().zip(response) {
            *sum += f64::from(x) * f64::from(tap) * gain;
        }
    }
    sums
}

#[test]
fn it_equals_the_sum_of_products_at_every_length() {
    let noise = hiss(0.5);
    // Silence for more and for less than the longest part, so that every way of skipping it is taken.
    let gated = |n: usize| {
        if [0..700, 1500..1600, 5000..7300].iter().any(|burst| burst.contains(&n)) { noise[n] } else { 0.0 }
    };
    let left = Vec::from_iter((0..7300).map(gated));
    let right = &noise[8000..9000];
    for length in [1, 256, 257, 1536, 1537, 2560, 6000] {
        let sides = [&noise[10_000..][..length], &noise[17_000..][..length]];
        let gain = 1.0 / (rms(&sides.concat()) * (length as f64).sqrt());
        let take = through(Clip::new(48_000.0, sides[0], Some(sides[1])), &left, right).take(0.3);
        assert_close(
            &take.left,
            &convolved(&left, sides[0], gain, 14_400),
            -110.0,
            &format!("left of {length}"),
        );
        assert_close(
            &take.right,
            &convolved(right, sides[1], gain, 14_400),
            -110.0,
            &format!("right of {length}"),
        );
        assert!(take.ended.unwrap() < (7300 + length) as f64 / 48e3 + 0.02);
    }
}

#[test]
fn a_response_is_the_same_filter_at_every_rate() {
    for (own_rate, rate) in [(48_000, 44_100), (44_100, 96_000), (192_000, 48_000), (48_000, 8000)] {
        // A click and its echo after 10 ms, which cancel at 50 Hz and every 100 Hz from there.
        let mut echo = vec![0.0; own_rate / 100 + 2];
        echo[1] = 0.3;
        echo[own_rate / 100 + 1] = 0.3;
        let out = through(Clip::new(own_rate as f32, &echo, None), &[1.0], &[1.0]).rate(rate).render(1.0);
        let gains = power_gains(&out);
        let expected = 2.0 * 48e3 / own_rate as f64;
        for hertz in [100, 1000, 2500] {
            assert!(
                db((gains[hertz] / expected).sqrt()).abs() < 0.15,
                "{} from {own_rate} to {rate} Hz",
                gains[hertz]
            );
            assert!(gains[hertz + 50] < 1e-4 * expected);
        }
    }
}

#[test]
fn a_response_over_the_limit_is_refused_unless_that_is_silence() {
    let plan = |samples: &[f32]| through(Clip::new(1000.0, samples, None), &[], &[]).rate(8000).try_plan();
    assert!(plan(&[0.1; 8100]).unwrap_err().to_string().contains("over the limit of 8 seconds"));
    assert!(plan(&[[0.1; 5000], [0.0; 5000]].concat()).is_ok());
    assert_eq!(peak(&through(Clip::new(48_000.0, &[0.0; 99], None), &[1.0], &[1.0]).render(0.1)), 0.0);
}
