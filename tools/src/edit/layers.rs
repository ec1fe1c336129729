//! The layers of a cue, as its graph shows them.
//!
//! From the output, the sound is followed back to where wires are summed. Each of those is a layer, unless
//! it is itself only a treatment of an earlier sum, whose wires then take its place.

use std::collections::HashSet;
use std::sync::Arc;

use patchcue_graph::{Patch, Resolved, Value, split_wire};
use patchcue_nodes::Category;

use super::{Fader, NodeCatalog, NodeInput, Readers};

/// Sums within sums are followed this deep.
const MOST_DEPTH: usize = 8;

/// One part of a sound.
#[derive(Clone, Debug)]
pub struct Layer {
    /// Its wire in the sum that it joins.
    pub fader: Fader,
    /// The wires of each sum on its way to the output.
    route: Vec<Arc<[(NodeInput, String)]>>,
}

/// The smallest frame that a node's corner lies in.
pub fn frame_of(patch: &Patch, id: &str) -> Option<usize> {
    let corner = patch.layout.get(id)?;
    let holding = patch.frames.iter().enumerate().filter(|(_, frame)| {
        (0..2).all(|axis| (0.0..frame.size[axis]).contains(&(corner[axis] + 8.0 - frame.at[axis])))
    });
    let area = |size: [f32; 2]| size[0] * size[1];
    holding.min_by(|a, b| area(a.1.size).total_cmp(&area(b.1.size))).map(|(index, _)| index)
}

/// The layers of a patch. With no sum, all of it is one.
pub fn find(patch: &Patch, catalog: &NodeCatalog, graph: &Resolved) -> Vec<Layer> {
    let mut finder = Finder { patch, catalog, readers: Readers::new(graph), passed: HashSet::new() };
    let mut sum = Fader::all(patch, catalog, &finder.readers, &NodeInput::output());
    if let [only] = &sum[..] {
        sum = finder.sum_before(only, false).unwrap_or(sum);
    }
    finder.layers_of(sum, 0)
}

struct Finder<'a> {
    patch: &'a Patch,
    catalog: &'a NodeCatalog,
    readers: Readers<'a>,
    /// A second way to a node is a layer of its own, such as an echo of the first.
    passed: HashSet<String>,
}

impl Finder<'_> {
    fn layers_of(&mut self, mut sum: Vec<Fader>, depth: usize) -> Vec<Layer> {
        let category = |fader: &Fader| self.catalog.kind(self.patch, &fader.source).map(|kind| kind.category);
        // The dry way goes first, so that it is the one to be taken apart.
        sum.sort_by_key(|fader| category(fader) == Some(Category::Effect));
        let wires: Arc<[_]> = sum.iter().map(|fader| (fader.input.clone(), fader.wire.clone())).collect();
        let mut layers = Vec::new();
        for fader in sum {
            let inner = self
                .sum_before(&fader, true)
                .filter(|inner| depth < MOST_DEPTH && !self.share_a_frame(inner));
            let mut found = match inner {
                Some(inner) => self.layers_of(inner, depth + 1),
                None => vec![Layer { fader, route: Vec::new() }],
            };
            for layer in &mut found {
                layer.route.push(wires.clone());
            }
            layers.extend(found);
        }
        layers
    }

    /// The nearest sum that a wire's sound comes from. Within a sum, an envelope or a source is a layer
    /// whatever goes into it.
    fn sum_before(&mut self, fader: &Fader, is_within_sum: bool) -> Option<Vec<Fader>> {
        let mut id = fader.source.clone();
        while self.passed.insert(id.clone()) {
            let kind = self.catalog.kind(self.patch, &id)?;
            if is_within_sum && (kind.name == "Envelope" || kind.category == Category::Source) {
                return None;
            }
            let through = kind.through()?;
            // Most nodes have one plain wire, and listing all their inputs would be slow.
            if let Value::Text(wire) = self.patch.nodes[&id].fields.get(through.name)? {
                id = split_wire(wire).0.into();
                continue;
            }
            let inputs = self
                .catalog
                .inputs(self.patch, &id)
                .into_iter()
                .filter(|input| input.slot.field == through.name);
            let sum = Vec::from_iter(
                inputs.flat_map(|input| Fader::all(self.patch, self.catalog, &self.readers, &input)),
            );
            match &sum[..] {
                [] => return None,
                [only] => id = only.source.clone(),
                _ => return Some(sum),
            }
        }
        None
    }

    /// A designer who frames them together means them as one layer.
    fn share_a_frame(&self, sum: &[Fader]) -> bool {
        let first = frame_of(self.patch, &sum[0].source);
        first.is_some() && sum.iter().all(|fader| frame_of(self.patch, &fader.source) == first)
    }
}

/// Silences the `muted` layers and, if any are `soloed`, all that does not carry those. Each is named by its source.
pub fn audition(
    patch: &mut Patch,
    catalog: &NodeCatalog,
    layers: &[Layer],
    muted: &[String],
    soloed: &[String],
) {
    let graph = catalog.resolve(patch);
    let site = |id: &str| graph.root().node_site(id);
    let solos = Vec::from_iter(layers.iter().filter(|layer| soloed.contains(&layer.fader.source)));
    let carries_a_solo = |wire: &str| {
        let upstream = site(split_wire(wire).0).map(|from| graph.upstream(from, |_, _| true));
        solos
            .iter()
            .filter_map(|layer| site(&layer.fader.source))
            .any(|solo| upstream.as_ref().is_some_and(|all| all[solo]))
    };
    let beside_solos = solos.iter().flat_map(|layer| &layer.route).flat_map(|sum| sum.iter());
    let mut silenced = Vec::from_iter(beside_solos.filter(|(_, wire)| !carries_a_solo(wire)).cloned());
    let mutes = layers.iter().map(|layer| &layer.fader).filter(|fader| muted.contains(&fader.source));
    silenced.extend(mutes.map(|fader| (fader.input.clone(), fader.wire.clone())));
    for (input, wire) in silenced {
        // A zero keeps the places of the other terms, and so their random draws.
        let terms = input.terms(patch).into_iter().map(|term| match input.reference(term) {
            Some(written) if written == wire => Value::Number(0.0),
            _ => term.clone(),
        });
        input.set_terms(patch, &catalog.registry, terms.collect());
    }
}
