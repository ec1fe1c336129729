//! Sounds whose modes, pitch and onsets are known, and what `match` makes of them.

use std::collections::{HashMap, HashSet};
use std::f32::consts::TAU;
use std::sync::{Arc, Mutex};

use patchcue_graph::{Compiler, Document, Node, Patch, Value};
use patchcue_nodes::dsp::Random;
use patchcue_nodes::{Clip, Registry};
use patchcue_tools::check::Checker;
use patchcue_tools::edit::Slot;
use patchcue_tools::matching::{MAX_PATCH_BYTES, Matched, Matcher};
use patchcue_tools::{Error, Play, Progress, Recording, Setting};

const RATE: f32 = 48_000.0;
/// The frequency, decay and amplitude of each mode of a bell.
const BELL: [[f32; 3]; 3] = [[523.0, 0.5, 0.2], [1410.0, 0.3, 0.1], [2890.0, 0.15, 0.05]];

fn sampled(seconds: f32, mut wave: impl FnMut(f32, f32) -> f32) -> Vec<f32> {
    let noise = Random::new(7);
    (0..(seconds * RATE) as u64).map(|frame| wave(frame as f32 / RATE, noise.bipolar(frame))).collect()
}

/// 1 at `age` 0, and 60 dB less after `decay`.
fn fall(age: f32, decay: f32) -> f32 {
    if age < 0.0 { 0.0 } else { 0.001_f32.powf(age / decay) }
}

fn bell(age: f32, size: f32) -> f32 {
    BELL.iter()
        .map(|[hertz, decay, level]| level * fall(age, *decay) * (TAU * hertz / size * age).sin())
        .sum()
}

/// A hiss and a knock, as one hit.
fn hit() -> Vec<f32> {
    sampled(0.3, |t, noise| 0.1 * noise * fall(t, 0.25) + 0.5 * bell(t, 1.0) * fall(t, 0.4))
}

fn clip(samples: &[f32]) -> Clip {
    Clip::new(RATE, samples, None)
}

fn matched(samples: &[f32]) -> Matched {
    Matcher::new(&Registry::default()).make(&[&clip(samples)], &Progress::default()).unwrap()
}

fn play(patch: &Patch, seed: u64, params: &[(&str, f32)], hold: f64) -> Vec<f32> {
    let files: HashMap<String, String> = HashMap::new();
    let plan = Compiler::new(&Registry::default(), &files, 48_000)
        .compile(&Document::Patch(Box::new(patch.clone())), "");
    let params = params.iter().map(|&(name, value)| (name.into(), Setting::Number(value))).collect();
    let play = Play { seed, params, hold, ..Play::default() };
    Recording::render(&Arc::new(plan.unwrap()), &play, 20.0, &Progress::default()).unwrap().samples
}

fn plain(patch: &Patch) -> Vec<f32> {
    play(patch, 0, if patch.params.is_empty() { &[] } else { &[("variation", 0.0)] }, 2.0)
}

fn nodes<'a>(patch: &'a Patch, kind: &str) -> Vec<&'a Node> {
    patch.nodes.values().filter(|node| node.kind == kind).collect()
}

fn number(value: Option<&Value>) -> f32 {
    if let Some(Value::Number(number)) = value { *number } else { 0.0 }
}

/// The frequency, decay, level and delay of every mode.
fn modes(patch: &Patch) -> Vec<[f32; 4]> {
    let items = nodes(patch, "Modes").into_iter().flat_map(|node| node.fields["modes"].terms());
    let read = |item: &Value| match item {
        Value::Item { fields, .. } => {
            ["frequency", "decay", "level", "delay"].map(|name| number(fields.get(name)))
        }
        other => panic!("{other:?} is no mode"),
    };
    items.map(read).collect()
}

fn span(samples: &[f32], from: f32, to: f32) -> &[f32] {
    let index = |seconds: f32| ((seconds * RATE) as usize).min(samples.len());
    &samples[index(from)..index(to)]
}

fn energy(samples: &[f32]) -> f32 {
    samples.iter().map(|sample| sample * sample).sum()
}

fn decibels(power: f32) -> f32 {
    10.0 * power.log10()
}

