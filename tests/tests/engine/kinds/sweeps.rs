//! Chorus, flanger, phaser and frequency shifter.

use std::f64::consts::{PI, SQRT_2, TAU};

use patchcue_tests::*;

use super::delay::{fed, hiss, on_sine};

#[test]
fn a_flanger_sweeps_its_delay_by_octaves() {
    for rate in [22_050, 192_000] {
        let rig = on_sine("Flanger(time: 0.003, rate: 4, depth: 0.5, feedback: 0)", 300.0, 1.0).rate(rate);
        let tone = |t: f64| (TAU * 300.0 * t).sin();
        let expected =
            sampled(0.5, rate, |t| 0.5 * (tone(t) + tone(t - 0.003 * (TAU * 4.0 * t).sin().exp2())));
        assert_close(&rig.render(0.5)[2000..], &expected[2000..], -65.0, "flanger");
    }
}

#[test]
fn a_chorus_spreads_a_sine_as_phase_modulation_does() {
    // An index of 2.405 is the first zero of the Bessel function: the carrier vanishes.
    let hertz = 2.405 / (TAU * 0.001);
    let take = on_sine("Chorus(rate: 20, depth: 0.001, mix: 1)", hertz, 1.0).take(1.1);
    for side in [&take.left[4800..], &take.right[4800..]] {
        assert!(amplitude_at(side, 48_000, hertz) < 0.002);
        // The two copies add in quadrature over odd and even sidebands: J1 = 0.5191, J2 = 0.4318.
        let [first, second] = [1.0, 2.0].map(|n| amplitude_at(side, 48_000, hertz + 20.0 * n));
        assert!((f64::hypot(first / 0.5191, second / 0.4318) - SQRT_2).abs() < 0.01);
    }
    assert!(error_db(&take.left, &take.right) > -3.0);
}

#[test]
fn a_phaser_is_its_allpasses_in_a_loop() {
    let input = hiss(0.2);
    for (notches, feedback, hertz) in [(1, 0.0, 500.0), (2, 0.4, 800.0), (3, 0.95, 100.0), (6, 0.9, 5000.0)] {
        let tangent = (PI * hertz / 48e3).tan();
        let c = (tangent - 1.0) / (tangent + 1.0);
        let mut states = vec![0.0; 2 * notches];
        let expected = input.iter().map(|&x| {
            let x = f64::from(x);
            let undriven = states.iter().fold(0.0, |y, state| c * y + state);
            let gain = c.powi(2 * notches as i32);
            let mut y = (x + feedback * undriven) / (1.0 - feedback * gain);
            for state in &mut states {
                let next = c * y + *state;
                *state = y - c * next;
                y = next;
            }
            0.5 * (x + y)
        });
        let node = format!("Phaser(notches: {notches}, frequency: {hertz}, depth: 0, feedback: {feedback})");
        assert_close(&fed(&node, &input).render(0.2), &expected.collect::<Vec<_>>(), -65.0, &node);
    }
}

#[test]
fn a_phasers_notch_is_an_octave_up_at_the_top_of_a_third_of_its_depth() {
    let out =
        on_sine("Phaser(notches: 1, frequency: 500, rate: 1, depth: 0.33333, feedback: 0)", 1000.0, 1.0)
            .render(1.0);
    // One notch passes |cos(2 atan(f / centre))|: nothing at the centre, and 15/17 two octaves off.
    assert!(peak(&out[11_900..12_100]) < 0.005 && (peak(&out[35_900..36_100]) - 15.0 / 17.0).abs() < 0.01);
}

#[test]
fn a_shifter_leaves_one_sideband() {
    for rate in [8000, 48_000, 192_000] {
        for (hertz, shift) in [(40.0, 300.0), (440.0, -100.0), (3000.0, 55.0), (15_000.0, 1000.0)] {
            if hertz < f64::from(rate / 2) {
                let out =
                    on_sine(&format!("FrequencyShifter(shift: {shift})"), hertz, 1.0).rate(rate).render(0.8);
                let level = |hertz| db(amplitude_at(&out[rate as usize / 4..], rate, hertz));
                let wanted = level(hertz + shift);
                let mirror = level(hertz - shift);
                assert!(
                    wanted.abs() < 0.01 && mirror < -42.0,
                    "{wanted} and {mirror} dB: {hertz} Hz at {rate}"
                );
            }
        }
    }
}
