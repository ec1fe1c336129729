//! Which `FeedbackSend` belongs to which `Feedback`.

use indexmap::IndexMap;
use patchcue_nodes::kinds::{feedback, feedback_send};
use patchcue_nodes::{Kind, PortType};

use super::{Faults, Resolved, Site};
use crate::{Diagnostic, Value};

/// The sites of a loop's ends. Either may be bypassed.
#[derive(Clone, Copy)]
pub(super) struct Pair {
    pub feedback: usize,
    pub send: usize,
}

fn is(kind: Option<&Kind>, wanted: &Kind) -> bool {
    kind.is_some_and(|kind| std::ptr::eq(kind, wanted))
}

/// One for each send that names a `Feedback`.
pub(super) fn pairs(graph: &Resolved) -> Vec<Pair> {
    let pair = |(send, site): (usize, &Site)| {
        let field = feedback_send::KIND.fields[feedback_send::TO_INDEX];
        let Value::Text(to) = site.node()?.fields.get(field.name)? else { return None };
        let wire = site.instance.written_wire(&graph.registry, to)?;
        (wire.carries == PortType::Loop).then_some(Pair { feedback: wire.site, send })
    };
    let sends = graph.sites.iter().enumerate().filter(|(_, site)| is(site.kind, &feedback_send::KIND));
    sends.filter_map(pair).collect()
}

/// Finds each `Feedback` that has two sends, or is `heard` and has none.
pub(super) fn check(graph: &Resolved, pairs: &[Pair], heard: &[usize], faults: &mut Faults) {
    let fault = |site: &Site, message| Diagnostic::new(&*site.file, site.place.clone(), message);
    let mut sends = IndexMap::new();
    for pair in pairs {
        if let Some(other) = sends.insert(pair.feedback, pair.send) {
            let [feedback, other] = [pair.feedback, other].map(|site| &graph.sites[site].name);
            let message = format!("`{other}` already sends to `{feedback}`, and a `Feedback` has one send");
            faults
                .push(fault(&graph.sites[pair.send], message).help("wire both sounds to the `input` of one"));
        }
    }
    for &index in heard {
        let site = &graph.sites[index];
        if is(site.active_kind(), &feedback::KIND) && !sends.contains_key(&index) {
            let help = format!("add a `FeedbackSend` whose `to` is \"{}.loop\"", site.name);
            faults.push(fault(site, "nothing is sent to this `Feedback`".into()).help(help));
        }
    }
}
