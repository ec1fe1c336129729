use patchcue_nodes::kinds::biquad::Mode;
use patchcue_nodes::kinds::equaliser::Band;
use patchcue_tests::*;

const BANDS: [Band; 5] = [
    Band { mode: Mode::Highpass, frequency: 90.0, q: 1.2, boost: 0.0 },
    Band { mode: Mode::LowShelf, frequency: 300.0, q: 0.7, boost: -9.0 },
    Band { mode: Mode::Peak, frequency: 1000.0, q: 4.0, boost: 14.0 },
    Band { mode: Mode::HighShelf, frequency: 3000.0, q: 1.1, boost: 6.0 },
    Band { mode: Mode::Lowpass, frequency: 8000.0, q: 0.6, boost: 0.0 },
];

fn equaliser(fields: &str) -> String {
    let bands = BANDS.map(|Band { mode, frequency, q, boost }| {
        let boost = if boost == 0.0 { String::new() } else { format!("boost: {boost}") };
        format!("{mode:?}(frequency: {frequency}, q: {q}, {boost})")
    });
    format!(r#""out": Equaliser(input: "in", bands: [{}], {fields})"#, bands.join(", "))
}

#[test]
fn a_sine_comes_out_as_the_analogue_prototypes_say() {
    for (rate, size) in [(48_000, 1.0), (22_050, 2.0)] {
        for hertz in [40.0, 100.0, 300.0, 500.0, 1000.0, 2500.0, 9000.0] {
            let tone = format!(r#""in": Oscillator(frequency: {hertz}, gain: 0.1)"#);
            let rig = Rig::nodes(&format!("{tone}, {}", equaliser(&format!("size: {size}, level: -3"))));
            let samples = rig.rate(rate).render(0.6);
            let found = db(amplitude_at(&samples[rate as usize / 5..], rate, hertz) / 0.1);
            let powers = BANDS.map(|band| {
                let band = Band { frequency: band.frequency / size, ..band };
                band.response(rate as f32)(Band::warp(hertz as f32, rate as f32))
            });
            let expected = 10.0 * f64::from(powers.iter().product::<f32>()).log10() - 3.0;
            assert!((found - expected).abs() < 0.05, "{hertz} Hz at {rate}: {found}, not {expected}");
        }
    }
}

#[test]
fn a_jump_of_its_controls_does_not_click() {
    let samples = Rig::nodes(&format!(
        r#""in": Oscillator(frequency: 410, gain: 0.1), {},
        "jump": Envelope(start: 1, segments: [Hold(time: 0.2), Step(to: 2.4)]),
        "drop": Envelope(segments: [Hold(time: 0.3), Step(to: -20)])"#,
        equaliser(r#"size: "jump", level: "drop""#)
    ))
    .render(0.4);
    let samples = &samples[4800..];
    let steepest_sine = peak(samples) * std::f64::consts::TAU * 410.0 / 48_000.0;
    assert!(db(peak(samples) / peak(&samples[..2400])) > 12.0);
    assert!(largest_step(samples) < 1.2 * steepest_sine);
}

#[test]
fn a_level_that_was_set_in_a_silence_holds_from_the_next_sound_s_first_frame() {
    let samples = Rig::nodes(
        r#""beat": Clock(rate: 4, count: 2), "in": Modes(trigger: "beat", modes: [Mode(frequency: 3000, decay: 0.01, level: -18)]),
        "drop": Envelope(segments: [Hold(time: 0.2), Step(to: -20)]),
        "out": Equaliser(input: "in", bands: [Peak(frequency: 3000, q: 1, boost: 6)], level: "drop")"#,
    )
    .render(0.4);
    let (first, second) = samples.split_at(9600);
    assert!((db(peak(second) / peak(first)) + 20.0).abs() < 0.1, "{}", db(peak(second) / peak(first)));
}
