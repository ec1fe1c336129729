use patchcue_tests::*;

fn bumps(fields: &str, seconds: f64) -> Vec<f32> {
    Rig::nodes(&format!(r#""out": Bumps({fields})"#)).render(seconds)
}

#[test]
fn the_power_goes_as_the_cube_of_the_speed() {
    let fast = bumps("rate: 1000, speed: 0.8", 5.0);
    let slow = bumps("rate: 1000, speed: 0.2", 20.0);
    assert!(firings(&fast).len().abs_diff(4000) < 200);
    assert!((db(rms(&fast) / rms(&slow)) - 30.0 * 4f64.log10()).abs() < 0.1);
}

#[test]
fn what_is_not_round_swells_once_in_each_turn() {
    let rolled = bumps("rate: 2000, speed: 0.5, roughness: 0, spin: 6, wobble: 0.6", 3.0);
    let fired = firings(&rolled);
    assert!(fired.len() > 2500);
    for (frame, velocity) in fired {
        let turns = 3.0 * frame as f32 / 48_000.0;
        let expected = 0.5 * (0.7 + 0.3 * (std::f32::consts::TAU * turns).cos());
        assert!((velocity - expected).abs() < 0.005, "{velocity} on frame {frame}");
    }
}

#[test]
fn a_rough_surface_has_patches() {
    let fired = firings(&bumps("rate: 1000, roughness: 1", 20.0));
    let depths = Vec::from_iter(fired.iter().map(|bump| -f64::from(bump.1).log2()));
    let mean = depths.iter().sum::<f64>() / depths.len() as f64;
    let covariance = |lag: usize| {
        depths.iter().zip(&depths[lag..]).map(|(a, b)| (a - mean) * (b - mean)).sum::<f64>()
            / depths.len() as f64
    };
    // A depth is 5 times the root of a uniform value, and two more, 1.5 wide, that last for 8 and 64 bumps.
    let patch = 1.5 * 1.5 / 12.0;
    assert!((mean - (10.0 / 3.0 + 1.5)).abs() < 0.1);
    for (lag, expected) in [(0, 25.0 / 18.0 + 2.0 * patch), (2, patch * 1.72), (16, patch * 0.75), (200, 0.0)]
    {
        assert!((covariance(lag) - expected).abs() < 0.07, "{} at {lag}", covariance(lag));
    }
}

#[test]
fn it_ends_as_it_comes_to_rest() {
    Rig::nodes(
        r#""slow": Envelope(start: 1, segments: [Line(to: 0, time: 0.2)]), "out": Bumps(speed: "slow")"#,
    )
    .assert_ends_at(0.2);
}
