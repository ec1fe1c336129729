//! Each sound as one static graph, which is FunDSP's fastest form. Envelopes run at its control rate.

use std::f32::consts::{FRAC_1_SQRT_2, TAU};

use fundsp::prelude32::*;

pub const RATE: f32 = 48_000.0;

const RATIOS: [[f32; 8]; 2] = [
    [1.0, 1.006, 1.73, 2.328, 2.341, 3.91, 4.11, 6.3],
    [6.71, 7.34, 10.07, 11.4, 13.92, 15.97, 18.24, 21.19],
];

pub fn build(name: &str, form: &str, variation: f32) -> Option<Box<dyn AudioUnit>> {
    let between = |low: f32, high: f32| low + (high - low) * variation;
    let fade = lfo(|t| 0.3 * exp(-t / 4.0));
    let sweep = |start: f32, end: f32| lfo(move |t| xerp(start, end, t / 10.0));
    let rumble = || (noise() >> lowpass_hz(between(700.0, 745.0), FRAC_1_SQRT_2)) * fade.clone();
    let rate = between(2.0, 4.0);
    let wobble = lfo(move |t| 1200.0 + 900.0 * sin_hz(rate, t));
    Some(match (name, form) {
        ("chime", "sine") => {
            let tone = |hertz: f32| sine_hz(hertz * exp2(between(-50.0, 50.0) / 1200.0));
            Box::new((tone(523.25) + tone(659.25) * 0.5 + tone(783.99) * 0.35 + tone(1046.5) * 0.2) * fade)
        }
        ("bang", "svf") => Box::new(rumble()),
        ("bang", "biquad") => Box::new((noise() >> butterpass_hz(between(700.0, 745.0))) * fade),
        ("laser", "table") => Box::new((sweep(between(660.0, 700.0), 120.0) >> square()) * 1.2 * fade),
        ("laser", "polyblep") => Box::new((sweep(between(660.0, 700.0), 120.0) >> poly_square()) * fade),
        ("whoosh", "svf") => {
            Box::new(((noise() | sweep(between(4000.0, 4250.0), 200.0)) >> lowpass_q(2.0)) * fade)
        }
        ("bell", "sine") => {
            let swing = sine_hz(620.0) * lfo(|t| 1200.0 * exp(-t / 2.0));
            Box::new(((swing + between(410.0, 470.0)) >> sine()) * fade)
        }
        ("wobble", "table") => {
            Box::new((((saw_hz(between(100.0, 160.0)) * 1.2) | wobble) >> lowpass_q(4.0)) * fade)
        }
        ("wobble", "polyblep") => {
            Box::new(((poly_saw_hz(between(100.0, 160.0)) | wobble) >> lowpass_q(4.0)) * fade)
        }
        ("whisper", "bank") => {
            let hertz = [between(500.0, 600.0), 1100.0, 2300.0, 3900.0];
            let bands = bank(std::array::from_fn(|lane| {
                hertz.get(lane).map_or([0.0; 5], |&hertz| bandpass(hertz, 8.0))
            }));
            Box::new((noise() >> bands) * fade)
        }
        ("whisper", "svf") => {
            let band = |hertz| bandpass_hz(hertz, 8.0);
            let bands = band(between(500.0, 600.0)) & band(1100.0) & band(2300.0) & band(3900.0);
            Box::new((noise() >> bands) * 0.125 * fade)
        }
        ("clang", "bank") => {
            let [low, high] =
                RATIOS.map(|ratios| bank(ratios.map(|ratio| mode(between(300.0, 400.0), ratio))));
            let strikes =
                ramp_hz(4.0).phase(0.9999) >> map(|phase: &Frame<f32, U1>| f32::from(phase[0] < 4.0 / RATE));
            Box::new(strikes >> (low & high))
        }
        ("hall", "network") => Box::new((rumble() * 1.7) >> split::<U2>() >> reverb_stereo(10.0, 1.5, 0.5)),
        ("hall", "loop") => {
            Box::new(rumble() >> split::<U2>() >> reverb3_stereo(1.5, 0.5, lowpole_hz(6000.0)))
        }
        _ => return None,
    })
}

/// The sum of eight biquads in one vector, each given as `[a1, a2, b0, b1, b2]`.
fn bank(biquads: [[f32; 5]; 8]) -> An<impl AudioNode<Inputs = U1, Outputs = U1>> {
    let [a1, a2, b0, b1, b2] = std::array::from_fn(|term| F32x::from(biquads.map(|biquad| biquad[term])));
    let biquads = An(BiquadBank::with_coefs(BiquadCoefs { a1, a2, b0, b1, b2 }));
    split::<U8>() >> biquads >> (join::<U8>() * 8.0)
}

fn bandpass(hertz: f32, q: f32) -> [f32; 5] {
    let (sin, cos) = (TAU * hertz / RATE).sin_cos();
    let alpha = sin / (2.0 * q);
    [-2.0 * cos, 1.0 - alpha, alpha, 0.0, -alpha].map(|term| term / (1.0 + alpha))
}

fn mode(lowest: f32, ratio: f32) -> [f32; 5] {
    let (sin, cos) = (TAU * lowest * ratio / RATE).sin_cos();
    let radius = 0.001f32.powf((1.0 + 0.12 * (ratio - 1.0)) / (2.5 * RATE));
    let amplitude = 1.714 / (18.4 + ratio * ratio);
    [-2.0 * radius * cos, radius * radius, amplitude * sin, 0.0, 0.0]
}