/// The strongest frequency in a range, to 2 Hz.
fn strongest(samples: &[f32], range: std::ops::Range<u16>) -> f32 {
    let power = |hertz: &f32| {
        let part = |phase: f32| {
            samples
                .iter()
                .enumerate()
                .map(|(at, x)| x * (TAU * hertz * at as f32 / RATE + phase).sin())
                .sum::<f32>()
        };
        part(0.0).hypot(part(TAU / 4.0))
    };
    range
        .step_by(2)
        .map(f32::from)
        .map(|hertz| (power(&hertz), hertz))
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .unwrap()
        .1
}

/// The root mean square frequency, from the energy of the slope.
fn brightness(samples: &[f32]) -> f32 {
    (energy(&Vec::from_iter(samples.windows(2).map(|pair| pair[1] - pair[0]))) / energy(samples)).sqrt()
}

fn assert_passes_check(patch: &Patch) {
    let registry = Registry::default();
    let document = Document::Patch(Box::new(patch.clone()));
    let findings =
        Checker::new(&registry).check_document(&document, "out.ron", &Progress::default()).unwrap();
    assert!(findings.is_empty(), "{findings:?}");
    assert!(patch.nodes.len() <= 40 && patch.to_text(&registry).len() <= MAX_PATCH_BYTES);
}

#[test]
fn a_clean_ring_gets_no_noise() {
    for (hertz, decay) in [(380.0, 0.1), (765.0, 0.13), (1530.0, 0.13)] {
        let result = matched(&sampled(0.2, |t, _| 0.5 * fall(t, decay) * (TAU * hertz * t).sin()));
        let noises = nodes(&result.patch, "Noise").len() + nodes(&result.patch, "Particles").len();
        assert!(noises == 0 && result.distance < 1.2, "{hertz} Hz: {noises} and {} dB", result.distance);
    }
}

#[test]
fn it_finds_the_modes_of_a_bell_that_is_struck_twice() {
    let result = matched(&sampled(0.9, |t, _| bell(t, 1.0) + 0.5 * bell(t - 0.4, 1.0)));
    let found = modes(&result.patch);
    for (onset, force) in [(0.0, 1.0_f32), (0.4, 0.5)] {
        for [hertz, decay, amplitude] in BELL {
            let is_it = |mode: &[f32; 4]| {
                (mode[0] - hertz).abs() < 1.0
                    && (mode[1] / decay - 1.0).abs() < 0.05
                    && (mode[2] - decibels((force * amplitude).powi(2))).abs() < 0.5
                    && (mode[3] - onset).abs() < 0.002
            };
            assert!(found.iter().any(is_it), "no mode of {hertz} Hz at {onset} s in {found:?}");
        }
    }
    assert!(found.len() <= 8 && result.patch.nodes.len() <= 9, "{:?}", result.patch.nodes.keys());
    assert!(result.distance < 0.5 && result.warning.is_none(), "{} {:?}", result.distance, result.warning);
    assert_passes_check(&result.patch);
}

/// What is left under about 300 Hz.
fn low_end(samples: &[f32]) -> Vec<f32> {
    let pass = |wave: Vec<f32>| Vec::from_iter(wave.windows(48).map(|part| part.iter().sum::<f32>() / 48.0));
    pass(pass(pass([&[0.0; 144], samples].concat())))
}

#[test]
fn the_clink_of_coins_gets_no_low_knock() {
    let clink = |age: f32, hertz: f32| fall(age, 0.02) * (1.0 - fall(age, 0.004)) * (TAU * hertz * age).sin();
    let samples = sampled(0.3, |t, _| {
        (0..12_u8)
            .map(f32::from)
            .map(|k| 0.2 * clink(t - 0.021 * k, 4000.0 + 1700.0 * (k * 0.618).fract() * 3.0))
            .sum()
    });
    let take = plain(&matched(&samples).patch);
    assert!(decibels(energy(&take) / energy(&samples)).abs() < 1.0);
    // Modes that start at once leave about -30 dB there.
    let low = decibels(energy(&low_end(&take)) / energy(&take));
    assert!(low < -55.0, "{low} dB");
}

