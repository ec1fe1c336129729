//! Writes the part of a resolved graph that is heard as a module.

use std::collections::HashMap;

use patchcue_nodes::dsp::Random;

use super::{Instance, Resolved, Site};
use crate::Module;
use crate::module::{Body, CompiledNode, Held, Input, InstanceName, KindStamp};

/// Nothing if the graph is incomplete. One that has other faults gives a module that cannot be planned.
pub(super) fn emit(graph: &Resolved) -> Option<Module> {
    let heard = graph.order.as_ref()?;
    // Every audio file is kept, so that one which is missing is a fault before it is wired in.
    let is_file = |site: &usize| graph.sites[*site].body.audio_file().is_some();
    let files = (0..graph.sites.len()).filter(is_file);
    let order: Vec<usize> = files.chain(heard.iter().copied().filter(|site| !is_file(site))).collect();
    let mut places = vec![usize::MAX; graph.sites.len()];
    for (place, &site) in order.iter().enumerate() {
        places[site] = place;
    }

    let state_keys = state_keys(&graph.sites);
    let node = |&index: &usize| {
        let site = &graph.sites[index];
        let mut body = site.body.clone();
        body.renumber(&places);
        CompiledNode {
            instance: site.instance.index,
            id: site.name.clone(),
            seed_key: site.seed_key,
            state_key: state_keys[index],
            body,
        }
    };
    let renumbered = |input: &Input| {
        let mut input = input.clone();
        input.renumber(&places);
        input
    };
    Some(Module {
        header: graph.root().loaded.header.clone(),
        files: graph.files().map(str::to_owned).collect(),
        kinds: graph.kinds.iter().map(|kind| KindStamp::of(kind)).collect(),
        instances: graph.instances.iter().map(|instance| name(graph, instance)).collect::<Option<_>>()?,
        nodes: order.iter().map(node).collect(),
        output: renumbered(&graph.output),
        taps: graph.taps.iter().map(renumbered).collect(),
    })
}

fn name(graph: &Resolved, instance: &Instance) -> Option<InstanceName> {
    let outer = instance.within.map(|site| &graph.sites[site]);
    Some(InstanceName {
        file: graph.texts.get_index_of(instance.file())?,
        within: outer.map(|site| (site.instance.index, site.name.clone())),
    })
}

/// State follows the seed, so it survives a rename. Nodes that share a seed are told apart by turn.
fn state_keys(sites: &[Site]) -> Vec<u64> {
    let mut turns = HashMap::new();
    let key = |site: &Site| {
        let turn = turns.entry(site.seed_key).and_modify(|turn| *turn += 1).or_insert(0);
        Random::new(site.seed_key).fork(*turn).bits()
    };
    sites.iter().map(key).collect()
}

impl Body {
    pub(super) fn inputs(&self) -> impl Iterator<Item = &Input> {
        let mut inputs = Vec::new();
        match self {
            Self::Alias { input, .. } => inputs.push(input),
            Self::Node { fields, .. } => {
                for held in fields {
                    match held {
                        Held::Input(input) => inputs.push(input),
                        Held::Inputs(list) => inputs.extend(list),
                        Held::Items(items) => inputs.extend(items.iter().flat_map(|(_, inputs)| inputs)),
                        Held::Number(_) | Held::Path(_) => {}
                    }
                }
            }
        }
        inputs.into_iter()
    }

    fn renumber(&mut self, places: &[usize]) {
        let fields = match self {
            Self::Alias { input, .. } => return input.renumber(places),
            Self::Node { fields, .. } => fields,
        };
        let renumber = |input: &mut Input| input.renumber(places);
        for held in fields {
            match held {
                Held::Input(input) => renumber(input),
                Held::Inputs(list) => list.iter_mut().for_each(renumber),
                Held::Items(items) => items.iter_mut().flat_map(|(_, inputs)| inputs).for_each(renumber),
                Held::Number(_) | Held::Path(_) => {}
            }
        }
    }
}
