//! Older and related synthesizers, and files with many sounds.

use std::f64::consts::{PI, TAU};

use patchcue_tools::import::{ZzfxVersion, import_all};

use crate::import::{RATE, assert_hertz, assert_peak, imported, play, seconds};

/// sfxr's pitch for a slider of 0.5.
const HALF_WAY_HERTZ: f64 = 886.4;

/// A list of `count` numbers that are empty but for these.
fn list(count: usize, set: &[(usize, f64)]) -> String {
    let item =
        |index| set.iter().find(|item| item.0 == index).map(|item| item.1.to_string()).unwrap_or_default();
    Vec::from_iter((0..count).map(item)).join(",")
}

/// A sine in the first Bfxr that holds for 0.57 s at a level of 0.25, with these changes.
fn bfxr(changes: &[(usize, f64)]) -> Vec<f32> {
    let sine = [(0, 2.0), (1, 0.5), (3, 0.5), (7, 0.5), (25, 1.0)];
    play(&imported(&(list(32, &[changes, &sine].concat()) + ",masterVolume")).patch)
}

/// The amplitude at a frequency, from 0.1 to 0.4 s.
fn amplitude(samples: &[f32], hertz: f64) -> f64 {
    let frames = (0.1 * RATE) as usize..(0.4 * RATE) as usize;
    let part = |turn: fn(f64) -> f64| -> f64 {
        frames.clone().map(|at| f64::from(samples[at]) * turn(TAU * hertz * at as f64 / RATE)).sum()
    };
    2.0 * part(f64::sin).hypot(part(f64::cos)) / frames.len() as f64
}

#[test]
fn an_as3sfxr_list_has_its_pitch_level_and_length_in_every_form() {
    let numbers =
        list(24, &[(0, 2.0), (2, 0.4), (4, 0.2), (5, 0.5), (11, 0.5), (12, 0.5), (18, 1.0), (23, 0.6)]);
    let patch = imported(&numbers).patch;
    let samples = play(&patch);
    assert_hertz(&samples, 0.05, HALF_WAY_HERTZ);
    assert_hertz(&samples, 0.2, HALF_WAY_HERTZ / 0.775);
    assert_peak(&samples, 0.2, 0.36);
    assert!((seconds(&samples) - 20_010.0 / 44_100.0).abs() < 0.002);
    for text in [
        format!("{numbers}\r\n"),
        format!("player.src = jsfxr([{numbers}]);"),
        format!("[\n  {},\n]", numbers.replace(',', ",\n  ")),
        format!("synth.params.setSettingsString(\"{numbers}\");"),
        format!("sounds.add('coin', 5, [[{numbers}]]);"),
    ] {
        assert_eq!(imported(&text).patch, patch, "{text}");
    }
}

#[test]
fn as3sfxr_stretches_a_short_sound_and_doubles_only_with_its_flanger() {
    let short = [(0, 2.0), (2, 0.09), (5, 0.5), (18, 1.0), (23, 0.5)];
    let samples = play(&imported(&list(24, &short)).patch);
    assert!((seconds(&samples) - 0.18 * 0.18 * 1e5 / 44_100.0).abs() < 0.002);
    assert_peak(&samples, 0.03, 0.25);
    assert_peak(&play(&imported(&list(24, &[&short[..], &[(16, 0.01)]].concat())).patch), 0.03, 0.5);
}

#[test]
fn bfxr_has_its_harmonics_compressor_and_crusher() {
    assert_peak(&bfxr(&[]), 0.2, 0.25);
    assert_peak(&bfxr(&[(6, 0.25)]), 0.2, 0.5);
    assert_peak(&bfxr(&[(0, 4.0), (7, 0.3)]), 0.2, 0.125);
    let rich = bfxr(&[(13, 0.2), (14, 0.8)]);
    assert!((amplitude(&rich, 2.0 * HALF_WAY_HERTZ) / amplitude(&rich, HALF_WAY_HERTZ) - 0.2).abs() < 0.03);
    // The count gains 0.06 on each frame, so a value is held for 17.
    let crushed = bfxr(&[(30, 0.94f64.powi(3))]);
    assert!(amplitude(&crushed, 44_100.0 / 17.0 - HALF_WAY_HERTZ) > 0.08);
}

#[test]
fn bfxr_cycles_through_its_two_jumps() {
    // They come after 5,032 and 12,832 frames of each 20,032.
    let samples = bfxr(&[(3, 0.7), (16, 0.5), (17, 0.5), (18, -0.2), (19, 0.2)]);
    for (time, ratio) in [(0.1, 1.0), (0.2, 0.775), (0.4, 0.775 * 1.4), (0.5, 1.0), (0.65, 0.775)] {
        assert_hertz(&samples, time, HALF_WAY_HERTZ / ratio);
    }
}

