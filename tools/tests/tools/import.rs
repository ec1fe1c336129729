use std::collections::HashMap;
use std::sync::Arc;

use patchcue::graph::{Compiler, Patch, Scratch, Voice};
use patchcue::nodes::dsp::Random;
use patchcue::nodes::{Level, Registry};
use patchcue_tools::import::{ImportError, Imported, import};

pub const RATE: f64 = 16_000.0;

pub fn imported(text: &str) -> Imported {
    import(text.as_bytes()).unwrap()
}

/// Saves a patch, loads it and plays it to its end.
pub fn play(patch: &Patch) -> Vec<f32> {
    let registry = Registry::default();
    let files = HashMap::from([("sound.ron".to_owned(), patch.to_text(&registry))]);
    let plan = Compiler::new(&registry, &files, RATE as u32).load("sound.ron");
    let plan = plan.unwrap_or_else(|report| panic!("{report}"));
    let mut scratch = Scratch::new(&plan, Level::new());
    let mut voice = Voice::new(Arc::new(plan));
    voice.start(0);
    let mut samples = Vec::new();
    while !voice.is_finished() {
        assert!(samples.len() < 60 * RATE as usize, "it never ends");
        samples.extend_from_slice(voice.render(&mut scratch, 1.0, &[])[0].to_block().frames());
    }
    samples
}

/// Checks the pitch, within 2%, in the 20 ms around a time.
#[track_caller]
pub fn assert_hertz(samples: &[f32], seconds: f64, expected: f64) {
    let window = &samples[((seconds - 0.01) * RATE) as usize..][..(0.02 * RATE) as usize];
    let rises = window.windows(2).enumerate().filter(|(_, pair)| pair[0] < 0.0 && pair[1] >= 0.0);
    let times: Vec<_> = rises.map(|(n, pair)| n as f64 + f64::from(pair[0] / (pair[0] - pair[1]))).collect();
    let hertz = RATE * (times.len() - 1) as f64 / (times[times.len() - 1] - times[0]);
    assert!((hertz / expected - 1.0).abs() < 0.02, "{hertz} Hz at {seconds} s, not {expected}");
}

#[track_caller]
pub fn assert_peak(samples: &[f32], seconds: f64, expected: f64) {
    let window = &samples[((seconds - 0.002) * RATE) as usize..][..(0.004 * RATE) as usize];
    let peak = window.iter().fold(0.0, |peak: f32, sample| peak.max(sample.abs()));
    assert!((f64::from(peak) / expected - 1.0).abs() < 0.04, "{peak} at {seconds} s, not {expected}");
}

pub fn seconds(samples: &[f32]) -> f64 {
    samples.iter().rposition(|&sample| sample != 0.0).unwrap() as f64 / RATE
}

