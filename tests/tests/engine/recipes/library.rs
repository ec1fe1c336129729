//! The conventions of `docs/library.md`.

use ebur128::{EbuR128, Mode};
use patchcue_graph::{Action, Document, Patch};
use patchcue_nodes::Registry;
use patchcue_tests::*;
use rayon::prelude::*;

use super::{LIBRARY, cue};

/// Recipes keep their own levels, and parts and bus effects are not played alone.
const EXEMPT: [&str; 6] = ["arcade/", "board/", "tone/", "pickup/heal", "parts/", "bus/"];
const HOLD_SECONDS: f64 = 4.0;

fn document(name: &str) -> Document {
    Document::parse(&LIBRARY[name], name).unwrap()
}

fn patch_of(name: &str) -> Option<Box<Patch>> {
    match document(name) {
        Document::Patch(patch) => Some(patch),
        Document::Preset(_) => None,
    }
}

fn cues() -> Vec<&'static str> {
    LIBRARY
        .keys()
        .map(String::as_str)
        .filter(|name| !EXEMPT.iter().any(|start| name.starts_with(start)))
        .collect()
}

/// Fails with the fault of every cue that has one.
#[track_caller]
fn assert_no_fault(fault: impl Fn(&str) -> Option<String> + Sync) {
    let faults: Vec<_> =
        cues().into_par_iter().filter_map(|name| Some(format!("{name}: {}", fault(name)?))).collect();
    assert!(faults.is_empty(), "{faults:#?}");
}

/// Plays to the end with each seed, and each list of parameter values.
fn takes(name: &str, plays: impl Iterator<Item = (u64, Vec<f32>)>) -> Vec<Take> {
    let rig = cue(name, "").at(HOLD_SECONDS, Action::Release);
    let (mut voice, mut scratch) = rig.voice();
    let takes = plays.map(|(seed, values)| {
        voice.start(seed);
        values.into_iter().enumerate().for_each(|(param, value)| voice.set_at_once(param, value));
        let mut take = rig.resume(&mut voice, &mut scratch, 15.0);
        let frames = (take.ended.unwrap_or_else(|| panic!("{name} does not end")) * 48_000.0) as usize + 4800;
        [&mut take.left, &mut take.right].into_iter().for_each(|side| side.resize(frames, 0.0));
        take
    });
    takes.collect()
}

/// The loudness of the loudest 100 ms, in LUFS.
fn loudness(take: &Take) -> f64 {
    let mut meter = EbuR128::new(2, 48_000, Mode::M).unwrap();
    let steps = take.left.chunks(960).zip(take.right.chunks(960)).map(|(left, right)| {
        meter.add_frames_planar_f32(&[left, right]).unwrap();
        meter.loudness_window(100).unwrap()
    });
    steps.fold(f64::MIN, f64::max)
}

#[test]
fn every_file_is_described_laid_out_and_as_the_editor_would_save_it() {
    for (name, text) in LIBRARY.iter() {
        assert!(cue(name, "").try_plan().unwrap_or_else(|report| panic!("{report}")).files().len() > 1);
        assert_eq!(&document(name).to_text(&Registry::default()), text, "{name}");
        let Some(patch) = patch_of(name) else { continue };
        assert!(patch.about.ends_with('.') && patch.voices.limit <= 8, "{name}");
        assert!(patch.nodes.values().all(|node| node.kind != "File"), "{name}");
        // With no layout at all, the editor tidies it.
        assert!(
            patch.layout.is_empty() || patch.nodes.keys().all(|id| patch.layout.contains_key(id)),
            "{name}"
        );
    }
}

#[test]
fn there_are_at_least_60_cues_with_one_to_three_parameters() {
    let counts: Vec<_> = cues().into_iter().filter_map(patch_of).map(|patch| patch.params.len()).collect();
    assert!(counts.len() >= 60 && counts.iter().all(|count| (1..=3).contains(count)), "{counts:?}");
}

#[test]
fn cues_vary_and_sit_at_the_loudness_of_their_folder() {
    assert_no_fault(|name| {
        // A preset is as much louder or softer than its parent as its parameters make it.
        patch_of(name)?;
        let target = match name.split('/').next()? {
            "ui" | "footstep" | "prop" | "ambience" => -26.0,
            "weapon" | "explosion" => -16.0,
            _ => -22.0,
        };
        let takes = takes(name, (100..106).map(|seed| (seed, Vec::new())));
        let mean = takes.iter().map(loudness).sum::<f64>() / takes.len() as f64;
        let frames = takes[0].left.len().min(takes[1].left.len());
        let change = error_db(&takes[0].left[..frames], &takes[1].left[..frames]);
        ((mean - target).abs() > 2.0 || change < -20.0)
            .then(|| format!("{mean:.1} LUFS, varies by {change:.0} dB"))
    });
}

