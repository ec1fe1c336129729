//! Seeded patches that may hold every kind, wired at random, with subpatches and presets.

use patchcue_graph::Action;
use patchcue_nodes::dsp::Random;
use patchcue_nodes::{Clip, Field, Flow, Form, Kind, PortType, Registry, Role, Scale};
use patchcue_tests::Rig;

/// How deep subpatches go.
const DEPTH: usize = 2;

pub struct Graph {
    /// It fires a trigger, moves a parameter, and releases the voice after 0.08 s.
    pub rig: Rig,
    /// All its files, to show when a test fails.
    pub text: String,
}

/// The kinds take turns at being the last node, so a run of seeds has each of them heard.
pub fn any_graph(seed: u64) -> Graph {
    let kinds = Vec::from_iter(Registry::default().iter());
    let last = kinds[seed as usize % kinds.len()];
    let mut writer = Writer { kinds, random: Random::new(seed), draws: 0, files: Vec::new() };
    let main = writer.patch(0, last);

    let wave = |step: f32| Vec::from_iter((0..3000).map(|frame| (frame as f32 * step).sin() * 0.5));
    let mut rig = Rig::new(&main)
        .seed(seed)
        .clip("mono.wav", Clip::new(44_100.0, &wave(0.05), None))
        .clip("stereo.wav", Clip::new(32_000.0, &wave(0.11), Some(&wave(0.07))))
        .at(0.01, Action::Trigger { trigger: 0, velocity: 0.8 })
        .at(0.02, Action::Set { param: 0, value: 0.1, seconds: None })
        .at(0.08, Action::Release);
    let mut text = main;
    for (path, file) in &writer.files {
        rig = rig.file(path, file);
        text += &format!("\n// {path}\n{file}");
    }
    Graph { rig, text }
}

struct Writer {
    kinds: Vec<&'static Kind>,
    random: Random,
    draws: u64,
    files: Vec<(String, String)>,
}

/// One patch, as far as it is written.
struct Draft {
    depth: usize,
    nodes: Vec<String>,
    wires: Vec<(String, PortType)>,
}

impl Writer {
    fn unit(&mut self) -> f32 {
        self.draws += 1;
        self.random.unit(self.draws)
    }

    fn below(&mut self, count: usize) -> usize {
        (self.unit() * count as f32) as usize
    }

