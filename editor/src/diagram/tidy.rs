//! Automatic layout: columns from the output leftwards, each node level with what it feeds.
//!
//! A node's column is its longest way to the output. Each column is placed after the one to its right:
//! a node wishes for the height that makes its wires level, and nodes that would overlap share the
//! difference. What a frame holds is laid out first, and the frame then moves as one large node.

use std::collections::VecDeque;

use egui::{Pos2, Rect, Vec2, pos2, vec2};
use indexmap::IndexMap;
use patchcue_graph::{Frame, Patch};
use patchcue_tools::edit::NodeCatalog;

use super::{Diagram, WIDTH, frame_around, frame_rect};

const GAP: Vec2 = vec2(38.0, 14.0);

/// A node, or a frame with all that it holds.
#[derive(Default)]
struct Cluster {
    nodes: Vec<usize>,
    frames: Vec<usize>,
    size: Vec2,
    corner: Pos2,
    /// Where its centre was before the tidying.
    home: Pos2,
}

/// Lays out every node. What a frame holds stays in it, and nothing else enters it.
pub fn tidy(diagram: &mut Diagram, frames: &mut [Frame]) {
    let around = |rect: Rect| Cluster {
        size: rect.size(),
        corner: rect.min,
        home: rect.center(),
        ..Cluster::default()
    };
    let nodes = diagram.nodes.values().enumerate();
    let mut clusters =
        Vec::from_iter(nodes.map(|(index, node)| Cluster { nodes: vec![index], ..around(node.rect) }));
    let mut inner_first = Vec::from_iter(frames.iter().map(frame_rect).enumerate());
    inner_first.sort_by(|a, b| a.1.area().total_cmp(&b.1.area()));
    for (frame, area) in inner_first {
        let held = Vec::from_iter(clusters.extract_if(.., |cluster| area.contains(cluster.home)));
        if !held.is_empty() {
            let bounds = arrange(diagram, frames, &held);
            let text = std::mem::take(&mut frames[frame].text);
            frames[frame] = Frame { color: frames[frame].color, ..frame_around(bounds, text) };
        }
        clusters.push(Cluster {
            nodes: held.iter().flat_map(|cluster| &cluster.nodes).copied().collect(),
            frames: held.iter().flat_map(|cluster| &cluster.frames).copied().chain([frame]).collect(),
            home: area.center(),
            ..around(frame_rect(&frames[frame]))
        });
    }
    arrange(diagram, frames, &clusters);
}

/// Moves the clusters into columns that start at the origin, and gives their bounds.
fn arrange(diagram: &mut Diagram, frames: &mut [Frame], clusters: &[Cluster]) -> Rect {
    let mut cluster_of = vec![None; diagram.nodes.len()];
    for (index, cluster) in clusters.iter().enumerate() {
        for &node in &cluster.nodes {
            cluster_of[node] = Some(index);
        }
    }
    // Each cluster that it feeds, and how far below that one's top its own makes the wire level.
    let mut feeds = vec![Vec::new(); clusters.len()];
    for wire in &diagram.wires {
        if let Some((from, to)) =
            cluster_of[wire.from.0].zip(cluster_of[wire.to.0]).filter(|(from, to)| from != to)
        {
            let [start, end] = diagram.ends(wire);
            feeds[from].push((to, (end.y - clusters[to].corner.y) - (start.y - clusters[from].corner.y)));
        }
    }
    let depth = depths(&feeds, cluster_of.last().copied().flatten());
    let mut columns = vec![Vec::new(); depth.iter().max().map_or(0, |deepest| deepest + 1)];
    for (cluster, &column) in depth.iter().enumerate() {
        columns[column].push(cluster);
    }

    let mut places = vec![Rect::ZERO; clusters.len()];
    let mut right = 0.0;
    for (column, members) in columns.iter().enumerate() {
        let wish = |cluster: usize| {
            let placed = feeds[cluster].iter().filter(|(to, _)| depth[*to] < column);
            let tops = Vec::from_iter(placed.map(|&(to, below)| places[to].top() + below));
            (!tops.is_empty()).then(|| tops.iter().sum::<f32>() / tops.len() as f32)
        };
        let mut wishes: Vec<_> = members.iter().map(|&cluster| (cluster, wish(cluster))).collect();
        wishes.sort_by(|a, b| a.1.unwrap_or(f32::MAX).total_cmp(&b.1.unwrap_or(f32::MAX)));
        let items = wishes.iter().map(|&(cluster, wish)| (wish, clusters[cluster].size.y + GAP.y));
        for (&(cluster, _), top) in wishes.iter().zip(stack(items.collect())) {
            let size = clusters[cluster].size;
            places[cluster] = Rect::from_min_size(pos2(right - size.x, top.round()), size);
        }
        right -= members.iter().map(|&cluster| clusters[cluster].size.x + GAP.x).fold(0.0, f32::max);
    }
    let bounds = places.iter().copied().fold(Rect::NOTHING, Rect::union);
    for (cluster, place) in clusters.iter().zip(places) {
        let shift = place.min - bounds.min - cluster.corner.to_vec2();
        for &node in &cluster.nodes {
            diagram.place(node, (diagram.nodes[node].rect.min + shift).round());
        }
        for &frame in &cluster.frames {
            frames[frame].at = (Pos2::from(frames[frame].at) + shift).round().into();
        }
    }
    Rect::from_min_size(Pos2::ZERO, bounds.size())
}

