//! Split, join and width.

use patchcue_tests::*;

use super::delay::hiss;

fn through(nodes: &str) -> (Take, [Vec<f32>; 2]) {
    let noise = hiss(0.2);
    let (left, right) = noise.split_at(4800);
    (
        Rig::nodes(&format!(r#""in": Input(), {nodes}"#)).feed(left, right).take(0.1),
        [left.into(), right.into()],
    )
}

#[test]
fn split_and_join_swap_the_sides() {
    let (take, [left, right]) =
        through(r#""split": Split(input: "in"), "out": Join(left: "split.right", right: "split.left")"#);
    assert!(take.left == right && take.right == left);
}

#[test]
fn a_mono_signal_splits_into_itself_and_a_join_ends_with_its_longer_side() {
    let take = Rig::nodes(
        r#""short": Envelope(start: 1, segments: [Line(to: 0, time: 0.05)]), "split": Split(input: "short"),
        "long": Delay(input: "split.right", time: 0.1, feedback: 0, mix: 1), "out": Join(left: "split.left", right: "long")"#,
    )
    .take(0.3);
    assert_close(&take.right[4800..7200], &take.left[..2400], -60.0, "the later side");
    assert!((0.149..0.2).contains(&take.ended.unwrap()));
}

#[test]
fn width_scales_the_difference_and_keeps_the_sum() {
    for width in [0.0, 1.0, 2.5] {
        let (take, [left, right]) = through(&format!(r#""out": Width(input: "in", width: {width})"#));
        for n in 0..left.len() {
            assert!((take.left[n] + take.right[n] - (left[n] + right[n])).abs() < 1e-6);
            assert!((take.left[n] - take.right[n] - width * (left[n] - right[n])).abs() < 1e-6);
        }
    }
}
