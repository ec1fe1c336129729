//! Writes the node reference from the descriptors, and keeps `docs/nodes.md` equal to it.

use patchcue_nodes::{Field, Form, Kind, MAX_VALUE, PortType, Registry};

const REGENERATE: &str = "UPDATE_DOCS=1 cargo test -p patchcue-tests --test engine reference";

const INTRODUCTION: &str = r#"An input takes a constant (`440`), a wire (`"sweep"`, or `"steps.trigger"` for a named output), a
parameter (`"$speed"`), a range drawn once per play (`(min: -6, max: 6)`), a scaled input
(`(by: "$size", min: 800, max: 2400)`) or a sum (`[440, "vibrato"]`).
A constant outside the range is an error, and a wired value is clamped; "any" is ±1,000,000. An input
marked *read once* is read as something begins, such as a segment or a tick, and not followed after.

A trigger input takes a wire from a trigger, a game's trigger (`"$fire"`) or a list of them. Left out,
it fires once, as the voice starts. A trigger also serves as a signal that is zero but for its velocity,
up to 1, on the frames where it fires.
"#;

fn quoted<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    names.into_iter().map(|name| format!("`{name}`")).collect::<Vec<_>>().join(", ")
}

fn row(name: &str, field: &Field) -> String {
    let amount = |number: f32| format!("{number} {}", field.unit.symbol()).trim_end().to_owned();
    let range = match (field.min, field.max) {
        (min, MAX_VALUE) if min == -MAX_VALUE => "any".into(),
        (min, MAX_VALUE) => format!("{} or more", amount(min)),
        (min, max) => format!("{min} to {}", amount(max)),
    };
    let (takes, default) = match field.form {
        Form::Signal => (range, amount(field.default)),
        Form::Signals => (format!("list, {range}"), "`[]`".into()),
        Form::Number => (format!("constant, {range}"), amount(field.default)),
        Form::Count => (format!("whole constant, {range}"), amount(field.default)),
        Form::Trigger => ("trigger".into(), "at the start".into()),
        Form::Choice(names) => (quoted(names.iter().copied()), quoted([names[0]])),
        Form::Items(kinds) => {
            (format!("list of {}", quoted(kinds.iter().map(|kind| kind.name))), "`[]`".into())
        }
        Form::Params => ("map of inputs".into(), "`{}`".into()),
        Form::Clip => ("clip".into(), "required".into()),
        Form::Clips => ("list of clips".into(), "required".into()),
        Form::Loop => ("loop".into(), "required".into()),
        Form::Path => ("path".into(), "required".into()),
    };
    let once = if field.read_once { " *Read once.*" } else { "" };
    format!("| `{name}` | {takes} | {default} | {}{once} |\n", field.doc.replace('|', "\\|"))
}

fn section(kind: &Kind) -> String {
    let mut text = format!("\n### {}\n\n{}\n", kind.name, kind.doc);
    if !kind.fields.is_empty() {
        text += "\n| Field | Takes | Default | What it does |\n|---|---|---|---|\n";
        text.extend(kind.fields.iter().map(|field| row(field.name, field)));
    }
    let mut items = Vec::new();
    for field in kind.fields {
        if let Form::Items(kinds) = field.form {
            items.extend(kinds.iter().filter(|kind| !items.contains(kind)).collect::<Vec<_>>());
        }
    }
    if !items.is_empty() {
        text += "\n| Item | What it does | Its inputs, all required |\n|---|---|---|\n";
    }
    for item in items {
        let inputs: Vec<_> =
            item.fields.iter().map(|field| format!("`{}`: {}", field.name, field.doc)).collect();
        text += &format!("| `{}` | {} | {} |\n", item.name, item.doc, inputs.join(" "));
    }
    if kind.outputs.len() > 1 || kind.outputs[0].carries != PortType::Signal {
        let outputs: Vec<_> = kind
            .outputs
            .iter()
            .map(|output| format!("`{}` ({:?})", output.name, output.carries).to_lowercase())
            .collect();
        text += &format!("\nOutputs: {}.\n", outputs.join(", "));
    }
    text
}

fn reference() -> String {
    let mut kinds: Vec<_> = Registry::default().iter().collect();
    kinds.sort_by_key(|kind| kind.category);
    let groups = || kinds.chunk_by(|a, b| a.category == b.category);
    let mut text = format!(
        "<!-- Generated from the node descriptors: {REGENERATE} -->\n\n# Node reference\n\n{INTRODUCTION}\n\
         | Group | Kinds |\n|---|---|\n"
    );
    for group in groups() {
        let links: Vec<_> =
            group.iter().map(|kind| format!("[{}](#{})", kind.name, kind.name.to_lowercase())).collect();
        text += &format!("| {:?} | {} |\n", group[0].category, links.join(", "));
    }
    for group in groups() {
        text += &format!("\n## {:?} nodes\n", group[0].category);
        text.extend(group.iter().map(|kind| section(kind)));
    }
    text
}

#[test]
fn the_node_reference_is_current() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/nodes.md");
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(path, reference()).unwrap();
    }
    let written = std::fs::read_to_string(path).unwrap_or_default();
    assert!(written.lines().eq(reference().lines()), "docs/nodes.md is out of date; run `{REGENERATE}`");
}