#[test]
fn cues_stay_under_minus_4_db_and_end_cleanly_across_their_parameters() {
    assert_no_fault(|name| {
        let plan = cue(name, "").try_plan().unwrap();
        let mut corners = vec![Vec::new()];
        for param in plan.params().values().filter(|_| patch_of(name).is_some()) {
            let choices = (0..param.choices.len()).map(|index| index as f32);
            let ends: Vec<_> =
                if param.choices.is_empty() { vec![param.min, param.max] } else { choices.collect() };
            corners = corners
                .iter()
                .flat_map(|corner| ends.iter().map(|&end| [&corner[..], &[end]].concat()))
                .collect();
        }
        let plays = (200..).zip(corners.iter().cycle().take(corners.len().max(6)).cloned());
        takes(name, plays).iter().flat_map(|take| [&take.left, &take.right]).find_map(|samples| {
            let top = db(peak(samples));
            let offset = samples.iter().map(|&x| f64::from(x)).sum::<f64>() / samples.len() as f64;
            let last = db(samples.iter().rev().find(|x| **x != 0.0).map_or(0.0, |x| f64::from(x.abs())));
            (!(-45.0..-4.0).contains(&top) || offset.abs() > 0.002 || last > -66.0)
                .then(|| format!("peak {top:.1} dB, offset {offset:.4}, last frame {last:.0} dB"))
        })
    });
}

#[test]
fn a_cue_that_is_not_held_ends_with_no_release() {
    assert_no_fault(|name| {
        let is_endless = name.starts_with("ambience/") || name.starts_with("texture/");
        let is_held = is_endless || patch_of(name)?.about.contains("released");
        (!is_held && cue(name, "").rate(16_000).take(20.0).ended.is_none()).then(|| "it does not end".into())
    });
}

#[test]
fn the_bus_reverb_takes_its_decay_and_passes_nothing_dry() {
    let burst = Rig::nodes(r#""out": Noise()"#).render(0.005);
    for (name, decay) in [("bus/room", 0.45), ("bus/reverb", 1.6), ("bus/hall", 2.6)] {
        let take = cue(name, "").feed(&burst, &burst).take(2.0 * decay);
        let level = |part: f64| {
            let start = (part * decay * 48_000.0) as usize;
            db(band_rms(&take.left[start..][..(decay * 12_000.0) as usize], 48_000, 200.0, 1000.0))
        };
        assert!((level(0.15) - level(0.65) - 30.0).abs() < 4.0, "{name}: {}", level(0.15) - level(0.65));
        assert!(peak(&take.left[..480]) < 1e-6 && take.ended.is_some(), "{name}");
    }
}

/// Noise differs from rate to rate as it does from play to play, so this takes the mean of several.
#[test]
fn every_cue_is_as_loud_at_every_rate() {
    let is_cue = |name: &&String| !name.starts_with("parts/") && !name.starts_with("bus/");
    let fault = |name: &String| {
        let power = |rate: u32, seeds: u64| {
            let rig = cue(name, "").rate(rate).at(0.0, Action::Trigger { trigger: 0, velocity: 1.0 });
            let (mut voice, mut scratch) = rig.voice();
            let play = |seed| {
                voice.start(seed);
                let take = rig.resume(&mut voice, &mut scratch, 1.5);
                rms(&take.left).powi(2) + rms(&take.right).powi(2)
            };
            (0..seeds).map(play).sum::<f64>()
        };
        let changes = |seeds| {
            let expected = power(48_000, seeds);
            [44_100, 96_000].map(|rate| db((power(rate, seeds) / expected).sqrt()))
        };
        // Most are close after a few plays, and need no more.
        if changes(3).iter().all(|change| change.abs() < 0.5) {
            return None;
        }
        let changes = changes(40);
        println!("{name}: {changes:.2?} dB");
        (!changes.iter().all(|change| change.abs() < 1.0)).then(|| format!("{name}: {changes:.2?} dB"))
    };
    let faults: Vec<_> =
        Vec::from_iter(LIBRARY.keys().filter(is_cue)).into_par_iter().filter_map(fault).collect();
    assert!(faults.is_empty(), "{faults:#?}");
}
