use patchcue_nodes::Registry;
use proptest::prelude::*;

use crate::*;

const KNOCK: &str = r#"// A die hits the board.

/* Two /* nested */ lines
   of it. */
Patch(
    version: 1,
    about: "A \"wooden\" knock, l'été.",
    params: {
        // How hard.
        "velocity": (default: 0.7, min: 0, max: 1),
        "surface": (default: "metal", choices: ["wood", "metal"]), // By name.
    },
    triggers: ["hit"],

    nodes: {
        "hiss": Noise(seed: "a", bypass: true, allow: [Click]), // The strike.

        // The body.
        "wood": Biquad(input: "hiss", mode: Bandpass, frequency: [440, "$velocity"], q: (min: 2.5, max: 3.5)),
        "hit": Envelope(
            input: "wood",
            start: 0, // A default, kept for this comment.
            segments: [
                // Short.
                Exp(to: 0, time: 0.18),
            ],
        ),
        "part": Subpatch(path: "sfx\\é.ron", params: {"rpm": "$velocity"}),
        "next": Unheard(of: -0.000001),
        // "old": Noise(),
    },
    output: "hit",
    voices: (limit: 8, policy: Virtual, priority: -2, cooldown: 0.05),
    bus: "sfx",
    rolloff: (far: 20),
    layout: {
        "hiss": (0, -10.5), // Left.
    },
    frames: [
        (text: "Body", at: (1, 2), size: (3, 4)),
    ],
) // Done.
// The end.
"#;

fn parse(text: &str) -> Patch {
    Patch::parse(text, "knock.ron").unwrap()
}

fn save(patch: &Patch) -> String {
    patch.to_text(&Registry::default())
}

#[test]
fn a_saved_file_is_read_and_saved_unchanged() {
    let patch = parse(KNOCK);
    assert_eq!(save(&patch), KNOCK);
    assert_eq!(patch.nodes["wood"].fields["q"], Value::Range { min: 2.5, max: 3.5 });
    assert_eq!((patch.params["surface"].default, patch.params["surface"].max), (1.0, 1.0));
    assert!(patch.nodes["hiss"].bypass && patch.nodes["hiss"].fields.is_empty());
    assert_eq!(patch.nodes["wood"].comments.iter().collect::<Vec<_>>(), ["// The body."]);

    let preset = "Preset(\n    version: 1,\n    parent: \"a.ron\",\n    params: {\n        \"rpm\": 900, // Idle.\n    },\n)\n";
    assert_eq!(Document::parse(preset, "").unwrap().to_text(&Registry::default()), preset);
}