#[test]
fn a_pot_is_modes_that_keep_their_decay_and_end_with_the_recording() {
    let samples = sampled(0.7, |t, noise| {
        let pair = |k: f32, age: f32| {
            let hertz = 410.0 * k.powf(1.13);
            0.05 / k.sqrt()
                * fall(age, 3.0 / k.sqrt())
                * ((TAU * hertz * age).sin() + (TAU * (hertz + 3.0 * k) * age).sin())
        };
        let strike =
            |age: f32| (1..=9_u8).map(|k| pair(k.into(), age)).sum::<f32>() + 0.1 * noise * fall(age, 0.05);
        0.6 * strike(t) + strike(t - 0.23)
    });
    let patch = matched(&samples).patch;
    assert!(
        nodes(&patch, "Vocal").is_empty() && nodes(&patch, "Equaliser").len() <= 4,
        "{:?}",
        patch.nodes.keys()
    );
    let take = plain(&patch);
    let late = decibels(energy(span(&take, 0.5, 0.68)) / energy(span(&samples, 0.5, 0.68)));
    assert!(late.abs() < 1.5 && take.len() < samples.len() * 5 / 4, "{late} dB, {} frames", take.len());
    assert_passes_check(&patch);
}

#[test]
fn a_recording_at_another_rate_keeps_its_pitch_and_time() {
    // At half the rate, all of it is an octave lower and twice as long.
    let slow = Clip::new(0.5 * RATE, &sampled(0.5, |t, _| bell(t - 0.02, 1.0)), None);
    let found =
        modes(&Matcher::new(&Registry::default()).make(&[&slow], &Progress::default()).unwrap().patch);
    let is_it = |mode: &[f32; 4]| (mode[0] - 705.0).abs() < 1.0 && (mode[3] - 0.04).abs() < 0.002;
    assert!(found.iter().any(is_it), "{found:?}");
}

#[test]
fn bursts_of_noise_start_on_time_and_as_loud() {
    let onsets = [0.02, 0.23, 0.37];
    let samples = sampled(0.55, |t, noise| {
        onsets.iter().map(|onset| noise * (0.5 - onset) * fall(t - onset, 0.12)).sum()
    });
    let patch = matched(&samples).patch;
    let take = plain(&patch);
    for onset in onsets {
        let [before, after] =
            [span(&take, onset - 0.006, onset - 0.002), span(&take, onset + 0.001, onset + 0.005)];
        assert!(decibels(energy(after) / energy(before)) > 20.0, "the burst at {onset} s is smeared");
        // Without the top octave, which is hardly heard and which the patch cuts.
        let heard = |wave: &[f32]| {
            energy(&Vec::from_iter(
                span(wave, onset - 0.01, onset + 0.1).windows(3).map(|three| three.iter().sum()),
            ))
        };
        let error = decibels(heard(&take) / heard(&samples));
        assert!(error.abs() < 1.5, "the burst at {onset} s is {error} dB off");
    }
    assert!(nodes(&patch, "Envelope").len() <= 3, "{:?}", patch.nodes.keys());
}

#[test]
fn a_puff_of_noise_stays_a_simple_patch() {
    let patch = matched(&sampled(0.4, |t, noise| 0.2 * noise * fall(t, 0.4))).patch;
    assert!(modes(&patch).len() <= 4 && nodes(&patch, "Envelope").len() <= 2, "{:?}", modes(&patch));
}

#[test]
fn it_follows_the_pitch_of_a_cry() {
    let hertz = |t: f32| 300.0 + 200.0 * (TAU * t / 1.6).sin();
    let mut phase = 0.0;
    let samples = sampled(0.8, |t, _| {
        phase = (phase + hertz(t) / RATE).fract();
        let harmonics: f32 = (1..=8_u8).map(f32::from).map(|k| (TAU * k * phase).sin() / k).sum();
        0.2 * harmonics * (20.0 * t.min(0.8 - t)).min(1.0)
    });
    let patch = matched(&samples).patch;
    assert_eq!(nodes(&patch, "Vocal").len(), 1);
    let take = plain(&patch);
    for t in [0.1, 0.25, 0.4, 0.65] {
        let found = strongest(span(&take, t - 0.02, t + 0.02), 250..560);
        assert!((found / hertz(t) - 1.0).abs() < 0.02, "{found} Hz at {t} s, not {}", hertz(t));
    }
    assert_passes_check(&patch);
}

