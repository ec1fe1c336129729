//! Tests that each registered kind gets from its descriptor alone.

use patchcue_graph::Action;
use patchcue_nodes::dsp::Random;
use patchcue_nodes::{Clip, Field, Flow, Form, Kind, PortType, Registry, Role, Scale};
use patchcue_tests::{Rig, Take, assert_close, levels, peak, without_allocating};

/// All that render, or those that the variable `KINDS` lists, as in `KINDS=Delay,Reverb`.
fn kernels() -> Vec<&'static Kind> {
    let registry = Registry::default();
    match std::env::var("KINDS") {
        Ok(names) => names.split(',').map(|name| registry.get(name).expect(name)).collect(),
        Err(_) => registry.iter().filter(|kind| matches!(kind.role, Role::Kernel(_))).collect(),
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Values {
    /// Constants within the sliders' travel.
    Usual,
    /// The same constants, as blocks.
    UsualBlocks,
    /// Slow waves across the sliders' travel.
    Swept,
    /// The same waves, in blocks that do not say that they are slow.
    SweptBlocks,
    /// Constants at and between the ends of the range.
    Extreme,
    /// Noise across the whole range.
    Wild,
}

/// Writes a patch that feeds one node of a kind, with seeded choices for all its fields.
struct Case {
    values: Values,
    random: Random,
    draws: u64,
    /// The sound at audio inputs.
    audio: &'static str,
    nodes: Vec<String>,
}

impl Case {
    fn rig(kind: &Kind, values: Values, seed: u64) -> Rig {
        Self::rig_fed(kind, values, seed, if seed % 3 == 2 { "\"wide\"" } else { "\"burst\"" })
    }

    fn rig_fed(kind: &Kind, values: Values, seed: u64, audio: &'static str) -> Rig {
        let mut case = Self {
            values,
            random: Random::new(seed).fork_named(kind.name),
            draws: 0,
            audio,
            nodes: Vec::new(),
        };
        let fields = case.fields(kind.fields);
        let mut outputs = Vec::new();
        for output in kind.outputs {
            if output.carries == PortType::Loop {
                case.node(format!(r#"FeedbackSend(input: [{audio}, "out"], to: "out.loop")"#));
            } else {
                outputs.push(format!("\"out.{}\"", output.name));
            }
        }
        let text = format!(
            r#"Patch(version: 1, triggers: ["hit"], voices: (limit: 1), output: [{}], nodes: {{
                "out": {}({fields}),
                "hiss": Noise(gain: 0.2),
                "tone": Oscillator(frequency: 311, gain: 0.5),
                "burst": Envelope(input: ["hiss", "tone"], segments: [Line(to: 1, time: 0.002), Hold(time: 0.06), Line(to: 0, time: 0.01)]),
                "wide": Pan(input: "burst", pan: 0.4),
                "clip": File(path: "clip.wav"),
                {}
            }})"#,
            outputs.join(", "),
            kind.name,
            case.nodes.join("\n")
        );
        let samples: Vec<_> = (0..9000).map(|n| (n as f32 * 0.05).sin() * 0.5).collect();
        let rig = Rig::new(&text).seed(seed).clip("clip.wav", Clip::new(44_100.0, &samples, None));
        let hit = |velocity| Action::Trigger { trigger: 0, velocity };
        rig.at(0.0, hit(1.0)).at(0.0301, hit(0.5)).at(0.0305, hit(0.9))
    }

    fn unit(&mut self) -> f32 {
        self.draws += 1;
        self.random.unit(self.draws)
    }

    fn below(&mut self, count: usize) -> usize {
        (self.unit() * count as f32) as usize
    }

    fn fields(&mut self, fields: &[Field]) -> String {
        fields.iter().map(|field| format!("{}: {}, ", field.name, self.value(field))).collect()
    }

    fn list(&mut self, least: usize, mut item: impl FnMut(&mut Self) -> String) -> String {
        let items: Vec<_> = (0..least + self.below(4)).map(|_| item(self)).collect();
        format!("[{}]", items.join(", "))
    }

    fn value(&mut self, field: &Field) -> String {
        let least = usize::from(!matches!(self.values, Values::Extreme | Values::Wild));
        match field.form {
            Form::Signal => self.signal(field),
            Form::Signals => self.list(least, |case| case.signal(field)),
            Form::Trigger => "\"$hit\"".into(),
            Form::Clip => "\"clip\"".into(),
            Form::Clips => self.list(1, |_| "\"clip\"".into()),
            Form::Loop => {
                format!("{}.loop\"", self.node("Feedback(channels: Stereo)".into()).trim_end_matches('"'))
            }
            Form::Choice(["Mono", "Stereo"]) if self.audio == "\"wide\"" => "Stereo".into(),
            Form::Choice(names) => names[self.below(names.len())].into(),
            Form::Number => self.number(field).to_string(),
            Form::Count => self.number(field).round().to_string(),
            Form::Items(kinds) => self.list(least, |case| {
                let kind = kinds[case.below(kinds.len())];
                format!("{}({})", kind.name, case.fields(kind.fields))
            }),
            Form::Path | Form::Params => unreachable!("no kernel takes one"),
        }
    }

    fn number(&mut self, field: &Field) -> f32 {
        let ((low, high), part) = (field.slider, self.unit());
        let usual = match field.scale {
            Scale::Linear => low + (high - low) * part,
            Scale::Logarithmic => low * (high / low).powf(part),
        };
        let ends = [field.min, field.max, 0.0, 1e-30, field.default, usual];
        let is_extreme = matches!(self.values, Values::Extreme | Values::Wild);
        if is_extreme { ends[self.below(ends.len())] } else { usual }.clamp(field.min, field.max)
    }

    fn node(&mut self, node: String) -> String {
        let id = format!("\"n{}\"", self.nodes.len());
        self.nodes.push(format!("{id}: {node},"));
        id
    }

    fn signal(&mut self, field: &Field) -> String {
        let (a, b) = (self.number(field), self.number(field));
        let is_noisy = self.below(3) > 0;
        match self.values {
            Values::Wild if is_noisy => {
                let noise = self.node("Noise()".into());
                self.node(format!(
                    "Map(input: {noise}, from_min: -0.5, from_max: 0.5, to_min: {a}, to_max: {b})"
                ))
            }
            Values::Extreme | Values::Wild if field.flow == Flow::Audio => {
                self.node(format!("Gain(input: {}, gain: {a})", self.audio))
            }
            _ if field.flow == Flow::Audio => self.audio.into(),
            Values::Swept | Values::SweptBlocks => {
                let ramp =
                    self.node("Envelope(segments: [Line(to: 1, time: 0.07), Line(to: 0, time: 0.2)])".into());
                let swept = self.node(format!("Map(input: {ramp}, to_min: {a}, to_max: {b})"));
                let hides = self.values == Values::SweptBlocks;
                if hides { self.node(format!("Moving(input: {swept})")) } else { swept }
            }
            Values::UsualBlocks => self.node(format!("Moving(input: {a})")),
            _ => a.to_string(),
        }
    }
}