#[test]
fn files_as_editors_save_them_read_the_same() {
    let utf16 = |unit: fn(u16) -> [u8; 2]| format!("\u{feff}{KNOCK}").encode_utf16().flat_map(unit).collect();
    let variants: [Vec<u8>; 7] = [
        format!("\u{feff}{KNOCK}").into(),
        KNOCK.replace('\n', "\r\n").into(),
        KNOCK.replace("    ", "\t").into(),
        KNOCK.replace("440", "4.4e2").trim_end().into(),
        KNOCK.replace("\"sfx\\\\é.ron\"", "r#\"sfx\\é.ron\"#").into(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
    ];
    for bytes in variants {
        assert_eq!(parse(&decode_text(&bytes, "").unwrap()), parse(KNOCK));
    }
    assert_eq!(decode_text(b"a\nb\xe9", "").unwrap_err().diagnostics[0].line, Some(2));
    assert!(decode_text(&vec![b' '; MAX_FILE_BYTES + 1], "").unwrap_err().to_string().contains("4 MiB"));
}

#[test]
fn each_fault_names_its_line_and_cause() {
    let deep = "[".repeat(100_000);
    let long = format!("[{}]", "1,".repeat(70_000));
    for (good, bad, line, words) in [
        ("version: 1", "version: 2, later: 1", 6, "version 2 is newer"),
        ("version: 1,", "", 5, "`version` is missing"),
        ("triggers:", "trigers:", 13, "did you mean `triggers`?"),
        ("\"wood\": B", "\"hiss\": B", 19, "node \"hiss\": `hiss` is used twice"),
        ("mode: Bandpass", "input: 1", 19, "`input` is used twice"),
        ("(min: 2.5, max: 3.5)", "(2, 3)", 19, "node \"wood\", `q`: values in round brackets"),
        ("440", "1e99", 19, "finite"),
        ("440", "NaN", 19, "finite"),
        ("440", "440Hz", 19, "no unit"),
        ("440", "Some(440)", 19, "without `Some(..)`"),
        ("440", &deep, 19, "nested more than"),
        ("440", &long, 19, "65536"),
        ("time: 0.18", "time: 0,18", 25, "decimals take a point"),
        ("3.5)),", "3.5))", 19, "expected a comma"),
        ("sfx\\\\é", "sfx\\wood", 28, "`/` or `\\\\`"),
        ("default: \"metal\"", "default: \"metl\"", 11, "did you mean `metal`?"),
        ("Virtual", "virtual", 33, "did you mean `Virtual`?"),
        ("limit: 8", "limit: 8.5", 33, "whole number"),
        (") // Done.", "", 41, "ends"),
        ("3.5)),", "3.5)],", 19, "closes the wrong bracket"),
        ("\"sfx\",", "\"sfx,", 34, "no closing"),
        ("limit: 8", "limit = 8", 33, "`name: value`"),
        ("bus: ", "bus ", 34, "expected a `:`"),
        ("// The end.", "/* The end.", 43, "never closed"),
    ] {
        let error = Patch::parse(&KNOCK.replace(good, bad), "knock.ron").unwrap_err().to_string();
        assert!(error.starts_with(&format!("knock.ron:{line}:")) && error.contains(words), "{error}");
        assert!(error.len() < 600, "{error}");
    }
}

#[test]
fn a_place_falls_back_from_field_to_node_to_file() {
    let field = |node: &str, field: &str| Place::Field { node: node.into(), field: field.into() };
    let places =
        [field("hit", "start"), field("hit", "release"), field("gone", "x"), Place::Param("surface".into())];
    let mut report = Report { diagnostics: places.map(|place| Diagnostic::new("k", place, "wrong")).into() };
    report.locate("k", &KNOCK.replace('\n', "\r\n"));
    assert_eq!(Vec::from_iter(report.diagnostics.iter().flat_map(|one| one.line)), [22, 20, 5, 11]);
    assert!(report.to_string().starts_with("k:22: node \"hit\", `start`: wrong\n     22 | start: 0, //"));
}

#[test]
fn only_a_near_name_is_suggested() {
    let known = ["frequency", "gain", "q"];
    let found = ["freq", "frequncy", "GAIN", "gian", "x", "volume"].map(|name| nearest(name, known));
    assert_eq!(found, [Some("frequency"), Some("frequency"), Some("gain"), Some("gain"), None, None]);
}

#[test]
fn a_comment_outlives_its_field() {
    let mut patch = parse(KNOCK);
    patch.nodes["hit"].fields.clear();
    assert!(save(&patch).contains("this comment.\n        // Short.\n        \"hit\": Envelope(),"));
}

/// What it is with a space put in at a byte, unless that is in a comment. Only between tokens is it the same.
fn parse_spaced(at: usize) -> Option<Patch> {
    let (before, after) = KNOCK.split_at_checked(at)?;
    let is_in_comment = before.rsplit('\n').next()?.contains("//");
    Patch::parse(&format!("{before} {after}"), "").ok().filter(|_| !is_in_comment)
}

#[test]
fn numbers_and_texts_are_read_as_the_ron_crate_reads_them() {
    fn both<T: serde::de::DeserializeOwned + PartialEq + std::fmt::Debug>(texts: &[&str]) {
        for &text in texts {
            assert_eq!(RonFile { file: "", text }.read::<T>().ok(), ron::from_str::<T>(text).ok(), "{text}");
        }
    }
    both::<f32>(&[
        "1", "-1.", "+.5", "1_000.5", "1e-3", "2E+2", "1.5f32", "-inf", "0.1", "1e", "1.2.3", "-", "3dB",
    ]);
    both::<f64>(&[
        "0.1",
        "3599.999979166667",
        "#![enable(implicit_some)] /* a /* b */ */ 7 // c",
        "/* 7",
        "7,",
    ]);
    both::<u64>(&[
        "18446744073709551615",
        "18446744073709551616",
        "0xff_f32",
        "0b101",
        "0o17",
        "7u64",
        "-1",
        "1.5",
    ]);
    both::<String>(&[
        r#""a\n\t\r\0\\\"\'""#,
        r#""\u{e9}\x41\xc3\xa9""#,
        r##"r#"a"\"#"##,
        "\"a\nb\"",
        "r\"\\\"",
    ]);
    both::<String>(&[r#""\q""#, r#""\u{d800}""#, r#""\u{}""#, r#""\xc3""#, r#""\é""#, "\"a", "r#\"a\""]);
    both::<Vec<Option<bool>>>(&["[Some(true), None,]", "[]", "[,]", "[None,,]", "[None None]", "(None)"]);
}

fn values() -> impl Strategy<Value = Value> {
    let number = prop::num::f32::NORMAL | prop::num::f32::SUBNORMAL | prop::num::f32::ZERO;
    let leaf = prop_oneof![
        number.prop_map(Value::Number),
        "(?s).{0,8}".prop_map(Value::Text),
        (number, number).prop_map(|(min, max)| Value::Range { min, max }),
        "K[a-z.]{0,4}".prop_map(Value::Name),
    ];
    leaf.prop_recursive(3, 12, 3, |inner| {
        let keyed = |key| prop::collection::vec((key, inner.clone()), 0..3).prop_map(Vec::into_iter);
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..3).prop_map(Value::List),
            (
                ".{0,4}",
                inner.clone(),
                inner.clone(),
                prop::option::of([-9.0..9.0_f32, -9.0..9.0]),
                any::<bool>()
            )
                .prop_map(|(by, min, max, over, is_linear)| {
                    let curve = is_linear.then_some(patchcue_nodes::kinds::map::Curve::Linear);
                    crate::Scaled { by, ends: [min, max], over, curve }.into()
                }),
            keyed(".{0,4}").prop_map(|entries| Value::Map(entries.collect())),
            keyed("[a-z]{1,3}")
                .prop_map(|fields| Value::Item { kind: "Part".into(), fields: fields.collect() }),
        ]
    })
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn save_then_load_is_the_identity_and_an_edit_is_one_line(id in "(?s).{1,8}", a in values(), b in values()) {
        let mut patch = parse(KNOCK);
        let mut texts = Vec::new();
        for value in [&a, &b] {
            let fields = [("x".to_owned(), value.clone())].into();
            patch.nodes.insert(id.clone(), Node { kind: "Gain".into(), fields, ..Node::default() });
            texts.push(save(&patch));
            prop_assert_eq!(&parse(&save(&patch)), &patch);
        }
        let changed = texts[0].lines().zip(texts[1].lines()).filter(|(old, new)| old != new).count();
        prop_assert!(changed <= 1 && texts[0].lines().count() == texts[1].lines().count());
    }

    #[test]
    fn a_comment_survives_between_any_tokens(spots in prop::collection::vec((0..400_usize, any::<bool>()), 1..9)) {
        let is_edge = |at: &usize| parse_spaced(*at).is_some_and(|spaced| spaced == parse(KNOCK));
        static ENDS: std::sync::OnceLock<Vec<usize>> = std::sync::OnceLock::new();
        let ends = ENDS.get_or_init(|| (1..KNOCK.len()).filter(|&at| KNOCK.as_bytes()[at - 1] > b' ').filter(is_edge).collect());
        let mut spots: Vec<_> = spots.into_iter().map(|(spot, is_line)| (ends[spot % ends.len()], is_line)).collect();
        spots.sort();
        let mut text = KNOCK.to_owned();
        for &(at, is_line) in spots.iter().rev() {
            text.insert_str(at, if is_line { " // note\n" } else { "/* note */" });
        }
        let saved = save(&parse(&text));
        prop_assert_eq!(saved.matches("note").count(), spots.len());
        prop_assert_eq!(save(&parse(&saved)), saved);
    }

    #[test]
    fn damage_gives_a_patch_or_a_located_error(at in 0..KNOCK.len(), cut in 0..6_usize, junk in r#"[\]\[(){}"',:/*#\\ré0\n]{0,3}"#) {
        let (start, end) = (KNOCK.floor_char_boundary(at), KNOCK.floor_char_boundary(at + cut));
        match Patch::parse(&format!("{}{junk}{}", &KNOCK[..start], &KNOCK[end..]), "k") {
            Ok(patch) => prop_assert_eq!(save(&parse(&save(&patch))), save(&patch)),
            Err(report) => prop_assert!(report.diagnostics[0].line.is_some()),
        }
    }
}