#[test]
fn a_voice_is_silent_between_its_cries() {
    let mut phase = 0.0;
    let samples = sampled(1.6, |t, _| {
        let age = t % 1.3;
        phase = (phase + (500.0 + 600.0 * age) / RATE).fract();
        let harmonics: f32 = (1..=5_u8).map(f32::from).map(|k| (TAU * k * phase).sin() / k).sum();
        0.2 * harmonics * (50.0 * age.min(0.3 - age)).clamp(0.0, 1.0)
    });
    let patch = matched(&samples).patch;
    assert_eq!(nodes(&patch, "Vocal").len(), 1);
    let take = plain(&patch);
    let pause = decibels(energy(span(&take, 0.65, 1.2)) / energy(&take));
    assert!(pause < -60.0, "{pause} dB");
    let early = decibels(energy(span(&take, 1.2, 1.27)) / energy(&take));
    assert!(early < -50.0, "{early} dB before the cry");
    let level = decibels(energy(span(&take, 1.3, 1.6)) / energy(span(&samples, 1.3, 1.6)));
    assert!(level.abs() < 1.5, "{level} dB");
    assert_passes_check(&patch);
}

#[test]
fn each_parameter_does_what_its_name_says() {
    let patch = matched(&hit()).patch;
    let with = |name, value| play(&patch, 1, &[("variation", 0.0), (name, value)], 2.0);
    let middle_time =
        |take: &[f32]| take.iter().enumerate().map(|(at, x)| at as f32 * x * x).sum::<f32>() / energy(take);
    let usual = with("size", 1.0);
    for size in [0.5, 2.0] {
        let take = with("size", size);
        assert!(
            (strongest(span(&take, 0.0, 0.1), 200..1200) * size / 523.0 - 1.0).abs() < 0.01,
            "size {size}"
        );
        assert!(decibels(energy(&take) / energy(&usual)).abs() < 2.0, "size {size}");
    }
    for length in [0.4, 2.5] {
        assert!(
            (middle_time(&with("length", length)) / middle_time(&usual) / length - 1.0).abs() < 0.15,
            "length {length}"
        );
    }
    let [dull, bright] = [-1.0, 1.0].map(|value| with("brightness", value));
    assert!(1.5 * brightness(&dull) < brightness(&usual) && 1.3 * brightness(&usual) < brightness(&bright));
    assert!([dull, bright].iter().all(|take| decibels(energy(take) / energy(&usual)).abs() < 5.0));

    let pitches = |variation| {
        let pitch =
            |seed| strongest(span(&play(&patch, seed, &[("variation", variation)], 2.0), 0.0, 0.1), 480..570);
        let pitches = Vec::from_iter((0..8).map(pitch));
        pitches.iter().copied().fold(0.0, f32::max) - pitches.iter().copied().fold(f32::MAX, f32::min)
    };
    assert!(pitches(0.0) <= 2.0 && pitches(0.5) > 6.0 && pitches(1.0) > 1.5 * pitches(0.5));
}

#[test]
fn silence_and_a_noise_floor_around_the_sound_are_left_out() {
    let result = matched(&sampled(2.5, |t, noise| bell(t - 1.0, 1.0) + 0.002 * noise));
    assert!((0.97..1.0).contains(&result.part.start) && result.part.end < 1.7, "{:?}", result.part);
    let take = plain(&result.patch);
    assert!(energy(span(&take, 0.0, 0.05)) > 0.6 * energy(&take));
    // The floor is all there is to see in the slope of the wave, once the high modes have gone.
    let late = span(&take, 0.25, 0.3);
    assert!(brightness(late) < 1.5 * TAU * 523.0 / RATE, "{}", brightness(late));
}

#[test]
fn the_plays_span_several_takes() {
    let takes = [0.8, 1.0, 1.2].map(|size| clip(&sampled(0.5, |t, _| bell(t, size))));
    let result = Matcher::new(&Registry::default()).make(&takes.each_ref(), &Progress::default()).unwrap();
    assert_eq!(result.take, 1);
    let size = |seed| 523.0 / strongest(span(&play(&result.patch, seed, &[], 2.0), 0.0, 0.05), 400..700);
    let sizes = Vec::from_iter((0..60).map(size));
    assert!(sizes.iter().all(|size| (0.78..1.23).contains(size)), "{sizes:?}");
    assert!(sizes.iter().any(|&size| size < 0.87) && sizes.iter().any(|&size| size > 1.15), "{sizes:?}");
}

fn held(samples: &[f32]) -> Matched {
    Matcher::new(&Registry::default()).held(true).make(&[&clip(samples)], &Progress::default()).unwrap()
}

