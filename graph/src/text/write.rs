//! Document to tree.

use indexmap::IndexMap;
use patchcue_nodes::kinds::map::Curve;
use patchcue_nodes::{Choice, Field, Form, Registry};

use super::FORMAT_VERSION;
use super::syntax::{Entry, Shape};
use crate::{Document, Frame, FrameColor, Node, Param, Patch, Preset, Rolloff, Scaled, Value, VoiceRules};

impl Document {
    /// The text of its file.
    pub fn to_text(&self, registry: &Registry) -> String {
        match self {
            Self::Patch(patch) => patch.to_text(registry),
            Self::Preset(preset) => preset.to_text(),
        }
    }
}

impl Patch {
    /// The text of its file: one node on a line, nodes and fields in the order they have here, and
    /// no field that is at its default in `registry`.
    pub fn to_text(&self, registry: &Registry) -> String {
        let fields = [
            field("version", number(FORMAT_VERSION as f32)),
            unless_empty("about", text(&self.about)),
            unless_empty("params", tall(map(&self.params, param))),
            unless_empty("triggers", texts(&self.triggers)),
            field("nodes", tall(map(&self.nodes, |entry| node(entry, registry)))),
            field("output", value(&self.output)),
            unless_empty("voices", voices(self.voices)),
            unless_empty("bus", text(&self.bus)),
            unless_empty("rolloff", rolloff(self.rolloff)),
            unless_empty("reference", text(&self.reference)),
            unless_empty("layout", tall(map(&self.layout, |&at| point(at)))),
            unless_empty("frames", tall(Entry::new(Shape::List, self.frames.iter().map(frame)))),
        ];
        tall(Entry::new(Shape::Record("Patch"), fields)).with_comments(&self.comments).print()
    }
}

impl Preset {
    /// The text of its file.
    pub fn to_text(&self) -> String {
        let fields = [
            field("version", number(FORMAT_VERSION as f32)),
            unless_empty("about", text(&self.about)),
            field("parent", text(&self.parent)),
            unless_empty("params", tall(map(&self.params, value))),
        ];
        tall(Entry::new(Shape::Record("Preset"), fields)).with_comments(&self.comments).print()
    }
}

impl Value {
    /// Whether leaving `field` out means the same as writing this.
    pub fn is_default_of(&self, field: &Field) -> bool {
        match (self, field.form) {
            (Self::Number(number), Form::Signal | Form::Number | Form::Count) => *number == field.default,
            (Self::Name(name), Form::Choice([first, ..])) => name == first,
            (Self::List(items), Form::Items(_) | Form::Signals) => items.is_empty(),
            (Self::Map(entries), Form::Params) => entries.is_empty(),
            _ => false,
        }
    }
}

fn node<'a>(node: &'a Node, registry: &Registry) -> Entry<'a> {
    let kind = registry.get(&node.kind);
    let fields = node.fields.iter().map(|(name, written)| {
        let described = kind.and_then(|kind| kind.field(name));
        unless(described.is_some_and(|field| written.is_default_of(field)), name, value(written))
    });
    let own = [
        node.seed.as_ref().map(|seed| field("seed", text(seed))),
        Some(unless(!node.bypass, "bypass", name(if node.bypass { "true" } else { "false" }))),
        Some(unless_empty("allow", Entry::new(Shape::List, node.allow.iter().map(|kind| name(kind))))),
        Some(unless_empty("locked", texts(&node.locked))),
    ];
    Entry::new(Shape::Record(&node.kind), fields.chain(own.into_iter().flatten()))
        .with_comments(&node.comments)
}

fn value(written: &Value) -> Entry<'_> {
    match written {
        Value::Number(constant) => number(*constant),
        Value::Text(content) => text(content),
        Value::Range { min, max } => range([*min, *max]),
        Value::Scaled(written) => scaled(written),
        Value::List(items) => Entry::new(Shape::List, items.iter().map(value)),
        Value::Name(word) => name(word),
        Value::Item { kind, fields } => Entry { shape: Shape::Record(kind), ..map(fields, value) },
        Value::Map(entries) => map(entries, value),
    }
}

fn range<'a>([min, max]: [f32; 2]) -> Entry<'a> {
    record([field("min", number(min)), field("max", number(max))])
}

