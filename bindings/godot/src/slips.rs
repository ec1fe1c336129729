//! Catches a misspelt `parameters/NAME`.
//!
//! Godot's `set` drops a name that the player lacks, and tells no stream of it. So in a debug build the
//! likely slips of each name are hidden properties, and to give one a value is an error.
//! Godot tells each play of every property, so a release export does without them.

use std::collections::BTreeMap;

use godot::classes::Os;
use godot::obj::Singleton;
use patchcue::Error;
use patchcue::graph::Plan;

use crate::parameters::SEED;

/// The misspellings that a player of `plan` listens for.
pub fn of(plan: &Plan) -> Vec<String> {
    meanings(plan).into_keys().collect()
}

/// An error with the name that was meant, if `name` is one of them.
pub fn check(name: &str, plan: &Plan) -> Result<(), Error> {
    match meanings(plan).remove(name) {
        Some(meant) => Err(Error::Unknown { what: "parameter", name: name.into(), near: Some(meant.into()) }),
        None => Ok(()),
    }
}

/// Each slip, and the name that it is a slip for.
fn meanings(plan: &Plan) -> BTreeMap<String, &str> {
    if Os::singleton().has_feature("release") {
        return BTreeMap::new();
    }
    let mut meanings = BTreeMap::from([("seed".to_owned(), SEED)]);
    for name in plan.params().keys() {
        meanings.extend(misspellings(name).into_iter().map(|slip| (slip, name.as_str())));
    }
    meanings.retain(|slip, _| !slip.is_empty() && !plan.params().contains_key(slip));
    meanings
}

/// With a letter dropped, doubled or swapped with the next; in capitals; as the inspector shows it; as a plural.
fn misspellings(name: &str) -> Vec<String> {
    let letters: Vec<char> = name.chars().collect();
    let edited = |edit: &dyn Fn(&mut Vec<char>)| {
        let mut letters = letters.clone();
        edit(&mut letters);
        String::from_iter(letters)
    };
    let shown = godot::builtin::GString::from(name).capitalize().to_string();
    let mut slips = vec![name.to_uppercase(), shown, format!("{name}s")];
    for at in 0..letters.len() {
        slips.push(edited(&|letters| _ = letters.remove(at)));
        slips.push(edited(&|letters| letters.insert(at, letters[at])));
        slips.push(edited(&|letters| letters.swap(at.saturating_sub(1), at)));
    }
    slips
}
