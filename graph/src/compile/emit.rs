//! Writes the part of a resolved graph that is heard as a module.

use std::collections::HashMap;

use patchcue_nodes::dsp::Random;
use patchcue_nodes::kinds::map;

use super::{Instance, Resolved, Site};
use crate::Module;
use crate::module::{Body, CompiledNode, Held, Input, InstanceName, KindStamp, Term};

/// Nothing if the graph is incomplete. One that has other faults gives a module that cannot be planned.
pub(super) fn emit(graph: &Resolved) -> Option<Module> {
    let heard = graph.order.as_ref()?;
    // Every audio file is kept, so that one which is missing is a fault before it is wired in.
    let is_file = |site: &usize| graph.sites[*site].body.audio_file().is_some();
    let files = (0..graph.sites.len()).filter(is_file);
    let order: Vec<usize> = files.chain(heard.iter().copied().filter(|site| !is_file(site))).collect();
    let state_keys = state_keys(&graph.sites);
    let mut emitter = Emitter {
        graph,
        map_kind: graph.kinds.iter().position(|kind| std::ptr::eq(*kind, &map::KIND)).unwrap_or(0),
        places: vec![usize::MAX; graph.sites.len()],
        nodes: Vec::with_capacity(order.len()),
        map_keys: Random::default(),
    };
    for index in order {
        emitter.site(index, state_keys[index]);
    }
    let mut output = graph.output.clone();
    let mut taps = graph.taps.clone();
    emitter.map_keys = Random::new(state_keys[Resolved::OUTPUT]);
    for input in [&mut output].into_iter().chain(&mut taps) {
        emitter.input(Resolved::OUTPUT, input);
    }
    Some(Module {
        header: graph.root().loaded.header.clone(),
        files: graph.files().map(str::to_owned).collect(),
        kinds: graph.kinds.iter().map(|kind| KindStamp::of(kind)).collect(),
        instances: graph.instances.iter().map(|instance| name(graph, instance)).collect::<Option<_>>()?,
        nodes: emitter.nodes,
        output,
        taps,
    })
}

struct Emitter<'a> {
    graph: &'a Resolved,
    /// The index of `Map` among the kinds, if there is a scaled input.
    map_kind: usize,
    /// For each site that is written, its index among the nodes.
    places: Vec<usize>,
    nodes: Vec<CompiledNode>,
    /// Gives each scaled input a state key from that of the site which reads it.
    map_keys: Random,
}

impl Emitter<'_> {
    fn site(&mut self, index: usize, state_key: u64) {
        let mut body = self.graph.sites[index].body.clone();
        self.map_keys = Random::new(state_key);
        body.for_each_input(|input| self.input(index, input));
        self.places[index] = self.push(index, state_key, body);
    }

    /// Makes an input of a site read the module's nodes. Each scaled input becomes a `Map` under the site's name.
    fn input(&mut self, site: usize, input: &mut Input) {
        input.renumber(&self.places);
        input.lower_scaled(|signals, is_exponential| {
            let curve = if is_exponential { map::Curve::Exponential } else { map::Curve::Linear };
            let fields = signals.into_iter().map(Held::Input).chain([Held::Number(curve as u8 as f32)]);
            let body = Body::Node { kind: self.map_kind, fields: fields.collect() };
            self.map_keys = self.map_keys.fork_named("by");
            Term::Wire { node: self.push(site, self.map_keys.bits(), body), output: 0 }
        });
    }

    fn push(&mut self, site: usize, state_key: u64, body: Body) -> usize {
        let Site { instance, name, seed_key, .. } = &self.graph.sites[site];
        let instance = instance.index;
        self.nodes.push(CompiledNode { instance, id: name.clone(), seed_key: *seed_key, state_key, body });
        self.nodes.len() - 1
    }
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

    fn for_each_input(&mut self, mut visit: impl FnMut(&mut Input)) {
        let fields = match self {
            Self::Alias { input, .. } => return visit(input),
            Self::Node { fields, .. } => fields,
        };
        for held in fields {
            match held {
                Held::Input(input) => visit(input),
                Held::Inputs(list) => list.iter_mut().for_each(&mut visit),
                Held::Items(items) => items.iter_mut().flat_map(|(_, inputs)| inputs).for_each(&mut visit),
                Held::Number(_) | Held::Path(_) => {}
            }
        }
    }
}