/// Each cluster's longest way to a sink. A cycle, which frames can make of any graph, is cut where it
/// is nearest to a sink.
fn depths(feeds: &[Vec<(usize, f32)>], output: Option<usize>) -> Vec<usize> {
    let mut sources = vec![Vec::new(); feeds.len()];
    for (from, fed) in feeds.iter().enumerate() {
        for &(to, _) in fed {
            sources[to].push(from);
        }
    }
    let mut depth = Vec::from_iter((0..feeds.len()).map(|cluster| usize::from(Some(cluster) != output)));
    let mut waiting = Vec::from_iter(feeds.iter().map(Vec::len));
    let mut is_done = vec![false; feeds.len()];
    let mut free = VecDeque::from_iter((0..feeds.len()).filter(|&cluster| waiting[cluster] == 0));
    let mut reached = VecDeque::new();
    while let Some(cluster) = free.pop_front().or_else(|| reached.pop_front()) {
        if std::mem::replace(&mut is_done[cluster], true) {
            continue;
        }
        for &source in sources[cluster].iter().filter(|&&source| !is_done[source]) {
            depth[source] = depth[source].max(depth[cluster] + 1);
            waiting[source] -= 1;
            if waiting[source] == 0 { &mut free } else { &mut reached }.push_back(source);
        }
    }
    depth
}

/// The tops of items of these heights, in order and not overlapping, each as near as can be to its
/// wish. Neighbours that collide move as one run, to the mean of their wishes.
fn stack(items: Vec<(Option<f32>, f32)>) -> Vec<f32> {
    struct Stack {
        top: f32,
        height: f32,
        count: usize,
    }
    let mut runs: Vec<Stack> = Vec::new();
    for &(wish, height) in &items {
        let below = runs.last().map_or(0.0, |run| run.top + run.height);
        let mut run = Stack { top: wish.unwrap_or(below), height, count: 1 };
        while let Some(above) = runs.pop_if(|above| above.top + above.height > run.top) {
            let count = above.count + run.count;
            let top =
                (above.top * above.count as f32 + (run.top - above.height) * run.count as f32) / count as f32;
            run = Stack { top, height: above.height + run.height, count };
        }
        runs.push(run);
    }
    let mut heights = items.iter().map(|item| item.1);
    let mut tops = Vec::new();
    for Stack { mut top, count, .. } in runs {
        for height in heights.by_ref().take(count) {
            tops.push(top);
            top += height;
        }
    }
    tops
}

