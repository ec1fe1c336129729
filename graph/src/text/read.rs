//! Tree to document.

use super::decode::{check_size, normalize};
use super::syntax::{Entry, Shape};
use super::take::Taken;
use super::tree;
use crate::{
    Cone, Document, Falloff, Frame, Node, Param, Patch, Policy, Preset, Report, Rolloff, Value, VoiceRules,
};

const PATCH_FIELDS: &[&str] = &[
    "version",
    "about",
    "params",
    "triggers",
    "nodes",
    "output",
    "voices",
    "bus",
    "rolloff",
    "reference",
    "layout",
    "frames",
];

impl Document {
    /// Reads a patch or a preset. `file` names it in errors.
    pub fn parse(text: &str, file: &str) -> Result<Self, Report> {
        read(text, file, |root| match is_preset(root)? {
            true => preset(root).map(Self::Preset),
            false => patch(root).map(|patch| Self::Patch(Box::new(patch))),
        })
    }
}

impl Patch {
    /// Reads a patch. `file` names it in errors.
    pub fn parse(text: &str, file: &str) -> Result<Self, Report> {
        read(text, file, |root| match is_preset(root)? {
            true => Err(root.fault("this is a preset, and a patch is needed")),
            false => patch(root),
        })
    }
}

fn read<T>(text: &str, file: &str, take: impl FnOnce(&Entry) -> Taken<T>) -> Result<T, Report> {
    check_size(text.len(), file)?;
    let text = normalize(text);
    let taken = tree::parse(&text, None).and_then(|root| {
        take(&root).map_err(|fault| {
            let inward = std::iter::successors(Some(&root), |entry| {
                entry.children.iter().rfind(|child| child.at <= fault.at())
            });
            let place = tree::place(inward.skip(1).map(|entry| &*entry.key));
            (fault, place)
        })
    });
    taken.map_err(|(fault, place)| {
        let mut diagnostic = fault.in_file(file, &text);
        diagnostic.place = place;
        diagnostic.into()
    })
}

fn is_preset(root: &Entry) -> Taken<bool> {
    let Shape::Record(name) = root.shape else {
        return Err(root.fault("this is not a patch").help("a patch starts with `Patch(version: 1,`"));
    };
    root.check_version()?;
    match name {
        "Patch" | "Preset" => Ok(name == "Preset"),
        "" => Ok(root.child("parent").is_some()),
        "Scene" => Err(root
            .fault("this is a scene, and a patch is needed")
            .help("`patchcue replay` renders a scene")),
        _ => Err(root.unknown("kind of file", name, &["Patch", "Preset"])),
    }
}

fn patch(root: &Entry) -> Taken<Patch> {
    root.record(PATCH_FIELDS)?.required("version")?;
    Ok(Patch {
        about: root.optional("about", String::new(), Entry::text)?,
        params: root.optional("params", Default::default(), |params| params.map(param))?,
        triggers: root.optional("triggers", Vec::new(), Entry::distinct_texts)?,
        nodes: root.required("nodes")?.map(node)?,
        output: root.required("output")?.value()?,
        voices: root.optional("voices", VoiceRules::default(), voices)?,
        bus: root.optional("bus", String::new(), Entry::text)?,
        rolloff: root.optional("rolloff", Rolloff::default(), rolloff)?,
        reference: root.optional("reference", String::new(), Entry::text)?,
        layout: root.optional("layout", Default::default(), |layout| layout.map(Entry::point))?,
        frames: root.optional("frames", Vec::new(), |frames| frames.list(frame))?,
        comments: root.gather_comments(Some("nodes")),
    })
}

fn preset(root: &Entry) -> Taken<Preset> {
    root.record(&["version", "about", "parent", "params"])?.required("version")?;
    let setting = |entry: &Entry| match entry.value()? {
        value @ (Value::Number(_) | Value::Text(_)) => Ok(value),
        _ => entry.expected("a number, or the name of a choice in quotes"),
    };
    Ok(Preset {
        about: root.optional("about", String::new(), Entry::text)?,
        parent: root.required("parent")?.text()?,
        params: root.optional("params", Default::default(), |params| params.map(setting))?,
        comments: root.gather_comments(None),
    })
}