fn both(take: Take) -> Vec<f32> {
    [take.left, take.right].concat()
}

#[test]
fn descriptors_are_complete() {
    for kind in Registry::default().iter() {
        assert!(kind.doc.ends_with('.') && !kind.outputs.is_empty(), "{}", kind.name);
        let of_items = kind.fields.iter().flat_map(|field| match field.form {
            Form::Items(kinds) => kinds.iter().flat_map(|kind| kind.fields).collect(),
            _ => Vec::new(),
        });
        for field in kind.fields.iter().chain(of_items) {
            let (what, (low, high)) = (format!("{}.{}", kind.name, field.name), field.slider);
            assert!(field.doc.ends_with('.'), "{what} has no description");
            assert!(
                !["seed", "bypass", "allow", "locked"].contains(&field.name),
                "{what} is a reserved name"
            );
            assert!((field.min..=field.max).contains(&field.default), "{what} has its default out of range");
            assert!(
                field.min <= low && low < high && high <= field.max,
                "{what} has its slider out of range"
            );
            assert!(field.scale == Scale::Linear || low > 0.0, "{what} has a logarithmic slider from zero");
        }
    }
}

/// The rig also fails any test in which rendering allocates.
#[test]
fn finite_for_any_input_in_range() {
    let levels = levels();
    for kind in kernels() {
        let mut played = 0;
        for seed in 0..96 {
            let values = if seed % 2 == 0 { Values::Extreme } else { Values::Wild };
            let mut rig = Case::rig(kind, values, seed).rate([8000, 48_000, 192_000][seed as usize / 2 % 3]);
            rig = rig.pitch_ratio([1.0, 0.25, 4.0, 1.3][seed as usize / 6 % 4]).at(0.06, Action::Release);
            rig.level = levels[seed as usize / 24 % levels.len()];
            // A kind may refuse settings, such as a delay past the limit on memory.
            if rig.try_plan().is_err() {
                continue;
            }
            played += 1;
            let (mut voice, mut scratch) = rig.voice();
            let mut samples = both(rig.resume(&mut voice, &mut scratch, 0.04));
            without_allocating(|| voice.skip(&mut scratch, rig.pitch_ratio, 16, &[]));
            samples.extend(both(rig.resume(&mut voice, &mut scratch, 0.08)));
            assert!(peak(&samples).is_finite(), "{} with seed {seed}", kind.name);
        }
        assert!(played >= 24, "{} compiled only {played} times", kind.name);
    }
}