/// Clears a place for a node that was just added. In a wire, it pushes what follows it to the right;
/// otherwise it slides down off any node that it covers.
pub fn make_room(patch: &mut Patch, catalog: &NodeCatalog, id: &str) {
    let mut diagram = Diagram::new(patch, &catalog.resolve(patch), catalog, None);
    let Some(node) = diagram.nodes.get_index_of(id) else { return };
    let sources =
        diagram.wires.iter().filter(|wire| wire.to.0 == node).map(|wire| diagram.nodes[wire.from.0].rect);
    let source = sources.max_by(|a, b| a.right().total_cmp(&b.right()));
    let target =
        diagram.wires.iter().find(|wire| wire.from.0 == node).map(|wire| diagram.nodes[wire.to.0].rect);
    if let Some((source, target)) =
        source.zip(target).filter(|(source, target)| source.right() < target.left())
    {
        let corner = diagram.nodes[node].rect.min;
        let later_frames =
            diagram.frames.iter().filter(|frame| frame.contains(target.min) && frame.left() > source.right());
        let limit = later_frames.map(Rect::left).fold(target.left(), f32::min);
        diagram.place(node, pos2(corner.x.min(limit - GAP.x - WIDTH).max(source.right() + GAP.x), corner.y));
        let push = (diagram.nodes[node].rect.right() + GAP.x - limit).max(0.0);
        push_right(&mut diagram, node, limit, push);
    }
    while let Some((_, covered)) = diagram
        .nodes
        .iter()
        .find(|(other, near)| *other != id && near.rect.intersects(diagram.nodes[node].rect))
    {
        // Far from the origin, the gap is less than a float's step.
        let below = (covered.rect.bottom() + GAP.y).max(covered.rect.bottom().next_up());
        diagram.place(node, pos2(diagram.nodes[node].rect.left(), below));
    }
    diagram.write_down(patch);
}

/// Clears a place for a new node that was put on top of the first that it feeds.
pub fn make_room_before(patch: &mut Patch, catalog: &NodeCatalog, id: &str) {
    let mut diagram = Diagram::new(patch, &catalog.resolve(patch), catalog, None);
    let Some(node) = diagram.nodes.get_index_of(id) else { return };
    let now = diagram.nodes[node].rect;
    let before = now.translate(vec2(-WIDTH - GAP.x, 0.0));
    let is_free = diagram.nodes.values().all(|other| !other.rect.intersects(before))
        && diagram.frames.iter().all(|frame| {
            frame.contains(now.min) == frame.intersects(before)
                && frame.contains(now.min) == frame.contains(before.min)
        });
    if is_free {
        diagram.place(node, before.min);
    } else {
        push_right(&mut diagram, node, now.left(), WIDTH + GAP.x);
    }
    diagram.write_down(patch);
}

/// Opens a gap at `x`, beside the node `kept`. A frame across it grows.
fn push_right(diagram: &mut Diagram, kept: usize, x: f32, by: f32) {
    for (_, node) in
        diagram.nodes.values_mut().enumerate().filter(|(index, node)| *index != kept && node.rect.left() >= x)
    {
        node.rect = node.rect.translate(vec2(by, 0.0));
    }
    for frame in diagram.frames.iter_mut().filter(|frame| frame.right() > x) {
        frame.max.x += by;
        if frame.left() >= x {
            frame.min.x += by;
        }
    }
}

/// Finds a place for each node that `layout` lacks, clear of those that it has.
pub fn place_the_rest(diagram: &mut Diagram, layout: &IndexMap<String, [f32; 2]>) {
    let missing: Vec<usize> =
        (0..diagram.nodes.len()).filter(|&n| !layout.contains_key(&diagram.nodes.keys()[n])).collect();
    let taken = diagram.bounds(layout.keys());
    let output = diagram.nodes.len() - 1;
    if missing.len() == diagram.nodes.len() {
        return tidy(diagram, &mut []);
    }
    if missing.iter().any(|&node| node != output) {
        tidy(diagram, &mut []);
        let new = missing.iter().fold(Rect::NOTHING, |all, &node| all.union(diagram.nodes[node].rect));
        for (id, node) in &mut diagram.nodes {
            let below = node.rect.min + (taken.left_bottom() + vec2(0.0, 2.0 * GAP.y) - new.min);
            node.rect = Rect::from_min_size(layout.get(id).map_or(below, Pos2::from), node.rect.size());
        }
    }
    if missing.contains(&output) {
        let all = diagram.bounds(diagram.nodes.keys().take(output));
        let source = diagram.wires.iter().find(|wire| wire.to.0 == output);
        diagram.place(
            output,
            pos2(all.right() + GAP.x, source.map_or(all.top(), |wire| diagram.nodes[wire.from.0].rect.top())),
        );
    }
}
