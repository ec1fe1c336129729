//! The patch as a DAG: its cycles, and the order of the nodes that matter.

use std::collections::{HashMap, HashSet};

use patchcue_nodes::kinds::notify;
use patchcue_nodes::{Kind, Role};
use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::{DfsPostOrder, Walker};

use super::loops::{self, Pair};
use super::{Faults, Resolved};
use crate::module::Input;
use crate::{Diagnostic, Place};

/// An edge runs from a node to one that it reads.
type Dag = DiGraph<(), ()>;

/// The nodes that reach the output, a tap or a `Notify`, each after all that it reads. Depth first keeps a
/// branch together, so few wires are alive at once.
pub(super) fn order(graph: &Resolved, faults: &mut Faults) -> Vec<usize> {
    let mut dag = Dag::with_capacity(graph.sites.len() + 1, 2 * graph.sites.len());
    let nodes: Vec<_> = graph.sites.iter().map(|_| dag.add_node(())).collect();
    let root = dag.add_node(());
    for (&reader, site) in nodes.iter().zip(&graph.sites) {
        for read in site.body.inputs().flat_map(Input::nodes) {
            dag.add_edge(reader, nodes[read], ());
        }
    }
    for read in [&graph.output].into_iter().chain(&graph.taps).flat_map(Input::nodes) {
        dag.add_edge(root, nodes[read], ());
    }
    for (&node, site) in nodes.iter().zip(&graph.sites) {
        if site.active_kind().is_some_and(|kind| std::ptr::eq(kind, &notify::KIND)) {
            dag.add_edge(root, node, ());
        }
    }
    let pairs = loops::pairs(graph);
    add_sends(graph, &pairs, &mut dag, root);

    for knot in kosaraju_scc(&dag) {
        if knot.len() > 1 || dag.contains_edge(knot[0], knot[0]) {
            faults.push(name_cycle(graph, &cycle_in(&dag, knot)));
        }
    }
    let mut walk = DfsPostOrder::new(&dag, root);
    let heard = std::iter::from_fn(|| walk.next(&dag)).filter(|&node| node != root).map(NodeIndex::index);
    let heard = Vec::from_iter(heard);
    loops::check(graph, &pairs, &heard, faults);
    heard
}

/// Makes the root and each capture read the sends of all the loops that they hear.
fn add_sends(graph: &Resolved, pairs: &[Pair], dag: &mut Dag, root: NodeIndex) {
    if pairs.is_empty() {
        return;
    }
    let mut looped = dag.clone();
    let mut sends = HashSet::new();
    for pair in pairs {
        if [pair.feedback, pair.send].iter().all(|&site| graph.sites[site].active_kind().is_some()) {
            looped.add_edge(NodeIndex::new(pair.feedback), NodeIndex::new(pair.send), ());
            sends.insert(NodeIndex::new(pair.send));
        }
    }
    let is_capture =
        |site: &usize| matches!(graph.sites[*site].active_kind(), Some(Kind { role: Role::Capture, .. }));
    for end in (0..graph.sites.len()).filter(is_capture).map(NodeIndex::new).chain([root]) {
        for send in DfsPostOrder::new(&looped, end).iter(&looped).filter(|node| sends.contains(node)) {
            dag.add_edge(end, send, ());
        }
    }
}

/// One cycle among nodes that all reach each other, in the direction of the sound, from the node
/// that comes first in the file.
fn cycle_in(dag: &Dag, knot: Vec<NodeIndex>) -> Vec<usize> {
    let mut next = knot.iter().min().copied();
    let knot: HashSet<_> = knot.into_iter().collect();
    let mut path = Vec::new();
    let mut places = HashMap::new();
    while let Some(node) = next {
        if let Some(start) = places.insert(node, path.len()) {
            path.drain(..start);
            break;
        }
        path.push(node.index());
        next = dag.neighbors(node).find(|read| knot.contains(read));
    }
    path.reverse();
    let first = (0..path.len()).min_by_key(|&place| path[place]).unwrap_or(0);
    path.rotate_left(first);
    path
}

fn name_cycle(graph: &Resolved, cycle: &[usize]) -> Diagnostic {
    const SHOWN: usize = 12;
    let first = &graph.sites[cycle[0]];
    let own = cycle.iter().map(|&node| &graph.sites[node]).filter(|site| site.file == first.file);
    let mut ids: Vec<_> = own.map(|site| site.name.as_str()).collect();
    ids.dedup();
    if ids.len() > SHOWN {
        ids.splice(SHOWN.., ["..."]);
    }
    let message = format!("the wires form a cycle: {} -> {}", ids.join(" -> "), first.name);
    Diagnostic::new(&*first.file, Place::Node(first.name.clone()), message)
        .help("a node cannot read its own output; send it back through a `FeedbackSend` and a `Feedback`")
}