    fn patch(&mut self, depth: usize, last: &'static Kind) -> String {
        let wires = vec![("\"$p\"".into(), PortType::Signal), ("\"$hit\"".into(), PortType::Trigger)];
        let mut draft = Draft { depth, nodes: Vec::new(), wires };
        for name in ["File", "Input", "Noise"] {
            self.node(&mut draft, self.named(name));
        }
        for _ in 0..self.below(12 >> depth) {
            let index = self.below(self.kinds.len() + 3);
            self.node(&mut draft, self.kinds.get(index).copied().unwrap_or(self.named("Subpatch")));
        }
        self.node(&mut draft, last);
        if last.outputs[0].carries == PortType::Clip {
            self.node(&mut draft, self.named("Sampler"));
        }
        format!(
            r#"Patch(version: 1, params: {{"p": (default: 0.5, min: 0, max: 1), "c": (choices: ["a", "b"])}}, triggers: ["hit"],
            output: [{}, {}], nodes: {{{}}})"#,
            draft.wires[draft.wires.len() - 1].0,
            self.wire(&draft, PortType::Signal),
            draft.nodes.concat()
        )
    }

    fn named(&self, name: &str) -> &'static Kind {
        self.kinds.iter().find(|kind| kind.name == name).unwrap()
    }

    fn node(&mut self, draft: &mut Draft, kind: &'static Kind) {
        if kind.name.starts_with("Feedback") {
            let inner = ["Biquad", "Gain", "Delay", "Map"][self.below(4)];
            for name in ["Feedback", inner, "FeedbackSend"] {
                self.one_node(draft, self.named(name));
            }
        } else {
            self.one_node(draft, kind);
        }
    }

    fn one_node(&mut self, draft: &mut Draft, kind: &'static Kind) {
        if matches!(kind.role, Role::Subpatch) && draft.depth == DEPTH {
            return;
        }
        let id = format!("n{}", draft.nodes.len());
        let mut fields = String::new();
        for field in kind.fields {
            let is_optional = matches!(field.form, Form::Signal | Form::Trigger) && field.flow != Flow::Audio;
            if !is_optional || self.below(3) > 0 {
                fields += &format!("{}: {}, ", field.name, self.value(draft, kind, field));
            }
        }
        let bypass = if self.below(16) == 0 { "bypass: true" } else { "" };
        draft.nodes.push(format!("\n\"{id}\": {}({fields}{bypass}),", kind.name));
        draft
            .wires
            .extend(kind.outputs.iter().map(|output| (format!("\"{id}.{}\"", output.name), output.carries)));
    }

    /// One of the latest wires of that type, so that chains grow long.
    fn wire(&mut self, draft: &Draft, wanted: PortType) -> String {
        let recent = Vec::from_iter(draft.wires.iter().rev().filter(|wire| wire.1 == wanted).take(3));
        recent[self.below(recent.len())].0.clone()
    }

    fn list(&mut self, mut item: impl FnMut(&mut Self) -> String) -> String {
        let items = Vec::from_iter((0..=self.below(3)).map(|_| item(self)));
        format!("[{}]", items.join(", "))
    }

    fn value(&mut self, draft: &Draft, kind: &Kind, field: &Field) -> String {
        match field.form {
            Form::Signal => self.signal(draft, field),
            Form::Signals => self.list(|writer| writer.signal(draft, field)),
            Form::Trigger => self.list(|writer| writer.wire(draft, PortType::Trigger)),
            Form::Clip => self.wire(draft, PortType::Clip),
            Form::Clips => self.list(|writer| writer.wire(draft, PortType::Clip)),
            Form::Loop => draft.wires.iter().rfind(|wire| wire.1 == PortType::Loop).unwrap().0.clone(),
            Form::Choice(["Mono", "Stereo"]) => "Stereo".into(),
            Form::Choice(names) => names[self.below(names.len())].into(),
            Form::Number if matches!(kind.role, Role::Capture) => "0.02".into(),
            Form::Number => self.number(field).to_string(),
            Form::Count => self.number(field).round().to_string(),
            Form::Items(kinds) => self.list(|writer| {
                let record = kinds[writer.below(kinds.len())];
                let field = |field: &Field| format!("{}: {}, ", field.name, writer.signal(draft, field));
                format!("{}({})", record.name, String::from_iter(record.fields.iter().map(field)))
            }),
            Form::Path if matches!(kind.role, Role::Subpatch) => {
                format!("{:?}", self.subpatch(draft.depth + 1))
            }
            Form::Path => ["\"mono.wav\"", "\"stereo.wav\""][self.below(2)].into(),
            Form::Params => {
                let p = self.signal(draft, &Field::fraction("p", 0.5));
                let given =
                    [format!(r#""p": {p}"#), format!(r#""hit": {}"#, self.wire(draft, PortType::Trigger))];
                format!(r#"{{"c": "b", {}}}"#, given[self.below(3)..].join(", "))
            }
        }
    }

    /// Writes a patch, and perhaps a preset of it. Gives the path.
    fn subpatch(&mut self, depth: usize) -> String {
        let last = self.below(self.kinds.len());
        let patch = self.patch(depth, self.kinds[last]);
        let mut path = self.add_file(patch);
        if self.below(2) == 0 {
            path = self.add_file(format!(r#"Preset(version: 1, parent: "{path}", params: {{"p": 0.9}})"#));
        }
        path
    }

    fn add_file(&mut self, text: String) -> String {
        let path = format!("part{}.ron", self.files.len());
        self.files.push((path.clone(), text));
        path
    }

    fn signal(&mut self, draft: &Draft, field: &Field) -> String {
        let ends = [self.number(field), self.number(field)];
        match self.below(8) {
            0 => format!("[{}, [{}]]", ends[0], self.wire(draft, PortType::Signal)),
            1 => self.wire(draft, PortType::Signal),
            _ if field.flow == Flow::Audio => self.wire(draft, PortType::Signal),
            2 => format!("(min: {}, max: {})", ends[0].min(ends[1]), ends[0].max(ends[1])),
            _ => ends[0].to_string(),
        }
    }

    /// Within the slider's travel. Times are short, so that much happens in a short take.
    fn number(&mut self, field: &Field) -> f32 {
        let (low, high) = field.slider;
        let high = if field.unit == patchcue_nodes::Unit::Seconds { high.min(0.05).max(low) } else { high };
        let number = match field.scale {
            Scale::Linear => low + (high - low) * self.unit(),
            Scale::Logarithmic => low * (high / low).powf(self.unit()),
        };
        number.clamp(field.min, field.max)
    }
}