#[test]
fn a_held_crackle_is_particles_that_go_on_as_loud_and_never_repeat() {
    let random = Random::new(3);
    let mut level = 0.0_f32;
    let samples = sampled(2.0, |t, noise| {
        let draw = random.unit((t * RATE) as u64) * 150.0;
        level = (level * 0.992).max(if draw < 1.0 { 0.3 * draw.powi(4) } else { 0.0 });
        noise * (level + 0.003)
    });
    let patch = held(&samples).patch;
    assert!(!nodes(&patch, "Particles").is_empty(), "{:?}", patch.nodes.keys());
    let take = play(&patch, 0, &[("variation", 0.0)], 10.0);
    assert!(decibels(energy(span(&take, 6.0, 10.0)) / 2.0 / energy(&samples)).abs() < 1.5);
    let [early, late] = [span(&take, 2.0, 4.0), span(&take, 4.0, 6.0)];
    assert!(early.iter().zip(late).map(|(a, b)| a * b).sum::<f32>().abs() < 0.1 * energy(early));
    assert_passes_check(&patch);
}

#[test]
fn rare_loud_cracks_stay_loud() {
    let samples =
        sampled(3.0, |t, noise| noise * (0.01 + 0.5 * (fall(t - 0.7, 0.008) + fall(t - 2.3, 0.008))));
    let take = play(&held(&samples).patch, 0, &[("variation", 0.0)], 19.0);
    let loudest = |samples: &[f32]| samples.chunks(96).map(energy).fold(0.0, f32::max);
    let error = decibels(loudest(&take) / loudest(&samples));
    assert!((-2.0..6.0).contains(&error), "{error} dB");
}

#[test]
fn a_fit_leaves_each_parameter_its_range_and_brings_in_no_fault() {
    let text = r#"Patch(version: 1, output: "plate",
        params: {"force": (default: 0.5, min: 0, max: 1), "damping": (default: 0.3, min: 0, max: 1)},
        nodes: {
            "velocity": Map(input: "$force", to_min: 0.3, curve: Exponential),
            "blow": Clock(rate: 1, count: 1, velocity: "velocity"),
            "damping": Map(input: "$damping", to_min: 0.5, to_max: 0.8),
            "plate": Modal(frequency: 500, damping: ["damping", 0.05], trigger: "blow", gain: 0.2,
                hardness: (by: "$force", min: 0.5, max: 0.9)),
        })"#;
    let patch = Patch::parse(text, "").unwrap();
    assert_passes_check(&patch);
    let loud = clip(&sampled(0.2, |t, _| 3.0 * bell(t, 1.0) * fall(t, 0.3)));
    let fitted = Matcher::new(&Registry::default())
        .fit(&patch, &HashSet::new(), &loud, &Progress::default())
        .unwrap()
        .patch;
    let ends = |id| {
        [("to_min", 0.0), ("to_max", 1.0)]
            .map(|(end, default)| Slot::new(id, end).get(&fitted).map_or(default, |end| number(Some(end))))
    };
    let [soft, hard] = ends("velocity");
    assert!(hard <= 1.0 && (soft / hard - 0.3).abs() < 0.01, "{soft} to {hard}");
    let [free, bolted] = ends("damping");
    assert!(free >= -0.2 && bolted <= 1.0 && (0.15..0.32).contains(&(bolted - free)), "{free} to {bolted}");
    let [dull, sharp] = [0, 1].map(|end| number(Slot::new("plate", "hardness").end(0, end).get(&fitted)));
    assert!((0.2..0.42).contains(&(sharp - dull)), "{dull} to {sharp}");
    assert!(energy(&play(&fitted, 0, &[], 2.0)) > 2.0 * energy(&play(&patch, 0, &[], 2.0)));
    assert_passes_check(&fitted);
}