fn floats(values: &[f32]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

fn base58(wave: u8, sliders: &[f32]) -> String {
    bs58::encode([vec![wave], floats(sliders)].concat()).into_string()
}

/// A sine at 886 Hz that holds for 0.57 s and repeats every 0.11 s, with a jump after 29 ms.
fn sfxr_file(version: u8) -> Vec<u8> {
    let since = |first: u8, values: &[f32]| if version >= first { floats(values) } else { Vec::new() };
    [
        vec![version, 0, 0, 0, 2, 0, 0, 0],
        since(102, &[0.25]),
        floats(&[0.5, 0.0, 0.0]),
        since(101, &[0.0]),
        floats(&[0.0, 0.0, 0.0, 0.0, 0.9, 0.0, 0.5, 0.1, 0.0]),
        vec![1],
        floats(&[0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.5]),
        since(101, &[0.75, 0.5]),
    ]
    .concat()
}

#[test]
fn a_zzfx_sound_has_its_pitch_level_and_length() {
    let sound = imported("zzfx(...[2,0,900,.1,.2,.3,,,2,4,300,.4,,,,,,.5,.1]); // Riser");
    assert_eq!((sound.patch.about.as_str(), sound.patch.nodes.len()), ("Riser, imported from ZzFX.", 3));
    assert!(sound.losses.is_empty());
    let samples = play(&sound.patch);
    assert_hertz(&samples, 0.2, 900.0 + 1000.0 * 0.2 + 1000.0 * 0.04);
    assert_hertz(&samples, 0.5, 1200.0 + 1000.0 * 0.5 + 1000.0 * 0.25);
    for (time, level) in [(0.1, 0.6), (0.3, 0.3), (0.55, 0.15)] {
        assert_peak(&samples, time, level);
    }
    assert!((seconds(&samples) - 0.7).abs() < 0.002);
}

#[test]
fn zzfx_repeats_its_slide_and_stacks_its_jumps() {
    let samples = play(&imported("[,0,500,,1,,,,2,,200,.15,.1]").patch);
    for (time, jumps) in [(0.03, 0.0), (0.13, 0.0), (0.18, 1.0), (0.33, 1.0), (0.38, 2.0), (0.98, 5.0)] {
        assert_hertz(&samples, time, 500.0 + 1000.0 * (time % 0.1) + 200.0 * jumps);
    }
}

#[test]
fn zzfx_echoes_halve_and_fade() {
    let samples = play(&imported("[,0,1000,,.05,0,,,,,,,,,,,.1]").patch);
    assert_peak(&samples, 0.02, 0.15);
    assert_peak(&samples, 0.11, 0.075 * 0.42);
    assert!((seconds(&samples) - 0.15).abs() < 0.002);
}

#[test]
fn a_zzfx_square_stays_high_once_its_phase_is_negative() {
    // The phase, 200 t - 1000 t², is back at zero after 0.2 s.
    let samples = play(&imported("[,0,200,,.4,0,5,,-4]").patch);
    let is_high =
        |from: f64, to: f64| samples[(from * RATE) as usize..(to * RATE) as usize].iter().all(|&x| x > 0.29);
    assert!(!is_high(0.19, 0.2) && is_high(0.205, 0.39));
}

#[test]
fn a_steep_sfxr_fall_stalls_where_its_period_outruns_the_cycle() {
    let json = r#"{"wave_type": 1, "p_duty": 1, "p_base_freq": 0.3, "p_freq_ramp": -0.46, "p_env_decay": 0}"#;
    let period = |time: f64| f64::exp(time * 44_100.0 * 0.46f64.powi(3) / 100.0) / (3528.0 * 0.091);
    let mut expected = vec![0.0];
    for time in (0..4000).map(|step| f64::from(step) * 2.5e-5) {
        if time - expected[expected.len() - 1] >= period(time) {
            expected.push(time);
        }
    }
    let samples = play(&imported(json).patch);
    let edges = (8..1600)
        .filter(|&n| samples[n] > 0.0 && samples[n + 1] <= 0.0 && samples[n - 1] - samples[n + 2] > 1.0);
    let edges: Vec<_> = edges.map(|n| n as f64 / RATE).collect();
    assert_eq!(edges.len(), expected.len() - 1, "{edges:?} against {expected:?}");
    assert!(edges.iter().zip(&expected[1..]).all(|(edge, expected)| (edge / expected - 1.0).abs() < 0.08));
}

#[test]
fn zzfx_reads_the_same_however_it_is_pasted() {
    let expected = imported("[,,925,.04,,.3]").patch.nodes;
    for text in [
        "zzfx(...[,,925,.04,,.3]); // Pickup [big], 2/3",
        "\u{feff}// Coin\r\nzzfx(1, 0.05, 9.25e2, 0.04, 0, 0.3,);\r\n",
        "zzfx(void 0, void 0, 925, .04, void 0, .3)",
        "const pickup = new Sound([undefined,,925, /* attack */ .04,,.3], 40);",
        "```js\nZZFX.play(...[\n\t, , 925,\n\t.04, , .3\n])\n```",
    ] {
        assert_eq!(imported(text).patch.nodes, expected, "{text}");
    }
    assert_eq!(imported("zzfx()"), imported("[1,.05,220]"));
}

#[test]
fn a_jsfxr_sound_has_its_pitch_level_and_length() {
    let sound = imported(
        r#"{"wave_type": 2, "p_base_freq": 0.7, "p_freq_ramp": -0.2, "p_freq_limit": 0.35, "p_env_sustain": 0.5,
            "p_env_punch": 0.5, "sound_vol": 0.25}"#,
    );
    assert_eq!(sound.patch.nodes.keys().collect::<Vec<_>>(), ["pitch", "tone", "level"]);
    let samples = play(&sound.patch);
    let fall = 44_100.0 * 1.00008f64.ln();
    assert_hertz(&samples, 0.2, 3528.0 * 0.491 * f64::exp(-fall * 0.2));
    assert_peak(&samples, 0.2, 2.0 * 0.25f64.exp_m1() * (2.0 - 0.2 / 0.567));
    assert!((seconds(&samples) - f64::ln(0.491 / 0.1235) / fall).abs() < 0.002, "it stops at its limit");
}

