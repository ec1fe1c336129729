//! What shows without playing: nodes and triggers that nothing reads, and slips in `allow`.

use patchcue_graph::{Diagnostic, Place};

use super::subject::Subject;
use super::wiring::OUTPUT;
use super::{Fault, Finding};

pub fn find(subject: &Subject) -> Vec<Finding> {
    let wiring = &subject.wiring;
    let names = Fault::ALLOWABLE.map(|kind| kind.to_string());
    let is_used = wiring.upstream(OUTPUT, |_, _| true);
    // What feeds a node that is kept on purpose is kept with it.
    let mut is_kept = vec![false; is_used.len()];
    for index in (0..is_used.len()).filter(|&index| !is_used[index] && subject.allows(index, Fault::Unused)) {
        if !is_kept[index] {
            is_kept
                .iter_mut()
                .zip(wiring.upstream(index, |_, _| true))
                .for_each(|(is_kept, feeds)| *is_kept |= feeds);
        }
    }
    let mut findings = Vec::new();
    for (index, site) in wiring.sites().iter().enumerate() {
        let is_idle = !is_used[index] && !is_kept[index] && site.within.is_none_or(|outer| is_used[outer]);
        match &site.place {
            Place::Node(_) if is_idle => {
                findings.extend(subject.finding(
                    Fault::Unused,
                    index,
                    "it does not reach the output".into(),
                    "wire it in, or remove it",
                    None,
                ));
            }
            Place::Top(_) if is_idle && site.within.is_none() => {
                let message = format!("nothing that is heard reads \"{}\"", site.name);
                findings.extend(subject.finding(
                    Fault::DeadParam,
                    index,
                    message,
                    "wire it in, or remove it",
                    None,
                ));
            }
            _ => {}
        }
        for name in site.node().into_iter().flat_map(|node| &node.allow).filter(|name| !names.contains(name))
        {
            let unknown =
                Diagnostic::new(&*site.file, site.place.clone(), format!("`allow` has no `{name}`"));
            let unknown = unknown
                .help(format!("it takes {}", names.join(", ")))
                .suggest(name, names.iter().map(String::as_str));
            findings.push(Finding::invalid(unknown));
        }
    }
    findings
}