#[test]
fn a_steady_input_equals_the_same_value_as_a_block() {
    for kind in kernels() {
        let mut loudest: f64 = 0.0;
        for seed in 0..12 {
            let [steady, blocks] = [Values::Usual, Values::UsualBlocks]
                .map(|values| both(Case::rig(kind, values, seed).take(0.1)));
            loudest = loudest.max(peak(&steady));
            // One path can sleep where the other still rings below silence.
            if peak(&steady).max(peak(&blocks)) > 0.02 {
                assert_close(&blocks, &steady, -50.0, &format!("{} with seed {seed}", kind.name));
            }
        }
        assert!(loudest > 0.02, "{} never sounded", kind.name);
    }
}

#[test]
fn a_slow_input_equals_the_same_frames_as_a_block() {
    for kind in kernels() {
        for seed in 0..12 {
            let [slow, blocks] = [Values::Swept, Values::SweptBlocks]
                .map(|values| both(Case::rig(kind, values, seed).take(0.15)));
            if peak(&blocks) > 0.02 {
                assert_close(&slow, &blocks, -50.0, &format!("{} with seed {seed}", kind.name));
            }
        }
    }
}

#[test]
fn the_same_seed_gives_the_same_sound_at_every_level() {
    for kind in kernels() {
        for seed in 0..12 {
            let rig = Case::rig(kind, if seed % 2 == 0 { Values::Usual } else { Values::Swept }, seed);
            let expected = both(rig.take(0.2));
            for rig in rig.at_every_level() {
                assert_close(
                    &both(rig.take(0.2)),
                    &expected,
                    -80.0,
                    &format!("{} with seed {seed} at {:?}", kind.name, rig.level),
                );
            }
        }
    }
}

#[test]
fn a_restarted_voice_keeps_nothing_of_its_last_play() {
    for kind in kernels() {
        let rig = Case::rig(kind, Values::Swept, 1);
        let (mut voice, mut scratch) = rig.voice();
        voice.start(99);
        rig.resume(&mut voice, &mut scratch, 0.05);
        voice.start(rig.seed);
        assert!(rig.resume(&mut voice, &mut scratch, 0.1) == rig.take(0.1), "{}", kind.name);
    }
}

#[test]
fn state_carries_over_a_live_edit() {
    for kind in kernels() {
        for seed in 0..8 {
            let rig = Case::rig(kind, Values::Swept, seed);
            let (mut old, mut old_scratch) = rig.voice();
            rig.resume(&mut old, &mut old_scratch, 0.04);

            let other = Case::rig(kind, Values::Usual, seed + 100);
            let (mut edited, mut scratch) = other.voice();
            without_allocating(|| edited.adopt(&mut old));
            assert!(peak(&both(other.resume(&mut edited, &mut scratch, 0.05))).is_finite(), "{}", kind.name);

            let (mut same, mut scratch) = rig.voice();
            same.adopt(&mut old);
            let expected = both(rig.resume(&mut old, &mut old_scratch, 0.05));
            assert_close(&both(rig.resume(&mut same, &mut scratch, 0.05)), &expected, -80.0, kind.name);
        }
    }
}

#[test]
fn a_released_voice_ends_however_endless_its_input() {
    for kind in kernels() {
        for seed in 0..4 {
            let rig =
                Case::rig_fed(kind, Values::Usual, seed, "\"tone\"").rate(8000).at(0.1, Action::Release);
            assert!(rig.take(300.0).ended.is_some(), "{} with seed {seed}", kind.name);
        }
    }
}
