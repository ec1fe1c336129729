//! The sounds as synths. Envelopes and LFOs run at control rate, and the fade rides on the panner.

use std::f32::consts::{E, SQRT_2};

use super::parts::{METAL_RATIOS, Synth};
use super::synthdef::{Rate, Wire, wires};
use super::{cues, fresh};

/// The synths for a sound, each named for the unit that sets it apart.
pub fn forms(sound: &str) -> Vec<(&'static str, Vec<u8>)> {
    let only = |build: fn(&Synth) -> Wire| vec![("", Synth::define(build))];
    let classes: &[&str] = match sound {
        "machine_gun" => return only(cues::machine_gun),
        "engine" => return only(cues::engine),
        "rain" => return only(cues::rain),
        "harp" => return only(fresh::harp),
        "bass" => return only(fresh::bass),
        "pad" => return only(fresh::pad),
        "snare" => return only(fresh::snare),
        "siren" => return only(fresh::siren),
        "chime" | "bell" => &["SinOsc", "FSinOsc"],
        "bang" => &["LPF"],
        "laser" => &["Pulse"],
        "whoosh" | "wobble" => &["RLPF", "BLowPass"],
        "whisper" => &["BPF"],
        "clang" => &["Klank"],
        "hall" => &["FreeVerb2", "GVerb"],
        _ => &["GrainBuf", "TGrains"],
    };
    classes.iter().map(|&class| (class, Synth::define(|g| synth(g, sound, class)))).collect()
}

fn synth(g: &Synth, sound: &str, class: &'static str) -> Wire {
    let between = |low, high| g.between(low, high);
    let curve = |from: Wire, to: Wire| g.kr("XLine", wires![from, to, 10.0, 0.0]);
    let decay = |start: Wire, tau: f32| curve(start, g.mul(start, E.powf(-10.0 / tau)));
    let level = |scale| g.level(scale);
    let fade = |scale: f32| decay(level(0.3 * scale), 4.0);
    let mono = |sound, level| g.mono(sound, level);
    let stereo = |sound: Wire, level| g.stereo([sound, sound.right()], level);
    let hiss = || g.ar("WhiteNoise", &[]);
    let rumble = || g.ar("LPF", &[hiss(), between(700.0, 745.0)]);
    let grains = |trigger: Wire, seconds: f32, pan: Wire, channels: usize| {
        let draw = |low: f32, high: f32| g.unit("Dwhite", Rate::Demand, wires![f32::INFINITY, low, high], 1);
        let speed = draw(0.84, 1.18);
        let inputs: &[Wire] = match class {
            "GrainBuf" => wires![trigger, seconds, 0.0, speed, draw(0.05, 0.7), 2.0, pan, -1.0, 64.0],
            _ => wires![trigger, 0.0, speed, draw(0.1, 0.4), seconds, pan, 1.0, 2.0],
        };
        g.unit(class, Rate::Audio, inputs, channels)
    };
    match sound {
        "chime" => {
            let sine = |hertz: f32| g.ar(class, wires![between(hertz / 1.0293, hertz * 1.0293), 0.0]);
            let add = |sum, (hertz, gain): (f32, f32)| g.mul_add(sine(hertz), gain, sum);
            mono(
                [(659.25, 0.5), (783.99, 0.35), (1046.5, 0.2)].into_iter().fold(sine(523.25), add),
                fade(1.0),
            )
        }
        "bang" => mono(rumble(), fade(1.0)),
        "laser" => mono(g.ar(class, wires![curve(between(660.0, 700.0), 120.0.into()), 0.5]), fade(2.0)),
        "whoosh" => {
            mono(g.ar(class, wires![hiss(), curve(between(4000.0, 4250.0), 200.0.into()), 0.5]), fade(1.0))
        }
        "cloud" => {
            let cloud = grains(g.ar("Impulse", wires![500.0, 0.0]), 0.1, 0.0.into(), 1);
            mono(cloud, level(0.3 / (50.0f32 * 0.375).sqrt()))
        }
        "bell" => {
            let modulator = g.ar(class, wires![620.0, 0.0]);
            let swing = curve(1200.0.into(), (1200.0 * E.powf(-5.0)).into());
            mono(g.ar("SinOsc", wires![g.mul_add(modulator, swing, between(410.0, 470.0)), 0.0]), fade(1.0))
        }
        "wobble" => {
            let cutoff = g.mul_add(g.kr("SinOsc", wires![between(2.0, 4.0), 0.0]), 900.0, 1200.0);
            mono(g.ar(class, wires![g.ar("Saw", &[between(100.0, 160.0)]), cutoff, 0.25]), fade(2.0))
        }
        "whisper" => {
            let (hiss, centres) = (hiss(), wires![between(500.0, 600.0), 1100.0, 2300.0, 3900.0]);
            mono(g.ar("Sum4", &centres.map(|hertz| g.ar(class, wires![hiss, hertz, 0.125]))), fade(1.0))
        }
        "clang" => {
            let mut inputs =
                wires![g.ar("Impulse", wires![4.0, 0.0]), between(300.0, 400.0), 0.0, 1.0].to_vec();
            for ratio in METAL_RATIOS {
                let amplitude = 1.714 / (18.4 + ratio * ratio);
                inputs.extend(wires![ratio, amplitude, 2.5 / (1.0 + 0.12 * (ratio - 1.0))]);
            }
            mono(g.ar(class, &inputs), level(1.8))
        }
        "hall" => {
            let dry = g.mul(rumble(), fade(1.0));
            let (inputs, scale): (&[Wire], f32) = match class {
                "GVerb" => (wires![dry, 30.0, 1.5, 0.3, 0.0, 15.0, 0.0, 0.5, 0.5, 31.0], 2.1),
                _ => (wires![dry, dry, 1.0, 0.6, 0.5], 1.2),
            };
            stereo(g.unit(class, Rate::Audio, inputs, 2), scale.into())
        }
        _ => stereo(
            grains(g.ar("Impulse", wires![40.0, 0.0]), 0.05, g.kr("WhiteNoise", &[]), 2),
            level(SQRT_2),
        ),
    }
}