#[test]
fn bfxr_2_times_its_jump_by_the_length_in_a_file_a_collection_and_a_link() {
    let params = r#"{"waveType":2,"masterVolume":0.5,"sustainTime":0.5,"decayTime":0,"frequency_start":0.5,
        "pitch_jump_amount":0.5,"pitch_jump_onset_percent":0.25}"#;
    let patch =
        imported(&format!(r#"{{"synth_type":"Bfxr","version":"1.0.4","file_name":"Up","params":{params}}}"#))
            .patch;
    let samples = play(&patch);
    assert_hertz(&samples, 0.13, HALF_WAY_HERTZ);
    assert_hertz(&samples, 0.16, HALF_WAY_HERTZ / 0.775);
    let collection = format!(r#"{{"Bfxr":{{"files":[["Up",{:?}]]}}}}"#, params.replace('\n', ""));
    let link = "https://www.bfxr.net/?sfx=Bfxr~Up~0~0~0~0~0~0~0~0~0~0~0.5~0~0~1~0~0~0.5~0~0~0~0~0.5~0~0.25~0~0~0~0~0.5~0~0~2";
    assert_eq!([imported(&collection).patch, imported(link).patch], [patch.clone(), patch]);
}

#[test]
fn a_zzfx_call_of_2019_follows_that_years_formula() {
    for (modulation, phase) in [(0.0, 0.2), (2.5, 0.4)] {
        let sound = imported(&format!("zzfx(1,0,600,.2,.25,-1.5,0,{modulation},{phase})"));
        assert!(sound.losses.is_empty());
        let samples = play(&sound.patch);
        assert!((seconds(&samples) - 0.2).abs() < 0.002);
        for (frame, &sample) in samples.iter().enumerate().take(3200) {
            let time = frame as f64 / RATE;
            let turns = time * (600.0 - 750.0 * time) * (TAU * modulation * time + PI * phase).cos();
            let expected = 0.5 * (TAU * turns).cos() * (time / 0.05).min((0.2 - time) / 0.15);
            assert!(
                (f64::from(sample) - expected).abs() < 0.12,
                "{modulation}: {sample} at {time}, not {expected}"
            );
        }
    }
}

#[test]
fn a_version_of_zzfx_is_told_by_the_numbers_or_else_noted_and_given() {
    let last =
        |text: &str, version| import_all(text.as_bytes(), version).unwrap().pop().unwrap().sound.unwrap();
    let unsure = "zzfx(1,0,600,.2,.5,1.5,0,0,0);";
    let early = last(unsure, Some(ZzfxVersion::Of2019));
    assert!((seconds(&play(&early.patch)) - 0.2).abs() < 0.002 && early.losses.is_empty());
    assert!(last(unsure, None).losses[0].contains("--zzfx 2019"));
    for telling in
        ["zzfx(1,.1,99,.2,.5,1,.3,2,.4);", "zzfx(1,.1,9,.2,.5,1,0,2,0); // ZzFX 407\n", "zzfx_x=0;"]
    {
        assert_eq!(last(&format!("{telling}\n{unsure}"), None), early, "{telling}");
    }

    let is_noise = |text, version| last(text, version).patch.nodes.contains_key("noise");
    assert!(is_noise("[,,900,,,.5,9]", None) && !is_noise("[,,900,,,.5,9]", Some(ZzfxVersion::Current)));
    assert!(!is_noise("[,,900,,,.5,5]", None) && is_noise("[,,900,,,.5,5]", Some(ZzfxVersion::Of2020)));
    assert!(last("[,,900,,,.5,5]", None).losses[0].contains("--zzfx 2020"));
}

#[test]
fn a_source_file_gives_each_of_its_sounds_and_nothing_else() {
    let old = list(24, &[(0, 1.0), (2, 0.2), (5, 0.4), (18, 1.0), (23, 0.5)]);
    let source = format!(
        r#"<p>It's at https://example.com/game</p><script>
        function zzfx(volume = 1, randomness = .05) {{ return play(...arguments); }}
        const sounds = {{
            coin: [,,925,.04,,.3],
            "bigHit": [2, .1, 80, 0, .2, .5],
        }};
        const colour = [1, .5, .25, 1], grid = [{grid}], song = [[,-1,13,,,15,,,17]];
        // zzfx(...[,,111]);
        zzfx(...sounds.coin); zzfx(); zzfx(...[,,440]); // Menu
        const jump = jsfxr([{old}]);
        zzfx(...[,,pitch * 2]); zzfx(1, 0, note(3)); jsfxr([0,,0.2,,0.1,pitch,,1]);
        </script>"#,
        grid = ["1", "0", "1"].repeat(8).join(",")
    );
    let found = import_all(source.as_bytes(), None).unwrap();
    let summary = Vec::from_iter(found.iter().map(|one| (one.line, one.name.as_deref(), one.sound.is_ok())));
    let named =
        [(4, "coin"), (5, "bigHit"), (9, "Menu"), (10, "jump")].map(|(line, name)| (line, Some(name), true));
    assert_eq!(summary, [&named[..], &[(11, None, false); 3]].concat());
    assert_eq!(found[0].sound, Ok(imported("[,,925,.04,,.3]")));
    assert_eq!(import_all(format!("{old}\n{old}\n").as_bytes(), None).unwrap().len(), 2);
    assert!(
        import_all("zzfx(1);".repeat(1001).as_bytes(), None).unwrap_err().to_string().contains("1000 sounds")
    );
}