fn node(entry: &Entry) -> Taken<Node> {
    let kind = match entry.shape {
        Shape::Record(kind) | Shape::Name(kind) if !kind.is_empty() => kind,
        Shape::Tuple(kind) if !kind.is_empty() => return Err(entry.unnamed_fields(kind)),
        _ => return entry.expected("a kind and its fields, as in `Noise(gain: 0.5)`"),
    };
    let mut fields = entry.keyed(Entry::value)?;
    for own in ["seed", "bypass", "allow", "locked"].into_iter().filter(|own| entry.child(own).is_some()) {
        fields.shift_remove(own);
    }
    Ok(Node {
        kind: kind.to_owned(),
        fields,
        seed: entry.optional("seed", None, |seed| seed.text().map(Some))?,
        bypass: entry.optional("bypass", false, Entry::flag)?,
        allow: entry
            .optional("allow", Vec::new(), |allow| allow.list(|item| item.name().map(str::to_owned)))?,
        locked: entry.optional("locked", Vec::new(), Entry::distinct_texts)?,
        comments: entry.gather_comments(None),
    })
}

fn param(entry: &Entry) -> Taken<Param> {
    entry.record(&["default", "min", "max", "smooth", "choices"])?;
    let Some(list) = entry.child("choices") else {
        return Ok(Param {
            default: entry.required("default")?.number()?,
            min: entry.required("min")?.number()?,
            max: entry.required("max")?.number()?,
            smooth: entry.optional("smooth", Param::default().smooth, Entry::number)?,
            choices: Vec::new(),
        });
    };
    if let Some(range) = ["min", "max", "smooth"].into_iter().find_map(|key| entry.child(key)) {
        return Err(range.fault(format!("a parameter with `choices` has no `{}`", range.key)));
    }
    let choices = list.distinct_texts()?;
    if choices.is_empty() {
        return list.expected("a list of at least one name");
    }
    let param = Param { default: 0.0, min: 0.0, max: (choices.len() - 1) as f32, smooth: 0.0, choices };
    let default = entry.optional("default", 0.0, |default| {
        let name = default.text()?;
        param.choice(&name).ok_or_else(|| {
            default.unknown("choice", &name, &Vec::from_iter(param.choices.iter().map(String::as_str)))
        })
    })?;
    Ok(Param { default, ..param })
}

fn voices(entry: &Entry) -> Taken<VoiceRules> {
    entry.record(&["limit", "policy", "priority", "cooldown"])?;
    let policy = |entry: &Entry| one_of(entry, "policy", Policy::NAMED);
    let default = VoiceRules::default();
    Ok(VoiceRules {
        limit: entry.optional("limit", default.limit, Entry::whole)?,
        policy: entry.optional("policy", default.policy, policy)?,
        priority: entry.optional("priority", default.priority, Entry::whole)?,
        cooldown: entry.optional("cooldown", default.cooldown, Entry::number)?,
    })
}

fn one_of<T: Copy, const N: usize>(entry: &Entry, what: &str, named: [(&str, T); N]) -> Taken<T> {
    let name = entry.name()?;
    let found = named.into_iter().find_map(|(known, value)| (known == name).then_some(value));
    found.ok_or_else(|| entry.unknown(what, name, &named.map(|(known, _)| known)))
}

fn rolloff(entry: &Entry) -> Taken<Rolloff> {
    entry.record(&["near", "far", "curve", "air", "doppler", "spread", "cone"])?;
    let default = Rolloff::default();
    Ok(Rolloff {
        near: entry.optional("near", default.near, Entry::number)?,
        far: entry.optional("far", default.far, Entry::number)?,
        curve: entry.optional("curve", default.curve, |entry| one_of(entry, "curve", Falloff::NAMED))?,
        air: entry.optional("air", default.air, Entry::number)?,
        doppler: entry.optional("doppler", default.doppler, Entry::number)?,
        spread: entry.optional("spread", default.spread, Entry::number)?,
        cone: entry.optional("cone", default.cone, cone)?,
    })
}

fn cone(entry: &Entry) -> Taken<Cone> {
    entry.record(&["inner", "outer", "gain"])?;
    let default = Rolloff::default().cone;
    Ok(Cone {
        inner: entry.optional("inner", default.inner, Entry::number)?,
        outer: entry.optional("outer", default.outer, Entry::number)?,
        gain: entry.optional("gain", default.gain, Entry::number)?,
    })
}

fn frame(entry: &Entry) -> Taken<Frame> {
    entry.record(&["text", "at", "size", "color"])?;
    Ok(Frame {
        text: entry.optional("text", String::new(), Entry::text)?,
        at: entry.required("at")?.point()?,
        size: entry.required("size")?.point()?,
        color: entry.optional("color", None, |color| color.choice("colour").map(Some))?,
    })
}