#[test]
fn a_range_at_its_limit_narrows_to_reach_the_recording() {
    let with = |damping: &str| {
        let nodes = format!(r#""plate": Modal(frequency: 500, damping: {damping}, variation: 0, gain: 0.2)"#);
        let params = r#""damping": (default: 0, min: 0, max: 1)"#;
        Patch::parse(
            &format!(r#"Patch(version: 1, output: "plate", params: {{{params}}}, nodes: {{{nodes}}})"#),
            "",
        )
        .unwrap()
    };
    let recording = clip(&play(&with("0.74"), 0, &[], 2.0));
    let locks = HashSet::from(["frequency", "size", "hardness"].map(|field| Slot::new("plate", field)));
    let patch = with(r#"(by: "$damping", min: 0.5, max: 0.95)"#);
    let fitted =
        Matcher::new(&Registry::default()).fit(&patch, &locks, &recording, &Progress::default()).unwrap();
    let [free, bolted] =
        [0, 1].map(|end| number(Slot::new("plate", "damping").end(0, end).get(&fitted.patch)));
    assert!((free - 0.74).abs() < 0.02 && (0.97..=1.0).contains(&bolted), "{free} to {bolted}");
}

#[test]
fn the_limit_is_on_the_sound_and_not_on_the_quiet_around_it() {
    let registry = Registry::default();
    for floor in [0.0, 0.002] {
        let padded = clip(&sampled(41.0, |t, noise| bell(t - 20.0, 1.0) + floor * noise));
        let part = Matcher::new(&registry).sounding_part(&padded).unwrap();
        assert!((19.97..20.0).contains(&part.start) && (20.1..20.7).contains(&part.end), "{part:?}");
    }
    let refusal =
        |samples: Vec<f32>| Matcher::new(&registry).sounding_part(&clip(&samples)).unwrap_err().to_string();
    assert!(refusal(sampled(41.0, |t, _| bell(t - 2.0, 1.0) + bell(t - 38.0, 1.0))).contains("lasts 36."));
    assert!(refusal(sampled(41.0, |_, _| 0.0)).contains("it is silent"));
}

#[test]
fn a_faint_take_is_matched_about_as_well_as_a_loud_one() {
    let faint = matched(&Vec::from_iter(hit().iter().map(|sample| 0.01 * sample)));
    assert!(faint.distance < matched(&hit()).distance + 0.5, "{}", faint.distance);
    assert_passes_check(&faint.patch);
}

#[test]
fn a_held_texture_keeps_its_beat() {
    let patch =
        held(&sampled(2.0, |t, noise| noise * (0.01 + 0.3 * fall((t * 6.0).fract() / 6.0, 0.2)))).patch;
    let take = play(&patch, 0, &[("variation", 0.0)], 6.0);
    let levels = Vec::from_iter(span(&take, 1.0, 6.0).chunks(480).map(energy));
    let mean = levels.iter().sum::<f32>() / levels.len() as f32;
    let beats = levels.windows(2).filter(|pair| pair[0] < mean && pair[1] > mean).count();
    assert!((29..=32).contains(&beats), "{beats}");
}

#[test]
fn a_patch_is_moved_toward_a_recording_but_for_its_locks() {
    let text = r#"Patch(version: 1, output: "fade", nodes: {
        "tone": Oscillator(frequency: 300, gain: 0.8),
        "fade": Envelope(input: "tone", segments: [Line(to: 1, time: 0.002), Exp(to: 0.001, time: 0.1), Line(to: 0, time: 0.01)]),
    })"#;
    let patch = Patch::parse(text, "").unwrap();
    let recording =
        clip(&sampled(0.3, |t, _| 0.2 * fall(t, 0.25) * (TAU * 710.0 * t).sin() * (t / 0.002).min(1.0)));
    let registry = Registry::default();
    let fit = |locks: &[Slot]| {
        Matcher::new(&registry)
            .fit(&patch, &HashSet::from_iter(locks.iter().cloned()), &recording, &Progress::default())
            .unwrap()
    };
    let frequency = Slot::new("tone", "frequency");

    let free = fit(&[]);
    assert!(free.patch.nodes.keys().eq(patch.nodes.keys()) && free.distance < 1.5, "{}", free.distance);
    assert!((number(frequency.get(&free.patch)) / 710.0 - 1.0).abs() < 0.01);
    let take = plain(&free.patch);
    let fallen = decibels(energy(span(&take, 0.02, 0.04)) / energy(span(&take, 0.12, 0.14)));
    assert!((fallen - 24.0).abs() < 2.5, "{fallen} dB in 0.1 s");
    assert!(decibels(energy(&take) / energy(recording.channels()[0].samples())).abs() < 0.5);

    let segments = Slot::new("fade", "segments");
    let locked = fit(&[frequency.clone(), segments.clone()]).patch;
    assert!(
        [frequency, segments].iter().all(|slot| slot.get(&locked) == slot.get(&patch)) && locked != patch
    );
}

#[test]
fn the_same_input_gives_the_same_patch_whoever_watches_and_on_any_number_of_cores() {
    let registry = Registry::default();
    let distances = Mutex::new(Vec::new());
    let watcher = |step: Matched| distances.lock().unwrap().push(step.distance);
    let progress = Progress::default();
    let one_core = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    let watched = one_core
        .install(|| Matcher::new(&registry).watched_by(&watcher).make(&[&clip(&hit())], &progress))
        .unwrap();
    assert!(watched == matched(&hit()));
    let distances = distances.into_inner().unwrap();
    assert!(distances.len() >= 3 && distances[0] > 2.0 * watched.distance, "{distances:?}");
    assert!(progress.fraction() > 0.99);

    let watcher = |_| progress.cancel();
    assert!(matches!(
        Matcher::new(&registry).watched_by(&watcher).make(&[&clip(&hit())], &progress),
        Err(Error::Cancelled)
    ));
}

#[test]
fn a_sound_with_more_modes_than_a_patch_holds_can_be_watched_at_every_stage() {
    let chime = |index: u16, t: f32| {
        let age = t - 0.06 * f32::from(index % 10);
        0.02 * fall(age, 0.25) * (TAU * 400.0 * 1.017_f32.powi(index.into()) * age).sin()
    };
    let chimes = sampled(0.8, |t, _| (0..200).map(|index| chime(index, t)).sum());
    let counts = Mutex::new(Vec::new());
    let watcher = |so_far: Matched| counts.lock().unwrap().push(modes(&so_far.patch).len());
    let registry = Registry::default();
    Matcher::new(&registry).watched_by(&watcher).make(&[&clip(&chimes)], &Progress::default()).unwrap();
    let most = counts.into_inner().unwrap().into_iter().max().unwrap();
    assert!((120..=128).contains(&most), "{most}");
}

#[test]
fn it_says_that_music_is_beyond_it() {
    // Eight chords, whose notes have six harmonics each.
    let samples = sampled(2.4, |t, _| {
        let root = [0.0, 5.0, 7.0, 2.0, 9.0, 4.0, -1.0, 3.0][(t / 0.3) as usize];
        let partials = [0.0, 4.0, 7.0, 14.0].into_iter().flat_map(|note: f32| {
            (1..=6_u8).map(move |k| (220.0 * ((root + note) / 12.0).exp2(), f32::from(k)))
        });
        let swell = (30.0 * (t % 0.3).min(0.3 - t % 0.3)).min(1.0);
        partials.map(|(hertz, k)| 0.05 * swell * (TAU * hertz * k * (t % 0.3)).sin() / k).sum()
    });
    assert!(matched(&samples).warning.unwrap().contains("music"));
}

#[test]
fn a_tune_is_taken_for_music_and_a_clatter_is_not() {
    let warning = |semitones: [f32; 7]| {
        let samples = sampled(0.95, |t, noise| {
            let strike = |(index, note): (usize, &f32)| {
                let age = t - 0.12 * index as f32;
                0.2 * fall(age, 0.5) * ((TAU * 440.0 * (note / 12.0).exp2() * age).sin() + 0.5 * noise)
            };
            semitones.iter().enumerate().map(strike).sum()
        });
        matched(&samples).warning
    };
    assert!(warning([0.0, 4.0, 7.0, 12.0, 9.0, 2.0, 14.0]).unwrap().contains("music"));
    assert_eq!(warning([0.3, 4.5, 7.1, 11.6, 9.2, 2.4, 13.9]), None);
}

#[test]
fn odd_recordings_are_matched_or_refused_with_a_reason() {
    let registry = Registry::default();
    let make =
        |clip: &Clip, is_held| Matcher::new(&registry).held(is_held).make(&[clip], &Progress::default());
    for (samples, is_held, says) in [
        (vec![0.0; 4800], false, "silent"),
        (vec![0.25; 4800], false, "silent"),
        (vec![f32::NAN; 4800], false, "not finite"),
        (sampled(31.0, |_, noise| noise), false, "choose a part"),
        (hit(), true, "at least 0.5 s"),
    ] {
        let error = make(&clip(&samples), is_held).unwrap_err().to_string();
        assert!(error.contains(says), "{error}");
    }
    let inverted = Vec::from_iter(hit().iter().map(|sample| -sample));
    let loud = Vec::from_iter(hit().iter().map(|sample| 20.0 * sample));
    for odd in [
        clip(&[0.0, 0.9, 0.0]),
        clip(&loud),
        Clip::new(8000.0, &hit()[..2000], None),
        Clip::new(192_000.0, &hit(), Some(&inverted)),
    ] {
        let patch = make(&odd, false).unwrap().patch;
        assert!(energy(&plain(&patch)) > 0.01);
        assert_passes_check(&patch);
    }
}
