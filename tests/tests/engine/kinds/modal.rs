use std::f64::consts::TAU;

use patchcue_graph::Action;
use patchcue_nodes::kinds::modal::{Material, Object};
use patchcue_nodes::{BLOCK, Choice};
use patchcue_tests::*;

fn modal(fields: &str) -> Rig {
    Rig::nodes(&format!(r#""hiss": Noise(), "out": Modal(variation: 0, {fields})"#))
}

fn object(material: Material) -> Object {
    Object { material, frequency: 300.0, size: 2.0, damping: 0.5, hardness: 0.6 }
}

fn ring(object: Object, t: f64) -> f64 {
    let sines = object.partials().map(|mode| {
        let [hertz, amplitude, seconds] = [mode.hertz, mode.amplitude, mode.seconds].map(f64::from);
        let amplitude = if mode.is_inverted { -amplitude } else { amplitude };
        amplitude * 0.001f64.powf(t / seconds) * (TAU * hertz * t).sin()
    });
    if t < 0.0 { 0.0 } else { sines.iter().sum() }
}

#[test]
fn a_strike_is_the_sum_of_its_partials_at_every_rate() {
    for &material in Material::ALL {
        for rate in [8000, 44_100, 192_000] {
            let rig = modal(&format!("material: {material:?}, frequency: 300, size: 2")).rate(rate);
            let expected = sampled(0.15, rate, |t| ring(object(material), t));
            assert_close(&rig.render(0.15), &expected, -65.0, &format!("{material:?} at {rate} Hz"));
        }
    }
}

/// Bessel's integral, for whole orders.
fn bessel(order: u32, x: f64) -> f64 {
    let angles = (0..200).map(|n| TAU * f64::from(n) / 200.0);
    angles.map(|angle| (f64::from(order) * angle - x * angle.sin()).cos()).sum::<f64>() / 200.0
}

#[test]
fn a_membrane_and_a_plank_have_the_modes_of_their_wave_equations() {
    let roots = |function: &dyn Fn(f64) -> f64| -> Vec<f64> {
        let places = (2000..12_000).map(|n| f64::from(n) / 1000.0);
        places.filter(|&x| function(x) * function(x + 0.001) < 0.0).collect()
    };
    let ratios = |material| object(material).partials().map(|mode| f64::from(mode.hertz) / 150.0);
    let mut zeros: Vec<_> = (0..8).flat_map(|order| roots(&|x| bessel(order, x))).collect();
    zeros.sort_by(f64::total_cmp);
    for (ratio, zero) in ratios(Material::Membrane).iter().zip(&zeros) {
        assert!((ratio / (zero / zeros[0]) - 1.0).abs() < 1e-3, "{ratio}");
    }
    let bends = roots(&|x| x.cos() * x.cosh() - 1.0);
    assert_eq!(bends.len(), 3);
    for bend in bends.iter().map(|root| (root / bends[0]).powi(2)) {
        assert!(ratios(Material::Wood).iter().any(|ratio| (ratio / bend - 1.0).abs() < 1e-3), "{bend}");
    }
}

#[test]
fn size_and_damping_set_the_pitch_and_the_time_that_it_rings() {
    for (fields, hertz, seconds) in
        [("", 440.0, 0.6), ("size: 2", 220.0, 1.2), ("damping: 0.625", 440.0, 0.3)]
    {
        let take = modal(&format!("material: Membrane, {fields}")).take(2.0);
        let level = |from: usize| amplitude_at(&take.left[from..from + 4800], 48_000, hertz);
        assert!((strongest_hertz(&take.left[4800..14_400], 48_000) - hertz).abs() < 0.5, "{fields}");
        assert!((6.0 / db(level(0) / level(4800)) / seconds - 1.0).abs() < 0.01, "{fields}");
        let last_sound = take.left.iter().rposition(|x| x.abs() > 1e-4).unwrap() as f64 / 48_000.0;
        assert!((last_sound..last_sound + 0.05).contains(&take.ended.unwrap()), "{fields}");
    }
}

#[test]
fn strikes_land_on_their_frames_and_add_up() {
    let text =
        patch(r#""out": Modal(material: Glass, frequency: 300, size: 2, variation: 0, trigger: "$hit")"#);
    let mut rig = Rig::new(&text.replace("nodes:", r#"triggers: ["hit"], nodes:"#));
    let times = [0.001, 0.00125, 0.0305];
    for time in times {
        rig = rig.at(time, Action::Trigger { trigger: 0, velocity: 1.0 });
    }
    let expected =
        sampled(0.1, 48_000, |t| times.iter().map(|time| ring(object(Material::Glass), t - time)).sum());
    assert_close(&rig.render(0.1), &expected, -65.0, "three strikes");
}

#[test]
fn rubbing_convolves_with_the_partials_and_is_as_loud_at_every_rate() {
    let fields = r#"input: "hiss", strike: 0, material: Stone, frequency: 300, size: 2"#;
    let hiss = Rig::nodes(r#""out": Noise(seed: "hiss")"#).render(0.02);
    let response = sampled(0.02, 48_000, |t| ring(object(Material::Stone), t));
    let expected: Vec<f64> =
        (0..hiss.len()).map(|n| (0..=n).map(|k| f64::from(hiss[k]) * response[n - k]).sum()).collect();
    let rubbed = modal(fields).render(0.02);
    let scale = rms(&rubbed) / rms(&expected.iter().map(|&x| x as f32).collect::<Vec<_>>());
    assert_close(&rubbed, &expected.iter().map(|x| x * scale).collect::<Vec<_>>(), -70.0, "rubbed");

    let levels = [8000, 48_000, 192_000].map(|rate| db(rms(&modal(fields).rate(rate).render(6.0))));
    assert!(levels.iter().all(|level| (level - levels[1]).abs() < 1.0 && *level > -24.0), "{levels:?}");
}

#[test]
fn each_play_has_its_own_balance_and_a_hard_strike_is_brighter() {
    let varied = |seed| Rig::nodes(r#""out": Modal(material: Metal)"#).seed(seed).render(0.2);
    assert!(error_db(&varied(1), &varied(2)) > -20.0);
    let highs =
        |hardness: f32| band_rms(&modal(&format!("hardness: {hardness}")).render(0.02), 48_000, 2e3, 2e4);
    assert!(db(highs(0.9) / highs(0.2)) > 15.0);
}

#[test]
fn a_ring_goes_on_while_the_voice_is_virtual() {
    let rig = modal("material: Metal, frequency: 900");
    let (mut voice, mut scratch) = rig.voice();
    voice.skip(&mut scratch, 1.0, 16, &[]);
    voice.skip(&mut scratch, 1.0, 16, &[]);
    let resumed = rig.resume(&mut voice, &mut scratch, 0.1).left;
    assert_close(&resumed, &rig.render(0.3)[32 * BLOCK..][..4800], -50.0, "resumed");
}