fn scaled(scaled: &Scaled) -> Entry<'_> {
    let [min, max] = &scaled.ends;
    let required = [field("by", text(&scaled.by)), field("min", value(min)), field("max", value(max))];
    let over = scaled.over.map(|over| field("over", range(over)));
    let curve = scaled.curve.map(|curve| field("curve", name(Curve::NAMES[curve as usize])));
    record(required.into_iter().chain(over).chain(curve))
}

fn param(param: &Param) -> Entry<'_> {
    match param.choices.get(param.default as usize).or(param.choices.first()) {
        Some(default) => record([field("default", text(default)), field("choices", texts(&param.choices))]),
        None => record([
            field("default", number(param.default)),
            field("min", number(param.min)),
            field("max", number(param.max)),
            changed("smooth", param.smooth, Param::default().smooth),
        ]),
    }
}

fn voices<'a>(voices: VoiceRules) -> Entry<'a> {
    let default = VoiceRules::default();
    record([
        changed("limit", voices.limit as f32, default.limit as f32),
        unless(voices.policy == default.policy, "policy", name(voices.policy.name())),
        changed("priority", voices.priority as f32, default.priority as f32),
        changed("cooldown", voices.cooldown, default.cooldown),
    ])
}

fn rolloff<'a>(rolloff: Rolloff) -> Entry<'a> {
    let default = Rolloff::default();
    let cone = record([
        changed("inner", rolloff.cone.inner, default.cone.inner),
        changed("outer", rolloff.cone.outer, default.cone.outer),
        changed("gain", rolloff.cone.gain, default.cone.gain),
    ]);
    record([
        changed("near", rolloff.near, default.near),
        changed("far", rolloff.far, default.far),
        unless(rolloff.curve == default.curve, "curve", name(rolloff.curve.name())),
        changed("air", rolloff.air, default.air),
        changed("doppler", rolloff.doppler, default.doppler),
        changed("spread", rolloff.spread, default.spread),
        unless_empty("cone", cone),
    ])
}

fn frame(frame: &Frame) -> Entry<'_> {
    let fields =
        [field("text", text(&frame.text)), field("at", point(frame.at)), field("size", point(frame.size))];
    let color = frame.color.map(|color| field("color", name(FrameColor::NAMES[color as usize])));
    record(fields.into_iter().chain(color))
}

fn number<'a>(number: f32) -> Entry<'a> {
    Entry::new(Shape::Number(number.to_string().into()), [])
}

fn text(text: &str) -> Entry<'_> {
    Entry::new(Shape::Text(text.into()), [])
}

fn texts(texts: &[String]) -> Entry<'_> {
    Entry::new(Shape::List, texts.iter().map(|item| text(item)))
}

fn name(name: &str) -> Entry<'_> {
    Entry::new(Shape::Name(name), [])
}

fn point<'a>(point: [f32; 2]) -> Entry<'a> {
    Entry::new(Shape::Tuple(""), point.map(number))
}

fn record<'a>(fields: impl IntoIterator<Item = Entry<'a>>) -> Entry<'a> {
    Entry::new(Shape::Record(""), fields)
}

fn map<'a, T>(entries: &'a IndexMap<String, T>, write: impl Fn(&'a T) -> Entry<'a>) -> Entry<'a> {
    Entry::new(Shape::Map, entries.iter().map(|(key, entry)| field(key, write(entry))))
}

fn tall(entry: Entry) -> Entry {
    Entry { is_tall: !entry.children.is_empty(), ..entry }
}

fn field<'a>(key: &'a str, entry: Entry<'a>) -> Entry<'a> {
    unless(false, key, entry)
}

fn unless<'a>(is_default: bool, key: &'a str, entry: Entry<'a>) -> Entry<'a> {
    Entry { key: key.into(), is_default, ..entry }
}

fn unless_empty<'a>(key: &'a str, entry: Entry<'a>) -> Entry<'a> {
    let is_empty = match &entry.shape {
        Shape::Text(text) => text.is_empty(),
        _ => entry.children.iter().all(|child| child.is_default),
    };
    unless(is_empty, key, entry)
}

fn changed(key: &str, now: f32, default: f32) -> Entry<'_> {
    unless(now == default, key, number(now))
}
