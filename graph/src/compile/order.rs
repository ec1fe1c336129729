//! The patch as a DAG: its cycles, and the order of the nodes that matter.

use std::collections::{HashMap, HashSet};

use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::DfsPostOrder;

use super::{Faults, Resolved};
use crate::module::Input;
use crate::{Diagnostic, Place};

/// An edge runs from a node to one that it reads.
type Dag = DiGraph<(), ()>;

/// The nodes that reach the output or a tap, each after all that it reads. Depth first keeps a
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

    for knot in kosaraju_scc(&dag) {
        if knot.len() > 1 || dag.contains_edge(knot[0], knot[0]) {
            faults.push(name_cycle(graph, &cycle_in(&dag, knot)));
        }
    }
    let mut walk = DfsPostOrder::new(&dag, root);
    std::iter::from_fn(|| walk.next(&dag)).filter(|&node| node != root).map(NodeIndex::index).collect()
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
        .help("a node cannot read its own output; feedback lives inside nodes")
}
