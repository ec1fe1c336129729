//! Automatic layout: columns from the output leftwards, each node level with what it feeds.

use std::collections::VecDeque;

use egui::{Pos2, Rect, Vec2, pos2, vec2};
use indexmap::IndexMap;
use patchcue_graph::{Frame, Patch};

use super::graph::{Graph, WIDTH, frame_around, frame_rect};
use crate::edit::Catalog;

const GAP: Vec2 = vec2(38.0, 14.0);

/// A node, or a frame with all that it holds.
#[derive(Default)]
struct Group {
    nodes: Vec<usize>,
    frames: Vec<usize>,
    size: Vec2,
    corner: Pos2,
    /// Where its centre was before the tidying.
    home: Pos2,
}

/// Lays out every node. What a frame holds stays in it, and nothing else enters it.
pub fn tidy(graph: &mut Graph, frames: &mut [Frame]) {
    let around =
        |rect: Rect| Group { size: rect.size(), corner: rect.min, home: rect.center(), ..Group::default() };
    let nodes = graph.nodes.values().enumerate();
    let mut groups =
        Vec::from_iter(nodes.map(|(index, node)| Group { nodes: vec![index], ..around(node.rect) }));
    let mut inner_first = Vec::from_iter(frames.iter().map(frame_rect).enumerate());
    inner_first.sort_by(|a, b| a.1.area().total_cmp(&b.1.area()));
    for (frame, area) in inner_first {
        let held = Vec::from_iter(groups.extract_if(.., |group| area.contains(group.home)));
        if !held.is_empty() {
            let bounds = arrange(graph, frames, &held);
            frames[frame] = frame_around(bounds, std::mem::take(&mut frames[frame].text));
        }
        groups.push(Group {
            nodes: held.iter().flat_map(|group| &group.nodes).copied().collect(),
            frames: held.iter().flat_map(|group| &group.frames).copied().chain([frame]).collect(),
            home: area.center(),
            ..around(frame_rect(&frames[frame]))
        });
    }
    arrange(graph, frames, &groups);
}

/// Moves the groups into columns that start at the origin, and gives their bounds.
fn arrange(graph: &mut Graph, frames: &mut [Frame], groups: &[Group]) -> Rect {
    let mut group_of = vec![None; graph.nodes.len()];
    for (index, group) in groups.iter().enumerate() {
        group.nodes.iter().for_each(|&node| group_of[node] = Some(index));
    }
    // Each group that it feeds, and how far below that one's top its own makes the wire level.
    let mut feeds = vec![Vec::new(); groups.len()];
    for wire in &graph.wires {
        if let Some((from, to)) =
            group_of[wire.from.0].zip(group_of[wire.to.0]).filter(|(from, to)| from != to)
        {
            let [start, end] = graph.ends(wire);
            feeds[from].push((to, (end.y - groups[to].corner.y) - (start.y - groups[from].corner.y)));
        }
    }
    let depth = depths(&feeds, group_of.last().copied().flatten());
    let mut columns = vec![Vec::new(); depth.iter().max().map_or(0, |deepest| deepest + 1)];
    (0..groups.len()).for_each(|group| columns[depth[group]].push(group));

    let (mut places, mut right) = (vec![Rect::ZERO; groups.len()], 0.0);
    for (column, members) in columns.iter().enumerate() {
        let wish = |group: usize| {
            let placed = feeds[group].iter().filter(|(to, _)| depth[*to] < column);
            let tops = Vec::from_iter(placed.map(|&(to, below)| places[to].top() + below));
            (!tops.is_empty()).then(|| tops.iter().sum::<f32>() / tops.len() as f32)
        };
        let mut wishes: Vec<_> = members.iter().map(|&group| (group, wish(group))).collect();
        wishes.sort_by(|a, b| a.1.unwrap_or(f32::MAX).total_cmp(&b.1.unwrap_or(f32::MAX)));
        let items = wishes.iter().map(|&(group, wish)| (wish, groups[group].size.y + GAP.y));
        for (&(group, _), top) in wishes.iter().zip(stack(items.collect())) {
            let size = groups[group].size;
            places[group] = Rect::from_min_size(pos2(right - size.x, top.round()), size);
        }
        right -= members.iter().map(|&group| groups[group].size.x + GAP.x).fold(0.0, f32::max);
    }
    let bounds = places.iter().copied().fold(Rect::NOTHING, Rect::union);
    for (group, place) in groups.iter().zip(places) {
        let shift = place.min - bounds.min - group.corner.to_vec2();
        group.nodes.iter().for_each(|&node| graph.place(node, (graph.nodes[node].rect.min + shift).round()));
        group
            .frames
            .iter()
            .for_each(|&frame| frames[frame].at = (Pos2::from(frames[frame].at) + shift).round().into());
    }
    Rect::from_min_size(Pos2::ZERO, bounds.size())
}

/// Each group's longest way to a sink. A cycle, which frames can make of any graph, is cut where it
/// is nearest to a sink.
fn depths(feeds: &[Vec<(usize, f32)>], output: Option<usize>) -> Vec<usize> {
    let mut sources = vec![Vec::new(); feeds.len()];
    for (from, fed) in feeds.iter().enumerate() {
        fed.iter().for_each(|&(to, _)| sources[to].push(from));
    }
    let mut depth = Vec::from_iter((0..feeds.len()).map(|group| usize::from(Some(group) != output)));
    let mut waiting = Vec::from_iter(feeds.iter().map(Vec::len));
    let mut is_done = vec![false; feeds.len()];
    let mut free = VecDeque::from_iter((0..feeds.len()).filter(|&group| waiting[group] == 0));
    let mut reached = VecDeque::new();
    while let Some(group) = free.pop_front().or_else(|| reached.pop_front()) {
        if std::mem::replace(&mut is_done[group], true) {
            continue;
        }
        for &source in sources[group].iter().filter(|&&source| !is_done[source]) {
            depth[source] = depth[source].max(depth[group] + 1);
            waiting[source] -= 1;
            if waiting[source] == 0 { &mut free } else { &mut reached }.push_back(source);
        }
    }
    depth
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
        return tidy(graph, &mut []);
    }
    if missing.iter().any(|&node| node != output) {
        tidy(graph, &mut []);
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