#[test]
fn sfxr_jumps_in_each_repeat_and_jsfxr_once() {
    let (low, high) = (886.4, 886.4 / 0.775);
    let samples = play(&import(&sfxr_file(102)).unwrap().patch);
    for (time, hertz) in [(0.015, low), (0.07, high), (0.129, low), (0.2, high)] {
        assert_hertz(&samples, time, hertz);
    }
    assert_peak(&samples, 0.3, 0.2);
    let json = r#"{"wave_type": 2, "p_base_freq": 0.5, "p_repeat_speed": 0.5, "p_arp_speed": 0.75, "p_arp_mod": 0.5}"#;
    let samples = play(&imported(json).patch);
    for (time, hertz) in [(0.015, low), (0.07, high), (0.129, high)] {
        assert_hertz(&samples, time, hertz);
    }
    for (version, hertz) in [(100, low), (101, high)] {
        let samples = play(&import(&sfxr_file(version)).unwrap().patch);
        assert_hertz(&samples, 0.07, hertz);
        assert_peak(&samples, 0.3, 0.4);
    }
}

#[test]
fn jsfxr_reads_the_same_in_every_form() {
    let keys = "env_attack env_sustain env_punch env_decay base_freq freq_limit freq_ramp freq_dramp vib_strength \
                vib_speed arp_mod arp_speed duty duty_ramp repeat_speed pha_offset pha_ramp lpf_freq lpf_ramp \
                lpf_resonance hpf_freq hpf_ramp";
    let sliders = [3, 20, 9, 25, 40, 1, 11, -5, 13, 17, 19, 52, 23, -7, 29, 15, -6, 45, -2, 31, 10, 4];
    let sliders = sliders.map(|steps| steps as f32 / 64.0);
    let pairs: Vec<_> =
        keys.split(' ').zip(sliders).map(|(key, value)| format!(r#""p_{key}": {value}"#)).collect();
    let (pairs, word) = (pairs.join(",\r\n") + r#", "sound_vol": 0.25"#, base58(0, &sliders));
    let expected = imported(&format!(r#"{{"wave_type": 0, {pairs}}}"#)).patch;
    for text in [
        format!("var sound = {{\"oldParams\": true, {pairs}, \"wave_type\": \"0\"}};\nsfxr.play(sound);"),
        format!("{{ // Coin\n wave_type: 0, {}, }}", pairs.replace('"', "")),
        format!("{word}\r\n"),
        format!("https://sfxr.me/#{word}"),
        format!("sfxr.toAudio(\"{word}\").play();"),
    ] {
        assert_eq!(imported(&text).patch, expected, "{text}");
    }
    let utf16: Vec<_> = format!("\u{feff}{word}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(import(&utf16).unwrap().patch, expected);
}

#[test]
fn what_is_not_carried_over_is_named() {
    for (text, loss) in [
        (r#"{"wave_type": 1, "p_duty": 0.5, "sound_vol": 0.25}"#, "between a saw and a triangle"),
        (r#"{"wave_type": 2, "sound_vol": 0.5}"#, "full scale"),
        (r#"{"wave_type": 0, "sample_size": 8}"#, "8-bit"),
        (r#"{"wave_type": 0, "p_wobble": 1}"#, "p_wobble"),
        ("[,,,,,,4]", "chirp"),
        ("[,,,,1,,,,99]", "22 kHz"),
    ] {
        let losses = imported(text).losses;
        assert!(losses.len() == 1 && losses[0].contains(loss), "{text}: {losses:?}");
    }
}

#[test]
fn anything_else_is_refused_with_its_cause() {
    for text in
        ["", "hello", "Patch(version: 1, triggers: [\"a\"])", "{\"a\": \"b\"}", "max(1, 2)", "[section]"]
    {
        assert_eq!(import(text.as_bytes()), Err(ImportError::Unrecognised), "{text}");
    }
    let word = base58(1, &[0.25; 22]);
    let cases: [(Vec<u8>, &str); 17] = [
        ("zzfx(...[,,925,".into(), "cut short"),
        ("zzfx(...[,,pitch])".into(), "`frequency` is \"pitch\""),
        ("[,,NaN]".into(), "`frequency` is NaN"),
        ("[1,null]".into(), "`randomness`"),
        ("[,,,,999]".into(), "`sustain` is 999"),
        ("zzfx(1); zzfx(2)".into(), "several"),
        (format!("[{}1]", "0,".repeat(22)).into(), "23 numbers"),
        ("\n{\"wave_type\": 0,\n\"p_duty\" 1}".into(), "line 3"),
        (r#"{"wave_type": 7}"#.into(), "`wave_type` is 7"),
        (r#"{"p_base_freq": 440}"#.into(), "`p_base_freq` is 440"),
        (r#"{"coin": {"wave_type": 0}, "hit": {"wave_type": 1}}"#.into(), "several"),
        (word[..100].into(), "cut short"),
        (format!("{word}\n{word}").into(), "several"),
        ("https://sfxr.me/".into(), "no sound"),
        (sfxr_file(102)[..80].into(), "cut short"),
        (b"RIFF\xff\x00\x00\x00WAVE".into(), "neither"),
        (vec![b' '; 5 << 20], "4 MiB"),
    ];
    for (bytes, cause) in cases {
        let message = import(&bytes).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn any_settings_give_a_patch_that_plays_and_ends() {
    for seed in 0..200 {
        let draw = |index: u64, ends: &[f32]| {
            let random = Random::new(seed).fork(index);
            ends.get((random.unit(0) * 2.0 * ends.len() as f32) as usize)
                .copied()
                .unwrap_or(random.bipolar(1))
        };
        let slider = |index| {
            draw(index, &[0.0, 0.0, 1.0, -1.0, 2.0, -2.0])
                * if matches!(index, 0 | 1 | 3) { 0.2 } else { 1.0 }
        };
        let number = |index| match index {
            3 | 4 | 5 | 16 | 18 => draw(index, &[0.0, 1e-9]).abs() * 0.1,
            6 => (seed % 6) as f32,
            7 => draw(index, &[0.0, 1e9]).abs(),
            _ => draw(index, &[0.0, 0.0, 500.0, -500.0, 1e9, -1e9, 1e-30]),
        };
        let sliders: Vec<_> = (0..22).map(slider).collect();
        let listed = |count, separator: &str| {
            Vec::from_iter((0..count).map(|index| number(index).to_string())).join(separator)
        };
        let linked = (0..31).map(|index| {
            (slider(index + 4) * if matches!(index, 0 | 4 | 28) { 0.2 } else { 1.0 }).to_string()
        });
        for text in [
            base58(seed as u8 % 4, &sliders),
            format!("[{}]", listed(21, ",")),
            format!("zzfx_x; zzfx({})", listed(9, ",")),
            format!("Bfxr~any~{}~{}", Vec::from_iter(linked).join("~"), seed % 12),
        ] {
            let patch = imported(&text).patch;
            assert!(play(&patch).iter().all(|sample| sample.is_finite()), "{text}");
            assert_eq!(patch.layout.len(), patch.nodes.len());
        }
    }
}
