//! Automatic layout: columns from the output leftwards, each node level with what it feeds.

use egui::{Pos2, Rect, pos2, vec2};
use indexmap::IndexMap;
use patchcue_graph::Patch;

use super::graph::{Graph, WIDTH};
use crate::edit::Catalog;

const GAP: egui::Vec2 = vec2(38.0, 14.0);

/// Lays out every node.
pub fn tidy(graph: &mut Graph) {
    let count = graph.nodes.len();
    let (mut leaving, mut entering) = (vec![Vec::new(); count], vec![Vec::new(); count]);
    for (index, wire) in graph.wires.iter().enumerate() {
        leaving[wire.from.0].push(index);
        entering[wire.to.0].push(wire.from.0);
    }
    // The longest way to a sink. Nodes on a cycle are never freed, and keep the depth they reached.
    let mut depth: Vec<usize> = graph.nodes.values().map(|node| usize::from(!node.is_output)).collect();
    let mut waiting: Vec<usize> = leaving.iter().map(Vec::len).collect();
    let mut free: Vec<usize> = (0..count).filter(|&node| waiting[node] == 0).collect();
    while let Some(node) = free.pop() {
        for &source in &entering[node] {
            depth[source] = depth[source].max(depth[node] + 1);
            waiting[source] -= 1;
            free.extend((waiting[source] == 0).then_some(source));
        }
    }
    let mut columns = vec![Vec::new(); depth.iter().max().map_or(0, |deepest| deepest + 1)];
    (0..count).for_each(|node| columns[depth[node]].push(node));

    for (column, members) in columns.iter().enumerate() {
        let wish = |node: usize| {
            let fed =
                leaving[node].iter().map(|&wire| &graph.wires[wire]).filter(|wire| depth[wire.to.0] < column);
            let top = graph.nodes[node].rect.top();
            let tops: Vec<f32> =
                fed.map(|wire| graph.ends(wire)).map(|[from, to]| top + to.y - from.y).collect();
            (!tops.is_empty()).then(|| tops.iter().sum::<f32>() / tops.len() as f32)
        };
        let mut wishes: Vec<_> = members.iter().map(|&node| (node, wish(node))).collect();
        wishes.sort_by(|a, b| a.1.unwrap_or(f32::MAX).total_cmp(&b.1.unwrap_or(f32::MAX)));
        let items = wishes.iter().map(|&(node, wish)| (wish, graph.nodes[node].rect.height() + GAP.y));
        for ((node, _), top) in wishes.iter().zip(stack(items.collect())) {
            graph.place(*node, pos2(-(column as f32) * (WIDTH + GAP.x), top.round()));
        }
    }
    let corner = graph.bounds(graph.nodes.keys()).min.to_vec2();
    graph.nodes.values_mut().for_each(|node| node.rect = node.rect.translate(-corner));
}

/// The tops of items of these heights, in order and not overlapping, each as near as can be to its
/// wish. Neighbours that collide move as one run, to the mean of their wishes.
fn stack(items: Vec<(Option<f32>, f32)>) -> Vec<f32> {
    struct Run {
        top: f32,
        height: f32,
        count: usize,
    }
    let mut runs: Vec<Run> = Vec::new();
    for &(wish, height) in &items {
        let below = runs.last().map_or(0.0, |run| run.top + run.height);
        let mut run = Run { top: wish.unwrap_or(below), height, count: 1 };
        while let Some(above) = runs.pop_if(|above| above.top + above.height > run.top) {
            let count = above.count + run.count;
            let top =
                (above.top * above.count as f32 + (run.top - above.height) * run.count as f32) / count as f32;
            run = Run { top, height: above.height + run.height, count };
        }
        runs.push(run);
    }
    let (mut heights, mut tops) = (items.iter().map(|item| item.1), Vec::new());
    for Run { mut top, count, .. } in runs {
        for height in heights.by_ref().take(count) {
            tops.push(top);
            top += height;
        }
    }
    tops
}

/// Clears a place for a node that was just added. In a wire, it pushes what follows it to the right;
/// otherwise it slides down off any node that it covers.
pub fn make_room(patch: &mut Patch, catalog: &Catalog, id: &str) {
    let mut graph = Graph::new(patch, catalog, None);
    let Some(node) = graph.nodes.get_index_of(id) else { return };
    let source = graph.wires.iter().find(|wire| wire.to.0 == node).map(|wire| graph.nodes[wire.from.0].rect);
    let target = graph.wires.iter().find(|wire| wire.from.0 == node).map(|wire| graph.nodes[wire.to.0].rect);
    if let Some((source, target)) =
        source.zip(target).filter(|(source, target)| source.right() < target.left())
    {
        let corner = graph.nodes[node].rect.min;
        graph.place(
            node,
            pos2(corner.x.min(target.left() - GAP.x - WIDTH).max(source.right() + GAP.x), corner.y),
        );
        let push = vec2((graph.nodes[node].rect.right() + GAP.x - target.left()).max(0.0), 0.0);
        for (_, later) in
            graph.nodes.iter_mut().filter(|(other, later)| *other != id && later.rect.left() >= target.left())
        {
            later.rect = later.rect.translate(push);
        }
    }
    while let Some((_, covered)) =
        graph.nodes.iter().find(|(other, near)| *other != id && near.rect.intersects(graph.nodes[node].rect))
    {
        // Far from the origin, the gap is less than a float's step.
        let below = (covered.rect.bottom() + GAP.y).max(covered.rect.bottom().next_up());
        graph.place(node, pos2(graph.nodes[node].rect.left(), below));
    }
    patch.layout.extend(graph.nodes.into_iter().map(|(id, node)| (id, node.rect.min.into())));
}

/// Finds a place for each node that `layout` lacks, clear of those that it has.
pub fn place_the_rest(graph: &mut Graph, layout: &IndexMap<String, [f32; 2]>) {
    let missing: Vec<usize> =
        (0..graph.nodes.len()).filter(|&n| !layout.contains_key(&graph.nodes.keys()[n])).collect();
    let (taken, output) = (graph.bounds(layout.keys()), graph.nodes.len() - 1);
    if missing.len() == graph.nodes.len() {
        return tidy(graph);
    }
    if missing.iter().any(|&node| node != output) {
        tidy(graph);
        let new = missing.iter().fold(Rect::NOTHING, |all, &node| all.union(graph.nodes[node].rect));
        for (id, node) in &mut graph.nodes {
            let below = node.rect.min + (taken.left_bottom() + vec2(0.0, 2.0 * GAP.y) - new.min);
            node.rect = Rect::from_min_size(layout.get(id).map_or(below, Pos2::from), node.rect.size());
        }
    }
    if missing.contains(&output) {
        let all = graph.bounds(graph.nodes.keys().take(output));
        let source = graph.wires.iter().find(|wire| wire.to.0 == output);
        graph.place(
            output,
            pos2(all.right() + GAP.x, source.map_or(all.top(), |wire| graph.nodes[wire.from.0].rect.top())),
        );
    }
}
