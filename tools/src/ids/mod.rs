//! Constants for a bank's cues, parameters, choices and triggers, so that a renamed one stops the
//! game's build.

mod language;

use std::collections::HashMap;
use std::path::Path;

use deunicode::deunicode_with_tofu;
pub use language::Language;
use patchcue::{Audio, Cue, Registry, Settings};

use crate::Error;
use crate::error::gather;

/// One name that a game passes to the runtime.
struct Id<'a> {
    /// It leads the constant's name, which so is never a keyword and never starts with a digit.
    kind: &'static str,
    /// The cue's name, and those within it down to this one.
    names: Vec<&'a str>,
}

/// The source file for the bank in `folder`. Two names that would make one constant are an error.
pub fn generate(folder: &Path, registry: &Registry, language: Language) -> Result<String, Error> {
    let settings = Settings { registry: registry.clone(), hot_reload: false, ..Settings::default() };
    let (audio, _) = Audio::new(settings)?;
    audio.load(folder)?;
    let cues = audio.cues();
    if cues.is_empty() {
        return Err(Error::in_file(folder.to_string_lossy(), "there is no patch (`.ron`) in this folder"));
    }
    let mut taken = HashMap::new();
    let groups = cues.iter().map(|cue| {
        let file = folder.join(format!("{}.ron", cue.name()));
        declare(cue, language, &mut taken).map_err(|message| Error::in_file(file.to_string_lossy(), message))
    });
    Ok(language.file(&gather(groups.collect())?.join("\n")))
}

/// The lines of one cue. `taken` tells what each constant so far stands for.
fn declare(cue: &Cue, language: Language, taken: &mut HashMap<String, String>) -> Result<String, String> {
    let name = cue.name();
    let plan = cue.plan();
    let mut ids = vec![Id { kind: "cue", names: vec![name] }];
    for (param, details) in plan.iter().flat_map(|plan| plan.params()) {
        ids.push(Id { kind: "param", names: vec![name, param] });
        ids.extend(
            details.choices.iter().map(|choice| Id { kind: "choice", names: vec![name, param, choice] }),
        );
    }
    let triggers = plan.iter().flat_map(|plan| plan.triggers());
    ids.extend(triggers.map(|trigger| Id { kind: "trigger", names: vec![name, trigger] }));

    let line = |id: &Id| {
        let owners: Vec<_> = id.names.iter().rev().map(|name| format!("{name:?}")).collect();
        let described = format!("the {} {}", id.kind, owners.join(" of "));
        let text = id.names[id.names.len() - 1];
        if text.contains('\0') {
            return Err(format!(
                "{described} has a zero character, which C and GDScript cannot hold; rename it"
            ));
        }
        let constant =
            language.constant(&deunicode_with_tofu(&format!("{} {}", id.kind, id.names.join(" ")), "x"));
        match taken.insert(constant.clone(), described.clone()) {
            Some(other) => Err(format!("{other} and {described} would both be `{constant}`; rename one")),
            None => Ok(language.declaration(&constant, text) + "\n"),
        }
    };
    ids.iter().map(line).collect()
}
